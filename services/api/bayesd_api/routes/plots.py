"""Plots and the report: results as files to look at."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, TypeVar

import anyio
from fastapi import Body, Depends, Query, Response
from fastapi.concurrency import run_in_threadpool

from bayesd.platform import fits
from bayesd.platform.refusals import UnavailableError
from bayesd.platform.tables import JobRow
from bayesd.plots.catalog import PlotOfDraws, parameter_plot, plot_of_draws
from bayesd.plots.chart import Chart
from bayesd.plots.checks import LooPitPlot, loo_pit_plot
from bayesd.plots.history import history_plot
from bayesd.plots.parameters import ParameterPlot
from bayesd.plots.rendering import MEDIA_TYPES, PlotFormat, render
from bayesd.plots.validation import ParetoPlot, comparison_plot, pareto_plot
from bayesd.posterior.checks.loo_pit import LooPit, loo_pit
from bayesd.posterior.comparison import Comparison, ComparisonRequest
from bayesd.posterior.loo import CriterionRequest, Loo
from bayesd.records import Record
from bayesd.report.contents import Provenance, ReportRequest, report
from bayesd.schemas.schedules import History
from bayesd_api.caller import Reader
from bayesd_api.fitted import FinishedFit, Fitted
from bayesd_api.routes.datasets import get_dataset
from bayesd_api.routes.results import compare, get_loo
from bayesd_api.routes.schedules import get_history
from bayesd_api.routing import api_router, file_of
from bayesd_api.waiting import Wait, Waiting

MAX_JOB_SECONDS = 600
"""A file has no `Location` to be fetched from, so its request waits for any job behind it."""

router = api_router("Plots and reports")

Value = TypeVar("Value")
Result = TypeVar("Result", bound=Record)
Format = Annotated[PlotFormat, Query(alias="format", description="`json` is the Vega-Lite specification.")]
FitPlot = Annotated[
    PlotOfDraws | ParetoPlot | LooPitPlot,
    Body(discriminator="plot", title="FitPlot", examples=[{"plot": "trace"}]),
]

_REPORT_FILES = {"html": ("text/html", "html"), "markdown": ("text/markdown", "md")}
# Plots are drawn one at a time, and those that wait their turn must not use up the analysts' threads.
_DRAWERS = anyio.CapacityLimiter(2)
_PLOT = file_of(*MEDIA_TYPES.values())


@router.post("/fits/{fit_id}/plots", response_class=Response, responses=_PLOT)
async def plot_fit(fit: Fitted, request: FitPlot, plot_format: Format = "svg") -> Response:
    """Draw a fit's parameters, chains, effects or checks."""
    match request:
        case ParameterPlot():
            return await _drawn(lambda: parameter_plot(fit.load_any(), request), plot_format)
        case ParetoPlot():
            loo = await _loo(fit)
            return await _drawn(lambda: pareto_plot(loo), plot_format)
        case LooPitPlot():
            found = await _settled(await _patient(fit).ask(loo_pit, request, by_row=True), LooPit)
            return await _drawn(lambda: loo_pit_plot(found), plot_format)
        case _:
            return await _drawn(lambda: plot_of_draws(fit.load(), request), plot_format)


@router.post("/comparisons/plot", response_class=Response, responses=_PLOT)
async def plot_comparison(
    request: ComparisonRequest, caller: Reader, wait: Wait, plot_format: Format = "svg"
) -> Response:
    """Draw each fit's difference in elpd from the best."""
    found = await _settled(await compare(request, caller, _longer(wait)), Comparison)
    return await _drawn(
        lambda: comparison_plot(found, {name: caller.find(JobRow, name).name for name in request.fits}),
        plot_format,
    )


@router.get("/schedules/{schedule_id}/history/plot", response_class=Response, responses=_PLOT)
async def plot_history(
    history: Annotated[History, Depends(get_history)], plot_format: Format = "svg"
) -> Response:
    """Draw each estimate across a schedule's runs."""
    return await _drawn(lambda: history_plot(history), plot_format)


@router.get(
    "/fits/{fit_id}/report",
    response_class=Response,
    responses=file_of(*(kind for kind, _ in _REPORT_FILES.values())),
)
async def get_report(fit: Fitted, request: Annotated[ReportRequest, Query()]) -> Response:
    """One file that works offline: model, priors, estimates, diagnostics, plots and a paragraph to cite."""
    fits.require_formula(fit.job)
    job = fits.describe_fit(fit.job)
    assert job.model is not None
    origin = Provenance(job, await run_in_threadpool(get_dataset, str(job.dataset), fit.caller, job.version))
    loo = None if job.model.prior_only else await _loo(fit)
    text = await _draw(lambda: report(fit.load(), request, origin, loo))
    media_type, extension = _REPORT_FILES[request.format]
    headers = {"Content-Disposition": f'attachment; filename="{job.id}.{extension}"'}
    return Response(text, headers=headers, media_type=media_type)


async def _loo(fit: FinishedFit) -> Loo:
    return await _settled(await get_loo(_patient(fit), CriterionRequest(pointwise=True)), Loo)


def _patient(fit: FinishedFit) -> FinishedFit:
    return replace(fit, wait=_longer(fit.wait))


def _longer(wait: Waiting) -> Waiting:
    return replace(wait, seconds=MAX_JOB_SECONDS, since=time.monotonic())


async def _settled(response: Response, result: type[Result]) -> Result:
    if response.status_code != 200:
        hint = "Ask again later: the work goes on."
        raise UnavailableError("analysis_not_finished", "The cross-validation is not done yet.", hint=hint)
    return await _draw(lambda: result.model_validate_json(bytes(response.body)))


async def _draw(work: Callable[[], Value]) -> Value:
    return await anyio.to_thread.run_sync(work, limiter=_DRAWERS)


async def _drawn(chart: Callable[[], Chart], plot_format: PlotFormat) -> Response:
    content = await _draw(lambda: render(chart().spec(), plot_format))
    return Response(content, media_type=MEDIA_TYPES[plot_format])
