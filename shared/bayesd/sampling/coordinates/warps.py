"""Increasing maps that turn a standard normal w into a skewed hyperparameter, such as a weakly known log SD.

A warp is five weights, of 1, w, t, -exp(-2t) and exp(2t), where t = asinh(w). The last two lengthen the
lower and the upper tail, and t shortens both. Warps stand in the columns of a (5, hyperparameters) array.
"""

from itertools import product

import numpy as np
from scipy import special

from bayesd.arrays import Floats

_MATCHED, _FAR = np.linspace(-2.5, 2.5, 11), 4.5
# Without a linear part, a tail that the approximation underrates would be very long in w.
_LEAST_LINEAR_SHARE = 0.25
_MOST_NEWTON_STEPS = 50


def _basis(w: Floats) -> Floats:
    t = np.arcsinh(w)
    return np.stack([np.ones_like(w), w, t, -np.exp(-2 * t), np.exp(2 * t)], axis=-2)


def warp(warps: Floats, w: Floats) -> Floats:
    return np.asarray((warps * _basis(w)).sum(axis=-2))


def warp_slope(warps: Floats, w: Floats) -> Floats:
    rising = np.exp(2 * np.arcsinh(w))
    return np.asarray(warps[1] + (warps[2] + 2 * (warps[3] / rising + warps[4] * rising)) / np.hypot(1, w))


def unwarp(warps: Floats, warped: Floats) -> Floats:
    """By Newton's method, within a bracket that a step may not leave."""
    w = np.zeros_like(warped)
    high = np.abs(warped - warp(warps, np.zeros(warps.shape[1]))) / warps[1]
    low = -high
    for _ in range(_MOST_NEWTON_STEPS):
        step = (warped - warp(warps, w)) / warp_slope(warps, w)
        if np.abs(step).max(initial=0) < 1e-10:
            break
        low, high = np.where(step > 0, w, low), np.where(step < 0, w, high)
        w = np.where((low <= w + step) & (w + step <= high), w + step, (low + high) / 2)
    return w


def linear_warp(scales: Floats) -> Floats:
    return np.outer([0, 1, 0, 0, 0], scales)


def matching_warp(grid: Floats, log_density: Floats) -> Floats:
    """The warp, (5,), that comes closest to the quantiles of a density known on an increasing grid."""
    fine = np.linspace(0, len(grid) - 1, 10 * len(grid))
    points, heights = (
        np.interp(fine, np.arange(len(grid)), each)
        for each in (grid, np.nan_to_num(log_density, nan=-1e300, neginf=-1e300))
    )
    density = np.exp(heights - heights.max())
    mass = np.r_[0, np.cumsum((density[1:] + density[:-1]) * np.diff(points))]
    return _warp_through(np.interp(special.ndtr(_MATCHED), mass / mass[-1], points))


def warp_of_draws(draws: Floats) -> Floats:
    return _warp_through(np.quantile(draws, special.ndtr(_MATCHED)))


def warp_of_weighted(points: Floats, weights: Floats, *, wall: bool = False) -> Floats:
    """Importance weights know the far tails too, where a warp that is too steep makes steps diverge.

    If the density may end in a `wall` below, that tail is never lengthened.
    """
    order = np.argsort(points)
    scores = special.ndtri(np.clip(np.cumsum(weights[order]) - weights[order] / 2, 1e-12, 1 - 1e-12))
    matched = np.linspace(max(scores[0], -_FAR), min(scores[-1], _FAR), len(_MATCHED))
    return _warp_through(np.interp(matched, scores, points[order]), matched, wall)


def _warp_through(quantiles: Floats, matched: Floats = _MATCHED, wall: bool = False) -> Floats:
    least_slope = _LEAST_LINEAR_SHARE * (quantiles[7] - quantiles[3]) / (matched[7] - matched[3])
    # An error counts by how far it moves w.
    weights = 1 / np.gradient(quantiles)
    if not np.isfinite(weights).all():  # LAPACK's SVD would never return
        raise np.linalg.LinAlgError("the quantiles do not increase")
    target = weights * (quantiles - least_slope * matched)
    # Least squares with no negative weight but the first: the best over every subset of the others.
    subsets = np.array([(1, *chosen) for chosen in product((0, 1), repeat=4) if not (wall and chosen[2])])
    designs = (weights * _basis(matched)).T * subsets[:, None, :]
    solutions = (np.linalg.pinv(designs) @ target) * subsets
    errors = np.sum((np.einsum("spk,sk->sp", designs, solutions) - target) ** 2, axis=1)
    best = solutions[np.argmin(np.where((solutions[:, 1:] >= 0).all(axis=1), errors, np.inf))]
    return np.asarray(best + least_slope * np.eye(5)[1])
