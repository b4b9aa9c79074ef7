"""A response whose logarithm is normal."""

from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import POSITIVE, Distribution, Family, FamilyParameter, Shape, scale, spread
from bayesd.families.gaussian import LOG_ROOT_TWO_PI, Gaussian
from bayesd.families.links import Linked


@dataclass(frozen=True, eq=False)
class Lognormal(Distribution):
    mu: Linked
    sigma: Linked

    def log_density(self, y: Floats) -> Floats:
        log_y = np.log(y)
        return Gaussian(self.mu, self.sigma).log_density(log_y) - log_y

    def log_tail(self, y: Floats, above: bool) -> Floats:
        return Gaussian(self.mu, self.sigma).log_tail(np.log(np.maximum(y, 0)), above)

    def mean(self) -> Floats:
        return np.exp(self.mu.value + self.sigma.value**2 / 2)

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        weighted_by_size = Lognormal(Linked(self.mu.value + self.sigma.value**2), self.sigma)
        return self.mean() * np.exp(weighted_by_size.log_mass(lower, upper) - log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return np.exp(Gaussian(self.mu, self.sigma).draw(rng, shape))


LOGNORMAL = Family(
    "lognormal",
    (FamilyParameter("mu", "mean of log(y)", ("identity", "inverse")), scale("standard deviation of log(y)")),
    Lognormal,
    POSITIVE,
    lambda y: {"mu": float(np.log(y).mean()), "sigma": spread(np.log(y))},
    log_scale=True,
    stan_of="gaussian",
    stan_omits=lambda y: -LOG_ROOT_TWO_PI - np.log(y),
)
