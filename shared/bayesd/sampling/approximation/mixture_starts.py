"""Where the search for a mixture's modes starts, and which of the peaks that it finds are none."""

import numpy as np

from bayesd.arrays import Bools, Floats
from bayesd.families.mixture import starts_from
from bayesd.model.frame import Frame
from bayesd.model.joint import likelihoods_of, with_nonlinear
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.response import EXACT
from bayesd.sampling.approximation.starting import reaching

_FEWEST_ROWS = 4  # that a component starts from
_SHARPEST = 2.0  # the log of a density, in units of the least distance between two responses


def over_components(plan: Plan, rows: Frame, rng: np.random.Generator, count: int) -> dict[str, Floats]:
    """Each component starts at a stretch of the sorted responses, and half the time with random slopes."""
    drawn: dict[str, Floats] = {}
    for likelihood in likelihoods_of(plan, rows):
        if likelihood.response.components:
            starts = [_start(plan, rows, likelihood, rng) for _ in range(count)]
            drawn |= {name: np.array([each[name] for each in starts]) for name in starts[0]}
    free = (each.name for each in plan.parameters.sampled if each.constant is None)
    return {name: drawn[name] for name in free if name in drawn}


def _start(plan: Plan, rows: Frame, likelihood: Likelihood, rng: np.random.Generator) -> dict[str, float]:
    response, y = likelihood.response, likelihood.unit_values
    ordered, families = np.sort(y), response.definition.components
    halves = np.maximum(len(y) * rng.uniform(0.2, 0.7, len(families)) ** 2, _FEWEST_ROWS // 2).astype(int)
    middles = rng.integers(len(y), size=len(families))
    middles = np.sort(middles) if response.ordered_means else middles
    parts = [ordered[max(at - half, 0) : at + half] for at, half in zip(middles, halves, strict=True)]
    found = {}
    for name, value in starts_from(families, parts, float(ordered[0])).items():
        dpar = response.dpar_name(name)
        found[dpar] = float(
            np.nan_to_num(response.link_of(dpar).forward(np.array(value)), posinf=0, neginf=0)
        )
    sloped = rng.random() < 0.5
    for predictor in (each for each in plan.predictors if each.dpar_name in found):
        dpar, matrix = predictor.dpar_name, rows.matrices[predictor.dpar_name]
        offset = rows.offsets.get(dpar, np.zeros(rows.size))
        coefficients = np.array(reaching(matrix, found.pop(dpar) - offset))
        if sloped and dpar in response.mean_dpars:
            own = response.components[response.mean_dpars.index(dpar)]
            wanted = response.link_of(dpar).forward(np.log(y) if own.definition.log_scale else y) - offset
            chosen = rng.integers(rows.size, size=matrix.shape[1] + 1)
            chosen = chosen[np.isfinite(wanted[chosen])]
            coefficients += np.linalg.lstsq(matrix[chosen], wanted[chosen] - matrix[chosen] @ coefficients)[0]
        found |= zip(predictor.coefficients, coefficients.tolist(), strict=True)
    return found


def collapsed(plan: Plan, rows: Frame, dpars: dict[str, Floats]) -> Bools:
    """Whether a component is narrower than the steps between the responses, for each point of `dpars`.

    On tied values its density grows without end as it shrinks. That comes of rounding, and is no mode.
    """
    found = np.zeros(1, dtype=np.bool_)
    for likelihood in likelihoods_of(plan, rows):
        if not likelihood.response.components or likelihood.response.definition.support.discrete:
            continue
        codes, steps = likelihood.observed.censoring, np.diff(np.unique(likelihood.y))
        exact = np.ones(rows.size, dtype=np.bool_) if codes is None else codes == EXACT
        for own in likelihood.components if len(steps) else ():
            sharpness = own.log_density(with_nonlinear(plan, rows, dpars))[:, exact].max(
                axis=1, initial=-np.inf
            ) + np.log(steps.min())
            found = found | (sharpness > _SHARPEST)
    return found
