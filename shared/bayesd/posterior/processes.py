"""A Gaussian process's draws at new points, and as the standard normals that brms samples."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from bayesd.arrays import Floats
from bayesd.cost import expect, expect_numbers
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.posterior.sampled import SampledFit
from bayesd.terms.kernels import JITTER, SMOOTHNESS, ExactKernel, SpectralKernel

_WAVES = 128
_SECONDS_A_VALUE = 2e-8  # of a kernel or a wave, at one point under one draw
_BRMS_JITTER, _ROUNDING = 1e-12, 1e-15


@dataclass(frozen=True, eq=False)
class Paths:
    """For each draw, one whole function through its sampled values (Wilson et al., 2020).

    A function from the prior, made of random waves, is corrected by regression on what it misses of those
    values. Its mean and covariance are exact, and any rows that are asked about lie on the same function.
    """

    kernel: ExactKernel
    scales: Floats  # (draws, length scales)
    frequencies: Floats  # (draws, waves, dimensions)
    phases: Floats  # (draws, waves)
    amplitudes: Floats  # (draws, waves)
    weights: Floats  # of the regression, (draws, points)

    @classmethod
    def of(cls, kernel: ExactKernel, sd: Floats, scales: Floats, sampled: Floats, seed: int) -> Self:
        """`sampled` is (draws, points)."""
        rng, (draws, size), dimensions = np.random.default_rng(seed), sampled.shape, len(kernel.points[0])
        expect(seconds=draws * size * (size + _WAVES + size**2 / 500) * _SECONDS_A_VALUE)
        expect_numbers(draws * (_WAVES * (dimensions + 2) + size))
        spread = np.ones((draws, _WAVES, 1)) / scales[:, None]
        if math.isfinite(degrees := 2 * SMOOTHNESS[kernel.name]):  # a Matérn spectrum is Student's t
            spread /= np.sqrt(rng.chisquare(degrees, spread.shape) / degrees)
        paths = cls(
            kernel,
            scales,
            spread * rng.standard_normal((draws, _WAVES, dimensions)),
            rng.uniform(0, 2 * np.pi, (draws, _WAVES)),
            sd[:, None] * math.sqrt(2 / _WAVES) * rng.standard_normal((draws, _WAVES)),
            sampled - sd[:, None] * math.sqrt(JITTER) * rng.standard_normal((draws, size)),
        )
        for draw, own in enumerate(paths.weights):
            missed = own - paths._prior(draw, kernel.coordinates)
            own[:] = linalg.cho_solve((kernel.root(scales[draw]), True), missed, check_finite=False)
        return paths

    def at(self, points: Floats) -> Floats:
        """(points, draws)."""
        draws, size = self.weights.shape
        expect(seconds=draws * len(points) * (size + _WAVES) * _SECONDS_A_VALUE)
        parts = []
        for own in np.array_split(np.arange(draws), 1 + draws * len(points) * (size + _WAVES) // 2**18):
            between = self.kernel.between(points, self.kernel.coordinates, self.scales[own])
            parts.append(self._prior(own, points) + np.vecdot(between, self.weights[own, None]))
        return np.concatenate(parts).T

    def _prior(self, draws: int | np.ndarray, points: Floats) -> Floats:
        waves = np.cos(points @ self.frequencies[draws].mT + self.phases[draws][..., None, :])
        return np.asarray(np.vecdot(waves, self.amplitudes[draws][..., None, :]))


def values_elsewhere(fit: SampledFit, position: int, term: GroupTerm, points: Floats) -> Floats:
    """What an exact process adds to the rows of `ProcessRows.points`: (rows, draws)."""
    added = np.zeros((len(points), fit.size))
    if (own := points[:, 0] != 0).any():
        kernel = term.kernel
        assert isinstance(kernel, ExactKernel)
        paths = fit.remember(
            (Paths, position), lambda: Paths.of(kernel, *_draws(fit, position, term), position)
        )
        distinct, among = np.unique(points[own, 1:], axis=0, return_inverse=True)
        added[own] = points[own, :1] * paths.at(distinct)[among.ravel()]
    return added


@np.errstate(divide="ignore", invalid="ignore")
def standard_draws(fit: SampledFit, position: int, term: GroupTerm) -> tuple[str, Floats]:
    """The name and the draws, (draws, elements), of the zgp from which brms would make the same process."""
    (sd, scales, sampled), kernel = _draws(fit, position, term), term.kernel
    if isinstance(kernel, SpectralKernel):
        standard = sampled / kernel.sds(scales)
    else:
        assert isinstance(kernel, ExactKernel)
        size = len(kernel.appearances)
        expect(seconds=2 * len(sd) * size**2 * (1 + size / 500) * _SECONDS_A_VALUE)
        standard = np.array([_whitened(kernel, *each) for each in zip(sd, scales, sampled, strict=True)])
    return "z" + term.group.removeprefix("r"), np.nan_to_num(standard / sd[:, None])


def _whitened(kernel: ExactKernel, sd: float, scales: Floats, sampled: Floats) -> Floats:
    """L⁻¹ f, where L is brms's factor of the covariance K.

    Beside a large variance, brms's jitter is lost in rounding, which that would magnify. Then it is L' K⁻¹ f
    with our own jitter, which gives f back to 1e-5 of its SD.
    """
    order, own = np.array(kernel.appearances), _BRMS_JITTER / sd**2
    correlations = kernel.between(kernel.coordinates, kernel.coordinates, scales)
    repeated, identity = correlations[np.ix_(order, order)], np.eye(len(order))
    try:
        root = np.linalg.cholesky(repeated + own * identity)
    except np.linalg.LinAlgError:
        root, own = np.linalg.cholesky(repeated + JITTER * identity), 0
    if own > _ROUNDING * math.sqrt(len(order)):
        return np.asarray(linalg.solve_triangular(root, sampled[order], lower=True, check_finite=False))
    factor = linalg.cho_factor(correlations + JITTER * np.eye(kernel.width), check_finite=False)
    weights = np.zeros(len(order))
    weights[np.unique(order, return_index=True)[1]] = linalg.cho_solve(factor, sampled, check_finite=False)
    return np.asarray(weights @ root)


def _draws(fit: SampledFit, position: int, term: GroupTerm) -> tuple[Floats, Floats, Floats]:
    """The SD, the length scales and the sampled values, each with draws along its first axis."""
    assert term.kernel
    scales = np.column_stack([fit.values[name] for name in term.kernel.parameters])
    return fit.values[term.columns[0].sd], scales, fit.draws.group_effects[position].reshape(fit.size, -1)
