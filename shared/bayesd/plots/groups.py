"""The levels of a group, side by side."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from bayesd.errors import InputError, suggest
from bayesd.plots.chart import (
    BLUE,
    MOST_PANELS,
    WIDTH,
    Chart,
    Spec,
    along,
    cut_note,
    estimate_columns,
    evenly,
    grid,
    layer,
    number,
    panel,
    reference_line,
    row_axis,
    split_by,
    summarized,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.grouped import GroupEffect, GroupEffectsRequest, group_effects

_MOST_LABELS = 60
_MOST_LEVELS = 150
_LEVEL_HEIGHT = 15


class GroupEffectsPlot(GroupEffectsRequest):
    """The levels of one group: by default the first."""

    plot: Literal["group_effects"]
    coefficients: tuple[str, ...] = ()
    """The default is all that vary by the group."""


def group_effects_plot(fit: Fit, request: GroupEffectsPlot) -> Chart:
    if not fit.plan.group_terms:
        raise InputError("unknown_group", "The model has no group terms.")
    group = request.group or fit.plan.groups[0].group
    answer = group_effects(fit, request.model_copy(update={"group": group}))
    by_coefficient = {rows[0].coef: rows for rows in split_by(answer.results, "coef")}
    for name in request.coefficients:
        if name not in by_coefficient:
            detail = f"'{name}' does not vary by '{group}'."
            raise InputError("unknown_parameter", detail, hint=suggest(name, by_coefficient))
    varying = [name for name, rows in by_coefficient.items() if len({row.estimate for row in rows}) > 1]
    names = list(dict.fromkeys(request.coefficients)) or varying or list(by_coefficient)
    shown = [by_coefficient[name] for name in names[:MOST_PANELS]]

    levels, columns = len(shown[0]), min(len(shown), 4 if len(shown) not in (5, 6) else 3)
    # Named levels keep one order in all panels, so that each can be followed across them.
    orders = [_order(shown[0] if levels <= _MOST_LABELS else rows) for rows in shown]
    panels = [
        _caterpillar([rows[at] for at in order], request, max(150, WIDTH // columns), position % columns == 0)
        for position, (rows, order) in enumerate(zip(shown, orders, strict=True))
    ]
    what = "Deviations from the population" if request.scope == "ranef" else "Each level's own coefficients"
    note = f"{what}: {summarized(answer)}."
    if levels > _MOST_LABELS:
        note += f" Each panel ranks the {levels:,} levels"
        note += f", and shows {_MOST_LEVELS} at even steps." if levels > _MOST_LEVELS else "."
    note += cut_note(len(shown), len(names), "coefficients")
    return Chart(f"Effects by {group}", note, grid(panels, columns), answer.warnings)


def _order(rows: Sequence[GroupEffect]) -> list[int]:
    highest_first = np.argsort(-estimate_columns(rows)["estimate"], kind="stable")
    return [int(at) for at in highest_first[evenly(len(rows), _MOST_LEVELS)]]


def _caterpillar(rows: Sequence[GroupEffect], request: GroupEffectsPlot, width: int, labelled: bool) -> Spec:
    named = len(rows) <= _MOST_LABELS
    levels = [row.level for row in rows]
    found = [{"row": np.arange(len(rows)), "level": levels, **estimate_columns(rows)}]
    down = (
        row_axis("row", levels, labelled=labelled)
        if named
        else number("row", axis=False, reverse=True, padding=6, nice=False)
    )
    across = number("lower", axis={"tickCount": 4, "grid": False})
    line = {"color": BLUE, "strokeWidth": 1.3 if named else 1, "opacity": 1 if named else 0.5}
    layers = [
        *[reference_line("x", 0)] * (request.scope == "ranef"),
        layer("rule", found, line, x=across, x2={"field": "upper"}, y=down),
        layer(
            "circle",
            found,
            {"color": BLUE, "size": 36 if named else 9, "opacity": 1},
            x=along("estimate"),
            y=down,
        ),
    ]
    return panel(layers, width, max(60, _LEVEL_HEIGHT * len(rows)) if named else 320, rows[0].coef)
