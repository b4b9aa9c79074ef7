"""The autocorrelation of a family that has no residuals of its own: normal ones, `err`, added to its mean.

They are sampled as a group term, with a level for each series and a column for each step. That costs the cube
of the steps, so a long series takes several levels, which the change of variables then joins. A series' last
level may have steps that no row uses.
"""

import math
from typing import Any, Literal

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.stats.series import Series
from bayesd.terms.autocorrelation import Autocorrelation
from bayesd.terms.structures import Kernel

_JITTER = 1e-12
_WIDEST = 20


class SeriesKernel(Kernel):
    sd_class = "sderr"
    template = "terms/latent_residuals.stan"
    several_levels = True

    kind: Literal["series"] = "series"
    term: Autocorrelation
    labels: tuple[tuple[str, ...], ...]
    """Of each series."""
    times: tuple[tuple[float, ...], ...]
    """Of each series' rows, in order. Under `unstr()` they are positions among the term's times."""

    @property
    def divisible(self) -> bool:
        """Whether a series' density is cheap and stable to filter, so that its levels can be joined."""
        return self.term.kind == "arma" and self.term.p <= 1

    @property
    def width(self) -> int:
        longest = len(self.term.times) if self.term.kind == "unstr" else max(map(len, self.times))
        return math.ceil(longest / math.ceil(longest / _WIDEST)) if self.divisible else longest

    @property
    def series(self) -> Series:
        """Of all the effects, level by level."""
        lengths = self.width * np.ceil(np.array(list(map(len, self.times))) / self.width).astype(np.int64)
        return Series.whole(lengths)

    @property
    def used(self) -> Ints:
        """The effects that rows have, level by level, which is brms's order of `err`."""
        steps = self.times if self.term.kind == "unstr" else [range(len(each)) for each in self.times]
        starts = self.series.starts
        return np.concatenate([at + np.array(own, np.int64) for at, own in zip(starts, steps, strict=True)])

    def root(self, parameters: Floats, floor: float = 0) -> Floats:
        if self.term.cov:
            values = dict(zip(self.parameters, np.moveaxis(parameters, -1, 0), strict=True))
            covariance = np.nan_to_num(self.term.covariance(values, self.width))
        else:
            ends = np.ones((*parameters.shape[:-1], 1))
            root = np.concatenate([ends, parameters, 0 * ends], axis=-1)[..., self._cells]
            if not floor:
                return root
            covariance = root @ root.mT
        added = (_JITTER + floor) * covariance[..., :1, :1] * np.eye(self.width)
        return np.asarray(np.linalg.cholesky(covariance + added), dtype=np.float64)

    def stan_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"cells": self._cells.T.ravel() + 1}
        return data | (self.term.stan_data(self.width) | {"jitter": _JITTER} if self.term.cov else {})

    @property
    def _cells(self) -> Ints:
        """Under `cov`, those of the covariance. Otherwise of the root, among 1, the `ar` and 0."""
        steps = np.arange(self.width)
        if self.term.cov:
            return self.term.cells(steps)
        lags = steps[:, None] - steps
        return np.where((lags < 0) | (lags > self.term.p), self.term.p + 1, lags)
