"""Numbers and tables for people: in summaries, reports, the client and the command line."""

import html
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bayesd_common.errors import listed

Row = Mapping[str, Any]

_MOST_DECIMALS = 8
_ON_THE_ESTIMATES_SCALE = ("estimate", "est_error", "lower", "upper")
_DECIMALS = {
    **dict.fromkeys(("post_prob", "prob_positive", "weight", "pd", "rope_full", "rope_ci"), 3),
    **dict.fromkeys(("elpd", "se", "elpd_diff", "se_diff", "pareto_k"), 2),
}


@dataclass(frozen=True)
class Table:
    cells: list[list[str]]
    """The header first."""
    of_text: set[int]
    """The positions of the columns that hold no numbers."""
    footnotes: list[str]

    def text(self) -> str:
        return "\n".join([aligned(self.cells, self.of_text, "  "), *self.footnotes])

    def html(self) -> str:
        def line(row: Sequence[str], tag: str) -> str:
            sides = ("left" if position in self.of_text else "right" for position in range(len(row)))
            cells = (
                f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
                for side, cell in zip(sides, row, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(line(row, "td") for row in self.cells[1:])
        more = "".join(f"<p>{html.escape(note)}</p>" for note in self.footnotes)
        return f"<table><thead>{line(self.cells[0], 'th')}</thead><tbody>{body}</tbody></table>{more}"


def table_of(rows: Sequence[Row], most: int | None = None) -> Table:
    """Empty columns are left out, as is the name of a sole response. Reasons become footnotes."""
    shown = [flattened(row) for row in rows[:most]]
    reasons = list(
        dict.fromkeys(row["reason"] for row in rows[:most] if _is_estimate(row) and row.get("reason"))
    )
    for row in filter(_is_estimate, shown):
        row["reason"] = f"[{reasons.index(row['reason']) + 1}]" if row.get("reason") in reasons else None
    every = dict.fromkeys(name for row in shown for name in row)
    names = [name for name in every if any(row.get(name) not in (None, "", []) for row in shown)]
    if "response" in names and len({row.get("response") for row in rows}) == 1 and _is_estimate(rows[0]):
        names.remove("response")
    names.sort(key=lambda name: name == "reason")
    columns = [_column(name, shown) for name in names]
    numeric = {name for name in names if any(type(row.get(name)) in (int, float) for row in shown)}
    more = [f"… and {len(rows) - len(shown):,} more rows"] if len(rows) > len(shown) else []
    return Table(
        [
            ["" if name == "reason" and reasons else name for name in names],
            *map(list, zip(*columns, strict=True)),
        ],
        {position for position, name in enumerate(names) if name not in numeric},
        [*more, *(f"[{number}] {reason}" for number, reason in enumerate(reasons, 1))],
    )


def flattened(row: Row) -> dict[str, Any]:
    """The entries of an object within a row become columns, under their own names where those are free."""
    flat: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, Mapping):
            flat |= {
                f"{name}.{key}" if key in row or key in flat else key: each for key, each in value.items()
            }
        elif value is not None or name != "values":
            flat[name] = value
    return flat


def cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return (
                f"{value:.1f}"
                if 1e3 <= abs(value) < 1e7 and value % 1
                else f"{value:.{4 if value % 1 else 7}g}"
            )
        case list():
            return listed([cell_text(each) for each in value[:9]] + value[9:])
        case Mapping():
            return ", ".join(f"{name} = {cell_text(each)}" for name, each in value.items() if each != [])
    return " ".join(str(value).splitlines())


def decimals_for(error: float | None) -> int:
    """brms's two decimals, or as many as it takes to show two digits of a smaller error."""
    return 2 if not error or error >= 0.02 else min(_MOST_DECIMALS, 1 - math.floor(math.log10(error)))


def number_text(value: float | None, decimals: int) -> str:
    if value is None:
        return "NA"
    return f"{value:z.{decimals}f}" if abs(value) < 1e15 and decimals < _MOST_DECIMALS else f"{value:.4g}"


def aligned(cells: Sequence[Sequence[str]], left: Collection[int] = (0,), gap: str = " ") -> str:
    """Rows of cells in columns, flush right but for those at the positions `left`."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    pads = [str.ljust if position in left else str.rjust for position in range(len(widths))]
    return "\n".join(
        gap.join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)).rstrip()
        for row in cells
    )


def printable(text: str) -> str:
    """Names come from users' files, and must not steer a terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def _is_estimate(row: Row) -> bool:
    return "est_error" in row or "reason" in row


def _column(name: str, rows: Sequence[Row]) -> list[str]:
    values = [row.get(name) for row in rows]
    if name in _ON_THE_ESTIMATES_SCALE and all("est_error" in row for row in rows):
        decimals = [decimals_for(row["est_error"]) for row in rows]
        if max(decimals) - min(decimals) == 1:
            decimals = [max(decimals)] * len(rows)
        return list(map(number_text, values, decimals))
    if name in _DECIMALS:
        return [
            number_text(each, _DECIMALS[name]) if isinstance(each, float) else cell_text(each)
            for each in values
        ]
    return list(map(cell_text, values))
