"""Correlation matrices from unconstrained partial correlations, `partials`: the atanh of each.

They are in the order of `np.tril_indices`, which is also brms's order of pairs: 1-2, 1-3, 2-3, 1-4...
"""

import math

import numpy as np

from bayesd.arrays import Floats
from bayesd.stats.correlations import below_diagonal, root_of_partials


def correlation_root(partials: Floats, size: int) -> Floats:
    """Cholesky factors (..., size, size) from partials (..., pairs). With none, the identity."""
    return root_of_partials(np.tanh(partials), size) if partials.shape[-1] else np.eye(size)


def partials_of(correlations: Floats, size: int) -> Floats:
    """The unconstrained partial correlations, from the correlations (..., pairs) below the diagonal."""
    below = below_diagonal(size)
    matrix = np.zeros((*correlations.shape[:-1], size, size))
    matrix[..., *below] = correlations
    root = np.linalg.cholesky(matrix + matrix.mT + np.eye(size))
    remaining = np.cumsum(root[..., ::-1] ** 2, axis=-1)[..., ::-1]
    return np.asarray(np.arctanh(root[..., *below] / np.sqrt(remaining[..., *below])))


def partial_powers(size: int, eta: float) -> Floats:
    """Under LKJ(eta) the partials are independent, each with density (1 - tanh²) to this power."""
    _, columns = below_diagonal(size)
    return eta + (size - 2 - columns) / 2


def log_rest(partials: Floats) -> Floats:
    """log(1 - tanh²)."""
    return 2 * (math.log(2) - np.logaddexp(partials, -partials))
