"""The covariance of a Gaussian process: at the points of the data, or over basis functions.

A Matérn kernel has the smoothness ν, and the exponentiated quadratic is its limit.
"""

import math
from functools import cached_property
from itertools import product
from typing import Any, Literal

import numpy as np

from bayesd.arrays import Floats
from bayesd.terms.structures import Kernel

KernelName = Literal["exp_quad", "matern52", "matern32", "exponential"]

SMOOTHNESS = {"exp_quad": math.inf, "matern52": 2.5, "matern32": 1.5, "exponential": 0.5}
JITTER = 1e-10
"""The share of an exact process's variance that each point has of its own, so that it can be factored."""

_LEAST_SD = 1e-100  # of a basis function, so that its coefficient can be standardised


class ExactKernel(Kernel):
    """Its columns are the process's values at distinct points."""

    sd_class = "sdgp"
    template = "terms/exact_process.stan"

    kind: Literal["exact"] = "exact"
    name: KernelName
    points: tuple[tuple[float, ...], ...]
    """Each is the farthest from those before it, which keeps Cholesky's factor stable."""
    appearances: tuple[int, ...]
    """The position among `points` of each element of brms's zgp."""

    @property
    def width(self) -> int:
        return len(self.points)

    @cached_property
    def coordinates(self) -> Floats:
        return np.array(self.points)

    def by_scale(self, points: Floats) -> list[Floats]:
        """The coordinates that each length scale is for. As in brms, their kernels are multiplied."""
        return np.split(points, len(self.parameters), axis=-1)

    def between(self, first: Floats, second: Floats, parameters: Floats) -> Floats:
        """The correlations, (..., first, second), of (points, dimensions) under (..., length scales)."""
        total = np.ones(())
        for at, (left, right) in enumerate(zip(self.by_scale(first), self.by_scale(second), strict=True)):
            distances = np.linalg.norm(left[:, None] - right, axis=2)
            total = total * _correlation(self.name, distances / parameters[..., at, None, None])
        return total

    def root(self, parameters: Floats, floor: float = 0) -> Floats:
        correlations = self.between(self.coordinates, self.coordinates, parameters)
        # A search may try a length scale that overflows, and one such matrix must not fail the others.
        correlations = np.nan_to_num(correlations) + (JITTER + floor) * np.eye(self.width)
        return np.asarray(np.linalg.cholesky(correlations), dtype=np.float64)

    def stan_data(self) -> dict[str, Any]:
        points = np.array(self.by_scale(self.coordinates))
        return {"D": points.shape[2], "points": points, "jitter": JITTER}


class SpectralKernel(Kernel):
    """Its columns are sines that vanish on a box around the data (Riutort-Mayol et al., 2023).

    Their coefficients are independent, and each has the spectral density at its frequency as its variance.
    """

    sd_class = "sdgp"
    template = "terms/spectral_process.stan"
    diagonal = True

    kind: Literal["spectral"] = "spectral"
    name: KernelName
    size: int
    """The number of sines in each dimension."""
    center: tuple[float, ...]
    reach: tuple[float, ...]
    """Half the box's width in each dimension."""

    @property
    def width(self) -> int:
        return int(self.size ** len(self.reach))

    @cached_property
    def frequencies(self) -> Floats:
        """(columns, dimensions). The first dimension changes fastest."""
        numbers = np.array(list(product(range(1, self.size + 1), repeat=len(self.reach))))[:, ::-1]
        return np.asarray(numbers * np.pi / (2 * np.array(self.reach)))

    def columns(self, points: Floats) -> Floats:
        columns = np.ones((len(points), self.width))
        for x, frequencies, center, reach in zip(
            points.T, self.frequencies.T, self.center, self.reach, strict=True
        ):
            columns *= np.sin(np.outer(x - center + reach, frequencies)) / math.sqrt(reach)
        return columns

    def sds(self, parameters: Floats) -> Floats:
        """Of the coefficients, (..., columns), from (..., length scales)."""
        dimensions, smoothness = len(self.reach), SMOOTHNESS[self.name]
        squares = parameters**2 @ self._squared_frequencies.T
        if self.name == "exp_quad":
            decay = squares / 2
        else:
            decay = (smoothness + dimensions / 2) * np.log1p(squares / (2 * smoothness))
        log_volume = dimensions * np.log(parameters).mean(axis=-1, keepdims=True)
        return np.asarray(np.exp((self._log_peak + log_volume - decay) / 2) + _LEAST_SD)

    def root(self, parameters: Floats, floor: float = 0) -> Floats:
        sds = self.sds(parameters)
        floored = np.hypot(sds, floor**0.5 * sds.max(axis=-1, keepdims=True))
        return np.asarray(floored[..., None] * np.eye(self.width))

    def stan_data(self) -> dict[str, Any]:
        data = {"D": len(self.reach), "frequencies": self._squared_frequencies, "log_peak": self._log_peak}
        return data | ({} if self.name == "exp_quad" else {"smoothness": SMOOTHNESS[self.name]})

    @property
    def _squared_frequencies(self) -> Floats:
        """(columns, length scales)."""
        return np.asarray((self.frequencies**2).reshape(self.width, len(self.parameters), -1).sum(axis=2))

    @property
    def _log_peak(self) -> float:
        """Of the spectral density at zero, under length scales of 1."""
        half, nu = len(self.reach) / 2, SMOOTHNESS[self.name]
        matern = (
            0 if self.name == "exp_quad" else math.lgamma(nu + half) - math.lgamma(nu) - half * math.log(nu)
        )
        return half * math.log(2 * math.pi) + matern


ProcessKernel = ExactKernel | SpectralKernel


def _correlation(name: KernelName, distance: Floats) -> Floats:
    if name == "exp_quad":
        return np.exp(-0.5 * distance**2)
    r = math.sqrt(2 * SMOOTHNESS[name]) * distance
    return np.asarray(np.exp(-r) * (1 if name == "exponential" else 1 + r + (name == "matern52") * r**2 / 3))
