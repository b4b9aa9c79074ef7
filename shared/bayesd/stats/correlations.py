"""Correlation matrices from the partial correlations of a C-vine (Lewandowski, Kurowicka and Joe, 2009).

Pairs are in the order of `np.tril_indices`, which is also brms's: 1-2, 1-3, 2-3, 1-4...
"""

from functools import cache

import numpy as np

from bayesd.arrays import Floats, Ints


@cache
def below_diagonal(size: int) -> tuple[Ints, Ints]:
    return np.tril_indices(size, -1)


def root_of_partials(partials: Floats, size: int) -> Floats:
    """Cholesky factors (..., size, size), from partial correlations (..., pairs)."""
    partial = np.zeros((*partials.shape[:-1], size, size))
    partial[..., *below_diagonal(size)] = partials
    rest = np.cumprod(np.sqrt(1 - partial**2), axis=-1)
    root = partial + np.eye(size)
    root[..., 1:] *= rest[..., :-1]
    return root
