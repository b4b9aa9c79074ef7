"""Indices of an effect's existence and size: probability of direction, ROPE and Bayes factors."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.model.plan import Plan
from bayesd.posterior.answer import SummarizedAnswer, heading
from bayesd.posterior.evidence.bayes_factor import BayesFactor, Bound
from bayesd.posterior.evidence.point_null import Measure, Nulls
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.evidence.rope import Rope, default_rope
from bayesd.posterior.evidence.sums import Estimand, as_sum
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import expression_of
from bayesd.records import Record
from bayesd.stats.estimates import Estimate, Summarizing, estimates

MAX_PARAMETERS = 2_000

_EFFECT_CLASSES = ("b", "bcs", "bsp")
_NOT_ASKED = BayesFactor()
_INTERCEPT = BayesFactor(reason="An intercept gets its Bayes factors only if it is named in `parameters`.")
_NO_ROPE = "This quantity has no default ROPE: give `rope`."


class IndicesRequest(Summarizing):
    parameters: tuple[str, ...] | None = Field(None, min_length=1, max_length=MAX_PARAMETERS)
    """Names, or expressions such as `A1 + A1:G1`. The default is every population-level coefficient."""
    rope: tuple[float, float] | None = None
    """The region of practical equivalence. The default lies around `null`, on each parameter's scale."""
    null: float = 0
    """The point that `pd` and `bf_point` are about."""
    bayes_factors: bool = True
    """Without them the answer is immediate."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.rope and not self.rope[0] < self.rope[1]:
            raise ValueError("rope must be [lower, upper], with lower the smaller")
        return self


class _Named(Record):
    name: str


class Index(Estimate, _Named):
    pd: float | None
    """The probability of direction: the share of the posterior on its more probable side of the null."""
    rope_lower: float | None
    rope_upper: float | None
    rope_basis: str | None
    """Where the ROPE comes from."""
    rope_full: float | None
    """The share of the posterior in the ROPE."""
    rope_ci: float | None
    """The share of the interval from `lower` to `upper` that is in the ROPE."""
    bf_point: float | None
    """The Bayes factor against the point null."""
    log_bf_point: float | None
    bf_point_error: float | None
    """The Monte Carlo standard error of `log_bf_point`: 0.02 is about 2% of the Bayes factor."""
    bf_point_bound: Bound | None
    """Set where `bf_point` is null and a bound is known: `lower` if it is at least `bf_point_limit`."""
    bf_point_limit: float | None = None
    bf_rope: float | None
    """The Bayes factor against the ROPE: by how much the data raised the odds of being outside it."""
    log_bf_rope: float | None
    bf_rope_error: float | None
    bf_rope_bound: Bound | None
    bf_rope_limit: float | None = None


class Indices(SummarizedAnswer):
    null: float
    results: tuple[Index, ...]


def indices(fit: Fit, request: IndicesRequest, measure: Measure | None = None) -> Indices:
    """The default `measure` does without sampling, and may be rough."""
    measure = measure or partial(posterior_mass, fit)
    reported = {row.name: row for row in fit.plan.parameters.reported}
    results = []
    for name, estimand in estimands_of(fit.plan, request.parameters or default_parameters(fit.plan)).items():
        rope = Rope(*request.rope, "given") if request.rope else _rope_for(fit, name, estimand, request.null)
        if not request.bayes_factors:
            point = interval = _NOT_ASKED
        elif not request.parameters and reported[name].is_baseline:
            point = interval = _INTERCEPT
        else:
            nulls = Nulls(fit, estimand)
            point = nulls.against_point(request.null, measure)
            interval = nulls.against_interval(rope.lower, rope.upper, measure) if rope else _NOT_ASKED
        results.append(_index(name, estimand(fit), request, rope, point, interval))
    if not results:
        hint = "Name others in `parameters`."
        raise InputError("no_parameters", "The model has no population-level coefficients.", hint=hint)
    return Indices(**heading(fit, request), null=request.null, results=tuple(results))


def default_parameters(plan: Plan) -> list[str]:
    return [row.name for row in plan.parameters.reported if row.class_ in _EFFECT_CLASSES]


def estimands_of(plan: Plan, texts: Sequence[str]) -> dict[str, Estimand]:
    """A full name is taken as it stands, though it might not parse as an expression."""
    reported = {row.name for row in plan.parameters.reported}
    return {text: _column(text) if text in reported else expression_of(plan, text) for text in texts}


def _column(name: str) -> Estimand:
    return lambda fit: fit.values[name]


def _rope_for(fit: Fit, name: str, estimand: Estimand, null: float) -> Rope | None:
    rope = default_rope(fit, {name: 1})
    if rope is None and (found := as_sum(fit, estimand)):
        rope = default_rope(fit, dict(zip(found.names, found.weights, strict=True)))
    return rope and rope._replace(lower=null + rope.lower, upper=null + rope.upper)


def _index(
    name: str,
    draws: Floats,
    request: IndicesRequest,
    rope: Rope | None,
    point: BayesFactor,
    interval: BayesFactor,
) -> Index:
    (estimate,) = estimates(draws, request)
    shares: dict[str, Any] = dict.fromkeys(["pd", "rope_full", "rope_ci"])
    if (lower := estimate["lower"]) is not None and (upper := estimate["upper"]) is not None:
        shares["pd"] = max(np.mean(draws > request.null), np.mean(draws < request.null))
        if rope:
            within = (rope.lower <= draws) & (draws <= rope.upper)
            credible = within[(lower <= draws) & (draws <= upper)]
            shares |= {"rope_full": within.mean(), "rope_ci": credible.mean() if len(credible) else None}
    reasons = (estimate["reason"], None if rope else _NO_ROPE, point.reason, interval.reason)
    estimate["reason"] = " ".join(dict.fromkeys(filter(None, reasons))) or None
    for kind, factor in (("point", point), ("rope", interval)):
        shares |= {f"bf_{kind}": factor.value, f"log_bf_{kind}": factor.known_log}
        shares |= {f"bf_{kind}_error": factor.error, f"bf_{kind}_bound": factor.bound}
        shares[f"bf_{kind}_limit"] = factor.limit
    shares |= zip(("rope_lower", "rope_upper", "rope_basis"), rope or [None] * 3, strict=True)
    return Index(name=name, **estimate, **shares)
