"""Bayes factors between fits, from their marginal likelihoods by bridge sampling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesd.errors import InputError, quoted
from bayesd.posterior.answer import Answer, caveats
from bayesd.posterior.comparability import check_comparable, predicted_by
from bayesd.posterior.evidence.bayes_factor import BayesFactor
from bayesd.posterior.evidence.preconditioned import obstacle, posterior_of
from bayesd.posterior.fit import Fit
from bayesd.posterior.prior_draws import proper_prior_hint
from bayesd.records import Record
from bayesd.stats.integrals import LogEstimate, by_bridging, standard_normal

_DRAWS_IN_TURN = (4_000, 20_000)
_GOOD_ERROR = 0.03
_IMPRECISE = 0.1


class FitEvidence(Record):
    fit: str
    formula: str
    converged: bool
    log_marginal_likelihood: float | None = None
    log_marginal_likelihood_error: float | None = None
    """Its Monte Carlo standard error."""
    bf: float | None = None
    """The Bayes factor for this fit against the best: at most 1, and the smaller the worse."""
    log_bf: float | None = None
    bf_error: float | None = None
    """The Monte Carlo standard error of `log_bf`: 0.02 is about 2% of the Bayes factor."""
    post_prob: float | None = None
    """Its posterior probability, if each of these fits was equally likely before. Null if any has none."""
    reason: str | None = None


class BayesFactors(Answer):
    results: tuple[FitEvidence, ...]
    """Best first."""


class MarginalLikelihood(Answer):
    log_marginal_likelihood: float | None = None
    log_marginal_likelihood_error: float | None = None
    """Its Monte Carlo standard error."""
    reason: str | None = None
    """Why they are null."""


@dataclass(frozen=True, eq=False)
class _Weighed:
    """It holds no draws, so that many fits can be compared in little memory."""

    formula: str
    answer: Answer
    evidence: LogEstimate | str  # or the reason why there is none
    defaults: frozenset[tuple[str, str]]  # the parameters that have a default prior, and that prior


def marginal_likelihood(fit: Fit) -> LogEstimate:
    """It has a meaning only under proper priors, and with no `obstacle`."""

    def bridge() -> LogEstimate:
        for count in _DRAWS_IN_TURN:
            posterior = posterior_of(fit, count)
            draws, size = posterior.draws.shape
            found = by_bridging(posterior, standard_normal(draws, size, np.random.default_rng(0)))
            if count >= fit.size or found.error < _GOOD_ERROR:
                break
        return found

    return fit.remember(marginal_likelihood, bridge)


def evidence_of(fit: Fit) -> MarginalLikelihood:
    found = _weigh(fit)
    if isinstance(found.evidence, str):
        return MarginalLikelihood(**dict(found.answer), reason=found.evidence)
    return MarginalLikelihood(
        **dict(found.answer),
        log_marginal_likelihood=found.evidence.log,
        log_marginal_likelihood_error=found.evidence.error,
    )


def bayes_factors(names: Sequence[str], load: Callable[[str], Fit]) -> BayesFactors:
    check_comparable({name: predicted_by(load(name)) for name in names})
    measured = {
        name: {(each.variable, each.group) for each in load(name).plan.latents if each.response is None}
        for name in names
    }
    if odd := [name for name in names if measured[name] != measured[names[0]]]:
        raise InputError(
            "different_response",
            f"{names[0]} and {odd[0]} have different variables or groups in me(), whose measurements are "
            "part of the data that a marginal likelihood is of.",
            hint="To test a slope, use a hypothesis or `indices`, or hold it at 0 with a constant prior.",
        )
    weighed = {name: _weigh(load(name)) for name in names}
    known = {name: each.evidence for name, each in weighed.items() if isinstance(each.evidence, LogEstimate)}
    ranked = sorted(known, key=lambda name: -known[name].log)
    shares = special.softmax([known[name].log for name in ranked]) if len(known) == len(names) else None
    results = []
    for position, name in enumerate([*ranked, *(name for name in names if name not in known)]):
        each = weighed[name]
        row = FitEvidence(fit=name, formula=each.formula, converged=each.answer.converged)
        if isinstance(each.evidence, str):
            results.append(row.model_copy(update={"reason": each.evidence}))
            continue
        factor = BayesFactor.of(each.evidence.over(known[ranked[0]]) if position else LogEstimate(log=0))
        numbers = {
            "log_marginal_likelihood": each.evidence.log,
            "log_marginal_likelihood_error": each.evidence.error,
            "bf": factor.value,
            "log_bf": factor.log,
            "bf_error": factor.error,
            "post_prob": None if shares is None else float(shares[position]),
            "reason": factor.reason,
        }
        results.append(row.model_copy(update=numbers))
    warnings = [f"{name}: {warning}" for name, each in weighed.items() for warning in each.answer.warnings]
    defaults = [each.defaults for each in weighed.values()]
    if unshared := sorted(
        {name for name, _ in frozenset.union(*defaults) - frozenset.intersection(*defaults)}
    ):
        warnings.append(
            f"The Bayes factors depend on the default priors of {quoted(unshared)}, which are wide."
        )
    return BayesFactors(
        converged=all(each.converged for each in results), warnings=tuple(warnings), results=tuple(results)
    )


def _weigh(fit: Fit) -> _Weighed:
    evidence: LogEstimate | str
    warnings = []
    if improper := fit.plan.parameters.improper_names:
        evidence = f"{BayesFactor.improper(improper).reason} {proper_prior_hint(fit.plan)}"
    elif reason := obstacle(fit):
        evidence = reason
    elif not math.isfinite((evidence := marginal_likelihood(fit)).log + evidence.error):
        evidence = "The posterior is too far from normal for bridge sampling."
    elif evidence.error > _IMPRECISE:
        warnings.append(
            "The marginal likelihood is imprecise. Fit again with more draws, up to 20,000 in all."
        )
    defaults = frozenset(
        (row.parameter, row.prior) for row in fit.plan.parameters.priors if row.source == "default"
    )
    return _Weighed(fit.plan.spec.formula, Answer(**caveats(fit, warnings)), evidence, defaults)
