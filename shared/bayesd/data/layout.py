"""Where the table lies in a sheet that people laid out: its header, and rows that are not data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.labels import NUMBER_PATTERN
from bayesd.data.options import ReadOptions
from bayesd.data.table import Column, Factor, Numeric, Table
from bayesd.errors import InputError, quoted

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average|summe|gesamt|mittelwert):?", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    names: list[str]
    row: int  # counted from 1; 0 if there is none
    first_data_row: int  # counted from 0
    notes: tuple[str, ...]


def rows_to_inspect(options: ReadOptions) -> int:
    return 100 + (options.header_row or 0) + (options.skip_after_header or 0)


def is_blank(row: Sequence[str]) -> bool:
    return not any(cell.strip() for cell in row)


def find_header(head: Sequence[Sequence[str]], options: ReadOptions) -> Header:
    """The header among a sheet's first rows, below any title and export details."""
    if all(map(is_blank, head)):
        raise InputError("empty_file", "The file holds no table.")
    row = _header_position(head) + 1 if options.header_row is None else options.header_row
    first_data_row = row + (options.skip_after_header or 0)
    if row == 0:
        return Header([f"V{number + 1}" for number in range(max(map(len, head)))], 0, first_data_row, ())
    if row > len(head) or is_blank(head[row - 1]):
        raise InputError("no_header", f"header_row is {row}, but that row of the file is empty.")
    names = list(head[row - 1])
    if options.header_row is None and all(_is_number(name) for name in names if name.strip()):
        raise InputError(
            "no_header",
            f"Row {row} should name the columns, but it holds numbers: {quoted(names, most=4)}.",
            hint=f"Pass header_row=0 if the file has no header, or header_row={row} if these are the names. "
            "For one column with decimal commas, pass delimiter=tab.",
        )
    above = [title for title in head[: row - 1] if not is_blank(title)]
    if options.header_row is None and above and _may_be_one_column(above, names, head[row:]):
        raise InputError(
            "unclear_header",
            f"Row {row} may name the columns below a title, or be data in one column that has separators or "
            f"notes in it. It holds {quoted(names, most=4)}.",
            hint=f"Pass header_row={row} if it names the columns. Otherwise pass the row that does, and for "
            "text that is not to be split, delimiter=tab.",
        )
    notes = (f"The header is row {row}. The text above it was left out.",) if above else ()
    return Header(names, row, first_data_row, notes)


def _header_position(head: Sequence[Sequence[str]]) -> int:
    """The first row that spans the table. Titles are narrower, and row names have no name."""
    filled = {
        position: cells
        for position, row in enumerate(head)
        if (cells := {column for column, cell in enumerate(row) if cell.strip()})
    }
    body = [cells for cells in filled.values() if len(cells) > 1] or list(filled.values())
    body = body[len(body) // 2 :]
    uses = Counter(column for cells in body for column in cells)
    usual = {column for column, count in uses.items() if 2 * count > len(body)}
    widest = max(map(len, body))
    wide = [position for position, cells in filled.items() if 2 * len(cells | {min(uses)}) > widest]
    spanning = next(
        (
            position
            for position in wide
            if usual <= filled[position] | {min(uses)} or _lacks_row_names(head, position, len(usual))
        ),
        wide[0],
    )
    # With a nameless column, the first row to span the table is already data.
    worded = [
        position for position in wide if position <= spanning and not any(map(_is_number, head[position]))
    ]
    return worded[-1] if worded else spanning


def _may_be_one_column(
    above: Sequence[Sequence[str]], names: Sequence[str], below: Sequence[Sequence[str]]
) -> bool:
    """Whether the file starts as one column, and no name stands atop numbers to show that a table begins."""
    lone = [sum(bool(cell.strip()) for cell in row) == 1 for row in (*above, *below) if not is_blank(row)]
    if not all(lone[: len(above)]) or (len(above[0]) > 1 and 2 * sum(lone[len(above) :]) <= len(below)):
        return False
    numbers = Counter(at for row in below for at, cell in enumerate(row) if _is_number(cell))
    words = Counter(at for row in below for at, cell in enumerate(row) if cell.strip()) - numbers
    named = any(numbers[at] > words[at] and not _is_number(name) for at, name in enumerate(names))
    return not named or any(_is_number(cell) for row in above for cell in row)


def _lacks_row_names(head: Sequence[Sequence[str]], position: int, width: int) -> bool:
    """R's write.table leaves out the header's first cell altogether."""
    return position == 0 and width > 2 and len(head[0]) == width - 1 and not is_blank(head[1])


def _is_number(cell: str) -> bool:
    return bool(NUMBER_PATTERN.fullmatch(cell.strip().replace(",", ".")))


def check_subheader(table: Table, header_row: int) -> None:
    """Refuses a first row of units or question texts, which shows as words atop the columns of numbers."""
    numeric = [column for column in table.columns.values() if isinstance(column, Numeric)]
    words = [column.stray.text for column in numeric if column.stray and _is_atop(column)]
    if len(words) > 1 and 2 * len(words) >= len(numeric):
        raise InputError(
            "second_header",
            f"The row below the header has text where the other rows have numbers: {quoted(words, most=4)}.",
            hint="Pass skip_after_header with the number of rows of units or question texts (0 if the row is "
            f"data), or header_row={header_row + 1} if it holds the names.",
        )


def _is_atop(column: Numeric) -> bool:
    stray = column.stray
    if stray is None or _is_number(stray.text):
        return False
    return stray.row == 1 and stray.count <= 3 and not column.missing.all()


def check_footer(table: Table) -> None:
    """Refuses a last row of totals or means, which would be fitted as one wild observation."""
    if table.rows < 3:
        return
    columns = list(table.columns.values())
    numeric = [column.values for column in columns if isinstance(column, Numeric)]
    sums = sum(map(_ends_in_summary, numeric))
    labelled = any(map(_ends_in_total_label, columns))
    unnamed = bool(columns[0].missing[-1] and not columns[0].missing[:-1].any())
    if labelled or (sums and unnamed) or (sums == len(numeric) > 1 and table.rows > 5):
        raise InputError(
            "totals_row",
            f"The last row, {table.rows:,}, looks like a row of totals or means and not like an observation.",
            hint="Pass skip_footer=1 to leave it out, or skip_footer=0 if it is data.",
        )


def _ends_in_summary(values: Floats) -> bool:
    above = values[:-1][np.isfinite(values[:-1])]
    if not np.isfinite(values[-1]) or np.count_nonzero(above) < 2 or above.min() == above.max():
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        total = above.sum()
        is_mean = values[-1] % 1 != 0 and np.isclose(values[-1], total / len(above), rtol=1e-5, atol=0)
        return bool(is_mean or np.isclose(values[-1], total, rtol=1e-5, atol=0))


def _ends_in_total_label(column: Column) -> bool:
    if isinstance(column, Numeric):
        stray = column.stray
        return stray is not None and stray.row == len(column) and bool(_TOTAL.fullmatch(stray.text))
    if not isinstance(column, Factor) or (code := column.codes[-1]) < 0:
        return False
    label = column.levels[code]
    # In a list of words, each of which occurs once, "mean" may be just another.
    is_odd_one = "total" in label.lower() or len(column.levels) < len(column)
    return bool(_TOTAL.fullmatch(label) and is_odd_one and column.counts[code] == 1)
