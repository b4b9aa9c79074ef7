"""Marginal means and slopes, and contrasts between them, as emmeans makes them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.model.model_matrices import frame_for
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.effects.averaging import predict_from_averages, shared_weights, sum_by_cell
from bayesd.posterior.effects.back_transform import BackTransform, back_transform
from bayesd.posterior.effects.cells import (
    CellsRequest,
    MarginalEstimate,
    cell_hypotheses,
    cell_label,
    cell_rows,
    check_cell_count,
)
from bayesd.posterior.effects.integration import (
    Integrated,
    fitted_groups,
    integrated_groups,
    integrated_quantity,
)
from bayesd.posterior.effects.level_contrasts import Condition, ContrastMethod, conditions_of
from bayesd.posterior.effects.reference_grid import Averaging, ReferenceGrid, Weighting
from bayesd.posterior.effects.slopes import slope_ends
from bayesd.posterior.fit import CELLS_AT_ONCE, Fit
from bayesd.posterior.hypotheses import Hypothesis
from bayesd.posterior.predictions.covariates import Covariates, Grid, Value, Values, covariates_of
from bayesd.posterior.predictions.quantities import (
    GroupChoice,
    Outcome,
    PredictionKind,
)
from bayesd.stats.estimates import Interval

_MEAN_IS_MU = ("gaussian", "student", "skew_normal", "exgaussian")

Scale = Literal["link", "response", "expected"]


class MarginalMeansRequest(CellsRequest):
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
    groups: GroupChoice = False
    """The group terms to use, as for predictions. Name the group in `variables`, `by` or `at`."""
    interval: Interval = "highest_density"


class MarginalMeans(SummarizedAnswer):
    scale: Scale
    dpar: str | None
    slope: str | None
    ratios: bool
    averaged_over: dict[str, tuple[Value, ...]]
    held: dict[str, Value]
    nesting: dict[str, tuple[str, ...]] = Field({})
    """For each nested factor, those that it is nested in. Only the combinations that exist are used."""
    integrated: tuple[str, ...] = ()
    """The groups that were integrated over."""
    means: tuple[MarginalEstimate, ...]
    contrasts: tuple[MarginalEstimate, ...]
    """Their `values` are those of `by`."""
    hypotheses: tuple[Hypothesis, ...] = ()


def marginal_means(fit: Fit, request: MarginalMeansRequest) -> MarginalMeans:
    kept = [*request.variables, *request.by]
    if len(set(kept)) < len(kept):
        raise InputError("bad_request", "A column may stand only once in `variables` and `by`.")
    if not request.contrasts and (request.interaction or request.ratios):
        raise InputError("bad_contrast", "`interaction` and `ratios` need `contrasts`.")
    if request.integrate and request.scale == "response" and fit.plan.nonlinear:
        detail = "A non-linear mean cannot be averaged first, and then integrated over new groups."
        raise InputError("cannot_integrate", detail, hint="Choose the scale 'expected'.")
    named = [*kept, *request.at, *filter(None, [request.slope])]
    covariates = covariates_of(fit, named)
    covariates.check(named)
    if request.slope and covariates.levels(request.slope):
        hint = "Put it in `variables`, and ask for contrasts."
        raise InputError("bad_request", f"'{request.slope}' has levels, so it has no slope.", hint=hint)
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
    cells = [(cell_label(values) or "overall", values) for values in reference.cells.rows()]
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
        integrated=integrated_groups(fit.plan, request),
        hypotheses=cell_hypotheses(means.draws, request),
    )


@dataclass(frozen=True, eq=False)
class _Means:
    """The means or slopes that a request asks for, on one scale."""

    fit: Fit
    covariates: Covariates
    request: MarginalMeansRequest
    scale: Scale

    @cached_property
    def quantity(self) -> Integrated:
        kind: PredictionKind = "linear" if self.scale == "link" else "expected"
        return integrated_quantity(self.fit, self.request, kind, self.request.dpar)

    @cached_property
    def reference(self) -> ReferenceGrid:
        request, covariates = self.request, self.covariates
        kept, at = [*request.variables, *request.by], covariates.axes(request.at)
        averaging = Averaging(covariates, kept, at, request.weights, self._row_weights(), self._predictors())
        reference = averaging.reference_grid(self._is_additive())
        check_cell_count(reference.cells.size, self.quantity, request)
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
        reference, name = self.reference, self.request.slope
        ends = slope_ends(self.covariates, reference.grid.table, name, reference.cell)
        down, up = (self._on(replace(reference.grid, by_row={name: each})) for each in ends)
        with np.errstate(invalid="ignore"):
            return np.asarray((up - down) / (ends[1] - ends[0])[reference.firsts, None])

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
        plan, reference = self.covariates.plan, self.reference
        fitted = self.request.model_copy(update={"groups": fitted_groups(plan, self.request)})
        frame = self.quantity.prepared(
            self.covariates.frame(grid, fitted),
            lambda names: frame_for(plan, grid.table, groups=names, new_levels=True),
        )
        if self.scale == "response":
            draws = predict_from_averages(self.quantity, frame, reference)
        else:
            cells, slope = reference.cells.size, bool(self.request.slope)
            draws = sum_by_cell(
                self.quantity, frame, reference.cell, reference.weights, cells, for_slope=slope
            )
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
        link = response.links.get(self.request.dpar or "", response.link if self._is_mean(response) else None)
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
            names = response.mixing_weights if dpar in response.mixing_weights else [dpar or ""]
            dpars.update(map(response.dpar_name, names) if dpar else response.mean_dpars + response.cs_dpars)
        return {*self.request.at, *self.covariates.behind_dpars(dpars)}

    def _row_weights(self) -> Floats | None:
        counting = {"weights"} if self.request.weights == "equal" else {"weights", "subset"}
        try:
            return shared_weights(
                self.fit.observed(each).weights if counting.intersection(each.additions) else None
                for each in self.quantity.responses
            )
        except InputError:
            if self.request.weights != "equal":
                raise
        return None


def _compared(means: _Means, conditions: Sequence[Condition], ratios: bool) -> Iterator[MarginalEstimate]:
    count = sum(len(each.contrasts.labels) for each in conditions)
    outcomes = means.outcomes(ratios=ratios)
    check_result_size(
        count * len(outcomes),
        "Ask for fewer contrasts.",
        means.quantity.fit.size * means.request.include_draws,
    )
    draws = means.logarithms() if ratios else means.draws
    step = max(1, CELLS_AT_ONCE // draws[:, 0].size)
    for values, cells, contrasts in conditions:
        own = draws.T[:, cells]
        known = np.isfinite(own).all(axis=2, keepdims=True)  # an undefined mean spoils only its own contrasts
        own, within = np.where(known, own, 0), f" | {cell_label(values)}" if values else ""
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
    request: MarginalMeansRequest,
    null: float,
) -> Iterator[MarginalEstimate]:
    fields = [{"label": label, "values": values} for label, values in labels]
    return map(MarginalEstimate.model_validate, cell_rows(draws, fields, outcomes, request, null))
