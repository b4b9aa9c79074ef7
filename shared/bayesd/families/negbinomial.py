"""Counts with variance mu + mu² / shape."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.families.family import BOUNDABLE, COUNT, COUNT_MEAN, Counts, Family, Shape, positive
from bayesd.families.gamma import Gamma
from bayesd.families.links import Linked, log1p_exp
from bayesd.families.poisson import POISSON, Poisson


@dataclass(frozen=True, eq=False)
class NegativeBinomial(Counts):
    mu: Linked
    shape: Linked

    def log_density(self, y: Floats) -> Floats:
        shape, log_ratio = self.shape.value, self.mu.log - self.shape.log
        return _log_ways(y, shape) + y * log_ratio - (y + shape) * log1p_exp(log_ratio)

    def tail(self, count: Floats, above: bool) -> Floats:
        mu, shape = self.mu.value, self.shape.value
        a, b, part = (count + 1, shape, mu) if above else (shape, count + 1, shape)
        return np.asarray(special.betainc(a, b, part / (mu + shape)), dtype=np.float64)

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        others = NegativeBinomial(self.mu.times(1 + 1 / self.shape.value), Linked(self.shape.value + 1))
        return np.exp(self.mu.log + others.log_mass(lower - 1, upper - 1) - log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return Poisson(Linked(Gamma(self.mu, self.shape).draw(rng, shape))).draw(rng, shape)


def _log_ways(y: Floats, shape: Floats) -> Floats:
    """log choose(y + shape - 1, y), through the beta function, which keeps its digits at a huge shape."""
    if y.ndim == 1 and len(y) > 1 and shape.shape[-1:] == (1,):
        counts, positions = np.unique(y, return_inverse=True)
        if len(counts) < len(y):  # counts repeat, and this is most of the cost
            return _log_ways(counts, shape)[..., positions]
    log_ways: Floats = -np.log(y + shape) - special.betaln(shape, y + 1)
    return log_ways


def _start(y: Floats) -> dict[str, float]:
    mean = POISSON.start(y)["mu"]
    return {"mu": mean, "shape": mean**2 / max(float(y.var()) - mean, mean**2 / 20)}


NEGBINOMIAL = Family(
    "negbinomial",
    (COUNT_MEAN, positive("shape", "inverse overdispersion", "inv_gamma(0.4, 0.3)")),
    NegativeBinomial,
    COUNT,
    _start,
    additions=BOUNDABLE | {"rate"},
    rate_scales=("mu", "shape"),
    by_distinct_count=True,
)
