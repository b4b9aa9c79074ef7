"""The Weibull distribution, by its mean and shape."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import POSITIVE, POSITIVE_MEAN, SHAPE, Distribution, Family, Shape, spread
from bayesd.families.gamma import Gamma
from bayesd.families.links import LINKS, Linked


@dataclass(frozen=True, eq=False)
class Weibull(Distribution):
    mu: Linked
    shape: Linked

    @cached_property
    def log_scale(self) -> Floats:
        return self.mu.log - special.gammaln(1 + 1 / self.shape.value)

    def log_density(self, y: Floats) -> Floats:
        log_hazard = self._log_hazard(y)
        return log_hazard - np.exp(log_hazard) + (self.shape.log - np.log(y))

    def log_tail(self, y: Floats, above: bool) -> Floats:
        below = Linked(self._log_hazard(y), LINKS["cloglog"])
        return below.log1m if above else below.log

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        order = Linked(1 + 1 / self.shape.value)
        hazards = np.exp(self._log_hazard(lower)), np.exp(self._log_hazard(upper))
        return np.exp(self.mu.log + Gamma(order, order).log_mass(*hazards) - log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return np.exp(self.log_scale + np.log(rng.standard_exponential(shape)) / self.shape.value)

    def _log_hazard(self, y: Floats) -> Floats:
        """The log of the hazard that has built up by y."""
        return self.shape.value * (np.log(np.maximum(y, 0)) - self.log_scale)


WEIBULL = Family(
    "weibull",
    (POSITIVE_MEAN, SHAPE),
    Weibull,
    POSITIVE,
    lambda y: {"mu": float(y.mean()), "shape": math.pi / math.sqrt(6) / spread(np.log(y))},
    stan_omits=lambda y: -np.log(y),
)
