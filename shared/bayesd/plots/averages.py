"""Averages, marginal means and shares of variance: a row for each, or curves along a number."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from bayesd.errors import InputError
from bayesd.plots.chart import (
    BLUE,
    INK,
    PALETTE,
    ROW_HEIGHT,
    WIDTH,
    Chart,
    Spec,
    along,
    colors,
    cut_note,
    estimate_columns,
    layer,
    number,
    panel,
    reference_line,
    row_axis,
    summarized,
)
from bayesd.posterior.effects.averages import Averages, AveragesRequest
from bayesd.posterior.effects.cells import MarginalEstimate, cell_label
from bayesd.posterior.effects.marginal import MarginalMeans, MarginalMeansRequest
from bayesd.posterior.variances import Variances, VariancesRequest
from bayesd.stats.estimates import Estimate

_MOST_ROWS = 80
_FEWEST_ON_A_CURVE = 5
_MOST_ON_CURVES = 5_000
_COMPONENTS = {"population": "Population-level terms", "all_groups": "All groups", "residual": "Residual"}


class AveragesPlot(AveragesRequest):
    """Predictions, comparisons or slopes that are averaged over rows."""

    plot: Literal["averages"]


class MeansPlot(MarginalMeansRequest):
    """Marginal means, or their contrasts if any are asked for."""

    plot: Literal["marginal_means"]


class VariancesPlot(VariancesRequest):
    """The shares of the variance."""

    plot: Literal["variances"]


def averages_plot(found: Averages) -> Chart:
    what = averaged_words(found)
    null = None if not found.results[0].term else float(found.comparison in ("ratio", "odds_ratio"))
    own = [f"{row.term}: {row.contrast}" if row.term else "" for row in found.results]
    view, cut = _view(found.results, own, f"{what} of {_subject(found)}", null)
    return Chart(f"{what}s", f"{summarized(found).capitalize()}.{cut}", view, found.warnings)


def means_plot(found: MarginalMeans) -> Chart:
    what, null = (f"Slope along {found.slope}", 0.0) if found.slope else ("Marginal mean", None)
    if found.contrasts:
        what, null = "Ratio" if found.ratios else "Difference", float(found.ratios)
        view, cut = _rows(found.contrasts, row_labels(found.contrasts), f"{what} of {_subject(found)}", null)
    else:
        view, cut = _view(found.means, [""] * len(found.means), f"{what} of {_subject(found)}", null)
    title = (
        f"{'Contrasts of marginal' if found.contrasts else 'Marginal'} {'slopes' if found.slope else 'means'}"
    )
    return Chart(title, f"{summarized(found).capitalize()}.{cut}", view, found.warnings)


def variances_plot(found: Variances) -> Chart:
    rows = [row for row in found.results if row.quantity == "share"]
    if all(row.estimate is None for row in rows):
        raise InputError("no_variances", f"There are no shares to draw. {rows[0].reason}")
    labels = [row.group or _COMPONENTS[row.component] for row in rows]
    view, cut = _rows(rows, labels, f"Share of the variance of {found.response}", 0)
    scale = f", on the scale of the {found.link} link" * (found.link != "identity")
    return Chart("Shares of variance", f"{summarized(found).capitalize()}{scale}.{cut}", view, found.warnings)


def averaged_words(found: Averages) -> str:
    what = found.comparison or ("slope" if found.results[0].term else "prediction")
    return f"Average {what.replace('_', ' ')}"


def row_labels(rows: Sequence[MarginalEstimate]) -> list[str]:
    return [
        " | ".join(filter(None, parts))
        for parts in zip((row.label for row in rows), _outcomes(rows), strict=True)
    ]


def _outcomes(rows: Sequence[MarginalEstimate]) -> list[str]:
    several = len({row.response for row in rows}) > 1
    return [f"{row.response} = {row.category}" if row.category else row.response * several for row in rows]


def _subject(found: Averages | MarginalMeans) -> str:
    rows = found.results if isinstance(found, Averages) else found.contrasts or found.means
    subject = found.dpar or ", ".join(dict.fromkeys(row.response for row in rows))
    if (found.kind if isinstance(found, Averages) else found.scale) in ("linear", "link"):
        return f"{subject}, on the link scale"
    return "the probability" if all(row.category for row in rows) else subject


def _view(
    rows: Sequence[MarginalEstimate], own: Sequence[str], title: str, null: float | None
) -> tuple[Spec, str]:
    """`own` is what sets each row apart, beside its values and its outcome."""
    for name in rows[0].values if len(rows) <= _MOST_ON_CURVES else ():
        x = [row.values[name] for row in rows]
        others = (cell_label({key: each for key, each in row.values.items() if key != name}) for row in rows)
        curves = [" | ".join(filter(None, parts)) for parts in zip(own, others, _outcomes(rows), strict=True)]
        numeric = all(isinstance(each, float | int) for each in x)
        if numeric and len(set(x)) >= _FEWEST_ON_A_CURVE and len(set(curves)) <= len(PALETTE):
            series = {"x": np.array(x, dtype=np.float64), "curve": curves, **estimate_columns(rows)}
            return _curves(series, name, title, null), ""
    return _rows(rows, row_labels(rows), title, null)


def _rows(
    rows: Sequence[Estimate], labels: Sequence[str], title: str, null: float | None
) -> tuple[Spec, str]:
    shown = rows[:_MOST_ROWS]
    series = [{"row": np.arange(len(shown)), **estimate_columns(shown)}]
    down, across = row_axis("row", labels[:_MOST_ROWS]), number("lower", title, padding=10, nice=False)
    layers = [
        layer("rule", series, {"color": INK, "strokeWidth": 1.6}, x=across, x2={"field": "upper"}, y=down),
        *([] if null is None else [reference_line("x", null)]),
        layer("circle", series, {"color": INK, "size": 55, "opacity": 1}, x=along("estimate"), y=down),
    ]
    return panel(layers, 0.8 * WIDTH, max(60, ROW_HEIGHT * len(shown))), cut_note(
        len(shown), len(rows), "rows"
    )


def _curves(series: Spec, column: str, title: str, null: float | None) -> Spec:
    curves = list(dict.fromkeys(series["curve"]))
    color = colors("curve", curves) if len(curves) > 1 else {"value": BLUE}
    across, up = number("x", column, nice=False), number("lower", title)
    return panel(
        [
            layer("area", [series], {"opacity": 0.2}, x=across, y=up, y2={"field": "upper"}, color=color),
            *([] if null is None else [reference_line("y", null)]),
            layer("line", [series], {"strokeWidth": 2}, x=across, y=along("estimate"), color=color),
        ]
    )
