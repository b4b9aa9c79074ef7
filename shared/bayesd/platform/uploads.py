"""From an uploaded file to a new data set, or to a new version of one."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.data.appending import (
    Repeats,
    appended,
    check_same_columns,
    options_for_more_rows,
    with_date_formats,
)
from bayesd.data.containers import format_of
from bayesd.data.description import describe
from bayesd.data.limits import check_shape
from bayesd.data.options import Declaration, Format, Precedent, Reading, ReadOptions
from bayesd.data.stored import dump_column, load_column
from bayesd.data.table import Column
from bayesd.errors import InputError, suggest
from bayesd.platform.datasets import (
    ChunkWriter,
    contents_of,
    find_dataset,
    find_version,
    stored_column,
    writing_chunks,
)
from bayesd.platform.isolated_reading import ReadFile, read_file
from bayesd.platform.refusals import ConflictError
from bayesd.platform.schedules.schedules import run_on_new_version
from bayesd.platform.services import Services, Transaction
from bayesd.platform.storage.tables import DatasetRow, VersionRow, new_id
from bayesd.schemas.datasets import Change, Contents, LaterUpload

Commit = Callable[[Callable[[Transaction], str]], str]
"""Runs a step in a transaction and gives its result, or the result that a repeated request had before."""

_LAYOUT = {
    "sheet",
    "encoding",
    "delimiter",
    "quotes",
    "decimal",
    "header_row",
    "skip_after_header",
    "skip_footer",
    "fill",
}


@dataclass(frozen=True)
class UploadedFile:
    content: IO[bytes]
    size: int
    filename: str
    options: ReadOptions


class _OvertakenError(Exception):
    """Another version arrived while a new one was being made from the one before it."""


def create_dataset(
    services: Services, file: UploadedFile, name: str | None, commit: Commit
) -> tuple[str, int]:
    """The id of the new data set, and its version."""
    if name is not None and re.fullmatch(r"data_[0-9a-f]{20}", name):
        raise InputError("invalid_field", "A data set's name cannot have the form of an id.")

    def new_dataset(transaction: Transaction) -> DatasetRow:
        namesake = select(DatasetRow.id).filter_by(project_id=transaction.project_id, name=name)
        if name is not None and (taken := transaction.session.scalar(namesake)):
            raise ConflictError(
                "name_taken",
                f"There is already a data set named '{name}'.",
                hint=f"To give it a new version, post the file to /v1/datasets/{taken}/versions.",
            )
        return transaction.add(DatasetRow(id=new_id("data"), name=name, latest_version=0))

    with _read(services, file, file.options) as read:
        columns = ((name, read.column(name)) for name in read.names)
        draft = _Draft(file.filename, file.size, read.reading, file.options, "upload", columns)
        return _save(services, draft, new_dataset, commit)


def add_version(
    services: Services,
    project_id: str,
    id_or_name: str,
    file: UploadedFile,
    upload: LaterUpload,
    commit: Commit,
) -> tuple[str, int]:
    while True:
        with services.database.read() as session:
            history = _history(session, find_version(session, project_id, id_or_name))
        with suppress(_OvertakenError):
            return _follow(services, history, file, upload, commit)


@dataclass(frozen=True)
class _History:
    """The versions whose files make up the latest: a whole table, and what was appended to it."""

    first: VersionRow
    latest: VersionRow
    ends: Sequence[int]  # the rows of each


def _history(session: Session, latest: VersionRow) -> _History:
    so_far = (VersionRow.dataset_id == latest.dataset_id, VersionRow.version <= latest.version)
    whole = select(VersionRow).where(*so_far, VersionRow.change.in_(("upload", "replace")))
    first = session.scalars(whole.order_by(VersionRow.version.desc()).limit(1)).one()
    ends = select(VersionRow.rows).where(*so_far, VersionRow.version >= first.version)
    return _History(first, latest, session.scalars(ends.order_by(VersionRow.version)).all())


def _follow(
    services: Services, history: _History, file: UploadedFile, upload: LaterUpload, commit: Commit
) -> tuple[str, int]:
    latest, repeats = history.latest, None

    def same_dataset(transaction: Transaction) -> DatasetRow:
        dataset = find_dataset(transaction.session, transaction.project_id, latest.dataset_id)
        if upload.change == "append" and dataset.latest_version != latest.version:
            raise _OvertakenError
        # Only here, so that a retry with an Idempotency-Key gets its first answer.
        if repeats and repeats.spans and not upload.allow_repeats:
            raise _repeated(*repeats.spans[0])
        return dataset

    first, old = contents_of(history.first), contents_of(latest)
    options = file.options.inheriting(old.options)
    file_format = format_of(file.filename, options)
    precedent = _precedent([first, old], file_format)
    dated = with_date_formats(options, old.reading.date_formats | first.reading.date_formats)
    if upload.change == "replace":
        with _read(services, file, dated, precedent) as read:
            columns = ((name, read.column(name)) for name in read.names)
            draft = _Draft(file.filename, file.size, read.reading, options, "replace", columns)
            return _save(services, draft, same_dataset, commit)
    with _read(services, file, options_for_more_rows(dated, old.columns, file_format), precedent) as read:
        names = [column.name for column in old.columns]
        check_same_columns(names, read.names)
        check_shape(latest.rows + read.rows, len(names))
        repeats = Repeats(history.ends, read.rows)

        def joined() -> Iterator[tuple[str, Column]]:
            for position, name in enumerate(names):
                stored = load_column(stored_column(services.database, latest, position))
                repeats.narrow(column := appended(name, stored, read.column(name), options.declaration(name)))
                yield name, column

        draft = _Draft(file.filename, file.size, read.reading, options, "append", joined())
        return _save(services, draft, same_dataset, commit)


def declare(
    services: Services, project_id: str, id_or_name: str, declared: Mapping[str, Declaration], commit: Commit
) -> tuple[str, int]:
    """A new version with the latest's rows, whose columns are as declared."""
    while True:
        with services.database.read() as session:
            latest = find_version(session, project_id, id_or_name)
        with suppress(_OvertakenError):
            return _declare(services, latest, declared, commit)


