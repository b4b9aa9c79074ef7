"""Running the chains, judging them, and running them again for as long as that may mend the verdict."""

import contextlib
import time
from collections.abc import Callable, Generator, Mapping

import numpy as np

from bayesd.model.draws import Draws
from bayesd.sampling.engines.choice import ChosenEngine
from bayesd.sampling.engines.engine import ChainRun, ChainStart, Engine, Finish, Resources, Result
from bayesd.sampling.progress import ChainProgress, Progress
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.settings import Sampler, Tuning
from bayesd.sampling.verdict import Diagnostics, Mixing, mixing_of

Verdict = Callable[[Draws, Mapping[str, Mixing], Tuning], Diagnostics]

Keep = Callable[[Sample], None]
"""Is given each whole run that fell short, in case the fit is stopped before it has a better one."""

MOST_RUNS = 8


class Attempts:
    """One fit's runs. Each chain is `sub_chains` independent ones, end to end, to use as many cores."""

    def __init__(self, sampler: Sampler, resources: Resources, verdict: Verdict, sub_chains: int = 1) -> None:
        if sampler.seed is None:
            raise ValueError("the seed must be chosen before sampling, so that it can be recorded")
        self.sampler, self._seed, self._resources, self._verdict = sampler, sampler.seed, resources, verdict
        self._sub_chains = sub_chains
        self.draws = sampler.draws // sub_chains
        """Of each sub-chain."""
        self._attempts: list[Attempt] = []
        self._streams = 0
        self._seconds, self.warmed = 0.0, 0
        """The time and the discarded iterations of the run under way."""

    def until_good(self, runs: Generator[Sample, None, None], keep: Keep | None) -> Sample:
        """The first of the runs whose verdict is good, or the last."""
        with contextlib.closing(runs):
            for sample in runs:
                if not sample.diagnostics.mendable(self.sampler) or len(sample.attempts) == MOST_RUNS:
                    break
                if keep:
                    keep(sample)
        return sample

    def sample(
        self,
        engine: Engine,
        tuning: Tuning,
        finish: Finish[Result],
        start: ChainStart,
        *,
        draws: int | None = None,
        discarded: bool = False,
    ) -> list[Result]:
        """One stretch of every sub-chain. `discarded` draws count as warm-up, with the kept ones to come."""
        count = self.sampler.chains * self._sub_chains
        run = ChainRun(self._seed, 1 + self._streams, count, draws or self.draws, tuning, start)
        warmup = self.warmed + (run.iterations if discarded else tuning.warmup)
        total = self.warmed + run.iterations + discarded * self.draws * self.sampler.thin

        def report(iterations: list[int]) -> None:
            chains = tuple(
                ChainProgress(iteration=done, iterations=self._sub_chains * total, warmup=warmup)
                for done in np.reshape(np.add(iterations, self.warmed), (-1, self._sub_chains))
                .sum(1)
                .tolist()
            )
            attempt = len(self._attempts) + 1
            self._resources.on_progress(Progress(stage="sampling", attempt=attempt, chains=chains))

        started = time.monotonic()
        results = engine.sample(run, finish, report)
        self._seconds += time.monotonic() - started
        self._streams, self.warmed = self._streams + count, warmup
        return results

    def judged(self, chosen: ChosenEngine, draws: Draws, tuning: Tuning) -> Sample:
        """Ends the run under way."""
        mixing = mixing_of(draws)
        attempt = Attempt(
            tuning=tuning,
            diagnostics=self._verdict(draws, mixing, tuning),
            seconds=self._seconds,
            engine=chosen.engine.name,
            fallback=chosen.fallback,
        )
        self._attempts.append(attempt)
        self._seconds, self.warmed = 0.0, 0
        return Sample(draws, mixing, tuple(self._attempts))
