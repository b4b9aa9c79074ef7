"""Fits: trying a model out, submitting it, and following the job."""

from functools import partial
from typing import Annotated, Any

from fastapi import Query, Response

from bayesd.cost import budget
from bayesd.model.preview import Preview
from bayesd.platform import fits, questions
from bayesd.platform.asking import AT_ONCE
from bayesd.platform.queue import jobs
from bayesd.platform.storage.tables import JobRow
from bayesd.schemas.fits import DryRunRequest, FitPage, FitRequest, FitState
from bayesd.schemas.jobs import JobStatus
from bayesd.schemas.resources import Name
from bayesd_api.caller import Caller, Creator, Paging, Reader, Writer
from bayesd_api.fit_pages import page_of_fits
from bayesd_api.fitted import Asking
from bayesd_api.lookups import look_up
from bayesd_api.responses import MAY_TAKE_LONGER, json_response
from bayesd_api.routes.jobs import EVENT_STREAM, event_stream
from bayesd_api.routing import api_router
from bayesd_api.waiting import Wait

router = api_router("Fits")

ACCEPTED: dict[int | str, dict[str, Any]] = {
    202: {"model": FitState, "description": "Accepted, and not done yet. Follow it at `Location`."}
}


@router.post("/dry-runs", response_model=Preview, responses=MAY_TAKE_LONGER)
async def dry_run(request: DryRunRequest, caller: Reader, asker: Asking) -> Response:
    """Without sampling: the rows that would be used and dropped, the coefficients, contrasts and priors."""
    version, spec = await look_up(fits.resolve, caller.services, caller.project_id, request)
    return await asker.about_version(version).ask(questions.DRY_RUN, spec)


@router.post(
    "/fits",
    response_description="The fit has ended.",
    responses=ACCEPTED,
)
async def create_fit(request: FitRequest, caller: Creator, wait: Wait, response: Response) -> FitState:
    """Fit a model to a data set. A request with the same seed as an earlier one gives that fit."""
    job = await wait.unless_left(caller.compute(partial(checked_fit, caller, request)))

    def submit() -> str:
        return caller.create(request.model_dump_json(), lambda at: jobs.submit(at, job)[0].id)

    return await submitted(await caller.run(submit), caller, wait, response)


def checked_fit(caller: Caller, request: FitRequest) -> jobs.NewJob:
    with budget(AT_ONCE):
        return fits.new_fit(caller.services, caller.project_id, request)


async def submitted(fit_id: str, caller: Reader, wait: Wait, response: Response) -> FitState:
    """The answer to a request for a fit."""
    fit = await get_fit(fit_id, caller, wait)
    response.status_code = 200 if fit.status.final else 202
    response.headers["Location"] = f"/v1/fits/{fit.id}"
    return fit


@router.get("/fits", response_model=FitPage)
async def list_fits(
    caller: Reader,
    paging: Paging,
    status: JobStatus | None = None,
    dataset: Annotated[str | None, Query(description="Only fits to this data set, by id or name.")] = None,
    name: Annotated[Name | None, Query(description="Only fits with this name.")] = None,
) -> Response:
    """The project's fits, newest first."""
    return json_response(await caller.run(partial(page_of_fits, caller, paging, status, dataset, name)))


@router.get("/fits/{fit_id}")
async def get_fit(fit_id: str, caller: Reader, wait: Wait) -> FitState:
    """A fit's status and progress. With `Prefer: wait`, it answers the moment that the fit ends."""
    return fits.describe_fit(fits.require_fit(await wait.job(caller, fit_id)))


@router.get("/fits/{fit_id}/events", response_class=Response, responses=EVENT_STREAM)
def stream_fit_events(fit_id: str, caller: Reader, wait: Wait) -> Response:
    """Server-sent events of each chain's progress and the time left, until the fit ends."""
    return event_stream(caller, wait.events, fits.require_fit(caller.find(JobRow, fit_id)))


@router.post("/fits/{fit_id}/cancel")
def cancel_fit(fit_id: str, caller: Writer) -> FitState:
    """Stop a fit. One that has ended stays as it is."""
    with caller.transaction() as transaction:
        jobs.cancel(transaction, job := fits.require_fit(transaction.find(JobRow, fit_id)))
    return fits.describe_fit(job)


@router.delete("/fits/{fit_id}", status_code=204)
def delete_fit(fit_id: str, caller: Writer) -> None:
    """Stop a fit if it is running, and delete it with its draws and its analyses."""
    with caller.transaction() as transaction:
        jobs.remove(transaction, fits.require_fit(transaction.find(JobRow, fit_id)))
