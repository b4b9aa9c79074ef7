"""A data set that the service holds."""

import hashlib
import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack
from urllib.parse import quote

from bayesd_client.connection import Connection, Json, to_json
from bayesd_client.errors import ClientError, ServiceError
from bayesd_client.options import ReadOptions
from bayesd_client.results import Result
from bayesd_client.uploading import Data, as_file, with_row_labels
from bayesd_common.errors import listed
from bayesd_common.tables import cell_text, printable, table_of

if TYPE_CHECKING:
    import pandas

# Raised when files come to be read differently, so that a file is not found as an older release stored it.
_READING_RULES = 3


class Dataset:
    """One version of a data set. Printed, it shows what the service made of each column."""

    def __init__(self, connection: Connection, json: Json) -> None:
        self._connection = connection
        self.json = json
        self.id: str = json["id"]
        self.name: str | None = json["name"]
        self.version: int = json["version"]
        self.rows: int = json["rows"]

    @property
    def columns(self) -> Result:
        return Result({"columns": self.json["columns"]}, "columns")

    def append(self, data: Data, *, allow_repeats: bool = False, **options: Unpack[ReadOptions]) -> "Dataset":
        """A new version, with these rows after those of the latest, unless it has them already."""
        return self._new_version(data, {**options, "change": "append", "allow_repeats": allow_repeats})

    def replace(self, data: Data, **options: Unpack[ReadOptions]) -> "Dataset":
        """A new version, with only these rows."""
        return self._new_version(data, {**options, "change": "replace"})

    def declare(self, columns: Mapping[str, Mapping[str, Any]]) -> "Dataset":
        """A new version, whose columns are as declared, as in `{"id": {"type": "factor"}}`."""
        made = self._connection.send("POST", f"{path_of(self.id)}/declarations", {"columns": columns})
        return Dataset(self._connection, made.json())

    def crosstab(self, *columns: str) -> Result:
        """The number of rows at each combination of the columns' values."""
        found = self._connection.get(f"{path_of(self.id)}/crosstab", version=self.version, columns=columns)
        rows = [
            {"levels": dict(zip(columns, each["levels"], strict=True)), "count": each["count"]}
            for each in found["combinations"]
        ]
        return Result({"combinations": rows}, "combinations")

    def to_pandas(self) -> "pandas.DataFrame":
        """All rows, as the service read them."""
        import pandas

        return pandas.read_parquet(io.BytesIO(self.parquet()))

    def parquet(self) -> bytes:
        """All rows, as the content of a Parquet file."""
        query = {"version": self.version, "format": "parquet"}
        return self._connection.result("GET", f"{path_of(self.id)}/export", query=query).content

    def delete(self, *, with_fits: bool = False) -> None:
        """Delete all versions. If fits or schedules use them, it takes `with_fits` to delete those too."""
        self._connection.send("DELETE", path_of(self.id), query={"with_fits": with_fits})

    def __repr__(self) -> str:
        columns, title = self.json["columns"], f"{self.name} ({self.id})" if self.name else self.id
        rows = [
            {
                "column": each["name"],
                "type": each["type"],
                "missing": each["missing"],
                "values": _values(each),
            }
            for each in columns
        ]
        lines = [
            f"{title}, version {self.version}: {self.rows:,} rows from {self.json['filename']}\n",
            table_of(rows).text(),
            *(f"Warning: {each['problem']}" for each in columns if each["problem"]),
            *(f"Note: {note}" for each in (self.json["reading"], *columns) for note in each["notes"]),
        ]
        return printable("\n".join(lines))

    def _new_version(self, data: Data, options: Mapping[str, Any]) -> "Dataset":
        return upload(self._connection, *as_file(data), options, f"{path_of(self.id)}/versions")


def path_of(id_or_name: str) -> str:
    if not id_or_name or "/" in id_or_name:
        raise ClientError("not_found", f"There is no data set '{id_or_name}'.")
    return f"/v1/datasets/{quote(id_or_name, safe='').replace('.', '%2E')}"


def upload(
    connection: Connection,
    content: bytes,
    filename: str,
    options: Mapping[str, Any],
    path: str = "/v1/datasets",
) -> Dataset:
    query = {"filename": filename, **options}
    if isinstance(query.get("columns"), Mapping):
        query["columns"] = to_json(query["columns"])
    return Dataset(connection, connection.send("POST", path, content, query).json())


def stored(connection: Connection, data: Dataset | Data, read: ReadOptions | None = None) -> Dataset:
    """Data is stored under a name made from its content, so fitting it again costs no second upload."""
    if isinstance(data, Dataset):
        if read:
            raise ClientError(
                "invalid_field", "A stored data set has been read already, and takes no reading options."
            )
        return data
    content, filename = as_file(data)
    digest = hashlib.sha256(to_json([filename, read or {}, _READING_RULES]).encode())
    digest.update(content)
    name = f"sha256-{digest.hexdigest()[:24]}"
    while True:
        try:
            return Dataset(connection, connection.get(path_of(name), version=1))
        except ServiceError as error:
            if error.code != "not_found":
                raise
        try:
            return upload(connection, content, filename, {**(read or {}), "name": name})
        except ServiceError as error:
            if error.code != "name_taken":  # else another process has just uploaded the same
                raise


def matrix(connection: Connection, given: Dataset | Data) -> Json:
    """An entry of `data2`. One that has the service's own form, as in a fit's model, stays as it is."""
    if isinstance(given, Mapping) and isinstance(given.get("dataset"), str):
        return dict(given)
    dataset = stored(connection, given if isinstance(given, Dataset) else with_row_labels(given))
    return {"dataset": dataset.id, "version": dataset.version}


def _values(column: Json) -> str:
    if column["levels"] is not None:
        count = column["level_count"]
        return f"{count:,} level{'s' * (count != 1)}: {listed(column['levels'][:6])}{', …' * (count > 6)}"
    if column["mean"] is None:
        return ""
    if column["earliest"]:
        return f"{column['earliest']} to {column['latest']} {column['zone'] or ''}".rstrip()
    if column["type"] == "logical":
        return f"{column['mean']:.1%} true"
    low, high, mean = (cell_text(column[name]) for name in ("minimum", "maximum", "mean"))
    return f"{low} to {high}, mean {mean}"
