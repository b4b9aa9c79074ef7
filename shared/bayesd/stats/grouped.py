"""Statistics of several data sets at once, within each group of their rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from bayesd.arrays import Floats, Ints

Statistic = Literal[
    "mean", "sd", "min", "max", "median", "q5", "q25", "q75", "q95", "skewness", "zeros", "dispersion"
]

_QUANTILES = {"median": 0.5, "q5": 0.05, "q25": 0.25, "q75": 0.75, "q95": 0.95}


@dataclass(frozen=True, eq=False)
class Grouped:
    values: Floats  # (data sets, rows), with the rows of each group together
    sizes: Ints  # (groups,), none of them zero
    weights: Floats | None = None  # (rows,), above zero

    @np.errstate(all="ignore")
    def statistic(self, name: Statistic) -> Floats:
        """(data sets, groups). `zeros` is their share, and `dispersion` the variance over the mean."""
        match name:
            case "mean":
                return self._means
            case "sd":
                return np.sqrt(self._variances)
            case "min":
                return np.minimum.reduceat(self.values, self._starts, axis=1)
            case "max":
                return np.maximum.reduceat(self.values, self._starts, axis=1)
            case "skewness":
                squares = self._deviations**2
                return self._average(squares * self._deviations) / self._average(squares) ** 1.5
            case "zeros":
                return self._average((self.values == 0).astype(np.float64))
            case "dispersion":
                return self._variances / self._means
        return self.quantile(_QUANTILES[name])

    @property
    def sums(self) -> Floats:
        weighted = self.values if self.weights is None else self.values * self.weights
        return np.add.reduceat(weighted, self._starts, axis=1)

    @np.errstate(all="ignore")
    def correlation(self, other: "Grouped") -> Floats:
        own, others = self._deviations, other._deviations
        return self._average(own * others) / np.sqrt(self._average(own**2) * self._average(others**2))

    @np.errstate(all="ignore")
    def quantile(self, probability: float) -> Floats:
        if self.weights is not None:
            parts = (np.split(each, self._starts[1:], axis=-1) for each in (self.values, self.weights))
            return np.column_stack(
                [
                    np.quantile(values, probability, axis=1, weights=weights, method="inverted_cdf")
                    for values, weights in zip(*parts, strict=True)
                ]
            )
        position = self._starts + (self.sizes - 1) * probability
        below, above = (
            self._sorted[:, at.astype(np.int64)] for at in (np.floor(position), np.ceil(position))
        )
        found = np.where(below == above, below, below + position % 1 * (above - below))
        return np.where(np.isnan(self._sorted[:, self._starts + self.sizes - 1]), np.nan, found)

    def _average(self, values: Floats) -> Floats:
        if self.weights is None:
            return np.asarray(np.add.reduceat(values, self._starts, axis=1) / self.sizes)
        sums = np.add.reduceat(values * self.weights, self._starts, axis=1)
        return np.asarray(sums / np.add.reduceat(self.weights, self._starts))

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def _means(self) -> Floats:
        return self._average(self.values)

    @cached_property
    def _deviations(self) -> Floats:
        return self.values - np.repeat(self._means, self.sizes, axis=1)

    @cached_property
    def _variances(self) -> Floats:
        return self._average(self._deviations**2) * self.sizes / (self.sizes - 1)

    @cached_property
    def _sorted(self) -> Floats:
        return np.hstack([np.sort(part, axis=1) for part in np.split(self.values, self._starts[1:], axis=1)])
