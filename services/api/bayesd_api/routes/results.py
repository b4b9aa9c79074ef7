"""The results of a fit: its summary, hypotheses, predictions, effects and comparisons."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse

from bayesd.platform import datasets, fits, jobs
from bayesd.platform.tables import VersionRow
from bayesd.posterior.comparability import Predicted, check_comparable, predicted_by
from bayesd.posterior.comparison import Comparison, ComparisonRequest, compare_fits
from bayesd.posterior.conditional import ConditionalEffects, ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.grouped import GroupEffects, GroupEffectsRequest, group_effects
from bayesd.posterior.hypotheses import Hypotheses, HypothesesRequest, hypotheses
from bayesd.posterior.loo import CriterionRequest, Loo, Waic, loo, waic
from bayesd.posterior.marginal import MarginalMeans, MarginalMeansRequest, marginal_means
from bayesd.posterior.predictions import ChosenRows, PredictionRequest, Predictions, RowsRequest, predictions
from bayesd.posterior.printing import summary_text
from bayesd.posterior.residuals import BayesR2, R2Request, Residuals, ResidualsRequest, bayes_r2, residuals
from bayesd.posterior.smooths import ConditionalSmooths, SmoothsRequest, conditional_smooths
from bayesd.posterior.summary import Summary, summary
from bayesd.records import Record
from bayesd.stats.estimates import Summarizing
from bayesd_api.caller import Reader
from bayesd_api.fitted import CELLS_PER_SECOND, MOST_CELLS_IN_API, FinishedFit, Fitted, compute, find_fitted
from bayesd_api.routes.validation import compare_by_refits
from bayesd_api.routing import api_router
from bayesd_api.waiting import MAY_TAKE_LONGER, Wait, json_response

router = api_router("Results")


@router.get("/fits/{fit_id}/summary", response_model=Summary)
async def get_summary(fit: Fitted, how: Annotated[Summarizing, Query()]) -> Response:
    """What brms's `summary()` holds, with the verdict on the fit."""
    return await (fit.stored_summary() if how == Summarizing() else fit.ask_any(summary, how))


@router.get("/fits/{fit_id}/summary.txt", response_class=PlainTextResponse)
async def get_summary_text(fit: Fitted, how: Annotated[Summarizing, Query()]) -> str:
    """The summary as brms prints it."""
    body = bytes((await get_summary(fit, how)).body)
    return await compute(lambda: summary_text(Summary.model_validate_json(body)))


@router.get("/fits/{fit_id}/group-effects", response_model=GroupEffects)
async def get_group_effects(fit: Fitted, request: Annotated[GroupEffectsRequest, Query()]) -> Response:
    """Each level's deviations (brms's `ranef`) or its own coefficients (`coef`)."""
    return await fit.ask(group_effects, request)


@router.post("/fits/{fit_id}/hypotheses", response_model=Hypotheses)
async def evaluate_hypotheses(fit: Fitted, request: HypothesesRequest) -> Response:
    """Test `a > b`, `a = 0`, `-1 < a < 1` or `a < 0 | b < 0`, or estimate any function of the parameters."""
    return await fit.ask_any(hypotheses, request)


@router.post("/fits/{fit_id}/predictions", response_model=Predictions, responses=MAY_TAKE_LONGER)
async def predict(fit: Fitted, request: PredictionRequest) -> Response:
    """Expected values, new responses or linear predictors, for the fitted rows, new rows or a grid."""
    if request.grid is not None:
        return await fit.ask(predictions, request, by_row=True, rows=request.grid_rows)
    return await ask_about_rows(fit, predictions, request)


@router.post("/fits/{fit_id}/residuals", response_model=Residuals, responses=MAY_TAKE_LONGER)
async def compute_residuals(fit: Fitted, request: ResidualsRequest) -> Response:
    """The response minus its predictions, for the fitted rows or new ones."""
    return await ask_about_rows(fit, residuals, request)


