"""Data sets in the database: finding a version, loading its columns, and deleting it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, TypeVar

from sqlalchemy import ColumnElement, Select, delete, exists, func, insert, or_, select, tuple_
from sqlalchemy.orm import Session

from bayesd.cost import expect
from bayesd.data.limits import MEGABYTE
from bayesd.data.stored import load_table
from bayesd.data.table import Table
from bayesd.platform.queue import jobs
from bayesd.platform.refusals import ConflictError, NotFoundError
from bayesd.platform.services import Services, Transaction
from bayesd.platform.storage.database import Database, not_found
from bayesd.platform.storage.tables import ChunkRow, DatasetRow, JobRow, ScheduleRow, VersionRow, new_id
from bayesd.schemas.datasets import Contents

Value = TypeVar("Value")

CHUNK_BYTES = 2 * MEGABYTE
ORPHAN_SECONDS = 3600  # far longer than it takes to store an upload

_BYTES_A_LEVEL = 80


def find_dataset(session: Session, project_id: str, id_or_name: str) -> DatasetRow:
    query = select(DatasetRow).where(
        DatasetRow.project_id == project_id, or_(DatasetRow.id == id_or_name, DatasetRow.name == id_or_name)
    )
    if "\0" in id_or_name or (dataset := session.scalar(query)) is None:
        raise not_found(DatasetRow.noun, id_or_name)
    return dataset


def find_version(
    session: Session, project_id: str, id_or_name: str, version: int | None = None
) -> VersionRow:
    """By default the latest."""
    return version_of(session, find_dataset(session, project_id, id_or_name), version)


def version_of(session: Session, dataset: DatasetRow, version: int | None = None) -> VersionRow:
    version = dataset.latest_version if version is None else version
    row = session.get(VersionRow, (dataset.id, version)) if 0 < version <= dataset.latest_version else None
    if row is None:
        raise NotFoundError(
            "not_found",
            f"Data set {dataset.name or dataset.id!r} has no version {version}.",
            hint=f"The latest is {dataset.latest_version}.",
        )
    return row


def contents_of(version: VersionRow) -> Contents:
    return Contents.model_validate_json(version.description)


def open_table(services: Services, version: VersionRow) -> Table:
    """A version's table. Each column is loaded when it is first used, and then kept."""

    def load() -> tuple[Table, int]:
        columns = contents_of(version).columns
        names, levels = [each.name for each in columns], sum(each.level_count or 0 for each in columns)
        table = load_table(names, version.rows, lambda at: stored_column(services.database, version, at))
        return table, 8 * version.rows * len(names) + _BYTES_A_LEVEL * levels

    return services.cache.get(version.content_id, load)


def stored_column(database: Database, version: VersionRow, position: int) -> bytes:
    chunks = select(ChunkRow.data).where(ChunkRow.position == position).order_by(ChunkRow.part)
    return b"".join(_of_chunks(database, version, chunks))


def stored_sizes(database: Database, version: VersionRow) -> Sequence[int]:
    """The bytes of each column."""
    sizes = select(func.sum(func.length(ChunkRow.data))).group_by(ChunkRow.position)
    return _of_chunks(database, version, sizes.order_by(ChunkRow.position))


def copy_columns(database: Database, version: VersionRow, file: IO[bytes]) -> None:
    """End to end, without holding any whole."""
    for position, size in enumerate(stored_sizes(database, version)):
        for part in range(math.ceil(size / CHUNK_BYTES)):
            expect()
            chunk = select(ChunkRow.data).filter_by(position=position, part=part)
            file.writelines(_of_chunks(database, version, chunk))


def _of_chunks(database: Database, version: VersionRow, query: Select[Value]) -> Sequence[Value]:
    # A version is deleted before its chunks, so while it is there they are all there.
    complete = exists().where(VersionRow.content_id == version.content_id)
    with database.read() as session:
        if found := session.scalars(query.where(ChunkRow.content_id == version.content_id, complete)).all():
            return found
    raise not_found(DatasetRow.noun, version.dataset_id)


