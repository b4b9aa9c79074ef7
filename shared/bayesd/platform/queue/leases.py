"""A job's life as workers see it: claim it, renew the lease, then publish it or hand it back."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, select, update

from bayesd.errors import BayesdError
from bayesd.platform.queue import jobs
from bayesd.platform.refusals import problem_of
from bayesd.platform.services import Services, Transaction
from bayesd.platform.storage.tables import JobRow, ProjectRow
from bayesd.platform.webhooks.outbox import emit
from bayesd.records import Record
from bayesd.schemas.jobs import JobStatus, Progress
from bayesd.schemas.problems import Problem

CLAIMABLE = (JobRow.status == JobStatus.QUEUED) & (JobRow.unmet_needs == 0)

log = logging.getLogger(__name__)


class Lease(Record):
    job_id: str
    project_id: str
    attempt: int


class Published(Record):
    """What a job that succeeded leaves behind."""

    result: str
    artifact_key: str | None = None
    converged: bool | None = None
    events: tuple[tuple[str, dict[str, Any]], ...] = ()


@dataclass(frozen=True)
class Short:
    """Claim only a short job, and only one that idle workers have had time to take."""

    waited: float


def next_project(services: Services, only: Short | None = None) -> str | None:
    """Of the projects with a job that can start, the one that has waited longest for a turn."""
    # Not EXISTS: expecting an early match, PostgreSQL may answer that by reading every job ever stored.
    first = select(JobRow.due).where(_wanted(services, only), JobRow.project_id == ProjectRow.id)
    has_job = first.order_by(JobRow.due).limit(1).scalar_subquery().is_not(None)
    with services.database.read() as session:
        return session.scalar(select(ProjectRow.id).where(has_job).order_by(ProjectRow.served_at).limit(1))


def claim(services: Services, only: Short | None = None) -> Lease | None:
    """Take the first job of the project whose turn it is."""
    while project_id := next_project(services, only):
        with services.transaction(project_id) as transaction:
            own = select(JobRow).where(_wanted(services, only), JobRow.project_id == project_id)
            if job := transaction.session.scalar(own.order_by(JobRow.due).limit(1)):
                return _start(transaction, job)
    return None


def renew(services: Services, lease: Lease, progress: Progress) -> bool:
    """False if the job is no longer this worker's: it was cancelled, deleted or given to another."""
    with services.database.write() as session:
        renewed = session.scalar(
            update(JobRow)
            .where(JobRow.id == lease.job_id, JobRow.attempt == lease.attempt)
            .where(JobRow.status == JobStatus.RUNNING)
            .values(
                lease_until=services.database.now + services.settings.lease_seconds,
                progress=progress.model_dump_json(),
            )
            .returning(JobRow.id)
        )
    services.broker.announce("progress", lease.job_id)
    return renewed is not None


def publish(services: Services, lease: Lease, outcome: Published | Problem, progress: Progress) -> bool:
    """End the job with its result or its error. False, and no change, if the lease is not the latest."""
    with _held(services, lease) as (transaction, job):
        if job is None:
            return False
        job.progress = progress.model_dump_json()
        if isinstance(outcome, Problem):
            jobs.finish(transaction, job, JobStatus.FAILED, outcome)
            return True
        _record(transaction, job, outcome)
        jobs.finish(transaction, job, JobStatus.SUCCEEDED)
        for event, data in outcome.events:
            emit(transaction, event, data)
    return True


def keep(services: Services, lease: Lease, outcome: Published) -> None:
    """Record a result that stands if the job is then cancelled, or fails."""
    with _held(services, lease) as (transaction, job):
        if job:
            _record(transaction, job, outcome)


def hand_back(
    services: Services, lease: Lease, *, crashed: bool = False, parts: Sequence[jobs.NewJob] = ()
) -> None:
    """Return a job to the queue, to run again once any `parts` that it has asked for are done."""
    with _held(services, lease) as (transaction, job):
        if job:
            _requeue(transaction, job, lost=crashed)
            if parts:
                jobs.add_parts(transaction, job, parts)


def reclaim_expired(services: Services, grace: float = 0) -> None:
    """Requeue the jobs of workers that have not renewed in time. A negative `grace` looks ahead."""
    expired = (JobRow.status == JobStatus.RUNNING) & (JobRow.lease_until < services.database.now - grace)
    with services.database.read() as session:
        projects = session.scalars(select(JobRow.project_id).where(expired).distinct()).all()
    for project_id in projects:
        with services.transaction(project_id) as transaction:
            own = select(JobRow).where(expired, JobRow.project_id == project_id)
            for job in transaction.session.scalars(own).all():
                log.warning("The lease ran out.", extra={"job_id": job.id, "attempt": job.attempt})
                _requeue(transaction, job, lost=True)


def _wanted(services: Services, only: Short | None) -> ColumnElement[bool]:
    if only is None:
        return CLAIMABLE
    return CLAIMABLE & JobRow.short & (JobRow.created_at <= services.database.now - only.waited)


def _start(transaction: Transaction, job: JobRow) -> Lease:
    job.status, job.started_at = JobStatus.RUNNING, transaction.now
    job.attempt += 1
    job.lease_until = transaction.now + transaction.services.settings.lease_seconds
    job.progress = Progress(stage="preparing").model_dump_json()
    transaction.session.execute(
        update(ProjectRow).where(ProjectRow.id == job.project_id).values(served_at=transaction.now)
    )
    if job.reader_id:  # its key's other jobs go behind all of the project's that are due
        overdue = (JobRow.reader_id == job.reader_id) & CLAIMABLE & (JobRow.due < transaction.now)
        transaction.session.execute(update(JobRow).where(overdue).values(due=transaction.now))
    transaction.afterwards.append(lambda: transaction.services.broker.announce("progress", job.id))
    return Lease(job_id=job.id, project_id=job.project_id, attempt=job.attempt)


def _record(transaction: Transaction, job: JobRow, outcome: Published) -> None:
    if job.artifact_key and job.artifact_key != outcome.artifact_key:
        transaction.delete_objects(job, job.artifact_key)
    job.result, job.artifact_key, job.converged = outcome.result, outcome.artifact_key, outcome.converged


def _requeue(transaction: Transaction, job: JobRow, *, lost: bool) -> None:
    if job.status.final:  # a part whose sibling has just failed
        return
    job.lost_workers += lost
    if job.lost_workers >= transaction.services.settings.max_lost_workers:
        error = BayesdError(
            "worker_lost",
            f"The process that ran this job died or stopped answering {job.lost_workers} times.",
            hint="It may need more memory than the worker's machine has. The worker's log says more.",
        )
        jobs.finish(transaction, job, JobStatus.FAILED, problem_of(error))
        return
    job.status, job.lease_until, job.progress, job.started_at = JobStatus.QUEUED, None, None, None
    jobs.wake_workers(transaction)


@contextlib.contextmanager
def _held(services: Services, lease: Lease) -> Iterator[tuple[Transaction, JobRow | None]]:
    """The fence: gives the job only to the holder of its latest attempt."""
    with services.transaction(lease.project_id) as transaction:
        job = transaction.session.get(JobRow, lease.job_id)
        held = job is not None and job.status is JobStatus.RUNNING and job.attempt == lease.attempt
        yield transaction, job if held else None
