"""The coding of a factor for which a model names none: what R stored with it, or R's default."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from bayesd.data.table import ContrastMatrix, Factor
from bayesd.design.contrasts import MAX_POLYNOMIAL_LEVELS, Coding, Weights, contrast_matrix, contrast_names
from bayesd.errors import InputError, quoted
from bayesd.expr.tree import Node, deparse

_FUNCTIONS: dict[str, Coding] = {
    "contr.treatment": "treatment",
    "contr.sum": "sum",
    "contr.helmert": "helmert",
    "contr.sdif": "successive",
    "contr.poly": "polynomial",
}


def own_contrasts(factor: Factor, node: Node) -> tuple[Coding | Weights, tuple[str, ...]]:
    """The coding of the levels in use, and the names of its columns."""
    levels, stored = factor.drop_unused().levels, factor.contrasts
    coding: Coding | None
    if stored is None:
        coding = "polynomial" if factor.ordered else "treatment"
    else:
        coding = _FUNCTIONS.get(stored) if isinstance(stored, str) else _coding_of(stored, levels)
    if coding:
        return coding, contrast_names(coding, levels)
    if stored == "contr.SAS":
        return tuple(map(tuple, np.eye(len(levels), len(levels) - 1).tolist())), levels[:-1]
    if not isinstance(stored, ContrastMatrix):
        cause = f"are {stored}, which cannot be used"
    elif sorted(stored.levels) == sorted(levels):
        return tuple(stored.weights[stored.levels.index(level)] for level in levels), stored.names
    else:
        # R falls back to treatment coding here, which changes what every other coefficient means.
        cause = f"are for the levels {quoted(stored.levels)}, but the rows in use have {quoted(levels)}"
    raise InputError(
        "bad_contrasts",
        f"The contrasts that were stored with '{deparse(node)}' {cause}.",
        hint="Name its coding in `contrasts`.",
        place=node.place,
    )


def _coding_of(stored: ContrastMatrix, levels: Sequence[str]) -> Coding | None:
    """The named coding that gives this matrix, and so extends to fewer levels or more."""
    count = len(stored.levels)
    shared = set(levels) & set(stored.levels)
    if [each for each in levels if each in shared] != [each for each in stored.levels if each in shared]:
        return None
    codings: tuple[Coding, ...] = get_args(Coding)
    for coding in codings if count <= MAX_POLYNOMIAL_LEVELS else ():
        named_alike = stored.names == contrast_names(coding, stored.levels)
        if named_alike and np.allclose(stored.weights, contrast_matrix(coding, count), rtol=0, atol=1e-12):
            return coding
    return None
