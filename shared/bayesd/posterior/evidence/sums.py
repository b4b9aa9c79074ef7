"""Quantities that are weighted sums of sampled parameters: recognising one, and its prior."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.model.draws import Draws
from bayesd.model.parameters.parameters import correlation_names, derive
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.posterior.fit import Fit
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.records import Record
from bayesd.stats.integrals import LogEstimate

Estimand = Callable[[Fit], Floats]
"""A quantity's draws, (draws,), from any draws of one model."""

_NEGLIGIBLE = 1e-7  # of the quantity's standard deviation
_PRIOR_DRAWS = 4_096
_MOST_PIVOTS = 4


class Region(Record):
    """Where `pivot` plus the weighted `others` lies between two ends. Equal ends make a point."""

    pivot: str
    others: tuple[tuple[str, float], ...]
    lower: float | None
    upper: float | None

    @property
    def ends(self) -> tuple[float, float]:
        return -math.inf if self.lower is None else self.lower, math.inf if self.upper is None else self.upper

    @property
    def is_point(self) -> bool:
        return self.lower == self.upper

    def rest(self, values: Mapping[str, Floats]) -> Floats | float:
        """The weighted sum of the `others`."""
        return sum((weight * values[name] for name, weight in self.others), start=0.0)


@dataclass(frozen=True)
class Sum:
    """offset + Σ weight × parameter. The first parameter has the widest prior, and is the pivot."""

    parameters: tuple[Sampled, ...]  # of a correlation, only the name and the bounds count
    weights: tuple[float, ...]
    offset: float

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.parameters]

    @property
    def reach(self) -> tuple[float, float]:
        """The least and the greatest value that the parameters' bounds allow."""
        least, most = np.sum([sorted(w * end for end in each.bounds) for each, w in self._terms], axis=0)
        return self.offset + least, self.offset + most

    def region(self, lower: float, upper: float) -> Region | None:
        """None if the parameters' bounds leave no room there."""
        scale = self.weights[0]
        low, high = sorted((end - self.offset) / scale + 0.0 for end in (lower, upper))
        least, most = sorted((end - self.offset) / scale + 0.0 for end in self.reach)
        low, high = max(low, least), min(high, most)
        if low > high or (low == high and (lower < upper or math.isinf(low))):
            return None
        return Region(
            pivot=self.names[0],
            others=tuple((each.name, w / scale) for each, w in self._terms[1:]),
            lower=low if math.isfinite(low) else None,
            upper=high if math.isfinite(high) else None,
        )

    def prior_mass(self, plan: Plan, region: Region) -> LogEstimate:
        """The prior probability of a finite region, or the density of a point, in the pivot's units."""
        if region.others:
            return _convolved(self.parameters, np.divide(self.weights, self.weights[0]), *region.ends)
        return prior_mass_of_one(plan, region)

    @property
    def _terms(self) -> list[tuple[Sampled, float]]:
        return list(zip(self.parameters, self.weights, strict=True))


def are_coefficients(plan: Plan, names: Iterable[str]) -> bool:
    """One with a bound does not count: the change of variables has it among the hyperparameters."""
    bounded = {each.name for each in plan.parameters.sampled if np.isfinite(each.bounds).any()}
    return ({name for each in plan.predictors for name in each.coefficients} - bounded).issuperset(names)


def term_of_correlation(plan: Plan, name: str) -> GroupTerm | None:
    return next((term for term in plan.groups if name in correlation_names(term)), None)


@np.errstate(divide="ignore")
def prior_mass_of_one(plan: Plan, region: Region) -> LogEstimate:
    """Of a region that has only its pivot."""
    low, high = region.ends
    if term := term_of_correlation(plan, region.pivot):
        shape = plan.parameters.lkj[plan.groups.index(term)] - 1 + len(term.columns) / 2
        beta = Prior(kind="beta", arguments=(shape, shape))  # of (1 + any one correlation) / 2 under LKJ
        low, high = (1 + low) / 2, (1 + high) / 2
        if region.is_point:
            return LogEstimate(log=float(beta.log_density(np.array(low))) - math.log(2))
        return LogEstimate(log=np.log(beta.mass(low, high)))
    pivot = next(each for each in plan.parameters.sampled if each.name == region.pivot)
    if region.is_point:
        return LogEstimate(log=float(pivot.log_density(np.array(low))))
    return LogEstimate(log=np.log(pivot.prior.mass(low, high) / pivot.prior.mass(*pivot.bounds)))


