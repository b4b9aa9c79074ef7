"""Marginal means and slopes, and contrasts between them, as emmeans makes them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.data.labels import label_of
from bayesd.errors import InputError, LimitError
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.effects.averaging import average_predictions, predict_from_averages
from bayesd.posterior.effects.back_transform import BackTransform, back_transform
from bayesd.posterior.effects.level_contrasts import Condition, ContrastMethod, conditions_of
from bayesd.posterior.effects.reference_grid import Averaging, ReferenceGrid, Weighting
from bayesd.posterior.effects.slopes import slope_ends
from bayesd.posterior.fit import CELLS_AT_ONCE, Fit
from bayesd.posterior.predictions.covariates import Covariates, Grid, Value, Values, covariates_of
from bayesd.posterior.predictions.quantities import (
    GroupChoice,
    Outcome,
    Predictand,
    Predicting,
    PredictionKind,
    quantity_of,
)
from bayesd.records import Record
from bayesd.stats.estimates import Center, Estimate, Interval, estimates, finite_or_null

MAX_DRAWS_OF_MEANS = 10_000_000
_MEAN_IS_MU = ("gaussian", "student", "skew_normal", "exgaussian")

Scale = Literal["link", "response", "expected"]


class MarginalMeansRequest(Predicting):
    variables: tuple[str, ...] = ()
    """The columns to give means for. With none, there is one grand mean."""
    by: tuple[str, ...] = ()
    """Columns within whose levels the contrasts are taken, which makes them simple effects."""
    at: dict[str, Values] = Field({})
    """Values by column, in place of all of a factor's levels or of a number's mean."""
    slope: str | None = None
    """A numeric column. Its slope then takes the place of the mean."""
    scale: Scale = "link"
    """`link` averages the linear predictor, and `response` turns that average into a mean of the response,
    undoing a transform such as `log(y)`. `expected` averages the model's means themselves."""
    weights: Weighting = "equal"
    """Of the levels that are averaged over: alike, by their frequency in the data, or in each cell.
    A row counts as often as the model's `weights()` say."""
    contrasts: ContrastMethod | dict[str, tuple[float, ...] | dict[str, float]] | None = None
    """A method, or by name a list of weights for the means, or weights by level."""
    interaction: bool = False
    """Apply the method to each of `variables` in turn, which gives differences of differences."""
    ratios: bool = False
    """Divide in place of subtracting. On the scale of a logit link that gives odds ratios."""
    regrid: bool = True
    """Contrast the means as they are given. If false, contrast them on the link scale, and give ratios where
    that is a log or a logit, as emmeans does with `type = "response"`."""
    dpar: str | None = None
    """A distributional parameter such as `sigma`, in place of the response."""
    groups: GroupChoice = False
    """The group terms to use, as for predictions. Name the group in `variables`, `by` or `at`."""
    center: Center = "median"
    interval: Interval = "highest_density"


class _Cell(Record):
    label: str
    values: dict[str, Value]
    """For a mean, of `variables` and `by`. For a contrast, of `by`."""
    response: str
    category: str | None


class MarginalEstimate(Estimate, _Cell):
    prob_positive: float | None
    """The probability that it is above 0, or for a ratio above 1."""


class MarginalMeans(SummarizedAnswer):
    scale: Scale
    dpar: str | None
    slope: str | None
    ratios: bool
    averaged_over: dict[str, tuple[Value, ...]]
    held: dict[str, Value]
    nesting: dict[str, tuple[str, ...]] = Field({})
    """For each nested factor, those that it is nested in. Only the combinations that exist are used."""
    means: tuple[MarginalEstimate, ...]
    contrasts: tuple[MarginalEstimate, ...]


