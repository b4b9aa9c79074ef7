"""Whether an effect exists and how large it is, and Bayes factors between fits."""

from functools import partial

from fastapi import Response

from bayesd.platform import jobs, refits
from bayesd.posterior.comparison import FitsRequest
from bayesd.posterior.evidence.indices import Indices, IndicesRequest, indices
from bayesd.posterior.evidence.marginal_likelihood import BayesFactors, bayes_factors
from bayesd.posterior.evidence.point_null import regions_needed
from bayesd.posterior.evidence.regions import is_precise, posterior_mass
from bayesd.posterior.evidence.standardized import work_in_cells
from bayesd.posterior.fit import Fit
from bayesd_api.caller import Reader
from bayesd_api.fitted import CELLS_PER_SECOND, MOST_CELLS_IN_API, Fitted, compute, find_fitted
from bayesd_api.routing import api_router
from bayesd_api.waiting import MAY_TAKE_LONGER, Wait, json_response

router = api_router("Evidence")


@router.post("/fits/{fit_id}/indices", response_model=Indices, responses=MAY_TAKE_LONGER)
async def compute_indices(fit: Fitted, request: IndicesRequest) -> Response:
    """Probability of direction, ROPE, and Bayes factors against a point and against the ROPE."""

    def answer_or_job(loaded: Fit) -> str | jobs.NewJob:
        regions, _ = regions_needed(loaded, partial(indices, loaded, request))
        small = len(regions) * work_in_cells(loaded) <= MOST_CELLS_IN_API
        if small and all(is_precise(posterior_mass(loaded, region)) for region in regions):
            return indices(loaded, request).model_dump_json()
        return refits.new_indices(fit.job, loaded, request, regions)

    found = await fit.compute(answer_or_job)
    return json_response(found) if isinstance(found, str) else await fit.answer_by_job(found)


@router.post("/bayes-factors", response_model=BayesFactors, responses=MAY_TAKE_LONGER)
async def compute_bayes_factors(request: FitsRequest, caller: Reader, wait: Wait) -> Response:
    """Rank fits of the same rows and response by their marginal likelihoods, from bridge sampling."""
    found = {name: await find_fitted(caller, wait, name) for name in request.fits}
    # A bridge goes through the rows three times.
    cells = 3 * sum([await each.compute(work_in_cells) for each in found.values()])
    if cells > MOST_CELLS_IN_API:
        first, cost = found[request.fits[0]], jobs.Cost(seconds=cells / CELLS_PER_SECOND)
        job = jobs.NewJob(refits.BAYES_FACTORS, request, cost, owner_id=first.job.id, reuse="")
        return await first.answer_by_job(job)
    ranked = await compute(partial(bayes_factors, request.fits, lambda name: found[name].load()))
    return json_response(ranked.model_dump_json())
