"""Extra zeros, hurdles, and zeros and ones beside proportions, for any family."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.families.family import (
    Distribution,
    Family,
    FamilyParameter,
    Shape,
    Support,
    inside_unit,
    probability,
)
from bayesd.families.links import Linked
from bayesd.families.truncation import NonZero
from bayesd.priors.domains import UNIT


@dataclass(frozen=True, eq=False)
class Inflated(Distribution):
    """`point` with probability `chance`, and otherwise a draw from `base`."""

    base: Distribution
    chance: Linked
    point: Floats

    @property
    def discrete(self) -> bool:
        return self.base.discrete

    def log_density(self, y: Floats) -> Floats:
        at_point = y == self.point
        from_base = self.chance.log1m + self.base.log_density(y)
        # A hurdle, like a continuous distribution, has no probability of its own at the point.
        if not self.base.discrete or isinstance(self.base, NonZero):
            return np.where(at_point, self.chance.log, from_base)
        return np.where(at_point, np.logaddexp(self.chance.log, from_base), from_base)

    def log_tail(self, y: Floats, above: bool) -> Floats:
        return self._mixed((self.point > y) == above, self.base.log_tail(y, above))

    def log_mass(self, lower: Floats, upper: Floats) -> Floats:
        return self._mixed((lower < self.point) & (self.point <= upper), self.base.log_mass(lower, upper))

    def mean(self) -> Floats:
        return self.chance.value * self.point + (1 - self.chance.value) * self.base.mean()

    def partial_mean(self, lower: Floats, upper: Floats, log_divisor: Floats) -> Floats:
        """Only families inflated at zero can be truncated, so the point adds nothing."""
        return self.base.partial_mean(lower, upper, log_divisor - self.chance.log1m)

    def draw(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return np.where(rng.random(shape) < self.chance.value, self.point, self.base.draw(rng, shape))

    def _mixed(self, holds_point: Bools, log_base: Floats) -> Floats:
        return np.logaddexp(np.where(holds_point, self.chance.log, -np.inf), self.chance.log1m + log_base)


HURDLE = probability("hu", "probability of zero")
_ZERO, _ONE = np.zeros(1), np.ones(1)


def zero_inflated(base: Family) -> Family:
    zi = probability("zi", "probability of an extra zero")
    return _with_zeros(base, f"zero_inflated_{base.name}", zi, lambda distribution: distribution)


def hurdle(base: Family) -> Family:
    return _with_zeros(
        base, f"hurdle_{base.name}", HURDLE, NonZero.of if base.support.discrete else lambda d: d
    )


def _with_zeros(
    base: Family, name: str, chance: FamilyParameter, rest: Callable[[Distribution], Distribution]
) -> Family:
    def distribution(**parameters: Linked) -> Distribution:
        zeros = parameters.pop(chance.name)
        return Inflated(rest(base.distribution(**parameters)), zeros, _ZERO)

    def start(y: Floats) -> dict[str, float]:
        share = float(np.mean(y == 0)) / (2 if base.support.discrete and chance.name == "zi" else 1)
        return _start_without(base, y[y != 0]) | {chance.name: inside_unit(share)}

    support = base.support
    if not support.discrete:
        support = Support(
            f"0 and {support.description}", lambda y: (y == 0) | base.support.holds(y), support.ends
        )
    return replace(
        base,
        name=name,
        parameters=(*base.parameters, chance),
        distribution=distribution,
        support=support,
        start=start,
        additions=base.additions - {"rate"},
        base=base,
    )


def zero_one_inflated(base: Family) -> Family:
    def distribution(zoi: Linked, coi: Linked, **parameters: Linked) -> Distribution:
        ones = zoi.value * coi.value
        zeros_of_the_rest = Linked(zoi.value * (1 - coi.value) / (1 - ones))
        with_zeros = Inflated(base.distribution(**parameters), zeros_of_the_rest, _ZERO)
        return Inflated(with_zeros, Linked(ones), _ONE)

    def start(y: Floats) -> dict[str, float]:
        ends = (y == 0) | (y == 1)
        shares = {"zoi": float(ends.mean()), "coi": (y[ends].sum() + 1) / (ends.sum() + 2)}
        return _start_without(base, y[~ends]) | {name: inside_unit(share) for name, share in shares.items()}

    return replace(
        base,
        name=f"zero_one_inflated_{base.name}",
        parameters=(
            *base.parameters,
            probability("zoi", "probability of 0 or 1"),
            probability("coi", "probability of 1, given 0 or 1"),
        ),
        distribution=distribution,
        support=Support("numbers from 0 to 1", lambda y: (y >= 0) & (y <= 1), UNIT),
        start=start,
        additions=frozenset({"weights"}),
        base=base,
    )


def _start_without(base: Family, rest: Floats) -> dict[str, float]:
    return base.start(rest if len(rest) else np.array([0.5]))
