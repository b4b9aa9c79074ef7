"""Bayes factors against a point and against an interval: the null's prior odds over its posterior odds."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.posterior.evidence.bayes_factor import BayesFactor
from bayesd.posterior.evidence.monotone import Monotone, as_monotone
from bayesd.posterior.evidence.preconditioned import obstacle
from bayesd.posterior.evidence.regions import GOOD_ERROR
from bayesd.posterior.evidence.sums import (
    Estimand,
    Region,
    Sum,
    are_coefficients,
    as_sum,
    term_of_correlation,
)
from bayesd.posterior.fit import Fit
from bayesd.posterior.prior_draws import prior_draws
from bayesd.stats.integrals import LogEstimate, by_counting, total
from bayesd.stats.ordinates import density_at_zero, most_density_at_zero

Measure = Callable[[Region], LogEstimate]
"""Gives the posterior mass of a region."""

Answer = TypeVar("Answer")

_PRIOR_DRAWS = 4_000
_FEWEST_COUNTED = 10
_BEYOND_DRAWS = "Too few draws come near the null, so the Bayes factor is only a bound."
_OUTSIDE_PRIOR = "The priors rule out the null, or all else."
_RARE_IN_PRIOR = "Too few draws from the priors come near the null to measure it."


def regions_needed(fit: Fit, question: Callable[[Measure], Answer]) -> tuple[list[Region], Answer | None]:
    """The regions whose mass a question needs, which is all of its real work; and if none, its answer.

    Those furthest from the draws come first, since they are the likeliest to need sampling.
    """
    needed: dict[Region, float] = {}

    def note(region: Region) -> LogEstimate:
        draws = fit.values[region.pivot] + region.rest(fit.values)
        needed[region] = float(abs(np.clip(draws.mean(), *region.ends) - draws.mean()) / draws.std())
        return LogEstimate(log=-1)

    answer = question(note)
    return sorted(needed, key=lambda region: -needed[region]), None if needed else answer


class Nulls:
    """The nulls about one quantity. They are measured if it comes down to coefficients or one parameter."""

    def __init__(self, fit: Fit, estimand: Estimand) -> None:
        self._fit, self._estimand, self._draws = fit, estimand, estimand(fit)
        self._sum: Sum | None = None
        self._monotone: Monotone | None = None
        self.refusal = self._examine()

    def against_point(self, null: float, measure: Measure) -> BayesFactor:
        """The ratio of Savage and Dickey. Under the null, the priors are the fit's, given the null."""
        if self.refusal:
            return self.refusal
        (null,), at_bound = self._of_the_sum(null), False
        if self._sum is None:
            if self._is_shrunk():
                return BayesFactor(
                    reason="Under a shrinkage prior, which has no finite density at zero, test an interval."
                )
            if (from_draws := density_at_zero(self._prior_draws() - null)) is None:
                return BayesFactor(reason=_RARE_IN_PRIOR)
            prior, region, scale = from_draws, None, LogEstimate(log=0)
        else:
            region = self._sum.region(null, null)
            if region is None or not math.isfinite(
                (prior := self._sum.prior_mass(self._fit.plan, region)).log
            ):
                return BayesFactor(reason="The prior's density at the null is zero or infinite.")
            if are_coefficients(self._fit.plan, self._sum.names):
                return BayesFactor.of(prior.over(measure(region)))
            scale = LogEstimate(log=math.log(abs(self._sum.weights[0])))  # to the pivot's units
            at_bound = not region.others and region.lower in self._sum.parameters[0].bounds
        posterior = density_at_zero(self._draws - null, at_bound=at_bound)
        posterior = posterior and posterior.times(scale)
        if region and self._can_measure(region):
            posterior = _better(posterior, lambda: measure(region))
        if posterior:
            return BayesFactor.of(prior.over(posterior))
        most = most_density_at_zero(self._draws - null).times(scale)
        return BayesFactor.bounded(prior.over(most), "lower", _BEYOND_DRAWS)

    def against_interval(self, lower: float, upper: float, measure: Measure) -> BayesFactor:
        if self.refusal:
            return self.refusal
        lower, upper = self._of_the_sum(lower, upper)
        if self._sum is None:
            within = _within(self._prior_draws(), lower, upper)
            if _rarer_count(within) < _FEWEST_COUNTED:
                return BayesFactor(reason=_RARE_IN_PRIOR)
            prior, region = by_counting(within).odds(), None
        else:
            region = self._sum.region(lower, upper)
            if region is None or not math.isfinite(
                (prior := self._sum.prior_mass(self._fit.plan, region).odds()).log
            ):
                return BayesFactor(reason=_OUTSIDE_PRIOR)
        within = _within(self._draws, lower, upper)
        mostly_within = within.mean() > 0.5
        # The odds of the rarer side, which are the hard part.
        rarer = (
            by_counting(within ^ mostly_within).odds() if _rarer_count(within) >= _FEWEST_COUNTED else None
        )
        if self._sum and region and self._can_measure(region):
            spans = [(-math.inf, lower), (upper, math.inf)] if mostly_within else [(lower, upper)]
            parts = [part for span in spans if (part := self._sum.region(*span))]
            rarer = _better(rarer, lambda: total([measure(part) for part in parts]).odds())
        odds = rarer or LogEstimate(log=math.log(2 * _FEWEST_COUNTED / len(within))).odds()
        factor = prior.times(odds) if mostly_within else prior.over(odds)
        if rarer:
            return BayesFactor.of(factor)
        return BayesFactor.bounded(factor, "upper" if mostly_within else "lower", _BEYOND_DRAWS)

    def _of_the_sum(self, *values: float) -> list[float]:
        return sorted(map(self._monotone.inverse, values) if self._monotone else values)

    def _can_measure(self, region: Region) -> bool:
        plan = self._fit.plan
        if term_of_correlation(plan, region.pivot):
            return region.is_point and abs(region.ends[0]) < 1
        return not region.others or are_coefficients(plan, [region.pivot, *dict(region.others)])

    def _examine(self) -> BayesFactor | None:
        """Finds out whether the quantity is a sum, and gives the answer to all nulls if there is just one."""
        fit = self._fit
        if reason := fit.remember(obstacle, lambda: obstacle(fit)):
            return BayesFactor(reason=reason)
        if not np.isfinite(self._draws).all() or not np.ptp(self._draws):
            return BayesFactor(
                reason="A quantity that is constant, or not always finite, has no Bayes factor."
            )
        self._sum = as_sum(fit, self._estimand)
        if self._sum is None and (found := as_monotone(fit, self._estimand)):
            self._monotone, self._sum, self._draws = found, as_sum(fit, found.inner), found.inner(fit)
        if self._sum is not None:
            improper = [each.name for each in self._sum.parameters if not each.proper]
            return BayesFactor.improper(improper) if improper else None
        if not np.isnan(self._prior_draws()).any():
            return None
        if improper := fit.plan.parameters.improper_names:
            return BayesFactor.improper(improper)
        return BayesFactor(reason="The quantity is undefined for some values that the priors allow.")

    def _is_shrunk(self) -> bool:
        fit, shrinking = self._fit, ("horseshoe", "R2D2")
        shrunk = {row.parameter for row in fit.plan.parameters.priors if row.prior.startswith(shrinking)}
        blanked = {
            name: each * np.nan if name in shrunk else each for name, each in fit.draws.parameters.items()
        }
        return bool(np.isnan(self._estimand(fit.with_draws(replace(fit.draws, parameters=blanked)))).any())

    def _prior_draws(self) -> Floats:
        fit = self._fit
        prior = fit.remember(prior_draws, lambda: fit.with_draws(prior_draws(fit.plan, _PRIOR_DRAWS, 0)))
        return self._estimand(prior)


def _better(from_draws: LogEstimate | None, measured: Callable[[], LogEstimate]) -> LogEstimate | None:
    """Measuring may cost a fit, so it is left undone where the draws are enough."""
    if from_draws and from_draws.error <= GOOD_ERROR:
        return from_draws
    known = (each for each in (measured(), from_draws) if each and math.isfinite(each.log + each.error))
    return min(known, key=lambda each: (not each.reliable, each.error), default=None)


def _within(draws: Floats, lower: float, upper: float) -> Bools:
    return (lower <= draws) & (draws <= upper)


def _rarer_count(holds: Bools) -> int:
    return int(min(np.count_nonzero(holds), np.count_nonzero(~holds)))
