"""Takes jobs from the database, and sees each through its lease, its limits and its publication.

A worker takes one job at a time. So that a short job never waits for a long one to end, it runs beside it,
with the larger share of the cores. No job is paused or stopped for another, so none loses its work.
"""

import contextlib
import logging
import os
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bayesd.errors import BayesdError, LimitError
from bayesd.platform import logs
from bayesd.platform.queue import leases
from bayesd.platform.queue.jobs import SHORT_SECONDS
from bayesd.platform.queue.leases import Lease, Published
from bayesd.platform.refusals import StorageError, UnavailableError, out_of_memory, problem_of
from bayesd.platform.services import Services
from bayesd.schemas.problems import Problem
from bayesd_worker.messages import Assignment, AwaitedJobs, Signal
from bayesd_worker.runners import Ending, Runner

BEAT_SECONDS = 0.5
"""Between renewals, which carry progress to the database and cancellation from it."""
LONG_AFTER_SECONDS = 1.5
SHORT_AT_MOST_SECONDS = 2 * SHORT_SECONDS
"""After this time, a job that was forecast to be short counts as long, and others run beside it too."""
SIDE_RUNNERS = 2

_SHORT = leases.Short(waited=BEAT_SECONDS / 2)
# An API on the same machine goes first. Five steps give a short job three quarters of the cores.
_NICENESS, _SIDE_NICENESS = 10, 5

log = logging.getLogger(__name__)


@dataclass
class _Attempt:
    lease: Lease
    runner: Runner
    seconds: float = 0


@dataclass
class _Side:
    """A runner for short jobs, with the thread that watches over it while it has any."""

    runner: Runner
    thread: threading.Thread | None = None
    attempt: _Attempt | None = None

    @property
    def busy(self) -> bool:
        return self.thread is not None and self.thread.is_alive()

    @property
    def overstayed(self) -> bool:
        return (attempt := self.attempt) is not None and attempt.seconds > SHORT_AT_MOST_SECONDS


