"""Where the table lies in a sheet that people laid out: which row is its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bayesd.data.cells import MISSING, MISSING_AMONG_NUMBERS
from bayesd.data.labels import NUMBER_PATTERN
from bayesd.data.options import ReadOptions
from bayesd.errors import InputError, quoted

_NO_VALUE = {"", *MISSING, *MISSING_AMONG_NUMBERS}
_QUALTRICS_ID = re.compile(r"""\{["']ImportId["']""")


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
    above = [title for title in head[: row - 1] if not is_blank(title)]
    if options.header_row is None and above and _may_be_one_column(above, names, head[row:]):
        raise InputError(
            "unclear_header",
            f"Row {row} may name the columns below a title, or be data in one column that has separators or "
            f"notes in it. It holds {quoted(names, most=4)}.",
            hint=f"Pass header_row={row} if it names the columns. Otherwise pass the row that does, and for "
            "text that is not to be split, delimiter=tab.",
        )
    if options.header_row is None and _is_data(names, head[row:]):
        raise InputError(
            "no_header",
            f"Row {row} should name the columns, but it holds data: {quoted(names, most=4)}.",
            hint=f"Pass header_row=0 if the file has no header, or header_row={row} if these are the names. "
            "For one column with decimal commas, pass delimiter=tab.",
        )
    notes = [f"The header is row {row}. The text above it was left out."] if above else []
    if options.skip_after_header is None and (questions := _qualtrics_rows(head[row : row + 2])):
        first_data_row += questions
        notes.append("The question texts and import ids of a Qualtrics export were left out.")
    elif options.skip_after_header is None and len(names) > 1 and any(map(_is_dashes, head[row : row + 1])):
        first_data_row += 1
        notes.append("The row of dashes below the header was left out.")
    return Header(names, row, first_data_row, tuple(notes))


def _is_dashes(row: Sequence[str]) -> bool:
    return bool(re.fullmatch(r"\s*-[-\s]*-\s*", "".join(row)))


def _qualtrics_rows(below: Sequence[Sequence[str]]) -> int:
    return next((at for at, row in enumerate(below, 1) if any(map(_QUALTRICS_ID.match, row))), 0)


def _is_data(names: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the supposed names are like the cells below them, and none is of another kind."""
    named = {at: name.strip() for at, name in enumerate(names) if name.strip()}
    numbers = [number for name in named.values() if (number := number_in(name)) is not None]
    if len(numbers) == len(named):
        return True
    steps = {second - first for first, second in pairwise(numbers)}
    # A wide table is headed by years, days or item numbers.
    counts_up = min(steps) > 0 if len(numbers) > 2 else steps == {1}
    alike, rows = 0, [row for row in below if list(row) != list(names)]
    for at, name in named.items():
        cells = [cell for row in rows if at < len(row) and (cell := row[at].strip()) not in _NO_VALUE]
        if name in _NO_VALUE or not cells or (counts_up and _is_number(name)):
            continue
        if (likeness := _is_like(name, cells)) is False:
            return False
        alike += bool(likeness)
    return len(named) > 1 and 2 * alike + bool(numbers and not counts_up) > len(named) - counts_up * len(
        numbers
    )


def _is_like(name: str, cells: Sequence[str]) -> bool | None:
    """None where nothing tells, as with one word atop other words."""
    numbers = [number for cell in cells if (number := number_in(cell)) is not None]
    if 2 * len(numbers) > len(cells):
        low, high, own = min(numbers), max(numbers), number_in(name)
        reach = (high - low) if len(numbers) >= 10 else max(abs(low), abs(high), high - low)
        return own is not None and low - reach <= own <= high + reach
    if name in cells:
        return True
    [(shape, count)] = Counter(map(_shape, cells)).most_common(1)
    return _shape(name) == shape if "0" in shape and 2 * count > len(cells) else None


def _shape(cell: str) -> str:
    """The same for `s1` and `s12`, or for any two dates."""
    return re.sub(r"\d+", "0", cell)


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


def number_in(cell: str) -> float | None:
    """With either decimal mark."""
    text = cell.strip().replace(",", ".")
    return float(text) if NUMBER_PATTERN.fullmatch(text) else None


def _is_number(cell: str) -> bool:
    return number_in(cell) is not None


def agree_in_kind(cells: Sequence[str]) -> bool:
    """Whether they are all numbers or all words, but for missing values."""
    return len({_is_number(cell) for cell in cells if cell.strip() not in _NO_VALUE}) < 2
