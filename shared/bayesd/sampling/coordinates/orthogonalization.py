"""Takes out of a smooth's penalised columns Z what its predictor's other columns X explain.

With Z = X A + R, the predictor X b + Z u is X (b + A u) + R u. The program samples b + A u, whose spread no
longer depends on the smooth's SD, so the funnel between them goes. Only a flat prior is the same for both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan


@dataclass(frozen=True, eq=False)
class Shear:
    term: int  # among the plan's group terms
    channel: str
    columns: list[int]  # of that channel's matrix
    coefficients: list[str]
    weights: Floats  # A, (coefficients, the term's columns)


def shears_of(plan: Plan, frame: Frame) -> tuple[Shear, ...]:
    free = {
        each.name for each in plan.parameters.sampled if not each.proper and each.lower is each.upper is None
    }
    shears = []
    for position, term in enumerate(plan.groups):
        channel = term.columns[0].channel
        names = next(each.coefficients for each in plan.predictors if each.channel == channel)
        if term.smooth and (columns := [at for at, name in enumerate(names) if name in free]):
            weights = np.linalg.lstsq(frame.matrices[channel][:, columns], frame.groups[position].values)[0]
            shears.append(
                Shear(position, channel, columns, [names[at] for at in columns], weights.astype(np.float64))
            )
    return tuple(shears)


def sheared(frame: Frame, shears: Sequence[Shear]) -> Frame:
    """The rows with R in place of Z."""
    groups = list(frame.groups)
    for each in shears:
        explained = frame.matrices[each.channel][:, each.columns] @ each.weights
        groups[each.term] = replace(groups[each.term], values=groups[each.term].values - explained)
    return replace(frame, groups=tuple(groups))


def shifted(
    parameters: Mapping[str, Floats], effects: Sequence[Floats], shears: Sequence[Shear], sign: int
) -> dict[str, Floats]:
    """With A u added to the coefficients or taken from them. Effects are (..., levels, columns)."""
    moved = dict(parameters)
    for each in shears:
        for name, weights in zip(each.coefficients, each.weights, strict=True):
            moved[name] = moved[name] + sign * (effects[each.term][..., 0, :] @ weights)
    return moved
