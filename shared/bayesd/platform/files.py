"""Answers that are files: tables, draws, plots and the report."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bayesd.arrays import Floats
from bayesd.cost import expect, expect_cells, expect_numbers, expect_records
from bayesd.data.options import MEDIA_TYPES, ExportFormat
from bayesd.data.table import Column, Factor
from bayesd.errors import LimitError
from bayesd.model.latent.latent import SPAN
from bayesd.model.parameters.parameters import log_prior
from bayesd.platform import dataset_views, fits, refits
from bayesd.platform.asking import File, FileHead, Subject
from bayesd.platform.storage import netcdf
from bayesd.plots import rendering
from bayesd.plots.averages import (
    AveragesPlot,
    MeansPlot,
    VariancesPlot,
    averages_plot,
    means_plot,
    variances_plot,
)
from bayesd.plots.catalog import PlotOfDraws, parameter_plot, plot_of_draws
from bayesd.plots.chart import Chart
from bayesd.plots.checks import LooPitPlot, loo_pit_plot
from bayesd.plots.evidence import AcrossPriorsPlot, across_priors_plot
from bayesd.plots.history import history_plot
from bayesd.plots.parameters import ParameterPlot
from bayesd.plots.rendering import PlotFormat
from bayesd.plots.validation import ParetoPlot, comparison_plot, pareto_plot
from bayesd.posterior.checks.loo_pit import loo_pit
from bayesd.posterior.checks.simulation import SimulationRequest
from bayesd.posterior.comparison.comparison import Comparison, ComparisonRequest
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.effects.averages import averages
from bayesd.posterior.effects.marginal import marginal_means
from bayesd.posterior.evidence.across_priors import across_priors
from bayesd.posterior.fit import Fit
from bayesd.posterior.hypotheses import hypotheses
from bayesd.posterior.imputed import unknowns_of
from bayesd.posterior.names import effect_name
from bayesd.posterior.pointwise import smooth_bases
from bayesd.posterior.prior_draws import prior_draws
from bayesd.posterior.processes import standard_draws
from bayesd.posterior.program_fit import AnyFit, ProgramFit, elements
from bayesd.posterior.variances import variances
from bayesd.records import Record
from bayesd.report.asked import asked_blocks, hypotheses_asked
from bayesd.report.contents import FullReportRequest, Provenance, report
from bayesd.report.fit_table import TableRequest, fit_table
from bayesd.schemas.schedules import History, HistoryRequest
from bayesd.terms.kernels import ProcessKernel

MAX_LOG_LIKELIHOOD_CELLS = 50_000_000
NETCDF = "application/x-netcdf"
BINARY = "application/octet-stream"
REPORT_FILES = {"html": ("text/html", "html"), "markdown": ("text/markdown", "md")}
TABLE_FILES = {**REPORT_FILES, "latex": ("text/x-tex", "tex")}

FitPlot = PlotOfDraws | ParetoPlot | LooPitPlot | AveragesPlot | MeansPlot | VariancesPlot | AcrossPriorsPlot
NumbersFormat = Literal["csv", "parquet", "binary"]
DrawsFormat = Literal["netcdf", "csv", "parquet", "binary"]

_CHARACTERS_A_NUMBER = 20
_STAN_NAMES = {
    "acceptance_rate": "accept_stat__",
    "step_size": "stepsize__",
    "tree_depth": "treedepth__",
    "n_steps": "n_leapfrog__",
    "diverging": "divergent__",
    "energy": "energy__",
}
_POINTWISE = CriterionRequest(pointwise=True)


class Export(Record):
    format: ExportFormat


class SimulationsExport(Export):
    simulations: SimulationRequest


class NumbersExport(Record):
    format: NumbersFormat


class DrawsExport(Record):
    format: DrawsFormat
    """netCDF is with the log-likelihood: without it, the stored file is the answer."""


class Drawing(Record):
    format: PlotFormat
    width: int | None = None


class FitDrawing(Drawing):
    plot: Annotated[FitPlot, Field(discriminator="plot")]


class ComparisonDrawing(Drawing):
    comparison: ComparisonRequest
    labels: tuple[str, ...] = ()


class HistoryDrawing(Drawing):
    history: HistoryRequest


def dataset_file(subject: Subject, request: Export) -> File:
    table = subject.table()
    expect_numbers(table.rows * len(table.columns))
    return table_file(table.columns, "data", request.format)


def table_file(columns: Mapping[str, Column | NDArray[Any]], name: str, file_format: ExportFormat) -> File:
    from bayesd.data.export import export  # Arrow is slow to import

    expect_records(len(columns))
    for column in columns.values():
        rows = len(column if isinstance(column, np.ndarray) else column.missing)
        width = max(map(len, column.levels), default=0) if isinstance(column, Factor) else 0
        expect_cells(3 * rows)
        expect(megabytes=2 * rows * max(width, _CHARACTERS_A_NUMBER) / 2**20)  # in cells, and in lines
    head = FileHead(media_type=MEDIA_TYPES[file_format], filename=f"{name}.{file_format}")
    return File(export(columns, file_format), head)


def numbers_file(columns: Mapping[str, NDArray[Any]], name: str, file_format: NumbersFormat) -> File:
    """`binary` needs no library to be read at speed: a line of JSON, and then each column's doubles."""
    if file_format != "binary":
        return table_file(columns, name, file_format)
    rows = len(next(iter(columns.values())))
    expect_numbers(2 * rows * len(columns))
    head = json.dumps({"rows": rows, "columns": list(columns)}) + "\n"
    content = b"".join([head.encode(), *(np.asarray(each, "<f8").tobytes() for each in columns.values())])
    return File(content, FileHead(media_type=BINARY, filename=f"{name}.bin"))


