"""Which run of a formula's chains comes next. A later one goes on from the last, or learns from it."""

import contextlib
import math
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial

import numpy as np

from bayesd.arrays import Floats
from bayesd.sampling.attempts import Attempts
from bayesd.sampling.coordinates.mean_effects import MOST_LEVELS
from bayesd.sampling.coordinates.refitting import refitted
from bayesd.sampling.coordinates.scalars import Scalars
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.choice import ChosenEngine
from bayesd.sampling.engines.engine import ChainStart
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import SAFER, Tuning, first_tuning
from bayesd.sampling.sub_chains import SubChain, joined, onward, unstuck
from bayesd.sampling.trajectories import shortest_trajectory
from bayesd.sampling.verdict import Diagnostics

EngineFor = Callable[[Transport], contextlib.AbstractContextManager[ChosenEngine]]

_FIRST_STEP = 0.5
_EXPLORED, _EXPLORING_DEPTH = 150, 6
_WANTED_ESS = 1000  # with much less, some R-hat passes its limit by chance
_MOST_LENGTHENING, _MOST_IN_THE_END = 4, 12
_FEW_DIVERGENCES = 0.01  # of the iterations. More show that the map is poor
_MOST_SHORTENING, _MOST_AT_ONCE, _DEEPEST = 32, 8, 12


def runs(attempts: Attempts, transport: Transport, engine_for: EngineFor) -> Generator[Sample, None, None]:
    """A caller who tunes the sampler gets one run, as asked."""
    sampler = attempts.sampler
    with engine_for(transport) as chosen:
        chains = _Chains(attempts, transport, chosen)
        if sampler.own_tuning():
            yield chains.run(first_tuning(sampler), ChainStart(_FIRST_STEP))
            return
        if sample := chains.run_if_near_normal():
            yield sample
            yield from chains.mended(_MOST_LENGTHENING, _FEW_DIVERGENCES)
    for tuning in SAFER:
        if chains.shortened > 1 and chains.diagnostics.only("divergences"):
            return
        transport, variances = chains.learned()
        with engine_for(transport) as chosen:
            chains = _Chains(attempts, transport, chosen)
            start = ChainStart(_FIRST_STEP, variances)
            yield chains.run(tuning.model_copy(update={"thin": sampler.thin}), start)
            yield from chains.mended(_MOST_IN_THE_END if tuning is SAFER[-1] else _MOST_LENGTHENING, 1)


def _has_funnels(scalars: Scalars) -> bool:
    """Several SDs that few levels inform make the posterior narrow in places, whatever the map."""
    few = (term for term in scalars.plan.group_terms if len(term.levels) <= MOST_LEVELS)
    return len({each.sd for term in few for each in term.columns} & scalars.coordinate_of.keys()) > 1


