"""The autocorrelation of a family that has no residuals of its own: normal ones, `err`, added to its mean.

They are sampled as a group term, with a level for each series and a column for each step. A shorter series
has steps that no row uses.
"""

from typing import Any, Literal

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.terms.autocorrelation import Autocorrelation
from bayesd.terms.structures import Kernel

_JITTER = 1e-12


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
    def width(self) -> int:
        return len(self.term.times) if self.term.kind == "unstr" else max(map(len, self.times))

    @property
    def used(self) -> Ints:
        """The effects that rows have, level by level, which is brms's order of `err`."""
        steps = self.times if self.term.kind == "unstr" else [range(len(each)) for each in self.times]
        return np.concatenate([at * self.width + np.array(own, np.int64) for at, own in enumerate(steps)])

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
