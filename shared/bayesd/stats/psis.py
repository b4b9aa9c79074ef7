"""Pareto-smoothed importance sampling (Vehtari et al. 2024), with the choices of R's loo package."""

import numpy as np

from bayesd.arrays import Bools, Floats, Ints

_SHORTEST_TAIL = 5
_FACTORS = 8  # how many terms are multiplied before one logarithm is taken


def reliable_below(draws: int) -> float:
    """The Pareto k above which an estimate from this many draws is not to be trusted."""
    return min(0.7, 1 - 1 / float(np.log10(max(draws, 2))))


def smoothed_weights(log_ratios: Floats, efficiency: Floats | float = 1.0) -> tuple[Floats, Floats]:
    """Weights (draws, series) that sum to 1 over draws, and Pareto k (series,), for log ratios of that shape.

    `efficiency` is each series' effective sample size as a share of its draws.
    """
    logs = np.ascontiguousarray(log_ratios.T)
    ratios = logs - logs.max(axis=1, keepdims=True)
    np.exp(ratios, out=ratios)
    lengths = tail_lengths(logs.shape[1], np.broadcast_to(efficiency, len(logs)))
    start = max(0, logs.shape[1] - int(lengths.max()) - 1)
    largest = np.argpartition(logs, start, axis=1)[:, start:]
    largest = np.take_along_axis(largest, np.take_along_axis(logs, largest, axis=1).argsort(axis=1), axis=1)
    tails, shapes = smooth_tails(
        np.take_along_axis(ratios, largest, axis=1), lengths, ratios.min(axis=1) == 1
    )
    np.put_along_axis(ratios, largest[:, -tails.shape[1] :], tails, axis=1)
    ratios /= ratios.sum(axis=1, keepdims=True)
    return ratios.T, shapes


def tail_lengths(draws: int, efficiency: Floats) -> Ints:
    """How many of each series' largest ratios are smoothed."""
    return np.asarray(np.ceil(np.minimum(0.2 * draws, 3 * np.sqrt(draws / efficiency))), dtype=np.int64)


def smooth_tails(largest: Floats, lengths: Ints, flat: Bools) -> tuple[Floats, Floats]:
    """The last `lengths.max()` columns of `largest`, smoothed, and each row's Pareto k.

    A row of `largest` is a series' tail and the ratio below it, or more, and ascends to 1. k is infinite
    where no tail could be fitted, and minus infinity where a series is `flat`, with nothing to smooth.
    """
    series, width = len(largest), int(lengths.max())
    raw = largest[:, -width:]
    if width < _SHORTEST_TAIL:
        return raw.copy(), np.full(series, np.inf)
    # Tails differ in length, so they are aligned at the right, where the others' excess is zero.
    cutoff = largest[np.arange(series), -lengths - 1][:, None]
    with np.errstate(all="ignore"):
        shape, scale = _fit_pareto(np.maximum(raw - cutoff, 0), lengths.astype(np.float64))
        survival = (np.arange(width, 0, -1) - 0.5) / lengths[:, None]
        quantiles = cutoff + scale[:, None] * np.expm1(-shape[:, None] * np.log(survival)) / shape[:, None]
    fitted = np.isfinite(shape) & (lengths >= _SHORTEST_TAIL)
    tails = np.where(fitted[:, None] & (survival < 1), np.minimum(quantiles, 1), raw)
    return tails, np.where(fitted, shape, np.where(flat, -np.inf, np.inf))


def _fit_pareto(excess: Floats, lengths: Floats) -> tuple[Floats, Floats]:
    """Shape and scale by Zhang and Stephens (2009), from the last `lengths` of each ascending row."""
    series, width = excess.shape
    points = 30 + np.floor(np.sqrt(lengths))[:, None]
    grid = np.arange(1, points.max() + 1)
    quartile = excess[np.arange(series), (width - lengths + np.floor(lengths / 4 + 0.5) - 1).astype(np.int64)]
    theta = 1 / excess[:, -1:] + (1 - np.sqrt(points / (grid - 0.5))) / (3 * quartile[:, None])
    shapes = _sum_of_logs(theta, excess) / lengths[:, None]
    profile = np.where(grid <= points, lengths[:, None] * (np.log(-theta / shapes) - shapes - 1), -np.inf)
    weights = np.exp(profile - profile.max(axis=1, keepdims=True))
    estimate = np.vecdot(weights, theta) / weights.sum(axis=1)
    shape = np.log1p(-estimate[:, None] * excess).sum(axis=1) / lengths
    # Ten pseudo-observations pull the shape towards 0.5.
    return (shape * lengths + 5) / (lengths + 10), -shape / estimate


def _sum_of_logs(theta: Floats, excess: Floats) -> Floats:
    """Σ log(1 − θ x) over each row's excesses x, for each of its θ: (series, grid)."""
    series, width = excess.shape
    # Each logarithm is of a product of terms from across the tail, unless that product could overflow.
    factors = _FACTORS if np.abs(theta[np.isfinite(theta)]).max(initial=0) < 1e30 else 1
    parts = np.pad(excess, ((0, 0), (-width % factors, 0))).reshape(series, factors, 1, -1)
    product = np.ones((*theta.shape, parts.shape[-1]))
    for part in range(factors):
        product *= 1 - theta[:, :, None] * parts[:, part]
    return np.asarray(np.log(product).sum(axis=2))