def prior_draws_file(subject: Subject, request: NumbersExport) -> File:
    fit = subject.fit()
    drawn = prior_draws(fit.plan, fit.size, seed=0).parameters
    proper = {name: each[0] for name, each in drawn.items() if not np.isnan(each).any()}
    return numbers_file({".draw": np.arange(fit.size) + 1, **proper}, "prior-draws", request.format)


def smooth_bases_file(subject: Subject, request: NumbersExport) -> File:
    return numbers_file(smooth_bases(subject.fit()), "smooth-bases", request.format)


def draws_head(fit_id: str) -> FileHead:
    return FileHead(media_type=NETCDF, filename=f"{fit_id}.nc")


def draws_file(subject: Subject, request: DrawsExport) -> File:
    fit, fit_id = subject.any_fit(), subject.job().id
    if request.format != "netcdf":
        columns = _draws_columns(fit)
        if request.format == "binary":
            columns |= {name: fit.draws.sample_stats[own].reshape(-1) for own, name in _STAN_NAMES.items()}
        if request.format == "binary" and isinstance(fit, Fit):
            columns["lprior"] = np.broadcast_to(log_prior(fit.plan, fit.values), fit.size)
        return numbers_file(columns, fit_id, request.format)
    expect(megabytes=2 * subject.services.objects.size(fits.draws_key(subject.job())) / 2**20)
    if isinstance(fit, Fit):
        return File(bytes(netcdf.dump_fit(fit, _log_likelihood(fit))), draws_head(fit_id))
    fit.require_log_lik()
    return File(bytes(netcdf.dump_program_fit(fit)), draws_head(fit_id))


def draw_fit(subject: Subject, request: FitDrawing) -> File:
    match plot := request.plot:
        case ParameterPlot():
            chart = parameter_plot(subject.any_fit(), plot)
        case ParetoPlot():
            chart = pareto_plot(loo(subject.any_fit(), _POINTWISE))
        case LooPitPlot():
            chart = loo_pit_plot(loo_pit(subject.fit(), plot))
        case AveragesPlot():
            chart = averages_plot(averages(subject.fit(), plot, subject.table() if subject.version else None))
        case MeansPlot():
            chart = means_plot(marginal_means(subject.fit(), plot))
        case VariancesPlot():
            chart = variances_plot(variances(subject.fit(), plot))
        case AcrossPriorsPlot():
            chart = across_priors_plot(refits.measured(subject, partial(across_priors, subject.fit(), plot)))
        case _:
            chart = plot_of_draws(subject.fit(), plot)
    return drawn(chart, request)


