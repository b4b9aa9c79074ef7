"""A lognormal time that begins after a delay."""

from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import POSITIVE, Distribution, Family, FamilyParameter, Shape, positive, scale
from bayesd.families.gaussian import LOG_ROOT_TWO_PI
from bayesd.families.links import Linked
from bayesd.families.lognormal import LOGNORMAL, Lognormal


@dataclass(frozen=True, eq=False)
class ShiftedLognormal(Distribution):
    mu: Linked
    sigma: Linked
    ndt: Linked

    @property
    def unshifted(self) -> Lognormal:
        return Lognormal(self.mu, self.sigma)

    def log_density(self, y: Floats) -> Floats:
        return self.unshifted.log_density(y - self.ndt.value)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        return self.unshifted.log_tail(y - self.ndt.value, above)

    def mean(self) -> Floats:
        return self.unshifted.mean() + self.ndt.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        ndt = self.ndt.value
        delay = ndt * np.exp(self.log_mass(lower, upper) - log_divisor)
        return delay + self.unshifted.partial_mean(lower - ndt, upper - ndt, log_divisor)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return self.unshifted.draw(rng, shape) + self.ndt.value


NON_DECISION_TIME = positive("ndt", "shift, or non-decision time", "uniform(0, {least})", "flat")
SHIFTED_LOGNORMAL = Family(
    "shifted_lognormal",
    (
        FamilyParameter("mu", "mean of log(y - ndt)", ("identity", "inverse")),
        scale("standard deviation of log(y - ndt)"),
        NON_DECISION_TIME,
    ),
    ShiftedLognormal,
    POSITIVE,
    lambda y: LOGNORMAL.start(y - y.min() / 2) | {"ndt": float(y.min()) / 2},
    log_scale=True,
    stan_omits=lambda y: -LOG_ROOT_TWO_PI,
)
