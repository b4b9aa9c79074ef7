"""Running CmdStan's chains, as many at once as there are cores."""

import re
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pyarrow as pa
from cmdstanpy.cmdstan_args import CmdStanArgs, SamplerArgs
from numpy.typing import NDArray
from pyarrow import csv

from bayesd.arrays import Floats
from bayesd.errors import SamplingError, SetupError
from bayesd.sampling.progress import ChainProgress, Stopped
from bayesd.sampling.settings import Sampler, Tuning
from bayesd.toolchain.processes import Child, start_child, stop_child

Result = TypeVar("Result")

STATISTICS = ("lp", "acceptance_rate", "step_size", "tree_depth", "n_steps", "diverging", "energy")
"""ArviZ's names for the columns that CmdStan writes before the parameters."""

_STATISTIC_TYPES = {"tree_depth": np.int64, "n_steps": np.int64, "diverging": np.bool_}
_NO_START = "Initialization failed"
_ITERATION = re.compile(r"Iteration: +(\d+) /")
_COMMENT = re.compile(rb"#.*\n")
# Chains start well apart, so that R-hat means something, unless the data rules out all such points.
_STARTING_RADII = (2.0, 0.5, 0.05, 0)
_LOOK_EVERY = 0.1  # seconds


@dataclass(frozen=True)
class Run:
    executable: Path
    data: Path
    sampler: Sampler
    tuning: Tuning
    first_stream: int
    """Each process has its own stream of the seed's random numbers."""
    legs: int = 1
    """A chain is this many independent runs, end to end, so that it can use as many cores."""
    significant_figures: ClassVar[int] = 8  # of standard normals, and of the energy

    @property
    def processes(self) -> int:
        return self.sampler.chains * self.legs

    @property
    def draws(self) -> int:
        """Of one leg."""
        return self.sampler.draws // self.legs

    @property
    def iterations(self) -> int:
        return self.tuning.warmup + self.draws * self.tuning.thin

    def method(self) -> SamplerArgs:
        warmup = self.tuning.warmup
        return SamplerArgs(
            iter_warmup=warmup,
            iter_sampling=self.iterations - warmup,
            thin=self.tuning.thin,
            max_treedepth=self.tuning.max_treedepth,
            adapt_delta=self.tuning.adapt_delta,
            step_size=0.5,
            metric_type="diag_e" if self.tuning.adapt_metric else "unit_e",
            adapt_init_phase=warmup // 8,
            adapt_metric_window=warmup // 5,
            adapt_step_size=warmup // 5,
        )

    def command(self, chain: int, radius: float, output: Path) -> list[str]:
        arguments = CmdStanArgs(
            self.executable.name,
            str(self.executable),
            [self.first_stream + chain],
            self.method(),
            data=str(self.data),
            seed=self.sampler.seed,
            inits=radius,
            sig_figs=self.significant_figures,
            refresh=min(max(1, self.iterations // 25), 500),  # reading more lines slows a short fit
        )
        return arguments.compose_command(0, str(output))

    def start(self, command: list[str], **options: Any) -> Child:
        return start_child(command, **options)

    def lines(self, chain: int, child: Child) -> Iterable[str]:
        """What a chain prints."""
        return child.stdout or ()

    def check(self, status: int, printed: str) -> None:
        """Raises the reason why a chain failed, if it did."""
        if status and "iostream error" in printed:
            raise _disk_full()
        if _NO_START in printed:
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

    def read(self, output: Path) -> Floats:
        return _read_draws(output, self.draws)


class Chains(Generic[Result]):
    """`finish` gets each leg's (draws, statistics + parameters), on the core that the leg had."""

    def __init__(self, run: Run, finish: Callable[[Floats], Result]) -> None:
        self._run, self._finish = run, finish
        self._iterations = [0] * run.processes
        self._children: list[Child] = []
        self._lock = threading.Lock()
        self._abandoned = False

    def sample(
        self, cores: int, on_progress: Callable[[tuple[ChainProgress, ...]], None], stop: threading.Event
    ) -> list[Result]:
        with ThreadPoolExecutor(cores) as pool:
            futures = [pool.submit(self._chain, chain) for chain in range(self._run.processes)]
            try:
                while not stop.is_set():
                    done, running = wait(futures, _LOOK_EVERY, FIRST_EXCEPTION)
                    results = [future.result() for future in futures if future in done]
                    if not running:
                        return results
                    on_progress(self._progress())
                raise Stopped
            finally:
                with self._lock:
                    self._abandoned = True
                    for child in self._children:
                        child.kill()

    def _progress(self) -> tuple[ChainProgress, ...]:
        run = self._run
        done = np.reshape(self._iterations, (-1, run.legs)).sum(axis=1).tolist()
        return tuple(
            ChainProgress(iteration=each, iterations=run.legs * run.iterations, warmup=run.tuning.warmup)
            for each in done
        )

    def _chain(self, chain: int) -> Result:
        output = self._run.data.with_name(f"chain-{chain + 1}.csv")
        for radius in _STARTING_RADII:
            status, printed = self._execute(chain, self._run.command(chain, radius, output))
            if _NO_START not in printed:
                break
        self._run.check(status, printed)
        return self._finish(self._run.read(output))

    def _execute(self, chain: int, command: list[str]) -> tuple[int, str]:
        """The exit status, and the last lines printed."""
        with self._lock:
            if self._abandoned:
                raise Stopped
            child = self._run.start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            self._children.append(child)
        last: deque[str] = deque(maxlen=8)
        try:
            for line in self._run.lines(chain, child):
                if counted := _ITERATION.search(line):
                    self._iterations[chain] = min(int(counted[1]), self._run.iterations)
                elif line.strip():
                    last.append(line)
            return child.wait(), "".join(last)
        finally:
            stop_child(child)


def sample_stats(table: Floats) -> dict[str, NDArray[Any]]:
    """Each of `STATISTICS`, from (chains, draws, columns)."""
    return {
        name: table[:, :, position].astype(_STATISTIC_TYPES.get(name, np.float64))
        for position, name in enumerate(STATISTICS)
    }


def _disk_full() -> SetupError:
    return SetupError("disk_full", "The draws could not be written: the worker's disk is full.")


def _read_draws(path: Path, count: int) -> Floats:
    text = path.read_bytes()
    path.unlink()
    if b"(Total)" not in text[-200:]:  # a whole file ends with its timings
        raise _disk_full()
    _, _, rows = _COMMENT.sub(b"", text).partition(b"\n")
    # One long column parses much faster than thousands of short ones.
    numbers = csv.read_csv(
        pa.BufferReader(rows.replace(b",", b"\n")),
        csv.ReadOptions(use_threads=False, column_names=["number"]),
        convert_options=csv.ConvertOptions(column_types={"number": pa.float64()}, null_values=[]),
    )
    return np.asarray(numbers.column(0).to_numpy().reshape(count, -1))
