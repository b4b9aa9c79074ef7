"""Many fits in one request."""

import contextlib
import json
from dataclasses import replace
from functools import partial

from fastapi import Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.errors import InputError
from bayesd.platform.queue import jobs
from bayesd.platform.refusals import NotFoundError
from bayesd.platform.services import Transaction
from bayesd.platform.storage.tables import BatchRow, JobRow, new_id
from bayesd.schemas.fits import Batch, BatchMember, BatchRequest
from bayesd_api.caller import Caller, Creator, Reader, Writer
from bayesd_api.routes.fits import checked_fit
from bayesd_api.routing import api_router
from bayesd_api.waiting import Wait

router = api_router("Fits")

_MOST_PLAN_CHARACTERS = 2**25
"""Beyond this, workers plan a batch's models again, so that neither memory nor the database is held long."""
_CANCELLED_AT_ONCE = 25
"""Under SQLite, every other project's writes wait for a transaction."""


@router.post(
    "/batches",
    response_description="Every fit has ended.",
    responses={202: {"model": Batch, "description": "Accepted, and not done yet. Follow it at `Location`."}},
)
async def create_batch(request: BatchRequest, caller: Creator, wait: Wait, response: Response) -> Batch:
    """Submit many fits. They share the workers with later fits, and with other projects."""
    new_jobs = await wait.unless_left(_checked(caller, request))

    def add(transaction: Transaction) -> str:
        fit_ids = json.dumps([job.id for job in jobs.submit(transaction, *new_jobs)])
        return transaction.add(BatchRow(id=new_id("batch"), fit_ids=fit_ids)).id

    batch_id = await caller.run(lambda: caller.create(request.model_dump_json(), add))
    batch = await get_batch(batch_id, caller, wait)
    response.status_code = 200 if batch.finished else 202
    response.headers["Location"] = f"/v1/batches/{batch.id}"
    return batch


@router.get("/batches/{batch_id}")
async def get_batch(batch_id: str, caller: Reader, wait: Wait) -> Batch:
    """The status of each fit. With `Prefer: wait`, it answers when the last one ends."""
    describe = partial(_describe, caller, batch_id)
    while not (batch := await caller.run(describe)).finished and wait.seconds_left:
        last = next(fit for fit in reversed(batch.fits) if not fit.status.final)
        with contextlib.suppress(NotFoundError):
            await wait.job(caller, last.id)
    return batch


@router.post("/batches/{batch_id}/cancel")
def cancel_batch(batch_id: str, caller: Writer) -> Batch:
    """Stop those of a batch's fits that have not ended."""
    ids = json.loads(caller.find(BatchRow, batch_id).fit_ids)
    while ids:  # the last first, so that none starts in the place of one that was stopped
        ids, some = ids[:-_CANCELLED_AT_ONCE], ids[-_CANCELLED_AT_ONCE:]
        with caller.transaction() as transaction:
            for job in _members(transaction.session, some):
                jobs.cancel(transaction, job)
    return _describe(caller, batch_id)


async def _checked(caller: Caller, request: BatchRequest) -> list[jobs.NewJob]:
    """Each fit takes a turn of its own."""
    checked, characters = [], 0
    for position, fit in enumerate(request.fits):
        try:
            job = await caller.compute(partial(checked_fit, caller, fit))
        except InputError as error:
            error.detail = f"fits[{position}]: {error.detail}"
            raise
        characters += len(job.plan or "")
        checked.append(job if characters <= _MOST_PLAN_CHARACTERS else replace(job, plan=None))
    return checked


def _members(session: Session, ids: list[str]) -> list[JobRow]:
    found = {job.id: job for job in session.scalars(select(JobRow).where(JobRow.id.in_(ids)))}
    return [found[fit_id] for fit_id in ids if fit_id in found]


def _describe(caller: Caller, batch_id: str) -> Batch:
    batch = caller.find(BatchRow, batch_id)
    with caller.services.database.read() as session:
        found = _members(session, json.loads(batch.fit_ids))
    members = [BatchMember.model_validate(job, from_attributes=True) for job in found]
    finished = all(member.status.final for member in members)
    return Batch(id=batch.id, created_at=batch.created_at, finished=finished, fits=members)
