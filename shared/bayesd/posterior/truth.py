"""The parameters that data is simulated from: draws, with given values in place of some or all."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import InputError, quoted, suggest
from bayesd.expr.definitions import define
from bayesd.model.draws import Draws
from bayesd.model.parameters.parameters import (
    correlation_matrices,
    correlation_names,
    derive,
    has_intercept,
    intercept_name,
    spacings,
    threshold_names,
)
from bayesd.model.plan import Plan
from bayesd.posterior.prior_draws import fresh_effects, prior_draws
from bayesd.priors.joint import share_names
from bayesd.sampling.coordinates.correlations import partials_of

_ROUNDING = 1e-6


def by_full_name(plan: Plan, given: Mapping[str, float]) -> dict[str, float]:
    """Under the summary's names. A coefficient may lack its `b_`, as in a hypothesis."""
    reported = [row.name for row in plan.parameters.reported]
    found = {}
    for name, value in given.items():
        if (full := name if name in reported else f"b_{name}") not in reported:
            detail = f"The truth has '{name}', which is not a parameter of the model."
            raise InputError("unknown_parameter", detail, hint=suggest(name, reported))
        if full in found:
            raise InputError("bad_truth", f"The truth has '{full}' twice.")
        found[full] = value
    return found


def from_values(plan: Plan, given: Mapping[str, float], count: int, seed: int) -> Draws:
    """One chain. Only the parameters that the model holds constant may be left out."""
    sampled = {
        each.name: np.nan if each.constant is None else each.constant for each in plan.parameters.sampled
    }
    unknown = dict.fromkeys((row.name for row in plan.parameters.reported), np.nan) | sampled
    values = _with_given(plan, {name: np.full(count, value) for name, value in unknown.items()}, given)
    _check(
        plan, values, given, "Give every parameter of the summary, or draw the rest from a fit or the priors."
    )
    return _with_fresh_effects(plan, values, seed)


def from_priors(plan: Plan, given: Mapping[str, float], count: int, seed: int) -> Draws:
    """One chain. An intercept that is not given follows its prior, which is at the predictors' means."""
    drawn = {name: each[0] for name, each in prior_draws(plan, count, seed).parameters.items()}
    values = _with_given(plan, drawn, given)
    _check(plan, values, given, "Nothing can be drawn from a flat prior: give a value, or a proper prior.")
    return _with_fresh_effects(plan, values, seed)


def from_posterior(
    plan: Plan, chain: Draws, given: Mapping[str, float], seed: int, *, new_effects: bool
) -> Draws:
    """The effects of a term whose SDs or correlations are given are new in any case. Smooths' are kept."""
    drawn = {name: each[0] for name, each in chain.parameters.items()}
    values = _with_given(plan, drawn, given, held=[name for name, _ in _intercepts(plan)]) if given else drawn
    _check(plan, values, given)
    effects = [
        fresh_effects(plan, term, values, seed)
        if (new_effects and (term.series or not term.smooth))
        or given.keys()
        & {
            *(column.sd for column in term.columns),
            *correlation_names(term),
            term.df,
            *term.structure_parameters,
        }
        else fitted
        for term, fitted in zip(plan.groups, chain.group_effects, strict=True)
    ]
    parameters = {name: each[None] for name, each in values.items()}
    return replace(chain, parameters=parameters, group_effects=tuple(effects))


def _with_fresh_effects(plan: Plan, values: Mapping[str, Floats], seed: int) -> Draws:
    effects = tuple(fresh_effects(plan, term, values, seed) for term in plan.groups)
    return Draws({name: each[None] for name, each in values.items()}, effects, {})


