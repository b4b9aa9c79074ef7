"""The skew-normal distribution, by its mean and standard deviation."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import BOUNDABLE, REAL, Distribution, Family, FamilyParameter, Shape, scale
from bayesd.families.gaussian import GAUSSIAN, MEAN, Gaussian
from bayesd.families.links import Linked

_HALF_NORMAL_MEAN = math.sqrt(2 / math.pi)


@dataclass(frozen=True, eq=False)
class SkewNormal(Distribution):
    mu: Linked
    sigma: Linked
    alpha: Linked

    @cached_property
    def delta(self) -> Floats:
        return self.alpha.value / np.hypot(1, self.alpha.value)

    @cached_property
    def unskewed(self) -> Gaussian:
        """The normal distribution with the same location, xi, and scale, omega."""
        omega = self.sigma.value / np.sqrt(1 - (_HALF_NORMAL_MEAN * self.delta) ** 2)
        return Gaussian(Linked(self.mu.value - omega * _HALF_NORMAL_MEAN * self.delta), Linked(omega))

    def log_density(self, y: Floats) -> Floats:
        return self.unskewed.log_density(y) + special.log_ndtr(self.alpha.value * self._z(y)) + math.log(2)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        sign = -1 if above else 1
        z = sign * self._z(y)
        return np.log(np.maximum(special.ndtr(z) - 2 * special.owens_t(z, sign * self.alpha.value), 0))

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        xi, omega = self.unskewed.mu.value, self.unskewed.sigma.value
        at_lower, at_upper = (
            np.exp(np.fmax(self.log_density(y), -np.inf) - log_divisor) for y in (lower, upper)
        )
        narrower = Gaussian(self.unskewed.mu, Linked(omega / np.hypot(1, self.alpha.value)))
        partial: Floats = (
            xi * np.exp(self.log_mass(lower, upper) - log_divisor)
            + (self.mu.value - xi) * np.exp(narrower.log_mass(lower, upper) - log_divisor)
            + omega**2 * (at_lower - at_upper)
        )
        return partial

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        folded, plain = np.abs(rng.standard_normal(shape)), rng.standard_normal(shape)
        z = self.delta * folded + plain / np.hypot(1, self.alpha.value)
        return self.unskewed.mu.value + self.unskewed.sigma.value * z

    def _z(self, y: Floats) -> Floats:
        return (y - self.unskewed.mu.value) / self.unskewed.sigma.value


def _start(y: Floats) -> dict[str, float]:
    """The density is flat in alpha at zero, so the start is on the side of the data's skew."""
    return GAUSSIAN.start(y) | {"alpha": math.copysign(1.5, np.mean((y - y.mean()) ** 3))}


SKEW_NORMAL = Family(
    "skew_normal",
    (
        MEAN,
        scale("standard deviation"),
        FamilyParameter(
            "alpha", "skew", ("identity", "log", "softplus", "squareplus"), "normal(0, 4)", "normal(0, 4)"
        ),
    ),
    SkewNormal,
    REAL,
    _start,
    additions=BOUNDABLE | {"se"},
    stan_omits=lambda y: np.log(2 / np.pi) / 2,
)
