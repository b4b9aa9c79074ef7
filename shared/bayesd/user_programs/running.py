"""The chains of a user's program: the limits that they run under, what they print, and why they failed."""

import functools
import re
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayesd.errors import LimitError, Place, SamplingError
from bayesd.sampling.engines.engine import NO_START, STATISTICS, Launcher, Resources
from bayesd.sampling.settings import EngineName
from bayesd.toolchain.confinement import Confinement
from bayesd.toolchain.processes import Child, start_child
from bayesd.user_programs.source import POSITION, located

MAX_PRINTED_LINES = 500_000
LINE_LENGTH = 1000
"""A longer line counts as several."""
MOST_LINES_KEPT = 20

_BYTES_PER_VALUE, _BYTES_PER_COLUMN, _BYTES_OF_COMMENTS = 24, 300, 2**16
_INTERPRETER_MEGABYTES = 150
_SETTINGS, _END_OF_SETTINGS = "method = ", "num_threads = "  # which CmdStan prints first
_STANS_OWN = re.compile(
    r"\s*($|\x04|Iteration: |Chain \[|Warning: \d+ of \d+"
    r"|Gradient evaluation took|1000 transitions using|Adjust your expectations"
    r"|(if|If|but if) this warning occurs|Informational Message|Rejecting initial value|Error evaluating"
    r"|.*seconds \((Warm-up|Sampling|Total)\))"
)
_BEFORE_A_REJECTION = ("Informational Message", "  Error evaluating")
_EXCEPTION = re.compile(r"(?:Exception: )+(?:program_model\w*:+ ?)*(.*?) \(in '.*")
_INTERPRETERS_ERROR = re.compile(
    r"(?:first error: |chains failed; first: chain \d+: (?!init)|^stanli [\w ]+: )(.*)", re.MULTILINE
)


@dataclass(frozen=True)
class Limits:
    seconds: int
    """Of CPU time, for each chain."""
    megabytes: int
    """For each chain."""
    values_per_draw: int = 100_000
    values: int = 50_000_000
    """In all draws of all chains."""


class ConfinedLauncher(Launcher):
    trusted = False

    def __init__(self, source: str, limits: Limits, resources: Resources, draws: int) -> None:
        self.source, self.limits, self._resources, self._draws = source, limits, resources, draws
        self.width: int | None = None
        """The program's columns, once a run with no draws has counted them."""
        self.printed: list[str] = []
        """The first lines that were printed, but for Stan's own."""

    def start(
        self,
        engine: EngineName,
        command: Sequence[str | Path],
        readable: Sequence[Path],
        chains: int,
        **options: Any,
    ) -> Child:
        limits, environment = self.limits, options.pop("environment", {})
        if interpreted := engine == "interpreter":  # one process, for all chains of all runs
            file_bytes = _BYTES_OF_COMMENTS + 8 * (limits.values + len(STATISTICS) * chains * self._draws)
        else:
            width, draws = (limits.values_per_draw, 0) if self.width is None else (self.width, self._draws)
            per_column = _BYTES_PER_COLUMN + _BYTES_PER_VALUE * draws
            file_bytes = _BYTES_OF_COMMENTS + (len(STATISTICS) + width) * per_column
        megabytes = (
            limits.megabytes * min(chains, self._resources.cores) + _INTERPRETER_MEGABYTES * interpreted
        )
        seconds = limits.seconds * chains
        confinement = Confinement(
            self._resources.scratch, seconds, megabytes, file_bytes, readable, environment
        )
        return start_child(confinement.command(command), **options, **confinement.options)

    def lines(self, child: Child, *, first: bool) -> Iterator[str]:
        assert child.stdout
        in_settings, before = False, ""
        for count, line in enumerate(iter(functools.partial(child.stdout.readline, LINE_LENGTH), "")):
            if count > MAX_PRINTED_LINES:
                detail = f"A chain printed more than {MAX_PRINTED_LINES:,} lines. The last was: {before}"
                hint = "A print() in the model block runs at every step, and so does a rejection's message."
                raise LimitError("output_limit", detail.strip(), hint=hint)
            if not count and line.startswith(_SETTINGS):  # a new CmdStan process, which prints it all again
                in_settings, self.printed = True, [] if first else self.printed
            if first and not in_settings and len(self.printed) < MOST_LINES_KEPT:
                self._keep(line, before)
            in_settings, before = in_settings and not line.startswith(_END_OF_SETTINGS), line
            yield line

    def _keep(self, line: str, before: str) -> None:
        if not _STANS_OWN.match(line) and not before.startswith(_BEFORE_A_REJECTION):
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
        if cause and not NO_START.search(printed):
            raise SamplingError("program_failed", cause, place=place)
        try:
            super().check(status, printed)
        except SamplingError as error:
            detail = f"{error.detail} {cause}".strip()
            raise SamplingError(error.code, detail, hint=error.hint, place=place) from None

    def _explained(self, printed: str) -> tuple[str, Place | None]:
        """The last of Stan's exceptions, at the innermost place that it names."""
        if not (exceptions := list(_EXCEPTION.finditer(printed))):
            said = _INTERPRETERS_ERROR.findall(printed)  # which knows no lines
            return said[-1] if said else "", None
        last = exceptions[-1]
        return located(self.source, POSITION.search(last[0]), last[1])
