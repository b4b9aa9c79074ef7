"""Matrices that are dense or sparse, and stacks of small ones."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats

# Below this, a dense product beats a sparse one.
_DENSE_CELLS = 2**18
SPARSE_COST = 6  # of an entry in a gradient, in entries of a dense product

Matrix: TypeAlias = Floats | sparse.csr_array


def compact(matrix: Matrix) -> Matrix:
    """Dense if it is small or mostly full, since that is faster."""
    if isinstance(matrix, np.ndarray) or matrix.shape[0] * matrix.shape[1] > max(
        _DENSE_CELLS, 12 * matrix.nnz
    ):
        return matrix
    return matrix.toarray()


def as_dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def block_diagonal(blocks: Floats) -> sparse.csr_array:
    """From (levels, columns, columns)."""
    count, width, _ = blocks.shape
    columns = np.broadcast_to(width * np.arange(count)[:, None, None] + np.arange(width), blocks.shape)
    return sparse.csr_array(
        (blocks.ravel(), columns.ravel(), width * np.arange(count * width + 1)), shape=(count * width,) * 2
    )


def level_grams(rows: Floats, width: int) -> Floats:
    """The diagonal blocks of `rows @ rows.T`: (levels, width, width) from (levels * width, any)."""
    by_level = rows.reshape(len(rows) // width, width, -1)
    return np.einsum("jak,jbk->jab", by_level, by_level) if width == 1 else by_level @ by_level.mT


def inverse(matrices: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrices), dtype=np.float64)


def inverse_roots(blocks: Floats) -> Floats:
    """The inverses of the Cholesky factors. Raises LinAlgError unless all blocks are positive definite."""
    if blocks.shape[-1] > 1:
        return inverse(np.asarray(np.linalg.cholesky(blocks)))
    if not (blocks > 0).all():
        raise np.linalg.LinAlgError("not positive definite")
    return 1 / np.sqrt(blocks)


def semidefinite_roots(matrices: Floats) -> Floats:
    """R with R R' the matrix. It is found at a unit diagonal, so that wild scales keep their digits."""
    if matrices.shape[-1] == 1:
        return np.sqrt(matrices)
    units = diagonal_units(matrices)
    values, vectors = np.linalg.eigh(matrices / units[:, :, None] / units[:, None, :])
    return np.asarray(units[:, :, None] * vectors * np.sqrt(np.maximum(values, 0))[:, None])


def diagonal_units(matrices: Floats) -> Floats:
    diagonal = np.diagonal(matrices, axis1=1, axis2=2)
    return np.sqrt(np.where(diagonal > 0, diagonal, 1))
