"""Every question whose work grows with a fit or a data set. A route asks one, and workers know all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from bayesd.classical.classical import ClassicalRequest, classical
from bayesd.cost import expect_records
from bayesd.data.table import Table
from bayesd.model.preview import preview
from bayesd.model.spec import ModelSpec
from bayesd.platform import dataset_views, files, power, programs, refits
from bayesd.platform.asking import File, FileHead, Question, Request, Subject
from bayesd.platform.queue import jobs
from bayesd.platform.schedules import runs
from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.checks.predictive import (
    BarsRequest,
    StatisticsRequest,
    bars_check,
    density_check,
    statistics_check,
)
from bayesd.posterior.checks.replicates import CheckRequest
from bayesd.posterior.checks.sensitivity import SensitivityRequest, sensitivity
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns, simulations
from bayesd.posterior.comparability import check_comparable, predicted_by
from bayesd.posterior.comparison.comparison import (
    Comparison,
    ComparisonRequest,
    FitsRequest,
    compare,
    compare_fits,
)
from bayesd.posterior.comparison.loo import CriterionRequest, LooRequest, loo, waic
from bayesd.posterior.comparison.validation import RefitRequest, Validation, validated_score
from bayesd.posterior.description import fitted_model
from bayesd.posterior.effects.averages import AveragesRequest, averages
from bayesd.posterior.effects.conditional import ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.effects.smooths import SmoothsRequest, conditional_smooths
from bayesd.posterior.evidence.across_priors import AcrossPriors, AcrossPriorsRequest, across_priors
from bayesd.posterior.evidence.indices import Indices, IndicesRequest, indices
from bayesd.posterior.evidence.marginal_likelihood import BayesFactors, bayes_factors, evidence_of
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import Folding
from bayesd.posterior.grouped import GroupEffectsRequest, group_effects
from bayesd.posterior.hypotheses import Hypotheses, HypothesesRequest, hypotheses
from bayesd.posterior.imputed import ImputedRequest, imputed
from bayesd.posterior.pointwise import LogLikelihoodRequest, log_likelihood
from bayesd.posterior.predictions.memberships import MembershipsRequest, memberships
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.predictions.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from bayesd.posterior.printing import summary_text
from bayesd.posterior.program_fit import AnyFit
from bayesd.posterior.summary import Summary, summary
from bayesd.posterior.variances import VariancesRequest, variances
from bayesd.records import Record
from bayesd.report.contents import FullReportRequest
from bayesd.report.fit_table import TableRequest
from bayesd.schemas.schedules import History, HistoryRequest
from bayesd.stats.estimates import Summarizing

QUESTIONS: dict[str, Question[Any]] = {}

_CHARACTERS_A_PARAMETER = 300


def _question(
    name: str,
    schema: type[Request],
    answer: Callable[[Subject, Request], Record | File],
    *,
    reusable: bool = True,
) -> Question[Request]:
    assert name not in QUESTIONS
    QUESTIONS[name] = Question(name, schema, answer, reusable)
    return QUESTIONS[name]


def _of_fit(name: str, schema: type[Request], answer: Callable[[Fit, Request], Record]) -> Question[Request]:
    return _question(name, schema, lambda subject, request: answer(subject.fit(), request))


def _of_any_fit(
    name: str, schema: type[Request], answer: Callable[[AnyFit, Request], Record]
) -> Question[Request]:
    return _question(name, schema, lambda subject, request: answer(subject.any_fit(), request))


def _of_rows(
    name: str, schema: type[Request], answer: Callable[[Fit, Request, Table | None], Record | File]
) -> Question[Request]:
    """Its third argument is the table of the request's `dataset`, if it names one."""

    def with_table(subject: Subject, request: Request) -> Record | File:
        return answer(subject.fit(), request, subject.table() if subject.version else None)

    return _question(name, schema, with_table)


def _printed_summary(subject: Subject, how: Summarizing) -> File:
    if how == Summarizing():  # as the worker left it, so that no draws are loaded
        stored = jobs.result_of(subject.services.database, subject.job())
        expect_records(len(stored) / _CHARACTERS_A_PARAMETER)
        found = Summary.model_validate_json(stored)
    else:
        found = summary(subject.any_fit(), how)
    return File(summary_text(found).encode(), FileHead(media_type="text/plain"))


def _simulations_file(fit: Fit, request: files.SimulationsExport, table: Table | None) -> File:
    return files.table_file(simulated_columns(fit, request.simulations, table), "simulated", request.format)


def _indices(subject: Subject, request: IndicesRequest) -> Indices:
    return refits.measured(subject, partial(indices, subject.fit(), request))


def _across_priors(subject: Subject, request: AcrossPriorsRequest) -> AcrossPriors:
    return refits.measured(subject, partial(across_priors, subject.fit(), request))


def _hypotheses(subject: Subject, request: HypothesesRequest) -> Hypotheses:
    answer = partial(hypotheses, fit := subject.any_fit(), request)
    return refits.measured(subject, answer) if isinstance(fit, Fit) else answer()


def _bayes_factors(subject: Subject, request: FitsRequest) -> BayesFactors:
    return bayes_factors(request.fits, subject.fit)


