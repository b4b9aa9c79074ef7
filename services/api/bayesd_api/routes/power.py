"""Power analyses: starting one, watching its estimate firm up, and stopping it."""

from functools import partial
from typing import Annotated, Any

from fastapi import Query, Response

from bayesd.cost import budget
from bayesd.platform import power, questions
from bayesd.platform.asking import AT_ONCE
from bayesd.platform.queue import jobs
from bayesd.platform.storage.tables import JobRow
from bayesd.plots.rendering import MEDIA_TYPES
from bayesd.schemas.power import PowerAnalysis, PowerPage, PowerRequest
from bayesd.schemas.resources import Name
from bayesd_api.caller import Creator, Paging, Reader, Writer
from bayesd_api.fitted import Asking
from bayesd_api.routes.plots import Drawing
from bayesd_api.routing import api_router, file_of
from bayesd_api.waiting import Wait

router = api_router("Power")

_UNFINISHED: dict[int | str, dict[str, Any]] = {
    202: {
        "model": PowerAnalysis,
        "description": "Not done yet. It has the results so far, as has `Location`.",
    }
}


@router.post("/power-analyses", response_description="The analysis has ended.", responses=_UNFINISHED)
async def create_power_analysis(
    request: PowerRequest, caller: Creator, wait: Wait, response: Response
) -> PowerAnalysis:
    """Simulate a study many times, fit each data set, and count how often the hypotheses succeed."""

    def checked() -> jobs.NewJob:
        with budget(AT_ONCE):
            return power.new_analysis(caller.services, caller.project_id, request)

    if request.fit is not None:
        await wait.job(caller, request.fit)
    job = await wait.unless_left(caller.compute(checked))
    submit = partial(caller.create, request.model_dump_json(), lambda at: jobs.submit(at, job)[0].id)
    return await get_power_analysis(await caller.run(submit), caller, wait, response)


@router.get("/power-analyses")
def list_power_analyses(
    caller: Reader,
    paging: Paging,
    name: Annotated[Name | None, Query(description="Only analyses with this name.")] = None,
) -> PowerPage:
    """The project's power analyses, newest first, without their results."""
    rows, cursor = caller.page(JobRow, paging, kind=power.POWER, **{"name": name} if name else {})
    return PowerPage(items=power.states_of(caller.services, rows), next=cursor)


@router.get(
    "/power-analyses/{analysis_id}", response_description="The analysis has ended.", responses=_UNFINISHED
)
async def get_power_analysis(
    analysis_id: str, caller: Reader, wait: Wait, response: Response
) -> PowerAnalysis:
    """Its progress and its results so far. With `Prefer: wait`, it answers the moment that it ends."""
    job = await wait.job(caller, analysis_id)
    response.status_code = 200 if job.status.final else 202
    response.headers["Location"] = f"/v1/power-analyses/{job.id}"
    return await caller.run(partial(power.describe, caller.services, job))


@router.get(
    "/power-analyses/{analysis_id}/plot", response_class=Response, responses=file_of(*MEDIA_TYPES.values())
)
async def plot_power_analysis(analysis_id: str, asker: Asking, how: Drawing) -> Response:
    """Draw the power so far against the size of the study."""
    return await asker.ask_for_file(
        questions.POWER_PLOT, power.PowerDrawing(analysis=analysis_id, **dict(how))
    )


@router.post("/power-analyses/{analysis_id}/cancel")
def cancel_power_analysis(analysis_id: str, caller: Writer) -> PowerAnalysis:
    """Stop it, and keep the results so far. One that has ended stays as it is."""
    with caller.transaction() as transaction:
        jobs.cancel(transaction, job := power.require_analysis(transaction.find(JobRow, analysis_id)))
    return power.describe(caller.services, job)


@router.delete("/power-analyses/{analysis_id}", status_code=204)
def delete_power_analysis(analysis_id: str, caller: Writer) -> None:
    """Stop it if it is running, and delete it."""
    with caller.transaction() as transaction:
        jobs.remove(transaction, power.require_analysis(transaction.find(JobRow, analysis_id)))
