"""What can be predicted for a row: its mean, a new response, or a parameter on either scale."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from bayesd.arrays import Bools, Floats
from bayesd.errors import InputError, suggest
from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import center_shift
from bayesd.model.response.response import Response
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.new_levels import NewLevelMethod, NewLevels
from bayesd.sampling.settings import MAX_SEED
from bayesd.stats.estimates import Summarizing

PredictionKind = Literal["expected", "predictive", "linear"]
GroupChoice = bool | str | tuple[str, ...]


class Predicting(Summarizing):
    """The options of every question that predicts."""

    groups: GroupChoice = True
    """The group terms to use: all, none, those of a formula such as `(1 | g)`, or those of these groups."""
    new_levels: NewLevelMethod | None = None
    """Allows levels of a group that are new or null. Their effects are those of a fitted level chosen anew
    for each draw (`uncertainty`) or once (`old_levels`), or come from the groups' distribution
    (`gaussian`)."""
    response: str | None = None
    """One of several responses. The default is all."""
    draws: int | None = Field(None, ge=2)
    """Use at most this many draws, evenly spaced. The default is all."""
    seed: int = Field(0, ge=0, le=MAX_SEED)
    """For simulated responses and new levels."""


class Outcome(NamedTuple):
    """One of the numbers that a row gets."""

    response: str
    category: str | None


@dataclass(frozen=True, eq=False)
class Predictand:
    fit: Fit  # with just the draws to use
    kind: PredictionKind
    dpar: str | None
    responses: tuple[Response, ...]
    new_levels: NewLevels | None
    seed: int
    _beyond: set[str] = field(default_factory=set, init=False, repr=False)

    @property
    def warnings(self) -> list[str]:
        """About the rows that have been predicted so far."""
        return sorted(self._beyond)

    @property
    def outcomes(self) -> list[Outcome]:
        return [
            Outcome(each.name, label) for each in self.responses for label in self._labels(each) or [None]
        ]

    def summarizing(self, how: Summarizing) -> Summarizing:
        """A simulated category is 0 or 1, and only the mean of that is its probability."""
        indicators = self.kind == "predictive" and any(
            each.categories and not each.definition.in_columns for each in self.responses
        )
        return how.model_copy(update={"center": "mean"}) if indicators else how

    def of(self, block: Block) -> Floats:
        """(draws, rows, outcomes)."""
        shape = (self.fit.size, block.frame.size)
        with np.errstate(all="ignore"):
            if self.kind != "linear" and not self.dpar:
                self._note_crossings(block)
                self._note_late_times()
                self._note_independence(block)
            if self.kind == "predictive":
                simulated = zip(
                    self.fit.plan.responses, block.simulate(block.generator(self.seed)), strict=True
                )
                found = [by_category(y, response) for response, y in simulated if response in self.responses]
            else:
                found = [self._of_response(block, response) for response in self.responses]
        parts = [
            np.broadcast_to(np.atleast_3d(part), (*shape, np.atleast_3d(part).shape[2])) for part in found
        ]
        whole = parts[0] if len(parts) == 1 else np.concatenate(parts, axis=2)
        return whole if (inside := self.in_subsets(block.frame)).all() else np.where(inside, whole, np.nan)

    def in_subsets(self, frame: Frame) -> Bools:
        """Whether each row has each outcome: (rows, outcomes)."""
        masks = (
            self.fit.observed(self.fit.response(each.response), frame).in_subset for each in self.outcomes
        )
        return np.column_stack([np.full(frame.size, True) if each is None else each == 1 for each in masks])

    def _labels(self, response: Response) -> tuple[str, ...]:
        if self.dpar:
            return ()
        if self.kind == "linear" and response.thresholds:
            between = tuple(map("|".join, pairwise(response.categories[response.hurdles :])))
            return between if response.category_specific else ()
        if self.kind == "linear" and response.components:
            return tuple(each.component for each in response.components)
        return response.categories[1:] if self.kind == "linear" else response.categories

    def _of_response(self, block: Block, response: Response) -> Floats:
        if self.dpar in response.mixing_weights and response.has_weight_formulas:
            if self.kind == "linear":
                return block.dpars.get(response.dpar_name(self.dpar), np.zeros((1, 1)))
            log_weights = block.likelihood(response).log_weights(block.dpars)
            return np.asarray(np.exp(log_weights[response.mixing_weights.index(self.dpar)]))
        if self.dpar:
            dpar = response.dpar_name(self.dpar)
            linear = self._linear(block, dpar)
            if self.kind == "linear":
                return linear
            return response.link_of(dpar).inverse(self._in_range(response, {dpar: linear})[dpar])
        if self.kind == "expected":
            return block.likelihood(response).expected(self._in_range(response, block.dpars))
        means = [self._linear(block, dpar) for dpar in response.mean_dpars]
        if "mu" not in response.mean_parameters:
            return np.stack(means, axis=2)
        if response.category_specific:
            return np.dstack([means[0] + block.dpars[name] for name in response.cs_dpars])
        return means[0]

    def _in_range(self, response: Response, dpars: Mapping[str, Floats]) -> dict[str, Floats]:
        """A link such as identity keeps a probability in its range only on the rows of the fit."""
        found = dict(dpars)
        for parameter in response.definition.parameters:
            (lower, upper), dpar = parameter.domain, response.dpar_name(parameter.name)
            link = response.link_of(dpar)
            if dpar in found and (link.range[0] < lower or link.range[1] > upper):
                value = link.inverse(found[dpar])
                if (outside := (value < lower) | (value > upper)).any():
                    found[dpar] = np.where(outside, link.forward(value.clip(lower, upper)), found[dpar])
                    self._beyond.add(
                        f"At some of these values, the {link.name} link takes '{dpar}' out of its range, "
                        f"{lower:g} to {upper:g}, so the model does not hold. "
                        "Such draws count as the nearest end."
                    )
        return found

    def _note_independence(self, block: Block) -> None:
        for group, rows in zip(self.fit.plan.groups, block.frame.groups, strict=True):
            if group.series and rows.points is None and not rows.values.any():
                self._beyond.add(f"The latent residuals of {group.smooth} are held at zero.")
        for term in () if block.neighbourhood else self.fit.plan.autocorrelations:
            if self.kind == "predictive" and term.kind in ("arma", "fcor"):
                self._beyond.add(
                    f"As in brms, a grid leaves out {term.text}, so its responses vary by sigma alone. "
                    "To simulate series, give rows."
                )

    def _note_late_times(self) -> None:
        for response in self.responses:
            if response.baseline:
                self._beyond.add(
                    f"The data says nothing of '{response.name}' after {response.baseline.knots[-1]:g}. "
                    "Expected and simulated times assume that the baseline hazard then stays at its mean."
                )

    def _note_crossings(self, block: Block) -> None:
        for response in self.responses:
            if response.category_specific and response.definition.ordered_thresholds:
                pairs = zip(response.threshold_dpars, response.cs_dpars, strict=True)
                edges = (block.dpars[threshold] - block.dpars[effect] for threshold, effect in pairs)
                if any((high < low).any() for low, high in pairwise(edges)):
                    self._beyond.add(
                        f"At some of these values, cs() takes the thresholds of '{response.name}' out of "
                        "order, so the model does not hold. In such draws a category between them has "
                        "probability 0. The families acat, sratio and cratio hold at all values."
                    )

    def _linear(self, block: Block, dpar: str) -> Floats:
        """A dpar as brms reports it. An ordinal mean gets back the centre that the thresholds took."""
        if any(each.thresholds and dpar in each.mean_dpars for each in self.responses):
            for predictor in self.fit.plan.predictors:
                if predictor.dpar_name == dpar:
                    shift = np.reshape(center_shift(predictor, self.fit.values), (-1, 1))
                    return np.asarray(block.dpars[dpar] + shift)
        return block.dpars[dpar]


def quantity_of(fit: Fit, request: Predicting, kind: PredictionKind, dpar: str | None = None) -> Predictand:
    responses = fit.plan.responses if request.response is None else (fit.response(request.response),)
    if dpar:
        if kind == "predictive":
            hint = "Choose the kind 'expected' for its own scale, or 'linear' for that of its link."
            raise InputError(
                "bad_request", f"'{dpar}' is a parameter, so it has no predictive draws.", hint=hint
            )
        known = {name: None for each in responses for name in _parameters(fit, each)}
        responses = tuple(each for each in responses if dpar in _parameters(fit, each))
        if not responses:
            detail = f"The model has no distributional parameter '{dpar}'."
            raise InputError("unknown_parameter", detail, hint=suggest(dpar, known))
    new_levels = NewLevels(request.new_levels, request.seed) if request.new_levels else None
    return Predictand(fit.thinned(request.draws), kind, dpar or None, responses, new_levels, request.seed)


def by_category(y: Floats, response: Response) -> Floats:
    """Responses (...) as (..., outcomes): a number as it is, and a category as 1 among zeros."""
    if response.definition.in_columns:
        return y
    if not response.categories:
        return y[..., None]
    return np.asarray(y[..., None] == np.arange(len(response.categories)), dtype=np.float64)


def _parameters(fit: Fit, response: Response) -> tuple[str, ...]:
    nonlinear = (
        name
        for each in fit.plan.nonlinear
        for name, dpar in each.parameters.items()
        if dpar == response.dpar_name(name)
    )
    return (*response.mean_parameters, *response.other_parameters, *response.mixing_weights, *nonlinear)
