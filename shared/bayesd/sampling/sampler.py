"""From a planned model to its posterior draws, with a verdict on them."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.model.frame import Frame
from bayesd.model.parameters import derive
from bayesd.model.plan import Plan
from bayesd.sampling.chains import STATISTICS, Chains, Run, sample_stats
from bayesd.sampling.coordinates.transport import Transport, Transported
from bayesd.sampling.multimodal import sample_modes
from bayesd.sampling.program.data import stan_json
from bayesd.sampling.program.sources import program_for
from bayesd.sampling.progress import ChainProgress, Progress
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.settings import Sampler, legs_of_a_chain, tunings
from bayesd.sampling.verdict import judge, mixing_of
from bayesd.toolchain.cmdstan import compile_program


def sample(
    plan: Plan,
    frame: Frame,
    sampler: Sampler,
    *,
    cores: int,
    scratch: Path,
    on_progress: Callable[[Progress], None],
    stop: threading.Event,
) -> Sample:
    if sampler.seed is None:
        raise ValueError("the seed must be chosen before sampling, so that it can be recorded")
    executable = compile_program(program_for(plan), lambda _: on_progress(Progress(stage="compiling")))
    on_progress(Progress(stage="preparing"))
    run = partial(_sample_mode, executable, cores, scratch, on_progress, stop)
    return sample_modes(plan, frame, sampler, run)


def _sample_mode(
    executable: Path,
    cores: int,
    scratch: Path,
    on_progress: Callable[[Progress], None],
    stop: threading.Event,
    transport: Transport,
    rows: Frame,
    sampler: Sampler,
) -> Sample:
    """Run the chains, and run them again with safer settings for as long as that may mend the verdict."""
    plan = transport.scalars.plan
    data = scratch / "data.json"
    data.write_bytes(stan_json(transport, rows))

    def report(attempt: int, chains: tuple[ChainProgress, ...]) -> None:
        on_progress(Progress(stage="sampling", attempt=attempt, chains=chains))

    attempts: list[Attempt] = []
    legs = legs_of_a_chain(sampler, rows.size)
    funnels = bool(transport.terms or transport.scalars.centring.products)
    for tuning in tunings(sampler, transport.size, funnels=funnels):
        if attempts and not tuning.adapt_metric and not attempts[-1].diagnostics.nearly_ok():
            continue
        number, started = len(attempts), time.monotonic()
        run = Run(executable, data, sampler, tuning, 1 + number * sampler.chains * legs, legs)
        chains = Chains(run, partial(_finish_leg, transport))
        draws = _join(plan, chains.sample(cores, partial(report, number + 1), stop), sampler.chains)
        seconds = time.monotonic() - started
        mixing = mixing_of(draws)
        varying = {name: each for name, each in mixing.items() if not _is_constant(transport, draws, name)}
        diagnostics = judge(draws, varying, tuning)
        attempts.append(Attempt(tuning=tuning, diagnostics=diagnostics, seconds=seconds))
        if not diagnostics.mendable(sampler):
            break
    return Sample(draws, mixing, tuple(attempts))


@dataclass(frozen=True)
class _Leg:
    statistics: Floats  # (draws, statistics)
    transported: Transported


def _finish_leg(transport: Transport, table: Floats) -> _Leg:
    statistics, z = np.split(table, [len(STATISTICS)], axis=1)
    with np.errstate(all="ignore"):
        transported = transport.forward(z)
    if not all(
        np.isfinite(each).all() for each in (*transported.parameters.values(), *transported.group_effects)
    ):
        raise SamplingError(
            "infinite_draws",
            "Some draws are too large to hold, so the posterior is probably improper.",
            hint="Replace the flat or very wide priors with informative ones.",
        )
    return _Leg(statistics.copy(), transported)


def _join(plan: Plan, legs: list[_Leg], chains: int) -> Draws:
    def by_chain(parts: Sequence[Floats]) -> Floats:
        return np.concatenate(parts).reshape(chains, -1, *parts[0].shape[1:])

    parts = [leg.transported for leg in legs]
    return Draws(
        parameters=derive(
            plan, {name: by_chain([part.parameters[name] for part in parts]) for name in parts[0].parameters}
        ),
        group_effects=tuple(map(by_chain, zip(*(part.group_effects for part in parts), strict=True))),
        sample_stats=sample_stats(by_chain([leg.statistics for leg in legs])),
    )


def _is_constant(transport: Transport, draws: Draws, name: str) -> bool:
    """Held constant, or derived from constants. A sampled parameter that never moved is neither."""
    return name not in transport.scalars.coordinate_of and not np.ptp(draws.parameters[name])
