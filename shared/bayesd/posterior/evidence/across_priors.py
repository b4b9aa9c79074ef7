"""A coefficient's Bayes factor against a point, under priors other than the fit's.

The posterior density of the coefficient, over its prior's, is its likelihood with all else integrated out.
That is measured at some knots and joined by a spline, and then any prior costs one integral along a line.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import special

from bayesd.arrays import Floats
from bayesd.cost import expect_cells
from bayesd.errors import InputError
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.evidence.bayes_factor import BayesFactor
from bayesd.posterior.evidence.indices import estimands_of
from bayesd.posterior.evidence.point_null import Measure
from bayesd.posterior.evidence.preconditioned import obstacle
from bayesd.posterior.evidence.regions import posterior_mass
from bayesd.posterior.evidence.sums import Region, as_sum
from bayesd.posterior.fit import Fit
from bayesd.priors.prior import ARGUMENTS, KINDS, Prior, read_prior
from bayesd.priors.sampled import Sampled
from bayesd.records import Record
from bayesd.stats.estimates import finite_or_none
from bayesd.stats.integrals import LogEstimate

_KNOTS, _KNOTS_TO_NULL = 7, 3
_REACH = 4.5  # SDs of the likelihood
_LEAST_SHARE = 0.1  # of the posterior's precision that is the likelihood's
_MOST_BEYOND = 0.02  # of the integral
_POINTS = 2_000
_SCALES = 40


class AcrossPriorsRequest(Record):
    parameter: str = Field(examples=["x"])
    """One coefficient. The priors of all else stay the fit's."""
    priors: tuple[str, ...] = Field((), max_length=50, examples=[["normal(0, 1)", "cauchy(0, 0.7)"]])
    """The default is the fit's own over a range of scales, or else a normal one around the null."""
    scales: tuple[Annotated[float, Field(ge=1e-100, le=1e100)], ...] = Field((), max_length=200)
    """Each prior is taken with each of these in place of its own scale, which makes a curve."""
    null: float = 0
    lb: float | None = None
    """A lower bound on the priors, which with 0 makes the test one-sided. The fit's own bounds hold too."""
    ub: float | None = None


class PriorEvidence(Record):
    prior: str
    curve: str
    """The prior without its scale, such as `normal(0, scale)`."""
    scale: float | None
    fitted: bool
    """Whether it is the fit's own prior."""
    bf: float | None
    """The Bayes factor against the null."""
    log_bf: float | None
    bf_error: float | None
    """The Monte Carlo standard error of `log_bf`: 0.02 is about 2% of the Bayes factor."""
    reason: str | None


class AcrossPriors(Answer):
    parameter: str
    null: float
    lb: float | None
    ub: float | None
    results: tuple[PriorEvidence, ...]


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """Its logarithm, up to a constant."""

    knots: Floats
    logs: list[LogEstimate]
    null: float

    def basis(self, x: Floats) -> Floats:
        """What the knots' values are multiplied by: (points, knots). Beyond them it goes straight on."""
        from scipy.interpolate import CubicSpline  # slow to import

        spline, inside = CubicSpline(self.knots, np.eye(len(self.knots))), x.clip(*self.knots[[0, -1]])
        return np.asarray(spline(inside) + (x - inside)[:, None] * spline(inside, 1))

    @np.errstate(all="ignore")
    def against_null(self, prior: Sampled) -> BayesFactor:
        low, high = self.knots[[0, -1]]
        own = prior.quantile(special.expit(np.linspace(-25, 25, _POINTS)))
        line = np.linspace(2 * low - high, 2 * high - low, 3 * _POINTS).clip(*prior.bounds)
        edges = np.unique(np.concatenate([own[np.isfinite(own)], line]))
        x, values = (edges[1:] + edges[:-1]) / 2, np.array([each.log for each in self.logs])
        if not len(x) or not np.isfinite(values).all():
            return BayesFactor(reason="The likelihood could not be measured where this prior lies.")
        basis = self.basis(x) - self.basis(np.array([self.null]))
        terms = basis @ values + prior.log_density(x) + np.log(np.diff(edges))
        shares = special.softmax(terms)
        if not shares[(x < low) | (x > high)].sum() <= _MOST_BEYOND:
            return BayesFactor(
                reason="This prior takes the coefficient far from the draws. Fit the model under it."
            )
        sway = shares @ basis
        return BayesFactor.of(
            LogEstimate(
                log=float(special.logsumexp(terms)),
                error=float(np.linalg.norm(sway * [each.error for each in self.logs])),
                reliable=all(
                    each.reliable or abs(s) < _MOST_BEYOND for each, s in zip(self.logs, sway, strict=True)
                ),
            )
        )


