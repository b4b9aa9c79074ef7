"""Uploads: a new data set, and a new version of one."""

import asyncio
import math
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Query, Request, Response
from starlette.requests import ClientDisconnect

from bayesd.cost import Cost, OverBudgetError, budget
from bayesd.data.limits import MAX_FILE_BYTES
from bayesd.errors import InputError
from bayesd.platform import uploads
from bayesd.platform.isolated_reading import SMALL_FILE_BYTES
from bayesd.schemas.datasets import Dataset, Declarations, FirstUpload, LaterUpload
from bayesd_api.caller import CreatingCaller, Creator
from bayesd_api.receiving import FILE_BODY, fingerprint, receive_file
from bayesd_api.routes.datasets import get_dataset
from bayesd_api.routing import api_router
from bayesd_api.waiting import departure

router = api_router("Data sets", body_limit=MAX_FILE_BYTES)
declaring_router = api_router("Data sets")

Save = Callable[[uploads.Commit], tuple[str, int]]

_UNLIMITED = Cost(math.inf, math.inf)


@router.post("/datasets", status_code=201, openapi_extra=FILE_BODY)
async def upload_dataset(
    request: Request, response: Response, caller: Creator, query: Annotated[FirstUpload, Query()]
) -> Dataset:
    """Upload a file as a new data set: in the multipart field `file`, or as the body with `filename`."""
    async with receive_file(request, query) as (file, upload):
        save = partial(uploads.create_dataset, caller.services, file, upload.name)
        identity = partial(fingerprint, file, upload)
        return await _saved(request, response, caller, save, identity, small=file.size <= SMALL_FILE_BYTES)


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
        small = file.size <= SMALL_FILE_BYTES and (
            upload.change == "replace" or await _small(caller, dataset)
        )
        return await _saved(request, response, caller, save, partial(fingerprint, file, upload), small=small)


@declaring_router.post("/datasets/{dataset}/declarations", status_code=201)
async def declare_columns(
    dataset: str, body: Declarations, request: Request, response: Response, caller: Creator
) -> Dataset:
    """Set columns' types, levels or missing codes in a new version, with no need for their files."""
    save = partial(uploads.declare, caller.services, caller.project_id, dataset, body.columns)
    return await _saved(
        request, response, caller, save, body.model_dump_json, small=await _small(caller, dataset)
    )


async def _small(caller: CreatingCaller, dataset: str) -> bool:
    return await caller.run(partial(uploads.is_small, caller.services, caller.project_id, dataset))


async def _saved(
    request: Request,
    response: Response,
    caller: CreatingCaller,
    save: Save,
    identity: Callable[[], str],
    *,
    small: bool,
) -> Dataset:
    """If the client leaves, the work stops. It is awaited all the same, since it holds the request's file."""

    def work() -> Dataset:
        with budget(_UNLIMITED, called_off=left.done):
            dataset_id, version = save(partial(caller.create, identity() if caller.idempotency_key else ""))
        response.headers["Location"] = f"/v1/datasets/{dataset_id}?version={version}"
        return get_dataset(dataset_id, caller, version)

    turns = caller.threads.small_uploads if small else caller.threads.large_uploads
    left = asyncio.create_task(departure(request.receive))
    try:
        return await turns.run(caller.key, work)
    except OverBudgetError:
        raise ClientDisconnect from None
    finally:
        left.cancel()
