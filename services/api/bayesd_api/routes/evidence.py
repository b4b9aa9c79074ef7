"""Whether an effect exists and how large it is, and Bayes factors between fits."""

from fastapi import Response

from bayesd.platform import questions
from bayesd.posterior.comparison.comparison import FitsRequest
from bayesd.posterior.evidence.across_priors import AcrossPriors, AcrossPriorsRequest
from bayesd.posterior.evidence.indices import Indices, IndicesRequest
from bayesd.posterior.evidence.marginal_likelihood import BayesFactors, MarginalLikelihood
from bayesd.records import Record
from bayesd_api.fitted import Asking, Fitted
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routing import api_router

router = api_router("Evidence")


@router.post("/fits/{fit_id}/indices", response_model=Indices, responses=MAY_TAKE_LONGER)
async def compute_indices(fit: Fitted, request: IndicesRequest) -> Response:
    """Probability of direction, ROPE, and Bayes factors against a point and against the ROPE."""
    return await fit.ask(questions.INDICES, request)


@router.get(
    "/fits/{fit_id}/marginal-likelihood", response_model=MarginalLikelihood, responses=MAY_TAKE_LONGER
)
async def get_marginal_likelihood(fit: Fitted) -> Response:
    """One fit's marginal likelihood, from bridge sampling. Every prior must be proper."""
    return await fit.ask(questions.MARGINAL_LIKELIHOOD, Record())


@router.post("/fits/{fit_id}/prior-bayes-factors", response_model=AcrossPriors, responses=MAY_TAKE_LONGER)
async def compute_prior_bayes_factors(fit: Fitted, request: AcrossPriorsRequest) -> Response:
    """A coefficient's Bayes factor against a point, under other priors or along the scale of its prior."""
    return await fit.ask(questions.PRIOR_BAYES_FACTORS, request)


@router.post("/bayes-factors", response_model=BayesFactors, responses=MAY_TAKE_LONGER)
async def compute_bayes_factors(request: FitsRequest, asker: Asking) -> Response:
    """Rank fits of the same rows and response by their marginal likelihoods, from bridge sampling."""
    return await (await asker.about_fits(request.fits)).ask(questions.BAYES_FACTORS, request)
