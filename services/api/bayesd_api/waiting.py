"""`Prefer: wait`, and the answer of an analysis that runs as a job."""

import re
import time
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request, Response

from bayesd.platform import jobs
from bayesd.platform.refusals import ConflictError
from bayesd.platform.tables import JobRow, RunRow
from bayesd.schemas.jobs import JobState, JobStatus
from bayesd.schemas.problems import Problem
from bayesd_api.caller import Caller
from bayesd_api.events import Events
from bayesd_api.lookups import look_up
from bayesd_api.problems import ProblemError

Ending = TypeVar("Ending", JobRow, RunRow)

MAX_WAIT_SECONDS = 60
ANALYSIS_WAIT_SECONDS = 20

MAY_TAKE_LONGER: dict[int | str, dict[str, Any]] = {
    202: {"model": JobState, "description": "Not done yet. Ask at `Location` until it answers 200."}
}
"""The `responses` of a route that calls `Waiting.answer`."""


@dataclass(frozen=True)
class Waiting:
    events: Events
    seconds: int | None
    since: float

    @property
    def seconds_left(self) -> float:
        return 0 if self.events.closing else max(0, self.since + (self.seconds or 0) - time.monotonic())

    async def job(self, caller: Caller, job_id: str, *, with_result: bool = False) -> JobRow:
        return await self.ended(caller, JobRow, job_id, whole=with_result)

    async def ended(self, caller: Caller, table: type[Ending], row_id: str, *, whole: bool = False) -> Ending:
        """A job or a run, the moment that it ends or when the caller will wait no longer."""
        with self.events.watch(row_id, "finished") as changed:
            while True:
                row = await look_up(caller.find, table, row_id, whole)
                if row.finished_at is not None or not self.seconds_left:
                    return row
                await changed(self.seconds_left)

    async def answer(self, caller: Caller, job_id: str) -> Response:
        """200 with the job's result, its error, or 202 with the place to ask again."""
        patient = self if self.seconds is not None else replace(self, seconds=ANALYSIS_WAIT_SECONDS)
        job = await patient.job(caller, job_id, with_result=True)
        if job.error:
            raise ProblemError(Problem.model_validate_json(job.error))
        if job.status is JobStatus.CANCELLED:
            raise ConflictError("job_cancelled", f"The job '{job.id}' was cancelled.")
        if job.status is JobStatus.SUCCEEDED:
            return json_response(job.result or "")
        return json_response(jobs.describe(job).model_dump_json(), 202, f"/v1/jobs/{job.id}/result")


def json_response(body: str, status: int = 200, location: str | None = None) -> Response:
    return Response(body, status, {"Location": location} if location else None, "application/json")


async def _waiting(
    request: Request,
    prefer: Annotated[
        str | None,
        Header(
            alias="Prefer",
            description=f"`wait=N` holds the request until the work is done, for up to {MAX_WAIT_SECONDS} s.",
            examples=["wait=60"],
        ),
    ] = None,
) -> Waiting:
    asked = re.search(r'(?:^|,)\s*wait\s*=\s*"?([0-9]{1,9})', prefer or "", re.IGNORECASE)
    seconds = min(int(asked[1]), MAX_WAIT_SECONDS) if asked else None
    return Waiting(request.app.state.events, seconds, time.monotonic())


Wait = Annotated[Waiting, Depends(_waiting)]
