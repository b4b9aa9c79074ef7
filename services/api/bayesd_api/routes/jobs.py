"""Jobs of any kind: their state, their result, and a stream of their progress."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Query, Response
from fastapi.sse import EventSourceResponse, format_sse_event

from bayesd.platform.queue import jobs
from bayesd.platform.refusals import NotFoundError, UnavailableError
from bayesd.platform.storage.tables import JobRow
from bayesd.schemas.jobs import JobPage, JobState, JobStatus, ListedJob
from bayesd.schemas.resources import Name
from bayesd_api.caller import Caller, Paging, Reader
from bayesd_api.events import RECHECK_SECONDS, Events
from bayesd_api.fitted import Asking
from bayesd_api.lookups import look_up
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routing import api_router
from bayesd_api.waiting import Wait

router = api_router("Jobs")

_EVENT = {
    "type": "object",
    "properties": {
        "event": {"type": "string", "enum": ["progress", "succeeded", "failed", "cancelled"]},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": {"$ref": "#/components/schemas/JobState"},
        },
    },
}
EVENT_STREAM: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "`progress` events, then one `succeeded`, `failed` or `cancelled`. "
        "The data of each is a JobState.",
        "content": {"text/event-stream": {"schema": _EVENT}},
    }
}


@router.get("/jobs")
def list_jobs(
    caller: Reader,
    paging: Paging,
    status: JobStatus | None = None,
    kind: Annotated[
        Name | None, Query(description="Only jobs of this kind, such as `fit` or `kfold`.")
    ] = None,
) -> JobPage:
    """The project's fits and other jobs, newest first. A job's refits are not listed apart from it."""
    wanted = {column: value for column, value in (("status", status), ("kind", kind)) if value}
    rows, cursor = caller.page(JobRow, paging, is_part=False, **wanted)
    return JobPage(items=[ListedJob(**jobs.state_fields(job), fit=job.owner_id) for job in rows], next=cursor)


@router.get("/jobs/{job_id}")
async def get_job(job_id: str, caller: Reader, wait: Wait) -> JobState:
    """The state of a request that answered 202."""
    return jobs.describe(await wait.job(caller, job_id))


@router.get("/jobs/{job_id}/result", response_model=dict[str, Any], responses=MAY_TAKE_LONGER)
async def get_job_result(job_id: str, asker: Asking) -> Response:
    """The body that the request which started the job would have had, which may be a file."""
    return await asker.answer_of(job_id)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(job_id: str, caller: Reader) -> JobState:
    """Stop a job. One that has ended stays as it is. A read-only key can stop those that it started."""
    with caller.transaction() as transaction:
        jobs.cancel(transaction, job := transaction.find(JobRow, job_id), caller.reader_id)
    return jobs.describe(job)


@router.get("/jobs/{job_id}/events", response_class=Response, responses=EVENT_STREAM)
def stream_job_events(job_id: str, caller: Reader, wait: Wait) -> Response:
    """Server-sent events of a job's progress, until it ends."""
    return event_stream(caller, wait.events, caller.find(JobRow, job_id))


def event_stream(caller: Caller, events: Events, job: JobRow) -> Response:
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return EventSourceResponse(_states(caller, events, job.id), headers=headers)


async def _states(caller: Caller, events: Events, job_id: str) -> AsyncIterator[bytes]:
    sent = None
    with events.watch(job_id, "progress", "finished") as changed:
        while not events.closing:
            try:
                state = jobs.describe(await look_up(caller.find, JobRow, job_id))
            except (NotFoundError, UnavailableError):  # a client that connects again is told why
                return
            if state == sent:
                yield format_sse_event(comment="waiting")
            else:
                event = state.status if state.status.final else "progress"
                yield format_sse_event(event=event, data_str=state.model_dump_json())
            if state.status.final:
                return
            sent = state
            await changed(RECHECK_SECONDS)
