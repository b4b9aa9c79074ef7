"""Cross-validation that samples again."""

from fastapi import Response

from bayesd.platform import questions
from bayesd.posterior.comparison.validation import RefitRequest, Validation
from bayesd.posterior.folds import Folding
from bayesd_api.fitted import Fitted
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routing import api_router

router = api_router("Results")


@router.post("/fits/{fit_id}/kfold", response_model=Validation, responses=MAY_TAKE_LONGER)
async def cross_validate(fit: Fitted, request: Folding) -> Response:
    """K-fold cross-validation, of rows or of whole groups. Each fold is a job."""
    return await fit.ask(questions.KFOLD, request)


@router.post("/fits/{fit_id}/reloo", response_model=Validation, responses=MAY_TAKE_LONGER)
async def refit_loo(fit: Fitted, request: RefitRequest) -> Response:
    """LOO, with an exact refit for each row whose Pareto k is too high. Each refit is a job."""
    return await fit.ask(questions.RELOO, request)
