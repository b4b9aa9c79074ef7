"""Effects under a known covariance: of levels that only the matrix has, given the fitted ones; and afresh.

Divided by the root of their covariance within a level, each column's effects have the matrix as their own.
With `by`, that root differs between the terms of the strata, which share the matrix.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import linalg

from bayesd.arrays import Floats
from bayesd.cost import expect, expect_numbers
from bayesd.model.parameters.parameters import covariance_roots
from bayesd.model.predictors.predictors import GroupTerm, strata_of
from bayesd.terms.kinship import Kinship

_OPERATIONS_A_SECOND = 2e10


def unfitted_relatives(
    term: GroupTerm,
    terms: Sequence[GroupTerm],
    effects: Sequence[Floats],
    values: Mapping[str, Floats],
    rng: np.random.Generator,
) -> dict[str, Floats]:
    """By label, (columns, draws). They are drawn all at once, so that they covary among themselves too."""
    assert isinstance(term.related, Kinship)
    matrix, strata = term.related.matrix, strata_of(term, terms)
    fitted = matrix.positions([level for at in strata for level in terms[at].levels], term.group)
    if not len(others := np.setdiff1d(np.arange(len(matrix.labels)), fitted)):
        return {}
    size, (_, columns, draws) = len(matrix.labels), effects[strata[0]].shape
    expect(seconds=size**2 * (size + 2 * columns * draws) / _OPERATIONS_A_SECOND)
    expect_numbers(3 * size * (size + columns * draws))
    standard = [
        _times(np.linalg.pinv(covariance_roots(terms[at], values)).astype(float), effects[at])
        for at in strata
    ]
    root, known = np.linalg.cholesky(matrix.among(np.r_[fitted, others])), len(fitted)
    noise = linalg.solve_triangular(
        root[:known, :known], np.concatenate(standard).reshape(known, -1), lower=True
    )
    noise = np.concatenate([noise, rng.standard_normal((len(others), columns * draws))])
    drawn = _times(covariance_roots(term, values), (root[known:] @ noise).reshape(-1, columns, draws))
    return {matrix.labels[at]: own for at, own in zip(others, drawn, strict=True)}


def structured_effects(
    term: GroupTerm, terms: Sequence[GroupTerm], values: Mapping[str, Floats], rng: np.random.Generator
) -> Floats:
    """From the prior of a term that has a structure: (levels, columns, draws)."""
    draws = len(values[term.columns[0].sd])
    shape = np.reshape([values[name] for name in term.structure_parameters], (-1, draws)).T
    if term.kernel:
        expect(seconds=draws * len(term.columns) ** 3 / _OPERATIONS_A_SECOND)
        noise = rng.standard_normal((draws, len(term.columns)))
        by_draw = [term.kernel.root(own) @ each for own, each in zip(shape, noise, strict=True)]
        return np.asarray(values[term.columns[0].sd] * np.transpose(by_draw))[None]
    assert term.related
    strata = [terms[at] for at in strata_of(term, terms)]
    levels = [level for each in strata for level in each.levels]
    expect(seconds=len(levels) ** 2 * (10 * len(levels) + draws * len(term.columns)) / _OPERATIONS_A_SECOND)
    root, slopes, power = term.related.basis(levels)
    noise = rng.standard_normal((len(levels), len(term.columns), draws))
    if slopes is not None:
        noise *= (1 + slopes[:, None, None] * shape.T) ** power
    first = levels.index(term.levels[0])
    return _times(
        covariance_roots(term, values), np.tensordot(root[first : first + len(term.levels)], noise, 1)
    )


def _times(roots: Floats, effects: Floats) -> Floats:
    """(draws, columns, columns) times (levels, columns, draws), draw by draw."""
    return np.asarray(np.einsum("dmn,jnd->jmd", roots, effects))
