"""Smooth terms by themselves: a ribbon along one variable, or a coloured surface over two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.plots.chart import (
    INK,
    Chart,
    Spec,
    along,
    estimate_columns,
    evenly,
    grid,
    layer,
    number,
    panel,
    panel_size,
    reference_line,
    summarized,
)
from bayesd.plots.curves import (
    Panel,
    curve_layers,
    first_panels,
    lines_to_draw,
    panels_of,
    value_label,
)
from bayesd.plots.observations import numbers_by_row
from bayesd.posterior.effects.conditional import EffectPoint
from bayesd.posterior.effects.smooths import (
    ConditionalSmooth,
    SmoothsRequest,
    conditional_smooths,
    smooth_covariates,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.covariates import Covariates, Value

_DATA_POINTS = 2000  # in the whole plot


class SmoothsPlot(SmoothsRequest):
    """Each smooth term by itself."""

    plot: Literal["conditional_smooths"]
    points: int | None = Field(None, ge=2, le=100)
    """Along a curve, by default 100, or along each side of a surface, by default 30."""
    lines: int = Field(0, ge=0, le=500)
    """Draw this many draws of each curve (spaghetti), in place of the ribbon."""


@dataclass(frozen=True, eq=False)
class _Surface:
    """Over the smooth's first two columns, at one value of each of the others."""

    smooth: ConditionalSmooth
    at: Mapping[str, Value]
    points: Sequence[EffectPoint]

    @property
    def title(self) -> str:
        return ", ".join(f"{name} = {value_label(value)}" for name, value in self.at.items())


def smooths_plot(fit: Fit, request: SmoothsPlot) -> Chart:
    answer, covariates = conditional_smooths(fit, request), smooth_covariates(fit)
    found, cut = first_panels(
        [(smooth, each) for smooth in answer.effects for each in _parts(fit, covariates, smooth)]
    )
    curves = [each for _, each in found if isinstance(each, Panel)]
    lines, most_rows = lines_to_draw(curves) if curves else 0, _DATA_POINTS // len(found)
    (columns, width, height), panels = panel_size(len(found)), []
    for smooth, each in found:
        if isinstance(each, Panel):
            layers = [*curve_layers(each, None, None, lines, 0), reference_line("y", 0)]
            layers += [] if each.by_level else [_rug(covariates, smooth.columns[0], height, most_rows)]
        else:
            layers = _surface_layers(covariates, each, most_rows)
        panels.append(panel(layers, width, height, ", ".join(filter(None, (_name(fit, smooth), each.title)))))
    notes = [
        "What each term adds to its linear predictor.",
        f"Curves are {summarized(answer)}, over ticks for the data." * bool(curves),
        f"{lines} draws stand for the interval." * bool(lines),
        f"Surfaces are {answer.center}s, and are least certain far from the dots of the data."
        * (len(curves) < len(found)),
    ]
    view = grid(panels, columns, ["y"] * (len(answer.effects) == 1))
    colored = "shared" if len(answer.effects) == 1 else "independent"
    view["resolve"]["scale"] |= dict.fromkeys(("color", "fill", "stroke"), colored)
    return Chart("Smooth terms", " ".join(filter(None, notes)) + cut, view, answer.warnings)


def _parts(fit: Fit, covariates: Covariates, smooth: ConditionalSmooth) -> Sequence[Panel | _Surface]:
    if not smooth.surface:
        return list(panels_of(fit, covariates, smooth))
    others, parts = smooth.columns[2:], dict[tuple[Value, ...], list[EffectPoint]]()
    for point in smooth.points:
        parts.setdefault(tuple(point.values[name] for name in others), []).append(point)
    return [_Surface(smooth, dict(zip(others, at, strict=True)), points) for at, points in parts.items()]


def _name(fit: Fit, smooth: ConditionalSmooth) -> str:
    response = smooth.points[0].response * (len(fit.plan.responses) > 1)
    owner = " of ".join(filter(None, (smooth.dpar, response)))
    return f"{owner}: {smooth.effect}" if owner else smooth.effect


def _rug(covariates: Covariates, name: str, height: int, most_rows: int) -> Spec:
    values = np.sort(covariates.numbers(name))
    style = {"color": INK, "opacity": 0.3, "y": height, "y2": height - 5, "clip": True}
    return layer("rule", [{"x": values[evenly(len(values), most_rows)]}], style, x=along("x"))


def _surface_layers(covariates: Covariates, shown: _Surface, most_rows: int) -> list[Spec]:
    sides = dict(zip("xy", shown.smooth.columns, strict=False))
    cells, encoding = {"estimate": estimate_columns(shown.points)["estimate"]}, dict[str, Spec]()
    for channel, name in sides.items():
        centers = np.array([point.values[name] for point in shown.points], dtype=np.float64)
        cells[channel], cells[f"{channel}2"] = _edges(centers)
        encoding[channel] = number(channel, name, axis={"grid": False}, nice=False)
        encoding[f"{channel}2"] = {"field": f"{channel}2"}
    reach = max(abs(point.estimate or 0) for point in shown.smooth.points)
    scale = {"scheme": "redblue", "reverse": True, "domain": [-reach, reach]}
    fill = {"field": "estimate", "type": "quantitative", "title": None, "scale": scale}
    rows = np.arange(covariates.table.rows)
    for name in filter(covariates.levels, shown.at):
        rows = rows[covariates.position_among(name, [shown.at[name]])[rows] == 0]
    rows = rows[evenly(len(rows), most_rows)]
    dots = {channel: numbers_by_row(covariates, name)[rows] for channel, name in sides.items()}
    return [
        # An outline in a cell's own colour hides the seams between cells.
        layer("rect", [cells], {"strokeWidth": 0.6}, **encoding, fill=fill, stroke=fill),
        layer("circle", [dots], {"color": INK, "size": 6, "opacity": 0.5}, x=along("x"), y=along("y")),
    ]


def _edges(centers: Floats) -> tuple[Floats, Floats]:
    """Of the cells about evenly spaced values, each of which may occur many times."""
    half = np.ptp(centers) / max(1, len(np.unique(centers)) - 1) / 2
    return centers - half, centers + half
