"""From the cells that a reader found to a table: the same steps for every format."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesd.arrays import Bools
from bayesd.cost import expect
from bayesd.data.cells import WRITTEN_BY_PROGRAMS, Typed, clean, read_cells, trimmed
from bayesd.data.limits import MAX_NAME_LENGTH, check_shape
from bayesd.data.numerals import Notation, find_notation
from bayesd.data.odd_rows import check_footer, check_subheader
from bayesd.data.options import Declaration, Reading, ReadOptions
from bayesd.data.raw import Attributes, RawTable
from bayesd.data.table import Column, Factor, Table
from bayesd.errors import InputError, LimitError, quoted

_SECONDS_A_COLUMN = 2e-3  # to read, describe and store it, however short


def tidy(raw: RawTable, options: ReadOptions) -> tuple[Table, Reading]:
    check_shape(len(raw.columns[0]) if raw.columns else 0, len(raw.columns))
    expect(_SECONDS_A_COLUMN * len(raw.columns))
    notes = list(raw.reading.notes)
    header_row = raw.reading.header_row
    columns = raw.columns and (raw.columns if header_row is None else _without_empty_rows(raw.columns))
    if not columns or not len(columns[0]):
        raise InputError("no_rows", "The file has no rows of data.")
    if header_row:
        columns = _without_repeated_headers(raw.names, columns, notes)
    named = _named(raw.names, columns, options, notes)
    texts = [cells for cells in named.values() if pa.types.is_string(cells.type)]
    notation = Notation(options.decimal) if options.decimal else find_notation(texts, raw.reading.delimiter)
    declared = {name: options.declaration(name) for name in named}
    typed = {name: read_cells(name, cells, declared[name], notation) for name, cells in named.items()}
    read = _with_missing_labels(typed, declared, notes)
    for name, attributes in raw.attributes.items():
        if (name := clean(name)) in read:
            read[name] = _with_attributes(read[name], attributes)
    table = Table(read, len(columns[0]))
    if header_row is not None:
        if options.skip_after_header is None:
            check_subheader(table, header_row)
        if options.skip_footer is None:
            check_footer(table, columns)
    found = {
        "decimal": notation.decimal if texts else None,
        "date_formats": {name: each.date_format for name, each in typed.items() if each.date_format},
        "notes": tuple(notes),
    }
    return table, raw.reading.model_copy(update=found)


def _with_attributes(column: Column, attributes: Attributes) -> Column:
    column = replace(column, notes=(*column.notes, *attributes.notes))
    if not isinstance(column, Factor):
        return column
    return replace(column, contrasts=attributes.contrasts, has_own_codes=attributes.has_own_codes)


def _without_repeated_headers(names: list[str], columns: list[pa.Array], notes: list[str]) -> list[pa.Array]:
    """Files that were joined end to end have their header before each part."""
    named = [(clean(name), cells) for name, cells in zip(names, columns, strict=True) if clean(name)]
    if len(named) < 2:
        return columns
    rows = pc.indices_nonzero(pc.match_substring(named[-1][1], named[-1][0])).to_numpy()
    for name, cells in named:
        rows = rows[pc.equal(trimmed(cells.take(rows)), name).to_numpy(zero_copy_only=False)]
    if not 0 < len(rows) < len(columns[0]):
        return columns
    notes.append(f"Rows that repeat the header were left out: {len(rows):,}.")
    kept = np.delete(np.arange(len(columns[0])), rows.astype(np.int64))
    return [cells.take(kept) for cells in columns]


def _blank(cells: pa.Array) -> Bools:
    found = pc.equal(trimmed(cells), "") if pa.types.is_string(cells.type) else cells.is_null()
    blank: Bools = found.to_numpy(zero_copy_only=False)
    return blank


def _without_empty_rows(columns: list[pa.Array]) -> list[pa.Array]:
    empty = _blank(columns[0])
    for cells in columns[1:]:
        if not empty.any():
            return columns
        empty[empty] = _blank(cells.filter(empty))
    return [cells.filter(~empty) for cells in columns]


def _named(
    spelled: list[str], columns: list[pa.Array], options: ReadOptions, notes: list[str]
) -> dict[str, pa.Array]:
    """Columns by distinct names. One with no name or a repeated name gets its position, as in readr."""
    names = [clean(name) for name in spelled]
    uses = Counter(names)
    named: dict[str, pa.Array] = {}
    renamed: list[str] = []
    for position, (name, cells) in enumerate(zip(names, columns, strict=True), 1):
        if len(name) > MAX_NAME_LENGTH:
            raise LimitError(
                "name_too_long",
                f"The name of column {position} has more than {MAX_NAME_LENGTH:,} characters.",
            )
        if not name and _blank(cells).all():
            continue
        if not name and position == 1 and "...1" not in options.columns and _are_row_names(cells, names):
            notes.append(
                "The unnamed first column holds row names and was left out. Declare '...1' to keep it."
            )
            continue
        if name and uses[name] == 1:
            named[name] = cells
            continue
        while (name := f"{name}...{position}") in uses or name in named:
            pass
        renamed.append(name)
        named[name] = cells
    if not named:
        raise InputError("no_columns", "The file has no named column.")
    if renamed:
        notes.append(f"Columns with no name, or the same name as another, are called {quoted(renamed)}.")
    return named


def _are_row_names(cells: pa.Array, names: list[str]) -> bool:
    """Those of a square matrix, which are also its columns' names, are data."""
    others = list(filter(None, names))
    if len(cells) == len(others) and {clean(str(cell)) for cell in cells.to_pylist()} == set(others):
        return False
    return not pa.types.is_dictionary(cells.type) and len(pc.unique(cells)) == len(cells)


def _with_missing_labels(
    typed: Mapping[str, Typed], declared: Mapping[str, Declaration], notes: list[str]
) -> dict[str, Column]:
    """Applies the way that a file marks missing numbers to its labels too, and notes what that took."""
    marks = WRITTEN_BY_PROGRAMS & {spelling for read in typed.values() for spelling in read.spellings}
    columns: dict[str, Column] = {}
    for name, read in typed.items():
        column = read.column
        if isinstance(column, Factor):
            own = marks - {*declared[name].labels, *(declared[name].levels or ())}
            if own := own.intersection(column.levels):
                column = column.with_levels(level for level in column.levels if level not in own)
            if spellings := sorted({*own, *read.spellings}):
                advice = f"If it is a label, pass labels={spellings[0]}."
                notes.append(f"In '{name}', {quoted(spellings)} was taken as missing. {advice}")
        columns[name] = column
    return columns
