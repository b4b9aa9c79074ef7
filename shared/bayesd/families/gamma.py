"""The gamma distribution, by its mean and shape."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import POSITIVE, POSITIVE_MEAN, SHAPE, Distribution, Family, Shape, spread
from bayesd.families.links import Linked


@dataclass(frozen=True, eq=False)
class Gamma(Distribution):
    mu: Linked
    shape: Linked

    def log_density(self, y: Floats) -> Floats:
        shape, log_y = self.shape.value, np.log(y)
        constant = shape * self.shape.log - special.gammaln(shape)
        return shape * (log_y - self.mu.log - y / self.mu.value) + constant - log_y

    def log_tail(self, y: Floats, above: bool) -> Floats:
        tail = special.gammaincc if above else special.gammainc
        density: Floats = np.log(tail(self.shape.value, np.maximum(y, 0) * self.shape.value / self.mu.value))
        return density

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        weighted_by_size = Gamma(self.mu.times(1 + 1 / self.shape.value), Linked(self.shape.value + 1))
        return np.exp(self.mu.log + weighted_by_size.log_mass(lower, upper) - log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return rng.standard_gamma(self.shape.value, shape) * self.mu.value / self.shape.value


GAMMA = Family(
    "gamma",
    (POSITIVE_MEAN, SHAPE),
    Gamma,
    POSITIVE,
    lambda y: {"mu": float(y.mean()), "shape": (float(y.mean()) / spread(y)) ** 2},
    stan_omits=lambda y: -np.log(y),
)
