"""What both engines share: a run of chains in child processes, with its progress and its failures."""

import os
import re
import subprocess
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from bayesd.arrays import Floats
from bayesd.errors import SamplingError, SetupError
from bayesd.sampling.progress import Progress, Stopped
from bayesd.sampling.settings import EngineName, Tuning
from bayesd.toolchain.processes import Child, start_child

Result = TypeVar("Result")
Finish = Callable[[Floats, Floats, np.random.Generator], Result]
"""Takes one chain's (draws, statistics), (draws, columns) and random numbers, on the core that it had."""

STATISTICS = ("lp", "acceptance_rate", "step_size", "tree_depth", "n_steps", "diverging", "energy")
"""ArviZ's names for the columns that Stan writes before the parameters."""

# Chains start well apart, so that R-hat means something, unless the data rules out all such points.
STARTING_RADII = (2.0, 0.5, 0.05, 0)
NO_START = re.compile("[Ii]nitialization failed")

_STATISTIC_TYPES = {"tree_depth": np.int64, "n_steps": np.int64, "diverging": np.bool_}
_ITERATION = re.compile(r"(?:Chain \[(\d+)\] )?Iteration: +(\d+) /")
_LOOK_EVERY = 0.1  # seconds
_LINES_KEPT = 8


@dataclass(frozen=True)
class Program:
    source: str
    data: bytes
    """As JSON."""


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What a fit may use, and how it reports and is stopped."""

    cores: int
    scratch: Path
    on_progress: Callable[[Progress], None]
    stop: threading.Event
    engine: EngineName = "interpreter"
    """For a fit that names none."""


@dataclass(frozen=True)
class ChainStart:
    """What the chains are told, where Stan would guess. With no warm-up, they keep to it."""

    step_size: float = 1
    variances: Floats | None = None
    """The diagonal of the inverse metric."""
    points: Floats | None = None
    """(chains, parameters), for a program that has run before and has only unbounded vectors."""


@dataclass(frozen=True)
class ChainRun:
    seed: int
    first_stream: int
    """Each chain has its own stream of the seed's random numbers."""
    chains: int
    draws: int
    """Of each chain, after thinning."""
    tuning: Tuning
    start: ChainStart = ChainStart()

    def rng(self, chain: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.first_stream + chain])

    @property
    def metric(self) -> str:
        return "diag_e" if self.tuning.adapt_metric or self.start.variances is not None else "unit_e"

    @property
    def treedepth(self) -> int:
        return self.tuning.treedepth or self.tuning.max_treedepth

    @property
    def iterations(self) -> int:
        return self.tuning.warmup + self.draws * self.tuning.thin

    @property
    def refresh(self) -> int:
        """Iterations between reports. More reports slow a short fit."""
        return min(max(1, self.iterations // 25), 500)


class Launcher:
    """How a program's processes are started, heard and judged. This one is for bayesd's own programs."""

    trusted: ClassVar[bool] = True

    def start(
        self,
        engine: EngineName,
        command: Sequence[str | Path],
        readable: Sequence[Path],
        chains: int,
        **options: Any,
    ) -> Child:
        """A process that reads no more than `readable` and its scratch directory, and runs so many chains.

        The options are Popen's, and an `environment` that adds to the process's.
        """
        return start_child(command, env=os.environ | options.pop("environment", {}), **options)

    def lines(self, child: Child, *, first: bool) -> Iterable[str]:
        """What a process prints. The `first` of a run holds its first chain."""
        return child.stdout or ()

    def check(self, status: int, printed: str) -> None:
        """Raises the reason why a process failed, if it did."""
        if status and re.search("iostream error|No space left|File too large|requested and", printed):
            raise disk_full()
        if NO_START.search(printed):
            raise SamplingError(
                "no_starting_point",
                "No starting values were found under which the data is possible.",
                hint="Look for a prior, a bound or a constant that rules out the data, "
                "or a link that lets a parameter leave its range.",
            )
        if "Posterior is improper" in printed:
            raise SamplingError(
                "improper_posterior",
                "The posterior is improper: some parameter can grow without limit.",
                hint="Replace the flat priors with proper ones.",
            )
        if status < 0:
            raise SetupError("chain_killed", f"A chain was ended by signal {-status}.")
        if status:
            raise SamplingError("sampler_failed", f"A chain failed:\n{printed}")


class Engine(ABC):
    """One program with its data. Close it when its last run has ended."""

    name: ClassVar[EngineName]

    def __init__(self, program: Program, resources: Resources, launcher: Launcher) -> None:
        self.resources, self._launcher = resources, launcher
        self.columns: list[str] = []
        """The program's own, as CmdStan spells them, once a run has ended."""
        self._data = resources.scratch / "data.json"
        self._data.write_bytes(program.data)
        self._iterations: list[int] = []
        self._children: list[Child] = []
        self._lock = threading.Lock()
        self._abandoned = False

    def sample(
        self, run: ChainRun, finish: Finish[Result], report: Callable[[list[int]], None]
    ) -> list[Result]:
        """`report` is given each chain's iterations so far."""
        self._iterations = [0] * run.chains
        report(list(self._iterations))  # a short run may end before the first look
        return self._sample(
            run, finish, lambda: report([min(each, run.iterations) for each in self._iterations])
        )

    def close(self) -> None:  # noqa: B027 (CmdStan's processes end with their chains)
        pass

    @abstractmethod
    def log_density(self, points: Floats) -> Floats:
        """(points,) at (points, unconstrained parameters). It is -inf where it cannot be had."""

    @abstractmethod
    def _sample(self, run: ChainRun, finish: Finish[Result], report: Callable[[], None]) -> list[Result]: ...

    def _await(
        self,
        tasks: Sequence[Callable[[], Result]],
        report: Callable[[], None] = lambda: None,
        to_a_core: int = 1,
    ) -> list[Result]:
        """Run tasks in turn on the cores. If one fails or the fit is stopped, the processes are killed."""
        with ThreadPoolExecutor(self.resources.cores * to_a_core) as pool:
            futures = [pool.submit(task) for task in tasks]
            try:
                while not self.resources.stop.is_set():
                    done, running = wait(futures, _LOOK_EVERY, FIRST_EXCEPTION)
                    results = [future.result() for future in futures if future in done]
                    if not running:
                        return results
                    report()
                raise Stopped
            except BaseException:
                with self._lock:
                    self._abandoned = True
                    for child in self._children:
                        child.kill()
                raise

    def _start(
        self, command: Sequence[str | Path], readable: Sequence[Path], chains: int, **options: Any
    ) -> Child:
        with self._lock:
            if self._abandoned:
                raise Stopped
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
            self._children.append(
                self._launcher.start(self.name, command, readable, chains, **output, **options)
            )
            return self._children[-1]

    def _follow(self, lines: Iterable[str], chain: int = 0) -> str:
        """Count iterations, and give the last other lines."""
        last: deque[str] = deque(maxlen=_LINES_KEPT)
        for line in lines:
            if counted := _ITERATION.match(line):
                if (own := int(counted[1]) - 1 if counted[1] else chain) < len(self._iterations):
                    self._iterations[own] = int(counted[2])
            elif line.strip():
                last.append(line)
        return "".join(last)


def sample_stats(table: Floats) -> dict[str, NDArray[Any]]:
    """Each of `STATISTICS`, from (chains, draws, statistics)."""
    return {
        name: table[:, :, position].astype(_STATISTIC_TYPES.get(name, np.float64))
        for position, name in enumerate(STATISTICS)
    }


def disk_full() -> SetupError:
    return SetupError("disk_full", "The draws could not be written: the worker's disk is full.")
