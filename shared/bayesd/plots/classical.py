"""The classical estimates beside the posterior's."""

from typing import Literal

import numpy as np

from bayesd.classical.classical import Classical, ClassicalParameter, ClassicalRequest
from bayesd.plots.chart import (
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
    row_axis,
)


class ClassicalPlot(ClassicalRequest):
    """Each parameter's posterior interval, and its classical estimate."""

    plot: Literal["classical"]


def classical_plot(found: Classical) -> Chart:
    """A panel for each parameter, since their units differ."""
    shown, labels = found.parameters[:MOST_PANELS], ["posterior", f"{found.like} ({found.method})"]
    columns, width, _ = panel_size(min(len(shown), 12))
    panels = [
        panel(_pair(row, labels, at % columns == 0), width, 50, row.name) for at, row in enumerate(shown)
    ]
    note = "Estimates with 95% intervals. The classical fit has intervals for its coefficients only."
    note += cut_note(len(shown), len(found.parameters), "parameters")
    return Chart("The posterior and the classical fit", note, grid(panels, columns), found.warnings)


def _pair(row: ClassicalParameter, labels: list[str], labelled: bool) -> list[Spec]:
    values = {
        name: np.array([getattr(each, name) for each in (row.posterior, row)], dtype=np.float64)
        for name in ("estimate", "lower", "upper")
    }
    series = [{"row": np.arange(2), "fit": labels, **values}]
    shared = {
        "y": row_axis("row", labels, labelled=labelled),
        "color": colors("fit", labels) | {"legend": None},
    }
    axis = {"tickCount": 4}
    return [
        layer(
            "circle", series, {"size": 40, "opacity": 1}, x=number("estimate", axis=axis, padding=8), **shared
        ),
        layer(
            "rule",
            series,
            {"strokeWidth": 1.5},
            x=number("lower", axis=axis),
            x2={"field": "upper"},
            **shared,
        ),
    ]
