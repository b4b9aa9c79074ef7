"""The engine that needs no compiler: stanli, the Stan interpreter, with a thread for each core."""

import contextlib
import json
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

import numpy as np
import psutil

from bayesd.arrays import Floats
from bayesd.sampling.engines import interpreter_process
from bayesd.sampling.engines.engine import (
    NO_START,
    STARTING_RADII,
    ChainRun,
    Engine,
    Finish,
    Launcher,
    Program,
    Resources,
    Result,
)
from bayesd.sampling.engines.interpreter_process import END
from bayesd.toolchain.processes import Child, stop_child

_MOST_IDLE_BYTES = 300 * 2**20
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Process:
    """A running interpreter_process.py."""

    child: Child
    requests: IO[str]

    @classmethod
    def start(cls, start: Callable[..., Child]) -> "Process":
        """`start` takes a command, the paths that it must read, and the options of `Launcher.start`."""
        script, packages = Path(interpreter_process.__file__), _package_directories()
        # The later of a pair is never descriptor 3, which a child's watcher takes.
        ours, theirs = (each.detach() for each in socket.socketpair())
        requests = os.fdopen(ours, "w", encoding="utf-8")
        try:
            # Isolated, and unbuffered so that what a Stan program prints arrives before the reply.
            python = [Path(sys.executable).resolve(), *("-I", "-S", "-X", "utf8", "-u")]
            command = [*python, script, str(theirs), *packages]
            readable = [script, *packages, Path(sys.base_prefix, "bin"), Path(sys.base_prefix, "lib")]
            return cls(start(command, readable, pass_fds=[theirs], environment=_ONE_THREAD), requests)
        finally:
            os.close(theirs)

    def ask(self, action: str, **arguments: Any) -> None:
        with contextlib.suppress(ConnectionError):  # it has died, as the reply will say
            print(json.dumps({"action": action, **arguments}, default=str), file=self.requests, flush=True)

    def reply(self, lines: Iterator[str], follow: Callable[[Iterator[str]], str]) -> tuple[int, str]:
        """The request's status, or that of the process if it died; and what `follow` makes of its lines."""
        ending: list[int] = []

        def until_the_end() -> Iterator[str]:
            for line in lines:
                if line.startswith(END):
                    ending.append(int(line != f"{END}0\n"))
                    return
                yield line

        printed = follow(until_the_end())
        return ending[0] if ending else self.child.wait() or -signal.SIGKILL, printed

    def stop(self) -> None:
        stop_child(self.child)
        with contextlib.suppress(ConnectionError):
            self.requests.close()


_idle: list[Process] = []
"""Starting takes longer than a small fit, so a process serves bayesd's own programs in turn."""


class Interpreted(Engine):
    name = "interpreter"

    def __init__(self, program: Program, resources: Resources, launcher: Launcher, chains: int) -> None:
        super().__init__(program, resources, launcher)
        self._source = program.source
        if launcher.trusted and (process := _take_idle()):
            self._children.append(process.child)
            # A worker yields to the API only once it has warmed up, and its chains must follow.
            psutil.Process(process.child.pid).nice(psutil.Process().nice())
        else:
            process = Process.start(partial(self._start, chains=chains))
        self._process = process

    def load(self, seed: int) -> tuple[int, str]:
        """The status, which is 0 if it took the program and its data, and otherwise what it said."""
        return self._ask("load", source=self._source, data=self._data, seed=seed)

    def log_density(self, points: Floats) -> Floats:
        np.save(path := self._data.with_name("points.npy"), points)
        status, printed = self._ask("log_density", points=path)
        if status < 0:  # it crashed
            return np.full(len(points), -np.inf)
        self._launcher.check(status, printed)
        return _taken(path)

    def close(self) -> None:
        process = self._process
        if self._launcher.trusted and not self._abandoned and process.child.poll() is None:
            process.ask("unload")
            failed, _ = process.reply(iter(process.child.stdout or ()), "".join)
            if not failed and psutil.Process(process.child.pid).memory_info().rss < _MOST_IDLE_BYTES:
                _idle.append(process)
                return
        process.stop()

    def _sample(self, run: ChainRun, finish: Finish[Result], report: Callable[[], None]) -> list[Result]:
        tuning, start, directory = run.tuning, run.start, self._data.parent
        # stanli numbers its streams from 1 in every run, so a later run takes another seed.
        later = np.random.SeedSequence([run.seed, run.first_stream]).generate_state(1)[0]
        options = {
            "chains": run.chains,
            "parallel_chains": min(run.chains, self.resources.cores),
            "seed": run.seed if run.first_stream == 1 else int(later),
            "warmup": tuning.warmup,
            "samples": run.draws * tuning.thin,
            "thin": tuning.thin,
            "delta": tuning.adapt_delta,
            "max_depth": run.treedepth,
            "metric": run.metric,
            "step_size": start.step_size,
            "adapt_engaged": tuning.warmup > 0,
            "refresh": run.refresh,
        }
        given: dict[str, Any] = {"inv_metric": start.variances, "inits": start.points}
        np.savez(directory / "start.npz", **{name: each for name, each in given.items() if each is not None})
        for radius in STARTING_RADII:
            status, printed = self._ask("sample", report, directory=directory, init_radius=radius, **options)
            if not NO_START.search(printed):
                break
        self._launcher.check(status, printed)
        self.columns = (directory / "columns.txt").read_text().split()
        statistics, draws = (_taken(directory / f"{name}.npy") for name in ("statistics", "draws"))
        return self._await(
            [partial(finish, statistics[at], draws[at], run.rng(at)) for at in range(run.chains)]
        )

    def _ask(
        self, action: str, report: Callable[[], None] = lambda: None, **arguments: Any
    ) -> tuple[int, str]:
        def exchange() -> tuple[int, str]:
            self._process.ask(action, **arguments)
            return self._process.reply(
                iter(self._launcher.lines(self._process.child, first=True)), self._follow
            )

        return self._await([exchange], report)[0]


def _take_idle() -> Process | None:
    with contextlib.suppress(IndexError):
        while (process := _idle.pop()).child.poll() is not None:
            process.stop()
        return process
    return None


def _taken(path: Path) -> Floats:
    table: Floats = np.load(path)
    path.unlink()
    return table


@cache
def _package_directories() -> list[Path]:
    specs = (find_spec(name) for name in ("numpy", "stanli"))
    return sorted({Path(spec.origin).parents[1] for spec in specs if spec and spec.origin})
