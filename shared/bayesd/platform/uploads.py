"""From an uploaded file to a new data set, or to a new version of one."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO

from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.data.appending import options_for_more_rows, with_date_formats
from bayesd.data.containers import format_of
from bayesd.data.options import Declaration, Format, Precedent, ReadOptions
from bayesd.errors import InputError
from bayesd.platform.datasets import (
    contents_of,
    copy_columns,
    find_dataset,
    find_version,
    stored_sizes,
    writing_chunks,
)
from bayesd.platform.drafting import Draft, NewRows, OldRows, Order
from bayesd.platform.isolated_reading import SMALL_STORED_BYTES, draft_version, is_small_version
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

    def new_dataset(transaction: Transaction, _: Draft) -> DatasetRow:
        namesake = select(DatasetRow.id).filter_by(project_id=transaction.project_id, name=name)
        if name is not None and (taken := transaction.session.scalar(namesake)):
            raise ConflictError(
                "name_taken",
                f"There is already a data set named '{name}'.",
                hint=f"To give it a new version, post the file to /v1/datasets/{taken}/versions.",
            )
        return transaction.add(DatasetRow(id=new_id("data"), name=name, latest_version=0))

    new = NewRows(filename=file.filename, options=file.options)
    order = Order(new=new, options=file.options, declared=frozenset(file.options.columns))
    return _save(services, "upload", order, file, None, new_dataset, commit)


def is_small(services: Services, project_id: str, id_or_name: str) -> bool:
    """Whether it is quick to make a version from the latest's rows."""
    with services.database.read() as session:
        latest = find_version(session, project_id, id_or_name)
    return is_small_version(latest.rows, sum(stored_sizes(services.database, latest)))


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
    latest = history.latest

    def same_dataset(transaction: Transaction, draft: Draft) -> DatasetRow:
        dataset = find_dataset(transaction.session, transaction.project_id, latest.dataset_id)
        if upload.change == "append" and dataset.latest_version != latest.version:
            raise _OvertakenError
        # Only here, so that a retry with an Idempotency-Key gets its first answer.
        if draft.repeated and not upload.allow_repeats:
            raise _repeated(*draft.repeated)
        return dataset

    first, old = contents_of(history.first), contents_of(latest)
    options = file.options.inheriting(old.options, appending=upload.change == "append")
    file_format = format_of(file.filename, options)
    precedent = _precedent([first, old], file_format)
    dated = with_date_formats(options, old.reading.date_formats | first.reading.date_formats)
    if upload.change == "replace":
        new, kept = NewRows(filename=file.filename, options=dated, precedent=precedent), None
    else:
        for_more = options_for_more_rows(dated, old.columns, file_format)
        new = NewRows(filename=file.filename, options=for_more, precedent=precedent)
        kept = _old_rows(services, latest, old, history.ends)
    order = Order(new=new, old=kept, options=options, declared=frozenset(file.options.columns))
    return _save(services, "append" if kept else "replace", order, file, latest, same_dataset, commit)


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
    old = contents_of(latest)
    options = ReadOptions(**dict(old.options) | {"columns": old.options.columns | dict(declared)})

    def same_dataset(transaction: Transaction, _: Draft) -> DatasetRow:
        dataset = find_dataset(transaction.session, transaction.project_id, latest.dataset_id)
        if dataset.latest_version != latest.version:
            raise _OvertakenError
        return dataset

    kept = _old_rows(services, latest, old, [latest.rows])
    order = Order(old=kept, options=options, declared=frozenset(declared))
    with SpooledTemporaryFile() as nothing:
        file = UploadedFile(nothing, latest.bytes, latest.filename, options)
        return _save(services, "declare", order, file, latest, same_dataset, commit)


def _old_rows(services: Services, latest: VersionRow, contents: Contents, ends: Sequence[int]) -> OldRows:
    names = (column.name for column in contents.columns)
    sizes = dict(zip(names, stored_sizes(services.database, latest), strict=True))
    return OldRows(sizes=sizes, ends=tuple(ends), reading=contents.reading, options=contents.options)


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


def _save(
    services: Services,
    change: Change,
    order: Order,
    file: UploadedFile,
    latest: VersionRow | None,
    dataset_in: Callable[[Transaction, Draft], DatasetRow],
    commit: Commit,
) -> tuple[str, int]:
    """Columns pass through this process a chunk at a time."""
    with (
        SpooledTemporaryFile(SMALL_STORED_BYTES) as stored,
        SpooledTemporaryFile(SMALL_STORED_BYTES) as output,
        writing_chunks(services.database) as writer,
    ):
        if latest and order.old:
            copy_columns(services.database, latest, stored)
        draft = draft_version(order, file.content, stored, output, megabytes=services.settings.job_megabytes)
        output.seek(0)
        for position, size in enumerate(draft.sizes):
            writer.write(position, output, size)

        def publish(transaction: Transaction) -> str:
            dataset = dataset_in(transaction, draft)
            dataset.latest_version += 1
            version = VersionRow(
                dataset_id=dataset.id,
                version=dataset.latest_version,
                created_at=transaction.now,
                rows=draft.rows,
                digest=draft.digest,
                content_id=writer.content_id,
                filename=file.filename,
                bytes=file.size,
                change=change,
                description=draft.description,
            )
            writer.flush(transaction.session)
            transaction.session.add(version)
            transaction.session.flush()
            run_on_new_version(transaction, dataset)
            return f"{dataset.id} {version.version}"

        dataset_id, number = commit(publish).split()
    return dataset_id, int(number)
