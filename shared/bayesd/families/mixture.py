"""A response that comes from one of several distributions, and it is not known which."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from bayesd.arrays import Floats
from bayesd.families.family import SHAPE, Distribution, Family, FamilyParameter, Shape, Support

MAX_COMPONENTS = 10


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    components: tuple[Distribution, ...]
    log_weights: tuple[Floats, ...]

    @property
    def discrete(self) -> bool:
        return self.components[0].discrete

    def log_density(self, y: Floats) -> Floats:
        return self._mixed(each.log_density(y) for each in self.components)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        return self._mixed(each.log_tail(y, above) for each in self.components)

    def log_mass(self, lower: Floats, upper: Floats) -> Floats:
        return self._mixed(each.log_mass(lower, upper) for each in self.components)

    def mean(self) -> Floats:
        pairs = zip(self.log_weights, self.components, strict=True)
        return reduce(np.add, (np.exp(weight) * each.mean() for weight, each in pairs))

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        share, y = rng.random(shape), np.full(shape, np.nan)
        for weight, each in zip(self.log_weights, self.components, strict=True):
            y = np.where(share >= 0, each.draw(rng, shape), y)
            share = share - np.exp(weight)
        return y

    def _mixed(self, logs: Iterable[Floats]) -> Floats:
        return reduce(np.logaddexp, map(np.add, self.log_weights, logs))


def can_be_mixed(family: Family) -> bool:
    """Those of one number that is either always a count or never."""
    has_both = family.base is not None and not family.support.discrete
    return family.outcome == "number" and not has_both and not family.additions & {"dec", "bhaz"}


def mixture(components: Sequence[Family]) -> Family:
    """Each component's parameters get its number, as in `sigma2`. Its weight is `theta2`."""
    own = [
        replace(parameter, name=f"{parameter.name}{k}", meaning=f"{parameter.meaning}, in component {k}")
        for k, family in enumerate(components, 1)
        for parameter in map(_as_in_a_mixture, family.parameters)
    ]
    weights = [
        FamilyParameter(f"theta{k}", f"weight of component {k}", ("identity",), prior="logistic(0, 1)")
        for k in range(1, len(components) + 1)
    ]
    supports = [each.support for each in components]
    return Family(
        f"mixture({', '.join(each.name for each in components)})",
        (*own, *weights),
        Mixture,
        Support(
            ", and also ".join(dict.fromkeys(each.description for each in supports)),
            lambda y: np.logical_and.reduce([each.holds(y) for each in supports]),
            (max(each.ends[0] for each in supports), min(each.ends[1] for each in supports)),
            supports[0].discrete,
        ),
        lambda y: starts_from(
            components, np.split(np.sort(y).repeat(len(components)), len(components)), y.min()
        ),
        additions=frozenset.intersection(*(each.additions for each in components)),
        log_scale=all(each.log_scale for each in components),
        smooth=all(each.smooth for each in components),
        components=tuple(components),
    )


def _as_in_a_mixture(parameter: FamilyParameter) -> FamilyParameter:
    """There, brms gives the shape of negbinomial the prior of other shapes."""
    return replace(parameter, prior=SHAPE.prior) if parameter.name == SHAPE.name else parameter


def starts_from(components: Sequence[Family], parts: Sequence[Floats], least: float) -> dict[str, float]:
    """Rough parameters of each component from some of the responses. A shift must be below the least."""
    return {
        f"{name}{k}": min(value, least / 2 if name == "ndt" else math.inf)
        for k, (family, part) in enumerate(zip(components, parts, strict=True), 1)
        for name, value in family.start(part).items()
    }
