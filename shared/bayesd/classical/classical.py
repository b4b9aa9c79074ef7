"""A fit's formula and rows by maximum likelihood, as lm, glm, lmer and glmer report them."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import special

from bayesd.arrays import Floats
from bayesd.classical.effects import Group, groups_of
from bayesd.classical.estimation import Estimates, estimate
from bayesd.classical.scope import refuse_others
from bayesd.cost import expect, expect_numbers
from bayesd.design.rank import dependent_columns
from bayesd.errors import InputError, LimitError, quoted
from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import (
    correlation_names,
    correlation_pairs,
    has_intercept,
    intercept_name,
)
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Likelihood
from bayesd.model.separation import refuse_separation
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.fit import Fit
from bayesd.priors.prior import Prior
from bayesd.priors.sampled import Sampled
from bayesd.records import Record
from bayesd.stats.estimates import Estimate, Summarizing, estimates
from bayesd.terms.target import Reported

MAX_COVARIANCE_ENTRIES = 200
MAX_CROSSED_CELLS = 100_000_000

Method = Literal["REML", "ML"]

_EXACT_FIT = 1e-13  # sigma, as a share of the response's size
_EVALUATIONS, _NEWTON_STEPS = 25, 3


class ClassicalRequest(Record):
    method: Method | None = None
    """The default is REML for a gaussian or lognormal model with group terms, and otherwise ML."""


class ClassicalParameter(Reported):
    estimate: float | None
    """Null for the correlation of an effect whose SD is 0."""
    std_error: float | None = None
    """Of a coefficient, as are the next four."""
    statistic: float | None = None
    """t for a normal model, and otherwise z."""
    p_value: float | None = None
    """Two-sided. As in lmer, a normal model with group terms has none."""
    lower: float | None = None
    """The 95% interval: from Student's t for lm, and otherwise Wald's."""
    upper: float | None = None
    posterior: Estimate
    """The fit's own mean and 95% interval."""


class Classical(Answer):
    like: Literal["lm", "glm", "lmer", "glmer"]
    """The R function that gives the same."""
    method: Method
    parameters: tuple[ClassicalParameter, ...]
    log_likelihood: float
    criterion: float
    """Minus twice that: lme4's REML criterion, or its deviance."""
    df: int
    """The number of parameters."""
    aic: float
    bic: float
    rows_used: int
    singular: bool
    """Whether some SD is 0, or some effect is a perfect function of a group's others."""


def classical(fit: Fit, request: ClassicalRequest) -> Classical:
    plan = fit.plan
    refuse_others(plan)
    response, weights = plan.responses[0], fit.frame.observed[0].weights
    normal = "sigma" in response.dpars
    method = request.method or ("REML" if normal and plan.groups else "ML")
    if method == "REML" and not normal:
        detail = f"REML is for normal errors, and the family is {response.family}."
        raise InputError("no_classical_fit", detail, hint="Ask for ML, which is the default.")
    frame = fit.frame if weights is None else fit.frame.take(weights > 0)
    groups = groups_of(plan, frame)
    found = fit.remember((Classical, method), partial(_estimates, plan, frame, groups, method == "REML"))
    residual_df = frame.size - len(found.coefficients) if normal and not groups else None
    inflation = frame.size / residual_df if residual_df and method == "ML" else 1
    rows = dict(_coefficients(plan, found, inflation, residual_df, tested=not (normal and groups)))
    rows |= {name: {"estimate": value} for name, value in _covariances(groups, found.group_covariances)}
    rows["sigma"] = {"estimate": found.sigma * inflation**0.5}
    reported = plan.parameters.reported
    posteriors = estimates(np.transpose([fit.values[row.name] for row in reported]), Summarizing())
    about = caveats(fit, _warnings(plan, groups, found, normal))
    return Classical(
        converged=about["converged"] and found.converged,
        warnings=about["warnings"],
        like=("lmer" if groups else "lm") if normal else ("glmer" if groups else "glm"),
        method=method,
        parameters=tuple(
            ClassicalParameter(**dict(row), **rows[row.name], posterior=Estimate(**posterior))
            for row, posterior in zip(reported, posteriors, strict=True)
        ),
        log_likelihood=-found.criterion / 2,
        criterion=found.criterion,
        df=len(reported),
        aic=found.criterion + 2 * len(reported),
        bic=found.criterion + math.log(frame.size) * len(reported),
        rows_used=frame.size,
        singular=any(found.singular),
    )


def _estimates(plan: Plan, frame: Frame, groups: Sequence[Group], restricted: bool) -> Estimates:
    likelihood = Likelihood(plan.responses[0], frame.observed[0])
    normal = "sigma" in likelihood.dpars
    _forecast(frame, groups, normal)
    _refuse_unidentified(plan, frame, groups, normal)
    try:
        found = estimate(likelihood, frame, groups, restricted)
    except np.linalg.LinAlgError:
        found = None
    if found is None or (normal and found.sigma < _EXACT_FIT * np.abs(likelihood.y).max()):
        raise _no_estimate("the likelihood has no maximum, as when the model fits some rows perfectly")
    return found


