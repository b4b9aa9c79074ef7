"""Bayes factors against a point and against an interval: the null's prior odds over its posterior odds."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.posterior.evidence.bayes_factor import BayesFactor
from bayesd.posterior.evidence.regions import GOOD_ERROR, posterior_mass
from bayesd.posterior.evidence.standardized import obstacle, work_in_cells
from bayesd.posterior.evidence.sums import Estimand, Region, Sum, as_sum
from bayesd.posterior.fit import Fit
from bayesd.posterior.prior_draws import improper_names, prior_draws
from bayesd.stats.integrals import LogEstimate, by_counting, total
from bayesd.stats.ordinates import density_at_zero, most_density_at_zero

Measure = Callable[[Region], LogEstimate]
"""Gives the posterior mass of a region."""

_PRIOR_DRAWS = 4_000
_QUICK_CELLS = 10_000_000
_FEWEST_COUNTED = 10
_BEYOND_DRAWS = "Too few draws come near the null, so the Bayes factor is only a bound."
_OUTSIDE_PRIOR = "The priors rule out the null, or all else."
_RARE_IN_PRIOR = "Too few draws from the priors come near the null to measure it."


def point_null(fit: Fit, estimand: Estimand) -> BayesFactor:
    """Against the quantity being zero, with no wait: from marginal likelihoods only if the model is small."""
    return Nulls(fit, estimand).against_point(0, _quick_measure(fit))


def _quick_measure(fit: Fit) -> Measure | None:
    if work_in_cells(fit) > _QUICK_CELLS:
        return None
    return lambda region: posterior_mass(fit, region)


class Nulls:
    """The nulls about one quantity. `measure` is used where it is a sum of coefficients."""

    def __init__(self, fit: Fit, estimand: Estimand) -> None:
        self._fit, self._estimand, self._draws = fit, estimand, estimand(fit)
        self._sum: Sum | None = None
        self.refusal = self._examine()

    def against_point(self, null: float, measure: Measure | None) -> BayesFactor:
        """The ratio of Savage and Dickey. Under the null, the priors are the fit's, given the null."""
        if self.refusal:
            return self.refusal
        at_bound = False
        if self._sum is None:
            if self._is_shrunk():
                return BayesFactor(
                    reason="Under a shrinkage prior, which has no finite density at zero, test an interval."
                )
            if (from_draws := density_at_zero(self._prior_draws() - null)) is None:
                return BayesFactor(reason=_RARE_IN_PRIOR)
            prior = from_draws
        else:
            region = self._sum.region(null, null)
            if region is None or not math.isfinite((prior := self._sum.prior_mass(region)).log):
                return BayesFactor(reason="The prior's density at the null is zero or infinite.")
            if measure and self._is_measurable:
                return BayesFactor.of(prior.over(measure(region)))
            prior = prior.over(LogEstimate(log=math.log(abs(self._sum.weights[0]))))
            at_bound = not region.others and region.lower in self._sum.parameters[0].bounds
        if posterior := density_at_zero(self._draws - null, at_bound=at_bound):
            return BayesFactor.of(prior.over(posterior))
        reason = _BEYOND_DRAWS + " The fit's indices give its value." * self._is_measurable
        return BayesFactor.bounded(prior.over(most_density_at_zero(self._draws - null)), "lower", reason)

    def against_interval(self, lower: float, upper: float, measure: Measure) -> BayesFactor:
        if self.refusal:
            return self.refusal
        if self._sum is None:
            within = _within(self._prior_draws(), lower, upper)
            if _rarer_count(within) < _FEWEST_COUNTED:
                return BayesFactor(reason=_RARE_IN_PRIOR)
            prior = by_counting(within).odds()
        else:
            region = self._sum.region(lower, upper)
            if region is None or not math.isfinite((prior := self._sum.prior_mass(region).odds()).log):
                return BayesFactor(reason=_OUTSIDE_PRIOR)
        within = _within(self._draws, lower, upper)
        counted, mostly_within = by_counting(within).odds(), within.mean() > 0.5
        enough = _rarer_count(within) >= _FEWEST_COUNTED
        if enough and (counted.error <= GOOD_ERROR or not self._is_measurable):
            return BayesFactor.of(prior.over(counted))
        if self._sum is None or not self._is_measurable:
            rarer = LogEstimate(log=math.log(2 * _FEWEST_COUNTED / len(within))).odds()
            if mostly_within:
                return BayesFactor.bounded(prior.times(rarer), "upper", _BEYOND_DRAWS)
            return BayesFactor.bounded(prior.over(rarer), "lower", _BEYOND_DRAWS)
        spans = [(-math.inf, lower), (upper, math.inf)] if mostly_within else [(lower, upper)]
        rarer = total([measure(region) for span in spans if (region := self._sum.region(*span))]).odds()
        return BayesFactor.of(prior.times(rarer) if mostly_within else prior.over(rarer))

    @property
    def _is_measurable(self) -> bool:
        return self._sum is not None and self._sum.of_coefficients(self._fit.plan)

    def _examine(self) -> BayesFactor | None:
        """Finds out whether the quantity is a sum, and gives the answer to all nulls if there is just one."""
        if reason := self._fit.remember(obstacle, lambda: obstacle(self._fit)):
            return BayesFactor(reason=reason)
        if not np.isfinite(self._draws).all() or not np.ptp(self._draws):
            return BayesFactor(
                reason="A quantity that is constant, or not always finite, has no Bayes factor."
            )
        self._sum = as_sum(self._fit, self._estimand)
        if self._sum is not None:
            improper = [each.name for each in self._sum.parameters if not each.proper]
            return BayesFactor.improper(improper) if improper else None
        if not np.isnan(self._prior_draws()).any():
            return None
        if improper := improper_names(self._fit.plan):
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


def _within(draws: Floats, lower: float, upper: float) -> Bools:
    return (lower <= draws) & (draws <= upper)


def _rarer_count(holds: Bools) -> int:
    return int(min(np.count_nonzero(holds), np.count_nonzero(~holds)))
