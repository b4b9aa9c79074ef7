"""The posterior probability of a region, or the density of a point, however far it is from the draws.

It is the ratio of two marginal likelihoods: of the model confined to the region, and of the model itself.
Each is standardised on its own, which leaves them so alike that the fit's draws can weigh the one against the
other. Where they cannot, the confined model is sampled too, and the two are bridged.
That is for sums of coefficients. Other parameters are left to `restriction` and `correlation`.
"""

import math
from itertools import accumulate

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.errors import SamplingError
from bayesd.model.parameters.parameters import log_prior
from bayesd.posterior.evidence.confinement import confine
from bayesd.posterior.evidence.correlation import correlation_density
from bayesd.posterior.evidence.preconditioned import (
    FIRST_DRAWS,
    MOST_DRAWS,
    LogPrior,
    Sampling,
    posterior_of,
    preconditioned,
    wants_more_draws,
)
from bayesd.posterior.evidence.restriction import Restriction
from bayesd.posterior.evidence.sums import Region, are_coefficients, term_of_correlation
from bayesd.posterior.fit import Fit
from bayesd.priors.prior import Prior
from bayesd.sampling.coordinates.transport import Transport
from bayesd.stats.integrals import UNKNOWN, Drawn, LogEstimate, by_bridging, by_weighting

GOOD_ERROR = 0.04

_SLIVER = 1e-4  # posterior standard deviations
_REACH = 1.96  # where the middle 95% of the draws end
_IDLE = Prior(kind="beta", arguments=(2, 2))


def is_precise(estimate: LogEstimate) -> bool:
    return estimate.reliable and estimate.error <= GOOD_ERROR


def posterior_mass(fit: Fit, region: Region, sample: Sampling | None = None) -> LogEstimate:
    """In the pivot's units. The region is of coefficients, or of one other parameter."""
    term = term_of_correlation(fit.plan, region.pivot)
    if term and (len(term.columns) > 2 or region.ends != (0, 0)):
        return fit.remember(region, lambda: correlation_density(fit, region.pivot, region.ends[0]))
    if region.is_point and preconditioned(fit).transport.size == 1:
        # Nothing would be left to integrate over, so the point is widened towards the draws.
        point, draws = region.ends[0], fit.values[region.pivot]
        ends = sorted([point, point + math.copysign(_SLIVER * draws.std(), draws.mean() - point)])
        sliver = region.model_copy(update={"lower": ends[0], "upper": ends[1]})
        return posterior_mass(fit, sliver, sample).over(LogEstimate(log=math.log(ends[1] - ends[0])))
    method = _Pairing if are_coefficients(fit.plan, [region.pivot]) else Restriction
    try:
        weighed = fit.remember(region, lambda: method(fit, region).weigh())
    except SamplingError:  # the null rules out the data, as a sigma of zero does
        return UNKNOWN
    if sample is None or is_precise(weighed):
        return weighed
    try:
        return method(fit, region).bridge(sample)
    except SamplingError:
        return weighed.model_copy(update={"reliable": False})


class _Pairing:
    """The confined model over the fit's own coordinates, turned so that like meets like.

    One direction among those, `along`, moves the sum. A point leaves it idle, and the confined model is
    given a density there that ends within the draws, so that the weights have no long tail.
    """

    def __init__(self, fit: Fit, region: Region) -> None:
        self.fit, self.confined = fit, confine(fit, region)
        whole, own = preconditioned(fit).transport, self.confined.model.transport
        self.order = _matching_order(whole, own)
        self.coefficients = slice(whole.scalars.n_hyper, whole.scalars.size)
        names = whole.scalars.coordinates[self.coefficients]
        pivot, identity, own_root = names.index(region.pivot), np.eye(len(names)), own.coefficient_root
        self.idle = [self.coefficients.start + pivot] * region.is_point
        if region.is_point:
            own_root = np.insert(np.insert(own_root, pivot, 0, axis=0), pivot, identity[pivot], axis=1)
        weights = dict([(region.pivot, 1.0), *region.others])
        along = _unit(np.array([weights.get(name, 0.0) for name in names]) @ whole.coefficient_root)
        across = whole.coefficient_root @ (identity - np.outer(along, along))
        across[pivot] = 0
        left, _, right = np.linalg.svd(
            np.linalg.solve(own_root, across) + np.outer(_unit(own_root[pivot]), along)
        )
        positions = posterior_of(fit, FIRST_DRAWS).draws[:, self.coefficients] @ along
        low, high = np.quantile(positions, [0.025, 0.975]).tolist()
        self.shift, self.stretch = along * (low + high) / 2, 2 * _REACH / (high - low)
        self.turn = left @ right @ (identity + (self.stretch - 1) * np.outer(along, along))

    def weigh(self) -> LogEstimate:
        for count in (FIRST_DRAWS, MOST_DRAWS):
            whole = posterior_of(self.fit, count)
            found = by_weighting(self._log_density(whole.draws, self.confined.true_prior) - whole.at_draws)
            if count >= self.fit.size or not wants_more_draws(found):
                break
        return found

    def bridge(self, sample: Sampling) -> LogEstimate:
        model = self.confined.model
        drawn = sample(model.plan, self.confined.frame)
        own = model.transport.backward(drawn.draws)
        noise = _REACH * (
            2 * _IDLE.quantile(np.random.default_rng(0).random((len(own), len(self.idle))), 0, 1) - 1
        )
        own = np.insert(own, self.idle, noise, axis=1)
        z = own[:, np.argsort(self.order)]
        z[:, self.coefficients] = self.shift + np.linalg.solve(self.turn, own[:, self.coefficients].T).T
        bridged = by_bridging(Drawn(self._log_density, z, self._log_density(z)), posterior_of(self.fit))
        values = {name: each.ravel() for name, each in drawn.draws.parameters.items()}
        found = bridged.times(by_weighting(self.confined.true_prior(values) - log_prior(model.plan, values)))
        return found if drawn.diagnostics.ok else found.model_copy(update={"reliable": False})

    def _log_density(self, z: Floats, prior: LogPrior | None = None) -> Floats:
        own = z[:, self.order]
        own[:, self.coefficients] = (z[:, self.coefficients] - self.shift) @ self.turn.T
        idle = (_IDLE.log_density((own[:, self.idle] / _REACH + 1) / 2) - math.log(2 * _REACH)).sum(axis=1)
        there = self.confined.model.log_density(np.delete(own, self.idle, axis=1), prior)
        return np.asarray(there + idle + math.log(self.stretch))


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))


def _matching_order(whole: Transport, confined: Transport) -> Ints:
    """For each coordinate of the confined model, the fit's. Each sorts the levels of a term its own way."""
    parts = [np.arange(whole.scalars.size)]
    starts = accumulate((term.size for term in whole.terms), initial=whole.scalars.size)
    for start, term, own in zip(starts, whole.terms, confined.terms, strict=False):
        positions = start + np.arange(term.size).reshape(term.width, -1)
        parts.append(positions[:, np.argsort(term.levels)[own.levels]].ravel())
    return np.concatenate(parts)
