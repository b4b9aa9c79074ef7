"""Estimates along a column, in panels: ribbons or draws of the line, or intervals at each level."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.labels import label_of
from bayesd.model.response.response import Response
from bayesd.plots.chart import (
    BLUE,
    MOST_PANELS,
    PALETTE,
    Spec,
    colors,
    cut_note,
    estimate_columns,
    label_axis,
    layer,
    number,
)
from bayesd.plots.observations import Observations
from bayesd.posterior.effects.conditional import (
    ConditionalEffect,
    EffectPoint,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.predictions.covariates import Covariates, Value

_LINE_POINTS = 40_000

Shown = TypeVar("Shown")


@dataclass(frozen=True, eq=False)
class Panel:
    """Points along the effect's first column, in series by its second column or by category."""

    effect: ConditionalEffect
    response: Response
    axes: Mapping[str, Sequence[Value]]  # the values of each column that is not held, the first first
    by_level: bool
    colored_by: str | None  # a column; categories take the colours if there are any
    places: Mapping[str, int]  # its position among the values of each column that makes panels
    series: dict[str, list[EffectPoint]]

    @property
    def title(self) -> str:
        varying = (name for name in self.places if len(self.axes[name]) > 1)
        return ", ".join(f"{name} = {value_label(self.axes[name][self.places[name]])}" for name in varying)


def panels_of(fit: Fit, covariates: Covariates, effect: ConditionalEffect) -> Iterator[Panel]:
    names = dict.fromkeys((*effect.columns, *effect.points[0].values))
    positions = {
        name: {
            value: at for at, value in enumerate(dict.fromkeys(each.values[name] for each in effect.points))
        }
        for name in names
    }
    axes = {name: list(values) for name, values in positions.items()}
    first, *others = names
    second = others[0] if len(effect.columns) > 1 and len(axes[others[0]]) <= len(PALETTE) else None
    labels = dict(zip(axes[second], _labels(axes[second]), strict=True)) if second else {}
    panels: dict[object, Panel] = {}
    for point in effect.points:
        colored_by = second if point.category is None else None
        places = {name: positions[name][point.values[name]] for name in others if name != colored_by}
        if (key := (point.response, *places.values())) not in panels:
            by_level = bool(covariates.levels(first))
            panels[key] = Panel(effect, fit.response(point.response), axes, by_level, colored_by, places, {})
        label = labels[point.values[colored_by]] if colored_by else point.category or ""
        panels[key].series.setdefault(label, []).append(point)
    yield from panels.values()


def first_panels(found: Sequence[Shown]) -> tuple[Sequence[Shown], str]:
    """As many as a plot has room for, and a note if that is not all."""
    return found[:MOST_PANELS], cut_note(MOST_PANELS, len(found), "panels")


def lines_to_draw(found: Sequence[Panel]) -> int:
    points = sum(len(own) for each in found for own in each.series.values())
    return min(len(found[0].effect.points[0].draws or ()), max(1, _LINE_POINTS // points))


def curve_layers(
    shown: Panel, data: Observations | None, title: str | None, lines: int, most_rows: int
) -> list[Spec]:
    first, count = shown.effect.columns[0], len(shown.series)
    along = np.arange(len(shown.axes[first])) if shown.by_level else np.array(shown.axes[first])
    slot = min(0.4, 0.84 / count) * shown.by_level  # the room of each series at a level
    dodges = (np.arange(count) - (count - 1) / 2) * slot
    beside = 0 if data is None else slot / 4  # the estimates move to the right, and the data to the left
    legend = shown.colored_by or shown.response.name
    ordered = bool(shown.response.thresholds) and not shown.colored_by
    color = colors("series", shown.series, legend, ordered=ordered) if count > 1 else {"value": BLUE}
    across = (
        label_axis("x", _labels(shown.axes[first]), first)
        if shown.by_level
        else number("x", first, axis={"grid": False}, nice=False, padding=5)
    )

    def marks(kind: str, series: Sequence[Mapping[str, Any]], style: Spec, y: str = "y", **more: Any) -> Spec:
        return layer(kind, series, style, **{"x": across, "y": number(y, title), "color": color} | more)

    estimates = [
        {"series": label, "x": along + dodge + beside, **estimate_columns(points)}
        for (label, points), dodge in zip(shown.series.items(), dodges, strict=True)
    ]
    layers = (
        []
        if data is None
        else [marks(*each) for each in _data_marks(shown, data, dodges - 0.6 * beside, beside, most_rows)]
    )
    if shown.by_level or len(along) == 1:
        return [
            *layers,
            marks("rule", estimates, {"strokeWidth": 2}, "lower", y2={"field": "upper"}),
            marks("circle", estimates, {"size": 45, "opacity": 1}, "estimate"),
        ]
    if lines:
        drawn = [
            {"series": label, "line": line, "x": along, "y": values}
            for label, points in shown.series.items()
            for line, values in enumerate(
                np.array([each.draws for each in points], dtype=np.float64).T[:lines]
            )
        ]
        style = {"strokeWidth": 0.8, "opacity": min(0.6, 1.6 / lines**0.5)}
        layers.append(marks("line", drawn, style, detail={"field": "line"}))
    else:
        layers.append(marks("area", estimates, {"opacity": 0.22}, "lower", y2={"field": "upper"}))
    return [*layers, marks("line", estimates, {"strokeWidth": 2}, "estimate")]


def _data_marks(
    shown: Panel, data: Observations, dodges: Floats, jitter: float, most_rows: int
) -> Iterator[tuple[str, list[dict[str, Any]], Spec]]:
    """Each is a kind of mark, its series and its style."""
    own_rows = [
        data.rows_at({**shown.places, **({shown.colored_by: position} if shown.colored_by else {})})
        for position in range(len(shown.series))
    ]
    series = list(zip(shown.series, own_rows, dodges, strict=True))
    if data.as_shares:
        pooled = []
        for label, rows, dodge in series:
            x, y = data.shares(rows, shown.series[label][0].category, binned=not shown.by_level)
            pooled.append({"series": label, "x": x + dodge, "y": y})
        yield "point", pooled, {"size": 45, "strokeWidth": 1.2, "opacity": 0.8, "shape": "diamond"}
        return
    assert data.observed.y is not None
    rng, total = np.random.default_rng(0), np.count_nonzero(own_rows)
    kept = rng.random(len(data.x)) * total < most_rows
    x = data.x + rng.uniform(-jitter, jitter, len(data.x))
    censored = np.zeros_like(kept) if data.observed.censoring is None else data.observed.censoring != 0
    opacity, size = (0.5, 20) if total < 300 else (0.3, 10)
    for as_held in (False, True):
        for kind, look, chosen in (
            ("circle", {}, ~censored),
            ("point", {"shape": "triangle", "strokeWidth": 1}, censored),
        ):
            if (chosen := chosen & kept & (data.as_held == as_held)).any():
                points = [
                    {"series": label, "x": x[rows & chosen] + dodge, "y": data.observed.y[rows & chosen]}
                    for label, rows, dodge in series
                ]
                yield kind, points, {**look, "size": size, "opacity": opacity if as_held else opacity / 4}


def value_label(value: Value, digits: int = 3) -> str:
    if not isinstance(value, float) or value.is_integer():
        return label_of(value)
    return "0" if abs(value) < 1e-9 else f"{value:.{max(digits, len(str(int(value))))}g}"


def _labels(values: Sequence[Value]) -> list[str]:
    """With as few digits as tell them apart."""
    attempts = ([value_label(value, digits) for value in values] for digits in (3, 6))
    return next((labels for labels in attempts if len(set(labels)) == len(values)), list(map(str, values)))
