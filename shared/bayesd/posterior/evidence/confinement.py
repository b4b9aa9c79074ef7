"""A fit's model, with a sum of its coefficients held at a point or kept near an interval.

The pivot stands for the whole sum, and gets a stand-in for its prior: a constant, or a normal distribution
that puts its posterior where the interval has its mass. Bounds would make a funnel with the group effects.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import log_prior
from bayesd.model.plan import Plan
from bayesd.posterior.evidence.preconditioned import Preconditioned
from bayesd.posterior.evidence.sums import Region
from bayesd.posterior.fit import Fit
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.sampling.approximation.preconditioning import precondition

_WIDTH = 1.7  # of the stand-in, in the distances over which the posterior falls by a factor of e
_SETTLED = 1.25
_MOST_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Confined:
    region: Region
    model: Preconditioned
    frame: Frame  # all the rows, to sample from

    def true_prior(self, values: Mapping[str, Floats]) -> Floats:
        """The fit's own log prior at the confined model's values, or -inf outside the region."""
        region, (low, high) = self.region, self.region.ends
        total = values[region.pivot]
        own = {**values, region.pivot: total - region.rest(values)}
        return np.where((low <= total) & (total <= high), log_prior(self.model.fit.plan, own), -np.inf)


def confine(fit: Fit, region: Region) -> Confined:
    plan, frame = _substituted(fit.plan, fit.frame, region)

    def under(prior: Prior) -> Confined:
        stand_in = Sampled(name=region.pivot, prior=prior)
        sampled = tuple(stand_in if each.name == region.pivot else each for each in plan.parameters.sampled)
        held = plan.model_copy(update={"parameters": plan.parameters.model_copy(update={"sampled": sampled})})
        return Confined(region, Preconditioned(fit, held, *precondition(held, frame)), frame)

    if region.is_point:
        return under(Prior(kind="constant", arguments=region.ends[:1]))

    # The mass lies by the edge nearest to the draws, within a depth that the posterior's slope there sets.
    others, (low, high) = region.rest(fit.values), region.ends
    draws = fit.values[region.pivot] + others
    mean, spread = float(draws.mean()), float(draws.std())
    edge = min(max(mean, low), high)
    inward, deepest = 1 if edge - low < high - edge else -1, min(spread, (high - low) / 3)
    pivot = next(each for each in fit.plan.parameters.sampled if each.name == region.pivot)
    prior_slope = _slope(pivot, edge - float(np.mean(others)), inward * deepest)
    slope = (mean - edge) / spread**2
    for _ in range(_MOST_ROUNDS):
        depth = 1 / max(abs(slope), 1 / deepest)
        scale = _WIDTH * depth
        center = edge + inward * depth - scale**2 * (slope - prior_slope)
        confined = under(Prior(kind="normal", arguments=(center, scale)))
        transport = confined.model.transport
        # At the mode, the likelihood's slope balances the stand-in's.
        mode = float(transport.scalars.named(transport.center)[region.pivot])
        slope = (mode - center) / scale**2 + prior_slope
        if 1 / _SETTLED < depth * max(abs(slope), 1 / deepest) < _SETTLED:
            break
    return confined


def _substituted(plan: Plan, frame: Frame, region: Region) -> tuple[Plan, Frame]:
    predictors, matrices = list(plan.predictors), dict(frame.matrices)
    for at, predictor in enumerate(plan.predictors):
        if region.others and region.pivot in predictor.coefficients:
            columns = dict(zip(predictor.coefficients, frame.matrices[predictor.dpar_name].T, strict=True))
            for name, weight in region.others:
                columns[name] = columns.get(name, 0.0) - weight * columns[region.pivot]
            matrices[predictor.dpar_name] = np.column_stack(list(columns.values()))
            update = {"coefficients": tuple(columns), "centers": (0.0,) * len(columns)}
            predictors[at] = predictor.model_copy(update=update)
    return plan.model_copy(update={"predictors": tuple(predictors)}), replace(frame, matrices=matrices)


def _slope(sampled: Sampled, at: float, step: float) -> float:
    """Of a prior's log density, or zero beyond its bounds."""
    ends = sampled.log_density(np.array([at, at + step]))
    return float(ends[1] - ends[0]) / step if np.isfinite(ends).all() else 0.0
