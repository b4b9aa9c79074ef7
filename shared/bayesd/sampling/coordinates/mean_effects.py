"""How the coefficients' covariance follows that of a term with few levels and several columns.

The data cannot tell a coefficient from the mean of its J group effects, which has the covariance Σ / J. With
few levels Σ is hardly known, so the coefficients' ridge turns with its SDs and correlations.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.sampling.coordinates.scalars import Scalars

MOST_LEVELS, MOST_COEFFICIENTS = 10, 20
"""Beyond these, a Cholesky factor in each gradient costs more than it saves."""
_LEAST_REST = 1e-6
_JITTER = 1e-9  # as in the template


def terms_with_few_levels(scalars: Scalars) -> list[int]:
    terms = [scalars.plan.groups[position] for position in scalars.term_order]
    if not 1 < scalars.size - scalars.n_hyper <= MOST_COEFFICIENTS or any(each.structure for each in terms):
        return []
    return [
        t
        for t, term in enumerate(terms)
        if len(term.columns) > 1
        and len(term.levels) <= MOST_LEVELS
        and not (term.df or term.related or term.smooth)
        and all(scalars.coordinate_of.get(each.sd, np.inf) < scalars.n_hyper for each in term.columns)
    ]


@dataclass(frozen=True, eq=False)
class MeanEffects:
    """The data leave the whitened coefficients the covariance `rest` + B Σ B', summed over the terms."""

    rest: Floats
    loadings: Mapping[int, Floats]  # B by term, (coefficients, columns)

    @classmethod
    def of(cls, loadings: Mapping[int, Floats], roots: Mapping[int, Floats], prior: Floats) -> "MeanEffects":
        """From each B under the posterior, whose precision is I and has the part `prior`, and Σ's roots."""
        values, vectors = np.linalg.eigh(np.eye(len(prior)) - prior)
        without_prior = vectors / np.sqrt(np.maximum(values, _LEAST_REST)) @ vectors.T
        loadings = {t: without_prior @ each for t, each in loadings.items()}
        explained = np.hstack([each @ roots[t] for t, each in loadings.items()])
        values, vectors = np.linalg.eigh(np.eye(len(prior)) - explained @ explained.T)
        rest = vectors * np.maximum(values, _LEAST_REST) @ vectors.T
        return cls((rest + rest.T) / 2, loadings)

    def factors(self, scalars: Scalars, coordinates: Floats, noise: Floats) -> Floats:
        """Its Cholesky factors, (draws, coefficients, coefficients), where `rest` has grown by `noise`."""
        covariance = self.rest * np.sqrt(noise[:, :, None] * noise[:, None])
        for t, each in self.loadings.items():
            root = each @ scalars.covariance_root(scalars.terms[t], coordinates)
            covariance += root @ root.mT
        # By hand, because LAPACK would refuse all draws for one that is not finite.
        factors = np.tril(covariance * (1 + _JITTER * np.eye(len(self.rest))))
        for k in range(len(self.rest)):
            factors[:, k:, k] -= np.vecdot(factors[:, k:, :k], factors[:, k, None, :k])
            factors[:, k:, k] /= np.sqrt(factors[:, k, k, None])
        return factors
