"""Where the search for an approximation starts: no effects, and each predictor at a rough constant."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bayesd.arrays import Floats
from bayesd.model.frame import Frame
from bayesd.model.joint import likelihoods_of
from bayesd.model.latent.density import at_measurements
from bayesd.model.parameters.parameters import spacings
from bayesd.model.plan import Plan
from bayesd.sampling.approximation.carrying import first_lags
from bayesd.sampling.approximation.dpar_map import DparMap
from bayesd.sampling.coordinates.scalars import Scalars

_SAMPLED_ROWS = 200
_TRIED_UNITS = 4.0 ** np.arange(-30, 31)
_WIDENINGS = 16.0 ** np.arange(16)


@dataclass(frozen=True)
class Start:
    values: dict[str, float]
    """In place of the usual ones."""
    held: tuple[str, ...] = ()
    """Parameters that stay where they are until the others have adjusted to them."""
    freed: tuple[str, ...] = ()
    """Parameters whose priors count only once the search has settled without them."""
    effects: tuple[Floats, ...] = ()
    """For each of the plan's group terms, (levels, columns). The default is `starting_effects`."""


def starting_point(
    scalars: Scalars, frame: Frame, given: Mapping[str, float] | None = None
) -> tuple[Floats, Floats]:
    """Coordinates, and for each linear predictor a move that changes a row's likelihood markedly."""
    plan = scalars.plan
    constants: dict[str, float] = {}
    for likelihood in likelihoods_of(plan, frame):
        constants |= likelihood.starting_values()
    measured = {
        each.dpar_name: frame.covariates[each.column("measured")]
        for each in plan.latents
        if each.response is None
    }
    constants |= {name: float(x.mean()) for name, x in measured.items()}
    few = (
        at_measurements(plan, frame)
        .independent()
        .take(np.unique(np.linspace(0, frame.size - 1, _SAMPLED_ROWS).astype(np.int64)))
    )
    sampled = {each.name: each for each in plan.parameters.sampled}
    named = dict.fromkeys(scalars.coordinates, 0.0) | _from_priors(plan) | constants | first_lags(plan, frame)
    for response in plan.responses:
        for first, step, run in spacings(response):
            low, high = constants[run[0]], constants[run[-1]]
            named |= {first: low, step: (high - low) / (len(run) - 1)}
    for predictor in (each for each in plan.predictors if each.dpar_name in constants):
        wanted = np.full(frame.size, constants[predictor.dpar_name]) - frame.offsets.get(
            predictor.dpar_name, 0
        )
        named |= zip(
            predictor.coefficients, reaching(frame.matrices[predictor.dpar_name], wanted), strict=True
        )
    for run in plan.parameters.ordered:  # the others move with those that are held, and so stay in order
        if held := [(named[name], value) for name in run if (value := sampled[name].constant) is not None]:
            starts, values = np.transpose(held)
            named |= {
                name: named[name] + float(np.interp(named[name], starts, values - starts)) for name in run
            }
    named |= {name: each.constant for name, each in sampled.items() if each.constant is not None}
    named |= given or {}

    dpar_map = DparMap(plan, few, scalars)
    at = _dpars_at(dpar_map, named)
    # A non-linear mean starts anywhere, so its residuals are no guide to sigma.
    sigmas = [sigma for mean, sigma in dpar_map.scale_of.items() if mean in dpar_map.predicted]
    for sigma in (each for each in sigmas if each in scalars.coordinate_of):
        named[sigma] = _widened(dpar_map, at, sigma)
        at = _dpars_at(dpar_map, named)
    units = _units(dpar_map, at)
    for term, group in zip(plan.groups, frame.groups, strict=True):
        sizes = np.sqrt(np.mean(group.values**2, axis=0))
        for column, size in zip(term.columns, sizes, strict=True):
            named[column.sd] = units[dpar_map.predicted.index(column.dpar_name)] / (2 * size or 1)
            named[column.sd] += np.std(measured.get(column.dpar_name, 0))
    named |= given or {}
    if plan.prior_only:
        in_order = {name for run in plan.parameters.ordered for name in run}
        free = sampled.keys() - in_order
        named |= {name: float(sampled[name].quantile(np.array(0.5))) for name in free}
    return scalars.unconstrain({name: np.array(value) for name, value in named.items()}), units


def starting_effects(plan: Plan, frame: Frame) -> tuple[Floats, ...]:
    """If any, zeros but for the variables of `me()`, whose slopes show only once they are as measured."""
    if not plan.latents:
        return ()
    offsets = at_measurements(plan, frame).offsets
    effects = tuple(np.zeros((len(term.levels), len(term.columns))) for term in plan.groups)
    for term, rows, own in zip(plan.groups, frame.groups, effects, strict=True):
        if term.latent == "me":
            own[rows.index] = np.column_stack([offsets[column.dpar_name] for column in term.columns])
    return effects


def _from_priors(plan: Plan) -> dict[str, float]:
    """Values for what the data suggests none for. They avoid zero, by which a formula may divide."""
    nonlinear = [each for each in plan.predictors if each.nlpar]
    ones = {each.coefficients[0]: 1.0 for each in nonlinear if each.design.intercept}
    suggested = {name for each in plan.predictors if not each.nlpar for name in each.coefficients}
    suggested |= {column.sd for term in plan.groups for column in term.columns}
    others = (each for each in plan.parameters.sampled if each.proper and each.name not in suggested)
    return ones | {each.name: float(each.quantile(np.array(0.51))) for each in others}


def reaching(matrix: Floats, wanted: Floats) -> list[float]:
    """Coefficients that give about the wanted predictor."""
    if matrix.shape[1] and (matrix[:, 0] == 1).all():
        return [float(wanted.mean()), *[0.0] * (matrix.shape[1] - 1)]
    return list(np.linalg.lstsq(matrix.T @ matrix, matrix.T @ wanted)[0].tolist())


def _dpars_at(dpar_map: DparMap, named: Mapping[str, float]) -> dict[str, Floats]:
    coordinates = dpar_map.scalars.unconstrain({name: np.array(value) for name, value in named.items()})
    vector = np.zeros(dpar_map.starts[-1])
    vector[: dpar_map.starts[0]] = dpar_map.scalars.values(coordinates)
    return dpar_map.at(vector)


def _widened(dpar_map: DparMap, at: dict[str, Floats], sigma: str) -> float:
    """A sigma that spans the residuals, which a constant or an offset can make far larger than y's spread."""
    tried = at[sigma] * _WIDENINGS
    moves = np.outer(tried - at[sigma], np.equal(dpar_map.names, sigma))
    return float(tried[dpar_map.log_likelihood(at, moves).sum(axis=1).argmax()])


def _units(dpar_map: DparMap, at: dict[str, Floats]) -> Floats:
    here = dpar_map.log_likelihood(at)
    # Where the fit is very poor, a smaller change would be lost in rounding.
    least = max(dpar_map.weights.mean() / 2, np.abs(np.nan_to_num(here, neginf=0)).mean() / 100)
    units = np.ones(len(dpar_map.predicted))
    for position in range(len(units)):
        moves = np.outer(np.r_[_TRIED_UNITS, -_TRIED_UNITS], np.eye(len(dpar_map.names))[position])
        changes = np.abs(dpar_map.log_likelihood(at, moves) - here).reshape(2, len(_TRIED_UNITS), -1)
        marked = ~(changes.mean(axis=(0, 2)) < least)
        if marked.any() and not marked[0]:
            units[position] = _TRIED_UNITS[marked.argmax()] / 2
    return units
