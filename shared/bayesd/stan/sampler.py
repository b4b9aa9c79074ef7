"""From a program and its data to draws, with a verdict on them."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bayesd.arrays import Floats
from bayesd.errors import quoted
from bayesd.model.draws import Draws
from bayesd.model.plan import Note
from bayesd.posterior.program_fit import ProgramFit, reported_elements
from bayesd.sampling.chains import STATISTICS, Chains, sample_stats
from bayesd.sampling.progress import ChainProgress, Progress
from bayesd.sampling.sample import Attempt, Sample
from bayesd.sampling.settings import Sampler, Tuning
from bayesd.sampling.verdict import Diagnostics, Mixing, judge, mixing_of
from bayesd.stan.compiling import compile_to
from bayesd.stan.inputs import as_json, checked_data
from bayesd.stan.outputs import check_outputs, variables_of
from bayesd.stan.running import Limits, ProgramRun
from bayesd.stan.source import Translation, translate
from bayesd.toolchain.cmdstan import CmdStan

_STANS_DEFAULTS = Tuning(warmup=1000, thin=1, adapt_delta=0.8, max_treedepth=10, adapt_metric=True)
_SAFER = Tuning(warmup=1000, thin=2, adapt_delta=0.99, max_treedepth=12, adapt_metric=True)
_NO_WARMUP = _STANS_DEFAULTS.model_copy(update={"warmup": 0})
_ADVICE = {
    "divergences": "Give hierarchical parameters a non-centred form, or their scales narrower priors. "
    "An adapt_delta of 0.99 cures mild cases.",
    "ebfmi": "Give hierarchical parameters a non-centred form, or their scales priors with lighter tails.",
}


@dataclass(frozen=True)
class Submission:
    owner: str
    """Whose cache of compiled programs it uses."""
    source: str
    """From `clean_source`."""
    data: Mapping[str, Any]


def sample_program(
    submission: Submission,
    sampler: Sampler,
    limits: Limits,
    *,
    cores: int,
    scratch: Path,
    on_progress: Callable[[Progress], None],
    stop: threading.Event,
) -> ProgramFit:
    """Run the chains, and once more with safer settings if that may mend the verdict."""

    def compiling() -> None:
        on_progress(Progress(stage="compiling"))

    def report(attempt: int, chains: tuple[ChainProgress, ...]) -> None:
        on_progress(Progress(stage="sampling", attempt=attempt, chains=chains))

    cmdstan = CmdStan.find(lambda _: compiling())
    program = translate(cmdstan, submission.source)
    executable, data = scratch / "program", scratch / "data.json"
    data.write_bytes(as_json(checked_data(program.interface.data, submission.data)))
    compile_to(executable, cmdstan, submission.owner, program, compiling)
    on_progress(Progress(stage="preparing"))
    # Only the program knows its sizes and bounds, so a run with no draws checks them first.
    trial = ProgramRun(
        executable,
        data,
        sampler.model_copy(update={"chains": 1, "draws": 0}),
        _NO_WARMUP,
        first_stream=1,
        source=program.source,
        limits=limits,
        libraries=(cmdstan.home, cmdstan.prefix),
        width=len(STATISTICS) + limits.values_per_draw,
    )
    Chains(trial, np.asarray).sample(1, lambda _: None, stop)
    width = check_outputs(trial.columns, program.interface, sampler, limits)

    attempts: list[Attempt] = []
    for number, tuning in enumerate(_tunings(sampler)):
        started, first_stream = time.monotonic(), 1 + number * sampler.chains
        run = replace(
            trial, sampler=sampler, tuning=tuning, first_stream=first_stream, width=width, printed=[]
        )
        table = np.stack(Chains(run, np.asarray).sample(cores, partial(report, number + 1), stop))
        seconds = time.monotonic() - started
        variables = variables_of(run.columns, table)
        draws = Draws(reported_elements(variables), (), sample_stats(table))
        mixing = mixing_of(draws)
        diagnostics = _verdict(program, draws, mixing, tuning)
        attempts.append(Attempt(tuning=tuning, diagnostics=diagnostics, seconds=seconds))
        if not diagnostics.mendable(sampler):
            break
    notes = tuple(_notes(program, submission, variables, run.printed))
    return ProgramFit(variables, Sample(draws, mixing, tuple(attempts)), notes)


def _tunings(sampler: Sampler) -> list[Tuning]:
    """A caller who tunes the sampler gets one run, as asked."""
    asked = sampler.own_tuning()
    return [
        tuning.model_copy(update={"thin": max(tuning.thin, sampler.thin), **asked})
        for tuning in ([_STANS_DEFAULTS] if asked else [_STANS_DEFAULTS, _SAFER])
    ]


def _verdict(program: Translation, draws: Draws, mixing: Mapping[str, Mixing], tuning: Tuning) -> Diagnostics:
    """On the parameters block. A type can fix some elements, as on a correlation matrix's diagonal."""
    sampled = {name: each for name, each in mixing.items() if program.interface.is_parameter(name)}
    varying = {name: each for name, each in sampled.items() if np.ptp(draws.parameters[name])}
    found = judge(draws, varying or sampled, tuning)
    advised = (
        problem.model_copy(update={"advice": _ADVICE.get(problem.code, problem.advice)})
        for problem in found.problems
    )
    return found.model_copy(update={"problems": tuple(advised)})


def _notes(
    program: Translation, submission: Submission, variables: Mapping[str, Floats], printed: list[str]
) -> Iterator[Note]:
    yield from (Note(code="stanc_warning", message=warning) for warning in program.warnings)
    if unused := [name[:100] for name in submission.data if name not in program.interface.data]:
        yield Note(code="unused_data", message=f"The program does not declare {quoted(unused)} as data.")
    if undefined := [name for name, values in variables.items() if np.isnan(values).any()]:
        message = f"Some draws of {quoted(undefined)} are NaN: they were not set, or a statement failed."
        yield Note(code="undefined_draws", message=message)
    if printed:
        yield Note(code="printed", message="\n".join(["The first chain began by printing:", *printed]))
