"""A schedule's estimates across its runs."""

from collections.abc import Sequence

import numpy as np

from bayesd.errors import InputError
from bayesd.plots.chart import (
    BLUE,
    PALE,
    RED,
    Chart,
    Spec,
    cut_note,
    estimate_columns,
    grid,
    layer,
    number,
    panel,
    panel_size,
    reference_line,
    split_by,
)
from bayesd.schemas.schedules import History, HistoryRow

_MOST_QUANTITIES = 12


def history_plot(history: History) -> Chart:
    """What the schedule asks comes before the model's parameters."""
    if not history.results:
        raise InputError("no_history", "No run has an estimate to plot.", hint="Wait for a run to succeed.")
    quantities = split_by(sorted(history.results, key=lambda row: row.kind == "parameter"), "kind", "name")
    shown = quantities[:_MOST_QUANTITIES]
    columns, width, height = panel_size(len(shown))
    first, last = history.results[0].run, history.results[-1].run
    ticks = list(range(first, last + 1, 1 + (last - first) // 6))
    runs = number(
        "run",
        "Run",
        axis={"values": ticks, "format": "d", "grid": False},
        domain=[first - 0.4, last + 0.4],
        nice=False,
    )
    panels = [panel(_course(rows, runs), width, height, rows[0].name) for rows in shown]
    note = "Each run's estimate, with its interval."
    if any(rows[0].kind == "hypothesis" for rows in shown):
        note += " That of a hypothesis is of its left side less its right."
    note += cut_note(len(shown), len(quantities), "quantities")
    failed = not all(row.converged for row in history.results)
    return Chart("History", note, grid(panels, columns), ["The runs in red did not converge."] * failed)


def _course(rows: Sequence[HistoryRow], runs: Spec) -> list[Spec]:
    color = [BLUE if row.converged else RED for row in rows]
    found = [{"run": np.array([row.run for row in rows]), "color": color, **estimate_columns(rows)}]
    own = {"x": runs, "color": {"field": "color", "type": "nominal", "scale": None}}
    center, ends = number("estimate"), {"y": number("lower"), "y2": {"field": "upper"}}
    return [
        *[reference_line("y", 0)] * (rows[0].kind == "hypothesis"),
        layer("line", found, {"color": PALE}, x=runs, y=center),
        layer("rule", found, {"strokeWidth": 1.3}, **ends, **own),
        layer("circle", found, {"size": 40 if len(rows) < 30 else 12, "opacity": 1}, y=center, **own),
    ]