def _intercepts(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each reported intercept or threshold, and the sampled one that it follows from by uncentring."""
    for predictor in filter(has_intercept, plan.predictors):
        yield intercept_name(predictor), predictor.coefficients[0]
    for response in plan.responses:
        reported = dict(zip(response.threshold_dpars, threshold_names(response), strict=True))
        firsts = {reported[run[0]]: first for first, _, run in spacings(response)}
        yield from (firsts or {name: dpar for dpar, name in reported.items()}).items()


@np.errstate(all="ignore")
def _with_given(
    plan: Plan, drawn: Mapping[str, Floats], given: Mapping[str, float], held: Collection[str] = ()
) -> dict[str, Floats]:
    """All that follows from the given values is worked out again. The `held` keep their draws."""
    shape = next(iter(drawn.values())).shape
    fixed = {name: drawn[name] for name in held} | {
        name: np.full(shape, value) for name, value in given.items()
    }
    values = {**drawn, **fixed}
    values |= dict(_shares(plan, values, given))
    for definition in plan.parameters.definitions:
        values = define([definition], values) | fixed
    defined = plan.model_copy(update={"parameters": plan.parameters.model_copy(update={"definitions": ()})})
    moved = {sampled: name for name, sampled in _intercepts(plan) if name in fixed}
    at_zero = derive(defined, values | dict.fromkeys(moved, np.zeros(shape)))
    return derive(defined, values | {sampled: fixed[name] - at_zero[name] for sampled, name in moved.items()})


def _shares(plan: Plan, values: Mapping[str, Floats], given: Collection[str]) -> Iterator[tuple[str, Floats]]:
    """The partial correlations, from 0 to 1, that are sampled in place of given residual correlations."""
    for stem, names in _by_stem(plan, ("rescor", "cortime"), "__").items():
        correlations = np.transpose([values[name] for name in names])
        if any(name in given for name in names) and not np.isnan(correlations).any():
            size = math.isqrt(2 * len(names)) + 1
            try:
                partials = np.tanh(partials_of(correlations, size))
            except np.linalg.LinAlgError:
                raise _impossible(names, "form a correlation matrix") from None
            yield from zip(share_names(stem, size), (partials.T + 1) / 2, strict=True)


def _by_stem(plan: Plan, classes: Collection[str], mark: str) -> dict[str, list[str]]:
    """The reported parameters of some classes, by what their names have before a mark."""
    found: dict[str, list[str]] = {}
    for row in plan.parameters.reported:
        if row.class_ in classes:
            found.setdefault(row.name.partition(mark)[0], []).append(row.name)
    return found


def _check(plan: Plan, values: Mapping[str, Floats], given: Mapping[str, float], hint: str = "") -> None:
    reported = plan.parameters.reported
    if missing := [
        row.name for row in reported if row.name not in given and np.isnan(values[row.name]).any()
    ]:
        raise InputError("missing_parameter", f"The truth lacks {quoted(missing, 20)}.", hint=hint or None)
    if not given:
        return
    domains = {row.name: (0.0, np.inf) for row in reported if row.class_.startswith(("sd", "df", "simo"))}
    for response in plan.responses:
        domains |= {response.dpar_name(each.name): each.domain for each in response.definition.parameters}
    for name, value in given.items():
        lower, upper = domains.get(name, (-np.inf, np.inf))
        if not lower <= value <= upper:
            raise _impossible([name], f"be at least {lower:g}" if value < lower else f"be at most {upper:g}")
        if not np.allclose(values[name], value, rtol=_ROUNDING, atol=_ROUNDING):
            raise _impossible([name], "agree with the parameters that it follows from")
    for term in plan.groups:
        if term.correlated and np.linalg.eigvalsh(correlation_matrices(term, values)).min() < -_ROUNDING:
            raise _impossible(correlation_names(term), "form a correlation matrix")
    for response in plan.responses:
        reported_as = dict(zip(response.threshold_dpars, threshold_names(response), strict=True))
        for run in response.threshold_runs if response.definition.ordered_thresholds else ():
            names = [reported_as[dpar] for dpar in run]
            if (np.diff([values[name] for name in names], axis=0) < 0).any():
                raise _impossible(names, "increase")
    mixing = [
        [row.name for row in reported if row.class_ == "theta" and (row.resp or "") == each.resp]
        for each in plan.responses
    ]
    for names in filter(None, [*_by_stem(plan, ("simo", "sbhaz"), "[").values(), *mixing]):
        if not np.allclose(sum(values[name] for name in names), 1, atol=1e-3):
            raise _impossible(names, "add up to 1")


def _impossible(names: Collection[str], demand: str) -> InputError:
    return InputError("bad_truth", f"In the truth, {quoted(names)} must {demand}.")
