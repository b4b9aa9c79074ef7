"""A table of named columns, each a NumPy array with R's notion of type and of a missing value."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bayesd.arrays import Bools, Floats, Ints
from bayesd.data.labels import label_of, number_label, sort_labels
from bayesd.data.limits import MAX_LEVELS, check_shape
from bayesd.data.times import TimeScale
from bayesd.errors import InputError, LimitError, Place, quoted, suggest

UNSAVED_FORMULA = "#UNSAVED!"  # stands in a workbook's cell whose formula has no value
SPREADSHEET_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", UNSAVED_FORMULA)


@dataclass(frozen=True)
class Stray:
    """The cells of a column that are not of its kind."""

    row: int  # of the first such cell, counted from 1 below the header
    text: str
    count: int


@dataclass(frozen=True)
class ContrastMatrix:
    levels: tuple[str, ...]
    names: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]  # (levels, names)


StoredContrasts = ContrastMatrix | str
"""What R stored with a factor: a matrix, or the name of a function such as `contr.sum`."""


@dataclass(frozen=True, eq=False)
class _Noted:
    notes: tuple[str, ...] = field(default=(), kw_only=True)  # what only its file could tell of the column


@dataclass(frozen=True, eq=False)
class _Measured(_Noted):
    values: Floats  # NaN is missing

    def __len__(self) -> int:
        return len(self.values)

    @property
    def missing(self) -> Bools:
        return np.isnan(self.values)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Numeric(_Measured):
    stray: Stray | None = None  # its cells are NaN, and `Table.column` refuses the column
    time: TimeScale | None = None
    spelled: "Factor | None" = None  # the cells as written, where they may number items, as 1.1 and 1.10 do

    @property
    def has_own_labels(self) -> bool:
        """Whether, as a group or a factor, it has other labels than its numbers would give."""
        spellings = self.spelled.levels if self.spelled else ()
        return self.time is not None or len(set(map(float, spellings))) < len(spellings)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, values=self.values[rows], spelled=self.spelled and self.spelled.take(rows))


@dataclass(frozen=True, eq=False)
class Logical(_Measured):
    """Its values are 0, 1 or NaN."""


@dataclass(frozen=True, eq=False)
class Factor(_Noted):
    codes: Ints  # positions in `levels`; -1 is missing
    levels: tuple[str, ...]
    ordered: bool = False
    contrasts: StoredContrasts | None = None
    has_own_codes: bool = False  # its file labels other codes than 1, 2, ..., as 0 = no, 1 = yes

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def missing(self) -> Bools:
        return self.codes < 0

    @property
    def counts(self) -> Ints:
        """The number of rows at each level, (levels,)."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    @property
    def has_own_order(self) -> bool:
        """Otherwise it may be plain text, whose levels are just sorted."""
        return self.ordered or list(self.levels) != sort_labels(self.levels)

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, codes=self.codes[rows])

    def with_levels(self, levels: Iterable[str]) -> Self:
        """The same labels under other levels. A label that is not among them becomes missing.

        As with R's `factor()`, stored contrasts and a file's codes are dropped.
        """
        positions = {level: position for position, level in enumerate(dict.fromkeys(levels))}
        recoding = np.array([*(positions.get(level, -1) for level in self.levels), -1], dtype=np.int64)
        codes = recoding[self.codes]
        return replace(self, codes=codes, levels=tuple(positions), contrasts=None, has_own_codes=False)

    def drop_unused(self) -> Self:
        return self.with_levels(level for level, rows in zip(self.levels, self.counts, strict=True) if rows)


Column = Numeric | Logical | Factor


