"""The rows of a study that is yet to be run: from its numbers and factors, or from other rows, resized."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.data.labels import label_of
from bayesd.data.table import Column, Factor, Numeric, Table, as_factor, table_from
from bayesd.errors import InputError, LimitError, quoted, suggest
from bayesd.records import Record

MAX_DESIGN_ROWS = 1_000_000
MAX_DESIGN_COLUMNS = 50
REPEATS, ROWS = "repeats", "rows"

Count = Annotated[int, Field(ge=1, le=MAX_DESIGN_ROWS)]
Levels = Annotated[tuple[str | bool | float, ...], Field(min_length=1, max_length=10_000)]
"""Text makes a factor with its levels in this order, and numbers a numeric column."""


class StudyDesign(Record):
    """There is a row for every combination of the groups' levels, the `within` factors and the repeats."""

    groups: dict[str, Count] = Field({}, examples=[{"subject": 40, "item": 32}])
    """The number of levels of each group. They are numbered from 1."""
    within: dict[str, Levels] = Field({})
    """Factors whose every level is met by every subject with every item."""
    between: dict[str, dict[str, Levels]] = Field({}, examples=[{"subject": {"training": ["no", "yes"]}}])
    """By group, factors that its levels are dealt out among, in turn."""
    counterbalanced: dict[str, Levels] = Field({})
    """Factors in a Latin square: within subjects and within items, with one level for each pair of them."""
    repeats: Count = 1

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        between = [name for factors in self.between.values() for name in factors]
        names = Counter([*self.groups, *self.within, *between, *self.counterbalanced])
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"it has {quoted(repeated)} twice")
        if names.total() > MAX_DESIGN_COLUMNS:
            raise ValueError(f"it can have at most {MAX_DESIGN_COLUMNS} columns")
        if unknown := self.between.keys() - self.groups.keys():
            raise ValueError(f"`between` names {quoted(sorted(unknown))}, which `groups` lacks")
        if self.counterbalanced and len(self.groups) < 2:
            raise ValueError("a counterbalanced factor needs two groups, such as subjects and items")
        return self

    def sized(self, size: Mapping[str, int]) -> Self:
        """With other numbers of its groups' levels, or of `repeats`."""
        for name in size.keys() - {*self.groups, REPEATS}:
            hint = suggest(name, [*self.groups, REPEATS])
            raise InputError("unknown_group", f"The design has no group '{name}' to resize.", hint=hint)
        groups = {name: size.get(name, count) for name, count in self.groups.items()}
        repeats = self.repeats if REPEATS in groups else size.get(REPEATS, self.repeats)
        return self.model_copy(update={"groups": groups, "repeats": repeats})

    def table(self) -> Table:
        shape = (*self.groups.values(), *map(len, self.within.values()), self.repeats)
        _check_rows(rows := math.prod(shape), len(shape))
        positions = dict(
            zip([*self.groups, *self.within], np.unravel_index(np.arange(rows), shape), strict=False)
        )
        columns: dict[str, Column] = {
            name: Numeric(positions[name].astype(np.float64) + 1) for name in self.groups
        }
        columns |= {name: _column(levels).take(positions[name]) for name, levels in self.within.items()}
        turns = np.zeros(rows, dtype=np.int64)
        for group, count in self.groups.items():
            factors = self.between.get(group, {})
            if count < (cells := math.prod(map(len, factors.values()))):
                detail = (
                    f"{count:,} levels of '{group}' cannot fill the {cells:,} cells of {quoted(factors)}."
                )
                raise InputError("bad_design", detail)
            columns |= _dealt(factors, positions[group])
            turns += positions[group] // cells  # so that each cell of the group has the whole square
        return Table(columns | _dealt(self.counterbalanced, turns), rows)