def _comparison(subject: Subject, request: ComparisonRequest) -> Comparison:
    check_comparable({name: predicted_by(subject.any_fit(name)) for name in request.fits})
    if request.criterion in ("loo", "waic"):
        return compare_fits(request, subject.any_fit)
    # Each fit's validation is a job of its own, so that one which was asked for before is used again.
    each = [replace(subject, fit_row=subject.job(name)) for name in request.fits]
    parts = [
        KFOLD.job(one, request.folding) if request.criterion == "kfold" else RELOO.job(one, RefitRequest())
        for one in each
    ]
    found = zip(request.fits, subject.results_of(parts, Validation), strict=True)
    return compare({name: validated_score(subject.fit(name), own) for name, own in found}, request.criterion)


def _comparison_plot(subject: Subject, request: files.ComparisonDrawing) -> File:
    return files.draw_comparison(subject, _comparison(subject, request.comparison), request)


def _history(subject: Subject, request: HistoryRequest) -> History:
    return runs.history(subject.services, subject.project_id, request)


def _history_plot(subject: Subject, request: files.HistoryDrawing) -> File:
    return files.draw_history(_history(subject, request.history), request)


DRY_RUN = _question(
    "dry_run", ModelSpec, lambda subject, spec: preview(spec, subject.table(), subject.data2(spec))
)
ROWS = _question("rows", dataset_views.RowRangeRequest, dataset_views.rows)
CROSSTAB = _question("crosstab", dataset_views.CrosstabRequest, dataset_views.cross)
VARIATION = _question("variation", dataset_views.VariationRequest, dataset_views.vary)
DATASET_FILE = _question("dataset_file", files.Export, files.dataset_file)

SUMMARY = _of_any_fit("summary", Summarizing, summary)
PRINTED_SUMMARY = _question("printed_summary", Summarizing, _printed_summary)
DRAWS_FILE = _question("draws_file", files.DrawsExport, files.draws_file)
PRIOR_DRAWS = _question("prior_draws", files.NumbersExport, files.prior_draws_file)
SMOOTH_BASES = _question("smooth_bases", files.NumbersExport, files.smooth_bases_file)
LOG_LIKELIHOOD = _of_rows("log_likelihood", LogLikelihoodRequest, log_likelihood)
PROGRAM = _question("program", programs.ProgramPart, programs.program_file)
FITTED_MODEL = _of_fit("fitted_model", Record, fitted_model)
GROUP_EFFECTS = _of_fit("group_effects", GroupEffectsRequest, group_effects)
IMPUTED = _of_fit("imputed", ImputedRequest, imputed)
HYPOTHESES = _question("hypotheses", HypothesesRequest, _hypotheses)
PREDICTIONS = _of_rows("predictions", PredictionRequest, predictions)
MEMBERSHIPS = _of_rows("memberships", MembershipsRequest, memberships)
RESIDUALS = _of_rows("residuals", ResidualsRequest, residuals)
R2 = _of_rows("r2", R2Request, bayes_r2)
VARIANCES = _of_fit("variances", VariancesRequest, variances)
CONDITIONAL_EFFECTS = _of_fit("conditional_effects", ConditionalEffectsRequest, conditional_effects)
CONDITIONAL_SMOOTHS = _of_fit("conditional_smooths", SmoothsRequest, conditional_smooths)
MARGINAL_MEANS = _of_fit("marginal_means", MarginalMeansRequest, marginal_means)
AVERAGES = _of_rows("averages", AveragesRequest, averages)
CLASSICAL = _of_fit("classical", ClassicalRequest, classical)

LOO = _of_any_fit("loo", LooRequest, loo)
WAIC = _of_any_fit("waic", CriterionRequest, waic)
KFOLD = _question("kfold", Folding, refits.validate)
RELOO = _question("reloo", RefitRequest, refits.validate)
COMPARISON = _question("comparison", ComparisonRequest, _comparison)
INDICES = _question("indices", IndicesRequest, _indices)
MARGINAL_LIKELIHOOD = _of_fit("marginal_likelihood", Record, lambda fit, _: evidence_of(fit))
PRIOR_BAYES_FACTORS = _question("prior_bayes_factors", AcrossPriorsRequest, _across_priors)
BAYES_FACTORS = _question("bayes_factors", FitsRequest, _bayes_factors)

DENSITY_CHECK = _of_fit("density_check", CheckRequest, density_check)
STATISTICS_CHECK = _of_fit("statistics_check", StatisticsRequest, statistics_check)
BARS_CHECK = _of_fit("bars_check", BarsRequest, bars_check)
LOO_PIT = _of_fit("loo_pit", LooPitRequest, loo_pit)
SENSITIVITY = _of_fit("sensitivity", SensitivityRequest, sensitivity)
SIMULATIONS = _of_rows("simulations", SimulationRequest, simulations)
SIMULATIONS_FILE = _of_rows("simulations_file", files.SimulationsExport, _simulations_file)

PLOT = _question("plot", files.FitDrawing, files.draw_fit)
COMPARISON_PLOT = _question("comparison_plot", files.ComparisonDrawing, _comparison_plot)
REPORT = _question("report", FullReportRequest, files.report_file)
FIT_TABLE = _question("fit_table", TableRequest, files.fit_table_file)
POWER_PLOT = _question("power_plot", power.PowerDrawing, power.draw, reusable=False)
HISTORY = _question("history", HistoryRequest, _history, reusable=False)
HISTORY_PLOT = _question("history_plot", files.HistoryDrawing, _history_plot, reusable=False)
