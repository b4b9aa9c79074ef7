"""One chain of a user's program: the limits that it runs under, what it prints, and why it failed."""

import functools
import re
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from cmdstanpy.cmdstan_args import SamplerArgs

from bayesd.arrays import Floats
from bayesd.errors import LimitError, Place, SamplingError
from bayesd.sampling.chains import Run
from bayesd.stan.source import POSITION, located
from bayesd.toolchain.confinement import Confinement
from bayesd.toolchain.processes import Child

MAX_PRINTED_LINES = 500_000
LINE_LENGTH = 1000
"""A longer line counts as several."""
MOST_LINES_KEPT = 20

_BYTES_PER_VALUE, _BYTES_PER_COLUMN, _BYTES_OF_COMMENTS = 24, 300, 2**16
_END_OF_SETTINGS = "num_threads = "
_CMDSTANS_OWN = re.compile(
    r"\s*($|Iteration: |Gradient evaluation took|1000 transitions using|Adjust your expectations"
    r"|(if|If|but if) this warning occurs|Informational Message|Rejecting initial value|Error evaluating"
    r"|.*seconds \((Warm-up|Sampling|Total)\))"
)
_BEFORE_A_REJECTION = ("Informational Message", "  Error evaluating")
_EXCEPTION = re.compile(r"(?:Exception: )+(?:program_model\w*:+ ?)*(.*?) \(in '.*")


@dataclass(frozen=True)
class Limits:
    seconds: int
    """Of CPU time, for each chain."""
    megabytes: int
    """For each chain."""
    values_per_draw: int = 100_000
    values: int = 50_000_000
    """In all draws of all chains."""


@dataclass(frozen=True, kw_only=True)
class ProgramRun(Run):
    source: str
    limits: Limits
    libraries: Sequence[Path]
    width: int
    """The most columns that a draw may have."""
    columns: list[str] = field(default_factory=list)
    """Of the draws, once a chain has ended."""
    printed: list[str] = field(default_factory=list)
    """The first lines of the first chain, but for CmdStan's own."""
    # Enough for a value with a large offset, and too few for rounding to make a constant vary.
    significant_figures: ClassVar[int] = 14

    def method(self) -> SamplerArgs:
        """With Stan's own windows of adaptation, since nothing is known about the posterior's scales."""
        tuning = self.tuning
        if not tuning.warmup:
            return SamplerArgs(iter_sampling=self.iterations, fixed_param=True)
        return SamplerArgs(
            iter_warmup=tuning.warmup,
            iter_sampling=self.iterations - tuning.warmup,
            thin=tuning.thin,
            max_treedepth=tuning.max_treedepth,
            adapt_delta=tuning.adapt_delta,
        )

    def start(self, command: list[str], **options: Any) -> Child:
        file_bytes = _BYTES_OF_COMMENTS + self.width * (_BYTES_PER_COLUMN + _BYTES_PER_VALUE * self.draws)
        seconds, megabytes = self.limits.seconds, self.limits.megabytes
        confinement = Confinement(self.data.parent, seconds, megabytes, file_bytes, self.libraries)
        confined = list(map(str, confinement.command(command)))
        return super().start(confined, **options, **confinement.options, errors="replace")

    def lines(self, chain: int, child: Child) -> Iterator[str]:
        assert child.stdout
        begun, before = False, ""
        for count, line in enumerate(iter(functools.partial(child.stdout.readline, LINE_LENGTH), "")):
            if count > MAX_PRINTED_LINES:
                detail = f"A chain printed more than {MAX_PRINTED_LINES:,} lines. The last was: {before}"
                hint = "A print() in the model block runs at every step, and so does a rejection's message."
                raise LimitError("output_limit", detail.strip(), hint=hint)
            if begun and not chain and len(self.printed) < MOST_LINES_KEPT:
                self._keep(line, before)
            begun, before = begun or line.startswith(_END_OF_SETTINGS), line
            yield line

    def _keep(self, line: str, before: str) -> None:
        if not _CMDSTANS_OWN.match(line) and not before.startswith(_BEFORE_A_REJECTION):
            self.printed.append(self._explained(line)[0] or line.rstrip())

    def check(self, status: int, printed: str) -> None:
        if not status:
            return
        if status == -signal.SIGXCPU:
            detail = f"A chain was stopped at the limit of {self.limits.seconds:,} s of CPU time."
            raise LimitError("time_limit", detail, hint="Ask for fewer draws, or look for an endless loop.")
        if status == -signal.SIGXFSZ:
            detail = (
                f"The program's output is too large. A draw may have {self.limits.values_per_draw:,} values."
            )
            raise LimitError("output_limit", detail, hint="Make variables local with { }.")
        cause, place = self._explained(printed)
        if "bad_alloc" in printed:
            detail = f"A chain ran out of memory. The limit is {self.limits.megabytes:,} MB for each."
            raise LimitError("memory_limit", f"{detail} {cause}".strip(), place=place)
        if status < 0 and status != -signal.SIGKILL:
            raise SamplingError(
                "program_crashed",
                f"The program crashed: {signal.strsignal(-status)}.",
                hint="Look for a function that calls itself without end, or an index that is out of range.",
            )
        if cause and "Initialization failed" not in printed:
            raise SamplingError("program_failed", cause, place=place)
        try:
            super().check(status, printed)
        except SamplingError as error:
            detail = f"{error.detail} {cause}".strip()
            raise SamplingError(error.code, detail, hint=error.hint, place=place) from None

    def read(self, output: Path) -> Floats:
        with output.open() as file:
            self.columns[:] = next((line for line in file if line[0] != "#"), "").rstrip().split(",")
        return super().read(output) if self.draws else np.empty((0, len(self.columns)))

    def _explained(self, printed: str) -> tuple[str, Place | None]:
        """The last of Stan's exceptions, at the innermost place that it names."""
        if not (exceptions := list(_EXCEPTION.finditer(printed))):
            return "", None
        last = exceptions[-1]
        return located(self.source, POSITION.search(last[0]), last[1])
