"""A posterior's unnormalised density, over coordinates in which it is nearly standard normal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bayesd.arrays import Floats
from bayesd.cost import expect, expect_cells
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.parameters.parameters import derive, log_prior
from bayesd.model.plan import Plan
from bayesd.posterior.fit import Fit
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.memory import bytes_needed
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import Sampler
from bayesd.stats.integrals import Drawn, LogEstimate

FIRST_DRAWS, MOST_DRAWS = 1_000, 4_000
FEWEST_DRAWS = 200

LogPrior = Callable[[Mapping[str, Floats]], Floats]
Sampling = Callable[[Plan, Frame], Sample]

_FINE_ERROR = 0.015  # more draws would add nothing that matters
_HOPELESS_ERROR = 0.15  # more draws would not be enough
_POINTS_AT_ONCE = 1_000
_NUMBERS_AT_ONCE = 2**21
_PASSES_TO_PRECONDITION = 500


@dataclass(frozen=True, eq=False)
class Preconditioned:
    """The model of `plan`, which is the fit's own or a restriction of it."""

    fit: Fit
    plan: Plan
    transport: Transport
    rows: Frame  # as few as have the same likelihood

    def log_density(self, z: Floats, prior: LogPrior | None = None) -> Floats:
        """Likelihood times prior, (points,), at (points, coordinates). `prior` replaces the plan's own."""
        return np.asarray(self.log_density_with(z, (), prior)[0])

    def log_density_with(self, z: Floats, frames: Sequence[Frame], prior: LogPrior | None = None) -> Floats:
        """The same, and below it the log likelihood of each of `frames`: (1 + frames, points)."""
        step = min(_POINTS_AT_ONCE, max(1, _NUMBERS_AT_ONCE // max(1, z.shape[1])))
        prior = prior or partial(log_prior, self.plan)
        return np.hstack([self._chunk(z[at : at + step], frames, prior) for at in range(0, len(z), step)])

    def drawn(self, draws: Draws) -> Drawn:
        z = self.transport.backward(draws)
        return Drawn(self.log_density, z, self.log_density(z))

    @np.errstate(all="ignore")
    def _chunk(self, z: Floats, frames: Sequence[Frame], prior: LogPrior) -> Floats:
        moved = self.transport.forward(z)
        values = derive(self.plan, moved.parameters)
        draws = Draws(
            {name: each[None] for name, each in values.items()},
            tuple(each[None] for each in moved.group_effects),
            {},
        )
        there = Fit(self.plan, self.fit.data, replace(self.fit.sample, draws=draws), self.fit.cores)
        identification = self.transport.scalars.identification
        whole, *others = (
            total_log_likelihood(
                there,
                identification.with_intercept(rows) if identification else rows,
                joint=rows is self.rows,
            )
            for rows in (self.rows, *frames)
        )
        return np.fmax([whole + prior(values) + moved.log_jacobian, *others], -np.inf)


def total_log_likelihood(fit: Fit, rows: Frame, *, joint: bool = True) -> Floats:
    """(draws,). If it is not the `joint`, the rows count as they do in LOO."""
    return sum(
        fit.map_blocks(lambda block: block.log_likelihood(joint=joint).sum(axis=1), rows),
        start=np.zeros(fit.size),
    )


def expect_preconditioning(fit: Fit) -> None:
    """It approximates the posterior as the sampler does, and holds its draws in the sampler's coordinates."""
    sampler = Sampler(chains=1, draws=min(fit.size, MOST_DRAWS))
    expect(megabytes=bytes_needed(fit.plan, fit.frame, sampler) / 2**20)
    expect_cells(_PASSES_TO_PRECONDITION * fit.frame.size)
    expect(seconds=sum(len(term.levels) ** 3 for term in fit.plan.groups if term.related) / 1e9)


def preconditioned(fit: Fit) -> Preconditioned:
    def compute() -> Preconditioned:
        expect_preconditioning(fit)
        return Preconditioned(fit, fit.plan, *precondition(fit.plan, fit.frame))

    return fit.remember(Preconditioned, compute)


def posterior_of(fit: Fit, draws: int = MOST_DRAWS) -> Drawn:
    """At most so many of the fit's draws, in its own preconditioned coordinates."""
    count = min(draws, fit.size)
    return fit.remember((Drawn, count), lambda: preconditioned(fit).drawn(fit.thinned(count).draws))


def wants_more_draws(estimate: LogEstimate) -> bool:
    return _FINE_ERROR < estimate.error < _HOPELESS_ERROR


def obstacle(fit: Fit) -> str | None:
    """Why the fit's draws can give no Bayes factor, whatever its priors."""
    if fit.plan.prior_only:
        return "The fit ignored the response, so it holds no evidence."
    if fit.plan.imputations:
        return "The fit pools several imputations, so it has no one likelihood to give a Bayes factor."
    if fit.size < FEWEST_DRAWS:
        return f"A Bayes factor needs a fit with at least {FEWEST_DRAWS} draws."
    for column in (column for term in fit.plan.groups for column in term.columns):
        if not fit.values[column.sd].any():
            return f"'{column.sd}' is held at zero. For a Bayes factor, leave it out of the model."
    if any(name in fit.values and not np.ptp(fit.values[name]) for name in fit.plan.parameters.free_names):
        return "Some parameters never moved, so the draws say nothing of the posterior."
    return None
