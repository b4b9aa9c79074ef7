"""Fewer levels with the same marginal likelihood, for least squares with one term that is integrated out.

Levels with the same design have the same marginal covariance, so they can be rotated as rows are. Then a
gradient costs as much on 50,000 subjects as on 50.
"""

from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.response.response import Observed
from bayesd.sampling.compression import distinct_rows, is_least_squares, project_by_cell
from bayesd.sampling.coordinates.exact_term import exact_term, has_gaussian_effects
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.program.effects import Covariance
from bayesd.sampling.program.parts import Parts

_FEWEST_LEFT_OUT = 100  # of a class, below which its own factor costs more than it saves
_DIGITS = 12


@dataclass(frozen=True)
class FewerLevels:
    transport: Transport
    rows: Frame
    left_out: Floats  # by class
    roots: Floats  # of each class's H

    def add(self, parts: Parts, covariance: Covariance) -> None:
        data = {"N_alike": len(self.left_out), "left_out": self.left_out}
        data |= {"H_root_alike": self.roots} if covariance.sd.size else {"H_alike": self.roots.ravel() ** 2}
        parts.add("sampling/program/like_levels.stan", data, sd=covariance.sd, L=covariance.correlation_root)


def fewer_levels(transport: Transport, rows: Frame) -> FewerLevels | None:
    """None for a kind of model that never has them."""
    scalars, (term, *others) = transport.scalars, transport.terms or (None,)
    if not term or others or not (has_gaussian_effects(transport) and is_least_squares(scalars.plan, rows)):
        return None
    if term.rotation or scalars.terms[0].kernel:
        return None
    width, same = term.width, FewerLevels(transport, rows, np.zeros(0), np.zeros((0, term.width, term.width)))
    if not term.integrated or len(term.levels) <= _FEWEST_LEFT_OUT:
        return same
    by_level, within, total_weight = _triangles(rows, len(term.levels))
    designs, most = by_level[:, :, :width], by_level[0, :, width:].size
    relative = np.round(designs / np.abs(designs).max(axis=(0, 1)).clip(1e-300), _DIGITS)
    first, classes = distinct_rows(list(relative.reshape(len(designs), -1).T), len(designs))
    left_out = np.bincount(classes) - most
    large = np.flatnonzero(left_out >= _FEWEST_LEFT_OUT)
    kept = [by_level[np.isin(classes, large, invert=True)]]
    for each in large:
        rotated = np.linalg.qr(by_level[classes == each, :, width:].reshape(-1, most), mode="r")
        own = np.broadcast_to(designs[first[each]], (most, width, width))
        kept.append(np.concatenate([own, np.reshape(rotated, (most, width, -1))], axis=2))
    levels = np.concatenate(kept)
    table = np.concatenate([levels.reshape(len(levels) * width, -1), np.pad(within, ((0, 0), (width, 0)))])
    if not len(large) or (spare := total_weight - len(table)) < 1:
        return same
    # A last row of zeros stands for all the others, so that sigma counts them.
    table, weights = np.pad(table, ((0, 1), (0, 0))), np.r_[np.ones(len(table)), spare]
    index = np.pad(np.arange(len(levels)).repeat(width), (0, len(within) + 1))
    observed = Observed(len(table), y=table[:, -1], weights=weights)
    few = Frame(
        len(table), {"mu": table[:, width:-1]}, {}, (GroupRows(index, table[:, :width]),), (observed,)
    )
    empty = replace(
        term,
        levels=np.arange(len(levels)),
        information=np.zeros((len(levels), width, width)),
        score=np.zeros(len(levels) * width),
    )
    exact = exact_term(replace(transport, terms=(empty,)), few)
    sigma = scalars.values(transport.center)[scalars.value_of["sigma"]]
    return FewerLevels(
        replace(transport, terms=(exact,)),
        few,
        left_out[large].astype(np.float64),
        designs[first[large]].mT / sigma,
    )


def _triangles(rows: Frame, levels: int) -> tuple[Floats, Floats, float]:
    """Each level's rows of [Z X y], (levels, Z's columns, any); the rest of [X y]; and the rows' weight."""
    (observed,), (group,) = rows.observed, rows.groups
    assert observed.y is not None
    weights = np.ones(rows.size) if observed.weights is None else observed.weights
    scale, y = np.sqrt(weights)[:, None], observed.y - rows.offsets.get("mu", 0.0)
    cells, own, rest = project_by_cell(
        group.index, scale * group.values, scale * np.column_stack([rows.matrices["mu"], y])
    )
    width = group.values.shape[1]
    by_level = np.zeros((levels, width, own.shape[1]))
    by_level[cells, np.argmax(own[:, :width] != 0, axis=1)] = own
    return by_level, np.asarray(np.linalg.qr(rest, mode="r")), float(weights.sum())
