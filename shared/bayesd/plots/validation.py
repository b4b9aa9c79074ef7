"""Plots of cross-validation: each row's Pareto k, and fits against each other."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

import numpy as np

from bayesd.plots.chart import (
    BLUE,
    INK,
    RED,
    ROW_HEIGHT,
    WIDTH,
    Chart,
    along,
    evenly,
    layer,
    number,
    panel,
    reference_line,
    row_axis,
)
from bayesd.posterior.comparison.comparison import Comparison
from bayesd.posterior.comparison.loo import Loo
from bayesd.records import Record

_MOST_POINTS = 2000
_MOST_LABELS = 8
_CRITERIA = {"loo": "LOO", "waic": "WAIC", "kfold": "K-fold cross-validation", "reloo": "LOO with refits"}


class ParetoPlot(Record):
    """How much each row sways the fit."""

    plot: Literal["pareto_k"]


def pareto_plot(loo: Loo) -> Chart:
    """`loo` is pointwise."""
    numbers = np.array([each.row for each in loo.pointwise or ()])
    k = np.array([each.pareto_k for each in loo.pointwise or ()], dtype=np.float64)
    finite, threshold = np.isfinite(k), loo.pareto_k.threshold
    flagged = np.flatnonzero(np.isin(numbers, loo.pareto_k.rows))
    k[flagged] = np.nan_to_num(k[flagged], nan=np.inf)
    ceiling = max(1, k[finite].max(initial=0)) + 0.1
    highest_first = np.argsort(-k)
    # The highest matter most, so none of them is thinned away.
    shown = np.union1d(highest_first[: _MOST_POINTS // 2], evenly(len(k), _MOST_POINTS // 2))
    shown = shown if len(k) > _MOST_POINTS else np.arange(len(k))
    good, bad = np.setdiff1d(shown, flagged), np.intersect1d(shown, flagged)
    worst = highest_first[np.isin(highest_first, flagged)][:_MOST_LABELS]
    good_points, bad_points, labels = (
        [{"row": numbers[own], "k": np.minimum(k[own], ceiling)}] for own in (good, bad, worst)
    )
    axes = {
        "x": number("row", "Row of the data", axis={"grid": False, "tickMinStep": 1}, nice=False, padding=8),
        "y": number("k", "Pareto k", zero=True, padding=8),
    }
    layers = [
        layer(
            "circle", good_points, {"color": BLUE, "size": 30 if len(k) < 300 else 14, "opacity": 0.5}, **axes
        ),
        reference_line("y", threshold, RED),
        layer("circle", bad_points, {"color": RED, "size": 36, "opacity": 0.9}, **axes),
        layer("text", labels, {"color": INK, "align": "left", "dx": 6}, text={"field": "row"}, **axes),
    ]
    note = f"LOO is reliable for rows below {threshold:.2g}: {len(k) - len(flagged):,} of {len(k):,} are."
    if len(shown) < len(k):
        note += f" It shows the {_MOST_POINTS // 2:,} highest, and others at even steps."
    if np.isposinf(k).any():
        note += " An infinite k is drawn at the top."
    return Chart("Pareto k by row", note, panel(layers), loo.warnings)


def comparison_plot(comparison: Comparison, names: Mapping[str, str | None]) -> Chart:
    """`names` has what users called their fits, by id."""
    results = comparison.results
    with_family = len({row.family for row in results}) > 1
    labels = [names[row.fit] or f"{f'{row.family}: ' * with_family}{row.formula}" for row in results]
    times = Counter(labels)
    labels = [f"{row.fit}: " * (times[label] > 1) + label for row, label in zip(results, labels, strict=True)]
    differences = np.array([row.elpd_diff for row in results])
    errors = np.array([row.se_diff for row in results], dtype=np.float64)
    rows = {"row": np.arange(len(results)), "fit": [row.fit for row in results], "elpd_diff": differences}
    down = row_axis("row", labels)
    across = number("lower", "Difference in elpd from the best fit", padding=10, nice=False)
    bars = (
        layer(
            "rule",
            [{**rows, "lower": differences - times * errors, "upper": differences + times * errors}],
            {"color": INK, "strokeWidth": width},
            x=across,
            x2={"field": "upper"},
            y=down,
        )
        for times, width in ((2, 1.2), (1, 3.5))
    )
    dots = layer("circle", [rows], {"color": INK, "size": 60, "opacity": 1}, x=along("elpd_diff"), y=down)
    view = panel([*bars, reference_line("x", 0), dots], 0.8 * WIDTH, 1.5 * ROW_HEIGHT * len(results))
    note = "Further right predicts better. The bars span one and two standard errors of the difference."
    by_id = {row.fit: label for row, label in zip(results, labels, strict=True)}
    parts = (warning.partition(": ") for warning in comparison.warnings)
    warnings = [by_id.get(first, first) + colon + rest for first, colon, rest in parts]
    return Chart(
        f"Comparison by {_CRITERIA.get(comparison.criterion, comparison.criterion)}", note, view, warnings
    )
