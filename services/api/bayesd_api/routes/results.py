"""The results of a fit: its summary, hypotheses, predictions, effects and comparisons."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import PlainTextResponse

from bayesd.classical.classical import Classical, ClassicalRequest
from bayesd.platform import questions
from bayesd.platform.queue import jobs
from bayesd.posterior.comparison.comparison import Comparison, ComparisonRequest
from bayesd.posterior.comparison.loo import CriterionRequest, Loo, LooRequest, Waic
from bayesd.posterior.effects.averages import Averages, AveragesRequest
from bayesd.posterior.effects.conditional import ConditionalEffects, ConditionalEffectsRequest
from bayesd.posterior.effects.marginal import MarginalMeans, MarginalMeansRequest
from bayesd.posterior.effects.smooths import ConditionalSmooths, SmoothsRequest
from bayesd.posterior.grouped import GroupEffects, GroupEffectsRequest
from bayesd.posterior.hypotheses import Hypotheses, HypothesesRequest
from bayesd.posterior.imputed import Imputed, ImputedRequest
from bayesd.posterior.predictions.memberships import Memberships, MembershipsRequest
from bayesd.posterior.predictions.predictions import PredictionRequest, Predictions
from bayesd.posterior.predictions.residuals import BayesR2, R2Request, Residuals, ResidualsRequest
from bayesd.posterior.summary import Summary
from bayesd.posterior.variances import Variances, VariancesRequest
from bayesd.stats.estimates import Summarizing
from bayesd_api.fitted import Asking, Fitted
from bayesd_api.lookups import look_up
from bayesd_api.responses import MAY_TAKE_LONGER, json_response
from bayesd_api.routing import api_router

router = api_router("Results")


@router.get("/fits/{fit_id}/summary", response_model=Summary, responses=MAY_TAKE_LONGER)
async def get_summary(fit: Fitted, how: Annotated[Summarizing, Query()]) -> Response:
    """What brms's `summary()` holds, with the verdict on the fit."""
    if how == Summarizing():  # as the worker left it, so that no draws are loaded
        return json_response(await look_up(jobs.result_of, fit.caller.services.database, fit.subject.job()))
    return await fit.ask(questions.SUMMARY, how)


@router.get("/fits/{fit_id}/summary.txt", response_class=PlainTextResponse, responses=MAY_TAKE_LONGER)
async def get_summary_text(fit: Fitted, how: Annotated[Summarizing, Query()]) -> Response:
    """The summary as brms prints it."""
    return await fit.ask_for_file(questions.PRINTED_SUMMARY, how)


@router.get("/fits/{fit_id}/group-effects", response_model=GroupEffects, responses=MAY_TAKE_LONGER)
async def get_group_effects(fit: Fitted, request: Annotated[GroupEffectsRequest, Query()]) -> Response:
    """Each level's deviations (brms's `ranef`) or its own coefficients (`coef`)."""
    return await fit.ask(questions.GROUP_EFFECTS, request)


@router.get("/fits/{fit_id}/classical", response_model=Classical, responses=MAY_TAKE_LONGER)
async def get_classical_fit(fit: Fitted, request: Annotated[ClassicalRequest, Query()]) -> Response:
    """The same formula and rows by maximum likelihood, as R's `lm`, `glm`, `lmer` and `glmer` give them."""
    return await fit.ask(questions.CLASSICAL, request)


@router.get("/fits/{fit_id}/imputed", response_model=Imputed, responses=MAY_TAKE_LONGER)
async def get_imputed(fit: Fitted, request: Annotated[ImputedRequest, Query()]) -> Response:
    """The missing values of `mi()`, and the true values behind the measurements of `me()` and `mi(se)`."""
    return await fit.ask(questions.IMPUTED, request)


@router.post("/fits/{fit_id}/hypotheses", response_model=Hypotheses, responses=MAY_TAKE_LONGER)
async def evaluate_hypotheses(fit: Fitted, request: HypothesesRequest) -> Response:
    """Test `a > b`, `a = 0`, `-1 < a < 1` or `a < 0 | b < 0`, or estimate any function of the parameters."""
    return await fit.ask(questions.HYPOTHESES, request)


