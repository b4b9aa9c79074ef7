"""The posterior density of a group-level correlation at a point, where no model without it can be sampled.

It is the importance-weighted estimate of Chen (1994, JASA 89): every draw is moved to the point, and weighed
by the joint density there over that where it was. The move is made in standardised coordinates, so the group
effects follow their covariance, and the other hyperparameters follow their mode.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import linalg, optimize, special

from bayesd.arrays import Floats
from bayesd.model.parameters.parameters import correlation_names, correlation_pairs
from bayesd.posterior.evidence.preconditioned import (
    MOST_DRAWS,
    Preconditioned,
    posterior_of,
    preconditioned,
    wants_more_draws,
)
from bayesd.posterior.evidence.restriction import with_columns
from bayesd.posterior.fit import Fit
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.coordinates.warps import unwarp, warp_slope
from bayesd.stats.integrals import LARGEST_KNOWN_ERROR, UNKNOWN, Drawn, LogEstimate, by_weighting

_STEP = 0.05  # of the differences, in posterior standard deviations
_SLOPE_AT_MODE = 0.02
_CURVATURES = (0.1, 100)
_MOST_ROUNDS, _WIDER = 3, 1.1
_MOST_HYPERPARAMETERS = 300  # the curvature costs half their square in evaluations


@np.errstate(all="ignore")
def correlation_density(fit: Fit, name: str, point: float) -> LogEstimate:
    if (size := preconditioned(fit).transport.scalars.n_hyper) > _MOST_HYPERPARAMETERS:
        return UNKNOWN
    model, whole = _leading(fit, name)
    transport, at = model.transport, model.transport.scalars.coordinate_of[name]
    warps = transport.warps[:, [at]]
    wanted = unwarp(warps, np.array([math.atanh(point) - transport.center[at]]))
    along = transport.hyper_root[at]
    length = float(np.linalg.norm(along))
    along, across = along / length, linalg.null_space(along[None]).T

    def mode_at(position: float) -> tuple[Floats, Floats]:
        def log_density(rest: Floats) -> Floats:
            return model.log_density(
                np.pad(position * along + rest @ across, ((0, 0), (0, transport.size - size)))
            )

        return _mode_and_curvature(log_density, len(across))

    positions, rest = whole.draws[:, :size] @ along, whole.draws[:, :size] @ across.T
    low, high = np.quantile(positions, [0.025, 0.975]).tolist()
    (start, before), (end, after) = mode_at((low + high) / 2), mode_at(wanted[0] / length)
    # Any density of the position will do. One that ends within the draws leaves the weights no long tail.
    share = np.clip((positions - low) / (high - low), 0, 1)
    slope = length * warp_slope(warps, wanted)[0] * (1 - point**2)  # of the correlation, by the position
    divisor = whole.at_draws - np.log(6 * share * (1 - share) / (high - low) / slope)
    moved, stretch, found = whole.draws.copy(), before @ np.linalg.inv(after), UNKNOWN
    for _ in range(_MOST_ROUNDS):
        there = end + (rest - start) @ stretch
        moved[:, :size] = wanted / length * along + there @ across
        log_weights = model.log_density(moved) - divisor + np.linalg.slogdet(stretch).logabsdet
        found = by_weighting(log_weights)
        if (found.reliable and not wants_more_draws(found)) or not found.error < LARGEST_KNOWN_ERROR:
            break
        # The next round starts from the moments that the weights give (Paananen et al. 2021).
        weights = special.softmax(log_weights)
        start, end = rest.mean(axis=0), weights @ there
        own, target = (
            np.atleast_2d(np.cov(each.T, aweights=by)) for each, by in ((rest, None), (there, weights))
        )
        stretch = _WIDER * np.linalg.solve(np.linalg.cholesky(own).T, np.linalg.cholesky(target).T)
    return found


def _leading(fit: Fit, name: str) -> tuple[Preconditioned, Drawn]:
    """The model and its draws with the correlation's columns first, which makes it a coordinate."""
    plan, draws = fit.plan, fit.thinned(MOST_DRAWS).draws
    position, term = next(
        (at, each) for at, each in enumerate(plan.groups) if name in correlation_names(each)
    )
    pair = correlation_pairs(term)[correlation_names(term).index(name)]
    if pair == (0, 1):
        return preconditioned(fit), posterior_of(fit)
    orders = [list(range(len(each.columns))) for each in plan.groups]
    orders[position] = order = [*pair, *(at for at in orders[position] if at not in pair)]
    plan, frame = with_columns(plan, fit.frame, orders)
    names = dict(zip(map(frozenset, correlation_pairs(term)), correlation_names(term), strict=True))
    renamed = {
        new: draws.parameters[names[frozenset((order[i], order[j]))]]
        for (i, j), new in zip(correlation_pairs(term), correlation_names(plan.groups[position]), strict=True)
    }
    effects = tuple(each[..., own] for each, own in zip(draws.group_effects, orders, strict=True))
    model = Preconditioned(fit, plan, *precondition(plan, frame))
    return model, model.drawn(
        replace(draws, parameters={**draws.parameters, **renamed}, group_effects=effects)
    )


def _mode_and_curvature(log_density: Callable[[Floats], Floats], size: int) -> tuple[Floats, Floats]:
    """Of a density that is near the standard normal. The curvature is given by its symmetric root."""
    steps = _STEP * np.r_[np.zeros((1, size)), np.eye(size), -np.eye(size)]

    def around(point: Floats) -> list[Floats]:
        return np.split(log_density(point + steps), [1, 1 + size])

    def depth_and_slope(point: Floats) -> tuple[float, Floats]:
        here, up, down = around(point)
        return -float(here[0]), (down - up) / (2 * _STEP)

    if not size:
        return np.zeros(0), np.zeros((0, 0))
    found = optimize.minimize(
        depth_and_slope, np.zeros(size), jac=True, method="BFGS", options={"gtol": _SLOPE_AT_MODE}
    )
    (here, up, down), (rows, columns) = around(found.x), np.tril_indices(size, -1)
    curvature = np.diag(2 * here - up - down)
    if len(rows):
        both = log_density(found.x + steps[1 + rows] + steps[1 + columns])
        curvature[rows, columns] = up[rows] + up[columns] - both - here
    sizes, axes = np.linalg.eigh(np.nan_to_num(curvature / _STEP**2, posinf=0, neginf=0))
    return found.x, (axes * np.sqrt(np.clip(sizes, *_CURVATURES))) @ axes.T
