"""The sum of a normal and an exponential time. `mu` is the mean of the sum."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import REAL, Distribution, Family, FamilyParameter, Shape, positive, scale, spread
from bayesd.families.gaussian import Gaussian
from bayesd.families.links import REAL_LINKS, Linked, log_diff_exp


@dataclass(frozen=True, eq=False)
class ExGaussian(Distribution):
    mu: Linked
    sigma: Linked
    beta: Linked

    @property
    def normal_part(self) -> Gaussian:
        return Gaussian(Linked(self.mu.value - self.beta.value), self.sigma)

    def log_density(self, y: Floats) -> Floats:
        return self._log_lag(y) - self.beta.log

    def log_tail(self, y: Floats, above: bool) -> Floats:
        normal = self.normal_part.log_tail(y, above)
        return np.logaddexp(normal, self._log_lag(y)) if above else log_diff_exp(normal, self._log_lag(y))

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        at_lower, at_upper = (
            np.where(np.isinf(y), 0, y) * np.exp(self._log_lag(y) - log_divisor) for y in (lower, upper)
        )
        delay = self.beta.value * np.exp(self.log_mass(lower, upper) - log_divisor)
        partial: Floats = (
            self.normal_part.partial_mean(lower, upper, log_divisor) + at_lower - at_upper + delay
        )
        return partial

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return self.normal_part.draw(rng, shape) + self.beta.value * rng.standard_exponential(shape)

    def _log_lag(self, y: Floats) -> Floats:
        """The log probability that the normal part is below y and the sum above it."""
        ratio = self.sigma.value / self.beta.value
        z = (y - self.mu.value + self.beta.value) / self.sigma.value
        # Scaled, the error function keeps its digits as beta goes to zero. It overflows far to the right.
        near = np.log(special.erfcx((ratio - z) * math.sqrt(0.5)) / 2) - z * z / 2
        return np.where(z - ratio < 9, near, ratio * (ratio / 2 - z))


EXGAUSSIAN = Family(
    "exgaussian",
    (
        FamilyParameter("mu", "mean", REAL_LINKS),
        scale("standard deviation of the normal part"),
        positive("beta", "mean of the exponential part", "gamma(1, 0.1)", "normal(1.7, 1.3)"),
    ),
    ExGaussian,
    REAL,
    lambda y: {"mu": float(y.mean()), "sigma": 0.7 * spread(y), "beta": 0.7 * spread(y)},
)
