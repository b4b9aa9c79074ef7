"""Predictive checks: the data against data sets simulated from the fit, or from its priors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.expr.arithmetic import FUNCTIONS
from bayesd.plots.chart import (
    BLUE,
    INK,
    MOST_PANELS,
    PALE,
    ROW_HEIGHT,
    WIDTH,
    Chart,
    Spec,
    along,
    cut_note,
    estimate_columns,
    grid,
    label_axis,
    layer,
    number,
    panel,
    panel_size,
    reference_line,
    row_axis,
    split_by,
    summarized,
)
from bayesd.posterior.checks.loo_pit import LooPit, LooPitRequest
from bayesd.posterior.checks.predictive import (
    Bar,
    BarsRequest,
    CheckedStatistic,
    DensityCheck,
    DensityPoint,
    StatisticsRequest,
    bars_check,
    default_check,
    density_check,
    statistics_check,
)
from bayesd.posterior.checks.replicates import Check
from bayesd.posterior.fit import Fit

_MOST_CURVES = 250  # in the whole plot
_MOST_GROUP_ROWS = 60
_BINS = 30


class CheckPlot(BarsRequest):
    """The distribution of the data, and of simulated data sets."""

    plot: Literal["check"]
    kind: Literal["density", "bars"] | None = None
    """The default is bars for counts and categories, unless there is a `transform`."""
    draws: int | None = Field(None, ge=2, le=4000)
    """The number of simulated data sets."""


class StatisticsPlot(StatisticsRequest):
    """Statistics of the data, and of simulated data sets."""

    plot: Literal["statistics_check"]
    draws: int | None = Field(None, ge=2, le=4000)
    """The number of simulated data sets."""


class LooPitPlot(LooPitRequest):
    """Whether the predictions of each row from the others are calibrated."""

    plot: Literal["loo_pit"]


def check_plot(fit: Fit, request: CheckPlot) -> Chart:
    if (request.kind or ("density" if request.transform else default_check(fit, request.response))) == "bars":
        bars = bars_check(fit, request)
        groups = split_by(bars.results, "group")
        layers = [_bars(rows, bars.response) for rows in groups[:MOST_PANELS]]
        note = f"Bars count the observations. Points are {summarized(bars)}, over {_simulated(bars)}."
        return _by_group(fit, bars, note, [rows[0].group for rows in groups], layers)
    densities = density_check(fit, request)
    by_group = split_by(densities.results, "group")
    curves = min(densities.draws, _MOST_CURVES // len(by_group[:MOST_PANELS]))
    layers = [_curves(rows, _scale(densities), curves) for rows in by_group[:MOST_PANELS]]
    note = f"The dark line is the data, and the light lines are {curves} simulated data sets."
    chart = _by_group(fit, densities, note, [rows[0].group for rows in by_group], layers)
    if not densities.masses:
        return chart
    above = " Above is the share that the curves leave out: the point is the data, and ticks are simulated."
    return replace(chart, note=chart.note + above, view=grid([_masses(densities), chart.view], 1))


def statistics_plot(fit: Fit, request: StatisticsPlot) -> Chart:
    found = statistics_check(fit, request.model_copy(update={"replicates": not request.group}))
    statistics = split_by(found.results, "statistic")
    columns, width, height = panel_size(len(statistics))
    if request.group:
        panels = [
            _statistic_by_group(rows[:_MOST_GROUP_ROWS], width, labelled=position % columns == 0)
            for position, rows in enumerate(statistics)
        ]
        note = f"By {request.group}: dark points are the data. "
        note += f"Bars are {summarized(found)}, over {_simulated(found)}."
        note += cut_note(_MOST_GROUP_ROWS, len(statistics[0]), "groups")
    else:
        replicated = ([each.value for each in rows] for rows in split_by(found.replicates or (), "statistic"))
        panels = [
            _histogram(row, values, width, 0.75 * height)
            for (row,), values in zip(statistics, replicated, strict=True)
        ]
        note = f"The line is the data, and the bars are {_simulated(found)}. A p near 0 or 1 is a misfit."
    return Chart(
        f"{_title(fit, found)} of statistics" + f" of {_scale(found)}" * bool(found.transform),
        note,
        grid(panels, columns),
        found.warnings,
    )


def loo_pit_plot(found: LooPit) -> Chart:
    pit, *shares = np.array(
        [(0, 0, 0, 0), *((each.pit, each.ecdf, each.lower, each.upper) for each in found.results)]
    ).T
    rows = [{"pit": pit, **dict(zip(("excess", "lower", "upper"), np.subtract(shares, pit), strict=True))}]
    across = number("pit", f"Leave-one-out probability of a lower {found.response}", axis={"grid": False})
    up = number("lower", "Share of observations, less the share expected")
    layers = [
        layer("area", rows, {"color": PALE, "opacity": 0.6}, x=across, y=up, y2={"field": "upper"}),
        reference_line("y", 0),
        layer("line", rows, {"color": INK, "strokeWidth": 1.8}, x=across, y=along("excess")),
    ]
    verdict = "This one does." if found.calibrated else "This one does not."
    note = f"The curve of a calibrated model stays inside the band, 19 times in 20. {verdict}"
    return Chart("Calibration (LOO-PIT)", note, panel(layers), found.warnings)


def _by_group(
    fit: Fit, check: Check, note: str, groups: Sequence[str | None], layers: Sequence[list[Spec]]
) -> Chart:
    columns, width, height = panel_size(len(layers))
    panels = [
        panel(own, width, height, f"{check.group} = {group}" if check.group else "")
        for own, group in zip(layers, groups, strict=False)
    ]
    note += cut_note(len(panels), len(groups), "groups")
    return Chart(_title(fit, check), note, grid(panels, columns), check.warnings)


def _curves(points: Sequence[DensityPoint], response: str, most: int) -> list[Spec]:
    observed, *simulated = (
        {
            "replicate": run[0].replicate,
            "x": np.array([each.x for each in run]),
            "density": np.array([each.density for each in run]),
        }
        for run in split_by(points, "replicate")[: 1 + most]
    )
    axes = {
        "x": number("x", response, axis={"grid": False}, nice=False),
        "y": number("density", axis=False, zero=True),
    }
    light = {"color": BLUE, "strokeWidth": 0.8, "opacity": 0.25}
    return [
        layer("line", simulated, light, detail={"field": "replicate"}, **axes),
        layer("line", [observed], {"color": INK, "strokeWidth": 2}, **axes),
    ]


def _masses(check: DensityCheck) -> Spec:
    places = split_by(check.masses, "group", "value")[:_MOST_GROUP_ROWS]
    labels = [
        f"{check.response} = {first.value:g}" + f", {check.group} = {first.group}" * bool(check.group)
        for first, *_ in places
    ]
    observed = [{"row": np.arange(len(places)), "share": [first.share for first, *_ in places]}]
    simulated = [
        {"row": row, "share": np.array([each.share for each in rest])}
        for row, (_, *rest) in enumerate(places)
    ]
    down, across = (
        row_axis("row", labels),
        number("share", "Share of the observations", axis={"grid": False}, zero=True, padding=8, nice=False),
    )
    layers = [
        layer(
            "tick",
            simulated,
            {"color": BLUE, "opacity": 0.3, "size": 14, "orient": "vertical"},
            x=across,
            y=down,
        ),
        layer("circle", observed, {"color": INK, "size": 50, "opacity": 1}, x=along("share"), y=down),
    ]
    return panel(layers, WIDTH, ROW_HEIGHT * len(places))


def _scale(check: Check) -> str:
    """The response, under any transform."""
    if check.transform in FUNCTIONS:
        return f"{check.transform}({check.response})"
    return check.transform or check.response


def _bars(bars: Sequence[Bar], response: str) -> list[Spec]:
    places, labels = np.arange(len(bars)), [each.value for each in bars]
    observed = {
        "from": places - 0.42,
        "to": places + 0.42,
        "value": labels,
        "observed": [each.observed for each in bars],
    }
    simulated = [{"x": places, **estimate_columns(bars)}]
    up = number("observed", "Observations", zero=True)
    return [
        layer(
            "rect",
            [observed],
            {"color": PALE},
            x=label_axis("from", labels, response),
            x2={"field": "to"},
            y=up,
            y2={"datum": 0},
        ),
        layer(
            "rule",
            simulated,
            {"color": INK, "strokeWidth": 1.4},
            x=along("x"),
            y=along("lower"),
            y2={"field": "upper"},
        ),
        layer(
            "circle",
            simulated,
            {"color": INK, "size": 40 if len(bars) < 15 else 16, "opacity": 1},
            x=along("x"),
            y=along("estimate"),
        ),
    ]


def _histogram(row: CheckedStatistic, values: Sequence[float | None], width: float, height: float) -> Spec:
    known = np.array([value for value in values if value is not None] or [0.0])
    counts, edges = np.histogram(known, _edges(known))
    bars = [{"from": edges[:-1], "to": edges[1:], "count": counts}]
    across = number("from", axis={"grid": False, "tickCount": 4}, nice=False, padding=8)
    layers = [
        layer(
            "rect",
            bars,
            {"color": PALE},
            x=across,
            x2={"field": "to"},
            y=number("count", axis=False, zero=True),
            y2={"datum": 0},
        )
    ]
    if row.observed is not None:
        layers.append(layer("rule", [{"at": row.observed}], {"color": INK, "strokeWidth": 2}, x=along("at")))
    return panel(
        layers,
        width,
        height,
        row.statistic if row.p_value is None else f"{row.statistic} (p = {row.p_value:.2f})",
    )


def _edges(values: Floats) -> Floats:
    """A few wild values would squeeze all others into one bar. Counts get whole steps in each bar."""
    first, last = np.quantile(values, [0.005, 0.995], method="nearest")
    if last - first <= 1e-9 * abs(first):
        return np.asarray(first + np.array([-0.01, 0.01]) * (abs(first) or 1))
    step = max(np.diff(np.unique(values.clip(first, last))).min(), (last - first) / 1e6)
    size = step * np.ceil(((last - first) / step + 1) / _BINS)
    return np.asarray(first - step / 2 + size * np.arange((last - first + step / 2) // size + 2))


def _statistic_by_group(rows: Sequence[CheckedStatistic], width: float, *, labelled: bool) -> Spec:
    labels = [str(each.group) for each in rows]
    found = [
        {
            "row": np.arange(len(rows)),
            "group": labels,
            "observed": [each.observed for each in rows],
            **estimate_columns(rows),
        }
    ]
    down = row_axis("row", labels, labelled=labelled)
    across = number("lower", axis={"grid": False, "tickCount": 4})
    layers = [
        layer("rule", found, {"color": PALE, "strokeWidth": 7}, x=across, x2={"field": "upper"}, y=down),
        layer("tick", found, {"color": BLUE, "size": 9, "orient": "vertical"}, x=along("estimate"), y=down),
        layer("circle", found, {"color": INK, "size": 36, "opacity": 1}, x=along("observed"), y=down),
    ]
    return panel(layers, width, max(60, 15 * len(rows)), rows[0].statistic)


def _simulated(check: Check) -> str:
    return f"{check.draws:,} simulated data sets"


def _title(fit: Fit, check: Check) -> str:
    return f"{'Prior' if check.source == 'prior' or fit.plan.prior_only else 'Posterior'} predictive check"
