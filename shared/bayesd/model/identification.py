"""Finds parameters that only their priors identify, since they can change and leave the likelihood as it is.

Such a change shows at any point, as a direction in which no row's log likelihood has a slope (Catchpole and
Morgan, 1997). Variances that only add up show once the group effects are integrated out: see `variances.py`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesd.arrays import Floats, Ints
from bayesd.cost import expect_cells
from bayesd.errors import quoted
from bayesd.model.frame import Frame, GroupRows
from bayesd.model.joint import dpars_at, likelihoods_of, log_densities, with_nonlinear
from bayesd.model.parameters.parameters import (
    correlation_names,
    has_intercept,
    intercept_name,
    spacings,
    threshold_names,
)
from bayesd.model.plan import Note, Plan
from bayesd.model.variances import confounded_variances

NOT_IDENTIFIED = "not_identified"
MOST_PARAMETERS = 200

_CLASSES = ("b", "Intercept", "delta", "sd", "sds")
_FEWEST_ROWS = 300
_MOST_ROUNDS = 12
_STEP = 1e-5  # of a parameter's size
_FLAT = 1e-8  # a singular value of the slopes, once those are scaled; their error is about a hundredth of it
_INVOLVED = 1e-4
_STEEPEST = 1e12  # where the fit is so poor, the responses are lost in the rounding of their residuals


def identification_notes(plan: Plan, frame: Frame) -> Iterator[Note]:
    names = _unidentified(plan, frame.independent())
    flat = set(plan.parameters.improper_names)
    if names:
        one = len(names) == 1
        message = f"Only the priors identify {quoted(_as_reported(plan, names))}: "
        message += f"{'it' if one else 'together they'} can change and leave the likelihood as it is. "
        message += "These priors are flat, so the posterior is improper. " * flat.issuperset(names)
        yield Note(code=NOT_IDENTIFIED, message=message + _advice(plan, names))
    for names in confounded_variances(plan, frame):
        message = (
            f"Only the priors identify {quoted(names)}: the rows show no more than a sum of such variances. "
            "A group term needs several rows in each level for each of its effects, and slopes that "
            "vary within a level."
        )
        yield Note(code=NOT_IDENTIFIED, message=message)


@dataclass(frozen=True, eq=False)
class _Point:
    """Values with nothing special about them. A level's effects keep their sizes relative to their SDs."""

    plan: Plan
    frame: Frame  # with one level in each term, whose effects are then the SDs
    values: dict[str, float]
    names: list[str]  # of those that are tested
    sizes: Floats

    def slopes(self, rows: Frame, directions: Floats) -> Floats:
        """Of each response in each row, along (directions, names): (directions, responses, rows)."""
        moves = _STEP * self.sizes * np.concatenate([directions, -directions])
        values = {name: np.full(len(moves), value) for name, value in self.values.items()}
        values |= {name: values[name] + move for name, move in zip(self.names, moves.T, strict=True)}
        sds = [np.stack([values[each.sd] for each in term.columns], axis=1) for term in self.plan.groups]
        dpars = with_nonlinear(
            self.plan, rows, dpars_at(self.plan, rows, values, [sd[:, None] for sd in sds])
        )
        expect_cells(len(moves) * rows.size * len(self.plan.responses))
        densities = np.stack(np.broadcast_arrays(*log_densities(self.plan, rows, dpars)), axis=1)
        return np.asarray(np.subtract(*np.split(densities, 2)))


@np.errstate(all="ignore")
def _unidentified(plan: Plan, frame: Frame) -> list[str]:
    """A non-linear formula can be flat by chance, so it must be so at several points."""
    rng, found = np.random.default_rng(0), list[str]()
    tested = _tested(plan)
    if not 0 < len(tested) <= MOST_PARAMETERS:
        return []
    for _ in range(3 if any(each.written for each in plan.nonlinear) else 1):
        if not (found := _flat_at(_point(plan, frame, tested, rng), rng)):
            break
    return found


def _flat_at(point: _Point, rng: np.random.Generator) -> list[str]:
    """Starts with a few rows, and adds any that a direction flat in those is not flat in."""
    frame, count = point.frame, len(point.names)
    chosen = _some(np.arange(frame.size), max(_FEWEST_ROWS, 4 * count), rng)
    for _ in range(_MOST_ROUNDS):
        slopes = point.slopes(rows := frame.take(chosen), np.eye(count))
        if not (np.abs(slopes) < _STEEPEST * _STEP).all():
            return []
        kept = _resolved(point, rows, slopes)
        matrix = slopes[kept].reshape(len(kept), slopes[0].size).T
        lengths = _lengths(matrix, 0)
        matrix = matrix / lengths
        _, singular, directions = np.linalg.svd(np.linalg.qr(matrix / _lengths(matrix, 1), mode="r"))
        flat = directions[np.count_nonzero(singular > _FLAT) :]
        if not len(flat):
            return []
        others = np.empty(0, dtype=np.int64)
        if len(chosen) < frame.size:
            direction = np.zeros((1, count))
            direction[0, kept] = rng.normal(size=len(flat)) @ flat / lengths[0]
            largest = np.abs(direction).max()
            changes = np.abs(point.slopes(frame, direction / largest)[0]).max(axis=0) * largest
            others = np.setdiff1d(np.flatnonzero(~(changes < 100 * _FLAT)), chosen)
        if not len(others):
            return [point.names[at] for at in kept[np.linalg.norm(flat, axis=0) > _INVOLVED]]
        chosen = np.r_[chosen, _some(others, 4 * count, rng)]
    return []


