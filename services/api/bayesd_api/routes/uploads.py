"""Uploads: a new data set, and a new version of one."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Query, Request, Response

from bayesd.data.limits import MAX_FILE_BYTES
from bayesd.errors import InputError
from bayesd.platform import uploads
from bayesd.platform.isolated_reading import SMALL_FILE_BYTES
from bayesd.schemas.datasets import Dataset, Declarations, FirstUpload, LaterUpload, Upload
from bayesd_api.caller import CreatingCaller, Creator
from bayesd_api.receiving import FILE_BODY, fingerprint, receive_file
from bayesd_api.routes.datasets import get_dataset
from bayesd_api.routing import api_router

router = api_router("Data sets", body_limit=MAX_FILE_BYTES)
declaring_router = api_router("Data sets")


@router.post("/datasets", status_code=201, openapi_extra=FILE_BODY)
async def upload_dataset(
    request: Request, response: Response, caller: Creator, query: Annotated[FirstUpload, Query()]
) -> Dataset:
    """Upload a file as a new data set: in the multipart field `file`, or as the body with `filename`."""
    async with receive_file(request, query) as (file, upload):
        save = partial(uploads.create_dataset, caller.services, file, upload.name)
        return await _saved(caller, file, upload, save, response)


@router.post("/datasets/{dataset}/versions", status_code=201, openapi_extra=FILE_BODY)
async def upload_version(
    dataset: str,
    request: Request,
    response: Response,
    caller: Creator,
    query: Annotated[LaterUpload, Query()],
) -> Dataset:
    """Replace a data set's rows, or append to them. Options carry over, and earlier versions stay."""
    async with receive_file(request, query) as (file, upload):
        if upload.change is None:
            raise InputError("missing_field", "'change' is required.", hint="It is append or replace.")
        save = partial(uploads.add_version, caller.services, caller.project_id, dataset, file, upload)
        return await _saved(caller, file, upload, save, response)


@declaring_router.post("/datasets/{dataset}/declarations", status_code=201)
async def declare_columns(
    dataset: str, request: Declarations, response: Response, caller: Creator
) -> Dataset:
    """Set columns' types, levels or missing codes in a new version, with no need for their files."""

    def work() -> Dataset:
        commit = partial(caller.create, request.model_dump_json())
        saved = uploads.declare(caller.services, caller.project_id, dataset, request.columns, commit)
        return _created(caller, response, *saved)

    return await caller.threads.large_uploads.run(caller.key, work)


def _created(caller: CreatingCaller, response: Response, dataset_id: str, version: int) -> Dataset:
    response.headers["Location"] = f"/v1/datasets/{dataset_id}?version={version}"
    return get_dataset(dataset_id, caller, version)


async def _saved(
    caller: CreatingCaller,
    file: uploads.UploadedFile,
    upload: Upload,
    save: Callable[[uploads.Commit], tuple[str, int]],
    response: Response,
) -> Dataset:
    def work() -> Dataset:
        identity = fingerprint(file, upload) if caller.idempotency_key else ""
        return _created(caller, response, *save(partial(caller.create, identity)))

    turns = caller.threads.small_uploads if file.size <= SMALL_FILE_BYTES else caller.threads.large_uploads
    return await turns.run(caller.key, work)
