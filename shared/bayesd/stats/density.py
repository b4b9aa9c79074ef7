"""Kernel density estimates, for drawing."""

import math

import numpy as np

from bayesd.arrays import Floats

_BINS = 1024
_REACH = 4  # bandwidths, beyond which a sample adds nothing that could be seen


def kernel_density(
    samples: Floats,
    grid: Floats,
    lower: float = -math.inf,
    upper: float = math.inf,
    weights: Floats | None = None,
) -> Floats:
    """The density of each run of (..., samples) at the ascending `grid`: (..., points).

    It has R's default bandwidth, but no less than the grid can show. Mass that would spill over a bound is
    reflected back. Samples that are off the grid or not finite still count in the total.
    """
    runs = samples.reshape(-1, samples.shape[-1])
    shares = np.ones(runs.shape[1]) if weights is None else weights
    densities = np.array([_density(run, shares / shares.sum(), grid, lower, upper) for run in runs])
    return densities.reshape(*samples.shape[:-1], len(grid))


def _density(samples: Floats, shares: Floats, grid: Floats, lower: float, upper: float) -> Floats:
    finite, shares = samples[kept := np.isfinite(samples)], shares[kept]
    step = (grid[-1] - grid[0]) / max(1, len(grid) - 1)
    if not len(finite) or not 0 < (width := max(_bandwidth(finite), step / 2)) < math.inf:
        return np.zeros(len(grid))
    bins, spacing = np.linspace(grid[0] - _REACH * width, grid[-1] + _REACH * width, _BINS, retstep=True)
    mirrored = np.concatenate([finite, *(2 * end - finite for end in (lower, upper) if math.isfinite(end))])
    inside = (mirrored >= bins[0]) & (mirrored < bins[-1])
    positions, shares = (mirrored[inside] - bins[0]) / spacing, np.resize(shares, len(mirrored))[inside]
    below = np.minimum(positions.astype(np.int64), _BINS - 2)
    above = shares * (positions - below)
    counts = np.bincount(below, shares - above, _BINS) + np.bincount(below + 1, above, _BINS)
    reach = min(math.ceil(_REACH * width / spacing), _BINS // 2 - 1)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * spacing / width) ** 2)
    smoothed = np.convolve(counts, kernel, "same") / (kernel.sum() * spacing)
    return np.where((grid < lower) | (grid > upper), 0, np.interp(grid, bins, smoothed))


@np.errstate(over="ignore", invalid="ignore")
def _bandwidth(samples: Floats) -> float:
    """Silverman's rule of thumb."""
    spread = float(samples.std(ddof=min(1, len(samples) - 1)))
    first, third = np.quantile(samples, [0.25, 0.75])
    return float(0.9 * np.fmin(spread, (third - first) / 1.34 or spread) * len(samples) ** -0.2)
