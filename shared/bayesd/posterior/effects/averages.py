"""Predictions, comparisons and slopes that are averaged over rows, as marginaleffects makes them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, product
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from bayesd.arrays import Floats
from bayesd.data.labels import label_of
from bayesd.data.table import Table
from bayesd.errors import InputError
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.effects.averaging import shared_weights, sum_by_cell
from bayesd.posterior.effects.cells import (
    CellsRequest,
    MarginalEstimate,
    cell_hypotheses,
    cell_label,
    cell_rows,
    check_cell_count,
)
from bayesd.posterior.effects.counterfactual import Counterfactuals, Setting
from bayesd.posterior.effects.integration import (
    Integrated,
    fitted_groups,
    integrated_groups,
    integrated_quantity,
)
from bayesd.posterior.effects.population import (
    Population,
    fitted_weights,
    population_of,
    weights_of,
    with_free_columns,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import Hypothesis
from bayesd.posterior.predictions.covariates import Covariates, Value, Values, covariates_of
from bayesd.posterior.predictions.predictions import ChosenRows, with_idle_additions

Change = tuple[Value, Value] | Literal["reference", "consecutive", "pairwise", "sd"] | float | None
Measure = Literal["difference", "ratio", "odds_ratio"]

_FIRST_IMPUTATION = "The rows are those of the first imputation. For those of all, give them as `dataset`."


class AveragesRequest(ChosenRows, CellsRequest):
    """With neither `rows` nor `dataset`, the rows are those of the fit."""

    by: tuple[str, ...] = ()
    """Columns of the rows, which need not be in the model. Each combination gets an average of its own."""
    weights: str | Literal[False] | None = None
    """A column of the rows. By default the fit's own rows count as often as the model's `weights()` say.
    With false, all count alike."""
    at: dict[str, Values] = Field({})
    """Values by column, to be crossed. Each combination gets an average, as if every row had it."""
    compare: dict[str, Change] = Field({})
    """For each column, the change whose effect to give: `[from, to]`; `reference`, `consecutive` or
    `pairwise` among levels; a number to add to each row's own; or `sd`, from half an SD below the mean to
    half above. Null compares levels with the first, 1 with 0 in a column of just those, and else adds 1."""
    comparison: Measure = "difference"
    """Of the two averages."""
    slope: str | None = None
    """A numeric column, whose average slope to give."""
    kind: Literal["expected", "linear"] = "expected"
    """The mean of the response, or the linear predictor."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.compare and self.slope is not None:
            raise ValueError("give only one of compare and slope")
        if self.comparison != "difference" and not self.compare:
            raise ValueError("comparison needs compare")
        if len({*self.by, *self.at}) < len(self.by) + len(self.at):
            raise ValueError("a column may stand only once in by and at")
        return self


class Average(MarginalEstimate):
    term: str | None
    """The column that is compared, or whose slope it is."""
    contrast: str | None
    """Such as `b - a`, `b / a`, `+1` or `slope`."""
    rows: int
    """How many it is over, without those of no weight."""


class Averages(SummarizedAnswer):
    kind: Literal["expected", "linear"]
    dpar: str | None
    comparison: Measure | None
    weights: str | None
    """The column, or `weights()` for the model's own."""
    integrated: tuple[str, ...]
    """The groups that were integrated over."""
    results: tuple[Average, ...]
    hypotheses: tuple[Hypothesis, ...]


class _Effect(NamedTuple):
    term: str | None = None
    contrast: str | None = None
    ends: tuple[Setting, Setting] | None = None  # of a comparison


