"""Which run of a formula's chains comes next. A later one goes on from the last, or learns from it."""

import contextlib
import math
from collections.abc import Callable, Generator
from functools import partial

import numpy as np

from bayesd.arrays import Floats
from bayesd.sampling.attempts import Attempts
from bayesd.sampling.coordinates.refitting import refitted
from bayesd.sampling.coordinates.transport import Transport
from bayesd.sampling.engines.choice import ChosenEngine
from bayesd.sampling.engines.engine import ChainStart
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import SAFER, Tuning, first_tuning
from bayesd.sampling.sub_chains import SubChain, joined, onward
from bayesd.sampling.trajectories import shortest_trajectory
from bayesd.sampling.verdict import Diagnostics

EngineFor = Callable[[Transport], contextlib.AbstractContextManager[ChosenEngine]]

_FIRST_STEP = 0.5
_EXPLORED, _EXPLORING_DEPTH = 150, 6
_WANTED_ESS = 1000  # with much less, some R-hat passes its limit by chance
_MOST_LENGTHENING, _MOST_IN_THE_END = 4, 12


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
            yield from chains.go_on(_MOST_LENGTHENING)
    for tuning in SAFER:
        if tuning is SAFER[-1] and not chains.diagnostics.nearly_ok():
            return
        transport, variances = chains.learned()
        with engine_for(transport) as chosen:
            chains = _Chains(attempts, transport, chosen)
            yield chains.run(
                tuning.model_copy(update={"thin": sampler.thin}), ChainStart(_FIRST_STEP, variances)
            )
            yield from chains.go_on(_MOST_IN_THE_END if tuning in SAFER[-2:] else _MOST_LENGTHENING)


class _Chains:
    """The chains under one change of variables."""

    diagnostics: Diagnostics
    _tuning: Tuning

    def __init__(self, attempts: Attempts, transport: Transport, chosen: ChosenEngine) -> None:
        self._attempts, self._transport, self._chosen = attempts, transport, chosen
        self._sample = partial(attempts.sample, chosen.engine, finish=partial(SubChain.of, transport))
        self._sub_chains: list[SubChain] = []
        self._variances: Floats = np.ones(transport.sampled_size)

    def run(self, tuning: Tuning, start: ChainStart) -> Sample:
        self._sub_chains = self._sample(tuning, start=start)
        self._variances = self._own_variances() if tuning.adapt_metric else self._given(start)
        return self._judged(tuning.model_copy(update={"warmup": self._attempts.warmed}))

    def run_if_near_normal(self) -> Sample | None:
        """If warm-up's step size shows that it is not, the chains only explore, for `learned`."""
        scalars, size = self._transport.scalars.size, self._transport.sampled_size
        planned, tuning = shortest_trajectory(scalars, size - scalars), first_tuning(self._attempts.sampler)
        variances = planned.variances(scalars, size)
        warming = tuning.model_copy(
            update={"warmup": tuning.warmup - 1, "thin": 1, "treedepth": planned.depth}
        )
        warm = self._sample(warming, start=ChainStart(planned.step_size, variances), draws=1, discarded=True)
        start = onward(warm, variances)
        if trajectory := planned.at_most(start.step_size):
            fixed = tuning.model_copy(update={"warmup": 0, "treedepth": trajectory.depth})
            return self.run(fixed, ChainStart(trajectory.step_size, variances, start.points))
        exploring = warming.model_copy(update={"warmup": 0, "treedepth": _EXPLORING_DEPTH})
        self._sub_chains = self._sample(exploring, start=start, draws=_EXPLORED, discarded=True)
        return None

    def go_on(self, most: int) -> Generator[Sample, None, None]:
        """While the chains are only too short, up to `most` times as long, thinned to the draws asked for."""
        draws, longer = self._attempts.draws, 1
        while self.diagnostics.only_too_short():
            times = max(2, math.ceil(_WANTED_ESS / self.diagnostics.least_ess))
            if (longer := longer * times) > most:
                return
            tuning = self._tuning.model_copy(update={"thin": self._tuning.thin * times})
            later = self._sample(
                tuning.model_copy(update={"warmup": 0}),
                start=onward(self._sub_chains, self._variances),
                draws=draws - math.ceil(draws / times),
            )
            pairs = zip(self._sub_chains, later, strict=True)
            self._sub_chains = [first.followed_by(second, times) for first, second in pairs]
            yield self._judged(tuning)

    def learned(self) -> tuple[Transport, Floats]:
        """The change of variables and the inverse metric that suit the draws so far."""
        z = np.concatenate([each.scalars for each in self._sub_chains])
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
        draws = joined(self._transport.scalars.plan, self._attempts.sampler.chains, self._sub_chains)
        sample = self._attempts.judged(self._chosen, draws, tuning)
        self._tuning, self.diagnostics = tuning, sample.diagnostics
        return sample
