"""Student's t distribution. With `nu` held at 1 it is Cauchy's."""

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
from bayesd.families.gaussian import MEAN
from bayesd.families.links import Linked
from bayesd.priors.domains import FROM_ZERO


@dataclass(frozen=True, eq=False)
class Student(Distribution):
    mu: Linked
    sigma: Linked
    nu: Linked

    def log_density(self, y: Floats) -> Floats:
        nu = self.nu.value
        log_height = -special.betaln(nu / 2, 0.5) - self.nu.log / 2 - self.sigma.log
        return log_height - (nu + 1) / 2 * self._log_distance(y)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        z = (y - self.mu.value) / self.sigma.value
        density: Floats = np.log(special.stdtr(self.nu.value, -z if above else z))
        return density

    def mean(self) -> Floats:
        return self.mu.value

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        nu = self.nu.value
        power = np.where(nu == 1, -1e-9, nu - 1) / 2  # Cauchy's is the limit
        at_lower, at_upper = (-power * self._log_distance(bound) for bound in (lower, upper))
        larger = np.maximum(at_lower, at_upper)
        fall = -np.expm1(-np.abs(at_lower - at_upper)) * np.sign(at_lower - at_upper)
        height = np.exp(self.log_density(self.mu.value) + larger - log_divisor) * self.sigma.value**2
        shift = np.where(at_lower == at_upper, 0, height * nu / (2 * power) * fall)
        return self.mu.value * np.exp(self.log_mass(lower, upper) - log_divisor) + shift

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return self.mu.value + self.sigma.value * rng.standard_t(self.nu.value, shape)

    def _log_distance(self, y: Floats) -> Floats:
        return np.log1p(np.square(y - self.mu.value) / (self.nu.value * self.sigma.value**2))


def _start(y: Floats) -> dict[str, float]:
    low, middle, high = np.quantile(y, [0.2, 0.5, 0.8])
    return {"mu": float(middle), "sigma": float(high - low) / 1.8 or spread(y), "nu": 8.0}


STUDENT = Family(
    "student",
    (
        MEAN,
        scale("scale"),
        FamilyParameter(
            "nu",
            "degrees of freedom",
            ("logm1", "identity"),
            "gamma(2, 0.1)",
            "normal(2.7, 0.8)",
            FROM_ZERO,
            default_lower=1,
        ),
    ),
    Student,
    REAL,
    _start,
    additions=BOUNDABLE | {"se"},
    stan_omits=lambda y: -np.log(np.pi) / 2,
)
