"""Hypotheses in brms's syntax, and the compound and interval ones that brms lacks."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field
from scipy.special import expit

from bayesd.arrays import Floats
from bayesd.errors import InputError, quoted
from bayesd.expr.arithmetic import CONSTANTS, calculate
from bayesd.expr.tree import Name, Node, names_in
from bayesd.model.plan import Plan
from bayesd.posterior.answer import Answer, caveats, check_result_size
from bayesd.posterior.claims import Claim, Kind, read_claim
from bayesd.posterior.evidence.bayes_factor import Bound
from bayesd.posterior.evidence.point_null import Measure, Nulls
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.fit import Fit
from bayesd.posterior.grouped import Group
from bayesd.posterior.names import Names, ProgramNames, draws_of, names_of
from bayesd.posterior.program_fit import AnyFit, ProgramFit
from bayesd.posterior.summary import group_levels
from bayesd.records import Record
from bayesd.stats.estimates import (
    NOT_FINITE,
    Center,
    Estimate,
    Interval,
    Summarizing,
    estimates,
)

MAX_HYPOTHESES = 500

_NO_QUANTITY = "A compound hypothesis has no single quantity, so the estimate is its probability."
_NO_PRIOR_BY_LEVEL = "A point hypothesis about single levels has no evidence ratio."
_NO_PRIOR_BY_ROW = "A point hypothesis about means or averages has no evidence ratio."
_NO_PRIOR_IN_PROGRAM = (
    "A Stan program's prior is not known apart, so a point hypothesis has no evidence ratio."
)


class HypothesesRequest(Record):
    hypotheses: tuple[str, ...] = Field(min_length=1, max_length=MAX_HYPOTHESES, examples=[["x > 0"]])
    scope: Literal["standard", "ranef", "coef"] = "standard"
    """`ranef` and `coef` test each level of `group`: its deviations, or its own coefficients."""
    group: str | None = None
    class_: str | None = Field(None, alias="class")
    """The prefix of the names, such as `sd` (with `group`). Full names are always understood."""
    alpha: float = Field(0.05, ge=1e-9, lt=0.5)
    """Intervals hold 1 − alpha, and for one-sided tests 1 − 2 alpha."""
    center: Center = "mean"
    interval: Interval = "equal_tailed"


class _Tested(Record):
    hypothesis: str
    kind: Kind
    level: str | None
    """Of the group, in the scopes `ranef` and `coef`."""


class Hypothesis(Estimate, _Tested):
    """The estimate is of the left side minus the right, or of the middle of an interval hypothesis."""

    probability: float | None
    """The share of the posterior between `lower` and `upper`."""
    evid_ratio: float | None = None
    """The posterior odds of the hypothesis. For a point hypothesis, the Bayes factor in its favour."""
    evid_ratio_error: float | None = None
    """Of a point hypothesis: the standard error of the ratio's logarithm."""
    evid_ratio_bound: Bound | None = None
    """Set where the ratio is null and a bound is known: `upper` if it is at most `evid_ratio_limit`."""
    evid_ratio_limit: float | None = None
    post_prob: float | None = None
    """For a point hypothesis, from even prior odds."""
    star: bool | None = None
    """Whether `post_prob` is above 1 − alpha; for a point hypothesis, whether the interval leaves 0 out."""


class Hypotheses(Answer):
    center: Center
    interval: Interval
    alpha: float
    results: tuple[Hypothesis, ...]


Lookup = Callable[[Any], Floats]
"""Takes a fit of the kind in which the name was found."""


def check_hypotheses(plan: Plan, request: HypothesesRequest) -> None:
    """Raises what `hypotheses` would raise about the request, without draws."""
    group, names = _group_of(plan, request), Names(plan)
    for claim in map(read_claim, request.hypotheses):
        _lookups(claim, names, group, _prefix(request))
        for node in claim.nodes:
            calculate(node, lambda _: np.ones(1))


