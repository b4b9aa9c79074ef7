"""The process that does the work, one job after another. It stays warm, and can be killed."""

import contextlib
import errno
import gc
import logging
import os
import queue
import sys
import tempfile
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from sqlalchemy.exc import ProgrammingError

from bayesd.errors import BayesdError
from bayesd.platform import logs
from bayesd.platform.asking import NeedsPartsError
from bayesd.platform.queue.leases import Published
from bayesd.platform.refusals import UnavailableError, disk_full, out_of_memory, problem_of
from bayesd.platform.services import Services
from bayesd.platform.settings import load_settings
from bayesd.platform.storage.tables import JobRow
from bayesd.sampling.progress import Stopped
from bayesd.schemas.jobs import Progress
from bayesd.schemas.problems import Problem
from bayesd_worker.fitting import rehearse
from bayesd_worker.kinds import KINDS
from bayesd_worker.messages import Assignment, AwaitedJobs, Provisional, Signal
from bayesd_worker.work import JobResult, Work

Report = Callable[[Progress | Provisional], None]

_SCRATCH = "the worker's scratch files"

log = logging.getLogger("bayesd_worker.runner")


def serve(supervisor: Connection, scratch: Path, niceness: int) -> None:
    settings = load_settings()
    logs.configure_logs(settings.log_level)
    services = Services(settings)
    assignments: queue.SimpleQueue[tuple[Assignment, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(supervisor, assignments), daemon=True).start()
    # If this fails, so will a job, which has someone to tell.
    with contextlib.suppress(BayesdError, OSError), tempfile.TemporaryDirectory(dir=scratch) as own:
        rehearse(Path(own))
    # `bayesd serve` starts its workers first, so the tables may not be migrated yet.
    with contextlib.suppress(UnavailableError, ProgrammingError), services.database.read() as session:
        session.get(JobRow, "")
    gc.freeze()
    os.nice(max(0, niceness - os.nice(0)))
    supervisor.send(Signal.READY)
    while True:
        assignment, stop = assignments.get()
        logs.job_id.set(assignment.lease.job_id)
        supervisor.send(attempt(services, assignment, stop, supervisor.send))


def _listen(
    supervisor: Connection, assignments: queue.SimpleQueue[tuple[Assignment, threading.Event]]
) -> None:
    stop = threading.Event()
    try:
        while True:
            if (message := supervisor.recv()) is Signal.STOP:
                stop.set()
            else:
                assignments.put((message, stop := threading.Event()))
    except (EOFError, OSError):
        os._exit(0)


def attempt(
    services: Services, assignment: Assignment, stop: threading.Event, report: Report
) -> Published | Problem | AwaitedJobs | Signal:
    try:
        return _run(services, assignment, stop, report)
    except Stopped:
        return Signal.UNFINISHED
    except NeedsPartsError as needs:
        return AwaitedJobs(needs.parts)
    except UnavailableError as error:
        log.warning("The job must wait: %s", error)
        stop.wait(1)
        return Signal.UNFINISHED
    except BayesdError as error:
        if error.code == "chain_killed":  # as by a host that is short of memory: another try may succeed
            log.warning(error.detail)
            return Signal.DIED
        return problem_of(error)
    except MemoryError:
        return problem_of(out_of_memory(services.settings.job_megabytes))
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return problem_of(disk_full(_SCRATCH))
        log.exception("The job failed.")
        fault = f"bayesd failed. The worker's log has more under {assignment.lease.job_id}."
        return problem_of(BayesdError("internal_error", fault))


def _run(services: Services, assignment: Assignment, stop: threading.Event, report: Report) -> Published:
    with services.database.read() as session:
        if (job := session.get(JobRow, assignment.lease.job_id)) is None:
            raise Stopped
    assignment.scratch.mkdir(parents=True)

    def keep(outcome: JobResult) -> None:
        report(Provisional(_published(outcome)))

    return _published(KINDS[job.kind](Work(services, job, assignment.scratch, stop, report, keep)))


def _published(outcome: JobResult) -> Published:
    return Published(
        result=outcome.result.model_dump_json(),
        artifact_key=outcome.artifact_key,
        converged=outcome.converged,
        events=tuple(outcome.events),
    )


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), Path(sys.argv[2]), int(sys.argv[3]))
