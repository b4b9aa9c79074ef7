"""Answers as HTTP responses. A large one is sent a piece at a time."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any

from fastapi import Response
from fastapi.responses import StreamingResponse

from bayesd.platform.asking import JSON, File, FileHead, stored_head
from bayesd.platform.queue import jobs
from bayesd.platform.refusals import ConflictError
from bayesd.platform.storage.tables import JobRow
from bayesd.schemas.jobs import JobState, JobStatus
from bayesd.schemas.problems import Problem
from bayesd_api.caller import Caller
from bayesd_api.problems import ProblemError

MAY_TAKE_LONGER: dict[int | str, dict[str, Any]] = {
    202: {"model": JobState, "description": "Not done yet. Ask at `Location` until it answers 200."}
}
"""Among the `responses` of a route that asks a question."""

_PIECE_BYTES = 2**18


def json_response(body: str, status: int = 200, location: str | None = None) -> Response:
    return Response(body, status, {"Location": location} if location else None, JSON)


def file_response(file: File) -> Response:
    if len(file.content) <= _PIECE_BYTES:
        return Response(file.content, 200, _headers(file.head, len(file.content)), file.head.media_type)

    async def pieces() -> AsyncIterator[bytes]:
        for piece in _cut(file.content):
            yield piece

    return StreamingResponse(pieces(), 200, _headers(file.head, len(file.content)), file.head.media_type)


async def stored_response(caller: Caller, key: str, head: FileHead) -> Response:
    """The first piece is read before the status is sent, so that most faults of the store have one."""
    objects = caller.services.objects
    read = partial(next, objects.pieces(key), b"")
    size, first = await caller.run(lambda: (objects.size(key), read()))

    async def pieces(stored: bytes) -> AsyncIterator[bytes]:
        while stored:
            for piece in _cut(stored):
                yield piece
            stored = await caller.run(read)

    return StreamingResponse(pieces(first), 200, _headers(head, size), head.media_type)


async def job_response(caller: Caller, job: JobRow) -> Response:
    """200 with the job's result, its error, or 202 with the place to ask again."""
    if job.error:
        raise ProblemError(Problem.model_validate_json(job.error))
    if job.status is JobStatus.CANCELLED:
        raise ConflictError("job_cancelled", f"The job '{job.id}' was cancelled.")
    if job.status is not JobStatus.SUCCEEDED:
        return json_response(jobs.describe(job).model_dump_json(), 202, f"/v1/jobs/{job.id}/result")
    if job.artifact_key and (head := stored_head(job)):
        return await stored_response(caller, job.artifact_key, head)
    return json_response(job.result or "")


def _cut(content: bytes) -> Iterator[bytes]:
    return (content[start : start + _PIECE_BYTES] for start in range(0, len(content), _PIECE_BYTES))


def _headers(head: FileHead, size: int) -> dict[str, str]:
    saved = {"Content-Disposition": f'attachment; filename="{head.filename}"'} if head.filename else {}
    return {"Content-Length": str(size), **saved}
