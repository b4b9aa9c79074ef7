"""The beta distribution, by its mean and precision."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import PRECISION, PROPORTION, SUCCESS, Distribution, Family, Shape, spread
from bayesd.families.links import Linked


@dataclass(frozen=True, eq=False)
class Beta(Distribution):
    mu: Linked
    phi: Linked

    @property
    def shapes(self) -> tuple[Floats, Floats]:
        return np.exp(self.mu.log + self.phi.log), np.exp(self.mu.log1m + self.phi.log)

    @property
    def weighted_by_size(self) -> "Beta":
        phi = self.phi.value + 1
        return Beta(Linked((self.shapes[0] + 1) / phi), Linked(phi))

    def log_density(self, y: Floats) -> Floats:
        a, b = self.shapes
        log_area = special.gammaln(a) + special.gammaln(b) - special.gammaln(self.phi.value)
        return (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - log_area

    def log_tail(self, y: Floats, above: bool) -> Floats:
        (a, b), y = self.shapes, np.clip(y, 0, 1)
        return np.log(special.betainc(b, a, 1 - y) if above else special.betainc(a, b, y))

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        return np.exp(self.mu.log + self.weighted_by_size.log_mass(lower, upper) - log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        # Small shapes give draws that round to 0 or 1, which the family cannot have.
        a, b = np.maximum(np.broadcast_arrays(*self.shapes), 1e-300)
        return np.clip(rng.beta(a, b, shape), 1e-300, 1 - 2**-53)


def _start(y: Floats) -> dict[str, float]:
    mean = float(y.mean())
    return {"mu": mean, "phi": max(mean * (1 - mean) / spread(y) ** 2 - 1, 0.5)}


BETA = Family(
    "beta",
    (replace(SUCCESS, meaning="mean"), PRECISION),
    Beta,
    PROPORTION,
    _start,
    stan_omits=lambda y: -np.log(y * (1 - y)),
)
