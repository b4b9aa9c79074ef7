"""A fit's draws as a file, and what it takes to read them in another program."""

from typing import Annotated

from fastapi import Query, Response

from bayesd.data.options import MEDIA_TYPES
from bayesd.errors import InputError
from bayesd.platform import files, fits, questions
from bayesd.posterior.pointwise import LogLikelihood, LogLikelihoodRequest
from bayesd_api.fitted import Fitted
from bayesd_api.responses import MAY_TAKE_LONGER, stored_response
from bayesd_api.routing import api_router, file_of

router = api_router("Fits")

NumbersFormat = Annotated[files.NumbersFormat, Query(alias="format")]
NUMBERS_FILE = file_of(files.BINARY, *MEDIA_TYPES.values())


@router.get(
    "/fits/{fit_id}/draws",
    response_class=Response,
    responses=file_of(files.NETCDF, files.BINARY, *MEDIA_TYPES.values()),
)
async def get_draws(
    fit: Fitted,
    file_format: Annotated[files.DrawsFormat, Query(alias="format")] = "netcdf",
    log_likelihood: Annotated[bool, Query(description="Add each row's, for ArviZ's `loo`.")] = False,
) -> Response:
    """Every draw: as netCDF for ArviZ, or as a table with `.chain`, `.iteration` and `.draw` for R."""
    if log_likelihood and file_format != "netcdf":
        raise InputError("invalid_field", "Only the netCDF file can hold the log-likelihood.")
    if file_format == "netcdf" and not log_likelihood:
        job = fit.subject.job()
        return await stored_response(fit.caller, fits.draws_key(job), files.draws_head(job.id))
    return await fit.ask_for_file(questions.DRAWS_FILE, files.DrawsExport(format=file_format))


@router.get("/fits/{fit_id}/prior-draws", response_class=Response, responses=NUMBERS_FILE)
async def get_prior_draws(fit: Fitted, file_format: NumbersFormat = "csv") -> Response:
    """As many independent draws from the priors as the fit has, of each parameter whose prior is proper."""
    return await fit.ask_for_file(questions.PRIOR_DRAWS, files.NumbersExport(format=file_format))


@router.get("/fits/{fit_id}/smooth-bases", response_class=Response, responses=NUMBERS_FILE)
async def get_smooth_bases(fit: Fitted, file_format: NumbersFormat = "csv") -> Response:
    """For each coefficient of the smooths, the column that it multiplies on the rows of the fit."""
    return await fit.ask_for_file(questions.SMOOTH_BASES, files.NumbersExport(format=file_format))


@router.post("/fits/{fit_id}/log-likelihood", response_model=LogLikelihood, responses=MAY_TAKE_LONGER)
async def compute_log_likelihood(fit: Fitted, request: LogLikelihoodRequest) -> Response:
    """Each row's log likelihood under each draw, for the fitted rows or new ones."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.LOG_LIKELIHOOD, request)
