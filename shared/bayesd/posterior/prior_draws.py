"""Independent draws from a fit's priors, with no sampler."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect_numbers
from bayesd.errors import InputError, quoted
from bayesd.model.draws import Draws
from bayesd.model.frame import GroupRows
from bayesd.model.parameters.parameters import correlation_names, derive
from bayesd.model.plan import Plan
from bayesd.model.predictors.predictors import GroupTerm
from bayesd.posterior.fit import Fit
from bayesd.posterior.latent_series import fresh_residuals
from bayesd.posterior.new_levels import NewLevels
from bayesd.posterior.relatives import structured_effects
from bayesd.priors.sampled import Sampled
from bayesd.sampling.coordinates.correlations import correlation_root, partial_powers

Source = Literal["posterior", "prior"]

_ORDERING_ROUNDS = 200
_ORDERING_BATCH = 2_000


def proper_prior_hint(plan: Plan) -> str:
    """Gives the address of the first improper prior."""
    improper = set(plan.parameters.improper_names)
    row = next(row for row in plan.parameters.priors if row.parameter in improper)
    address = {"class": row.class_, "resp": row.resp, "dpar": row.dpar, "nlpar": row.nlpar}
    example = {"prior": "normal(0, 1)"} | {field: value for field, value in address.items() if value}
    return f"Fit again with proper priors, such as {json.dumps(example, ensure_ascii=False)}."


def prior_fit(fit: Fit, size: int, seed: int) -> Fit:
    """The fit's model and rows under `size` draws from its priors."""
    if improper := fit.plan.parameters.improper_names:
        detail = f"Nothing can be drawn from the improper prior of {quoted(improper)}."
        raise InputError("improper_prior", detail, hint=proper_prior_hint(fit.plan))
    drawn = prior_draws(fit.plan, size, seed)
    if any(term.latent == "mi" for term in fit.plan.groups):  # these have no prior, and are taken as imputed
        fitted = fit.taking(fit.spaced(size)).draws.group_effects
        terms = zip(fit.plan.groups, fitted, drawn.group_effects, strict=True)
        drawn = replace(
            drawn, group_effects=tuple(own if term.latent == "mi" else new for term, own, new in terms)
        )
    return fit.with_draws(drawn)


def prior_draws(plan: Plan, size: int, seed: int) -> Draws:
    """One chain. All that depends on an improper prior is NaN."""
    expect_numbers(2 * size * len(plan.parameters.sampled))
    rng = np.random.default_rng(seed)
    by_name = {each.name: each for each in plan.parameters.sampled}
    values = {name: _draw(each, size, rng) for name, each in by_name.items()}
    for run in plan.parameters.ordered:
        values.update(zip(run, _increasing([by_name[name] for name in run], size, rng), strict=True))
    for term, eta in zip(plan.groups, plan.parameters.lkj, strict=True):
        if term.correlated:
            values.update(zip(correlation_names(term), _lkj(len(term.columns), eta, size, rng), strict=True))
    with np.errstate(all="ignore"):
        values = derive(plan, values)
        effects = tuple(fresh_effects(plan, term, values, seed) for term in plan.groups)
    return Draws({name: each[None] for name, each in values.items()}, effects, {})


def fresh_effects(plan: Plan, term: GroupTerm, values: Mapping[str, Floats], seed: int) -> Floats:
    """Effects for a term's levels as if none had been seen, (1, draws, levels, columns)."""
    shape = (len(term.levels), len(term.columns), len(values[term.columns[0].sd]))
    expect_numbers(3 * shape[0] * shape[1] * shape[2])
    new = NewLevels("gaussian", seed)
    if term.series:
        effects = fresh_residuals(term, values, new.shared_generator(term))
    elif term.structure:
        effects = structured_effects(term, plan.groups, values, new.shared_generator(term))
    else:
        unseen = GroupRows(shape[0] + np.arange(shape[0]), np.zeros(shape[:2]), term.levels)
        _, effects = new.extend(term, unseen, np.broadcast_to(0.0, shape), values)
    return np.moveaxis(effects, -1, 0)[None]


def _draw(sampled: Sampled, size: int, rng: np.random.Generator) -> Floats:
    return sampled.quantile(rng.random(size)) if sampled.proper else np.full(size, np.nan)


def _increasing(run: Sequence[Sampled], size: int, rng: np.random.Generator) -> Floats:
    """(parameters, draws). Draws from one prior can be sorted; those from several must be picked."""
    if len({(each.prior, each.bounds) for each in run}) == 1 or not all(each.proper for each in run):
        drawn = np.array([_draw(each, size, rng) for each in run])
        return np.where(np.isnan(drawn).any(), np.nan, np.sort(drawn, axis=0))
    kept = np.empty((len(run), 0))
    for _ in range(_ORDERING_ROUNDS):
        drawn = np.array([_draw(each, max(size, _ORDERING_BATCH), rng) for each in run])
        kept = np.hstack([kept, drawn[:, (np.diff(drawn, axis=0) > 0).all(axis=0)]])
        if kept.shape[1] >= size:
            return kept[:, :size]
    raise InputError(
        "unordered_priors",
        f"Draws from the priors of {quoted(each.name for each in run)} are too seldom in order.",
        hint="Fit the model with prior_only, and put the question to that fit.",
    )


def _lkj(width: int, eta: float, size: int, rng: np.random.Generator) -> Floats:
    """(pairs, draws), by way of the partial correlations, which are independent."""
    powers = partial_powers(width, eta)
    with np.errstate(divide="ignore"):
        root = correlation_root(np.arctanh(2 * rng.beta(powers, powers, (size, len(powers))) - 1), width)
    return np.asarray((root @ root.mT)[:, *np.tril_indices(width, -1)].T)
