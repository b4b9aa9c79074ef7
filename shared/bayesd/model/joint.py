"""What lies between a model's linear predictors and its responses' densities.

A joint density is a product of densities, each of one response in one row given what comes before it: the
earlier rows of its series, and the earlier responses of its row. All else may take rows to be independent.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from bayesd.arrays import Floats
from bayesd.expr.arithmetic import calculate
from bayesd.expr.parser import parse
from bayesd.model.autocorrelation.residuals import in_parts
from bayesd.model.frame import Frame
from bayesd.model.latent.density import completed, latent_log_density, measurement, sampled_responses, shifted
from bayesd.model.parameters.parameters import derive
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.rescor import conditioning, observed_name, root_names


def dpars_at(
    plan: Plan, rows: Frame, parameters: Mapping[str, Floats], effects: Sequence[Floats]
) -> dict[str, Floats]:
    """Each is (points, rows) or (points, 1). The effects are (points, levels, columns)."""
    values = derive(plan, parameters)
    dpars = {name: value[:, None] for name, value in values.items()}
    count = max(map(len, (*values.values(), *effects)))
    for predictor in plan.predictors:
        coefficients = np.reshape([values[name] for name in predictor.coefficients], (-1, count))
        linear = coefficients.T @ rows.matrices[predictor.dpar_name].T
        dpars[predictor.dpar_name] = linear + rows.offsets.get(predictor.dpar_name, 0)
    for term, group, own in zip(plan.groups, rows.groups, effects, strict=True):
        for position, column in enumerate(term.columns):
            for member in group.members:
                dpars[member.dpar_name or column.dpar_name] += (
                    own[:, member.index, position] * member.values[:, position]
                )
    return dpars


def with_nonlinear(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> dict[str, Floats]:
    """The distributional parameters, with those that non-linear formulas give."""
    known = dict(dpars)
    for each in plan.nonlinear:
        known[each.dpar_name] = each.value(known, frame.covariates)
    return known


def correlation_parameters(plan: Plan) -> list[str]:
    """The scalars that `conditioned` reads beside the families' own."""
    roots = root_names(plan.responses) if plan.rescor else []
    return [*roots, *(name for term in plan.autocorrelations for name in term.parameter_names)]


def given_past(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> dict[str, Floats]:
    """The parameters that the earlier rows of a series change."""
    found: dict[str, Floats] = {}
    for response, observed in zip(plan.responses, frame.observed, strict=True):
        if observed.layout:
            found |= in_parts(lambda residuals, _: residuals.given_past(), response, observed, dpars)
    return found


def conditioned(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> Mapping[str, Floats]:
    """With correlated residuals, the parameters of each response in each row, given what comes before."""
    dpars = {**dpars, **given_past(plan, frame, dpars)} if frame.has_series else dpars
    if not plan.rescor:
        return dpars
    known = dict(dpars)
    for response, observed in zip(plan.responses, frame.observed, strict=True):
        assert observed.y is not None
        known[observed_name(response)] = observed.y
    for target, expression in conditioning(plan.responses):
        known[target] = calculate(parse(expression), lambda name: known[name.name])
    return known


def likelihoods_of(plan: Plan, frame: Frame) -> list[Likelihood]:
    return [Likelihood(*pair) for pair in zip(plan.responses, frame.observed, strict=True)]


def log_likelihood(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> Floats:
    """Of all responses together, (draws, rows). `dpars` have been through `with_nonlinear`."""
    return reduce(np.add, log_densities(plan, frame, dpars))


def log_densities(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> Iterator[Floats]:
    """Its terms: that of each response, and any of the latent variables."""
    given = conditioned(plan, frame, shifted(plan, frame, dpars))
    yield from (each.log_density(given) for each in likelihoods_of(plan, completed(plan, frame)))
    if plan.latents:
        yield np.atleast_2d(latent_log_density(plan, frame, dpars))


def observed_log_likelihood(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> Floats:
    """The part of that which is of observed responses. The rest is the prior of the latent values."""
    given = conditioned(plan, frame, shifted(plan, frame, dpars))
    measured = {position: each for position, each in sampled_responses(plan).items() if each.se}
    parts = (
        measurement(measured[position], frame).log_density(dpars)
        if position in measured
        else each.log_density(given)
        for position, each in enumerate(likelihoods_of(plan, frame))
    )
    return reduce(np.add, parts)


def simulate(plan: Plan, frame: Frame, dpars: Mapping[str, Floats], rng: np.random.Generator) -> list[Floats]:
    """New values of each response in independent rows, (draws, rows), each given the responses before it."""
    observed = [replace(each, y=np.zeros(each.size)) for each in frame.observed]
    simulated = []
    for position, likelihood in enumerate(likelihoods_of(plan, frame)):
        simulated.append(
            likelihood.simulate(conditioned(plan, replace(frame, observed=tuple(observed)), dpars), rng)
        )
        observed[position] = replace(observed[position], y=simulated[-1])
    errors = (
        0 if each.noise is None else each.noise * rng.normal(size=y.shape)
        for each, y in zip(observed, simulated, strict=True)
    )
    return list(map(np.add, simulated, errors))
