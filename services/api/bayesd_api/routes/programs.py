"""Submitting a Stan program of one's own, and reading any fit's."""

from dataclasses import replace
from typing import Any

from fastapi import Depends, Request, Response

from bayesd.platform import fits, programs, questions
from bayesd.platform.storage.tables import JobRow
from bayesd.schemas.fits import FitState, ProgramRequest
from bayesd_api.caller import Creator, Writer
from bayesd_api.fitted import Asker, Asking
from bayesd_api.lookups import look_up
from bayesd_api.routes.fits import ACCEPTED, submitted
from bayesd_api.routing import api_router, file_of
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


@router.get("/fits/{fit_id}/program", response_class=Response, responses=file_of("text/plain"))
async def get_program(fit_id: str, asker: Asking) -> Response:
    """The Stan program that a fit sampled: as submitted, or as bayesd wrote it for the formula."""
    return await _part(asker, fit_id, programs.ProgramPart(part="text"))


@router.get(
    "/fits/{fit_id}/program/data", response_model=dict[str, Any], responses=file_of("application/json")
)
async def get_program_data(fit_id: str, asker: Asking) -> Response:
    """The data that a fit's Stan program was given, as CmdStan reads it."""
    return await _part(asker, fit_id, programs.ProgramPart(part="data"))


async def _part(asker: Asker, fit_id: str, request: programs.ProgramPart) -> Response:
    job = await look_up(asker.caller.find, JobRow, fit_id)
    if fits.is_of_program(job):  # which can be read before its fit has ended, and after it has failed
        asker = replace(asker, subject=replace(asker.subject, fit_row=job))
    else:
        asker = await asker.about_fits([fit_id])
    return await asker.ask_for_file(questions.PROGRAM, request)
