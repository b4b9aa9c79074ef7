"""Orthogonalises a smooth's penalised columns Z against its predictor's other columns X.

With Z = X A + R, the predictor X b + Z u is X (b + A u) + R u. The program samples b + A u, whose spread does
not depend on the smooth's SD, which removes the funnel between them. X has only the columns whose priors are
flat, since any other prior on b is not the same prior on b + A u.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan


@dataclass(frozen=True, eq=False)
class Projection:
    term: int  # among the plan's group terms
    dpar_name: str
    columns: list[int]  # those of X, in the predictor's matrix
    coefficients: list[str]
    weights: Floats  # A, (coefficients, the term's columns)


def projections_of(plan: Plan, frame: Frame) -> tuple[Projection, ...]:
    free = {
        each.name for each in plan.parameters.sampled if not each.proper and each.lower is each.upper is None
    }
    free -= {name for run in plan.parameters.ordered for name in run}
    projections = []
    for position, term in enumerate(plan.groups):
        dpar = term.columns[0].dpar_name
        names = next(each.coefficients for each in plan.predictors if each.dpar_name == dpar)
        if (
            term.smooth
            and not (term.related or term.series)
            and (columns := [at for at, name in enumerate(names) if name in free])
        ):
            weights = np.linalg.lstsq(frame.matrices[dpar][:, columns], frame.groups[position].values)[0]
            projections.append(
                Projection(position, dpar, columns, [names[at] for at in columns], weights.astype(np.float64))
            )
    return tuple(projections)


def orthogonalized(frame: Frame, projections: Sequence[Projection]) -> Frame:
    """The rows with R in place of Z."""
    groups = list(frame.groups)
    for each in projections:
        explained = frame.matrices[each.dpar_name][:, each.columns] @ each.weights
        groups[each.term] = replace(groups[each.term], values=groups[each.term].values - explained)
    return replace(frame, groups=tuple(groups))


def shifted(
    parameters: Mapping[str, Floats], effects: Sequence[Floats], projections: Sequence[Projection], sign: int
) -> dict[str, Floats]:
    """With A u added to the coefficients or taken from them. Effects are (..., levels, columns)."""
    moved = dict(parameters)
    for each in projections:
        for name, weights in zip(each.coefficients, each.weights, strict=True):
            moved[name] = moved[name] + sign * (effects[each.term][..., 0, :] @ weights)
    return moved
