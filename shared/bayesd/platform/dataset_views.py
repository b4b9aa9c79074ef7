"""Looks at a stored data set: its description, some of its rows, and how its columns go together."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.cost import expect_cells, expect_numbers
from bayesd.data.crossing import Crosstab, GroupVariation, crosstab, variation
from bayesd.data.description import cells_of
from bayesd.platform import datasets
from bayesd.platform.asking import Subject
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import DatasetRow, VersionRow
from bayesd.records import Record
from bayesd.schemas.datasets import Dataset, DatasetSummary, Rows

MAX_PREVIEW_CELLS = 200_000


class RowRangeRequest(Record):
    offset: int
    limit: int


class CrosstabRequest(Record):
    columns: tuple[str, ...]


class VariationRequest(CrosstabRequest):
    group: str


def describe(services: Services, project_id: str, id_or_name: str, version: int | None) -> Dataset:
    with services.database.read() as session:
        row = datasets.find_dataset(session, project_id, id_or_name)
        chosen = datasets.version_of(session, row, version)
        [summary] = summaries(session, [(row, chosen)])
    return Dataset(**dict(summary), **dict(datasets.contents_of(chosen)))


def summaries(session: Session, versions: Sequence[tuple[DatasetRow, VersionRow]]) -> list[DatasetSummary]:
    unnamed = VersionRow.dataset_id.in_({dataset.id for dataset, _ in versions if dataset.name is None})
    first = select(VersionRow.dataset_id, VersionRow.filename).where(unnamed, VersionRow.version == 1)
    first_files = dict(session.execute(first).all())
    own = ("version", "change", "rows", "digest", "filename", "bytes", "created_at")
    return [
        DatasetSummary(
            id=dataset.id,
            name=dataset.name,
            label=dataset.name or first_files.get(dataset.id, version.filename),
            latest_version=dataset.latest_version,
            **{name: getattr(version, name) for name in own},
        )
        for dataset, version in versions
    ]


def rows(subject: Subject, request: RowRangeRequest) -> Rows:
    table, offset = subject.table(), request.offset
    end = min(table.rows, offset + min(request.limit, MAX_PREVIEW_CELLS // len(table.columns)))
    columns = [cells_of(column) for column in table.take(np.arange(offset, end)).columns.values()]
    found = [dict(zip(table.columns, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return Rows(total=table.rows, offset=offset, columns=tuple(table.columns), rows=found)


def cross(subject: Subject, request: CrosstabRequest) -> Crosstab:
    table = subject.table()
    expect_numbers(3 * table.rows * len(request.columns))  # numbers are sorted to find their levels
    return crosstab(table, request.columns)


def vary(subject: Subject, request: VariationRequest) -> GroupVariation:
    table = subject.table()
    expect_numbers(5 * table.rows)
    expect_cells(table.rows * len(request.columns or table.columns))
    return variation(table, request.group, request.columns)