def _declare(
    services: Services, latest: VersionRow, declared: Mapping[str, Declaration], commit: Commit
) -> tuple[str, int]:
    from bayesd.data.declaring import redeclared  # Arrow is slow to import

    old = contents_of(latest)
    names = [column.name for column in old.columns]
    _check_declared(declared, names, "data set")
    options = ReadOptions(**dict(old.options) | {"columns": old.options.columns | dict(declared)})

    def columns() -> Iterator[tuple[str, Column]]:
        for position, name in enumerate(names):
            column = load_column(stored_column(services.database, latest, position))
            if name in declared:
                before, after = old.options.declaration(name), options.declaration(name)
                column = redeclared(name, column, before, after, old.reading)
            yield name, column

    def same_dataset(transaction: Transaction) -> DatasetRow:
        dataset = find_dataset(transaction.session, transaction.project_id, latest.dataset_id)
        if dataset.latest_version != latest.version:
            raise _OvertakenError
        return dataset

    draft = _Draft(latest.filename, latest.bytes, old.reading, options, "declare", columns())
    return _save(services, draft, same_dataset, commit)


def _repeated(start: int, end: int) -> ConflictError:
    return ConflictError(
        "repeated_rows",
        f"The file repeats rows {start + 1:,} to {end:,} of the data set.",
        hint="If it holds all rows so far, pass change=replace. If they are new observations that happen to "
        "be the same, pass allow_repeats=true.",
    )


def _precedent(versions: Sequence[Contents], file_format: Format) -> Precedent | None:
    alike = [each for each in versions if each.reading.format == file_format]
    if not alike:
        return None
    delimiter = alike[0].reading.delimiter
    options: dict[str, str | bool | int] = {}
    for each in (each for each in alike if each.reading.delimiter == delimiter):
        if each.reading.decimal == "," or any(column.whole is False for column in each.columns):
            options |= each.reading.model_dump(include={"decimal"}, exclude_none=True)
        options |= each.reading.inherited | each.options.model_dump(include=_LAYOUT, exclude_defaults=True)
    # To say that one file's last row is data says nothing of the next file's.
    options = {name: value for name, value in options.items() if value or not name.startswith("skip")}
    names = tuple(column.name for column in alike[-1].columns)
    return Precedent(format=file_format, delimiter=delimiter, names=names, options=options)


@contextmanager
def _read(
    services: Services, file: UploadedFile, options: ReadOptions, precedent: Precedent | None = None
) -> Iterator[ReadFile]:
    megabytes = services.settings.job_megabytes
    with read_file(file.content, file.filename, options, precedent, megabytes=megabytes) as read:
        # A declaration that was inherited may outlive its column, but a new one must not be misspelt.
        _check_declared(file.options.columns, read.names, "file")
        yield read


def _check_declared(declared: Mapping[str, Declaration], names: Sequence[str], holder: str) -> None:
    if absent := declared.keys() - set(names):
        name = min(absent)
        detail = f"Column '{name}' is declared, but the {holder} lacks it."
        raise InputError("unknown_column", detail, hint=suggest(name, names))


@dataclass(frozen=True)
class _Draft:
    filename: str
    bytes: int
    reading: Reading
    options: ReadOptions
    change: Change
    columns: Iterable[tuple[str, Column]]  # made one at a time


def _save(
    services: Services, draft: _Draft, dataset_in: Callable[[Transaction], DatasetRow], commit: Commit
) -> tuple[str, int]:
    with writing_chunks(services.database) as writer:
        version = _write_columns(writer, draft)

        def publish(transaction: Transaction) -> str:
            dataset = dataset_in(transaction)
            dataset.latest_version += 1
            version.dataset_id, version.version = dataset.id, dataset.latest_version
            version.created_at = transaction.now
            writer.flush(transaction.session)
            transaction.session.add(version)
            transaction.session.flush()
            run_on_new_version(transaction, dataset)
            return f"{dataset.id} {version.version}"

        dataset_id, number = commit(publish).split()
    return dataset_id, int(number)


def _write_columns(writer: ChunkWriter, draft: _Draft) -> VersionRow:
    digest, described, rows = hashlib.sha256(), [], 0
    for position, (name, column) in enumerate(draft.columns):
        stored, rows = dump_column(column), len(column)
        digest.update(json.dumps([name, len(stored)]).encode())
        digest.update(stored)
        writer.write(position, stored)
        described.append(describe(name, column))
    contents = Contents(columns=tuple(described), reading=draft.reading, options=draft.options)
    return VersionRow(
        rows=rows,
        digest=digest.hexdigest(),
        content_id=writer.content_id,
        filename=draft.filename,
        bytes=draft.bytes,
        change=draft.change,
        description=contents.model_dump_json(),
    )