class Supervisor:
    def __init__(self, services: Services, scratch: Path) -> None:
        self._services = services
        self._scratch = scratch
        self.runner = Runner(services.settings, scratch, _NICENESS)
        self._attempt: _Attempt | None = None
        self._sides: list[_Side] = []
        self.stopping = False  # set by a signal handler, which must not take a lock

    def work(self) -> None:
        """Run jobs until none is waiting."""
        try:
            while not self.stopping and self.runner.await_ready():
                if (lease := leases.claim(self._services)) is None:
                    return
                self._attempt = _Attempt(lease, self.runner)
                self._see_through(self._attempt)
        except BayesdError as error:  # the sweeper will wake a worker again
            log.warning("Could not take a job: %s", error)
        finally:
            self._attempt = None

    def show_life(self) -> None:
        """For a health check to see."""
        with contextlib.suppress(OSError):
            os.utime(self._scratch)

    def close(self) -> None:
        self.stopping = True
        for side in self._sides:
            if side.thread:
                side.thread.join()
            side.runner.close()
        self.runner.close()

    def _see_through(self, attempt: _Attempt) -> None:
        lease = attempt.lease
        scratch = self._scratch / f"{lease.job_id}-{lease.attempt}"
        attempt.runner.begin(Assignment(lease, scratch), partial(self._keep, lease))
        outer = logs.job_id.set(lease.job_id)
        log.info("The job has started.", extra={"attempt": lease.attempt})
        try:
            ending = self._watch(attempt)
            shutil.rmtree(scratch, ignore_errors=True)  # first: on a full disk, the ending needs the room
            self._settle(attempt, ending)
            if attempt.seconds and attempt.runner.megabytes() > self._services.settings.job_megabytes / 2:
                attempt.runner.restart()  # what it still holds would count against the next job
        except BaseException:
            attempt.runner.restart()  # or its answer would be taken for the next job's
            raise
        finally:
            logs.job_id.reset(outer)

    def _watch(self, attempt: _Attempt) -> Ending:
        while (ending := attempt.runner.await_ending(BEAT_SECONDS)) is None:
            # Counted in beats, so that the time for which this process was frozen is not held against it.
            attempt.seconds += BEAT_SECONDS
            if (ending := self._reason_to_stop(attempt)) is not None:
                attempt.runner.stop()
                return ending
            if attempt is self._attempt:
                with contextlib.suppress(BayesdError):  # an outage must not cost this job its work
                    self._let_short_jobs_in()
        return ending

    def _reason_to_stop(self, attempt: _Attempt) -> Ending | None:
        settings = self._services.settings
        if self.stopping or not self._renew(attempt):
            return Signal.UNFINISHED
        if attempt.seconds > settings.job_seconds:
            detail = f"The job was stopped at the limit of {settings.job_seconds:,g} seconds."
            hint = "Ask for fewer draws, or simplify the model."
            return problem_of(LimitError("time_limit", detail, hint=hint))
        if attempt.runner.megabytes() > settings.job_megabytes:
            return problem_of(out_of_memory(settings.job_megabytes))
        return None

    def _renew(self, attempt: _Attempt) -> bool:
        self.show_life()
        try:
            return leases.renew(self._services, attempt.lease, attempt.runner.progress)
        except (UnavailableError, StorageError):  # work on: the fence will tell whose job it is
            return True

    def _keep(self, lease: Lease, outcome: Published) -> None:
        with contextlib.suppress(UnavailableError, StorageError):  # it must not hold up the better result
            leases.keep(self._services, lease, outcome)

    def _has_long_job(self) -> bool:
        attempt = self._attempt
        return not self.stopping and attempt is not None and attempt.seconds >= LONG_AFTER_SECONDS

    def _let_short_jobs_in(self) -> None:
        if not self._has_long_job() or any(side.busy and not side.overstayed for side in self._sides):
            return
        if leases.next_project(self._services, _SHORT) is None:
            return
        if all(side.busy for side in self._sides) and len(self._sides) < SIDE_RUNNERS:
            self._sides.append(_Side(Runner(self._services.settings, self._scratch, _SIDE_NICENESS)))
        if free := next((side for side in self._sides if not side.busy), None):
            free.thread = threading.Thread(target=self._work_beside, args=(free,), daemon=True)
            free.thread.start()

    def _work_beside(self, side: _Side) -> None:
        try:
            while self._has_long_job():
                if not side.runner.await_ready(BEAT_SECONDS):
                    continue
                if (lease := leases.claim(self._services, _SHORT)) is None:
                    return
                side.attempt = _Attempt(lease, side.runner)
                self._see_through(side.attempt)
                if side.overstayed:  # another runner may have taken over the short jobs
                    return
        except BayesdError as error:
            log.warning("Could not take a job: %s", error)
        finally:
            side.attempt = None

    def _settle(self, attempt: _Attempt, ending: Ending) -> None:
        services, lease = self._services, attempt.lease
        if isinstance(ending, Signal):
            died = ending is Signal.DIED
            self._insist(lambda: leases.hand_back(services, lease, crashed=died))
            log.info("The job's process died." if died else "The job was stopped or handed back.")
            return
        if isinstance(ending, AwaitedJobs):
            try:
                self._insist(partial(leases.hand_back, services, lease, parts=ending.jobs))
                log.info("The job waits for its parts.")
                return
            except BayesdError as error:  # such as a full queue
                ending = problem_of(error)
        try:
            published = self._publish(attempt, ending)
        except StorageError as error:  # an error takes less room than a result
            published = self._publish(attempt, ending := problem_of(error))
        if published:
            log.info(
                "The job has ended.", extra={"error": ending.code if isinstance(ending, Problem) else None}
            )
        else:
            log.warning("The job is no longer this worker's, so its result is dropped.")

    def _publish(self, attempt: _Attempt, outcome: Published | Problem) -> bool | None:
        return self._insist(
            lambda: leases.publish(self._services, attempt.lease, outcome, attempt.runner.progress)
        )

    def _insist(self, write: Callable[[], bool | None]) -> bool | None:
        """Wait out an outage of the database. A worker that must stop leaves the job to its lease."""
        while True:
            try:
                return write()
            except UnavailableError as error:
                log.warning("The job's ending must wait: %s", error)
                if self.stopping:
                    return None
                time.sleep(1)