class LazyColumns(Mapping[str, Column]):
    """Columns that are made when first used, so that a model pays only for those that it names."""

    def __init__(self, names: Iterable[str], make: Callable[[str], Column]) -> None:
        self._columns: dict[str, Column | None] = dict.fromkeys(names)
        self._make = make

    def __getitem__(self, name: str) -> Column:
        if (column := self._columns[name]) is None:
            column = self._columns[name] = self._make(name)
        return column

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]  # often lazy: going through the values loads every column
    rows: int

    def column(self, name: str, place: Place | None = None) -> Column:
        """The column for a model to use: refuses one that is absent or was not read cleanly."""
        if name not in self.columns:
            raise InputError(
                "unknown_column",
                f"The data has no column '{name}'.",
                hint=suggest(name, self.columns),
                place=place,
            )
        column = self.columns[name]
        if isinstance(column, Numeric) and column.stray:
            raise stray_error(name, column, place)
        if isinstance(column, Factor):
            _check_level_count(len(column.levels), name, place)
        return column

    def take(self, rows: Ints | Bools) -> "Table":
        chosen = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        return Table(LazyColumns(self.columns, lambda name: self.columns[name].take(chosen)), len(chosen))

    def with_columns(self, added: Mapping[str, Column]) -> "Table":
        """This table with more columns, which replace any of the same name."""
        own = dict(added)
        columns = LazyColumns(
            [*self.columns, *own], lambda name: (own if name in own else self.columns)[name]
        )
        return Table(columns, self.rows)


def stray_error(name: str, column: Numeric, place: Place | None = None) -> InputError:
    stray = column.stray
    assert stray is not None
    cell = f"row {stray.row} has '{stray.text}'"
    marks_missing = f"upload again with missing={stray.text} if it marks a missing value"
    if stray.text == UNSAVED_FORMULA:
        code, detail = "unsaved_formula", f"Row {stray.row} of '{name}' has a formula with no saved value."
        hint = "Open the workbook in a spreadsheet program, which works out its formulas, and save it again."
    elif stray.text in SPREADSHEET_ERRORS:
        code, detail = "stray_text", f"In column '{name}', {cell}, the error of a spreadsheet's formula."
        hint = f"Correct the cell, or {marks_missing}."
    elif column.time is None and re.fullmatch(r"[-+−]?[\d\s'’]*[.,][\d\s.,]+", stray.text):
        code = "unclear_decimal_mark"
        detail = (
            f"Row {stray.row} of '{name}' has '{stray.text}', and the rest of the file does not bear out "
            "one reading of its point or comma."
        )
        hint = (
            "Correct the cell, or upload again with decimal=, or decimal=. to name the decimal mark, or with "
            "the column declared a factor."
        )
    else:
        kind = "dates" if column.time else "numbers"
        others = f" ({stray.count:,} cells in all are not {kind})" if stray.count > 1 else ""
        units = " If it is a row of units, pass skip_after_header=1." if stray.row == stray.count == 1 else ""
        code, detail = "stray_text", f"Column '{name}' holds {kind}, but {cell}{others}."
        hint = f"Correct the cell, or {marks_missing}, or with the column declared a factor.{units}"
    return InputError(code, detail, hint=hint, place=place)


def spelled_numbers(spelled: Factor) -> Numeric:
    return Numeric(np.array([*map(float, spelled.levels), np.nan])[spelled.codes], spelled=spelled)


def as_times(column: Column, scale: TimeScale, *, name: str, place: Place | None = None) -> Numeric:
    """Labels in ISO 8601 form, or numbers on the scale, as dates or date-times."""
    if isinstance(column, Numeric) and column.time and column.time.type != scale.type:
        if column.time.type == "datetime":  # so that there are few labels: zones differ by quarter hours
            column = replace(column, values=column.values - column.values % 900)
        labels = as_factor(column, name=name, place=place)  # a date-time's label starts with its local date
        column = replace(labels, levels=tuple(level[:10] for level in labels.levels))
    if not isinstance(column, Factor):
        return Numeric(column.values, time=scale)
    values = np.full(len(column.levels) + 1, np.nan)
    for position in np.flatnonzero(column.counts):
        try:
            values[position] = scale.value(label := column.levels[position])
        except ValueError:
            detail = f"'{name}' needs dates, and '{label}' is not one."
            raise InputError("not_a_date", detail, hint="Write it as 2024-01-31.", place=place) from None
    return Numeric(values[column.codes], time=scale)