def as_sum(fit: Fit, estimand: Estimand) -> Sum | None:
    """The quantity as a sum of parameters whose priors are independent, or as one correlation, or None."""
    names, steps, probes = fit.remember(Sum, lambda: _probes(fit))
    draws, probed = estimand(fit), estimand(probes)
    tolerance = _NEGLIGIBLE * draws.std()
    with np.errstate(invalid="ignore"):
        changes = probed[1:] - probed[0]
    if not np.isfinite(changes).all():
        return None
    weights = {
        names[at]: _rounded(changes[at] / steps[at]) for at in np.flatnonzero(abs(changes) > tolerance)
    }
    rest = draws - sum(weight * fit.values[name] for name, weight in weights.items())
    in_order = {name for run in fit.plan.parameters.ordered for name in run}
    if not weights or not np.ptp(rest) <= 100 * tolerance or in_order & weights.keys():
        return None
    involved = [each for each in fit.plan.parameters.sampled if each.name in weights]
    involved.sort(key=lambda each: -abs(weights[each.name]) * _spread(each))
    if len(involved) < len(weights):
        if len(weights) > 1:
            return None
        involved = [Sampled(name=next(iter(weights)), prior=Prior(), lower=-1, upper=1)]
    offset = 0.0 if abs(rest.mean()) < 100 * tolerance else _rounded(rest.mean())
    return Sum(tuple(involved), tuple(weights[each.name] for each in involved), offset)


def _probes(fit: Fit) -> tuple[list[str], Floats, Fit]:
    """The first draw, and then that draw with each free parameter in turn moved by a step."""
    names = [
        *fit.plan.parameters.free_names,
        *(name for term in fit.plan.groups for name in correlation_names(term)),
    ]
    steps = np.array([fit.values[name].std() for name in names])
    moves = np.pad(np.diag(steps), ((0, 0), (1, 0)))
    return names, steps, first_draw_moved(fit, dict(zip(names, moves, strict=True)))


@np.errstate(all="ignore")
def first_draw_moved(fit: Fit, moves: Mapping[str, Floats]) -> Fit:
    """Copies of the first draw, with `moves`, each (copies,), added to some of the parameters."""
    still = np.zeros((1, len(next(iter(moves.values())))))
    values = {name: still + draws[0] + moves.get(name, 0.0) for name, draws in fit.values.items()}
    effects = tuple(
        np.broadcast_to(each[:1, :1], (*still.shape, *each.shape[2:])) for each in fit.draws.group_effects
    )
    return fit.with_draws(Draws(derive(fit.plan, values), effects, {}))


def _rounded(number: float) -> float:
    """Without the noise of differencing, which could put a null just outside a parameter's bounds."""
    return float(f"{number:.10g}")


def _spread(sampled: Sampled) -> float:
    return float(np.ptp(sampled.quantile(np.array([0.16, 0.84])))) if sampled.proper else math.inf


@lru_cache(maxsize=64)
def _quantiles(prior: Prior, bounds: tuple[float, float]) -> Floats:
    return prior.quantile((np.arange(_PRIOR_DRAWS) + 0.5) / _PRIOR_DRAWS, *bounds)


def _convolved(parameters: tuple[Sampled, ...], weights: Floats, low: float, high: float) -> LogEstimate:
    """By importance sampling of the parameters, given their sum.

    Under light tails, a sum far from its centre comes about by all parts moving together, and under heavy
    ones by one part moving alone. The proposal is a mixture of those ways.
    """
    rng = np.random.default_rng(0)
    drawn = np.array([rng.permutation(_quantiles(each.prior, each.bounds)) for each in parameters])
    wanted = low + (high - low) * (np.arange(_PRIOR_DRAWS) + 0.5) / _PRIOR_DRAWS
    variances = (weights * [_spread(each) for each in parameters]) ** 2
    distance = wanted - weights @ np.median(drawn, axis=1)
    together = (variances / variances.sum() / weights)[:, None] * distance
    pivots = range(min(len(parameters), _MOST_PIVOTS))
    way = rng.permutation(_PRIOR_DRAWS) % (len(pivots) + 1)  # the last is moving together, on the first pivot
    points = drawn + together * (way == len(pivots))
    pivot = way % len(pivots)
    points[pivot, np.arange(_PRIOR_DRAWS)] += (wanted - weights @ points) / weights[pivot]

    def log_densities(at: Floats) -> Floats:
        return np.array([each.log_density(row) for each, row in zip(parameters, at, strict=True)])

    here = log_densities(points)
    proposals = [np.delete(here, k, axis=0).sum(axis=0) + math.log(abs(weights[k])) for k in pivots]
    proposals.append(log_densities(points - together)[1:].sum(axis=0))
    with np.errstate(invalid="ignore"):
        logs = here.sum(axis=0) - special.logsumexp(proposals, axis=0) + math.log(len(proposals))
    logs = np.fmax(logs, -np.inf) + math.log(high - low or 1)
    if not np.isfinite(logs.max()):
        return LogEstimate(log=logs.max())
    ratios = np.exp(logs - logs.max())
    error = ratios.std() / ratios.mean() / math.sqrt(_PRIOR_DRAWS)
    return LogEstimate(log=logs.max() + math.log(ratios.mean()), error=error)