def marginal_means(fit: Fit, request: MarginalMeansRequest) -> MarginalMeans:
    kept = [*request.variables, *request.by]
    if len(set(kept)) < len(kept):
        raise InputError("bad_request", "A column may stand only once in `variables` and `by`.")
    if not request.contrasts and (request.interaction or request.ratios):
        raise InputError("bad_contrast", "`interaction` and `ratios` need `contrasts`.")
    named = [*kept, *request.at, *filter(None, [request.slope])]
    covariates = covariates_of(fit, named)
    covariates.check(named)
    means = compared = _Means(fit, covariates, request, request.scale)
    reference, ratios = means.reference, request.ratios
    if request.contrasts and not request.regrid:
        compared = _Means(fit, covariates, request, "link")
        ratios = ratios or compared.are_logarithms
    contrasts: Iterable[MarginalEstimate] = ()
    if request.contrasts:
        sign = "/" if ratios else "-"
        conditions = conditions_of(reference.cells, request.by, request.contrasts, sign, request.interaction)
        contrasts = _compared(compared, conditions, ratios)
    cells = [(_label(values) or "overall", values) for values in reference.cells.rows()]
    rows = tuple(_rows(means.draws, cells, means.outcomes(), request, null=0))
    return MarginalMeans(
        **heading(fit, request, [*reference.warnings, *means.quantity.warnings]),
        **request.model_dump(include={"scale", "dpar", "slope"}),
        ratios=ratios,
        averaged_over=reference.averaged,
        held=reference.held,
        nesting=dict(reference.nesting),
        means=rows,
        contrasts=tuple(contrasts),
    )


@dataclass(frozen=True, eq=False)
class _Means:
    """The means or slopes that a request asks for, on one scale."""

    fit: Fit
    covariates: Covariates
    request: MarginalMeansRequest
    scale: Scale

    @cached_property
    def quantity(self) -> Predictand:
        kind: PredictionKind = "linear" if self.scale == "link" else "expected"
        return quantity_of(self.fit, self.request, kind, self.request.dpar)

    @cached_property
    def reference(self) -> ReferenceGrid:
        request, covariates = self.request, self.covariates
        kept, at = [*request.variables, *request.by], covariates.axes(request.at)
        averaging = Averaging(covariates, kept, at, request.weights, self._row_weights(), self._predictors())
        reference = averaging.reference_grid(self._is_additive())
        _check_size(reference, self.quantity)
        return reference

    def outcomes(self, *, ratios: bool = False) -> list[Outcome]:
        """Named for what they are of: a ratio from `log(y)` is one of y."""
        undone = self._transforms if ratios else self._undone
        return [
            each._replace(response=undone[each.response].name) if each.response in undone else each
            for each in self.quantity.outcomes
        ]

    @cached_property
    def draws(self) -> Floats:
        """(draws, cells, outcomes)."""
        if not self.request.slope:
            return self._on(self.reference.grid)
        down, up, distances = slope_ends(self.covariates, self.reference, self.request.slope)
        with np.errstate(invalid="ignore"):
            return (self._on(up) - self._on(down)) / distances[:, None]

    @property
    def are_logarithms(self) -> bool:
        return all(map(self._log_base, self.quantity.responses))

    def logarithms(self) -> Floats:
        """The draws on the scale whose differences are the logarithms of ratios."""
        found = []
        for position, outcome in enumerate(self.quantity.outcomes):
            response, draws = self.fit.response(outcome.response), self.draws[:, :, position]
            if base := self._log_base(response):
                found.append(base * draws)
            elif self.scale == "link" or self._transform_left(response):
                detail = f"On the scale '{self.scale}', only means under a log or logit have ratios."
                raise InputError("bad_contrast", detail, hint="Choose the scale 'response'.")
            else:
                with np.errstate(all="ignore"):
                    found.append(np.log(draws))
        return np.stack(found, axis=2)

    def _on(self, grid: Grid) -> Floats:
        average = predict_from_averages if self.scale == "response" else average_predictions
        draws = average(self.quantity, self.covariates.frame(grid, self.request), self.reference)
        if not self._undone:
            return draws
        undos = (self._undone.get(each.response, np.asarray) for each in self.quantity.outcomes)
        return np.stack([undo(draws[:, :, position]) for position, undo in enumerate(undos)], axis=2)

    @cached_property
    def _transforms(self) -> dict[str, BackTransform]:
        responses = filter(self._is_mean, self.quantity.responses)
        return {each.name: undo for each in responses if (undo := back_transform(self.fit, each))}

    @property
    def _undone(self) -> dict[str, BackTransform]:
        return self._transforms if self.scale == "response" and not self.request.dpar else {}

    def _is_mean(self, response: Response) -> bool:
        return self.request.dpar in (None, "", *response.mean_parameters)

    def _transform_left(self, response: Response) -> BackTransform | None:
        """That of the left side, if the means are still under it."""
        return None if self._undone else self._transforms.get(response.name)

    def _log_base(self, response: Response) -> float | None:
        """If the means are logarithms or log odds, the natural logarithm of their base."""
        if self.request.slope:
            return None
        link = response.link if self._is_mean(response) else response.links.get(self.request.dpar or "")
        layers: list[float | None] = []  # what the means are under, from the outside in
        if self.scale == "link" and link != "identity":
            layers.append(1.0 if link in ("log", "logit") else None)
        if (
            response.definition.log_scale
            and self._is_mean(response)
            and (self.scale == "link" or self.request.dpar)
        ):
            layers.append(1.0)
        if transform := self._transform_left(response):
            layers.append(transform.log_base)
        return layers[0] if len(layers) == 1 else None

    def _is_additive(self) -> bool:
        linear = not self.request.dpar and all(
            each.family in _MEAN_IS_MU and each.link == "identity" and "trunc" not in each.additions
            for each in self.quantity.responses
        )
        return not self.fit.plan.nonlinear and (self.scale != "expected" or linear)

    def _predictors(self) -> set[str]:
        """The columns in the formulas of the parameter that is asked about."""
        dpar, dpars = self.request.dpar, set[str]()
        for response in self.quantity.responses:
            dpars.update([response.dpar_name(dpar)] if dpar else response.mean_dpars + response.cs_dpars)
        return {*self.request.at, *self.covariates.behind_dpars(dpars)}

    def _row_weights(self) -> Floats | None:
        first, *others = (
            self.fit.observed(each).weights if "weights" in each.additions else None
            for each in self.quantity.responses
        )
        if all(np.array_equal(np.asarray(first), np.asarray(each)) for each in others):
            return first
        if self.request.weights != "equal":
            detail = "The responses have different weights, and so different frequencies."
            raise InputError("bad_request", detail, hint="Choose one with `response`.")
        return None


