"""A job's life as its project sees it. `leases` has the workers' side.

    queued <-> running -> succeeded
       `----------`-----> failed, cancelled

A job runs at least once and ends exactly once: every change of status holds the project's lock, and
a final status never changes.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select, update
from sqlalchemy.orm import aliased

from bayesd.cost import Cost
from bayesd.errors import LimitError
from bayesd.platform.refusals import BusyError, ForbiddenError
from bayesd.platform.services import Transaction
from bayesd.platform.settings import Settings
from bayesd.platform.storage.database import Database, not_found
from bayesd.platform.storage.tables import DatasetRow, JobRow, NeedRow, new_id
from bayesd.platform.webhooks.outbox import emit
from bayesd.records import Record
from bayesd.schemas.jobs import JobState, JobStatus, Progress
from bayesd.schemas.problems import Problem
from bayesd.schemas.webhooks import WebhookEvent

SHORT_SECONDS = 10
"""A job expected to need no more CPU time than this may run beside a longer one."""
READER_JOBS = 100
"""How many unfinished jobs a read-only key may have, each refit counted."""
DURATION_BUCKETS = (0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120, 600, 3600, math.inf)
UNFINISHED = JobRow.status.in_([JobStatus.QUEUED, JobStatus.RUNNING])

_MAKE_ROOM = "Wait for some to finish, or cancel some. GET /v1/jobs lists them."


@dataclass(frozen=True)
class NewJob:
    kind: str
    """Its name in the worker's `KINDS`."""
    request: Record
    cost: Cost
    """Orders the queue, and refuses what cannot fit."""
    name: str | None = None
    dataset_id: str | None = None
    dataset_version: int | None = None
    """The data that it reads, and is deleted with."""
    matrices: Sequence[str] = ()
    """The ids of the data sets in its model's `data2`."""
    plan: str | None = None
    """A fit's `Plan`, as JSON."""
    owner_id: str | None = None
    """The fit that it analyses, and is deleted with."""
    reuse: str | None = None
    """If set, an earlier job with the same kind, request, data set and `reuse` stands in for it."""
    after: Sequence[str] = ()
    """Jobs that must succeed before it starts. It fails if one of them does not."""
    parts: Sequence["NewJob"] = ()
    """Like `after`, but submitted, cancelled and deleted with it. They run on any free workers.

    A part with an `owner_id` and `reuse` of its own can be shared: it goes on while anyone wants it.
    """

    @cached_property
    def request_json(self) -> str:
        return self.request.model_dump_json()

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)


def submit(transaction: Transaction, *jobs: NewJob, reader_id: str | None = None) -> list[JobRow]:
    """Queue jobs, all or none. `reader_id` is the key that asks for them, if it is read-only."""
    rows: list[JobRow] = []
    due, queued = transaction.now, 0
    for job in jobs:
        if (row := _reusable(transaction, job)) is None:
            _check_allowance(transaction, reader_id, job.size)
            row = _insert(transaction, job, due, None, reader_id)
            # Each waits its turn as if submitted after the one before: a batch lets later jobs in.
            due, queued = row.due, queued + job.size
        row.is_part = False  # if it began as one, it is now wanted for its own sake
        row.requests += 1
        if reader_id is None:
            row.reader_id = None
        rows.append(row)
    transaction.session.flush()
    _announce_queued(transaction, queued, reader_id)
    return rows


def add_parts(transaction: Transaction, whole: JobRow, parts: Sequence[NewJob]) -> None:
    """For a job that has found out, in running, which parts it needs."""
    size = sum(part.size for part in parts)
    _check_allowance(transaction, whole.reader_id, size, begun=1)
    _link(transaction, whole, [], parts, transaction.now)
    _announce_queued(transaction, size, whole.reader_id)


def cancel(transaction: Transaction, job: JobRow, reader_id: str | None = None) -> None:
    """End a job, unless it has ended. Its worker stops on hearing of it, or at its next renewal."""
    if reader_id and (job.reader_id != reader_id or job.is_part or _waiting_for(transaction, job)):
        raise ForbiddenError(
            "read_only_key", "This key is read-only, so it can cancel only what it alone has asked for."
        )
    finish(transaction, job, JobStatus.CANCELLED)


def withdraw(transaction: Transaction, job: JobRow) -> None:
    """Take back a request whose client has left. The job goes on only if someone else wants it."""
    job.requests -= 1
    if job.requests > 0:
        return
    if _waiting_for(transaction, job):
        job.is_part = True
    else:
        cancel(transaction, job)


def remove(transaction: Transaction, job: JobRow) -> None:
    """Cancel and delete a job, with its parts, its analyses and their stored objects."""
    cancel(transaction, job)
    session, owned = transaction.session, JobRow.owner_id == job.id
    for analysis in session.scalars(select(JobRow).where(owned, UNFINISHED)).all():
        cancel(transaction, analysis)
    keys = session.scalars(select(JobRow.artifact_key).where(owned, JobRow.artifact_key.is_not(None))).all()
    transaction.delete(job, *filter(None, [job.artifact_key, *keys]))  # the database deletes what it owns


