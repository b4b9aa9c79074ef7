"""One model over several imputed data sets. Their posteriors differ, so each is judged by itself."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bayesd.data.table import Table
from bayesd.errors import listed
from bayesd.model.draws import Draws
from bayesd.model.imputations import frame_of, within
from bayesd.model.plan import Plan
from bayesd.sampling.engines.engine import Resources
from bayesd.sampling.progress import Progress
from bayesd.sampling.sample import Sample
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.sampling.verdict import Diagnostics, ImputationVerdict, Mixing, SamplingProblem


def sample_imputations(plan: Plan, table: Table, sampler: Sampler, resources: Resources) -> Sample:
    """Each gets the sampler's chains, and a seed of its own."""
    samples: dict[str, Sample] = {}

    def report(done: int, progress: Progress) -> None:
        before = tuple(each.model_copy(update={"iteration": each.iterations}) for each in progress.chains)
        after = tuple(each.model_copy(update={"iteration": 0}) for each in progress.chains)
        chains = before * done + progress.chains + after * (len(plan.imputations) - done - 1)
        if chains or not done:
            resources.on_progress(progress.model_copy(update={"chains": chains, "attempt": 1}))

    for number, label in enumerate(plan.imputations):
        seed = None if sampler.seed is None else (sampler.seed + number) % (MAX_SEED + 1)
        # A build that ends meanwhile must not change the engine, or no seed would repeat the fit.
        engine = next((each.engine for each in samples.values()), sampler.engine)
        with within(label):
            samples[label] = sample(
                plan,
                frame_of(plan, table, label),
                sampler.model_copy(update={"seed": seed, "engine": engine}),
                replace(resources, on_progress=partial(report, number)),
            )
    return pooled(samples)


def pooled(samples: Mapping[str, Sample]) -> Sample:
    """It has one attempt, with the safest settings that any imputation needed."""
    parts = [each.draws for each in samples.values()]
    draws = Draws(
        {name: np.concatenate([each.parameters[name] for each in parts]) for name in parts[0].parameters},
        tuple(map(np.concatenate, zip(*(each.group_effects for each in parts), strict=True))),
        {name: np.concatenate([each.sample_stats[name] for each in parts]) for name in parts[0].sample_stats},
    )
    mixing = {name: _mixing([each.mixing[name] for each in samples.values()]) for name in draws.parameters}
    safest = max(samples.values(), key=lambda each: len(each.attempts)).attempts[-1]
    seconds = sum(attempt.seconds for each in samples.values() for attempt in each.attempts)
    return Sample(
        draws, mixing, (safest.model_copy(update={"diagnostics": _verdict(samples), "seconds": seconds}),)
    )


def _mixing(parts: Sequence[Mixing]) -> Mixing:
    if any(None in dict(each).values() for each in parts):
        return Mixing(rhat=None, ess_bulk=None, ess_tail=None)
    return Mixing(
        rhat=max(_known(each.rhat for each in parts)),
        ess_bulk=sum(_known(each.ess_bulk for each in parts)),
        ess_tail=sum(_known(each.ess_tail for each in parts)),
    )


def _verdict(samples: Mapping[str, Sample]) -> Diagnostics:
    """Its extremes are those within any imputation."""
    verdicts = {label: each.diagnostics for label, each in samples.items()}
    alike: dict[str, dict[str, SamplingProblem]] = {}
    for label, verdict in verdicts.items():
        for problem in verdict.problems:
            alike.setdefault(problem.code, {})[label] = problem
    parts = verdicts.values()
    return Diagnostics(
        ok=not alike,
        problems=tuple(map(_first_of, alike.values())),
        divergences=sum(each.divergences for each in parts),
        saturated_trees=sum(each.saturated_trees for each in parts),
        max_rhat=max(_known(each.max_rhat for each in parts), default=None),
        min_ess_bulk=min(_known(each.min_ess_bulk for each in parts), default=None),
        min_ess_tail=min(_known(each.min_ess_tail for each in parts), default=None),
        min_ebfmi=min(_known(each.min_ebfmi for each in parts), default=None),
        modes=next((each.modes for each in parts if each.modes), ()),
        imputations=tuple(
            ImputationVerdict(
                imputation=label,
                runs=len(samples[label].attempts),
                **each.model_dump(include=set(ImputationVerdict.model_fields)),
            )
            for label, each in verdicts.items()
        ),
    )


def _first_of(problems: Mapping[str, SamplingProblem]) -> SamplingProblem:
    first, *others = problems
    likewise = f" The like holds in {listed(others)}." if others else ""
    message = f"In imputation {first}: {problems[first].message}{likewise}"
    return problems[first].model_copy(update={"message": message})


def _known(numbers: Iterable[float | None]) -> list[float]:
    return [each for each in numbers if each is not None]
