"""What each estimate owes to the prior and the likelihood, by power-scaling (Kallioinen et al. 2024)."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.model.imputations import refuse_pooled
from bayesd.model.parameters.parameters import log_prior
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.evidence.indices import MAX_PARAMETERS, estimands_of
from bayesd.posterior.evidence.preconditioned import total_log_likelihood
from bayesd.posterior.fit import Fit
from bayesd.records import Record
from bayesd.sampling.compression import compress
from bayesd.stats.estimates import finite_or_none
from bayesd.stats.psis import reliable_below, smoothed_weights

Component = Literal["prior", "likelihood"]
Diagnosis = Literal["prior_data_conflict", "weak_likelihood"]

_NUDGES = (0.99, 1.01)


class SensitivityRequest(Record):
    parameters: tuple[str, ...] | None = Field(None, min_length=1, max_length=MAX_PARAMETERS)
    """Names or expressions. The default is the summary's parameters."""
    powers: tuple[Annotated[float, Field(gt=0, le=100)], ...] = Field((0.8, 1.25), max_length=20)
    """For `scaled`. A power below 1 weakens the prior or the likelihood, and one above strengthens it."""
    threshold: float = Field(0.05, gt=0)
    """The sensitivity above which a diagnosis is given."""


class ParameterSensitivity(Record):
    name: str
    prior: float | None
    """How far the posterior moves as the prior's power doubles, in cumulative Jensen-Shannon distance."""
    likelihood: float | None
    diagnosis: Diagnosis | None
    """A conflict if both are above the threshold, and a weak likelihood if only the prior is."""
    reason: str | None


class ScaledEstimate(Record):
    name: str
    component: Component
    power: float
    estimate: float | None
    """The posterior mean, if the component were raised to that power."""
    est_error: float | None
    reliable: bool
    """False if the power is too far from 1 for the draws to tell."""


class Sensitivity(Answer):
    threshold: float
    results: tuple[ParameterSensitivity, ...]
    scaled: tuple[ScaledEstimate, ...]


def sensitivity(fit: Fit, request: SensitivityRequest) -> Sensitivity:
    """The priors of the group effects are part of the model, and are not scaled; those of their SDs are."""
    refuse_pooled(fit.plan, "Weighing the likelihood")
    if fit.plan.prior_only:
        raise InputError("prior_only", "The fit ignored the response, so it has no likelihood to weigh.")
    varying = [row.name for row in fit.plan.parameters.reported if np.ptp(fit.values[row.name])]
    estimands = estimands_of(fit.plan, request.parameters or varying)
    components: dict[Component, Floats] = {
        "prior": np.broadcast_to(log_prior(fit.plan, fit.values), fit.size),
        "likelihood": fit.remember(
            Sensitivity, lambda: total_log_likelihood(fit, compress(fit.plan, fit.frame))
        ),
    }
    exponents = np.array([*_NUDGES, *request.powers]) - 1
    weighings = {name: smoothed_weights(np.outer(each, exponents)) for name, each in components.items()}
    results, scaled = [], []
    for name, estimand in estimands.items():
        draws = estimand(fit)
        prior, likelihood = (
            _sensitivity(draws, weights[:, : len(_NUDGES)]) for weights, _ in weighings.values()
        )
        diagnosis: Diagnosis | None = None
        if prior > request.threshold:
            diagnosis = "prior_data_conflict" if likelihood > request.threshold else "weak_likelihood"
        reason = "The draws are constant, or not all finite." if math.isnan(prior + likelihood) else None
        results.append(
            ParameterSensitivity(
                name=name,
                prior=finite_or_none(prior),
                likelihood=finite_or_none(likelihood),
                diagnosis=diagnosis,
                reason=reason,
            )
        )
        for component, (weights, shapes) in weighings.items():
            for at, power in enumerate(request.powers, len(_NUDGES)):
                mean, spread = _moments(draws, weights[:, at])
                scaled.append(
                    ScaledEstimate(
                        name=name,
                        component=component,
                        power=power,
                        estimate=finite_or_none(mean),
                        est_error=finite_or_none(spread),
                        reliable=bool(shapes[at] < reliable_below(fit.size)),
                    )
                )
    return Sensitivity(
        **caveats(fit), threshold=request.threshold, results=tuple(results), scaled=tuple(scaled)
    )


@np.errstate(all="ignore")
def _moments(draws: Floats, weights: Floats) -> tuple[float, float]:
    mean = weights @ draws
    return float(mean), float(np.sqrt(weights @ (draws - mean) ** 2))


@np.errstate(all="ignore")
def _sensitivity(draws: Floats, weights: Floats) -> float:
    """The distance per doubling of the power, from the weights (draws, nudges). Both tails get their turn."""
    order = np.argsort(draws)
    widths, even = np.diff(draws[order]), np.arange(1, len(draws)) / len(draws)
    weighted = np.cumsum(weights[order].T, axis=1)[:, :-1]
    distances = np.maximum(_distance(even, weighted, widths), _distance(1 - even, 1 - weighted, widths))
    return float(np.mean(distances / np.abs(np.log2(_NUDGES))))


def _distance(p: Floats, q: Floats, widths: Floats) -> Floats:
    """The cumulative Jensen-Shannon distance between step functions, scaled to lie between 0 and 1."""
    q = np.maximum(q, np.finfo(np.float64).tiny)
    divergence = (p * np.log2(2 * p / (p + q)) + q * np.log2(2 * q / (p + q))) @ widths
    return np.asarray(np.sqrt(np.maximum(divergence, 0) / ((p + q) @ widths)))
