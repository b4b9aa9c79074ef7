"""Coordinates for a cox model's baseline hazard, whose shares are weights w over their total T.

The data knows what part of the events each spline gives, which is in proportion to w times its exposure E.
Those parts are about normal, but cut off at zero, and neighbours trade off along straight lines that
logarithms would bend. So they are taken in proportion to r = softplus(v), where the v have a fixed sum:

    w = T (r / E) / sum(r / E),    intercept = level + log(sum(r / E))

The program samples T, the level, and all v but one. With s = logistic(v), the Jacobian of that is

    product(s w / r) sum(r / s) / T.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.expr.definitions import Definition, define
from bayesd.families.links import LINKS
from bayesd.model.parameters.parameters import has_intercept
from bayesd.model.plan import Plan
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled

_HALVINGS = 64
_LEAST_LOG = -750.0  # of a number above zero


@dataclass(frozen=True)
class _Stratum:
    weights: tuple[str, ...]
    exposures: tuple[float, ...]
    events: float

    @property
    def total(self) -> str:
        return f"total with {self.weights[0]}"

    @property
    def sum_of_v(self) -> float:
        """So that a unit of v is about a standard deviation."""
        return math.sqrt(len(self.weights) * self.events)

    def names(self, role: str) -> tuple[str, ...]:
        return self.weights if role == "w" else tuple(f"{role} of {name}" for name in self.weights)

    @property
    def _free(self) -> tuple[str, ...]:
        """The v that follows from these is the middle one, which is seldom near its wall at zero."""
        v = self.names("v")
        return v[: len(v) // 2] + v[len(v) // 2 + 1 :]

    def sampled(self) -> Iterator[Sampled]:
        yield Sampled(name=self.total, prior=Prior(), lower=0)
        yield from (Sampled(name=name, prior=Prior()) for name in self._free)
        for name, exposure in zip(self.names("E"), self.exposures, strict=True):
            yield Sampled(name=name, prior=Prior(kind="constant", arguments=(exposure,)))

    def definitions(self) -> Iterator[Definition]:
        size = len(self.weights)
        middle = (self.names("v")[size // 2],)
        yield Definition(
            names=middle, expression=f"{self.sum_of_v!r} - v", vectors={}, totals={"v": self._free}
        )
        for role, expression, given, summed in (
            ("r", "(v + abs(v)) / 2 + log1p(exp(-abs(v)))", ("v",), ()),
            ("rate", "r / E", ("r", "E"), ()),
            ("w", "total * rate / all_rate", ("rate", "total"), ("rate",)),
            ("reach", "r * exp(r - v)", ("r", "v"), ()),
            (
                "log_divisor",
                f"log(reach / w) + log(total / all_reach) / {size}",
                ("reach", "w", "total"),
                ("reach",),
            ),
        ):
            yield Definition(
                names=self.names(role),
                expression=expression,
                vectors={each: (self.total,) if each == "total" else self.names(each) for each in given},
                totals={f"all_{each}": self.names(each) for each in summed},
            )

    def coordinates(self, named: Mapping[str, Floats]) -> dict[str, Floats]:
        """The inverse map. The sum of r that gives the v their sum is found by bisection."""
        weights = np.stack([named[name] for name in self.weights], axis=-1)
        parts = weights * self.exposures / (weights @ self.exposures)[..., None]
        size, step = np.full((*parts.shape[:-1], 1), self.sum_of_v), -_LEAST_LOG * len(self.weights)
        for _ in range(_HALVINGS):
            step /= 2
            v = LINKS["softplus"].forward((size + step) * parts)
            size += step * (v.sum(axis=-1, keepdims=True) < self.sum_of_v)
        found = dict(zip(self.names("v"), np.moveaxis(v, -1, 0), strict=True))
        return (
            found
            | {self.total: weights.sum(axis=-1)}
            | dict(zip(self.names("E"), map(np.array, self.exposures), strict=True))
        )


@dataclass(frozen=True)
class Hazards:
    strata: tuple[_Stratum, ...]
    intercepts: tuple[Definition, ...]  # each from its level

    @property
    def definitions(self) -> list[Definition]:
        return [*(each for stratum in self.strata for each in stratum.definitions()), *self.intercepts]

    @property
    def log_divisors(self) -> list[str]:
        """The values whose sum is minus the log Jacobian."""
        return [name for each in self.strata for name in each.names("log_divisor")]

    def sampled(self, sampled: Mapping[str, Sampled]) -> dict[str, Sampled]:
        """With these coordinates in place of the weights and the intercepts."""
        replaced = {name for each in self.definitions for name in each.names}
        own = [Sampled(name=each.vectors["level"][0], prior=Prior()) for each in self.intercepts]
        own += [each for stratum in self.strata for each in stratum.sampled()]
        return {each.name: each for each in (*sampled.values(), *own) if each.name not in replaced}

    def coordinates(self, named: Mapping[str, Floats]) -> dict[str, Floats]:
        found = {name: value for each in self.strata for name, value in each.coordinates(named).items()}
        levels = {each.vectors["level"][0]: each.names[0] for each in self.intercepts}
        shifts = define(self.definitions, found | dict.fromkeys(levels, np.zeros(())))
        return found | {level: named[intercept] - shifts[intercept] for level, intercept in levels.items()}


def hazards_of(plan: Plan) -> Hazards:
    """With strata, an intercept follows the mean of their logarithms."""
    free = {
        each.name for each in plan.parameters.sampled if each.constant is each.lower is each.upper is None
    }
    intercepts = {each.dpar_name: each.coefficients[0] for each in filter(has_intercept, plan.predictors)}
    weights = {each.names: each.totals.get("all", ()) for each in plan.parameters.definitions}
    strata, shifted = [], []
    for response in () if plan.prior_only else plan.responses:
        runs = zip(response.baseline_runs, response.exposures, response.events, strict=True)
        strata += (own := [_Stratum(weights[run], exposures, events) for run, exposures, events in runs])
        if (
            own
            and response.link == "log"
            and (intercept := intercepts.get(response.dpar_name("mu"), "")) in free
        ):
            totals = {f"all_rate{k}": each.names("rate") for k, each in enumerate(own, 1)}
            expression = f"level + ({' + '.join(f'log({each})' for each in totals)}) / {len(own)}"
            level = {"level": (f"level of {intercept}",)}
            shifted.append(
                Definition(names=(intercept,), expression=expression, vectors=level, totals=totals)
            )
    return Hazards(tuple(strata), tuple(shifted))
