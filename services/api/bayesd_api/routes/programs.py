"""Fits of users' own Stan programs. Once submitted, they are under /fits with all others."""

from typing import Any

from fastapi import Depends, Request, Response
from fastapi.responses import PlainTextResponse

from bayesd.platform import programs
from bayesd.platform.tables import JobRow
from bayesd.schemas.fits import FitState, ProgramRequest
from bayesd_api.caller import Creator, Reader, Writer
from bayesd_api.responses import json_response
from bayesd_api.routes.fits import ACCEPTED, submitted
from bayesd_api.routing import api_router
from bayesd_api.waiting import Wait

router = api_router("Fits")


def _require_grant(request: Request, caller: Writer) -> None:
    programs.require_grant(caller.services.database, request.state.key.id)
    programs.require_confinement(caller.services.settings)


@router.post(
    "/stan-fits",
    dependencies=[Depends(_require_grant)],
    response_description="The fit has ended.",
    responses=ACCEPTED,
)
async def create_stan_fit(
    request: ProgramRequest, caller: Creator, wait: Wait, response: Response
) -> FitState:
    """Sample a Stan program of your own. The operator must have allowed that for your key."""
    program = await wait.unless_left(caller.compute(lambda: programs.new_program(request)))

    def submit() -> str:
        return caller.create(
            request.model_dump_json(), lambda transaction: programs.submit(transaction, program)
        )

    return await submitted(await caller.run(submit), caller, wait, response)


@router.get("/fits/{fit_id}/program", response_class=PlainTextResponse)
def get_program(fit_id: str, caller: Reader) -> str:
    """The text of a fit's Stan program."""
    return programs.source_of(caller.services.database, caller.find(JobRow, fit_id))


@router.get("/fits/{fit_id}/program/data", response_model=dict[str, Any])
def get_program_data(fit_id: str, caller: Reader) -> Response:
    """The data that a fit's Stan program was given."""
    return json_response(programs.data_of(caller.services.database, caller.find(JobRow, fit_id)))
