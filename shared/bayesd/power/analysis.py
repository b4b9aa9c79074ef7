"""A power analysis as numbered simulations, any run of which can be done anywhere with the same result."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from bayesd.errors import BayesdError, InputError, SamplingError
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.posterior.fit import Fit
from bayesd.power.decisions import Decider
from bayesd.power.study import Simulator, Size, Study
from bayesd.power.tallies import Simulated, SizeTallies, Tally
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.sampling.verdict import Diagnostics

BRIEF = Sampler(chains=2, draws=375)
"""Its error in one decision is small beside the variation between data sets, and averages out over them."""

_BRIEF_RHAT, _BRIEF_ESS, _BRIEF_DIVERGENCES = 1.05, 100, 2
_FAILED = Tally(simulations=1, failed=1)

Sampling = Callable[[Plan, Frame, Sampler], Sample]
Outcome = tuple[list[Tally], list[BayesdError]]
Mapper = Callable[[Callable[[int], Outcome], range], Iterable[Outcome]]


def crossed(sizes: Mapping[str, Sequence[int]]) -> list[dict[str, int]]:
    return [dict(zip(sizes, each, strict=True)) for each in product(*map(dict.fromkeys, sizes.values()))]


@dataclass(frozen=True, eq=False)
class Analysis:
    """The simulations go through the sizes in turn, so that the whole curve firms up at once."""

    study: Study
    sizes: Sequence[Size]
    deciders: Sequence[Decider]
    seed: int
    sampler: Sampler | None  # by default, a brief run, and a usual fit if that has trouble

    def check(self) -> Iterator[tuple[Plan, Frame]]:
        """Refuses what would spoil every simulation, and gives a planned one of each size."""
        for size in self.sizes:
            simulator = self.study.at(size)
            table, _ = simulator.simulate(np.random.default_rng(self.seed))
            plan, frame = simulator.planned(table, real_responses=False)
            for decider in self.deciders:
                decider.check(Fit(plan, table, Sample(Draws({}, (), {}), {}, ())))
            yield plan, frame

    def run(self, numbers: range, sample: Sampling, mapper: Mapper = map) -> Simulated:
        count = len(self.sizes)
        simulators = {number % count: self.study.at(self.sizes[number % count]) for number in numbers[:count]}
        by_size: dict[int, list[list[Tally]]] = {at: [] for at in simulators}
        failures: dict[str, str] = {}
        outcomes = mapper(lambda number: self._one(simulators[number % count], number, sample), numbers)
        for number, (tallies, errors) in zip(numbers, outcomes, strict=True):
            by_size[number % count].append(tallies)
            failures = {each.code: f"{each.detail} {each.hint or ''}".strip() for each in errors} | failures
        sizes = (
            SizeTallies(
                size=dict(self.sizes[at]),
                rows=simulators[at].table.rows,
                tallies=tuple(map(Tally.total, zip(*found, strict=True))),
            )
            for at, found in by_size.items()
        )
        return Simulated(sizes=tuple(sizes), warnings=tuple(self.study.warnings), failures=failures)

    def _one(self, simulator: Simulator, number: int, sample: Sampling) -> Outcome:
        repeat, at = divmod(number, len(self.sizes))
        rng = np.random.default_rng([self.seed, repeat, *self.sizes[at].values()])
        try:
            table, truth = simulator.simulate(rng)
            plan, frame = simulator.planned(table)
            drawn, converged = self._sampled(partial(sample, plan, frame), int(rng.integers(MAX_SEED)))
        except (InputError, SamplingError) as error:  # as when the outcomes happen to be separated
            return [_FAILED] * len(self.deciders), [error]
        fit, comparable = Fit(plan, table, drawn), simulator.shares_scales_with(plan)
        tallies, errors = [], list[BayesdError]()
        for decider in self.deciders:
            try:
                true = decider.true_value(truth) if comparable else None
                tallies.append(Tally.of(decider.decide(fit), true, converged))
            except (InputError, SamplingError) as error:
                tallies.append(_FAILED)
                errors.append(error)
        return tallies, errors

    def _sampled(self, sample: Callable[[Sampler], Sample], seed: int) -> tuple[Sample, bool]:
        if self.sampler is None:
            brief = sample(BRIEF.model_copy(update={"seed": seed}))
            if _will_do(brief.diagnostics):
                return brief, True
        usual = sample((self.sampler or Sampler()).model_copy(update={"seed": seed}))
        return usual, usual.diagnostics.ok


def _will_do(brief: Diagnostics) -> bool:
    """The usual limits of R-hat and ESS are for five times the draws. Two stray draws decide nothing."""
    return (
        all(problem.code in ("rhat", "ess", "divergences") for problem in brief.problems)
        and brief.divergences <= _BRIEF_DIVERGENCES
        and (brief.max_rhat or math.inf) < _BRIEF_RHAT
        and min(brief.min_ess_bulk or 0, brief.min_ess_tail or 0) > _BRIEF_ESS
    )
