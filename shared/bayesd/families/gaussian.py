"""The normal distribution."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import (
    BOUNDABLE,
    REAL,
    Distribution,
    Family,
    FamilyParameter,
    Shape,
    scale,
    spread,
)
from bayesd.families.links import PROBABILITY_LINKS, REAL_LINKS, Linked

LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
MEAN = FamilyParameter("mu", "mean", (*REAL_LINKS, *PROBABILITY_LINKS))


@dataclass(frozen=True, eq=False)
class Gaussian(Distribution):
    mu: Linked
    sigma: Linked

    def log_density(self, y: Floats) -> Floats:
        return np.square(y - self.mu.value) * (-0.5 / self.sigma.value**2) - (
            self.sigma.log + LOG_ROOT_TWO_PI
        )

    def log_tail(self, y: Floats, above: bool) -> Floats:
        return special.log_ndtr((self.mu.value - y if above else y - self.mu.value) / self.sigma.value)

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        fall = np.exp(self.log_density(lower) - log_divisor) - np.exp(self.log_density(upper) - log_divisor)
        partial: Floats = (
            self.mu.value * np.exp(self.log_mass(lower, upper) - log_divisor) + self.sigma.value**2 * fall
        )
        return partial

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return self.mu.value + self.sigma.value * rng.standard_normal(shape)


GAUSSIAN = Family(
    "gaussian",
    (MEAN, scale("standard deviation")),
    Gaussian,
    REAL,
    lambda y: {"mu": float(y.mean()), "sigma": spread(y)},
    additions=BOUNDABLE | {"se"},
    stan_omits=lambda y: -LOG_ROOT_TWO_PI,
)
