"""The ICC and the shares of variance, on the scale of the linear predictor (Nakagawa et al. 2017)."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Literal

import numpy as np
from pydantic import Field
from scipy import special

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.families.links import LATENT_VARIANCES
from bayesd.model.response.response import Response
from bayesd.posterior.answer import SummarizedAnswer, check_result_size, heading
from bayesd.posterior.effects.integration import effect_covariances, in_new_groups
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.predictions.predictions import estimates_with_draws
from bayesd.records import Record
from bayesd.stats.estimates import Estimate, Summarizing

Quantity = Literal["icc", "share", "variance"]
Component = Literal["population", "group", "all_groups", "residual"]

_COUNT_SHAPES = {"poisson": math.inf, "negbinomial": math.nan, "geometric": 1.0}  # unless it is a parameter


def _trigamma(x: Floats) -> Floats:
    return np.asarray(special.zeta(2, x))


def _inflation(nu: Floats) -> Floats:
    """The variance of Student's t."""
    return np.where(nu > 2, nu / (nu - 2), np.inf)


_RESIDUAL: Mapping[tuple[str, str], Callable[[Mapping[str, Floats]], Floats | float]] = {
    **{
        (family, "identity"): lambda p: p["sigma"] ** 2
        for family in ("gaussian", "skew_normal", "lognormal", "shifted_lognormal")
    },
    ("student", "identity"): lambda p: p["sigma"] ** 2 * _inflation(p["nu"]),
    ("exgaussian", "identity"): lambda p: p["sigma"] ** 2 + p["beta"] ** 2,
    ("asym_laplace", "identity"): lambda p: (
        p["sigma"] ** 2 * (p["quantile"] ** -2 + (1 - p["quantile"]) ** -2)
    ),
    ("gamma", "log"): lambda p: _trigamma(p["shape"]),
    ("weibull", "log"): lambda p: LATENT_VARIANCES["cloglog"] / p["shape"] ** 2,
    ("exponential", "log"): lambda p: LATENT_VARIANCES["cloglog"],
    ("beta", "logit"): lambda p: _trigamma(p["mu"] * p["phi"]) + _trigamma((1 - p["mu"]) * p["phi"]),
}
"""By family and link: the variance of the link of y, or for a lognormal of log(y), in one row."""


class VariancesRequest(Summarizing):
    response: str | None = None
    """One of several responses. The default is the first."""
    draws: int | None = Field(None, ge=2)
    """Use at most this many draws, evenly spaced. The default is all."""
    include_draws: bool = False
    """Give each result's draws beside its summary."""


class _OfComponent(Record):
    quantity: Quantity
    """`share` is of the whole variance, and `icc` of what the population-level terms leave."""
    component: Component
    group: str | None


class VarianceRow(Estimate, _OfComponent):
    draws: tuple[float | None, ...] | None = None


class Variances(SummarizedAnswer):
    response: str
    link: str
    """The variances are on its scale."""
    results: tuple[VarianceRow, ...]


@np.errstate(all="ignore")
def variances(fit: Fit, request: VariancesRequest) -> Variances:
    response, used = fit.response(request.response), fit.thinned(request.draws)
    _refuse_unsuited(fit, response)
    weights = fit.observed(response).row_weights
    shares = weights / weights.sum()
    by_group = _of_groups(used, response, shares)
    all_groups, residual = sum(by_group.values(), np.zeros(used.size)), _residual(used, response, shares)
    groups: dict[tuple[Component, str | None], Floats] = {
        ("group", name): each for name, each in by_group.items()
    }
    if len(groups) > 1:
        groups["all_groups", None] = all_groups
    population = _of_population(used, response, shares)
    left = np.full(used.size, np.nan) if residual is None else residual
    parts = {("population", None): population, **groups, ("residual", None): left}
    found = {
        **{("icc", *key): each / (all_groups + left) for key, each in groups.items()},
        **{("share", *key): each / (population + all_groups + left) for key, each in parts.items()},
        **{("variance", *key): each for key, each in parts.items()},
    }
    kept = used.size * request.include_draws
    check_result_size(len(found), "Set `draws`.", kept)
    rows = estimates_with_draws(np.column_stack(list(found.values())), request, kept)
    if residual is None:
        reason = (
            f"The family {response.family} has no residual variance on the scale of the {response.link} link."
        )
        rows = [row | {"reason": row["reason"] and reason} for row in rows]
    return Variances(
        **heading(fit, request, _warnings(response)),
        response=response.name,
        link=response.link,
        results=tuple(
            VarianceRow(**dict(zip(_OfComponent.model_fields, key, strict=True)), **row)
            for key, row in zip(found, rows, strict=True)
        ),
    )


