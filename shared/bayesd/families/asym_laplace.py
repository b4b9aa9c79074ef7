"""The asymmetric Laplace distribution of quantile regression: an exponential on each side of a quantile."""

from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import (
    REAL,
    Distribution,
    Family,
    FamilyParameter,
    Shape,
    probability,
    scale,
    spread,
)
from bayesd.families.links import REAL_LINKS, Linked, log1m_exp


@dataclass(frozen=True, eq=False)
class AsymmetricLaplace(Distribution):
    mu: Linked
    sigma: Linked
    quantile: Linked

    def log_density(self, y: Floats) -> Floats:
        z, p = (y - self.mu.value) / self.sigma.value, self.quantile
        return p.log + p.log1m - self.sigma.log - z * (p.value - (z < 0))

    def log_tail(self, y: Floats, above: bool) -> Floats:
        z, p = (y - self.mu.value) / self.sigma.value, self.quantile
        outward = np.where(z < 0, p.log + (1 - p.value) * z, p.log1m - p.value * z)
        return np.where((z < 0) != above, outward, log1m_exp(outward))

    @property
    def _reaches(self) -> tuple[Floats, Floats]:
        """The mean distance from mu of the values below it, and of those above."""
        return self.sigma.value / (1 - self.quantile.value), self.sigma.value / self.quantile.value

    def mean(self) -> Floats:
        below, above = self._reaches
        return self.mu.value + above - below

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        def beyond(end: Floats, above: bool) -> Floats:
            """The integral from an end outwards, or from mu if the end is on the other side."""
            end = (np.maximum if above else np.minimum)(end, self.mu.value)
            mean = end + self._reaches[1] if above else end - self._reaches[0]
            return np.where(np.isinf(end), 0, mean * np.exp(self.log_tail(end, above) - log_divisor))

        below, above = beyond(upper, False) - beyond(lower, False), beyond(lower, True) - beyond(upper, True)
        return np.where(lower < self.mu.value, below, 0) + np.where(upper > self.mu.value, above, 0)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        below, above = self._reaches
        return self.mu.value + rng.exponential(above, shape) - rng.exponential(below, shape)


def _start(y: Floats) -> dict[str, float]:
    """From the skew and the variance."""
    deviation = spread(y)
    skew = float(np.mean(((y - y.mean()) / deviation) ** 3))
    p = float(np.clip(0.5 - skew / 7, 0.2, 0.8))
    sigma = deviation / float(np.hypot(1 / p, 1 / (1 - p)))
    return {"mu": float(np.quantile(y, p)), "sigma": sigma, "quantile": p}


ASYM_LAPLACE = Family(
    "asym_laplace",
    (
        FamilyParameter("mu", "quantile of the response", REAL_LINKS),
        scale("scale"),
        probability("quantile", "share of responses below mu"),
    ),
    AsymmetricLaplace,
    REAL,
    _start,
    smooth=False,
)