@router.post("/fits/{fit_id}/r2", response_model=BayesR2, responses=MAY_TAKE_LONGER)
async def compute_r2(fit: Fitted, request: R2Request) -> Response:
    """Bayesian R², from residuals as in brms."""
    return await ask_about_rows(fit, bayes_r2, request)


@router.post("/fits/{fit_id}/conditional-effects", response_model=ConditionalEffects)
async def compute_conditional_effects(fit: Fitted, request: ConditionalEffectsRequest) -> Response:
    """Predictions along each predictor with the others held fixed, and draws of those lines."""
    return await fit.ask(conditional_effects, request)


@router.post("/fits/{fit_id}/conditional-smooths", response_model=ConditionalSmooths)
async def compute_conditional_smooths(fit: Fitted, request: SmoothsRequest) -> Response:
    """What each term `s()` or `t2()` adds to its linear predictor, as a curve or a surface."""
    return await fit.ask(conditional_smooths, request)


@router.post("/fits/{fit_id}/marginal-means", response_model=MarginalMeans)
async def compute_marginal_means(fit: Fitted, request: MarginalMeansRequest) -> Response:
    """Means or slopes by condition, averaged over the other factors, and contrasts between them."""
    return await fit.ask(marginal_means, request)


@router.get("/fits/{fit_id}/loo", response_model=Loo, responses=MAY_TAKE_LONGER)
async def get_loo(fit: Fitted, request: Annotated[CriterionRequest, Query()]) -> Response:
    """Leave-one-out cross-validation by Pareto-smoothed importance sampling."""
    return await fit.ask_any(loo, request, by_row=True)


@router.get("/fits/{fit_id}/waic", response_model=Waic, responses=MAY_TAKE_LONGER)
async def get_waic(fit: Fitted, request: Annotated[CriterionRequest, Query()]) -> Response:
    """The widely applicable information criterion."""
    return await fit.ask_any(waic, request, by_row=True)


@router.post("/comparisons", response_model=Comparison, responses=MAY_TAKE_LONGER)
async def compare(request: ComparisonRequest, caller: Reader, wait: Wait) -> Response:
    """Rank fits of the same rows and response by how well they predict, with stacking weights."""
    found = {name: await find_fitted(caller, wait, name) for name in request.fits}
    sizes, predicted = zip(*[await compute(partial(_extent, fit)) for fit in found.values()], strict=True)
    check_comparable(dict(zip(found, predicted, strict=True)))
    if request.criterion in ("kfold", "reloo"):
        return await compare_by_refits(found, request)
    cells = sum(sizes)
    if cells > MOST_CELLS_IN_API:
        first, cost = found[request.fits[0]], jobs.Cost(seconds=cells / CELLS_PER_SECOND)
        return await first.answer_by_job(
            jobs.NewJob(fits.COMPARISON, request, cost, owner_id=first.job.id, reuse="")
        )
    ranked = await compute(partial(compare_fits, request, lambda name: found[name].load_any()))
    return json_response(ranked.model_dump_json())


def _extent(fit: FinishedFit) -> tuple[int, Predicted]:
    """Its draws times rows, and what it predicts."""
    predicted = predicted_by(loaded := fit.load_any())
    return loaded.size * len(predicted.rows), predicted


async def ask_about_rows(fit: FinishedFit, question: Callable[..., Record], request: RowsRequest) -> Response:
    """For a question that takes the table of the request's `dataset` as its third argument."""
    version = await run_in_threadpool(version_asked, fit, request)
    rows = version.rows if version else len(request.rows or ())
    return await fit.ask(question, request, by_row=True, rows=rows, dataset=version)


def version_asked(fit: FinishedFit, request: ChosenRows) -> VersionRow | None:
    if request.dataset is None:
        return None
    with fit.caller.services.database.read() as session:
        return datasets.find_version(session, fit.caller.project_id, request.dataset, request.version)
