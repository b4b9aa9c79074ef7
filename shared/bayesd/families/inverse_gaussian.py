"""The time that a drifting Brownian motion takes to reach a level. Its variance is mu³ / shape."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import POSITIVE, POSITIVE_MEAN, SHAPE, Distribution, Family, Shape, spread
from bayesd.families.gaussian import LOG_ROOT_TWO_PI
from bayesd.families.links import Linked, log_diff_exp


@dataclass(frozen=True, eq=False)
class InverseGaussian(Distribution):
    mu: Linked
    shape: Linked

    def log_density(self, y: Floats) -> Floats:
        misfit = self.shape.value * np.square(y / self.mu.value - 1) / y
        return 0.5 * (self.shape.log - misfit) + _log_constant(y)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        root, scale, mu = np.sqrt(np.maximum(y, 0)), np.sqrt(self.shape.value), self.mu.value
        z = scale * (root / mu - 1 / root)
        reflected = 2 * self.shape.value / mu + special.log_ndtr(-scale * (root / mu + 1 / root))
        if above:
            return log_diff_exp(special.log_ndtr(-z), reflected)
        return np.logaddexp(special.log_ndtr(z), reflected)

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        """Weighted by size, Y is distributed as mu² / Y."""
        low, high = (self.mu.value**2 / np.maximum(end, 0) for end in (upper, lower))
        return np.exp(self.mu.log + self.log_mass(low, high) - log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return rng.wald(self.mu.value, self.shape.value, shape)


def _log_constant(y: Floats) -> Floats:
    return -1.5 * np.log(y) - LOG_ROOT_TWO_PI


INVERSE_GAUSSIAN = Family(
    "inverse.gaussian",
    (replace(POSITIVE_MEAN, links=("1/mu^2", *POSITIVE_MEAN.links)), SHAPE),
    InverseGaussian,
    POSITIVE,
    lambda y: {"mu": float(y.mean()), "shape": float(y.mean()) ** 3 / spread(y) ** 2},
    stan_of="inverse_gaussian",
    stan_omits=_log_constant,
)
