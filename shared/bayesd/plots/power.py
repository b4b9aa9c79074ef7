"""Power curves."""

from collections.abc import Sequence

import numpy as np

from bayesd.errors import InputError
from bayesd.plots.chart import (
    BLUE,
    MOST_PANELS,
    Chart,
    Spec,
    colors,
    cut_note,
    grid,
    layer,
    number,
    panel,
    panel_size,
    reference_line,
    split_by,
)
from bayesd.power.tallies import Power, PowerResults


def power_plot(found: PowerResults, wanted: float) -> Chart:
    """Along the first of the sizes, with a line for each combination of the others."""
    if not found.results:
        raise InputError("no_simulations", "No simulation is done yet.", hint="Ask again in a few seconds.")
    decisions = split_by(found.results, "hypothesis", "decision")
    shown = decisions[:MOST_PANELS]
    columns, width, height = panel_size(len(shown))
    panels = [panel(_curves(rows, wanted), width, height, _title(rows[0])) for rows in shown]
    count = min(row.simulations for row in found.results)
    note = (
        f"The share of {count:,} simulated studies that succeeded, with its 95% Monte Carlo interval. "
        f"The dashed line is at {100 * wanted:g}%.{cut_note(len(shown), len(decisions), 'decisions')}"
    )
    return Chart("Power", note, grid(panels, columns, shared=["color"]), found.warnings)


def _title(row: Power) -> str:
    return row.hypothesis if row.decision == "star" else f"{row.hypothesis}: {row.decision}"


def _curves(rows: Sequence[Power], wanted: float) -> list[Spec]:
    lines: dict[str, list[Power]] = {}
    for row in rows:
        others = ", ".join(f"{name} = {count}" for name, count in list(row.size.items())[1:])
        lines.setdefault(others, []).append(row)
    series = [
        {"line": line, "size": np.array([next(iter(row.size.values()), row.rows) for row in own])}
        | {
            name: np.array([getattr(row, name) for row in own])
            for name in ("power", "power_lower", "power_upper")
        }
        for line, own in lines.items()
    ]
    sizes = sorted({next(iter(row.size.values()), row.rows) for row in rows})
    margin = 0.05 * (sizes[-1] - sizes[0]) or 1
    axis = {"values": sizes, "format": ",d", "grid": False, "labelOverlap": "greedy"}
    domain = [sizes[0] - margin, sizes[-1] + margin]
    shared = {
        "x": number("size", next(iter(rows[0].size), "rows"), axis=axis, domain=domain, nice=False),
        "color": colors("line", lines) if any(lines) else {"value": BLUE},
    }
    power, lower = (
        number(name, "Power", axis={"format": "%"}, domain=[0, 1]) for name in ("power", "power_lower")
    )
    return [
        layer("line", series, y=power, **shared),
        layer("rule", series, {"strokeWidth": 1.3}, y=lower, y2={"field": "power_upper"}, **shared),
        layer("circle", series, {"size": 40, "opacity": 1}, y=power, **shared),
        reference_line("y", wanted),
    ]
