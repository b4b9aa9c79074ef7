"""The stored form of a table: one run of bytes a column, so that a model loads only what it names.

A column is a line of JSON followed by its values, little-endian, in the narrowest type that holds them.
Format 2 adds notes, contrasts, dates, spellings and a mark of value labels to that line. A column with none
of them is still written in format 1, so that the same table keeps its digest.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.data.table import (
    Column,
    ContrastMatrix,
    Factor,
    LazyColumns,
    Logical,
    Numeric,
    StoredContrasts,
    Stray,
    Table,
    spelled_numbers,
)
from bayesd.data.times import TimeScale
from bayesd.errors import SetupError

FORMAT_VERSION = 2


def dump_column(column: Column) -> bytes:
    """Equal columns give equal bytes, so a digest of the bytes tells whether data has changed."""
    head: dict[str, Any]
    added: dict[str, Any] = {"notes": column.notes}
    values = column.codes if isinstance(column, Factor) else column.values
    match column:
        case Factor(contrasts=contrasts):
            head = {"type": "factor", "levels": column.levels, "ordered": column.ordered}
            added["contrasts"] = asdict(contrasts) if isinstance(contrasts, ContrastMatrix) else contrasts
            added["has_own_codes"] = column.has_own_codes
        case Logical():
            head = {"type": "logical"}
        case Numeric():
            head = {"type": "numeric", "stray": column.stray and asdict(column.stray)}
            added["time"] = column.time and column.time.model_dump()
            if column.spelled:
                added["spellings"], values = column.spelled.levels, column.spelled.codes
    added = {key: value for key, value in added.items() if value}
    narrowed = _narrowed(values)
    head |= added | {"version": FORMAT_VERSION if added else 1, "dtype": narrowed.dtype.str}
    return b"".join([json.dumps(head).encode(), b"\n", np.ascontiguousarray(narrowed).data])


def load_column(stored: bytes) -> Column:
    end = stored.index(b"\n")
    head = json.loads(stored[:end])
    if head["version"] > FORMAT_VERSION:
        raise SetupError(
            "unknown_format_version",
            f"The data set is stored in format {head['version']}, and this bayesd reads {FORMAT_VERSION}.",
            hint="Upgrade bayesd.",
        )
    column = _column(head, np.frombuffer(stored, dtype=head["dtype"], offset=end + 1))
    return replace(column, notes=tuple(head.get("notes", ())))


def _column(head: dict[str, Any], values: NDArray[Any]) -> Column:
    if head["type"] == "factor":
        from_file = _contrasts(head.get("contrasts")), head.get("has_own_codes", False)
        return Factor(values.astype(np.int64), tuple(head["levels"]), head["ordered"], *from_file)
    if head["type"] == "logical":
        return Logical(values.astype(np.float64))
    if "spellings" in head:
        return spelled_numbers(Factor(values.astype(np.int64), tuple(head["spellings"])))
    time = TimeScale(**head["time"]) if "time" in head else None
    return Numeric(values.astype(np.float64), head["stray"] and Stray(**head["stray"]), time)


def _contrasts(stored: dict[str, Any] | str | None) -> StoredContrasts | None:
    if not isinstance(stored, dict):
        return stored
    weights = tuple(map(tuple, stored["weights"]))
    return ContrastMatrix(tuple(stored["levels"]), tuple(stored["names"]), weights)


def load_table(names: Sequence[str], rows: int, fetch: Callable[[int], bytes]) -> Table:
    """A table that calls `fetch` with a column's position when that column is first used."""
    positions = {name: position for position, name in enumerate(names)}

    def load(name: str) -> Column:
        expect_numbers(2 * rows)  # as stored, and as loaded
        return load_column(fetch(positions[name]))

    return Table(LazyColumns(names, load), rows)


def _narrowed(values: Floats | Ints) -> NDArray[Any]:
    with np.errstate(invalid="ignore", over="ignore"):
        for dtype in ("<i1", "<i2", "<i4", "<f4"):
            # The first values rule out most types without a pass over the rest.
            if all(np.array_equal(v.astype(dtype), v, equal_nan=True) for v in (values[:100], values)):
                return values.astype(dtype)
    return values.astype("<f8", copy=False)