def _resolved(point: _Point, rows: Frame, slopes: Floats) -> Ints:
    """Without the parameters whose slopes are lost where a non-linear formula is saturated."""
    lost = set()
    for predictor in (each for each in point.plan.predictors if each.nlpar):
        own = [
            term
            for term in point.plan.groups
            if any(c.dpar_name == predictor.dpar_name for c in term.columns)
        ]
        for name, column in zip(predictor.coefficients, rows.matrices[predictor.dpar_name].T, strict=True):
            if name in point.names and 2 * slopes[point.names.index(name)].any(axis=0).sum() < np.sum(
                column != 0
            ):
                lost |= {name, *(each.sd for term in own for each in term.columns)}
    return np.flatnonzero([name not in lost for name in point.names])


def _tested(plan: Plan) -> list[str]:
    """The parts of joint priors are redundant by design, and are held still."""
    free = set(plan.parameters.free_names)
    own = {name for each in plan.responses for name in each.other_parameters}
    rows = (row for row in plan.parameters.priors if row.class_ in _CLASSES or row.class_ in own)
    return [row.parameter for row in rows if row.parameter in free]


def _point(plan: Plan, frame: Frame, tested: list[str], rng: np.random.Generator) -> _Point:
    values, sizes = _typical(plan, frame, rng)
    scales = np.array([sizes.get(name) or abs(values[name]) or 1.0 for name in tested])
    values |= {
        name: values[name] + 0.01 * size * rng.random() for name, size in zip(tested, scales, strict=True)
    }
    values |= {each.name: each.constant for each in plan.parameters.sampled if each.constant is not None}
    groups = []
    for term, group in zip(plan.groups, frame.groups, strict=True):
        standard, level = rng.normal(size=(len(term.levels), len(term.columns))), np.zeros_like(group.index)
        first, *others = (
            GroupRows(level, each.values * standard[each.index], dpar_name=each.dpar_name)
            for each in group.members
        )
        groups.append(replace(first, others=tuple(others)))
    return _Point(plan, replace(frame, groups=tuple(groups)), values, tested, scales)


def _typical(plan: Plan, frame: Frame, rng: np.random.Generator) -> tuple[dict[str, float], dict[str, float]]:
    """Values that give the rows a moderate likelihood, and for some how far they can move and still do so."""
    constants: dict[str, float] = {}
    units: dict[str, float] = {}
    for likelihood in likelihoods_of(plan, frame):
        response = likelihood.response
        constants |= likelihood.starting_values()
        for own in response.components or [response]:
            if own.link == "identity" and not own.definition.log_scale and "dec" not in own.additions:
                units[own.dpar_name("mu")] = float(likelihood.y.std())
        for first, step, run in spacings(response):
            constants |= {first: constants[run[0]], step: constants[run[1]] - constants[run[0]]}
    guided = {name for each in plan.predictors if not each.nlpar for name in each.coefficients}
    guided |= {*constants, *(column.sd for term in plan.groups for column in term.columns)}
    values = {name: 0.0 for term in plan.groups for name in correlation_names(term)}
    for each in plan.parameters.sampled:
        share = np.array(rng.uniform(0.55, 0.75))
        values[each.name] = float(each.quantile(share) if each.proper and each.name not in guided else share)
    values |= constants
    sizes = {name: 1.0 for each in plan.responses for name in each.threshold_dpars}
    for predictor in plan.predictors:
        matrix, name = frame.matrices[predictor.dpar_name], predictor.dpar_name
        if predictor.nlpar:
            units[name] = max((abs(values.get(each, 0)) for each in predictor.coefficients), default=1.0)
            continue
        own = (units.get(name) or 1.0) / _lengths(matrix, 0)[0] * np.sqrt(frame.size)
        drawn = 0.2 * own * rng.normal(size=len(own)) / np.sqrt(max(len(own), 1))
        if has_intercept(predictor):
            drawn[0] += constants.get(name, 0.0) - np.mean(frame.offsets.get(name, 0.0))
        elif name in constants:
            wanted = np.full(frame.size, constants[name]) - frame.offsets.get(name, 0.0)
            drawn += np.linalg.lstsq(matrix.T @ matrix, matrix.T @ wanted)[0]
        values |= zip(predictor.coefficients, drawn.tolist(), strict=True)
        sizes |= zip(predictor.coefficients, own.tolist(), strict=True)
    for term, group in zip(plan.groups, frame.groups, strict=True):
        spreads = _lengths(group.values, 0)[0] * np.sqrt(len(term.columns) / frame.size)
        for column, spread in zip(term.columns, spreads.tolist(), strict=True):
            values[column.sd] = 0.2 * (units.get(column.dpar_name) or 1.0) / spread
    return values, sizes


def _lengths(matrix: Floats, axis: int) -> Floats:
    """With 1 in place of 0."""
    lengths = np.sqrt(np.expand_dims(np.einsum("ij,ij->" + "ji"[axis], matrix, matrix), axis))
    return np.where(lengths > 0, lengths, 1.0)


def _some(rows: Ints, count: int, rng: np.random.Generator) -> Ints:
    return rows if len(rows) <= count else rng.choice(rows, count, replace=False)


def _as_reported(plan: Plan, names: Sequence[str]) -> list[str]:
    reported = {each.coefficients[0]: intercept_name(each) for each in filter(has_intercept, plan.predictors)}
    for response in plan.responses:
        reported |= zip(response.threshold_dpars, threshold_names(response), strict=True)
    return [reported.get(name, name) for name in names]


def _advice(plan: Plan, names: Sequence[str]) -> str:
    if any(each.dpar == "disc" and {*each.coefficients} & {*names} for each in plan.predictors):
        return (
            "An ordinal model has a scale only if disc is 1 somewhere. Write lf(disc ~ 0 + g, cmc = FALSE), "
            "which holds it so in the first level of g."
        )
    return "Take a term out, or hold a parameter constant, unless the priors are meant to settle this."