def _compared(means: _Means, conditions: Sequence[Condition], ratios: bool) -> Iterator[MarginalEstimate]:
    count = sum(len(each.contrasts.labels) for each in conditions)
    outcomes = means.outcomes(ratios=ratios)
    check_result_size(count * len(outcomes), "Ask for fewer contrasts.")
    draws = means.logarithms() if ratios else means.draws
    step = max(1, CELLS_AT_ONCE // draws[:, 0].size)
    for values, cells, contrasts in conditions:
        own = draws.T[:, cells]
        known = np.isfinite(own).all(axis=2, keepdims=True)  # an undefined mean spoils only its own contrasts
        own, within = np.where(known, own, 0), f" | {_label(values)}" if values else ""
        for start in range(0, len(contrasts.labels), step):
            weights = contrasts.weights[start : start + step]
            with np.errstate(all="ignore"):
                found = np.where((weights != 0) @ ~known, np.nan, weights @ own).T
                found = np.exp(found) if ratios else found
            labels = [(label + within, values) for label in contrasts.labels[start : start + step]]
            yield from _rows(found, labels, outcomes, means.request, null=int(ratios))


def _rows(
    draws: Floats,
    labels: Sequence[tuple[str, dict[str, Value]]],
    outcomes: Sequence[Outcome],
    how: Predicting,
    null: float,
) -> Iterator[MarginalEstimate]:
    shares = np.where(np.isnan(draws).any(axis=0), np.nan, (draws > null).mean(axis=0))
    parts = zip(product(labels, outcomes), estimates(draws, how), finite_or_null(shares.ravel()), strict=True)
    for ((label, values), outcome), estimate, share in parts:
        yield MarginalEstimate(
            label=label, values=values, **outcome._asdict(), **estimate, prob_positive=share
        )


def _label(values: dict[str, Value]) -> str:
    return ", ".join(f"{name} = {label_of(value)}" for name, value in values.items())


def _check_size(reference: ReferenceGrid, quantity: Predictand) -> None:
    means = reference.cells.size * len(quantity.outcomes)
    if means * quantity.fit.size > MAX_DRAWS_OF_MEANS:
        raise LimitError(
            "result_too_large",
            f"{means:,} means of {quantity.fit.size:,} draws each are over {MAX_DRAWS_OF_MEANS:,} in all.",
            hint="Ask for fewer means, or set `draws`.",
        )
