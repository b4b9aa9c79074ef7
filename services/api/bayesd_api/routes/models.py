"""Stored models."""

import json

from bayesd.model.planning import check_spec
from bayesd.model.spec import ModelSpec
from bayesd.platform.storage.tables import ModelRow, new_id
from bayesd.schemas.fits import ModelPage, StoredModel
from bayesd_api.caller import Creator, Paging, Reader, Writer
from bayesd_api.routing import api_router

router = api_router("Models")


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