def hypotheses(fit: AnyFit, request: HypothesesRequest, measure: Measure | None = None) -> Hypotheses:
    """`measure` is for point hypotheses. The default does without sampling, and may be rough."""
    group, names = _group_of(fit.plan if isinstance(fit, Fit) else None, request), names_of(fit)
    check_result_size(len(request.hypotheses) * (len(group.levels) if group else 1), "Ask for fewer at once.")
    claims = [read_claim(text) for text in request.hypotheses]
    lookups = [_lookups(claim, names, group, _prefix(request)) for claim in claims]
    results: list[Hypothesis] = []
    for claim, lookup in zip(claims, lookups, strict=True):
        levels = group.levels if group else (None,)
        value = partial(_evaluate, fit, lookups=lookup, levels=len(levels))
        evidence = partial(_against_point, fit, lookup, group, measure)
        results += _test(claim, value, evidence, levels, request)
    chosen = request.model_dump(include={"center", "interval", "alpha"})
    return Hypotheses(**caveats(fit), **chosen, results=tuple(results))


def between_rows(draws: Floats, request: HypothesesRequest) -> tuple[Hypothesis, ...]:
    """About the rows of a result, (draws, rows), which are named as in marginaleffects: b1, b2 and so on."""
    positions = {f"b{row + 1}": row for row in range(draws.shape[1])}

    def value_of(name: Name) -> Floats:
        if name.name in positions:
            return draws[:, [positions[name.name]]]
        if name.name in CONSTANTS:
            return np.full((len(draws), 1), CONSTANTS[name.name])
        hint = f"Its rows are b1 to b{len(positions)}." if len(positions) > 1 else "Its only row is b1."
        raise InputError(
            "unknown_parameter", f"The result has no row '{name.name}'.", hint=hint, place=name.place
        )

    value = partial(calculate, value_of=value_of)
    return tuple(
        result
        for claim in map(read_claim, request.hypotheses)
        for result in _test(claim, value, lambda _: {"reason": _NO_PRIOR_BY_ROW}, (None,), request)
    )


def expression_of(plan: Plan, text: str) -> Callable[[Fit], Floats]:
    """The way to the draws, (draws,), of an expression over parameters. `a = b` stands for `a - b`."""
    claim = read_claim(text)
    if claim.condition or not (node := claim.quantity):
        raise InputError("bad_hypothesis", f"'{text}' is a comparison, and a quantity is needed.")
    return _estimand(node, _lookups(claim, Names(plan), None, None))


def evaluators_of(plan: Plan, claim: Claim) -> list[Callable[[Fit], Floats] | None]:
    """The ways to the draws, (draws,), of a claim's quantity and of its condition."""
    lookups = _lookups(claim, Names(plan), None, None)
    return [_estimand(node, lookups) if node else None for node in (claim.quantity, claim.condition)]


def _estimand(node: Node, lookups: dict[str, Lookup]) -> Callable[[Fit], Floats]:
    return lambda fit: _evaluate(fit, node, lookups)[:, 0]


def _evaluate(fit: AnyFit, node: Node, lookups: dict[str, Lookup], levels: int = 1) -> Floats:
    return np.broadcast_to(calculate(node, lambda name: lookups[name.name](fit)), (fit.size, levels))


def _group_of(plan: Plan | None, request: HypothesesRequest) -> Group | None:
    if request.scope == "standard":
        if request.group and not request.class_:
            hint = "Choose the scope 'ranef' or 'coef', or a class such as 'sd'."
            raise InputError("bad_hypothesis", "`group` has no meaning by itself.", hint=hint)
        return None
    if plan is None:
        detail = f"A Stan program has no groups, so the scope '{request.scope}' needs a formula."
        raise InputError("needs_formula", detail, hint="Name the elements, as in theta[1] > theta[2].")
    groups = list(group_levels(plan))
    if not request.group and len(groups) != 1:
        hint = f"Choose from {quoted(groups)}." if groups else "The model has no group terms."
        raise InputError("unknown_group", f"The scope '{request.scope}' needs a `group`.", hint=hint)
    return Group(plan, request.group or groups[0], request.scope)


