"""The supervisor's hold on a runner process and the chains that it starts."""

import contextlib
import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from multiprocessing import Pipe
from pathlib import Path

import psutil

from bayesd.errors import SetupError
from bayesd.platform.queue.leases import Published
from bayesd.platform.settings import Settings
from bayesd.schemas.jobs import Progress
from bayesd.schemas.problems import Problem
from bayesd.toolchain.processes import start_child, stop_child
from bayesd_worker.messages import Assignment, AwaitedJobs, Provisional, Signal

STOP_SECONDS = 0.7
# The chains own the cores.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc would hand each freed array back to the kernel, and then wait for fresh pages for the next.
_REUSED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20)}

Ending = Published | Problem | AwaitedJobs | Signal


class Runner:
    def __init__(self, settings: Settings, scratch: Path, niceness: int) -> None:
        self._arguments = [str(scratch), str(niceness)]
        self._environment = settings.environment() | _ONE_THREAD | _REUSED_MEMORY
        self.progress = Progress(stage="preparing")
        self._start()

    def _start(self) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self._child = start_child(
                [sys.executable, "-P", "-m", "bayesd_worker.runner", str(theirs.fileno()), *self._arguments],
                pass_fds=[theirs.fileno()],
                env=self._environment,
                stdout=sys.stderr,
            )
        self._process = psutil.Process(self._child.pid)
        self._ready = False

    def await_ready(self, seconds: float = math.inf) -> bool:
        if self._ready and self._child.poll() is not None:
            self.restart()
        if not self._ready and (message := self._receive(time.monotonic() + seconds)):
            if message is not Signal.READY:
                self.restart()
                raise SetupError("runner_failed", "The worker's job process died as it started.")
            self._ready = True
        return self._ready

    def begin(self, assignment: Assignment, keep: Callable[[Published], None]) -> None:
        self.progress, self._keep = Progress(stage="preparing"), keep
        self._send(assignment)

    def await_ending(self, seconds: float) -> Ending | None:
        """How the job ended, the moment that it does, or None if it is still running."""
        deadline = time.monotonic() + seconds
        while isinstance(message := self._receive(deadline), Progress | Provisional):
            if isinstance(message, Progress):
                self.progress = message
            else:
                self._keep(message.outcome)
        if message is Signal.DIED:
            self.restart()
        return message

    def stop(self) -> None:
        """Free the cores. A runner that stops when asked stays warm."""
        self._send(Signal.STOP)
        if self.await_ending(STOP_SECONDS) is None:
            self.restart()

    def megabytes(self) -> float:
        resident = 0
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                resident += process.memory_info().rss
        return resident / 2**20

    def close(self) -> None:
        stop_child(self._child)
        self._connection.close()

    def restart(self) -> None:
        self.close()
        self._start()

    def _family(self) -> Iterator[psutil.Process]:
        """The runner, then its chains, which each lead a process group."""
        yield self._process
        with contextlib.suppress(psutil.Error):
            yield from filter(_leads_group, self._process.children())

    def _send(self, message: Assignment | Signal) -> None:
        with contextlib.suppress(OSError):  # it has died, as the next read will say
            self._connection.send(message)

    def _receive(self, deadline: float) -> Ending | Progress | Provisional | None:
        # The runner's watcher has inherited its end of the connection, so a death does not close that.
        while not self._connection.poll(min(1, max(0, deadline - time.monotonic()))):
            if self._child.poll() is not None:
                return Signal.DIED
            if time.monotonic() >= deadline:
                return None
        try:
            message: Ending | Progress | Provisional = self._connection.recv()
        except (EOFError, OSError):
            return Signal.DIED
        return message


def _leads_group(process: psutil.Process) -> bool:
    with contextlib.suppress(ProcessLookupError):
        return os.getpgid(process.pid) == process.pid
    return False
