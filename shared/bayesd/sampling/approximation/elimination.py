"""A normal distribution of coefficients and group effects, factored by blocks.

The term with the most levels comes last. Its precision is block diagonal, so it is eliminated level by level.
What is left, the front, is factored densely.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from bayesd.arrays import Floats
from bayesd.sampling.coordinates.matrices import Matrix, as_dense, block_diagonal, compact, inverse_roots

_CELLS_AT_ONCE = 2**22


@dataclass(frozen=True, eq=False)
class Elimination:
    blocks: Floats  # the last term's precision, (levels, columns, columns)
    whitener: sparse.csr_array  # their inverse roots
    cross: Matrix  # the whitened precision between the last term and the front
    upper: Floats  # the front's marginal precision, a Schur complement, is upper @ upper.T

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
        """Minus the coefficients of the regression of the last term's effects on the front."""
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