def averages(fit: Fit, request: AveragesRequest, dataset: Table | None = None) -> Averages:
    given = request.given(dataset)
    if given and not given.rows:
        raise InputError("no_rows", "The data has no rows.")
    named = [*request.at, *request.compare, *(() if request.slope is None else [request.slope])]
    covariates = covariates_of(fit, named)
    covariates.check(named)
    covariates.refuse_idle(named, groups := fitted_groups(fit.plan, request))
    quantity = integrated_quantity(fit, request, request.kind, request.dpar)
    weights, weighted_by = _weights(quantity, request, given)
    population = population_of(fit.plan, given or fit.table, request.by, weights)
    table = covariates.table
    if given:
        table = with_free_columns(covariates, fit.plan, with_idle_additions(quantity, given))
    axes, effects = covariates.axes(request.at), list(_effects(covariates, request))
    check_cell_count(
        len(effects) * math.prod(map(len, axes.values())) * len(population.cells), quantity, request
    )
    settings = [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]
    changing = Counterfactuals(covariates, table, not given, groups, bool(request.new_levels))
    scenarios = [_Scenario(changing, quantity, request, population, each) for each in settings]
    draws = np.concatenate([scenario.draws(effect) for effect in effects for scenario in scenarios], axis=1)
    labels = [
        _labels(effect, setting | cell) | {"rows": count}
        for effect, setting in product(effects, settings)
        for cell, count in zip(population.cells, population.counts.tolist(), strict=True)
    ]
    rows = cell_rows(draws, labels, quantity.outcomes, request, null=request.comparison != "difference")
    empty = {"reason": "Its rows have no weight."}
    return Averages(
        **heading(
            fit,
            request,
            [*quantity.warnings, *[_FIRST_IMPUTATION] * bool(fit.plan.imputations and not given)],
        ),
        **request.model_dump(include={"kind", "dpar"}),
        comparison=request.comparison if request.compare else None,
        weights=weighted_by,
        integrated=integrated_groups(fit.plan, request),
        results=tuple(Average(**row if row["rows"] else row | empty) for row in rows),
        hypotheses=cell_hypotheses(draws, request),
    )


@dataclass(frozen=True, eq=False)
class _Scenario:
    """The rows, under one combination of `at`. Its arrays are (draws, cells, outcomes)."""

    rows: Counterfactuals
    quantity: Integrated
    request: AveragesRequest
    population: Population
    at: Mapping[str, Value]

    @np.errstate(all="ignore")
    def draws(self, effect: _Effect) -> Floats:
        if effect.term is None:
            return self._sum(self._settings, self.population.weights)
        if effect.ends is None:
            return self._slope(effect.term)
        low, high = (self._under(effect.term, each) for each in effect.ends)
        if self.request.comparison == "difference":
            return high - low
        if self.request.comparison == "ratio":
            return high / low
        if any(((each < 0) | (each > 1 + 1e-9)).any() for each in (low, high)):
            detail = "An odds ratio needs probabilities, and these averages are not between 0 and 1."
            raise InputError("bad_contrast", detail, hint="Choose 'ratio', or put the trials at 1 with `at`.")
        return high / (1 - high) * (1 - low) / low

    def _under(self, name: str, setting: Setting) -> Floats:
        """Several comparisons may share an end."""
        if (name, setting) not in self._known:
            self._known[name, setting] = self._sum(self._with(name, setting), self.population.weights)
        return self._known[name, setting]

    @cached_property
    def _known(self) -> dict[tuple[str, Setting], Floats]:
        return {}

    @cached_property
    def _settings(self) -> dict[str, Setting]:
        return {name: Setting(value) for name, value in self.at.items()}

    def _with(self, name: str, setting: Setting) -> dict[str, Setting]:
        """A step starts from any value in `at`."""
        return self._settings | {name: setting._replace(value=self.at.get(name, setting.value))}

    def _slope(self, name: str) -> Floats:
        steps = self.rows.slope_steps(self._settings, name)
        weights = self.population.weights / (steps[1] - steps[0])
        down, up = (self._sum(self._with(name, Setting(step=each)), weights) for each in steps)
        return up - down

    def _sum(self, settings: Mapping[str, Setting], weights: Floats) -> Floats:
        rows, population = self.rows, self.population
        frame = self.quantity.prepared(
            rows.frame(settings), lambda names: replace(rows, groups=names, new_levels=True).frame(settings)
        )
        cells, slope = len(population.cells), self.request.slope is not None
        totals = sum_by_cell(self.quantity, frame, population.cell, weights, cells, for_slope=slope)
        totals[:, population.counts == 0] = np.nan
        return totals