def draw_comparison(subject: Subject, comparison: Comparison, request: ComparisonDrawing) -> File:
    names = {row.fit: subject.job(row.fit).name for row in comparison.results}
    names |= zip(request.comparison.fits, request.labels, strict=False)
    return drawn(comparison_plot(comparison, names), request)


def draw_history(history: History, request: Drawing) -> File:
    return drawn(history_plot(history), request)


def report_file(subject: Subject, request: FullReportRequest) -> File:
    fit, job = subject.fit(), fits.describe_fit(subject.job())
    data = dataset_views.describe(subject.services, subject.project_id, str(job.dataset), job.version)
    claims = hypotheses_asked(request)
    tested = refits.measured(subject, partial(hypotheses, fit, claims)) if claims else None
    asked = list(asked_blocks(fit, request, tested, subject.table() if subject.version else None))
    text = report(
        fit,
        request,
        Provenance(job, data),
        None if fit.plan.prior_only or fit.plan.imputations else loo(fit, _POINTWISE),
        asked,
    )
    media_type, extension = REPORT_FILES[request.format]
    return File(text.encode(), FileHead(media_type=media_type, filename=f"{job.id}.{extension}"))


def fit_table_file(subject: Subject, request: TableRequest) -> File:
    text = fit_table(request, map(subject.any_fit, request.fits))
    media_type, extension = TABLE_FILES[request.format]
    return File(text.encode(), FileHead(media_type=media_type, filename=f"table.{extension}"))


def drawn(chart: Chart, drawing: Drawing) -> File:
    head = FileHead(media_type=rendering.MEDIA_TYPES[drawing.format])
    return File(rendering.render(chart.spec(drawing.width), drawing.format, drawing.width), head)


def _draws_columns(fit: AnyFit) -> dict[str, NDArray[Any]]:
    chain, iteration = np.divmod(np.arange(fit.size), fit.draws.shape[1])
    columns = {
        ".chain": chain + 1,
        ".iteration": iteration + 1,
        ".draw": np.arange(fit.size) + 1,
        **{name: values for name, values in fit.values.items() if not name.startswith(SPAN)},
    }
    if isinstance(fit, ProgramFit):
        expect_numbers(sum(each.size for each in fit.variables.values()))
        columns |= {
            name: draws.reshape(-1) for name, draws in elements(fit.variables).items() if name not in columns
        }
    else:
        columns |= _group_effects(fit)
        for each in unknowns_of(fit):
            columns |= zip(each.names, each.draws().T, strict=True)
    return columns | {"lp__": fit.draws.sample_stats["lp"].reshape(-1)}


def _group_effects(fit: Fit) -> dict[str, Floats]:
    columns: dict[str, Floats] = {}
    for at, (term, effects) in enumerate(zip(fit.plan.groups, fit.effects, strict=True)):
        if term.smooth and term.structure:
            used = term.series.used if term.series else slice(None)
            vector = term.group, effects.reshape(-1, fit.size)[used].T
            stem, values = standard_draws(fit, at, term) if isinstance(term.kernel, ProcessKernel) else vector
            columns |= {f"{stem}[{number}]": each for number, each in enumerate(values.T, 1)}
            continue
        for position, column in enumerate(() if term.latent else term.columns):
            for level, draws in zip(term.levels, effects[:, position], strict=True):
                of_smooth = f"{term.stem(column)}[{column.coefficient}]"
                columns[of_smooth if term.smooth else effect_name(term, level, column)] = draws
    return columns


def _log_likelihood(fit: Fit) -> Floats:
    """(chains, draws, rows)."""
    if (cells := fit.size * fit.plan.rows.used) > MAX_LOG_LIKELIHOOD_CELLS:
        raise LimitError(
            "too_many_values",
            f"The log-likelihood has over {MAX_LOG_LIKELIHOOD_CELLS:,} values (draws × rows).",
            hint="Ask the service for the fit's LOO, which it works out a few rows at a time.",
        )
    expect_numbers(3 * cells)  # as an array, in the file, and in the file's bytes
    whole = np.empty((fit.size, fit.frame.size))
    for block in fit.blocks():
        whole[:, block.rows] = block.log_likelihood()
    return whole.reshape(*fit.draws.shape, -1)