def _refuse_unsuited(fit: Fit, response: Response) -> None:
    summed = {each.dpar_name for each in fit.plan.predictors} - {
        each.dpar_name for each in fit.plan.nonlinear
    }
    if response.category_specific or len(response.mean_dpars) > 1:
        detail = (
            f"'{response.name}' has several linear predictors for its mean, so no one variance to share out."
        )
    elif not summed.issuperset(response.mean_dpars):
        detail = f"The mean of '{response.name}' is non-linear or has latent predictors, so it is no sum."
    elif any(
        each.resp == response.resp for each in (*fit.plan.autocorrelations, *fit.plan.latent_autocorrelations)
    ):
        detail = (
            f"The residuals of '{response.name}' are correlated, so no one share says how alike rows are."
        )
    else:
        return
    raise InputError("no_variances", detail, hint="Ask for R², with and without the group terms.")


def _of_population(fit: Fit, response: Response, shares: Floats) -> Floats:
    """The variance over the rows of what all but the group terms add: (draws,)."""
    frame = fit.frame_with(False).independent()
    (mean,) = response.mean_dpars
    origin = fit.dpars(frame.take(slice(1)))[mean]  # taken off first, so that the squares keep their digits

    def moments(block: Block) -> Floats:
        values = block.dpars[mean] - origin
        return np.array([values, values**2]) @ shares[block.rows]

    first, second = reduce(np.add, fit.map_blocks(moments, frame))
    return np.asarray(np.maximum(second - first**2, 0))


def _of_groups(fit: Fit, response: Response, shares: Floats) -> dict[str, Floats]:
    """The mean over the rows of the variance that a group's effects have there (Johnson 2014)."""
    found: dict[str, Floats] = {}
    for term, rows in zip(fit.plan.group_terms, fit.frame.groups, strict=False):
        own = np.array([column.dpar_name in response.mean_dpars for column in term.columns])
        if own.any():
            values = [each.values * own for each in in_new_groups(rows).members]
            moments = sum((each.T * shares) @ each for each in values)
            variance = np.tensordot(moments, effect_covariances(term, fit.values))
            variance *= _inflation(fit.values[term.df]) if term.df else 1
            found[term.group] = found.get(term.group, 0) + variance
    return found


def _residual(fit: Fit, response: Response, shares: Floats) -> Floats | None:
    family, link = response.definition.base or response.definition, response.link

    def mean_of(function: Callable[[Mapping[str, Floats]], Floats | float]) -> Floats:
        @np.errstate(all="ignore")
        def part(block: Block) -> Floats:
            values = function(_parameters(block, response))
            return np.asarray(np.broadcast_to(values, (fit.size, block.frame.size)) @ shares[block.rows])

        return np.asarray(reduce(np.add, fit.map_blocks(part, fit.frame.independent())))

    if of_row := _RESIDUAL.get((family.name, link)):
        return mean_of(of_row)
    if family.name in ("bernoulli", "binomial", "cumulative") and link in LATENT_VARIANCES:
        return mean_of(lambda p: LATENT_VARIANCES[link] / p.get("disc", 1.0) ** 2)
    if (shape := _COUNT_SHAPES.get(family.name)) and link == "log":
        return np.log1p(1 / mean_of(lambda p: p["mu"]) + mean_of(lambda p: 1 / p.get("shape", shape)))
    return None


def _parameters(block: Block, response: Response) -> dict[str, Floats]:
    """On their own scales, with any exposure and known standard errors in them."""
    arguments = block.likelihood(response).arguments(block.dpars)
    return {name: getattr(arguments[name], "value", arguments[name]) for name in response.definition.by_name}


def _warnings(response: Response) -> Iterator[str]:
    if base := response.definition.base:
        yield f"This is of the {base.name} part of the model alone."
    if "trunc" in response.additions:
        yield "This is of the response as it would be without truncation."