def as_factor(
    column: Column,
    levels: Sequence[str | float | bool] | None = None,
    *,
    name: str | None = None,
    place: Place | None = None,
) -> Factor:
    """A column as a factor, with `levels` if given. They must then hold every value that occurs."""
    factor = _own_factor(column, name, place)
    if levels is None:
        return factor
    labels = [label_of(level) for level in levels]
    declared = set(labels)
    if len(declared) < len(labels):
        repeated = next(label for position, label in enumerate(labels) if label in labels[:position])
        raise InputError(
            "repeated_level", f"The levels of {_called(name)} name '{repeated}' twice.", place=place
        )
    if unlisted := [level for level in factor.drop_unused().levels if level not in declared]:
        raise InputError(
            "unlisted_level",
            f"The levels given for {_called(name)} leave out {quoted(unlisted)}, which the data has.",
            hint=f"They are {quoted(labels)}. List every level, or filter out the rows that have the others.",
            place=place,
        )
    return factor.with_levels(labels)


def sorted_factor(codes: Ints, labels: Sequence[str]) -> Factor:
    """The factor whose rows are `labels[codes]`. Labels may repeat, and come in any order."""
    distinct = dict.fromkeys(labels)
    # Free text and time stamps are too many for a model to use, so their order is not worth the time.
    return Factor(codes, tuple(labels)).with_levels(
        distinct if len(distinct) > MAX_LEVELS else sort_labels(distinct)
    )


def table_from(columns: Mapping[str, Column | Sequence[Any] | NDArray[Any]]) -> Table:
    """A table of Python or NumPy values. None and NaN are missing, and any text makes a factor."""
    built = {name: _column_from(name, values) for name, values in columns.items()}
    lengths = {len(column) for column in built.values()}
    if len(lengths) > 1:
        raise InputError("ragged_columns", f"The columns differ in length: {min(lengths)} to {max(lengths)}.")
    return Table(built, max(lengths, default=0))


def table_from_rows(rows: Sequence[Mapping[str, Any]]) -> Table:
    """A table of JSON rows. A name that a row lacks is missing there."""
    names = dict.fromkeys(name for row in rows for name in row)
    check_shape(len(rows), len(names))
    return Table({name: _column_from(name, [row.get(name) for row in rows]) for name in names}, len(rows))


def _column_from(name: str, values: Column | Sequence[Any] | NDArray[Any]) -> Column:
    if isinstance(values, Column):
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return (Logical if values.dtype.kind == "b" else Numeric)(values.astype(np.float64))
    cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in values]
    cells = [None if cell != cell else cell for cell in cells]
    kinds = {type(cell) for cell in cells} - {type(None)}
    if not kinds <= {bool, int, float, str}:
        row = next(row for row, cell in enumerate(cells, 1) if not isinstance(cell, int | float | str | None))
        raise InputError("nested_value", f"Row {row} of '{name}' is not a number, text, true, false or null.")
    if str in kinds or any(isinstance(cell, int) and abs(cell) > 2**53 for cell in cells):
        positions: dict[str, int] = {}
        codes = [
            -1 if cell is None else positions.setdefault(label_of(cell), len(positions)) for cell in cells
        ]
        return sorted_factor(np.array(codes, dtype=np.int64), list(positions))
    return (Logical if kinds == {bool} else Numeric)(np.array(cells, dtype=np.float64))


def _own_factor(column: Column, name: str | None, place: Place | None) -> Factor:
    if isinstance(column, Factor):
        return column
    if isinstance(column, Logical):
        return Factor(np.nan_to_num(column.values, nan=-1).astype(np.int64), ("FALSE", "TRUE"))
    if column.spelled and column.has_own_labels:
        return column.spelled
    present = ~column.missing
    distinct, positions = np.unique(column.values[present], return_inverse=True)
    _check_level_count(len(distinct), name, place)
    codes = np.full(len(column), -1, dtype=np.int64)
    codes[present] = positions
    labels = tuple(map(column.time.label if column.time else number_label, distinct.tolist()))
    return Factor(codes, labels).with_levels(labels)  # numbers that print alike are one level, as in R


def _check_level_count(count: int, name: str | None, place: Place | None) -> None:
    if count > MAX_LEVELS:
        raise LimitError(
            "too_many_levels",
            f"There are {count:,} levels in {_called(name)}, and a model can use at most {MAX_LEVELS:,}.",
            place=place,
        )


def _called(name: str | None) -> str:
    return "the factor" if name is None else f"'{name}'"
