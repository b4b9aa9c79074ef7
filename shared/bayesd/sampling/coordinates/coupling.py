"""The strata of `gr(by = , cov = )` are mapped as if they were unrelated. This puts their relations back.

Their standardised effects v then have the precision B' A⁻¹ B in place of I, where B holds the strata's bases.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from bayesd.arrays import Floats
from bayesd.model.predictors.predictors import GroupTerm, strata_of
from bayesd.terms.kinship import Kinship


@dataclass(frozen=True, eq=False)
class Coupling:
    terms: list[int]
    excess: Floats  # B' A⁻¹ B - I
    log_determinant: float  # of B' A⁻¹ B

    def log_density(self, standard: Mapping[int, Floats]) -> Floats:
        """What it adds to that of independent v, which are by term (draws, columns, levels)."""
        v = np.concatenate([standard[t] for t in self.terms], axis=2)
        return np.asarray(
            (v.shape[1] * self.log_determinant - np.sum(v * (v @ self.excess), axis=(1, 2))) / 2
        )


def couplings_of(terms: Sequence[GroupTerm], bases: Mapping[int, Floats]) -> Iterator[Coupling]:
    """`bases` is by position among `terms`, with columns in the order of v."""
    for at, term in enumerate(terms):
        if isinstance(term.related, Kinship) and len(own := strata_of(term, terms)) > 1 and at == own[0]:
            root = term.related.basis([level for t in own for level in terms[t].levels]).matrix
            white = linalg.solve_triangular(root, linalg.block_diag(*(bases[t] for t in own)), lower=True)
            yield Coupling(
                own, white.T @ white - np.eye(len(root)), 2 * float(np.linalg.slogdet(white).logabsdet)
            )
