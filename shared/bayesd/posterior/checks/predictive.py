"""Prior and posterior predictive checks: densities, statistics and counts, observed and replicated."""

import math
from itertools import product
from typing import Any, Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer, caveats, check_result_size, heading
from bayesd.posterior.checks.expressions import Measured, read_statistic
from bayesd.posterior.checks.replicates import Check, CheckRequest, Expression, Replicates
from bayesd.posterior.fit import Fit
from bayesd.posterior.frequencies import are_counts
from bayesd.records import Record
from bayesd.stats.density import kernel_density
from bayesd.stats.estimates import Estimate, Summarizing, estimates, finite_or_null
from bayesd.stats.grouped import Grouped, Statistic

_REPLICATES = 1_000
_CURVES, _CURVES_BY_GROUP = 50, 20
_POINTS, _POINTS_BY_GROUP = 160, 64
_MOST_BARS = 40
_PILOT_ROWS = 200
_FEWER = "Ask for fewer draws, or group by a column with fewer values."


class StatisticsRequest(CheckRequest, Summarizing):
    statistics: tuple[Expression, ...] | None = Field(
        None, min_length=1, max_length=20, examples=[["sd", "mean(y > 0)"]]
    )
    """`mean`, `sd`, `min`, `max`, `median`, `q5`, `q25`, `q75`, `q95`, `skewness`, `zeros` (their share) or
    `dispersion` (the variance over the mean); or an expression of the response `y` and other columns, which
    may use those and `var`, `sum`, `quantile` and `cor`. The default suits the family."""
    replicates: bool = False
    """Give each replicated data set's statistics too."""


class BarsRequest(CheckRequest, Summarizing):
    pass


class DensityPoint(Record):
    group: str | None
    replicate: int | None
    """From 1. Null for the observed data."""
    x: float
    density: float


class PointMass(Record):
    group: str | None
    replicate: int | None
    value: float
    """Of the response itself, before any transform."""
    share: float


class DensityCheck(Check):
    results: tuple[DensityPoint, ...]
    masses: tuple[PointMass, ...] = ()
    """The zeros of a hurdle, and the like. The curves leave them out, and have the area that is left."""


class _OfStatistic(Record):
    group: str | None
    statistic: str


class CheckedStatistic(Estimate, _OfStatistic):
    """The estimate is of the statistic over the replicated data sets."""

    observed: float | None
    p_value: float | None
    """The share of replicates above the observed value, with ties as half. Near 0 or 1 is a misfit."""


class ReplicatedStatistic(_OfStatistic):
    replicate: int
    value: float | None


class StatisticsCheck(Check, SummarizedAnswer):
    results: tuple[CheckedStatistic, ...]
    replicates: tuple[ReplicatedStatistic, ...] | None


class _OfValue(Record):
    group: str | None
    value: str
    """A category, a count, or a range of counts such as `10-14` or `40+`."""


class Bar(Estimate, _OfValue):
    """The estimate is of the number of such observations in the replicated data sets."""

    observed: int | float
    """With weights, their sum. Of a response in columns, the column's total."""


class BarsCheck(Check, SummarizedAnswer):
    results: tuple[Bar, ...]


def default_check(fit: Fit, response: str | None = None) -> Literal["density", "bars"]:
    return "bars" if _is_discrete(fit.response(response)) else "density"


def density_check(fit: Fit, request: CheckRequest) -> DensityCheck:
    made = Replicates(fit, request, _CURVES_BY_GROUP if request.group else _CURVES)
    _refuse_categories(made.response, "a density")
    points = _POINTS_BY_GROUP if request.group else _POINTS
    check_result_size(len(made.labels) * (1 + made.source.size) * points, _FEWER)
    apart, bounds = _point_masses(made), _bounds(made)
    _refuse_undefined(made, apart)
    first, last = np.clip(_extent(made, apart), *bounds)
    grid, edges = np.linspace(first, last, points), np.cumsum(made.sizes)[:-1]
    weights = [None] * len(made.sizes) if made.weights is None else np.split(made.weights, edges)

    def curves(y: Floats) -> Floats:
        """(groups, data sets, points), and then the share of each point mass and of undefined values."""
        there = [y == value for value in apart]
        numbers = np.where(on_curve := ~np.isin(y, apart), made.as_numbers(y), np.nan)
        parts = zip(np.split(numbers, edges, axis=1), weights, strict=True)
        densities = np.array([kernel_density(part, grid, *bounds, weights=own) for part, own in parts])
        events = (each.astype(np.float64) for each in (*there, on_curve & np.isnan(numbers)))
        return np.dstack(
            [densities, *(Grouped(each, made.sizes, made.weights).statistic("mean").T for each in events)]
        )

    found = np.concatenate([curves(made.observed[None]), *map(curves, made.batches())], axis=1)

    def rows(fields: tuple[str, str], places: list[float], values: Floats) -> list[dict[str, Any]]:
        cells = product(made.labels, [None, *range(1, made.source.size + 1)], places)
        names = ("group", "replicate", *fields)
        return [
            dict(zip(names, (*cell, value), strict=True))
            for cell, value in zip(cells, values.ravel().tolist(), strict=True)
        ]

    warnings = made.warnings
    if made.request.transform and (lost := np.average(found[:, 1:, -1].mean(axis=1), weights=made.sizes)):
        warnings.append(f"The curves lack the {100 * lost:.2g}% of simulated values that have no transform.")
    tables = {
        "results": rows(("x", "density"), grid.tolist(), found[..., :points]),
        "masses": rows(("value", "share"), apart, found[..., points:-1]),
    }
    return DensityCheck.model_validate(caveats(fit, warnings) | made.fields | tables)


