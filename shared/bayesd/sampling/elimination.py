"""A normal distribution of coefficients and group effects, factored by blocks.

The term with the most levels comes last. Its precision is block diagonal, so it is eliminated level by level.
What is left, the front, is factored densely.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse

from bayesd.arrays import Floats

_CELLS_AT_ONCE = 2**22
# Below this, a dense product beats a sparse one.
_DENSE_CELLS = 2**18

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


@dataclass(frozen=True, eq=False)
class Elimination:
    blocks: Floats  # the last term's precision, (levels, columns, columns)
    whitener: sparse.csr_array  # their inverse roots
    cross: Matrix  # the whitened precision between the last term and the front
    upper: Floats  # the front's precision, without the last term, is upper @ upper.T

    @classmethod
    def of(cls, front: Floats, cross: Matrix, blocks: Floats) -> "Elimination":
        """Raises LinAlgError unless the precision is positive definite."""
        whitener = block_diagonal(inverse_roots(blocks))
        cross = compact(whitener @ cross)
        remaining = front - as_dense(cross.T @ cross)
        if not np.isfinite(remaining).all():
            raise np.linalg.LinAlgError("not finite")
        # Factored from the last row up, each leading block is the precision with all later ones eliminated.
        upper = np.linalg.cholesky(remaining[::-1, ::-1])[::-1, ::-1]
        return cls(blocks, whitener, cross, np.ascontiguousarray(upper, dtype=np.float64))

    @cached_property
    def root(self) -> Floats:
        """The lower triangular root of the front's covariance."""
        return (
            np.asarray(linalg.lapack.dtrtri(self.upper.T, lower=True)[0]) if self.upper.size else self.upper
        )

    @cached_property
    def regression(self) -> Matrix:
        """Of the last term's effects on the front, with its sign reversed."""
        product = self._coloring @ self.cross
        return product if isinstance(product, np.ndarray) else sparse.csr_array(product)

    @cached_property
    def _coloring(self) -> sparse.csc_array:
        return self.whitener.T

    def solve(self, gradient: Floats) -> Floats:
        size = len(self.upper)
        white = self.whitener @ gradient[size:]
        front = self.root @ (self.root.T @ (gradient[:size] - self.cross.T @ white))
        return np.concatenate([front, self._coloring @ (white - self.cross @ front)])

    def responses(self) -> Iterator[Floats]:
        """How the last term's effects follow each column of `root`: (effects, front), in runs of levels."""
        width = self.blocks.shape[-1]
        step = width * max(1, _CELLS_AT_ONCE // max(1, width * len(self.upper)))
        root = np.ascontiguousarray(-self.root)
        for start in range(0, self.regression.shape[0], step):
            yield self.regression[start : start + step] @ root
