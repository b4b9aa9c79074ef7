"""Series of unequal lengths, laid end to end along the last axis of an array, and linear filters on them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bayesd.arrays import Bools, Floats, Ints

_NEGLIGIBLE = 1e-18


@dataclass(frozen=True, eq=False)
class Series:
    order: Ints  # where each of its rows lies among those that it was made from
    steps: Ints  # each row's place in its series. They leave gaps where rows were taken out
    lengths: Ints

    @classmethod
    def of(cls, members: Ints, steps: Ints) -> Self:
        """From each row's series and step."""
        order = np.lexsort((steps, members))
        return cls(order, steps[order], np.unique(members, return_counts=True)[1])

    @classmethod
    def whole(cls, lengths: Ints) -> Self:
        """Of rows that are in order already."""
        order = np.arange(lengths.sum())
        return cls(order, order - np.repeat(np.cumsum(lengths) - lengths, lengths), lengths)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def members(self) -> Ints:
        """Each row's series."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def positions(self) -> Ints:
        """How many rows of its series come before each."""
        return np.arange(len(self.order)) - self.starts[self.members]

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max())

    @cached_property
    def has_gaps(self) -> bool:
        return bool((np.diff(self.steps)[self.positions[1:] > 0] != 1).any())

    @cached_property
    def reversal(self) -> Ints:
        """The rows with each series running backwards."""
        return np.asarray((self.starts + self.lengths - 1)[self.members] - self.positions)

    @cached_property
    def patterns(self) -> list[Ints]:
        """The rows of the series that have the same steps, each (series, rows of one)."""
        found = []
        for length in np.unique(self.lengths):
            rows = self.starts[self.lengths == length, None] + np.arange(length)
            distinct, pattern = np.unique(self.steps[rows], axis=0, return_inverse=True)
            found += [rows[pattern == at] for at in range(len(distinct))]
        return found

    def sorted(self, values: Floats) -> Floats:
        """From the rows that it was made from. One value for all rows stays as it is."""
        return values if values.shape[-1] == 1 else np.take(values, self.order, axis=-1)

    def unsorted(self, values: Floats) -> Floats:
        return values if values.shape[-1] == 1 else np.take(values, self._ranks, axis=-1)

    def lagged(self, values: Floats, lag: int) -> Floats:
        """Zero where a series has no such earlier row."""
        found = np.zeros_like(values)
        np.copyto(found[..., lag:], values[..., :-lag], where=self.positions[lag:] >= lag)
        return found

    def totals(self, values: Floats | Bools) -> Floats:
        """For each row, the sum over its series."""
        return np.add.reduceat(values, self.starts, axis=-1, dtype=np.float64)[..., self.members]

    def totals_before(self, values: Floats) -> Floats:
        """For each row, the sum over the earlier rows of its series."""
        running = np.cumsum(values, axis=-1) - values
        return np.asarray(running - running[..., self.starts[self.members]])

    def convolved(self, values: Floats, weights: Floats, spacing: int = 1) -> Floats:
        """x[t] + w[0] x[t - 1] + w[1] x[t - 2]..., with weights (draws, lags)."""
        found = values
        for at in range(min(weights.shape[1], (self.longest - 1) // spacing)):
            found = found + weights[:, [at]] * self.lagged(values, (at + 1) * spacing)
        return found

    def deconvolved(self, values: Floats, weights: Floats) -> Floats:
        """The inverse of `convolved`, in a number of passes that is the logarithm of the longest series.

        With the weights as a polynomial w in the lag B, 1 / w(B) = w(-B) / v(B²), where v has w's degree.
        """
        order, spacing = weights.shape[1], 1
        while spacing < self.longest and (np.abs(weights) > _NEGLIGIBLE).any():
            values = self.convolved(values, weights * (-1) ** np.arange(1, order + 1), spacing)
            whole = np.pad(weights, ((0, 0), (1, 0)), constant_values=1)
            weights = (whole[:, :, None] * whole[:, None]).reshape(len(whole), -1) @ squaring(order)[1:].T
            spacing *= 2
        return values

    @cached_property
    def _ranks(self) -> Ints:
        return np.argsort(self.order)


def squaring(order: int) -> Floats:
    """The map from the products of w's coefficients to those of v, where v(B²) = w(B) w(-B)."""
    first, second = np.indices((order + 1, order + 1)).reshape(2, -1)
    return np.where(first + second == 2 * np.arange(order + 1)[:, None], (-1.0) ** first, 0)
