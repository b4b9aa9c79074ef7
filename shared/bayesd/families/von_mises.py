"""Angles in radians, around a mean direction."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import Distribution, Family, FamilyParameter, Shape, Support, positive
from bayesd.families.links import Linked

_TURN = 2 * math.pi
_NODES = 48
_REACH = 40.0  # in log density below the peak, beyond which there is no mass to speak of


@dataclass(frozen=True, eq=False)
class VonMises(Distribution):
    mu: Linked
    kappa: Linked

    def log_density(self, y: Floats) -> Floats:
        kappa = self.kappa.value
        return -2 * kappa * np.square(np.sin((y - self.mu.value) / 2)) - np.log(_TURN * special.i0e(kappa))

    def log_tail(self, y: Floats, above: bool) -> Floats:
        """The circle is cut at ±π, wherever mu lies."""
        from scipy.stats import vonmises  # slow to import, and few models need it

        at_y, at_end = (  # each further turn adds 1
            vonmises.cdf(angle - self.mu.value, self.kappa.value)
            for angle in (np.clip(y, -math.pi, math.pi), math.pi if above else -math.pi)
        )
        return np.asarray(np.log(np.maximum(at_end - at_y if above else at_y - at_end, 0)))

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        """By quadrature around the peak, and around its images a turn to either side."""
        reach = np.arccos(np.maximum(1 - _REACH / self.kappa.value, -1))
        peak = (self.mu.value + math.pi) % _TURN - math.pi
        total = np.zeros(1)
        for center in (peak - _TURN, peak, peak + _TURN):
            low = np.maximum(center - reach, np.maximum(lower, -math.pi))
            half = np.maximum(np.minimum(center + reach, np.minimum(upper, math.pi)) - low, 0) / 2
            for node, weight in zip(*np.polynomial.legendre.leggauss(_NODES), strict=True):
                y = low + half * (node + 1)
                total = total + weight * half * y * np.exp(self.log_density(y) - log_divisor)
        return total

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return rng.vonmises(self.mu.value, self.kappa.value, shape)


def _start(y: Floats) -> dict[str, float]:
    resultant = np.exp(1j * y).mean()
    length = float(np.clip(abs(resultant), 0.05, 1 - 1e-9))
    return {"mu": float(np.angle(resultant)), "kappa": length * (2 - length**2) / (1 - length**2)}


VON_MISES = Family(
    "von_mises",
    (
        FamilyParameter("mu", "mean direction", ("tan_half", "identity")),
        positive("kappa", "concentration", "gamma(2, 0.01)", "normal(5, 0.8)"),
    ),
    VonMises,
    Support("radians from -π to π", lambda y: np.abs(y) <= math.pi, (-math.pi, math.pi)),
    _start,
    stan_omits=lambda y: -math.log(_TURN),
)
