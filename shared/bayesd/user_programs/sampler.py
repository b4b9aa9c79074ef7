"""From a program and its data to draws, with a verdict on them."""

import re
import signal
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from pydantic_core import to_json

from bayesd.arrays import Floats
from bayesd.errors import SamplingError, quoted
from bayesd.model.draws import Draws
from bayesd.model.plan import Note
from bayesd.posterior.program_fit import ProgramFit, reported_elements
from bayesd.sampling.attempts import Attempts
from bayesd.sampling.engines.choice import chosen_engine, refusal
from bayesd.sampling.engines.engine import ChainRun, ChainStart, Program, Resources, sample_stats
from bayesd.sampling.engines.interpreter import Interpreted
from bayesd.sampling.progress import Progress
from bayesd.sampling.sample import Sample
from bayesd.sampling.settings import Sampler, Tuning
from bayesd.sampling.verdict import Diagnostics, Mixing, judge
from bayesd.toolchain.cmdstan import CmdStan
from bayesd.user_programs.compiling import UsersBuild
from bayesd.user_programs.declarations import Interface
from bayesd.user_programs.inputs import checked_data
from bayesd.user_programs.outputs import check_outputs, variables_of
from bayesd.user_programs.running import ConfinedLauncher, Limits
from bayesd.user_programs.source import checked_interface, translate

_BITS_KEPT = 46  # 14 figures: enough for a large offset, and too few for rounding to make a constant vary
# What CmdStan would refuse too, after the wait for its compiler.
_FAULT_OF_DATA = re.compile(
    r"mismatch in (number )?dimension|, but must be|is not (a valid|symmetric|positive)|out of bounds"
)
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
    resources: Resources,
    keep: Callable[[ProgramFit], None] = lambda _: None,
) -> ProgramFit:
    """Run the chains, and once more with safer settings if that may mend the verdict."""
    assert sampler.seed is not None
    resources.on_progress(Progress(stage="preparing"))
    source, interface = submission.source, checked_interface(submission.source)
    program = Program(source, to_json(checked_data(interface.data, submission.data)))
    launcher, build = (
        ConfinedLauncher(source, limits, resources, sampler.draws),
        UsersBuild(submission.owner, source),
    )
    variables: dict[str, Floats] = {}
    objection = partial(_objection, launcher, sampler.seed)
    with chosen_engine(program, build, sampler, resources, launcher, objection) as chosen:
        # Only the program knows its sizes and bounds, so a run with no draws checks them first.
        chosen.engine.sample(ChainRun(sampler.seed, 1, 1, 0, _NO_WARMUP), _rounded, lambda _: None)
        check_outputs(columns := chosen.engine.columns, interface, sampler, limits)
        launcher.width = len(columns)

        def join(chains: list[tuple[Floats, Floats]]) -> Draws:
            statistics, table = map(np.stack, zip(*chains, strict=True))
            variables.update(variables_of(columns, table))
            return Draws(reported_elements(variables), (), sample_stats(statistics))

        warnings = (
            translate(CmdStan.find(lambda _: None), source)[1] if chosen.engine.name == "cmdstan" else []
        )

        def fit_of(sample: Sample) -> ProgramFit:
            notes = _notes(interface, warnings, submission, variables, launcher.printed)
            return ProgramFit(dict(variables), sample, tuple(notes))

        attempts = Attempts(sampler, resources, partial(_verdict, interface))
        runs = (
            attempts.judged(
                chosen, join(attempts.sample(chosen.engine, tuning, _rounded, ChainStart())), tuning
            )
            for tuning in _tunings(sampler)
        )
        return fit_of(attempts.until_good(runs, lambda sample: keep(fit_of(sample))))


def _objection(launcher: ConfinedLauncher, seed: int, interpreted: Interpreted) -> str | None:
    status, printed = interpreted.load(seed)
    if _FAULT_OF_DATA.search(printed):
        raise SamplingError("program_failed", re.sub(r"^stanli [\w ]+: ", "", printed.strip())[:2000])
    if status == -signal.SIGXCPU or "bad_alloc" in printed:
        launcher.check(status, printed)
    return refusal(status, printed) if status else None


def _rounded(statistics: Floats, values: Floats, _: np.random.Generator) -> tuple[Floats, Floats]:
    mantissa, exponent = np.frexp(values)
    return statistics, np.ldexp(np.round(np.ldexp(mantissa, _BITS_KEPT)), exponent - _BITS_KEPT)


def _tunings(sampler: Sampler) -> list[Tuning]:
    """A caller who tunes the sampler gets one run, as asked."""
    asked = sampler.own_tuning()
    return [
        tuning.model_copy(update={"thin": max(tuning.thin, sampler.thin), **asked})
        for tuning in ([_STANS_DEFAULTS] if asked else [_STANS_DEFAULTS, _SAFER])
    ]


def _verdict(interface: Interface, draws: Draws, mixing: Mapping[str, Mixing], tuning: Tuning) -> Diagnostics:
    """On the parameters block. A type can fix some elements, as on a correlation matrix's diagonal."""
    sampled = {name: each for name, each in mixing.items() if interface.is_parameter(name)}
    found = judge(draws, sampled, tuning)
    advised = (
        problem.model_copy(update={"advice": _ADVICE.get(problem.code, problem.advice)})
        for problem in found.problems
    )
    return found.model_copy(update={"problems": tuple(advised)})


def _notes(
    interface: Interface,
    warnings: list[str],
    submission: Submission,
    variables: Mapping[str, Floats],
    printed: list[str],
) -> Iterator[Note]:
    yield from (Note(code="stanc_warning", message=warning) for warning in warnings)
    if unused := [name[:100] for name in submission.data if name not in interface.data]:
        yield Note(code="unused_data", message=f"The program does not declare {quoted(unused)} as data.")
    if undefined := [name for name, values in variables.items() if np.isnan(values).any()]:
        message = f"Some draws of {quoted(undefined)} are NaN: they were not set, or a statement failed."
        yield Note(code="undefined_draws", message=message)
    if printed:
        yield Note(code="printed", message="\n".join(["The chains began by printing:", *printed]))
