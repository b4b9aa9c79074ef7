"""Link functions, and a parameter that remembers its link so that its logarithms keep their digits."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from bayesd.arrays import Bools, Floats
from bayesd.priors.domains import FROM_ZERO, UNIT

Curve = Callable[[Floats], Floats]


def log1m_exp(x: Floats) -> Floats:
    """log(1 - exp(x)), for x up to zero."""
    x = np.minimum(x, 0)
    return np.where(x > -math.log(2), np.log(-np.expm1(x)), np.log1p(-np.exp(x)))


def log_diff_exp(larger: Floats, smaller: Floats) -> Floats:
    """log(exp(larger) - exp(smaller)), and -inf where that is not positive."""
    return larger + np.log(-np.expm1(np.fmin(smaller - larger, 0)))


def log1p_exp(x: Floats) -> Floats:
    """log(1 + exp(x)). These calls use vector instructions, which `np.logaddexp` does not."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


@dataclass(frozen=True)
class Link:
    name: str
    forward: Curve
    inverse: Curve
    stan: str  # the inverse of {0}, perhaps with the functions of links.stan
    range: tuple[float, float] = (-math.inf, math.inf)  # of the inverse
    log_inverse: Curve | None = None  # where log(inverse(x)) would lose digits or time
    log1m_inverse: Curve | None = None
    symmetric: bool = False  # 1 - inverse(x) = inverse(-x)


def _log_expit(x: Floats) -> Floats:
    return -log1p_exp(-x)


def _approximate_probit(x: Floats) -> Floats:
    """The log odds of Stan's Phi_approx."""
    return x * (1.5976 + 0.07056 * x * x)


def _root_of_approximate_probit(p: Floats) -> Floats:
    scale = math.sqrt(1.5976 / 0.07056 / 3)
    return 2 * scale * np.sinh(np.arcsinh(special.logit(p) * 1.5 / 1.5976 / scale) / 3)


def _inverse_softplus(y: Floats) -> Floats:
    return y + np.log(-np.expm1(-y))


def _log_inverse_cloglog(x: Floats) -> Floats:
    return np.where(x < -40, x, log1m_exp(-np.exp(x)))


LINKS = {
    link.name: link
    for link in (
        Link("identity", lambda y: y, lambda x: x, "{0}"),
        Link("log", np.log, np.exp, "exp({0})", FROM_ZERO, lambda x: x, lambda x: np.log(-np.expm1(x))),
        Link("logit", special.logit, special.expit, "inv_logit({0})", UNIT, _log_expit, symmetric=True),
        Link(
            "probit", special.ndtri, special.ndtr, "inv_probit({0})", UNIT, special.log_ndtr, symmetric=True
        ),
        Link(
            "probit_approx",
            _root_of_approximate_probit,
            lambda x: special.expit(_approximate_probit(x)),
            "inv_probit_approx({0})",
            UNIT,
            lambda x: _log_expit(_approximate_probit(x)),
            symmetric=True,
        ),
        Link(
            "cloglog",
            lambda y: np.log(-np.log1p(-y)),
            lambda x: -np.expm1(-np.exp(x)),
            "inverse_cloglog({0})",
            UNIT,
            _log_inverse_cloglog,
            lambda x: -np.exp(x),
        ),
        Link(
            "cauchit",
            lambda y: -1 / np.tan(np.pi * y),
            lambda x: np.arctan2(1, -x) / np.pi,
            "inv_cauchit({0})",
            UNIT,
            symmetric=True,
        ),
        Link("inverse", lambda y: 1 / y, lambda x: 1 / x, "inv({0})"),
        Link("1/mu^2", lambda y: y**-2.0, lambda x: 1 / np.sqrt(x), "inv(sqrt({0}))", FROM_ZERO),
        Link("tan_half", lambda y: np.tan(y / 2), lambda x: 2 * np.arctan(x), "2 * atan({0})"),
        Link("sqrt", np.sqrt, np.square, "square({0})", FROM_ZERO),
        Link("softplus", _inverse_softplus, log1p_exp, "log1p_exp({0})", FROM_ZERO),
        Link(
            "squareplus",
            lambda y: y - 1 / y,
            lambda x: np.exp(np.arcsinh(x / 2)),
            "exp(asinh(0.5 * {0}))",
            FROM_ZERO,
        ),
        Link("logm1", lambda y: np.log(y - 1), lambda x: np.exp(x) + 1, "exp({0}) + 1", (1, math.inf)),
    )
}
IDENTITY = LINKS["identity"]

PROBABILITY_LINKS = ("logit", "probit", "probit_approx", "cloglog", "cauchit")
LATENT_VARIANCES = {"logit": math.pi**2 / 3, "probit": 1.0, "probit_approx": 1.0, "cloglog": math.pi**2 / 6}
"""Of the distribution whose distribution function is the inverse link."""
POSITIVE_LINKS = ("log", "identity", "softplus", "squareplus")
REAL_LINKS = ("identity", "log", "inverse", "softplus", "squareplus")


@dataclass(frozen=True, eq=False)
class Linked:
    """Values of a parameter, held on the scale of its link."""

    raw: Floats
    link: Link = IDENTITY

    @cached_property
    def value(self) -> Floats:
        return self.link.inverse(self.raw)

    @cached_property
    def log(self) -> Floats:
        return self.link.log_inverse(self.raw) if self.link.log_inverse else np.log(self.value)

    @cached_property
    def log1m(self) -> Floats:
        """log(1 - value)."""
        if self.link.symmetric:
            return Linked(-self.raw, self.link).log
        return self.link.log1m_inverse(self.raw) if self.link.log1m_inverse else np.log1p(-self.value)

    def log_chance(self, happened: Bools) -> Floats:
        """The log probability of what happened, where the value is the probability of True."""
        if self.link.symmetric:
            return Linked(self.raw * np.where(happened, 1.0, -1.0), self.link).log
        return np.where(happened, self.log, self.log1m)

    def times(self, factor: Floats) -> "Linked":
        if self.link.name == "log":
            return Linked(self.raw + np.log(factor), self.link)
        return Linked(self.value * factor)