def resized(
    table: Table, name: str, count: int, predictors: Collection[str], groups: Collection[str]
) -> Table:
    """The table with `count` levels of a column, each with the rows of one that it has; or so many `rows`.

    The levels are sorted by their predictors and taken at even steps, which keeps the conditions in their
    shares. A level that is taken again gets a new label, and so do the `groups` nested in it.
    """
    by_row = name == ROWS and name not in table.columns
    if name in predictors:
        hint = f"Resize a group, such as the subjects, or '{ROWS}'."
        raise InputError("bad_design", f"'{name}' is a predictor, so it has no size to vary.", hint=hint)
    level = np.arange(table.rows) if by_row else _codes(table.column(name))
    others = {each: _codes(table.column(each)) for each in sorted({*predictors, *groups} - {name})}
    nested = [each for each in others if each in groups and _is_constant(level, within=others[each])]
    order = _sorted_levels(level, [codes for each, codes in others.items() if each not in nested])
    steps = (2 * np.arange(count) + 1) * len(order) // (2 * count)
    copy = np.arange(count) - np.searchsorted(steps, steps)
    lengths = np.bincount(level)
    taken = lengths[order[steps]]
    _check_rows(int(taken.sum()), len(others))
    starts = (np.cumsum(lengths) - lengths)[order[steps]] - (np.cumsum(taken) - taken)
    rows = np.argsort(level, kind="stable")[np.repeat(starts, taken) + np.arange(taken.sum())]
    relabelled = nested if by_row else [name, *nested]
    copies = np.repeat(copy, taken)
    return table.take(rows).with_columns(
        {each: _relabelled(table.column(each), rows, copies) for each in relabelled}
    )


def _check_rows(rows: int, columns: int) -> None:
    if rows > MAX_DESIGN_ROWS:
        detail = f"The design would have {rows:,} rows, and the limit is {MAX_DESIGN_ROWS:,}."
        raise LimitError("design_too_large", detail, hint="Use fewer subjects, items or repeats.")
    expect_numbers(3 * rows * columns)


def _column(levels: Sequence[str | bool | float]) -> Column:
    column = table_from({"": levels}).columns[""]
    return column.with_levels(map(label_of, levels)) if isinstance(column, Factor) else column


def _dealt(factors: Mapping[str, Levels], turns: Ints) -> dict[str, Column]:
    """Consecutive turns go through all combinations of the factors' levels."""
    columns = {}
    for name, levels in factors.items():
        turns, position = np.divmod(turns, len(levels))
        columns[name] = _column(levels).take(position)
    return columns


def _codes(column: Column) -> Ints:
    if isinstance(column, Numeric) and column.has_own_labels:
        column = as_factor(column)
    return np.unique(column.codes if isinstance(column, Factor) else column.values, return_inverse=True)[1]


def _is_constant(codes: Ints, within: Ints) -> bool:
    return bool(np.array_equal(_by_level(codes, within)[within], codes))


def _by_level(codes: Ints, level: Ints) -> Ints:
    found = np.zeros(level.max() + 1, dtype=np.int64)
    found[level] = codes
    return found


def _sorted_levels(level: Ints, columns: Sequence[Ints]) -> Ints:
    """By the columns that are constant in a level, coarsest first; then by its rows, as in a Latin square."""
    constant = sorted((each for each in columns if _is_constant(each, within=level)), key=np.max)
    rng = np.random.default_rng(0)
    row_hashes: Floats = np.ones(len(level))
    for codes in columns:
        row_hashes = row_hashes * rng.uniform(0.5, 1.5, codes.max() + 1)[codes]
    patterns = np.bincount(level, row_hashes).round(6)
    return np.lexsort([patterns, *(_by_level(each, level) for each in reversed(constant))])


def _relabelled(column: Column, rows: Ints, copies: Ints) -> Column:
    """Numbers stay numbers, so that a fit to them can read the new ones."""
    if isinstance(column, Numeric) and not column.has_own_labels:
        return Numeric(
            column.values[rows] + copies * (np.nanmax(column.values) - np.nanmin(column.values) + 1)
        )
    factor = as_factor(column)
    labels = [f"{label} ({copy + 1})" for copy in range(1, copies.max() + 1) for label in factor.levels]
    codes = factor.codes[rows] + copies * len(factor.levels)
    return replace(factor, codes=codes, levels=(*factor.levels, *labels), contrasts=None)
