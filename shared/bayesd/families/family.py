"""What a family declares: its parameters, the responses that it allows, and its distribution."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.families.links import POSITIVE_LINKS, PROBABILITY_LINKS, Linked, log_diff_exp
from bayesd.priors.domains import FROM_ZERO, UNIT
from bayesd.records import Record

Shape = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Distribution(ABC):
    """The distribution of a response. Its fields, and the arguments of its methods, broadcast together.

    Callers silence floating-point warnings, and read a NaN density, from an invalid parameter, as zero.
    """

    @property
    def discrete(self) -> bool:
        return False

    @abstractmethod
    def log_density(self, y: Floats) -> Floats:
        """Normalised, for y within the family's support."""

    @abstractmethod
    def log_tail(self, y: Floats, above: bool) -> Floats:
        """log P(Y > y) if `above`, or else log P(Y <= y), for any y: infinite, or outside the support."""

    @abstractmethod
    def mean(self) -> Floats: ...

    @abstractmethod
    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats: ...

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        """The integral of y over (lower, upper], divided so that it stays finite far out in a tail."""
        raise NotImplementedError("only the families that can be truncated need this")

    def log_mass(self, lower: Floats, upper: Floats) -> Floats:
        """log P(lower < Y <= upper), from the tail in which the difference keeps its digits."""
        if np.isneginf(lower).all():
            return self.log_tail(upper, above=False)
        above_lower = self.log_tail(lower, above=True)
        if np.isposinf(upper).all():
            return above_lower
        return np.where(
            above_lower < -math.log(2),
            log_diff_exp(above_lower, self.log_tail(upper, above=True)),
            log_diff_exp(self.log_tail(upper, above=False), self.log_tail(lower, above=False)),
        )

    def select(self, cells: Bools) -> Self:
        """The distributions of the chosen cells, as a vector."""
        return replace(self, **{each.name: _select(getattr(self, each.name), cells) for each in fields(self)})


@dataclass(frozen=True, eq=False)
class Counts(Distribution):
    """A distribution on the whole numbers from zero."""

    @property
    def discrete(self) -> bool:
        return True

    @abstractmethod
    def tail(self, count: Floats, above: bool) -> Floats:
        """P(Y > count) or P(Y <= count), for a finite count from zero."""

    def log_tail(self, y: Floats, above: bool) -> Floats:
        inside = (y >= 0) & np.isfinite(y)
        return np.log(np.where(inside, self.tail(np.where(inside, np.floor(y), 0), above), (y < 0) == above))


def _select(value: Any, cells: Bools) -> Any:
    match value:
        case Distribution():
            return value.select(cells)
        case Linked():
            return Linked(_select(value.raw, cells), value.link)
        case tuple():
            return tuple(_select(each, cells) for each in value)
        case Record():
            return value
    return np.broadcast_to(value, cells.shape)[cells]


@dataclass(frozen=True)
class FamilyParameter:
    """A distributional parameter. In a default prior, `{scale}` and `{least}` are taken from the response."""

    name: str
    meaning: str
    links: tuple[str, ...]  # the first is the default
    prior: str = "flat"  # when it has no formula
    intercept_prior: str = "student_t(3, 0, 2.5)"  # when it has one, under any link but identity
    domain: tuple[float, float] = (-math.inf, math.inf)
    default_lower: float = -math.inf
    fixed: float | None = None  # where it is held unless it has a formula or a prior


def positive(
    name: str, meaning: str, prior: str, intercept_prior: str = "student_t(3, 0, 2.5)"
) -> FamilyParameter:
    return FamilyParameter(name, meaning, POSITIVE_LINKS, prior, intercept_prior, FROM_ZERO)


def probability(name: str, meaning: str) -> FamilyParameter:
    return FamilyParameter(name, meaning, ("logit", "identity"), "beta(1, 1)", "logistic(0, 1)", UNIT)


def scale(meaning: str) -> FamilyParameter:
    return positive("sigma", meaning, "student_t(3, 0, {scale})", "student_t(3, 0, {scale})")


POSITIVE_MEAN = FamilyParameter("mu", "mean", (*POSITIVE_LINKS, "inverse"), domain=FROM_ZERO)
COUNT_MEAN = FamilyParameter("mu", "mean", (*POSITIVE_LINKS, "sqrt"), domain=FROM_ZERO)
SUCCESS = FamilyParameter(
    "mu", "probability of success", (*PROBABILITY_LINKS, "identity", "log"), domain=UNIT
)
SHAPE = positive("shape", "shape", "gamma(0.01, 0.01)")
PRECISION = positive("phi", "precision", "gamma(0.01, 0.01)")


@dataclass(frozen=True)
class Support:
    """The numbers that a response can be."""

    description: str
    holds: Callable[[Floats], Bools]
    ends: tuple[float, float] = FROM_ZERO
    discrete: bool = False


REAL = Support("any number", np.isfinite, (-math.inf, math.inf))
POSITIVE = Support("numbers above 0", lambda y: y > 0)
COUNT = Support("whole numbers from 0", lambda y: (y >= 0) & (y == np.floor(y)), discrete=True)
PROPORTION = Support("numbers strictly between 0 and 1", lambda y: (y > 0) & (y < 1), UNIT)

BOUNDABLE = frozenset({"weights", "cens", "trunc"})


@dataclass(frozen=True)
class Family:
    name: str
    parameters: tuple[FamilyParameter, ...]  # mu comes first
    distribution: Callable[..., Distribution]  # takes each parameter, and any `trials`, as a keyword
    support: Support
    start: Callable[[Floats], dict[str, float]]  # rough parameters from y, or from its share of the trials
    additions: frozenset[str] = BOUNDABLE
    outcome: Literal["number", "binary", "ordinal", "categorical"] = "number"
    log_scale: bool = False  # mu and sigma describe log(y)
    rate_scales: tuple[str, ...] = ("mu",)  # the parameters that rate() multiplies
    stan_of: str = ""  # the family whose .stan file it shares, which is given log(y) if this is `log_scale`
    by_distinct_count: bool = False  # its Stan density also takes y's distinct values, and which each row has
    # What its Stan density leaves out, which a mixture puts back. Counts need none, as all omit the same.
    stan_omits: Callable[[Floats], Floats | float] = np.zeros_like
    implied: tuple[FamilyParameter, ...] = ()  # fixed parameters of the family that it is a case of
    smooth: bool = True  # its log density has second derivatives
    in_columns: bool = False  # a row's response is a number for each category
    components: tuple["Family", ...] = ()  # of a mixture
    ordered_thresholds: bool = False
    base: "Family | None" = None  # the family that this one inflates, or puts behind a hurdle

    @cached_property
    def by_name(self) -> dict[str, FamilyParameter]:
        return {parameter.name: parameter for parameter in self.parameters}


def spread(y: Floats) -> float:
    """A standard deviation to start from, which is never zero."""
    return float(np.std(y)) or 1.0


def inside_unit(share: float) -> float:
    return min(max(float(share), 0.01), 0.99)
