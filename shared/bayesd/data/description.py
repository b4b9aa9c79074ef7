"""What a table holds, column by column and row by row, as JSON."""

import math
from bisect import bisect
from itertools import accumulate

import numpy as np

from bayesd.data.options import ColumnType
from bayesd.data.remarks import equal_numbers, missing_codes, similar_levels
from bayesd.data.table import Column, ContrastMatrix, Factor, Logical, Numeric, as_factor, stray_error
from bayesd.records import Record

MAX_LEVELS_SHOWN = 1_000

Cell = str | bool | int | float | None


class ColumnDescription(Record):
    name: str
    type: ColumnType
    missing: int
    levels: tuple[str, ...] | None = None
    """A factor's levels in order: the first 1,000 if there are more, or fewer in a table of much text."""
    level_count: int | None = None
    counts: tuple[int, ...] | None = None
    """The number of rows at each of `levels`."""
    contrasts: str | dict[str, tuple[float, ...]] | None = None
    """What R stored with a factor: a function's name, or each contrast's weights in the order of the levels
    that the factor had then."""
    earliest: str | None = None
    latest: str | None = None
    """Of dates and date-times, whose `minimum`, `maximum` and `mean` are days or seconds since 1970."""
    zone: str | None = None
    minimum: float | None = None
    maximum: float | None = None
    mean: float | None = None
    """Of a logical column, the share that is true."""
    whole: bool | None = None
    """Whether a numeric column holds only whole numbers."""
    problem: str | None = None
    """Why no model can use this column."""
    notes: tuple[str, ...] = ()


def column_type(column: Column) -> ColumnType:
    if isinstance(column, Factor):
        return "ordered" if column.ordered else "factor"
    if isinstance(column, Logical):
        return "logical"
    return column.time.type if column.time else "numeric"


def describe(name: str, column: Column, room: float = math.inf) -> ColumnDescription:
    """`room` is for the characters of the levels that it shows."""
    missing = int(np.count_nonzero(column.missing))
    known = ColumnDescription(name=name, type=column_type(column), missing=missing)
    facts = _factor_facts(name, column, room) if isinstance(column, Factor) else _number_facts(name, column)
    if isinstance(column, Numeric) and column.stray:
        error = stray_error(name, column)
        facts |= {"problem": f"{error.detail} {error.hint}", "missing": missing - column.stray.count}
    return known.model_copy(update=facts)


def _factor_facts(name: str, factor: Factor, room: float) -> dict[str, object]:
    stored = factor.contrasts
    shown = bisect(list(accumulate(map(len, factor.levels[:MAX_LEVELS_SHOWN]))), room)
    return {
        "contrasts": _by_name(stored) if isinstance(stored, ContrastMatrix) else stored,
        "levels": factor.levels[:shown],
        "level_count": len(factor.levels),
        "counts": tuple(factor.counts[:shown].tolist()),
        "notes": tuple(filter(None, [*factor.notes, similar_levels(name, factor)])),
    }


def _by_name(matrix: ContrastMatrix) -> dict[str, tuple[float, ...]]:
    return dict(zip(matrix.names, zip(*matrix.weights, strict=True), strict=True))


def _number_facts(name: str, column: Numeric | Logical) -> dict[str, object]:
    values = column.values[np.isfinite(column.values)]
    facts: dict[str, object] = {}
    if len(values):
        mean = (values / len(values)).sum()  # divided first, so that the sum stays finite
        facts = {"minimum": float(values.min()), "maximum": float(values.max()), "mean": float(mean)}
    if isinstance(column, Numeric):
        infinite = np.count_nonzero(np.isinf(column.values))
        if column.time and len(values):
            earliest, latest = (column.time.label(float(end)) for end in (values.min(), values.max()))
            facts |= {"earliest": earliest, "latest": latest, "zone": column.time.zone}
        notes = [
            *column.notes,
            equal_numbers(name, column),
            missing_codes(name, column),
            f"'{name}' is infinite in {infinite:,} of its rows." if infinite else None,
        ]
        facts |= {"whole": bool(np.all(values == np.floor(values))), "notes": tuple(filter(None, notes))}
    return facts


def cells_of(column: Column) -> list[Cell]:
    """A column as JSON values. An infinite number, which JSON lacks, is the text `Inf` or `-Inf`."""
    if isinstance(column, Numeric) and column.time:
        return [None if math.isnan(value) else column.time.label(value) for value in column.values.tolist()]
    if isinstance(column, Numeric) and column.has_own_labels:
        column = as_factor(column)
    if isinstance(column, Factor):
        return [None if code < 0 else column.levels[code] for code in column.codes.tolist()]
    cell = bool if isinstance(column, Logical) else _json_number
    return [None if math.isnan(value) else cell(value) for value in column.values.tolist()]


def _json_number(value: float) -> Cell:
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