class _Chains:
    """The chains under one change of variables."""

    diagnostics: Diagnostics
    _tuning: Tuning

    def __init__(self, attempts: Attempts, transport: Transport, chosen: ChosenEngine) -> None:
        self._attempts, self._transport, self._chosen = attempts, transport, chosen
        self._sample = partial(attempts.sample, chosen.engine, finish=SubChain)
        self._sub_chains: list[SubChain] = []
        self._variances: Floats = np.ones(transport.sampled_size)
        self.shortened = 1.0
        """How many times shorter the steps are than warm-up made them."""

    def run(self, tuning: Tuning, start: ChainStart) -> Sample:
        self._sub_chains = self._sample(tuning, start=start)
        self._variances = self._own_variances() if tuning.adapt_metric else self._given(start)
        return self._judged(tuning.model_copy(update={"warmup": self._attempts.warmed}))

    def run_if_near_normal(self) -> Sample | None:
        """If warm-up's step size shows that it is not, the chains only explore, for `learned`."""
        fast, tuning = self._transport.of_parameters, first_tuning(self._attempts.sampler)
        planned = shortest_trajectory(self._transport.scalars.size, fast)
        variances = np.where(fast, planned.speed**2, 1.0)
        warming = tuning.model_copy(
            update={"warmup": tuning.warmup - 1, "thin": 1, "treedepth": planned.depth}
        )
        warm = self._sample(warming, start=ChainStart(planned.step_size, variances), draws=1, discarded=True)
        start = onward(unstuck(warm), variances)
        if trajectory := planned.at_most(start.step_size):
            trajectory = trajectory.halved() if _has_funnels(self._transport.scalars) else trajectory
            fixed = tuning.model_copy(update={"warmup": 0, "treedepth": trajectory.depth})
            return self.run(fixed, ChainStart(trajectory.step_size, variances, start.points))
        exploring = warming.model_copy(update={"warmup": 0, "treedepth": _EXPLORING_DEPTH})
        self._sub_chains = self._sample(exploring, start=start, draws=_EXPLORED, discarded=True)
        return None

    def mended(self, most_lengthening: int, most_diverged: float) -> Generator[Sample, None, None]:
        """The runs that go on from where the chains are, for as long as that may do."""
        sampler = self._attempts.sampler
        while True:
            verdict = self.diagnostics
            times = max(2, math.ceil(_WANTED_ESS / verdict.least_ess))
            if verdict.only("rhat", "ess") and self._tuning.thin * times <= most_lengthening * sampler.thin:
                yield self._lengthened(times)
            elif (
                0 < verdict.divergences <= most_diverged * sampler.chains * sampler.draws
                and verdict.only("divergences", "rhat", "ess")
                and times <= _MOST_IN_THE_END
                and 2 * self.shortened <= _MOST_SHORTENING
            ):
                yield self._with_shorter_steps(verdict.divergences)
            else:
                return

    def _lengthened(self, times: int) -> Sample:
        """The draws so far are kept, and all are thinned to the number asked for."""
        draws = self._attempts.draws
        tuning = self._tuning.model_copy(update={"thin": self._tuning.thin * times})
        later = self._sample(
            tuning.model_copy(update={"warmup": 0}),
            start=onward(self._sub_chains, self._variances),
            draws=draws - math.ceil(draws / times),
        )
        pairs = zip(self._sub_chains, later, strict=True)
        self._sub_chains = [first.followed_by(second, times) for first, second in pairs]
        return self._judged(tuning)

    def _with_shorter_steps(self, divergences: int) -> Sample:
        """The draws so far become warm-up. In a funnel, divergences fall as the step to about 2.5."""
        start, last = onward(self._sub_chains, self._variances), self._tuning
        # Mostly the long steps of a first run are all that is wrong, and its turn can stay as it is.
        first = self.shortened == 1 and self.diagnostics.only("divergences")
        depth = last.treedepth + 1 if last.treedepth and first else None
        times = 2 if depth else min(2 * divergences**0.4, _MOST_AT_ONCE, _MOST_SHORTENING / self.shortened)
        self.shortened *= times
        changes = {"treedepth": depth, "max_treedepth": _DEEPEST, "thin": self._attempts.sampler.thin}
        tuning = last.model_copy(update=changes | {"warmup": 0, "step_size": start.step_size / times})
        self._sub_chains = self._sample(tuning, start=replace(start, step_size=start.step_size / times))
        return self._judged(
            tuning.model_copy(update={"warmup": last.warmup + last.thin * self._attempts.draws})
        )

    def learned(self) -> tuple[Transport, Floats]:
        """The change of variables and the inverse metric that suit the draws so far."""
        self._sub_chains = unstuck(self._sub_chains)
        z = np.concatenate([each.z[:, : self._transport.scalars.size] for each in self._sub_chains])
        transport, variances = refitted(self._transport, z), self._own_variances()
        if transport is not self._transport:
            variances[: z.shape[1]] = 1
        return transport, variances

    def _given(self, start: ChainStart) -> Floats:
        return self._variances if start.variances is None else start.variances

    def _own_variances(self) -> Floats:
        variances = np.mean([each.variances for each in self._sub_chains], axis=0)
        return np.where(variances > 0, variances, 1)

    def _judged(self, tuning: Tuning) -> Sample:
        chains, cores = self._attempts.sampler.chains, self._chosen.engine.resources.cores
        draws = joined(self._transport, chains, self._sub_chains, cores)
        sample = self._attempts.judged(self._chosen, draws, tuning)
        self._tuning, self.diagnostics = tuning, sample.diagnostics
        return sample
