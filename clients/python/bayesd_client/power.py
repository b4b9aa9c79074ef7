"""A power analysis: a job whose result can be read while it runs."""

from collections.abc import Iterator, Mapping
from typing import Any, Self
from urllib.parse import quote

from bayesd_client import datasets
from bayesd_client.connection import Connection, Json
from bayesd_client.datasets import Dataset
from bayesd_client.errors import ClientError, ServiceError
from bayesd_client.options import ModelOptions, PowerOptions
from bayesd_client.requests import as_fields, model_fields
from bayesd_client.results import Result
from bayesd_client.saving import Plot, plot
from bayesd_client.uploading import Data, File
from bayesd_common.tables import Table, cell_text, number_text, table_of

Decision = str | Mapping[str, Any]
"""A hypothesis, or one with a rule, such as `{"hypothesis": "x", "max_width": 0.1}`."""

POWER_PATH = "/v1/power-analyses"
_SHARES = ("power", "power_error", "sign_error", "exaggeration", "coverage", "not_converged", "failed")
_ONLY_IF_ANY = ("sign_error", "not_converged", "failed")


class StudyOptions(PowerOptions, ModelOptions, total=False):
    pass


class PowerAnalysis(Result):
    """Its rows are of the simulations that were done at the last `refresh`, `wait` or `cancel`."""

    def __init__(self, connection: Connection, json: Json) -> None:
        self._connection, self._path = connection, f"{POWER_PATH}/{json['id']}"
        self.id: str = json["id"]
        self._take(json)

    @classmethod
    def submit(
        cls, connection: Connection, data: Dataset | Data | None, options: Mapping[str, Any], wait: bool
    ) -> Self:
        request = as_fields(options)
        for field in ("model", "true_model"):
            if isinstance(model := request.get(field), Mapping):
                request[field] = model_fields(connection, model)
        if data is not None:
            dataset = datasets.stored(connection, data)
            request |= {"dataset": dataset.id, "version": dataset.version}
        analysis = cls(connection, connection.post(POWER_PATH, request))
        with connection.cancelling(analysis._path):
            return analysis.wait() if wait else analysis

    @classmethod
    def find(cls, connection: Connection, id_or_name: str) -> Self:
        named = connection.get(POWER_PATH, name=id_or_name, limit=1)["items"]
        path = f"{POWER_PATH}/{quote(named[0]['id'] if named else id_or_name, safe='')}"
        return cls(connection, connection.send("GET", path).json())

    @property
    def status(self) -> str:
        return str(self["status"])

    def refresh(self) -> Self:
        return self._take(self._connection.send("GET", self._path).json())

    def wait(self) -> Self:
        """Return once it has succeeded, or raise the reason why it has not."""
        self._take(self._connection.follow(self._path, dict(self.json), _progress_with_power))
        if self["error"]:
            raise ServiceError(self["error"])
        if self.status == "cancelled":
            raise ClientError("job_cancelled", f"The power analysis '{self.id}' was cancelled.")
        return self

    def cancel(self) -> Self:
        """Stop it, and keep the results so far."""
        return self._take(self._connection.post(f"{self._path}/cancel"))

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def plot(self, to: File | None = None) -> Plot:
        """The power against the size of the study. `to` ends in `.svg`, `.png` or `.json`."""
        return plot(self._connection, f"{self._path}/plot", None, to)

    def _take(self, json: Json) -> Self:
        super().__init__(json, "results")
        return self

    def _parts(self, most: int | None) -> Iterator[str | Table]:
        done = f", {self['progress']['fraction']:.0%} done" if self.status != "succeeded" else ""
        yield f"Power analysis {self['name'] or self.id}: {self.status}{done}"
        if rows := self["results"]:
            shown = [name for name in _SHARES if name not in _ONLY_IF_ANY or any(row[name] for row in rows)]
            yield table_of([_brief(row, shown) for row in rows], most)
        yield "\n".join(_least_size(each, self["request"]) for each in self["least_sizes"])
        yield "\n".join(self._footer())


def _decided(row: Json) -> str:
    return str(row["hypothesis"] if row["decision"] == "star" else f"{row['hypothesis']}: {row['decision']}")


def _brief(row: Json, shares: list[str]) -> Json:
    figures = {name: row[name] if row[name] is None else number_text(row[name], 3) for name in shares}
    named = {"hypothesis": _decided(row), **{name: row[name] for name in ("size", "rows", "simulations")}}
    return named | figures | {"mean_width": row["mean_width"]}


def _least_size(row: Json, request: Json) -> str:
    wanted = f"A power of {request['wanted_power']:g} for {_decided(row)}"
    if row["size"] is None:
        return f"{wanted} is not reached{' with ' * bool(row['held'])}{cell_text(row['held'])}."
    (name, least), *_ = row["size"].items()
    between = f" (by interpolation, at {name} = {row['interpolated']})" * (
        row["interpolated"] not in (None, least)
    )
    return f"{wanted} is reached at {cell_text(row['size'])}{between}."


def _progress_with_power(state: Json) -> Json:
    if not (rows := state["results"]):
        return dict(state["progress"])
    powers = ", ".join(f"{row['power']:.2f}" for row in rows[:6])
    return {**state["progress"], "stage": f"power so far {powers}"}
