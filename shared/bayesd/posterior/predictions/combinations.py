"""Weighted combinations of the values of some columns: a sparse table, to be summed and joined."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesd.arrays import Bools, Floats, Ints

ROW = "\0row"
"""A column that numbers the combinations, to find them again after a join. No data has this name."""


class TooManyCombinationsError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Combinations:
    positions: Mapping[str, Ints]  # by column, of each combination's value among that column's: (size,)
    weights: Floats  # (size,)

    @classmethod
    def along(cls, name: str, count: int) -> Self:
        return cls({name: np.arange(count)}, np.ones(count))

    @property
    def size(self) -> int:
        return len(self.weights)

    def take(self, chosen: Ints | Bools) -> Self:
        positions = {name: each[chosen] for name, each in self.positions.items()}
        return replace(self, positions=positions, weights=self.weights[chosen])

    def unweighted(self) -> Self:
        return replace(self, weights=np.ones(self.size))

    def complete(self, names: Iterable[str]) -> Self:
        """Those that have no position of -1 in these columns."""
        known = [self.positions[name] >= 0 for name in names]
        return self.take(np.logical_and.reduce([np.ones(self.size, dtype=np.bool_), *known]))

    def summed(self, names: Collection[str]) -> Self:
        """The distinct combinations of these columns, with their total weights. The first varies fastest."""
        ranks = self.ranks(names)
        totals = np.bincount(ranks, self.weights).astype(np.float64)
        examples = np.empty(len(totals), dtype=np.int64)
        examples[ranks] = np.arange(self.size)
        return replace(
            self, positions={name: self.positions[name][examples] for name in names}, weights=totals
        )

    def shares(self, within: Collection[str]) -> Self:
        """With weights that sum to 1 in each combination of these columns."""
        ranks = self.ranks(within)
        return replace(self, weights=self.weights / np.bincount(ranks, self.weights)[ranks])

    def joined(self, other: "Combinations", most: float = np.inf) -> Self:
        """The pairs that agree in their shared columns, weighted by the product, in this one's order."""
        shared = [name for name in self.positions if name in other.positions]
        both = {name: np.concatenate([self.positions[name], other.positions[name]]) for name in shared}
        ranks = Combinations(both, np.ones(self.size + other.size)).ranks(shared)
        own, others = ranks[: self.size], ranks[self.size :]
        sizes = np.bincount(others, minlength=len(ranks))
        counts = sizes[own]
        if counts.sum() > most:
            raise TooManyCombinationsError
        left = np.repeat(np.arange(self.size), counts)
        starts = (sizes.cumsum() - sizes)[own] - (counts.cumsum() - counts)
        right = np.argsort(others, kind="stable")[starts[left] + np.arange(len(left))]
        first, second = self.take(left), other.take(right)
        positions = {**first.positions, **second.positions}
        return replace(self, positions=positions, weights=first.weights * second.weights)

    def ranks(self, names: Collection[str]) -> Ints:
        """Each one's place among the distinct combinations of these columns, in the order of `summed`."""
        keys, bound = np.zeros(self.size, dtype=np.int64), 1
        for name in reversed([*names]):
            width = int(self.positions[name].max(initial=0)) + 2
            if bound * width > 2**62:
                keys, bound = _ranks(keys, bound), self.size
            keys, bound = keys * width + self.positions[name] + 1, bound * width
        return _ranks(keys, bound)


ONE = Combinations({}, np.ones(1))
"""The only combination of no columns. Joining with it changes nothing."""


def _ranks(keys: Ints, bound: int) -> Ints:
    """Of whole numbers from 0 to below `bound`. Counting them is quicker than sorting, if they are dense."""
    if bound > 4 * len(keys) + 1024:
        return np.unique(keys, return_inverse=True)[1]
    return np.asarray((np.bincount(keys) > 0).cumsum()[keys] - 1)
