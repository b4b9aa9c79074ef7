"""Expected log predictive density from pointwise log-likelihoods: PSIS-LOO, WAIC and stacking."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.stats.convergence import effective_size, split_chains
from bayesd.stats.psis import smooth_tails, tail_lengths

_DEEPEST = 700  # a wider range of log-likelihoods underflows, and its weights must come from the logs
_STACKING_TOLERANCE = 1e-10
_STACKING_STEPS = 200


@dataclass(frozen=True)
class PointwiseElpd:
    """Each is (rows,)."""

    lpd: Floats  # of the row under the posterior that has seen it
    loo: Floats
    waic: Floats
    pareto_k: Floats
    effective_draws: Floats  # behind `loo`
    monte_carlo_variance: Floats  # of `loo`


def pointwise_elpd(log_likelihood: Floats, chains: int) -> PointwiseElpd:
    """From (draws, rows), with the draws of each chain together and in order."""
    values = np.array(log_likelihood.T, order="C")
    draws = values.shape[1]
    with np.errstate(all="ignore"):
        highest = values.max(axis=1)
        values -= highest[:, None]
        depth = -values.min(axis=1)
        likelihood = np.exp(values)
        lpd = np.log(likelihood.mean(axis=1)) + highest
        efficiency = relative_efficiency(likelihood.T, chains)
        penalty = (np.vecdot(values, values) - values.sum(axis=1) ** 2 / draws) / np.float64(draws - 1)

        # A raw weight is 1 / likelihood, so weight × likelihood is the same for all draws outside the tail.
        weights = np.divide(np.exp(-depth)[:, None], likelihood, out=likelihood)
        deep = ~(depth < _DEEPEST)
        deep_logs = np.sort(-values[deep] - depth[deep, None], axis=1)
        weights[deep] = np.exp(deep_logs)
        lengths = tail_lengths(draws, efficiency)
        body = draws - int(lengths.max())
        start = max(0, body - 1)
        weights.partition(start, axis=1)
        weights[:, start:].sort(axis=1)
        tails, pareto_k = smooth_tails(weights[:, start:], lengths, depth == 0)
        raw_logs = np.log(weights[:, body:])
        raw_logs[deep] = deep_logs[:, body:]
        log_gain = np.where(tails == weights[:, body:], 0, np.log(tails) - raw_logs)
        weights[:, body:] = tails
        most = np.maximum(log_gain.max(axis=1), 0)
        gain, level = np.exp(log_gain - most[:, None]), np.exp(-most)
        total_gain, total = body * level + gain.sum(axis=1), weights.sum(axis=1)
        loo = highest - depth + most + np.log(total_gain / total)

        squares = np.vecdot(weights, weights) / total**2
        cross = (level * weights[:, :body].sum(axis=1) + np.vecdot(gain, tails)) / (total * total_gain)
        spread = (body * level**2 + np.vecdot(gain, gain)) / total_gain**2 - 2 * cross + squares
    return PointwiseElpd(
        lpd, loo, lpd - penalty, pareto_k, efficiency / squares, np.log1p(np.maximum(spread, 0) / efficiency)
    )


def relative_efficiency(values: Floats, chains: int) -> Floats:
    """The effective sample size of each column of (draws, rows), as a share of the draws; 1 if unknown."""
    draws, rows = values.shape
    share = effective_size(split_chains(values.T.reshape(rows, chains, -1))) / draws
    return np.where(np.isfinite(share), share, 1.0)


def joined(blocks: Iterable[PointwiseElpd]) -> PointwiseElpd:
    parts = list(blocks)
    return PointwiseElpd(
        *(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(PointwiseElpd))
    )


def total_and_error(pointwise: Floats, counts: Ints | None = None) -> tuple[float, float]:
    """The sum, with each value `counts` times, and its standard error, which is NaN for a single value."""
    times = np.ones(len(pointwise)) if counts is None else counts.astype(np.float64)
    with np.errstate(all="ignore"):
        total, size = times @ pointwise, times.sum()
        variance = times @ (pointwise - total / size) ** 2 / (size - 1)
        return float(total), float(np.sqrt(size * variance))


def stacking_weights(elpd: Floats, counts: Ints | None = None) -> Floats:
    """The mixture of models that predicts best (Yao et al. 2018), from pointwise elpd (rows, models).

    Over w ≥ 0, the maximum of mean log(density · w) − Σ w lies on the simplex. Newton's method follows it
    as a barrier at w = 0 is lowered; the problem is concave, so there is no start or seed to choose.
    """
    density = np.exp(elpd - elpd.max(axis=1, keepdims=True))
    rows, models = density.shape
    times = np.ones(rows) if counts is None else counts / counts.mean()
    weights, barrier = np.full(models, 1 / models), 1.0
    for _ in range(_STACKING_STEPS):
        shares = density * weights / (density @ weights)[:, None]
        gradient = times @ shares - rows * weights + barrier
        step = np.linalg.solve((shares.T * times) @ shares + barrier * np.eye(models), gradient)
        weights = weights * (1 + step / (1 + np.abs(step).max()))
        if np.abs(step).max() < 0.1:
            if barrier < _STACKING_TOLERANCE * rows:
                break
            barrier /= 10
    return np.asarray(weights / weights.sum())
