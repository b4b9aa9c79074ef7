"""Rows at the top or the bottom of a table that are of another kind than its observations."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, TypeGuard

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayesd.arrays import Floats
from bayesd.data.layout import number_in
from bayesd.data.table import Column, Factor, Numeric, Table
from bayesd.errors import InputError, quoted

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average|summe|gesamt|mittelwert)")
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    r"(?:grand )?totals?|sum|summe|gesamt": np.sum,
    r"(?:grand )?mean|m|average|avg|mittelwert|mw": np.mean,
    r"median|mdn": np.median,
    r"s\.?d|std?\.? ?dev(?:iation)?|std|standard deviation|standardabweichung": lambda x: x.std(ddof=1),
    r"s\.?e|sem|(?:standard|std\.?) error": lambda x: x.std(ddof=1) / np.sqrt(len(x)),
    r"var|variance": lambda x: x.var(ddof=1),
    r"min|minimum": np.min,
    r"max|maximum": np.max,
    r"n|count": len,
}
_LONGEST_FOOTER = 10


def check_subheader(table: Table, header_row: int) -> None:
    """Refuses a first row of units or question texts: words atop numbers, or atop a few recurring labels."""
    numeric = [column for column in table.columns.values() if isinstance(column, Numeric)]
    words = [column.stray.text for column in numeric if column.stray and _is_atop(column)]
    odd = len(words) > 1 and 2 * len(words) >= len(numeric)
    if not odd and all(np.isnan(column.values[0]) for column in numeric):
        factors = [column for column in table.columns.values() if _has_recurring_labels(column)]
        lone = [column.levels[column.codes[0]] for column in factors if _starts_alone(column)]
        words += lone
        odd = len(words) > 1 and 2 * len(lone) > len(factors)
    if odd:
        raise InputError(
            "second_header",
            f"The row below the header has text unlike that of the other rows: {quoted(words, most=4)}.",
            hint="Pass skip_after_header with the number of rows of units or question texts (0 if the row is "
            f"data), or header_row={header_row + 1} if it holds the names.",
        )


def _is_atop(column: Numeric) -> bool:
    stray = column.stray
    if stray is None or number_in(stray.text) is not None:
        return False
    return stray.row == 1 and stray.count <= 3 and not column.missing.all()


def _has_recurring_labels(column: Column) -> TypeGuard[Factor]:
    return isinstance(column, Factor) and 4 * len(column.levels) <= len(column)


def _starts_alone(factor: Factor) -> bool:
    """Whether the first row's label occurs just once, as those of at most two other rows do."""
    counts = factor.counts
    return bool(factor.codes[0] >= 0 and counts[factor.codes[0]] == 1 and np.sum(counts == 1) <= 3)


def check_footer(table: Table, cells: Sequence[pa.Array]) -> None:
    """Refuses last rows of totals, means or SDs, which would be fitted as wild observations."""
    if table.rows < 3:
        return
    columns = list(table.columns.values())
    numeric = [column.values for column in columns if isinstance(column, Numeric) and not column.time]
    last_labels = sum(isinstance(column, Factor) and column.codes[-1] >= 0 for column in columns)
    rows = max(_labelled_rows(each, numeric, alone=last_labels < 2) for each in cells) or _unlabelled_rows(
        columns[0], numeric
    )
    if rows:
        which = f"row, {table.rows:,}, looks like a row" if rows == 1 else f"{rows} rows look like rows"
        raise InputError(
            "totals_row",
            f"The last {which} of totals, means or the like, and not like the observations above.",
            hint=f"Pass skip_footer={rows} to leave that out, or skip_footer=0 if it is data.",
        )


def _labelled_rows(cells: pa.Array, numeric: Sequence[Floats], *, alone: bool) -> int:
    """The number of last rows that this column names as statistics. `alone`: they have no other label."""
    tail = cells[max(2, len(cells) - _LONGEST_FOOTER) :].to_pylist()

    def names_statistic(cell: str | None) -> bool:
        """A label that recurs, such as M for male, is a level."""
        return _statistic(cell) is not None and pc.sum(pc.equal(cells, cell)).as_py() == 1

    if not (written := list(takewhile(names_statistic, tail[::-1]))[::-1]):
        return 0
    above = cells[: -len(written)].unique()
    rows, labels = len(written), list(map(_word, written))
    # In a list of words or initials, each of which occurs once, "mean" or "SD" may be just another.
    is_list = len(above) == len(cells) - rows and number_in(above[0].as_py() or "") is None
    is_block = rows > 1 and alone and any(np.isfinite(values[-rows:]).all() for values in numeric)
    totals = [label for label in labels[0 if is_block else -1 :] if _TOTAL.fullmatch(label)]
    if any(is_block or "total" in label or not is_list for label in totals):
        return rows
    borne_out = [
        _is_statistic(values[at - rows], values[:-rows], statistic)
        for at, statistic in enumerate(map(_statistic, written))
        for values in numeric
        if statistic and np.isfinite(values[at - rows])
    ]
    return rows if 2 * sum(borne_out) > len(borne_out) and (alone or sum(borne_out) > 1) else 0


def _word(cell: str | None) -> str:
    return (cell or "").strip().rstrip(":.").lower()


def _statistic(cell: str | None) -> Callable[[Floats], Any] | None:
    return next((each for names, each in _STATISTICS.items() if re.fullmatch(names, _word(cell))), None)


def _is_statistic(value: float, above: Floats, statistic: Callable[[Floats], Any]) -> bool:
    """To the places that the value is written with."""
    above = above[np.isfinite(above)]
    if len(above) < 3 or above.min() == above.max():
        return False
    places = next((count for count in range(6) if round(value, count) == value), 6)
    with np.errstate(over="ignore", invalid="ignore"):
        exact = statistic(above)
    return bool(abs(value - exact) <= min(0.51 * 10.0**-places, 0.05 * abs(exact)))


def _unlabelled_rows(first: Column, numeric: Sequence[Floats]) -> int:
    """The number of last rows that start with sums or means, and have no label to say so."""
    missing = first.missing
    unnamed = int(missing.sum())
    if 0 < unnamed <= min(_LONGEST_FOOTER, len(first) - 2) and missing[-unnamed:].all():
        end = len(first) - unnamed + 1
        if any(_ends_in_summary(values[:end]) for values in numeric):
            return unnamed
    return int(len(first) > 5 and len(numeric) > 1 and all(map(_ends_in_summary, numeric)))


def _ends_in_summary(values: Floats) -> bool:
    above = values[:-1][np.isfinite(values[:-1])]
    if not np.isfinite(values[-1]) or np.count_nonzero(above) < 2 or above.min() == above.max():
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        total = above.sum()
        is_mean = values[-1] % 1 != 0 and np.isclose(values[-1], total / len(above), rtol=1e-5, atol=0)
        return bool(is_mean or np.isclose(values[-1], total, rtol=1e-5, atol=0))
