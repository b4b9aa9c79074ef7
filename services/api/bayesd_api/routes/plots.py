"""Plots and the report: results as files to look at."""

from typing import Annotated

from fastapi import Body, Depends, Query, Response

from bayesd.platform import files, questions
from bayesd.plots.averages import AveragesPlot
from bayesd.plots.rendering import MEDIA_TYPES, PlotFormat
from bayesd.posterior.comparison.comparison import ComparisonRequest
from bayesd.report.contents import FullReportRequest, ReportRequest
from bayesd.report.fit_table import TableRequest
from bayesd.schemas.resources import Name
from bayesd_api.fitted import Asking, Fitted
from bayesd_api.lookups import look_up
from bayesd_api.routes.schedules import ChosenHistory
from bayesd_api.routing import api_router, file_of

router = api_router("Plots and reports")


async def _drawing(
    plot_format: Annotated[
        PlotFormat, Query(alias="format", description="`json` is the Vega-Lite specification.")
    ] = "svg",
    width: Annotated[
        int | None,
        Query(ge=240, le=4000, description="Lays it out for about so many pixels, and not for a paper."),
    ] = None,
) -> files.Drawing:
    return files.Drawing(format=plot_format, width=width)


Drawing = Annotated[files.Drawing, Depends(_drawing)]
Labels = Annotated[tuple[Name, ...], Query(alias="label", description="What to call each fit, in order.")]
FitPlot = Annotated[files.FitPlot, Body(discriminator="plot", title="FitPlot", examples=[{"plot": "trace"}])]

_PLOT = file_of(*MEDIA_TYPES.values())
_REPORT, _TABLE = (
    file_of(*(kind for kind, _ in each.values())) for each in (files.REPORT_FILES, files.TABLE_FILES)
)


@router.post("/fits/{fit_id}/plots", response_class=Response, responses=_PLOT)
async def plot_fit(fit: Fitted, request: FitPlot, how: Drawing) -> Response:
    """Draw a fit's parameters, chains, effects or checks."""
    if isinstance(request, AveragesPlot):
        fit = await fit.about_dataset(request.dataset, request.version)
    return await fit.ask_for_file(questions.PLOT, files.FitDrawing(plot=request, **dict(how)))


@router.post("/comparisons/plot", response_class=Response, responses=_PLOT)
async def plot_comparison(
    request: ComparisonRequest, asker: Asking, how: Drawing, labels: Labels = ()
) -> Response:
    """Draw each fit's difference in elpd from the best."""
    drawing = files.ComparisonDrawing(comparison=request, labels=labels, **dict(how))
    return await (await asker.about_fits(request.fits)).ask_for_file(questions.COMPARISON_PLOT, drawing)


@router.get("/schedules/{schedule_id}/history/plot", response_class=Response, responses=_PLOT)
async def plot_history(history: ChosenHistory, asker: Asking, how: Drawing) -> Response:
    """Draw each estimate across a schedule's runs."""
    drawing = files.HistoryDrawing(history=history, **dict(how))
    return await asker.ask_for_file(questions.HISTORY_PLOT, drawing)


@router.get("/fits/{fit_id}/report", response_class=Response, responses=_REPORT)
async def get_report(fit: Fitted, request: Annotated[ReportRequest, Query()]) -> Response:
    """One file that works offline: model, priors, estimates, diagnostics, plots and a paragraph to cite."""
    return await fit.ask_for_file(questions.REPORT, FullReportRequest.model_validate(dict(request)))


@router.post("/fits/{fit_id}/report", response_class=Response, responses=_REPORT)
async def write_report(fit: Fitted, request: FullReportRequest) -> Response:
    """The same report, which can also hold averages and marginal means."""
    for dataset in request.datasets:
        fit = await fit.about_dataset(*dataset)
    return await fit.ask_for_file(questions.REPORT, request)


@router.post("/tables", response_class=Response, responses=_TABLE)
async def write_table(request: TableRequest, asker: Asking) -> Response:
    """One or several fits side by side, as a table for a paper."""
    asker = await asker.about_fits(request.fits)
    if not request.labels:  # they are part of the question, so that a stored answer does not outlive a name
        names = await look_up(lambda: tuple(asker.subject.job(each).name or "" for each in request.fits))
        request = request.model_copy(update={"labels": names})
    return await asker.ask_for_file(questions.FIT_TABLE, request)
