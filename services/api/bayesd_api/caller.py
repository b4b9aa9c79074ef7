"""The project behind a request, as a dependency: `Reader`, `Writer` or `Creator`."""

import functools
import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Query, Request
from sqlalchemy import Double, Executable, SQLColumnExpression, Text, bindparam, func, select, tuple_

from bayesd.errors import InputError
from bayesd.platform.refusals import ForbiddenError
from bayesd.platform.services import Services, Transaction
from bayesd.platform.storage.database import Row, find_owned
from bayesd.platform.storage.tables import (
    IdempotencyRow,
    JobRow,
    KeyRow,
    ModelRow,
    Owned,
    RunRow,
    ScheduleRow,
)
from bayesd_api.turns import Threads

Value = TypeVar("Value")

_MOST_PAGE_BYTES = 2 * 2**20
_UNBOUNDED: dict[type[Owned], SQLColumnExpression[str | None]] = {
    JobRow: JobRow.request,
    ModelRow: ModelRow.spec,
    ScheduleRow: ScheduleRow.analysis,
    RunRow: RunRow.outcome,
}
"""The column that can make a table's rows large."""


@dataclass(frozen=True)
class PageRequest:
    limit: int
    cursor: str | None


@dataclass(frozen=True)
class Caller:
    """Its plain methods block: call them from a plain `def` route, or through `run`."""

    services: Services
    key: KeyRow
    threads: Threads

    @property
    def project_id(self) -> str:
        return self.key.project_id

    @property
    def reader_id(self) -> str | None:
        return None if self.key.can_write else self.key.id

    async def run(self, work: Callable[[], Value]) -> Value:
        """Work with the database or the object store, in the project's turn."""
        return await self.threads.database.run(self.key, work)

    async def compute(self, work: Callable[[], Value]) -> Value:
        """Work for the processor, in the project's turn."""
        return await self.threads.computing.run(self.key, work)

    def find(self, table: type[Row], row_id: str, whole: bool = False) -> Row:
        with self.services.database.read() as session:
            return find_owned(session, self.project_id, table, row_id, whole=whole)

    def page(self, table: type[Row], paging: PageRequest, **equal: object) -> tuple[list[Row], str | None]:
        """The project's rows whose columns equal those given, newest first, and the next page's cursor."""
        ids, cursor = self.page_of_ids(table, paging, **equal)
        with self.services.database.read() as session:
            found = {row.id: row for row in session.scalars(select(table).where(table.id.in_(ids)))}
        return [found[row_id] for row_id in ids if row_id in found], cursor

    def page_of_ids(
        self, table: type[Row], paging: PageRequest, **equal: object
    ) -> tuple[list[str], str | None]:
        """A page of large rows has fewer than were asked for."""
        values = equal | {"project_id": self.project_id}
        database = self.services.database
        query = _page_query(table, tuple(values), bool(paging.cursor), database.engine.name)
        if paging.cursor:
            last_time, last_id = paging.cursor.split("-")
            values |= {"last_time": float(last_time), "last_id": last_id}
        ids: list[str] = []
        size, cursor = 0, None
        with (
            database.read() as session,
            session.connection().execute(query, values | {"limit": paging.limit + 1}) as found,
        ):
            for created_at, row_id, own_size in found:
                if len(ids) == paging.limit or size > _MOST_PAGE_BYTES:
                    return ids, cursor
                ids.append(row_id)
                size, cursor = size + (own_size or 0), f"{created_at!r}-{row_id}"
        return ids, None

    def transaction(self) -> AbstractContextManager[Transaction]:
        return self.services.transaction(self.project_id)


@dataclass(frozen=True)
class CreatingCaller(Caller):
    path: str
    idempotency_key: str | None

    def create(self, request: str, make: Callable[[Transaction], str]) -> str:
        """The id that `make` gives or, for a repeated Idempotency-Key, the one that it gave the first time.

        `request` is any text that tells two requests apart, such as the body's JSON or a file's digest.
        """
        with self.transaction() as transaction:
            if self.idempotency_key is None:
                return make(transaction)
            row_id, digest = _digest(self.project_id, self.idempotency_key), _digest(self.path, request)
            first = transaction.session.get(IdempotencyRow, row_id) or transaction.add(
                IdempotencyRow(id=row_id, request_digest=digest, resource_id=make(transaction))
            )
            if first.request_digest != digest:
                raise InputError(
                    "idempotency_key_reused",
                    "This Idempotency-Key came with a different request before.",
                    hint="Give each new request a new key, such as a UUID.",
                )
            return first.resource_id


async def _reader(request: Request) -> Caller:
    return Caller(request.app.state.services, request.state.key, request.app.state.threads)


async def _writer(request: Request) -> Caller:
    if not request.state.key.can_write:
        raise ForbiddenError("read_only_key", "This key is read-only.")
    return await _reader(request)


async def _creator(
    request: Request,
    idempotency_key: Annotated[
        str | None,
        Header(
            alias="Idempotency-Key",
            max_length=255,
            description="Any unique text. For 24 hours, a repeat gives what the first request created.",
        ),
    ] = None,
) -> CreatingCaller:
    caller = await _writer(request)
    return CreatingCaller(
        caller.services, caller.key, caller.threads, request.url.path, idempotency_key or None
    )


async def _paging(
    limit: Annotated[int, Query(ge=1, le=500, description="The most items on a page.")] = 50,
    cursor: Annotated[
        str | None,
        Query(pattern=r"^[0-9]{1,12}\.[0-9]{1,12}-[a-z0-9_]+$", description="The last page's `next`."),
    ] = None,
) -> PageRequest:
    return PageRequest(limit, cursor)


@functools.cache
def _page_query(table: type[Owned], equal: tuple[str, ...], later_page: bool, dialect: str) -> Executable:
    """Building a statement takes longer than running it."""
    text = _UNBOUNDED.get(table, table.id)
    size = func.octet_length(text) if dialect == "postgresql" else func.length(text)
    query = select(table.created_at, table.id, size)
    query = query.where(*(getattr(table, name) == bindparam(name) for name in equal))
    if later_page:
        last = tuple_(bindparam("last_time", type_=Double), bindparam("last_id", type_=Text))
        query = query.where(tuple_(table.created_at, table.id) < last)
    return query.order_by(table.created_at.desc(), table.id.desc()).limit(bindparam("limit"))


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


Reader = Annotated[Caller, Depends(_reader)]
"""Any key: for routes that change nothing, including questions asked by POST."""
Writer = Annotated[Caller, Depends(_writer)]
Creator = Annotated[CreatingCaller, Depends(_creator)]
"""A read-write key, and the Idempotency-Key header."""
Paging = Annotated[PageRequest, Depends(_paging)]
