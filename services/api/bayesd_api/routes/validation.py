"""Cross-validation that samples again."""

from collections.abc import Mapping
from functools import partial

from fastapi import Response

from bayesd.platform import jobs, refits
from bayesd.posterior.comparison import ComparisonRequest
from bayesd.posterior.folds import Folding
from bayesd.posterior.validation import RefitRequest, Validation
from bayesd_api.fitted import FinishedFit, Fitted
from bayesd_api.routing import api_router
from bayesd_api.waiting import MAY_TAKE_LONGER

router = api_router("Results")


@router.post("/fits/{fit_id}/kfold", response_model=Validation, responses=MAY_TAKE_LONGER)
async def cross_validate(fit: Fitted, request: Folding) -> Response:
    """K-fold cross-validation, of rows or of whole groups. Each fold is a job."""
    return await fit.answer_by_job(await _validation(fit, request))


@router.post("/fits/{fit_id}/reloo", response_model=Validation, responses=MAY_TAKE_LONGER)
async def refit_loo(fit: Fitted, request: RefitRequest) -> Response:
    """LOO, with an exact refit for each row whose Pareto k is too high. Each refit is a job."""
    return await fit.answer_by_job(await _validation(fit, request))


async def compare_by_refits(found: Mapping[str, FinishedFit], request: ComparisonRequest) -> Response:
    """Each fit's validation is a job of its own, so that one which was asked for before is used again."""
    how = request.folding if request.criterion == "kfold" else RefitRequest()
    parts = [await _validation(fit, how) for fit in found.values()]
    first = found[request.fits[0]]
    kind = refits.VALIDATED_COMPARISON
    return await first.answer_by_job(
        jobs.NewJob(kind, request, jobs.Cost(), owner_id=first.job.id, reuse="", parts=parts)
    )


async def _validation(fit: FinishedFit, request: Folding | RefitRequest) -> jobs.NewJob:
    return await fit.compute(partial(refits.new_validation, fit.job, request=request))
