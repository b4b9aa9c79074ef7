"""Running the chains, judging them, and running them again for as long as that may mend the verdict."""

import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from bayesd.model.draws import Draws
from bayesd.sampling.engines.choice import ChosenEngine
from bayesd.sampling.engines.engine import ChainRun, Finish, Result
from bayesd.sampling.progress import ChainProgress, Progress
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.settings import Sampler, Tuning
from bayesd.sampling.verdict import Diagnostics, Mixing, mixing_of

Verdict = Callable[[Draws, Mapping[str, Mixing], Tuning], Diagnostics]


def sample_until_good(
    chosen: ChosenEngine,
    sampler: Sampler,
    tunings: Iterable[Tuning],
    *,
    finish: Finish[Result],
    join: Callable[[list[Result]], Draws],
    verdict: Verdict,
    sub_chains: int = 1,
) -> Sample:
    """Each chain is `sub_chains` independent runs, end to end, so that it can use as many cores."""
    if sampler.seed is None:
        raise ValueError("the seed must be chosen before sampling, so that it can be recorded")
    engine, count = chosen.engine, sampler.chains * sub_chains
    attempts: list[Attempt] = []

    def report(run: ChainRun, iterations: list[int]) -> None:
        chains = tuple(
            ChainProgress(iteration=done, iterations=sub_chains * run.iterations, warmup=run.tuning.warmup)
            for done in np.reshape(iterations, (-1, sub_chains)).sum(axis=1).tolist()
        )
        engine.resources.on_progress(Progress(stage="sampling", attempt=len(attempts) + 1, chains=chains))

    for tuning in tunings:
        last = attempts[-1] if attempts else None
        # Shorter steps alone can cure only a few divergences.
        if last and _only_shortens_steps(last.tuning, tuning) and not last.diagnostics.nearly_ok():
            continue
        run = ChainRun(sampler.seed, 1 + len(attempts) * count, count, sampler.draws // sub_chains, tuning)
        started = time.monotonic()
        draws = join(engine.sample(run, finish, partial(report, run)))
        seconds = time.monotonic() - started
        diagnostics = verdict(draws, mixing := mixing_of(draws), tuning)
        attempts.append(
            Attempt(
                tuning=tuning,
                diagnostics=diagnostics,
                seconds=seconds,
                engine=engine.name,
                fallback=chosen.fallback,
            )
        )
        if not diagnostics.mendable(sampler):
            break
    return Sample(draws, mixing, tuple(attempts))


def _only_shortens_steps(before: Tuning, after: Tuning) -> bool:
    """With trajectories of at most twice as many steps, and no more warm-up or thinning."""
    same = (before.warmup, before.thin) == (after.warmup, after.thin)
    return same and after.max_treedepth <= before.max_treedepth + 1
