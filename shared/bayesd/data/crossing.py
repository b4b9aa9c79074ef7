"""How columns relate to one another: counts of their combinations, and variation within groups."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from bayesd.arrays import Ints
from bayesd.data.table import Column, Factor, Numeric, Table, as_factor
from bayesd.errors import InputError, LimitError
from bayesd.records import Record

MAX_COMBINATIONS = 100_000


class Combination(Record):
    levels: tuple[str | None, ...]
    """One for each column. Null counts the rows in which it is missing."""
    count: int


class Crosstab(Record):
    columns: tuple[str, ...]
    combinations: tuple[Combination, ...]
    """All of them, even those that no row has, with the last column changing fastest."""


class Variation(Record):
    column: str
    varies: Literal["within", "between", "partly", "never"]
    """`within` nearly all levels of the group, so that it can have a slope there; only `between` levels;
    `partly`, which is within some levels and not in a tenth or more; or `never`."""
    varying_levels: int
    """The levels of the group in which it takes more than one value."""


class GroupVariation(Record):
    group: str
    levels: int
    columns: tuple[Variation, ...]


def crosstab(table: Table, names: Sequence[str]) -> Crosstab:
    if len(set(names)) < len(names):
        raise InputError("repeated_column", "A column cannot be crossed with itself.")
    factors = [as_factor(table.column(name), name=name) for name in names]
    labels = [[*factor.levels, *([None] if factor.missing.any() else [])] for factor in factors]
    shape = tuple(map(len, labels))
    if math.prod(shape) > MAX_COMBINATIONS:
        raise LimitError(
            "too_many_combinations",
            f"These columns have {math.prod(shape):,} combinations, and the limit is {MAX_COMBINATIONS:,}.",
        )
    cells = np.ravel_multi_index([factor.codes for factor in factors], shape, mode="wrap")
    counts = np.bincount(cells, minlength=math.prod(shape)).tolist()
    combinations = (
        Combination(levels=tuple(own[at] for own, at in zip(labels, place, strict=True)), count=count)
        for place, count in zip(np.ndindex(shape), counts, strict=True)
    )
    return Crosstab(columns=tuple(names), combinations=tuple(combinations))


def variation(table: Table, group: str, names: Sequence[str] = ()) -> GroupVariation:
    """Of the named columns, or of all others."""
    factor = as_factor(table.column(group), name=group)
    columns = {name: table.column(name) for name in names} or {
        name: column for name, column in table.columns.items() if name != group
    }
    varying = (_variation(name, column, factor.codes, len(factor.levels)) for name, column in columns.items())
    return GroupVariation(group=group, levels=np.count_nonzero(factor.counts), columns=tuple(varying))


def _variation(name: str, column: Column, codes: Ints, levels: int) -> Variation:
    if isinstance(column, Numeric) and column.spelled:
        column = as_factor(column)
    present = (codes >= 0) & ~column.missing
    values, codes = (column.codes if isinstance(column, Factor) else column.values)[present], codes[present]
    one_value = np.zeros(levels, dtype=values.dtype)
    one_value[codes] = values
    varying = len(np.unique(codes[values != one_value[codes]]))
    if varying:
        constant = np.count_nonzero(np.bincount(codes)) - varying
        return Variation(
            column=name, varies="within" if 9 * constant < varying else "partly", varying_levels=varying
        )
    return Variation(
        column=name, varies="between" if np.any(values != values[:1]) else "never", varying_levels=0
    )