def statistics_check(fit: Fit, request: StatisticsRequest) -> StatisticsCheck:
    made = Replicates(fit, request, _REPLICATES)
    _refuse_categories(made.response, "statistics")
    names = tuple(dict.fromkeys(request.statistics or _usual_statistics(made.response)))
    nodes, places = [read_statistic(name, made.names) for name in names], list(product(made.labels, names))
    _refuse_undefined(made, [])
    check_result_size(len(places) * (made.source.size if request.replicates else 1), _FEWER)
    _check_memory(len(places), made)

    def measure(y: Floats) -> Floats:
        data = Measured(Grouped(made.as_numbers(y), made.sizes, made.weights), made.names, made.column)
        return np.stack([data.statistic(node) for node in nodes], axis=2).reshape(len(y), -1)

    observed, replicated = measure(made.observed[None])[0], np.concatenate(list(map(measure, made.batches())))
    ties = np.isclose(replicated, observed, rtol=1e-12, atol=0)
    above = np.where(ties, 0.5, replicated > observed).mean(axis=0)
    above[np.isnan(observed) | np.isnan(replicated).any(axis=0)] = np.nan
    columns = zip(
        places, estimates(replicated, request), finite_or_null(observed), finite_or_null(above), strict=True
    )
    values = finite_or_null(replicated.T) if request.replicates else []
    replicates = tuple(
        ReplicatedStatistic(group=group, statistic=name, replicate=number, value=value)
        for (group, name), run in zip(places, values, strict=False)
        for number, value in enumerate(run, 1)
    )
    return StatisticsCheck(
        **heading(fit, request, made.warnings),
        **made.fields,
        results=tuple(
            CheckedStatistic(group=group, statistic=name, **estimate, observed=seen, p_value=share)
            for (group, name), estimate, seen, share in columns
        ),
        replicates=replicates or None,
    )


def bars_check(fit: Fit, request: BarsRequest) -> BarsCheck:
    made = Replicates(fit, request, _REPLICATES)
    if not _is_discrete(made.response):
        detail = f"'{made.response.name}' is continuous, so it has no values to count."
        raise InputError("unsuited_check", detail, hint="Check its density or its statistics.")
    if request.transform:
        raise InputError(
            "unsuited_check", "Bars count values, and take no transform.", hint="Check the density."
        )
    labels, step = _bar_labels(made)
    _check_memory(len(made.labels) * len(labels), made)
    weights = fit.observed(made.response).weights
    family = made.response.definition
    if family.outcome != "number" and not family.in_columns and are_counts(weights):
        (observed, replicated), warnings = _multinomial_bars(made, weights, len(labels)), []
    else:
        (observed, replicated), warnings = _counted_bars(made, len(labels), step), made.warnings
    bars = [
        Bar(group=group, value=value, **estimate, observed=seen if seen % 1 else int(seen))
        for (group, value), estimate, seen in zip(
            product(made.labels, labels), estimates(replicated, request), observed.tolist(), strict=True
        )
    ]
    last = slice(len(labels) - 1, None, len(labels))
    if family.outcome == "number" and not (observed + replicated.sum(axis=0))[last].any():
        del bars[last]
    return BarsCheck(**heading(fit, request, warnings), **made.fields, results=tuple(bars))


def _counted_bars(made: Replicates, bars: int, step: int) -> tuple[Floats, Floats]:
    """The bars of each group in turn: (cells,) of the data, and (replicates, cells)."""
    first_bar, cells = np.repeat(bars * np.arange(len(made.sizes)), made.sizes), bars * len(made.sizes)

    def count(y: Floats) -> Floats:
        if made.response.definition.in_columns:
            weighted = y if made.weights is None else y * made.weights[:, None]
            return np.add.reduceat(weighted, np.cumsum(made.sizes) - made.sizes, axis=1).reshape(len(y), -1)
        own = first_bar + np.fmin(y / step, bars - 1).astype(np.int64) + cells * np.arange(len(y))[:, None]
        weights = None if made.weights is None else np.tile(made.weights, len(y))
        return np.bincount(own.ravel(), weights, len(y) * cells).reshape(len(y), -1).astype(np.float64)

    return count(made.observed[None])[0], np.concatenate(list(map(count, made.batches())))