class ChunkWriter:
    """Writes columns in short transactions, so that other writers never wait for a whole upload."""

    def __init__(self, database: Database) -> None:
        self.content_id = new_id("content")
        self._database = database
        self._waiting: list[dict[str, object]] = []
        self._waiting_bytes = 0

    def write(self, position: int, file: IO[bytes], size: int) -> None:
        """The file's next `size` bytes, as the column at `position`."""
        for part, start in enumerate(range(0, size, CHUNK_BYTES)):
            expect()
            data = file.read(min(CHUNK_BYTES, size - start))
            self._waiting.append({"position": position, "part": part, "data": data})
            self._waiting_bytes += len(data)
            if self._waiting_bytes >= CHUNK_BYTES:
                with self._database.write() as session:
                    self.flush(session)

    def flush(self, session: Session) -> None:
        if self._waiting:
            statement = insert(ChunkRow).values(content_id=self.content_id, created_at=self._database.now)
            session.connection().execute(statement, self._waiting)
        self._waiting, self._waiting_bytes = [], 0


@contextmanager
def writing_chunks(database: Database) -> Iterator[ChunkWriter]:
    """What is written stays only if a version names it by the end of the block."""
    writer = ChunkWriter(database)
    try:
        yield writer
    finally:
        _delete_unnamed(database, ChunkRow.content_id == writer.content_id)


def uses(table: type[JobRow | ScheduleRow], dataset: DatasetRow) -> ColumnElement[bool]:
    """Whether a row reads the data set, as its data or in `data2`. No user's text can spell that JSON."""
    stored = JobRow.request if table is JobRow else ScheduleRow.analysis
    as_matrix = stored.contains(f':{{"dataset":"{dataset.id}","version":', autoescape=True)
    return (table.project_id == dataset.project_id) & ((table.dataset_id == dataset.id) | as_matrix)


def remove(transaction: Transaction, dataset: DatasetRow, *, with_fits: bool) -> None:
    session = transaction.session
    schedules = select(ScheduleRow).where(uses(ScheduleRow, dataset))
    reading = select(JobRow).where(uses(JobRow, dataset))
    for users in () if with_fits else (schedules, reading.where(JobRow.kind.in_(["fit", "power_analysis"]))):
        if user := session.scalar(users.limit(1)):
            raise ConflictError(
                "dataset_in_use",
                f"The data set is used by {user.id}, and perhaps by other fits, analyses and schedules.",
                hint="Delete them first, or pass with_fits=true to delete them too.",
            )
    for schedule in session.scalars(schedules).all():
        transaction.delete(schedule)
    while job := session.scalar(reading.limit(1)):
        jobs.remove(transaction, job)
    contents = session.scalars(select(VersionRow.content_id).where(VersionRow.dataset_id == dataset.id)).all()
    transaction.delete(dataset)
    database = transaction.services.database
    transaction.afterwards.append(lambda: _delete_unnamed(database, ChunkRow.content_id.in_(contents)))


def collect_chunks(services: Services) -> None:
    """Deletes what a process left behind that died during an upload or a deletion."""
    _delete_unnamed(services.database, ChunkRow.created_at < services.database.now - ORPHAN_SECONDS)


def _delete_unnamed(database: Database, chosen: ColumnElement[bool]) -> None:
    unnamed = ~exists().where(VersionRow.content_id == ChunkRow.content_id)
    key = (ChunkRow.content_id, ChunkRow.position, ChunkRow.part)
    with database.read() as session:
        sized = session.execute(select(func.length(ChunkRow.data), *key).where(chosen, unnamed)).all()
    batch, size = [], 0
    for count, (length, *chunk) in enumerate(sized, 1):
        batch.append(tuple(chunk))
        size += length
        if size >= CHUNK_BYTES or len(batch) == 1000 or count == len(sized):
            with database.write() as session:
                session.execute(delete(ChunkRow).where(tuple_(*key).in_(batch), unnamed))
            batch, size = [], 0
