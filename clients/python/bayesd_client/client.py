"""The way in: data and a formula to a fit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self, Unpack

from bayesd_client import datasets, imputations, layouts
from bayesd_client.connection import Connection, Json
from bayesd_client.datasets import Dataset
from bayesd_client.errors import ClientError
from bayesd_client.fits import Fit, find_fit
from bayesd_client.options import (
    ComparisonOptions,
    FitOptions,
    ModelOptions,
    PowerOptions,
    ReadOptions,
    SamplerOptions,
    TableOptions,
)
from bayesd_client.power import POWER_PATH, Decision, PowerAnalysis, StudyOptions
from bayesd_client.programs import StanData, read_data, read_program
from bayesd_client.progress import Display, has_audience, progress_bar
from bayesd_client.requests import as_fields, model_fields, sampler_fields
from bayesd_client.results import Result
from bayesd_client.saving import Plot, format_of, plot, save
from bayesd_client.uploading import Data, File, as_file

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]

_TABLE_FORMATS = {".md": "markdown", ".html": "html", ".tex": "latex"}


class Client:
    """A connection to one project of a service. Threads may share it.

    `url` and `key` default to BAYESD_URL and BAYESD_API_KEY, and then to the `bayesd serve` on this machine.
    `progress` defaults to a bar in a terminal or notebook. If the service stops answering, as in a restart,
    requests are repeated for `patience` seconds.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        progress: bool | Display | None = None,
        patience: float = 120,
    ) -> None:
        wanted = has_audience() if progress is None else progress
        self._connection = Connection(url, key, patience, progress_bar if wanted is True else wanted or None)

    def fit(
        self,
        data: Dataset | Data,
        formula: str,
        *,
        name: str | None = None,
        read: ReadOptions | None = None,
        wait: bool = True,
        **options: Unpack[FitOptions],
    ) -> Fit:
        """Fit a model to a file, a data frame or a stored data set. Interrupting the wait cancels the fit."""
        request = self._model_on(data, formula, options, read) | {
            "sampler": sampler_fields(options),
            "name": name,
        }
        return Fit._submit(self._connection, "/v1/fits", request, wait)

    def fit_multiple(
        self,
        imputed: Sequence[Dataset | Data],
        formula: str,
        *,
        name: str | None = None,
        read: ReadOptions | None = None,
        wait: bool = True,
        **options: Unpack[FitOptions],
    ) -> Fit:
        """Fit a model to each of several imputed data sets, and pool the draws, as `brm_multiple()` does."""
        options["imputations"] = imputations.COLUMN
        return self.fit(self.stack(*imputed, read=read), formula, name=name, wait=wait, **options)

    def fit_stan(
        self,
        program: File,
        data: StanData = None,
        *,
        name: str | None = None,
        wait: bool = True,
        **sampler: Unpack[SamplerOptions],
    ) -> Fit:
        """Sample a Stan program, given as its text or its path. The operator must allow that for the key."""
        request = {"program": read_program(program), "data": read_data(data)}
        return Fit._submit(
            self._connection, "/v1/stan-fits", request | {"sampler": sampler, "name": name}, wait
        )

    def dry_run(
        self,
        data: Dataset | Data,
        formula: str,
        *,
        read: ReadOptions | None = None,
        **options: Unpack[ModelOptions],
    ) -> Result:
        """Without sampling: the rows that a fit would use, its parameters, contrasts and priors."""
        return layouts.dry_run(
            self._connection.answer("POST", "/v1/dry-runs", self._model_on(data, formula, options, read))
        )

    def compare(self, *fits: Fit | str, **options: Unpack[ComparisonOptions]) -> Result:
        """Rank fits of the same rows by how well they predict, best first, with stacking weights."""
        return self._ranking("/v1/comparisons", fits, options)

    def bayes_factors(self, *fits: Fit | str) -> Result:
        """Rank fits of the same rows by their marginal likelihoods. Every prior must be proper."""
        return self._ranking("/v1/bayes-factors", fits, {})

    def table(self, *fits: Fit | str, to: File | None = None, **options: Unpack[TableOptions]) -> str:
        """Fits side by side, for a paper. `to` is a file to write, ending in `.md`, `.html` or `.tex`."""
        request = as_fields({"fits": [fit.id for fit in self._finished(fits)], **options})
        if isinstance(renamed := options.get("parameters"), Mapping):
            request["parameters"] = renamed
        if to:
            request.setdefault("format", format_of(to, _TABLE_FORMATS))
        response = self._connection.result("POST", "/v1/tables", request)
        if to:
            save(to, response.content)
        return response.text

    def plot_comparison(
        self, *fits: Fit | str, to: File | None = None, **options: Unpack[ComparisonOptions]
    ) -> Plot:
        request = {"fits": [fit.id for fit in self._finished(fits)], **options}
        return plot(self._connection, "/v1/comparisons/plot", request, to)

    def power(
        self,
        formula: str,
        *hypotheses: Decision,
        data: Dataset | Data | None = None,
        wait: bool = True,
        **options: Unpack[StudyOptions],
    ) -> PowerAnalysis:
        """How often a study would succeed. Its rows are `data` or a `design`, and its parameters `truth`."""
        own = {name: value for name, value in options.items() if name in PowerOptions.__annotations__}
        model = {"formula": formula} | {name: value for name, value in options.items() if name not in own}
        return PowerAnalysis.submit(
            self._connection, data, own | {"model": model, "hypotheses": hypotheses}, wait
        )

    def get_power(self, id_or_name: str) -> PowerAnalysis:
        """Of several power analyses with one name, the newest."""
        return PowerAnalysis.find(self._connection, id_or_name)

    def power_analyses(self) -> Result:
        """The project's power analyses, newest first."""
        return layouts.power_analyses({"items": list(self._connection.pages(POWER_PATH, limit=500))})

    def get_fit(self, id_or_name: str) -> Fit:
        """Of several fits with one name, the newest."""
        return find_fit(self._connection, id_or_name)

    def fits(self, *, status: Status | None = None, dataset: str | None = None) -> Iterator[Fit]:
        """The project's fits, newest first."""
        found = self._connection.pages("/v1/fits", status=status, dataset=dataset)
        return (Fit(self._connection, state) for state in found)

    def stack(self, *imputed: Dataset | Data, read: ReadOptions | None = None) -> Dataset:
        """Imputed data sets as one, numbered in the column `.imp`. Fit it with `imputations=".imp"`."""
        return imputations.stacked(self._connection, imputed, read)

    def upload(self, data: Data, name: str | None = None, **options: Unpack[ReadOptions]) -> Dataset:
        """Store a file or a data frame as a new data set."""
        return datasets.upload(self._connection, *as_file(data), {"name": name, **options})

    def get_dataset(self, id_or_name: str, version: int | None = None) -> Dataset:
        return Dataset(self._connection, self._connection.get(datasets.path_of(id_or_name), version=version))

    def datasets(self) -> Result:
        """The project's data sets, newest first."""
        return Result({"items": list(self._connection.pages("/v1/datasets", limit=500))}, "items")

    def request(self, method: str, path: str, body: Mapping[str, Any] | None = None, **query: Any) -> Any:
        """The JSON of any other route, such as those of schedules and webhooks, with the same retries."""
        response = self._connection.send(method.upper(), path, body, query)
        if response.headers.get("Location", "").startswith("/v1/jobs/"):
            response = self._connection.finish(response)
        return response.json() if response.content else None

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self._connection.url!r})"

    def _ranking(self, path: str, fits: Sequence[Fit | str], options: Mapping[str, Any]) -> Result:
        found = self._finished(fits)
        answer = self._connection.answer("POST", path, {"fits": [fit.id for fit in found], **options})
        return layouts.ranking(answer, {fit.id: fit.name for fit in found})

    def _finished(self, fits: Sequence[Fit | str]) -> list[Fit]:
        given = as_fields({"fits": fits})["fits"]
        return [(self.get_fit(each) if isinstance(each, str) else each).wait() for each in given]

    def _model_on(
        self, data: Dataset | Data, formula: str, options: Mapping[str, Any], read: ReadOptions | None
    ) -> Json:
        if isinstance(data, str) and "~" in data[1:] and not (isinstance(formula, str) and "~" in formula):
            raise ClientError("invalid_field", "The data comes first, and then the formula.")
        model = model_fields(self._connection, {"formula": formula, **options})
        dataset = datasets.stored(self._connection, data, read)
        return {"dataset": dataset.id, "version": dataset.version, "model": model}