def across_priors(fit: Fit, request: AcrossPriorsRequest, measure: Measure | None = None) -> AcrossPriors:
    """The default `measure` does without sampling, and may be rough."""
    measure, own = measure or partial(posterior_mass, fit), _coefficient(fit, request)
    center, spread = _likelihood_as_normal(own, fit.values[own.name])
    priors = [_bounded(each, own, request) for each in _priors(request, own.prior, center, spread)]
    expect_cells(4 * _POINTS * _KNOTS * len(priors))
    knots = _knots(own, fit.values[own.name], center, spread, request.null)
    logs = [
        measure(Region(pivot=own.name, others=(), lower=knot, upper=knot)).over(LogEstimate(log=at))
        for knot, at in zip(knots.tolist(), own.log_density(knots).tolist(), strict=True)
    ]
    likelihood, results = _Likelihood(knots, logs, request.null), []
    for each in priors:
        prior, factor = each.prior, likelihood.against_null(each)
        results.append(
            PriorEvidence(
                prior=str(prior),
                curve=f"{str(prior).rpartition(' ')[0]} scale)" if _has_scale(prior) else str(prior),
                scale=prior.arguments[-1] if _has_scale(prior) else None,
                fitted=(prior, each.bounds) == (own.prior, own.bounds),
                bf=factor.value,
                log_bf=factor.log,
                bf_error=factor.error,
                reason=factor.reason,
            )
        )
    lb, ub = _bounds(own.bounds, request)
    return AcrossPriors(
        **caveats(fit),
        parameter=own.name,
        null=request.null,
        lb=finite_or_none(lb),
        ub=finite_or_none(ub),
        results=tuple(results),
    )


def _coefficient(fit: Fit, request: AcrossPriorsRequest) -> Sampled:
    if reason := obstacle(fit):
        raise InputError("no_bayes_factor", reason)
    found = as_sum(fit, estimands_of(fit.plan, [request.parameter])[request.parameter])
    coefficients = {name for each in fit.plan.predictors for name in each.coefficients}
    if not (found and (found.weights, found.offset) == ((1,), 0) and found.names[0] in coefficients):
        detail = f"'{request.parameter}' is not one coefficient with a prior of its own."
        hint = "Code the model so that it is. For an intercept, write 0 + Intercept."
        raise InputError("no_bayes_factor", detail, hint=hint)
    (own,) = found.parameters
    if not np.isfinite(own.log_density(np.array(request.null))):
        detail = f"The fit's prior on '{own.name}' has a density of zero or infinity at {request.null:g}."
        raise InputError("no_bayes_factor", detail, hint="Fit the model under a prior that covers the null.")
    return own


def _likelihood_as_normal(own: Sampled, draws: Floats) -> tuple[float, float]:
    """Its mean and SD: the posterior's, less a parabola through the log prior at the draws."""
    mean, spread = float(draws.mean()), float(draws.std())
    bend, slope, _ = np.polyfit((draws - mean) / spread, own.log_density(draws), 2)
    if (share := min(1 + 2 * bend, 1)) < _LEAST_SHARE:
        detail = f"The draws of '{own.name}' owe too much to its prior, {own.prior}, to speak for others."
        raise InputError("no_bayes_factor", detail, hint="Fit the model under a wider prior, and ask again.")
    return mean - spread * slope / share, spread / math.sqrt(share)


def _knots(own: Sampled, draws: Floats, center: float, spread: float, null: float) -> Floats:
    """Over the likelihood's bulk and on past the null, which is one of them. All have some prior density."""
    low, high = np.clip(center + _REACH * spread * np.array([-1, 1]), *own.bounds)
    low, high = min(low, draws.min()), max(high, draws.max())
    knots, step = np.linspace(low, high, _KNOTS, retstep=True)
    edge = min(max(null, low), high)
    further = np.linspace(edge, null, 1 + min(_KNOTS_TO_NULL, math.ceil(abs(null - edge) / step)))
    below, above = np.clip([null - step, null + step], *own.bounds)  # a narrow prior has mass on both sides
    knots = np.unique(
        [*knots, *further, *[below] * bool(null < low + step / 2), *[above] * bool(null > high - step / 2)]
    )
    return np.union1d(knots[(abs(knots - null) > step / 3) & np.isfinite(own.log_density(knots))], [null])


def _priors(request: AcrossPriorsRequest, fitted: Prior, center: float, spread: float) -> Iterator[Prior]:
    priors, scales = list(map(read_prior, request.priors)), request.scales
    if not priors:
        priors = [fitted if _has_scale(fitted) else Prior(kind="normal", arguments=(request.null, 1))]
        widest = max(10 * abs(center - request.null), 100 * spread)
        usual = {float(f"{each:.2g}") for each in np.geomspace(spread / 10, widest, _SCALES)}
        scales = scales or tuple(sorted(usual.union(fitted.arguments[-1:] if _has_scale(fitted) else ())))
    for prior in priors:
        if prior.kind not in KINDS:
            raise InputError(
                "bad_prior", f"A Bayes factor needs a proper distribution, and '{prior}' is none."
            )
        if scales and not _has_scale(prior):
            raise InputError("bad_prior", f"'{prior}' has no scale to vary.", hint="Leave out `scales`.")
        yield from [Prior(kind=prior.kind, arguments=(*prior.arguments[:-1], each)) for each in scales] or [
            prior
        ]


def _has_scale(prior: Prior) -> bool:
    return ARGUMENTS.get(prior.kind, ())[-2:] == ("mu", "sigma") and prior.kind != "lognormal"


def _bounds(own: tuple[float, float], request: AcrossPriorsRequest) -> tuple[float, float]:
    return max(own[0], -math.inf if request.lb is None else request.lb), min(
        own[1], math.inf if request.ub is None else request.ub
    )


def _bounded(prior: Prior, own: Sampled, request: AcrossPriorsRequest) -> Sampled:
    low, high = np.clip(_bounds(own.bounds, request), *prior.support).tolist()
    if not (low < high and prior.mass(low, high) > 0):
        raise InputError("bad_prior", f"The bounds leave nothing of '{prior}'.")
    return Sampled(name=own.name, prior=prior, lower=finite_or_none(low), upper=finite_or_none(high))
