"""Checks of a model against its data and its priors, and data simulated from it."""

from typing import Annotated

from fastapi import Query, Response

from bayesd.data.options import ExportFormat
from bayesd.platform import questions
from bayesd.platform.files import SimulationsExport
from bayesd.posterior.checks.loo_pit import LooPit, LooPitRequest
from bayesd.posterior.checks.predictive import (
    BarsCheck,
    BarsRequest,
    DensityCheck,
    StatisticsCheck,
    StatisticsRequest,
)
from bayesd.posterior.checks.replicates import CheckRequest
from bayesd.posterior.checks.sensitivity import Sensitivity, SensitivityRequest
from bayesd.posterior.checks.simulation import SimulationRequest, Simulations
from bayesd_api.fitted import Fitted
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routes.datasets import TABLE_FILE
from bayesd_api.routing import api_router

router = api_router("Checks")


@router.post("/fits/{fit_id}/checks/density", response_model=DensityCheck, responses=MAY_TAKE_LONGER)
async def check_density(fit: Fitted, request: CheckRequest) -> Response:
    """The density of the response, and of data sets replicated from the posterior or the priors."""
    return await fit.ask(questions.DENSITY_CHECK, request)


@router.post("/fits/{fit_id}/checks/statistics", response_model=StatisticsCheck, responses=MAY_TAKE_LONGER)
async def check_statistics(fit: Fitted, request: StatisticsRequest) -> Response:
    """Statistics of the response, against their distribution over replicated data sets."""
    return await fit.ask(questions.STATISTICS_CHECK, request)


@router.post("/fits/{fit_id}/checks/bars", response_model=BarsCheck, responses=MAY_TAKE_LONGER)
async def check_bars(fit: Fitted, request: BarsRequest) -> Response:
    """How often each count or category occurs, against replicated data sets."""
    return await fit.ask(questions.BARS_CHECK, request)


@router.post("/fits/{fit_id}/checks/loo-pit", response_model=LooPit, responses=MAY_TAKE_LONGER)
async def check_loo_pit(fit: Fitted, request: LooPitRequest) -> Response:
    """Whether the predictions for left-out rows are calibrated."""
    return await fit.ask(questions.LOO_PIT, request)


@router.post("/fits/{fit_id}/checks/sensitivity", response_model=Sensitivity, responses=MAY_TAKE_LONGER)
async def check_sensitivity(fit: Fitted, request: SensitivityRequest) -> Response:
    """How much each estimate depends on the priors and on the likelihood, by power-scaling."""
    return await fit.ask(questions.SENSITIVITY, request)


@router.post("/fits/{fit_id}/simulations", response_model=Simulations, responses=MAY_TAKE_LONGER)
async def simulate(fit: Fitted, request: SimulationRequest) -> Response:
    """Data sets simulated from the posterior or the priors, with the parameters that made each."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.SIMULATIONS, request)


@router.post("/fits/{fit_id}/simulations/export", response_class=Response, responses=TABLE_FILE)
async def export_simulations(
    fit: Fitted,
    request: SimulationRequest,
    file_format: Annotated[ExportFormat, Query(alias="format")] = "csv",
) -> Response:
    """The same data sets with all their columns, as one file that can be uploaded and fitted."""
    asker = await fit.about_dataset(request.dataset, request.version)
    export = SimulationsExport(simulations=request, format=file_format)
    return await asker.ask_for_file(questions.SIMULATIONS_FILE, export)