def finish(transaction: Transaction, job: JobRow, status: JobStatus, error: Problem | None = None) -> None:
    """Give an unfinished job its final status, and pass that on to all that depends on it."""
    if job.status.final:
        return
    job.status, job.finished_at, job.lease_until = status, transaction.now, None
    job.error, job.plan = error.model_dump_json() if error else None, None
    broker = transaction.services.broker
    transaction.afterwards.append(lambda: broker.announce("finished", job.id))
    transaction.afterwards.append(lambda: broker.tally(_tallies(job)))
    if not job.is_part and (event := f"{job.kind}.{status}") in list(WebhookEvent):
        data = {"name": job.name, "dataset": job.dataset_id, "converged": job.converged}
        emit(transaction, event, describe(job).model_dump(mode="json") | data)
    if status is not JobStatus.SUCCEEDED:
        job.cache_key = None
        _cancel_unwanted_parts(transaction, job)
    for dependent in _waiting_for(transaction, job):
        _pass_on(transaction, job, dependent)


def wake_workers(transaction: Transaction, jobs: int = 1) -> None:
    transaction.afterwards.append(lambda: transaction.services.broker.wake_workers(jobs))


def describe(job: JobRow) -> JobState:
    return JobState.model_validate(state_fields(job))


def state_fields(job: JobRow) -> dict[str, Any]:
    """The fields of `JobState`, for a schema that extends it."""
    progress = Progress.model_validate_json(job.progress) if job.progress else Progress(stage="queued")
    if job.status is JobStatus.SUCCEEDED:
        done = [
            each.model_copy(update={"iteration": each.iterations, "warming_up": False})
            for each in progress.chains
        ]
        progress = Progress(stage="done", fraction=1, seconds_left=0, chains=tuple(done))
    elif job.status.final:
        progress = Progress(stage="done", fraction=progress.fraction, chains=progress.chains)
    return {
        "id": job.id,
        "kind": job.kind,
        "status": job.status,
        "progress": progress,
        "error": job.error and Problem.model_validate_json(job.error),
        "attempts": job.attempt,
        "created_at": job.created_at,
        "started_at": job.started_at,
        "finished_at": job.finished_at,
    }


def result_of(database: Database, job: JobRow) -> str:
    """The JSON that a job which succeeded has left."""
    with database.read() as session:
        result = session.scalar(select(JobRow.result).where(JobRow.id == job.id))
    if result is None:
        raise not_found(job.kind, job.id)
    return result


def check_cost(settings: Settings, cost: Cost) -> None:
    # Forecasts of time can be a hundred times off, so only the hopeless is refused for it.
    if cost.seconds > 100 * settings.job_seconds * settings.cores:
        need = f"far longer than the limit of {settings.job_seconds:,g} seconds"
    elif cost.megabytes > settings.job_megabytes:
        need = f"about {cost.megabytes:,.0f} MB of memory, and the limit is {settings.job_megabytes:,} MB"
    else:
        return
    raise LimitError(
        "job_too_large", f"This job would need {need}.", hint="Use fewer draws, rows or group levels."
    )


def _cache_key(job: NewJob) -> str | None:
    if job.reuse is None:
        return None
    data = (job.dataset_id, job.dataset_version)
    identity = (job.kind, job.reuse, job.name, data, job.owner_id, job.request_json)
    return hashlib.sha256(repr(identity).encode()).hexdigest()


def _reusable(transaction: Transaction, job: NewJob) -> JobRow | None:
    if (key := _cache_key(job)) is None:
        return None
    return transaction.session.scalar(
        select(JobRow).where(JobRow.project_id == transaction.project_id, JobRow.cache_key == key)
    )


def _count(transaction: Transaction, *conditions: ColumnElement[bool]) -> int:
    return transaction.session.execute(select(func.count()).where(*conditions)).scalar_one()


def _check_allowance(transaction: Transaction, reader_id: str | None, more: int, begun: int = 0) -> None:
    """`begun` counts the jobs of the same request that are there already."""
    if reader_id is None:
        return
    rule = f"A read-only key can have at most {READER_JOBS} jobs at a time"
    if begun + more > READER_JOBS:
        hint = "Ask for fewer folds or refits, or use a key that may write."
        raise LimitError("job_too_large", f"{rule}, and this would take {begun + more:,}.", hint=hint)
    if _count(transaction, JobRow.reader_id == reader_id, UNFINISHED) + more > READER_JOBS:
        raise BusyError("queue_full", f"{rule}.", hint=_MAKE_ROOM)