def _prefix(request: HypothesesRequest) -> str | None:
    if not request.class_:
        return request.class_
    return f"{request.class_}_{request.group}__" if request.group else f"{request.class_}_"


def _lookups(
    claim: Claim, names: Names | ProgramNames, group: Group | None, prefix: str | None
) -> dict[str, Lookup]:
    """For each name, the way to its draws: (draws, levels or 1)."""

    def lookup(name: Name) -> Lookup:
        try:
            if group:
                return partial(group.draws, coefficient=group.find(name.name, name.place))
            weights = names.find(name.name, prefix, name.place)
        except InputError:
            if name.name not in CONSTANTS:
                raise
            return lambda fit: np.full((fit.size, 1), CONSTANTS[name.name])
        return lambda fit: draws_of(fit, weights)[:, None]

    return {name.name: lookup(name) for node in claim.nodes for name in names_in(node)}


def _test(
    claim: Claim,
    value: Callable[[Node], Floats],
    against_point: Callable[[Node], dict[str, Any]],
    levels: Sequence[str | None],
    request: HypothesesRequest,
) -> Iterator[Hypothesis]:
    """`value` gives the draws of an expression: (draws, levels)."""
    mass = 1 - request.alpha * (2 if claim.kind == "one_sided" else 1)
    how = Summarizing(center=request.center, interval=request.interval, probability=mass)
    blank = dict.fromkeys([*Estimate.model_fields, "probability"])
    rows: list[dict[str, Any]] = [blank | {"level": level} for level in levels]
    if claim.quantity:
        found = estimates(value(claim.quantity), how)
        rows = [{**row, **estimate, "probability": mass} for row, estimate in zip(rows, found, strict=True)]
    if claim.condition:
        holds = value(claim.condition)
        verdicts = [_by_counting(share, len(holds), request.alpha) for share in holds.mean(axis=0).tolist()]
    elif claim.kind == "point" and claim.quantity:
        evidence = against_point(claim.quantity)
        verdicts = [evidence | {"star": _leaves_out_zero(row["lower"], row["upper"])} for row in rows]
    else:
        verdicts = [{}] * len(levels)
    for row, verdict in zip(rows, verdicts, strict=True):
        if not claim.quantity:
            row.update(estimate=verdict.get("post_prob"), reason=_NO_QUANTITY)
        reason = " ".join(dict.fromkeys(filter(None, (row["reason"], verdict.get("reason"))))) or None
        yield Hypothesis(hypothesis=claim.text, kind=claim.kind, **row | verdict | {"reason": reason})


def _by_counting(share: float, draws: int, alpha: float) -> dict[str, Any]:
    if np.isnan(share):
        return {"reason": NOT_FINITE}
    verdict: dict[str, Any] = {"post_prob": share, "star": share > 1 - alpha}
    if share == 1:
        reason = f"It holds in all {draws:,} draws, so the evidence ratio is too large to estimate from them."
        return verdict | {"reason": reason}
    if share == 0:
        verdict["reason"] = f"It holds in none of the {draws:,} draws, so 0 stands for a small ratio."
    return verdict | {"evid_ratio": share / (1 - share)}


def _against_point(
    fit: AnyFit, lookups: dict[str, Lookup], group: Group | None, measure: Measure | None, quantity: Node
) -> dict[str, Any]:
    if group:
        return {"reason": _NO_PRIOR_BY_LEVEL}
    if isinstance(fit, ProgramFit):
        return {"reason": _NO_PRIOR_IN_PROGRAM}
    nulls = Nulls(fit, _estimand(quantity, lookups))
    factor = nulls.against_point(0, measure or partial(posterior_mass, fit)).inverse()
    return {
        "evid_ratio": factor.value,
        "evid_ratio_error": factor.error,
        "evid_ratio_bound": factor.bound,
        "evid_ratio_limit": factor.limit,
        "post_prob": None if factor.known_log is None else float(expit(factor.known_log)),
        "reason": factor.reason,
    }


def _leaves_out_zero(lower: float | None, upper: float | None) -> bool | None:
    return None if lower is None or upper is None else not lower <= 0 <= upper