def _multinomial_bars(made: Replicates, counts: Floats, bars: int) -> tuple[Floats, Floats]:
    """The same for counts of categories, at a cost that does not grow with the counts."""
    (labels, codes), rng = made.grouping, np.random.default_rng(made.request.seed)
    replicated = np.zeros((len(labels), made.source.size, bars))
    for block in made.source.blocks():
        likelihood = block.likelihood(made.response)
        up_to = [np.exp(likelihood.log_cdf(block.dpars, np.full(1, code))) for code in range(bars - 1)]
        ends = np.maximum.accumulate(np.fmin(np.stack(up_to, axis=2), 1), axis=2)
        drawn = rng.multinomial(counts[block.rows].astype(np.int64), np.diff(ends, prepend=0, append=1))
        np.add.at(replicated, codes[block.rows], drawn.swapaxes(0, 1))
    y = Likelihood(made.response, made.fit.observed(made.response)).y.astype(np.int64)
    observed = np.bincount(bars * codes + y, counts, bars * len(labels)).astype(np.float64)
    return observed, replicated.swapaxes(0, 1).reshape(made.source.size, -1)


def _is_discrete(response: Response) -> bool:
    return response.definition.support.discrete or response.definition.outcome != "number"


def _refuse_categories(response: Response, what: str) -> None:
    if response.definition.outcome == "categorical":
        detail = f"The categories of '{response.name}' have no order, and so not {what}."
        raise InputError("unsuited_check", detail, hint="Check its bars.")


def _check_memory(cells: int, made: Replicates) -> None:
    check_result_size(cells, _FEWER, made.source.size // 4)


def _point_masses(made: Replicates) -> list[float]:
    """The ends that a continuous family gives a probability, and the zeros that a transform would lose."""
    family = made.response.definition
    if _is_discrete(made.response):
        return [] if np.isfinite(made.as_numbers(np.zeros(1))) else [0.0]
    ends = np.array(family.support.ends)
    return list(ends[np.isfinite(ends) & family.support.holds(ends)].tolist()) if family.base else []


def _refuse_undefined(made: Replicates, apart: list[float]) -> None:
    y = made.observed
    if made.request.transform and len(lost := y[~np.isfinite(made.as_numbers(y)) & ~np.isin(y, apart)]):
        detail = (
            f"The transform '{made.request.transform}' is not finite for {len(lost):,} of the observations."
        )
        raise InputError("bad_transform", detail, hint="For zeros, use log1p or sqrt." if 0 in lost else None)


def _usual_statistics(response: Response) -> tuple[Statistic, ...]:
    if response.definition.outcome == "binary":
        return ("mean",)
    if response.categories:
        return ("mean", "sd")
    if response.definition.support.discrete or response.definition.base:
        return ("mean", "sd", "max", "zeros")
    return ("mean", "sd", "min", "max")


def _bounds(made: Replicates) -> tuple[float, float]:
    """Where a continuous response must end."""
    if _is_discrete(made.response) or made.request.transform:
        return -math.inf, math.inf
    lower, upper = made.response.definition.support.ends
    observed = made.fit.observed(made.response)
    if observed.lower is None or observed.upper is None:
        return lower, upper
    return max(lower, float(observed.lower.min())), min(upper, float(observed.upper.max()))


def _extent(made: Replicates, apart: list[float]) -> Floats:
    """Nearly all of the data, and the bulk of the replicates, which under wide priors can go anywhere."""
    few = made.frame.independent().take(
        np.unique(np.linspace(0, made.frame.size - 1, _PILOT_ROWS).astype(np.int64))
    )
    observed, pilot = (
        made.as_numbers(y[~np.isin(y, apart)]) for y in (made.observed, next(made.batches(few)))
    )
    pilot = pilot[np.abs(pilot) < 1e150]
    ends = [
        *np.quantile(observed if len(observed) else [0], [0.001, 0.999]),
        *(np.quantile(pilot, [0.05, 0.95]) if len(pilot) else ()),
    ]
    margin = 0.1 * (np.ptp(ends) or abs(ends[0]) or 1)
    return np.array([min(ends) - margin, max(ends) + margin])


def _bar_labels(made: Replicates) -> tuple[tuple[str, ...], int]:
    """And how many counts each bar holds. The last bar of counts takes all that are larger."""
    response = made.response
    if response.definition.outcome != "number":
        return response.categories or response.outcomes or ("0", "1"), 1
    top = made.observed.max()
    top = int(top if top < _MOST_BARS else np.quantile(made.observed, 0.98))
    step = top // _MOST_BARS + 1
    starts = range(0, top + 1, step)
    labels = (f"{start}-{start + step - 1}" if step > 1 else str(start) for start in starts)
    return (*labels, f"{starts[-1] + step}+"), step