def _announce_queued(transaction: Transaction, queued: int, reader_id: str | None) -> None:
    """Wakes workers for new jobs, unless they overfill the project's queue. Read-only keys' do not count."""
    if not queued:
        return
    most = transaction.services.settings.max_queued
    waiting = (JobRow.status == JobStatus.QUEUED) & (JobRow.project_id == transaction.project_id)
    if reader_id is None and _count(transaction, waiting, JobRow.reader_id.is_(None)) > most:
        raise BusyError("queue_full", f"A project can have at most {most:,} jobs waiting.", hint=_MAKE_ROOM)
    wake_workers(transaction, queued)


def _insert(
    transaction: Transaction, job: NewJob, start: float, whole: JobRow | None, reader_id: str | None
) -> JobRow:
    check_cost(transaction.services.settings, job.cost)
    _check_inputs_remain(transaction, job)
    earlier = [transaction.find(JobRow, job_id) for job_id in dict.fromkeys(job.after)]
    row = JobRow(
        id=new_id("fit" if job.kind == "fit" else "job"),
        project_id=transaction.project_id,
        created_at=transaction.now,
        kind=job.kind,
        status=JobStatus.QUEUED,
        name=job.name,
        request=job.request_json,
        plan=job.plan,
        cache_key=_cache_key(job),
        dataset_id=job.dataset_id,
        dataset_version=job.dataset_version,
        owner_id=job.owner_id or (whole.id if whole else None),
        is_part=whole is not None,
        reader_id=reader_id,
        requests=0,
        attempt=0,
        unmet_needs=0,
        due=start + job.cost.seconds,
        short=job.cost.seconds <= SHORT_SECONDS,
    )
    transaction.session.add(row)
    _link(transaction, row, earlier, job.parts, start)
    return row


def _link(
    transaction: Transaction, row: JobRow, earlier: Sequence[JobRow], parts: Sequence[NewJob], start: float
) -> None:
    """Has a job wait for earlier ones, and for its parts, which this queues from `start` on."""
    if not earlier and not parts:
        return
    needed = list(earlier)
    transaction.session.flush()
    for part in parts:
        needed.append(_reusable(transaction, part) or _insert(transaction, part, start, row, row.reader_id))
        start = max(start, needed[-1].due)
    row.unmet_needs = len(needed)
    transaction.session.flush()  # all the parts in one statement
    for position, other in enumerate(needed):
        transaction.session.add(NeedRow(job_id=row.id, position=position, needed_id=other.id))
    for other in [other for other in needed if other.status.final]:
        _pass_on(transaction, other, row)


def _check_inputs_remain(transaction: Transaction, job: NewJob) -> None:
    """They may have been deleted since the request was checked."""
    read = [(DatasetRow, each) for each in (job.dataset_id, *job.matrices)]
    for table, row_id in (*read, (JobRow, job.owner_id)):
        if row_id:
            transaction.find(table, row_id)


def _waiting_for(transaction: Transaction, job: JobRow) -> Sequence[JobRow]:
    dependents = select(JobRow).join(NeedRow, NeedRow.job_id == JobRow.id)
    return transaction.session.scalars(dependents.where(NeedRow.needed_id == job.id, UNFINISHED)).all()


def _cancel_unwanted_parts(transaction: Transaction, whole: JobRow) -> None:
    """A statement for each depth of parts: one at a time, thousands would hold the database's lock long."""
    dependent = aliased(JobRow)
    wanted = exists().where(
        NeedRow.needed_id == JobRow.id, NeedRow.job_id == dependent.id, dependent.finished_at.is_(None)
    )
    ended = [whole.id]
    while ended:
        needed = select(NeedRow.needed_id).where(NeedRow.job_id.in_(ended))
        parts = transaction.session.execute(
            update(JobRow)
            .where(JobRow.id.in_(needed), JobRow.is_part, JobRow.finished_at.is_(None), ~wanted)
            .values(status=JobStatus.CANCELLED, finished_at=transaction.now, lease_until=None, cache_key=None)
            .returning(JobRow.id, JobRow.kind, JobRow.unmet_needs),
            execution_options={"synchronize_session": "fetch"},
        ).all()
        if counts := Counter(f"ended {part.kind} {JobStatus.CANCELLED}" for part in parts):
            transaction.afterwards.append(partial(transaction.services.broker.tally, dict(counts)))
        ended = [part.id for part in parts if part.unmet_needs]


def _pass_on(transaction: Transaction, ended: JobRow, dependent: JobRow) -> None:
    if ended.status is JobStatus.SUCCEEDED:
        dependent.unmet_needs -= 1
        if not dependent.unmet_needs:
            wake_workers(transaction)
    elif ended.error:
        finish(transaction, dependent, JobStatus.FAILED, Problem.model_validate_json(ended.error))
    else:
        cancel(transaction, dependent)


def _tallies(job: JobRow) -> dict[str, float]:
    tallies = {f"ended {job.kind} {job.status}": 1.0}
    if job.started_at and job.finished_at:
        seconds = job.finished_at - job.started_at
        bucket = next(bound for bound in DURATION_BUCKETS if seconds <= bound)
        tallies |= {f"took {job.kind} {bucket}": 1, f"seconds {job.kind}": seconds}
    return tallies
