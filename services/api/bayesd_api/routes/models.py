"""Models: as they are typed, as they are stored, and as a fit sampled them."""

import json
from itertools import islice

from fastapi import Response
from pydantic import Field

from bayesd.errors import LimitError
from bayesd.expr.statements import statements
from bayesd.model.planning import check_spec
from bayesd.model.spec import MAX_FORMULAS, ModelSpec
from bayesd.platform import questions
from bayesd.platform.storage.tables import ModelRow, new_id
from bayesd.posterior.description import FittedModel
from bayesd.records import Record
from bayesd.schemas.fits import ModelPage, StoredModel
from bayesd_api.caller import Creator, Paging, Reader, Writer
from bayesd_api.fitted import Fitted
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routing import api_router

router = api_router("Models")


class FormulaText(Record):
    text: str = Field(min_length=1, examples=["rt ~ condition +\n  (1 | subject)\nsigma ~ condition"])


class Formulas(Record):
    formula: str
    formulas: tuple[str, ...]


@router.post("/formulas")
async def split_formulas(request: FormulaText, caller: Reader) -> Formulas:
    """A model's `formula` and `formulas`, from one text. A line that can continue a formula does so."""
    first, *rest = await caller.compute(lambda: list(islice(statements(request.text), MAX_FORMULAS + 2)))
    if len(rest) > MAX_FORMULAS:
        raise LimitError("too_many_formulas", f"A response may have {MAX_FORMULAS} formulas besides its own.")
    return Formulas(formula=first, formulas=tuple(rest))


@router.get("/fits/{fit_id}/model", response_model=FittedModel, responses=MAY_TAKE_LONGER)
async def get_fitted_model(fit: Fitted) -> Response:
    """The rows, contrasts and priors of a fit, as in a dry run, and the columns that it predicts from."""
    return await fit.ask(questions.FITTED_MODEL, Record())


@router.post("/models", status_code=201)
def create_model(model: ModelSpec, caller: Creator) -> StoredModel:
    """Store a model, to fit to any data set. What needs no data is checked now."""
    check_spec(model)
    spec = model.model_dump_json()
    model_id = caller.create(
        spec, lambda transaction: transaction.add(ModelRow(id=new_id("model"), spec=spec)).id
    )
    return get_model(model_id, caller)


@router.get("/models")
def list_models(caller: Reader, paging: Paging) -> ModelPage:
    """The project's stored models, newest first."""
    rows, cursor = caller.page(ModelRow, paging)
    return ModelPage(items=list(map(_describe, rows)), next=cursor)


@router.get("/models/{model_id}")
def get_model(model_id: str, caller: Reader) -> StoredModel:
    """A stored model, with its defaults filled in."""
    return _describe(caller.find(ModelRow, model_id))


@router.delete("/models/{model_id}", status_code=204)
def delete_model(model_id: str, caller: Writer) -> None:
    """Delete a model. Its fits have their own copy, and stay."""
    with caller.transaction() as transaction:
        transaction.delete(transaction.find(ModelRow, model_id))


def _describe(row: ModelRow) -> StoredModel:
    return StoredModel(**json.loads(row.spec), id=row.id, created_at=row.created_at)