@router.post("/fits/{fit_id}/predictions", response_model=Predictions, responses=MAY_TAKE_LONGER)
async def predict(fit: Fitted, request: PredictionRequest) -> Response:
    """Expected values, new responses or linear predictors, for the fitted rows, new rows or a grid."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.PREDICTIONS, request)


@router.post("/fits/{fit_id}/residuals", response_model=Residuals, responses=MAY_TAKE_LONGER)
async def compute_residuals(fit: Fitted, request: ResidualsRequest) -> Response:
    """The response minus its predictions, for the fitted rows or new ones."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.RESIDUALS, request)


@router.post("/fits/{fit_id}/memberships", response_model=Memberships, responses=MAY_TAKE_LONGER)
async def compute_memberships(fit: Fitted, request: MembershipsRequest) -> Response:
    """In a mixture, the probability that each row came from each component: brms's `pp_mixture()`."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.MEMBERSHIPS, request)


@router.post("/fits/{fit_id}/r2", response_model=BayesR2, responses=MAY_TAKE_LONGER)
async def compute_r2(fit: Fitted, request: R2Request) -> Response:
    """Bayesian R², from residuals as in brms, or that of leave-one-out predictions."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.R2, request)


@router.post("/fits/{fit_id}/variances", response_model=Variances, responses=MAY_TAKE_LONGER)
async def compute_variances(fit: Fitted, request: VariancesRequest) -> Response:
    """The ICC, and the shares of the variance that the predictors, each group and the residual have."""
    return await fit.ask(questions.VARIANCES, request)


@router.post(
    "/fits/{fit_id}/conditional-effects", response_model=ConditionalEffects, responses=MAY_TAKE_LONGER
)
async def compute_conditional_effects(fit: Fitted, request: ConditionalEffectsRequest) -> Response:
    """Predictions along each predictor with the others held fixed, and draws of those lines."""
    return await fit.ask(questions.CONDITIONAL_EFFECTS, request)


@router.post(
    "/fits/{fit_id}/conditional-smooths", response_model=ConditionalSmooths, responses=MAY_TAKE_LONGER
)
async def compute_conditional_smooths(fit: Fitted, request: SmoothsRequest) -> Response:
    """What each term `s()` or `t2()` adds to its linear predictor, as a curve or a surface."""
    return await fit.ask(questions.CONDITIONAL_SMOOTHS, request)


@router.post("/fits/{fit_id}/marginal-means", response_model=MarginalMeans, responses=MAY_TAKE_LONGER)
async def compute_marginal_means(fit: Fitted, request: MarginalMeansRequest) -> Response:
    """Means or slopes by condition, averaged over the other factors, and contrasts between them."""
    return await fit.ask(questions.MARGINAL_MEANS, request)


@router.post("/fits/{fit_id}/averages", response_model=Averages, responses=MAY_TAKE_LONGER)
async def compute_averages(fit: Fitted, request: AveragesRequest) -> Response:
    """Predictions, differences, ratios or slopes, averaged over the fitted rows or others."""
    asker = await fit.about_dataset(request.dataset, request.version)
    return await asker.ask(questions.AVERAGES, request)


@router.get("/fits/{fit_id}/loo", response_model=Loo, responses=MAY_TAKE_LONGER)
async def get_loo(fit: Fitted, request: Annotated[LooRequest, Query()]) -> Response:
    """Leave-one-out cross-validation by Pareto-smoothed importance sampling."""
    return await fit.ask(questions.LOO, request)


@router.get("/fits/{fit_id}/waic", response_model=Waic, responses=MAY_TAKE_LONGER)
async def get_waic(fit: Fitted, request: Annotated[CriterionRequest, Query()]) -> Response:
    """The widely applicable information criterion."""
    return await fit.ask(questions.WAIC, request)


@router.post("/comparisons", response_model=Comparison, responses=MAY_TAKE_LONGER)
async def compare(request: ComparisonRequest, asker: Asking) -> Response:
    """Rank fits of the same rows and response by how well they predict, with stacking weights."""
    return await (await asker.about_fits(request.fits)).ask(questions.COMPARISON, request)
