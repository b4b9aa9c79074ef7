"""Data sets: what they hold, their versions, and their deletion."""

from typing import Annotated

from fastapi import Depends, Query, Response
from sqlalchemy import select, tuple_
from sqlalchemy.orm import defer

from bayesd.data.crossing import Crosstab, GroupVariation
from bayesd.data.limits import MAX_ROWS
from bayesd.data.options import MEDIA_TYPES, ExportFormat
from bayesd.platform import dataset_views, datasets, questions
from bayesd.platform.dataset_views import CrosstabRequest, RowRangeRequest, VariationRequest, summaries
from bayesd.platform.files import Export
from bayesd.platform.storage.tables import DatasetRow, VersionRow
from bayesd.schemas.datasets import Dataset, DatasetPage, Rows, VersionNumber
from bayesd_api.caller import Paging, Reader, Writer
from bayesd_api.fitted import Asker, Asking
from bayesd_api.responses import MAY_TAKE_LONGER
from bayesd_api.routing import api_router, file_of

router = api_router("Data sets")

Version = Annotated[VersionNumber | None, Query(description="By default the latest.")]
TABLE_FILE = file_of(*MEDIA_TYPES.values())
_WITHOUT_DESCRIPTION = select(VersionRow).options(defer(VersionRow.description))


async def _chosen(dataset: str, asker: Asking, version: Version = None) -> Asker:
    return await asker.about_dataset(dataset, version)


ChosenTable = Annotated[Asker, Depends(_chosen)]


@router.get("/datasets")
def list_datasets(caller: Reader, paging: Paging) -> DatasetPage:
    """The project's data sets, each at its latest version."""
    rows, cursor = caller.page(DatasetRow, paging)
    keys = [(row.id, row.latest_version) for row in rows]
    latest = _WITHOUT_DESCRIPTION.where(tuple_(VersionRow.dataset_id, VersionRow.version).in_(keys))
    with caller.services.database.read() as session:
        versions = {version.dataset_id: version for version in session.scalars(latest)}
        items = summaries(session, [(row, versions[row.id]) for row in rows if row.id in versions])
    return DatasetPage(items=items, next=cursor)


@router.get("/datasets/{dataset}")
def get_dataset(dataset: str, caller: Reader, version: Version = None) -> Dataset:
    """A data set, by id or name: its columns, and how its file was read."""
    return dataset_views.describe(caller.services, caller.project_id, dataset, version)


@router.delete("/datasets/{dataset}", status_code=204)
def delete_dataset(
    dataset: str,
    caller: Writer,
    with_fits: Annotated[bool, Query(description="Also delete the fits and schedules that use it.")] = False,
) -> None:
    """Delete a data set with all its versions."""
    with caller.transaction() as transaction:
        row = datasets.find_dataset(transaction.session, caller.project_id, dataset)
        datasets.remove(transaction, row, with_fits=with_fits)


@router.get("/datasets/{dataset}/versions")
def list_versions(
    dataset: str,
    caller: Reader,
    limit: Annotated[int, Query(ge=1, le=500, description="The most items on a page.")] = 50,
    cursor: Annotated[
        str | None, Query(pattern="^[0-9]{1,9}$", description="The last page's `next`.")
    ] = None,
) -> DatasetPage:
    """A data set's versions."""
    with caller.services.database.read() as session:
        row = datasets.find_dataset(session, caller.project_id, dataset)
        newest = int(cursor or row.latest_version)
        page = _WITHOUT_DESCRIPTION.where(VersionRow.dataset_id == row.id, VersionRow.version <= newest)
        versions = session.scalars(page.order_by(VersionRow.version.desc()).limit(limit)).all()
        items = summaries(session, [(row, version) for version in versions])
    older = versions[-1].version - 1 if versions else 0
    return DatasetPage(items=items, next=str(older) if older else None)


@router.get("/datasets/{dataset}/rows", response_model=Rows, responses=MAY_TAKE_LONGER)
async def get_rows(
    table: ChosenTable,
    offset: Annotated[int, Query(ge=0, le=MAX_ROWS)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="A very wide table gives fewer.")] = 20,
) -> Response:
    """Some rows, as they were read."""
    return await table.ask(questions.ROWS, RowRangeRequest(offset=offset, limit=limit))


@router.get("/datasets/{dataset}/export", response_class=Response, responses=TABLE_FILE)
async def export_dataset(
    table: ChosenTable, file_format: Annotated[ExportFormat, Query(alias="format")] = "csv"
) -> Response:
    """All rows, as they were read."""
    return await table.ask_for_file(questions.DATASET_FILE, Export(format=file_format))


@router.get("/datasets/{dataset}/crosstab", response_model=Crosstab, responses=MAY_TAKE_LONGER)
async def get_crosstab(
    table: ChosenTable, columns: Annotated[list[str], Query(min_length=1, max_length=8)]
) -> Response:
    """The number of rows at each combination of the columns' values."""
    return await table.ask(questions.CROSSTAB, CrosstabRequest(columns=tuple(columns)))


@router.get("/datasets/{dataset}/variation", response_model=GroupVariation, responses=MAY_TAKE_LONGER)
async def get_variation(
    table: ChosenTable,
    group: str,
    columns: Annotated[tuple[str, ...], Query(description="By default all other columns.")] = (),
) -> Response:
    """Whether columns vary within the levels of a group, or only between them."""
    return await table.ask(questions.VARIATION, VariationRequest(group=group, columns=columns))
