"""Whole data sets from a model with `mi()` or `me()` predictors, whose own columns must be simulated too."""

from collections.abc import Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import InputError
from bayesd.expr.parser import parse
from bayesd.expr.tree import Name
from bayesd.model.frame import Frame
from bayesd.model.latent.density import without_errors
from bayesd.model.plan import Plan
from bayesd.model.response.likelihood import Likelihood
from bayesd.posterior.fit import Block, Fit
from bayesd.posterior.new_levels import NewLevels


def in_turn(
    truth: Fit, block: Block, new_levels: NewLevels, rng: np.random.Generator
) -> tuple[Block, list[Floats]]:
    """Each response given the simulated true values of those that predict it, and the block under those."""
    plan, simulated = truth.plan, dict[int, Floats]()
    if not any(each.users and each.response is not None for each in plan.latents):
        return block, block.simulate(rng)
    exact, known = without_errors(plan, block.frame), dict[str, Floats]()
    for position in _order(plan):
        response, own = plan.responses[position], block.frame.observed[position]
        true = Likelihood(response, exact.observed[position]).simulate(
            truth.dpars(exact, new_levels, known), rng
        )
        known |= {each.dpar_name: each.linear(true) for each in plan.latents if each.response == position}
        errors = own.noise if own.noise is not None or "se" in response.additions else own.se
        simulated[position] = true if errors is None else rng.normal(true, errors)
    block = replace(block, dpars=truth.dpars(exact, new_levels, known))
    return block, [simulated[position] for position in range(len(plan.responses))]


def measurements(
    truth: Fit, frame: Frame, seed: int, rng: np.random.Generator
) -> Iterator[tuple[str, Floats]]:
    """Each variable of `me()` measured anew, (draws, rows), where the rows have its standard errors."""
    for term, group in zip(truth.plan.groups, frame.groups, strict=True):
        names = {column.dpar_name for column in term.columns if term.latent == "me"}
        for latent in (each for each in truth.plan.latents if each.dpar_name in names):
            if (errors := frame.covariates.get(latent.column("se"))) is None:
                continue
            if (
                not isinstance(variable := parse(latent.variable), Name)
                or variable.name in truth.plan.spec.derived
            ):
                raise _refusal(f"me() of '{latent.variable}', which is no column of the data")
            blocks = truth.blocks(frame, NewLevels("gaussian", seed))
            true = np.hstack([block.dpars[latent.dpar_name] for block in blocks])
            level = np.unique(frame.covariates.get(latent.column("seed"), group.index), return_inverse=True)[
                1
            ]
            yield variable.name, true + errors * rng.normal(size=(truth.size, level.max() + 1))[:, level]


def _order(plan: Plan) -> list[int]:
    if plan.rescor or any(each.idx for each in plan.latents):
        raise _refusal("mi() predictors beside `rescor`, or with idx")
    sources = {
        position: [
            each.response
            for each in plan.latents
            if response.resp in each.users and each.response is not None
        ]
        for position, response in enumerate(plan.responses)
    }
    try:
        return list(TopologicalSorter(sources).static_order())
    except CycleError:
        raise _refusal("responses that predict one another") from None


def _refusal(what: str) -> InputError:
    hint = "Predictions of the kind 'predictive' take the predictors as they are."
    return InputError("bad_request", f"Whole data sets cannot be simulated with {what}.", hint=hint)