def _weights(
    quantity: Integrated, request: AveragesRequest, given: Table | None
) -> tuple[Floats, str | None]:
    """Each row's weight, and the name of the column or addition that gives them."""
    plan, table = quantity.fit.plan, given or quantity.fit.table
    weighted = not given and request.weights is None
    weights = np.ones(table.rows)
    if not given:
        weights = shared_weights(
            fitted_weights(plan, table, each, weighted=weighted) for each in quantity.responses
        )
    if isinstance(request.weights, str):
        return weights * weights_of(plan, table, request.weights), request.weights
    return weights, "weights()" if weighted and "weights" in quantity.responses[0].additions else None


def _effects(covariates: Covariates, request: AveragesRequest) -> Iterator[_Effect]:
    if not request.compare:
        if request.slope is not None and covariates.levels(request.slope):
            detail = f"'{request.slope}' has levels, so it has no slope."
            raise InputError("bad_request", detail, hint="Put it in `compare`.")
        yield _Effect(request.slope, None if request.slope is None else "slope")
    sign = "-" if request.comparison == "difference" else "/"
    for name, change in request.compare.items():
        for low, high in _changes(covariates, name, change):
            if name in request.at and high.value is not None:
                raise InputError("bad_request", f"Both `at` and `compare` give values to '{name}'.")
            if low.value is None or high.value is None:
                yield _Effect(name, f"{high.step:+g}", (low, high))
            else:
                yield _Effect(name, f"{label_of(high.value)} {sign} {label_of(low.value)}", (low, high))


def _changes(covariates: Covariates, name: str, change: Change) -> Iterator[tuple[Setting, Setting]]:
    levels = covariates.levels(name)
    if change is None:
        binary = not levels and set(np.unique(covariates.numbers(name)).tolist()) == {0, 1}
        change = "reference" if levels else (0, 1) if binary else 1.0
    pairs: Iterable[tuple[Value, ...]]
    if isinstance(change, tuple):
        pairs = [tuple(covariates.axes({name: each})[name][0] for each in change)]
    elif bool(levels) != (change in ("reference", "consecutive", "pairwise")):
        kind, ways = (
            ("levels", "'reference', 'consecutive', 'pairwise'") if levels else ("numbers", "a step, 'sd'")
        )
        detail = f"'{name}' holds {kind}, so it cannot be compared by {change!r}."
        raise InputError("bad_contrast", detail, hint=f"Give {ways} or [from, to].")
    elif change == "sd":
        below, mean, above = np.resize(covariates.span(name, None), 3).tolist()
        pairs = [((below + mean) / 2, (mean + above) / 2)]
    elif not isinstance(change, str):
        yield Setting(), Setting(step=change)
        return
    else:
        assert levels
        if len(levels) < 2:
            raise InputError("bad_contrast", f"'{name}' has a single level.")
        check_result_size(len(levels) ** (1 + (change == "pairwise")) // 2, "Ask for fewer comparisons.")
        pairs = {
            "reference": product(levels[:1], levels[1:]),
            "consecutive": pairwise(levels),
            "pairwise": combinations(levels, 2),
        }[change]
    yield from ((Setting(low), Setting(high)) for low, high in pairs)


def _labels(effect: _Effect, values: Mapping[str, Value | None]) -> dict[str, Any]:
    parts = (effect.term and f"{effect.term}: {effect.contrast}", cell_label(values))
    label = " | ".join(filter(None, parts)) or "overall"
    return {"label": label, "values": values, "term": effect.term, "contrast": effect.contrast}
