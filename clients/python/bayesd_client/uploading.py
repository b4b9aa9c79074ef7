"""Turns what people have in hand into a file to upload, or into rows to send."""

import io
import math
import os
import sys
from collections.abc import Mapping, Sequence
from numbers import Number
from pathlib import Path
from typing import Any, Protocol, cast

from bayesd_client.errors import ClientError, required
from bayesd_common.limits import MAX_FILE_BYTES


class DataFrame(Protocol):
    """A table of pandas, Polars, Arrow or any other library that Arrow can read."""

    def __arrow_c_stream__(self) -> object: ...


InMemory = DataFrame | Mapping[str, Any] | Sequence[Mapping[str, Any]]
"""A data frame, columns by name, or a list of rows."""
File = str | os.PathLike[str]
Data = File | InMemory


def as_file(data: Data) -> tuple[bytes, str]:
    """The content and the file's name. Tables go as Parquet, which keeps types and the order of levels."""
    if isinstance(data, str | os.PathLike):
        return _read(Path(data).expanduser()), Path(data).name
    table = _arrow_table(data)
    import pyarrow.parquet

    pyarrow.parquet.write_table(table, written := io.BytesIO())
    return written.getvalue(), "table.parquet"


def with_row_labels(matrix: Data) -> Data:
    """A square data frame of pandas has its labels in its index. They become its first column."""
    pandas, frame = sys.modules.get("pandas"), cast(Any, matrix)
    if pandas and isinstance(frame, pandas.DataFrame) and len(frame) == len(frame.columns):
        return cast(Data, frame.rename(index=_label, columns=_label).rename_axis("(label)"))
    if hasattr(frame, "__array_interface__"):
        hint = "Give pandas.DataFrame(matrix, index=levels, columns=levels)."
        raise ClientError("not_a_table", "A matrix needs labels, and an array has none.", hint=hint)
    return matrix


def as_rows(data: InMemory) -> list[dict[str, Any]]:
    if isinstance(data, Mapping) and all(isinstance(each, str | Number) for each in data.values()):
        data = [data]
    elif isinstance(data, Mapping) and _are_even_lists(list(data.values())):
        data = [dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)]
    rows = data if isinstance(data, list | tuple) else _arrow_table(data).to_pylist()
    return [{name: _cell(value) for name, value in dict(row).items()} for row in rows]


def _are_even_lists(columns: Sequence[Any]) -> bool:
    return all(isinstance(each, list) and len(each) == len(columns[0]) for each in columns)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        hint = (
            None if path.suffix or path.exists() else "For a stored data set, pass client.get_dataset(name)."
        )
        raise ClientError("unreadable_file", f"Cannot read '{path}': {error.strerror}.", hint=hint) from None
    if len(content) > MAX_FILE_BYTES:
        raise ClientError(
            "file_too_large", f"The file has more than {MAX_FILE_BYTES >> 20} MB, which is the limit."
        )
    return content


def _arrow_table(data: Any) -> Any:
    pyarrow = required("pyarrow", "frames")
    pandas = sys.modules.get("pandas")
    try:
        if isinstance(data, list | tuple):
            names = dict.fromkeys(name for row in data for name in row.keys())  # noqa: SIM118
            data = {name: [row.get(name) for row in data] for name in names}
        if pandas and isinstance(data, Mapping):
            data = pandas.DataFrame(data)
        if pandas and isinstance(data, pandas.DataFrame):
            data = _with_plain_labels(data)
        return pyarrow.table(data)
    except (pyarrow.ArrowException, ValueError, TypeError, AttributeError) as error:
        detail = f"Cannot make a table of this {type(data).__name__}: {'; '.join(map(str, error.args))}"
        hint = "Give a path, a data frame, columns by name or a list of rows. Each column has one type."
        raise ClientError("not_a_table", detail, hint=hint) from None


def _with_plain_labels(frame: Any) -> Any:
    """Parquet remembers that a column is a factor only if its levels are text."""
    frame = frame.set_axis([_column_name(name) for name in frame.columns], axis="columns")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named or None, drop=not named).reset_index(drop=True).rename(columns=str)
    for name, column in frame.select_dtypes("category").items():
        frame[name] = column.cat.rename_categories(_label)
    return frame


def _column_name(name: object) -> str:
    return "_".join(str(part) for part in name if part != "") if isinstance(name, tuple) else str(name)


def _label(level: object) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def _cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    return str(value) if hasattr(value, "isoformat") else value
