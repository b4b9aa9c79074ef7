"""Fewer levels with the same marginal likelihood, for a model's only term when that is integrated out.

Levels with the same H differ in their scores alone, so those can be rotated as rows are. Then a gradient
costs as much on 50,000 subjects as on 50.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from bayesd.arrays import Floats
from bayesd.sampling.compression import distinct_rows
from bayesd.sampling.coordinates.matrices import diagonal_units
from bayesd.sampling.coordinates.transport import TermTransport

_DIGITS = 12


def fewer_levels(term: TermTransport) -> tuple[TermTransport, Floats]:
    """With how many levels each of those stands for."""
    count, width = len(term.levels), term.width
    used = np.unique(term.sparse_part.indices)
    most = width * (1 + len(used))
    units = diagonal_units(term.information).max(axis=0)
    relative = np.round(term.information / np.outer(units, units), _DIGITS)
    first, classes = distinct_rows(list(relative.reshape(count, -1).T), count)
    sizes = np.bincount(classes)
    if not len(large := np.flatnonzero(sizes > most)):
        return term, np.ones(count)
    scores = np.column_stack([term.score, term.sparse_part[:, used].toarray()])
    scores = scores.reshape(width, count, -1).transpose(1, 0, 2).reshape(count, most)
    alone = np.flatnonzero(sizes[classes] <= most)
    kept = np.concatenate([scores[alone], *(np.linalg.qr(scores[classes == each], "r") for each in large)])
    kept = kept.reshape(len(kept), width, -1).transpose(1, 0, 2).reshape(len(kept) * width, -1)
    coupling = np.zeros((len(kept), term.sparse_part.shape[1]))
    coupling[:, used] = kept[:, 1:]
    sources = np.r_[alone, first[large].repeat(most)]
    fewer = replace(
        term,
        levels=np.arange(len(sources)),
        information=term.information[sources],
        score=kept[:, 0],
        left=np.zeros((len(kept), 0)),
        sparse_part=sparse.csr_array(coupling),
    )
    return fewer, np.r_[np.ones(len(alone)), sizes[large].repeat(most) / most]