def _forecast(frame: Frame, groups: Sequence[Group], normal: bool) -> None:
    entries, fixed = sum(int(group.free.sum()) for group in groups), frame.matrices["mu"].shape[1]
    front, slots = sum(group.size for group in groups[:-1]), sum(group.width for group in groups)
    cells = front * sum(group.size for group in groups)
    for count, most, what in (
        (entries, MAX_COVARIANCE_ENTRIES, "SDs and correlations"),
        (cells, MAX_CROSSED_CELLS, "covariances between the effects of its groups"),
    ):
        if count > most:
            detail = f"This model has {count:,} {what}, and a classical fit can have {most:,}."
            raise LimitError("no_classical_fit", detail)
    evaluations = _EVALUATIONS + 3 * entries if groups else 1
    evaluations = (
        evaluations if normal else _NEWTON_STEPS * (evaluations + 2 * (entries + fixed) * bool(groups))
    )
    each = 2e-3 + frame.size * (slots * (slots + fixed) * 2e-8 + fixed**2 * 1e-9) + front * cells * 2e-10
    expect(evaluations * each)
    expect_numbers(3 * cells + frame.size * (5 * fixed + 10 * slots))


def _refuse_unidentified(plan: Plan, frame: Frame, groups: Sequence[Group], normal: bool) -> None:
    """Priors may be all that identifies the fit's own parameters."""
    (predictor,), matrix = plan.predictors, frame.matrices["mu"]
    if predictor.columns and (
        found := dependent_columns(lambda rows: matrix[rows], frame.size, np.array(predictor.centers))
    ):
        raise _no_estimate(f"the columns {quoted(predictor.columns[at] for at in found)} are collinear")
    if normal and frame.size <= len(predictor.columns):
        raise _no_estimate("there are as many coefficients as rows")
    for term in plan.groups:
        if len(term.levels) < 2:
            raise _no_estimate(f"'{term.group}' has only one level")
        if normal and len(term.levels) * (len(term.columns) if term.correlated else 1) >= frame.size:
            raise _no_estimate(f"'{term.group}' has as many effects as there are rows, which leaves no sigma")
    flat = tuple(Sampled(name=name, prior=Prior(kind="flat")) for name in predictor.coefficients)
    try:
        refuse_separation(
            plan.model_copy(update={"parameters": plan.parameters.model_copy(update={"sampled": flat})}),
            frame,
        )
    except InputError as error:
        raise _no_estimate(error.detail.partition(": some rows")[0].replace("The", "the", 1)) from None


def _no_estimate(reason: str) -> InputError:
    return InputError("no_classical_fit", f"There is no classical estimate: {reason}.")


def _coefficients(
    plan: Plan, found: Estimates, inflation: float, residual_df: int | None, *, tested: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    (predictor,) = plan.predictors
    names, uncentring = list(predictor.coefficients), np.eye(len(predictor.coefficients))
    if has_intercept(predictor):
        names[0], uncentring[0] = intercept_name(predictor), uncentring[0] - predictor.centers
    errors = np.sqrt(inflation * np.vecdot(uncentring @ found.covariance, uncentring))
    df = residual_df or math.inf
    reach = special.stdtrit(df, 0.975)
    for name, value, error in zip(names, uncentring @ found.coefficients, errors, strict=True):
        row = {
            "estimate": value,
            "std_error": error,
            "lower": value - reach * error,
            "upper": value + reach * error,
        }
        p_value = 2 * special.stdtr(df, -abs(value / error)) if tested else None
        yield name, row | {"statistic": value / error, "p_value": p_value}


def _covariances(groups: Sequence[Group], matrices: Sequence[Floats]) -> Iterator[tuple[str, float | None]]:
    for group, matrix in zip(groups, matrices, strict=True):
        for term in group.terms:
            sds = np.sqrt(matrix.diagonal())
            yield from zip((column.sd for column in term.columns), sds.tolist(), strict=False)
            for (i, j), name in zip(correlation_pairs(term), correlation_names(term), strict=True):
                yield (
                    name,
                    float(np.clip(matrix[i, j] / sds[i] / sds[j], -1, 1)) if sds[i] and sds[j] else None,
                )
            matrix = matrix[len(term.columns) :, len(term.columns) :]


def _warnings(plan: Plan, groups: Sequence[Group], found: Estimates, normal: bool) -> Iterator[str]:
    response = plan.responses[0]
    if not found.converged:
        yield "The search for the maximum likelihood did not converge."
    if singular := [group.terms[0].group for group, own in zip(groups, found.singular, strict=True) if own]:
        yield (
            f"The classical fit is singular: the effects of {quoted(singular)} have an SD of 0 or a perfect "
            "correlation. The data cannot rule that out, but the posterior shows what else it allows."
        )
    if normal and "weights" in response.additions:
        yield (
            "As in lm and lmer, the weights are precisions here. In the posterior a row counts as many "
            "times as its weight, so the errors differ."
        )
    if response.definition.log_scale:
        yield f"The classical fit, and so its likelihood, is of log({response.name})."
