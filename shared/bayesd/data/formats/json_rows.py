"""JSON rows and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from bayesd.data.formats.text import decode
from bayesd.data.labels import label_of
from bayesd.data.limits import check_shape
from bayesd.data.options import Reading
from bayesd.data.raw import RawFile, RawTable
from bayesd.errors import InputError

_VALUE_START = re.compile(r"\S")
_FORM = 'Send an array of objects, such as [{"x": 1, "g": "a"}], or one object a line.'


def read(file: RawFile) -> RawTable:
    text, encoding = decode(file)
    if file.format == "jsonl":
        check_shape(text.count("\n") - 1, 1)
    try:
        columns, rows = _columns(_rows(_values(text, file.options.decimal or ".")))
    except json.JSONDecodeError as error:
        raise InputError(
            "invalid_json",
            f"'{file.name}' is not JSON: {error.msg.lower()} at line {error.lineno}, column {error.colno}, "
            f"where it has '{text[error.pos : error.pos + 20].partition(chr(10))[0]}'.",
            hint=_FORM,
        ) from error
    except RecursionError as error:
        raise InputError("invalid_json", f"'{file.name}' is nested too deeply.", hint=_FORM) from error
    arrays = [pa.array(cells + [None] * (rows - len(cells)), pa.string()) for cells in columns.values()]
    names = [name.encode(errors="replace").decode() for name in columns]  # JSON can escape half a character
    return RawTable(names, arrays, Reading(format=file.format, encoding=encoding))


def _values(text: str, decimal: str) -> Iterator[Any]:
    """Each value of the text, with numbers left as text: experiment platforms quote many of them anyway."""
    decoder = json.JSONDecoder(
        parse_int=str,
        parse_float=str if decimal == "." else lambda number: number.replace(".", decimal),
        parse_constant=str,
        object_pairs_hook=_object,
    )
    position = 0
    while start := _VALUE_START.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        yield value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise InputError("repeated_column", f"An object has {name!r} twice.")
    return fields


def _rows(values: Iterator[Any]) -> Iterator[Any]:
    """JATOS writes one array a participant, and many services wrap the array in an object."""
    first: Any = next(values, [])
    second = next(values, None)
    if second is None and isinstance(first, dict):
        arrays = [value for value in first.values() if isinstance(value, list)]
        if len(arrays) == 1 and all(isinstance(row, dict) for row in arrays[0]):
            first = arrays[0]
        elif all(isinstance(value, list | dict) for value in first.values()):
            raise InputError("not_rows", "The JSON is one object of arrays or objects, not rows.", hint=_FORM)
    for part in ([first] if second is None else [first, second], values):
        for value in part:
            yield from value if isinstance(value, list) else [value]


def _columns(rows: Iterator[Any]) -> tuple[dict[str, list[str | None]], int]:
    """The cells of each column, up to the last row that has it, and the number of rows."""
    columns: dict[str, list[str | None]] = {}
    count = 0
    for count, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise InputError("not_rows", f"Row {count:,} of the JSON is not an object.", hint=_FORM)
        check_shape(count, max(len(columns), len(row)))
        _add(row, "", count, columns)
    return columns, count


def _add(fields: dict[str, Any], prefix: str, row: int, columns: dict[str, list[str | None]]) -> None:
    """An object within a row gives columns such as `response.Q0`. An array stays JSON text."""
    for key, value in fields.items():
        if isinstance(value, dict):
            _add(value, f"{prefix}{key}.", row, columns)
            continue
        if (cells := columns.get(name := prefix + key)) is None:
            check_shape(row, len(columns) + 1)
            cells = columns[name] = []
        if len(cells) != row - 1:
            if len(cells) == row:
                raise InputError("repeated_column", f"Row {row:,} has {name!r} twice.")
            cells.extend([None] * (row - 1 - len(cells)))
        if isinstance(value, list):
            value = json.dumps(value, ensure_ascii=False)
        cells.append(label_of(value) if isinstance(value, bool) else value)
