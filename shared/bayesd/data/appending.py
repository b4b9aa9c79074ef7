"""New rows below old ones, read so that the whole is what one file of all the rows would give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bayesd.data.cells import WRITTEN_BY_PROGRAMS
from bayesd.data.description import ColumnDescription, cells_of, column_type
from bayesd.data.options import Declaration, Format, Reading, ReadOptions
from bayesd.data.remarks import UNITS, unit_signs
from bayesd.data.table import (
    Column,
    Factor,
    Logical,
    Numeric,
    as_factor,
    as_times,
    sorted_factor,
    spelled_numbers,
)
from bayesd.errors import InputError, quoted

_LABELLED: tuple[Format, ...] = ("spss", "stata", "rds", "rdata")
_FEWEST_TELLING_ROWS = 10  # fewer may well recur by chance at the start of a longer file
_REPLACE = "To change the columns, upload all the rows with change=replace."


def options_for_more_rows(
    options: ReadOptions, old: Sequence[ColumnDescription], file_format: Format = "csv"
) -> ReadOptions:
    """A factor stays one, even if its new labels are all numbers, and codes stay codes even if labelled."""
    columns = dict(options.columns)
    for column in old:
        declared = columns.get(column.name, Declaration())
        codes = column.type == "numeric" and column.mean is not None and file_format in _LABELLED
        if declared.type is None and (column.levels is not None or codes or column.type == "datetime"):
            columns[column.name] = declared.model_copy(update={"type": column.type})
    return options.model_copy(update={"columns": columns})


def with_date_formats(options: ReadOptions, formats: Mapping[str, str]) -> ReadOptions:
    """The days of one file may all be 12 or less, and so not show that they come before the month."""
    columns = dict(options.columns)
    for name, found in formats.items():
        declared = columns.get(name, Declaration())
        columns[name] = declared.model_copy(update={"format": declared.format or found})
    return options.model_copy(update={"columns": columns})


class Repeats:
    """Finds, column by column, whether new rows are rows that the data set has already."""

    def __init__(self, ends: Sequence[int], added: int) -> None:
        """`ends` has the number of rows that the data set had after each of its files."""
        self._old = ends[-1]
        self.spans = [(start, end) for start, end in pairwise([0, *ends]) if end - start == added]
        if _FEWEST_TELLING_ROWS <= self._old <= added:  # an export of everything so far
            self.spans.append((0, self._old))

    def narrow(self, joined: Column) -> None:
        values = joined.codes if isinstance(joined, Factor) else joined.values
        new = values[self._old :]
        self.spans = [
            (start, end)
            for start, end in self.spans
            if np.array_equal(values[start:end], new[: end - start], equal_nan=True)
        ]


def check_same_columns(old: Sequence[str], new: Sequence[str]) -> None:
    lacking, added = sorted(set(old) - set(new)), sorted(set(new) - set(old))
    differences = [
        f"{verb} {quoted(names)}" for verb, names in (("lacks", lacking), ("adds", added)) if names
    ]
    if differences:
        raise InputError(
            "different_columns",
            f"Rows to append need the data set's columns, but the file {' and '.join(differences)}.",
            hint=_REPLACE,
        )


def check_same_scale(name: str, old: Column, new: Column, reading: Reading) -> None:
    """Each file may be clean by itself, where the two in one would give the column a problem."""
    if not (isinstance(old, Numeric) and isinstance(new, Numeric)) or old.missing.all() or new.missing.all():
        return
    for unit in UNITS:
        if (before := unit_signs(name, unit) in old.notes) != (unit_signs(name, unit) in new.notes):
            has, lacks = ("data set", "file") if before else ("file", "data set")
            raise InputError(
                "different_unit",
                f"Column '{name}' has {unit} signs in the {has}, but not in the {lacks}.",
                hint="Their scales may differ. Write the new rows as the old ones, or use change=replace.",
            )
    earlier, later = (np.abs(each.values[~each.missing]) for each in (old, new))
    as_thousands = not (later % 1).any() and later.min() >= max(1000, 10 * earlier.max())
    if "decimal" in reading.inherited and as_thousands and (earlier % 1).any():
        raise InputError(
            "unclear_decimal_mark",
            f"With the data set's decimal mark, '{name}' is {later.min():g} or more in the file, "
            f"and at most {earlier.max():g} in the data set.",
            hint="Pass decimal=, or decimal=. to name the file's own.",
        )


def appended(name: str, old: Column, new: Column, declared: Declaration) -> Column:
    notes = [*old.notes, *new.notes]
    joined = _joined(name, old, new, declared)
    if isinstance(joined, Factor) and isinstance(new, Factor):
        kept = old.contrasts if isinstance(old, Factor) else new.contrasts
        has_own_codes = new.has_own_codes or (isinstance(old, Factor) and old.has_own_codes)
        joined = replace(joined, contrasts=kept, has_own_codes=has_own_codes)
        if new.contrasts not in (None, kept):
            notes.append(f"'{name}' keeps the data set's coding, not the contrasts of an appended file.")
    return replace(joined, notes=tuple(dict.fromkeys(notes)))


def _joined(name: str, old: Column, new: Column, declared: Declaration) -> Column:
    if _is_empty(old):
        old = _empty_like(new, len(old))
    elif _is_empty(new):
        new = _empty_like(old, len(new))
    match old, new:
        case Factor(), Factor():
            return _appended_factor(name, old, new, declared)
        case Logical(), Logical():
            return Logical(np.concatenate([old.values, new.values]))
        case Numeric(), Numeric() if column_type(old) == column_type(new):
            return _appended_numbers(name, old, new)
    row = np.argmin(new.missing, keepdims=True)
    raise InputError(
        "different_type",
        f"Column '{name}' is {column_type(old)} in the data set, but {column_type(new)} in the file, whose "
        f"row {row[0] + 1} has '{cells_of(new.take(row))[0]}'.",
        hint=_REPLACE,
    )


def _is_empty(column: Column) -> bool:
    """A column with no value at all is numeric, or from R logical, only for want of a better type."""
    untyped = isinstance(column, Logical) or (isinstance(column, Numeric) and not column.stray)
    return untyped and bool(column.missing.all())


def _empty_like(column: Column, rows: int) -> Column:
    if isinstance(column, Factor):
        return replace(column, codes=np.full(rows, -1, dtype=np.int64))
    empty = np.full(rows, np.nan)
    return Numeric(empty, time=column.time) if isinstance(column, Numeric) else Logical(empty)


def _appended_numbers(name: str, old: Numeric, new: Numeric) -> Numeric:
    if old.time and new.time and (old.time.zone is None) != (new.time.zone is None):
        # Times in no zone are readings of the clock that the others were taken by.
        new = replace(as_times(as_factor(new, name=name), old.time, name=name), stray=new.stray)
    stray = old.stray or (new.stray and replace(new.stray, row=len(old) + new.stray.row))
    if not stray and (old.spelled or new.spelled):
        first, second = (each.spelled or as_factor(each, name=name) for each in (old, new))
        return spelled_numbers(_appended_factor(name, first, second, Declaration()))
    count = sum(each.count for each in (old.stray, new.stray) if each)
    return Numeric(np.concatenate([old.values, new.values]), stray and replace(stray, count=count), old.time)


def _appended_factor(name: str, old: Factor, new: Factor, declared: Declaration) -> Factor:
    codes = np.concatenate([old.codes, np.where(new.missing, -1, new.codes + len(old.levels))])
    joined = Factor(codes, old.levels + new.levels, new.ordered).with_levels(old.levels + new.levels)
    if declared.levels is not None:
        return as_factor(joined, new.levels, name=name)
    added = joined.levels[len(old.levels) :]
    if not added:
        return joined
    if marks := sorted(WRITTEN_BY_PROGRAMS.intersection(added) - set(declared.labels)):
        raise InputError(
            "unclear_label",
            f"The file adds the level '{marks[0]}' to '{name}', which may stand for a missing value.",
            hint=f"Pass missing={marks[0]} if it does, and labels={marks[0]} if not.",
        )
    if joined.ordered:
        raise InputError(
            "unlisted_level",
            f"The file adds {quoted(added)} to the ordered factor '{name}', with no place in the order.",
            hint="Declare all of the column's levels in the option columns.",
        )
    return joined if old.has_own_order else sorted_factor(joined.codes, joined.levels)
