"""What every fit has, whether it is of a formula or of a Stan program: its draws."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_numbers
from bayesd.model.draws import Draws
from bayesd.sampling.sample import Sample

Value = TypeVar("Value")


class Remembering:
    def remember(self, key: object, compute: Callable[[], Value]) -> Value:
        """Works out what depends on this object alone once, for as long as it is loaded."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(Value, self._remembered[key])

    @cached_property
    def _remembered(self) -> dict[object, Any]:
        return {}


class SampledFit(Remembering):
    """In its arrays, `draws` runs over all chains, one after another."""

    sample: Sample

    @property
    def draws(self) -> Draws:
        return self.sample.draws

    @property
    def chains(self) -> int:
        return self.draws.shape[0]

    @property
    def size(self) -> int:
        """The number of draws in all chains."""
        return self.chains * self.draws.shape[1]

    @cached_property
    def values(self) -> dict[str, Floats]:
        """Every scalar parameter: (draws,)."""
        return {name: values.reshape(-1) for name, values in self.draws.parameters.items()}

    @cached_property
    def effects(self) -> tuple[Floats, ...]:
        """Of each group term: (levels, columns, draws), so that one effect's draws lie together."""
        expect_numbers(sum(each.size for each in self.draws.group_effects))
        return tuple(
            np.ascontiguousarray(np.moveaxis(each.reshape(self.size, *each.shape[2:]), 0, -1))
            for each in self.draws.group_effects
        )

    def spaced(self, count: int) -> Ints:
        """The positions of so many draws, evenly spaced over all chains."""
        return np.arange(count) * self.size // count
