"""`gr(g, cov = A)`: the effects of a group's levels covary as a known matrix says, such as a phylogeny's."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np

from bayesd.arrays import Floats
from bayesd.data.matrices import KnownMatrix
from bayesd.design.rows import ModelRows
from bayesd.expr.tree import Node
from bayesd.terms.structures import Basis, Relatedness


class Kinship(Relatedness):
    sd_class = "sd"

    kind: Literal["cov"] = "cov"
    matrix: KnownMatrix
    """With the levels that the data lacks, which can be predicted from their relatives."""
    variance: float
    """The mean of its diagonal over the fitted levels. A level that it does not have gets that."""

    @classmethod
    def learn(cls, node: Node, group: str, levels: Sequence[str], rows: ModelRows) -> Self:
        matrix = rows.matrix(node)
        positions = matrix.positions(levels, group, node.place)
        matrix.check_positive_definite(node.place)
        return cls(matrix=matrix, variance=float(np.diag(matrix.values)[positions].mean()))

    def among(self, levels: Sequence[str]) -> Floats:
        return self.matrix.among(self.matrix.positions(levels, ""))

    def basis(self, levels: Sequence[str]) -> Basis:
        return Basis(np.asarray(np.linalg.cholesky(self.among(levels)), dtype=np.float64))
