"""What lies between a model's linear predictors and its responses' densities."""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from bayesd.arrays import Floats
from bayesd.expr.arithmetic import calculate
from bayesd.expr.parser import parse
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.response.rescor import conditioning, observed_name


def with_nonlinear(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> dict[str, Floats]:
    """The distributional parameters, with those that non-linear formulas give."""
    known = dict(dpars)
    for each in plan.nonlinear:
        known[each.dpar_name] = each.value(known, frame.covariates)
    return known


def conditioned(plan: Plan, frame: Frame, dpars: Mapping[str, Floats]) -> Mapping[str, Floats]:
    """With correlated residuals, the parameters of each response given the values of those before it."""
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
    given = conditioned(plan, frame, dpars)
    return reduce(np.add, (each.log_density(given) for each in likelihoods_of(plan, frame)))
