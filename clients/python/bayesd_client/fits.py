"""A fit, and the questions that it answers. Each is one request."""

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args
from urllib.parse import quote

from bayesd_client import datasets, layouts
from bayesd_client import options as kinds
from bayesd_client.connection import Connection, Json
from bayesd_client.datasets import Dataset
from bayesd_client.errors import ClientError, ServiceError, required
from bayesd_client.jobs import FitJob
from bayesd_client.power import Decision, PowerAnalysis
from bayesd_client.requests import as_fields, model_fields, sampler_fields, updated_formula
from bayesd_client.results import Printed, Result
from bayesd_client.saving import Plot, format_of, plot, save
from bayesd_client.uploading import Data, File, as_rows
from bayesd_common.errors import suggest

if TYPE_CHECKING:
    import pandas
    import xarray

NewRows = Dataset | Data | None
"""Without any, the rows are those of the fit."""

_DRAW_FORMATS = {".nc": "netcdf", ".csv": "csv", ".parquet": "parquet"}
_REPORT_FORMATS = {".html": "html", ".md": "markdown"}


class Fit(FitJob):
    """A question waits until the fit has succeeded. Its keywords are the fields of the service's request."""

    def update(
        self,
        formula: str = ". ~ .",
        data: Dataset | Data | None = None,
        *,
        name: str | None = None,
        read: kinds.ReadOptions | None = None,
        wait: bool = True,
        **options: Unpack[kinds.FitOptions],
    ) -> "Fit":
        """A new fit, with these options in place of this one's. In `formula`, `.` is what it had there."""
        if self.formula is None:
            raise ClientError("needs_formula", "A Stan program cannot be updated.", "Use Client.fit_stan.")
        changes = model_fields(
            self._connection, {**options, "formula": updated_formula(self.formula, formula)}
        )
        # A link, and the spacing of thresholds, belong to the family that they were chosen for.
        of_family = ("link", "links", "threshold") if "family" in options else ()
        kept = {field: value for field, value in self._model.items() if field not in of_family}
        request = {field: self.json[field] for field in ("dataset", "version")}
        if data is not None:
            dataset = datasets.stored(self._connection, data, read)
            request = {"dataset": dataset.id, "version": dataset.version}
        request |= {"model": kept | changes, "sampler": self.json["sampler"] | sampler_fields(options)}
        return self._submit(self._connection, "/v1/fits", request | {"name": name}, wait)

    def summary(self, **options: Unpack[kinds.Summarizing]) -> Result:
        """Prints as brms's summary does. Its rows are the parameters."""
        text = self._download("summary.txt", options).decode()
        return Printed(self._get("summary", options), "parameters", text)

    def ranef(self, group: str | None = None, **options: Unpack[kinds.Summarizing]) -> Result:
        """Each level's deviations from the population's coefficients."""
        return Result(self._get("group-effects", {"scope": "ranef", "group": group, **options}), "results")

    def coef(self, group: str | None = None, **options: Unpack[kinds.Summarizing]) -> Result:
        """Each level's own coefficients."""
        return Result(self._get("group-effects", {"scope": "coef", "group": group, **options}), "results")

    def imputed(self, variable: str | None = None, **options: Unpack[kinds.Summarizing]) -> Result:
        """The missing values of `mi()`, and the true values behind `me()` and `mi(se)`."""
        return Result(self._get("imputed", {"variable": variable, **options}), "results")

    def hypothesis(self, *hypotheses: str, **options: Unpack[kinds.HypothesisOptions]) -> Result:
        """Test `a > b`, `a = 0`, `-1 < a < 1` or `a < 0 | b < 0`, or estimate a function of parameters."""
        return layouts.hypotheses(self._post("hypotheses", {"hypotheses": hypotheses, **options}))

    def indices(self, *parameters: str, **options: Unpack[kinds.IndexOptions]) -> Result:
        """The probability of direction, the share in the ROPE, and Bayes factors against the null."""
        return layouts.indices(self._post("indices", {"parameters": parameters or None, **options}))

    def prior_bayes_factors(self, parameter: str, **options: Unpack[kinds.AcrossPriorsOptions]) -> Result:
        """A coefficient's Bayes factor against the null under other `priors`, or over `scales` of them."""
        return layouts.prior_bayes_factors(
            self._post("prior-bayes-factors", {"parameter": parameter, **options})
        )

    def predict(self, rows: NewRows = None, **options: Unpack[kinds.PredictionOptions]) -> Result:
        """Expected values by default, as brms's `fitted` gives. `kind="predictive"` gives new responses."""
        request = {**self._rows(rows), **options}
        return layouts.predictions(self._post("predictions", request), request.get("rows"))

    def residuals(self, rows: NewRows = None, **options: Unpack[kinds.ResidualOptions]) -> Result:
        return Result(self._post("residuals", {**self._rows(rows), **options}), "residuals")

    def memberships(self, rows: NewRows = None, **options: Unpack[kinds.MembershipOptions]) -> Result:
        """In a mixture, the probability that each row came from each component: brms's `pp_mixture()`."""
        return Result(self._post("memberships", {**self._rows(rows), **options}), "results")

    def r2(self, rows: NewRows = None, **options: Unpack[kinds.RowOptions]) -> Result:
        return Result(self._post("r2", {**self._rows(rows), **options}), "results")

    def variances(self, **options: Unpack[kinds.VarianceOptions]) -> Result:
        """The ICC, and the shares of the variance that the predictors, each group and the residual have."""
        return Result(self._post("variances", options), "results")

    def conditional_effects(self, *effects: str, **options: Unpack[kinds.EffectOptions]) -> Result:
        """Predictions along `x` or `x:f`, with the other predictors held fixed. By default, along each."""
        return layouts.effects(self._post("conditional-effects", {"effects": effects or None, **options}))

    def conditional_smooths(self, *smooths: str, **options: Unpack[kinds.SmoothOptions]) -> Result:
        """What `s(x)` or `t2(x, z)` adds to its linear predictor. By default, each smooth."""
        return layouts.effects(self._post("conditional-smooths", {"smooths": smooths or None, **options}))

    def marginal_means(self, *variables: str, **options: Unpack[kinds.MeanOptions]) -> Result:
        """As emmeans gives them. If `contrasts` are asked for, they are the main table."""
        return layouts.means(self._post("marginal-means", {"variables": variables, **options}))

    def averages(self, rows: NewRows = None, **options: Unpack[kinds.AverageOptions]) -> Result:
        """Predictions averaged over rows, or with `compare` or `slope` effects, as marginaleffects gives."""
        return layouts.averages(self._post("averages", {**self._rows(rows), **options}))

    def loo(self, *, pointwise: bool = False, moment_match: bool = False) -> Result:
        found = self._get("loo", {"pointwise": pointwise, "moment_match": moment_match})
        return Result(found, "pointwise" if pointwise else None)

    def waic(self, *, pointwise: bool = False) -> Result:
        return Result(self._get("waic", {"pointwise": pointwise}), "pointwise" if pointwise else None)

    def kfold(self, **options: Unpack[kinds.Folding]) -> Result:
        """Samples again for each fold. `to_pandas("pointwise")` gives each row's share."""
        return Result(self._post("kfold", options), pointwise=None)

    def reloo(self, *, threshold: float | None = None) -> Result:
        """LOO, with a refit for each row whose Pareto k is too high."""
        return Result(self._post("reloo", {"threshold": threshold}), pointwise=None)

    def check(self, kind: kinds.CheckKind = "statistics", /, **options: Any) -> Result:
        """A check of the predictions or of the priors' influence. The options depend on the kind."""
        if kind not in (known := get_args(kinds.CheckKind)):
            raise ClientError("invalid_field", f"There is no check '{kind}'.", suggest(str(kind), known))
        return Result(self._post(f"checks/{kind}", options), "results")

    def simulate(self, rows: NewRows = None, **options: Unpack[kinds.SimulationOptions]) -> Result:
        """Data sets from the posterior or the priors. `to_pandas("parameters")` gives what made each."""
        return Result(self._post("simulations", {**self._rows(rows), **options}), "results")

    def power(
        self,
        *hypotheses: Decision,
        data: NewRows = None,
        model: Mapping[str, Any] | str | None = None,
        wait: bool = True,
        **options: Unpack[kinds.PowerOptions],
    ) -> PowerAnalysis:
        """How often a new study would succeed, if this posterior is the truth, but for any `truth` given."""
        request = {"fit": self.wait().id, "model": model, "hypotheses": hypotheses, **options}
        return PowerAnalysis.submit(self._connection, data, request, wait)

    def classical(self, method: Literal["REML", "ML"] | None = None) -> Result:
        """The same formula by maximum likelihood, as R's `lm`, `glm`, `lmer` and `glmer` give it."""
        return layouts.classical(self._get("classical", {"method": method}))

    def plot(self, kind: kinds.PlotKind, /, to: File | None = None, **options: Any) -> Plot:
        """`to` is a file to write, ending in `.svg`, `.png` or `.json`. The options depend on the kind."""
        request = self._with_rows({"plot": kind, **options})
        return plot(self.wait()._connection, f"{self._path}/plots", request, to)

    def report(self, to: File, **options: Unpack[kinds.ReportOptions]) -> Path:
        """Write the model, priors, estimates, diagnostics and plots to one `.html` or `.md` file."""
        request = as_fields({"format": format_of(to, _REPORT_FORMATS), **options})
        for name in request.keys() & ("averages", "marginal_means"):
            request[name] = list(map(self._with_rows, request[name]))
        return save(to, self.wait()._connection.result("POST", f"{self._path}/report", request).content)

    def program(self) -> str:
        """The text of the Stan program that was fitted."""
        return self._connection.send("GET", f"{self._path}/program").text

    def program_data(self) -> Json:
        """The data that the Stan program was given."""
        return self._connection.get(f"{self._path}/program/data")

    def draws(self) -> "pandas.DataFrame":
        """A row for each draw, and a column for each parameter under brms's name."""
        import pandas

        return pandas.read_parquet(io.BytesIO(self._download("draws", {"format": "parquet"})))

    def to_arviz(self, *, log_likelihood: bool = False) -> "xarray.DataTree":
        """The draws as ArviZ 1 takes them. `arviz.loo` needs the `log_likelihood`."""
        required("xarray", "arviz")
        import xarray

        with tempfile.TemporaryDirectory() as directory:
            path = self.save_draws(Path(directory, "draws.nc"), log_likelihood=log_likelihood)
            with xarray.open_datatree(path, engine="netcdf4") as tree:
                return tree.load()

    def save_draws(self, path: File, *, log_likelihood: bool = False) -> Path:
        """As netCDF (`.nc`) for ArviZ, or as `.csv` or `.parquet` for R's posterior package."""
        query = {"format": format_of(path, _DRAW_FORMATS), "log_likelihood": log_likelihood}
        return save(path, self._download("draws", query))

    def _rows(self, rows: NewRows) -> Json:
        if isinstance(rows, Dataset | str | os.PathLike):
            dataset = datasets.stored(self._connection, rows)
            return {"dataset": dataset.id, "version": dataset.version}
        return {} if rows is None else {"rows": as_rows(rows)}

    def _with_rows(self, options: Mapping[str, Any]) -> Json:
        """The fields of a request whose `rows` may be a file, a data set or a data frame."""
        fields = as_fields(options)
        return self._rows(fields.pop("rows", None)) | fields

    def _get(self, route: str, query: Mapping[str, Any]) -> Json:
        return self.wait()._connection.get(f"{self._path}/{route}", **query)

    def _post(self, route: str, body: Mapping[str, Any]) -> Json:
        return self.wait()._connection.answer("POST", f"{self._path}/{route}", as_fields(body))

    def _download(self, route: str, query: Mapping[str, Any]) -> bytes:
        return self.wait()._connection.result("GET", f"{self._path}/{route}", query=query).content


def find_fit(connection: Connection, id_or_name: str) -> Fit:
    if id_or_name.startswith("fit_"):
        try:
            return Fit(connection, connection.get(f"/v1/fits/{quote(id_or_name, safe='')}"))
        except ServiceError as error:
            if error.code != "not_found":
                raise
    if named := connection.get("/v1/fits", name=id_or_name, limit=1)["items"]:
        return Fit(connection, named[0])
    recent = [state["name"] or state["id"] for state in connection.get("/v1/fits")["items"]]
    raise ClientError("not_found", f"There is no fit '{id_or_name}'.", hint=suggest(id_or_name, recent))
