"""Connections to SQLite or PostgreSQL, which behave alike from here up."""

import contextlib
import fcntl
import functools
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from select import POLLIN, poll
from typing import Any, TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Double,
    Select,
    bindparam,
    create_engine,
    event,
    exc,
    literal_column,
    make_url,
    select,
)
from sqlalchemy.orm import Session, undefer

from bayesd.errors import SetupError
from bayesd.platform.refusals import NotFoundError, UnavailableError, disk_full
from bayesd.platform.settings import Settings
from bayesd.platform.tables import Owned

Row = TypeVar("Row", bound=Owned)

_ID = re.compile(r"[a-z]+_[0-9a-f]{20}")
# No overflow: such connections are closed after each use, and opening one takes longer than most requests.
_POOL = {"pool_size": 20, "max_overflow": 0, "pool_timeout": 10, "pool_use_lifo": True}
_POSTGRES_DISK_FULL = "53100"
_POSTGRES_OPTIONS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "tcp_user_timeout": 20_000,
    # A process that is frozen inside a transaction must not keep its project locked.
    "options": "-c idle_in_transaction_session_timeout=10s -c lock_timeout=20s "
    # A plan for any status at all suits the commonest, and reads the whole table in search of a rare one.
    "-c plan_cache_mode=force_custom_plan",
}


class Database:
    now: ColumnElement[float]
    """The database's clock, as SQL: the only one that all hosts agree on."""

    def __init__(self, settings: Settings) -> None:
        url = _url_of(settings)
        if url.get_backend_name() == "sqlite":
            self._lock_file: Path | None = Path(f"{url.database}.lock")
            self.engine = self._reader = create_engine(url, hide_parameters=True, **_POOL)
            event.listen(self.engine, "connect", _configure_sqlite)
            self.now = literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
        else:
            self._lock_file = None
            # Connections rest in the mode for reading, so that a read is one round trip and nothing more.
            self._reader = create_engine(
                url,
                hide_parameters=True,
                isolation_level="AUTOCOMMIT",
                skip_autocommit_rollback=True,
                connect_args=_POSTGRES_OPTIONS,
                **_POOL,
            )
            event.listen(self._reader.pool, "checkout", _replace_if_closed)
            self.engine = self._reader.execution_options(isolation_level="READ COMMITTED")
            self.now = literal_column("date_part('epoch', clock_timestamp())", Double)

    @contextlib.contextmanager
    def read(self) -> Iterator[Session]:
        """A session in which each statement sees the latest commit. Its rows stay usable afterwards."""
        with _outages_named(), Session(self._reader) as session:
            yield session

    @contextlib.contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction. Keep it short, and never open one inside another."""
        with (
            _outages_named(),
            self._one_writer(),
            Session(self.engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextlib.contextmanager
    def _one_writer(self) -> Iterator[None]:
        """SQLite's own lock is waited for by sleeping, and before 3.51.3 two writers could corrupt a WAL."""
        if self._lock_file is None:
            yield
            return
        with self._lock_file.open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def find_owned(
    session: Session, project_id: str, table: type[Row], row_id: str, *, whole: bool = False
) -> Row:
    """`whole` loads its deferred columns too."""
    query: Select[Row] = _by_id(table, whole)
    row = session.scalar(query, {"id": row_id}) if _ID.fullmatch(row_id) else None
    if row is None or row.project_id != project_id:
        raise not_found(table.noun, row_id)
    return row


def not_found(noun: str, row_id: str) -> NotFoundError:
    return NotFoundError("not_found", f"There is no {noun} {row_id[:200]!r}.")


@functools.cache
def _by_id(table: type[Row], whole: bool) -> Select[Row]:
    """Building this statement takes longer than running it."""
    query = select(table).where(table.id == bindparam("id"))
    return query.options(undefer("*")) if whole else query


def _url_of(settings: Settings) -> URL:
    if settings.database_url is None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(settings.data_dir.absolute() / "bayesd.sqlite"))
    with contextlib.suppress(exc.ArgumentError, ValueError):
        url = make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
    raise SetupError(
        "bad_setting",
        "BAYESD_DATABASE_URL is not of the form postgresql://user:password@host/database.",
        hint="Leave it unset to use SQLite in the data directory.",
    )


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in ("busy_timeout = 20000", "journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _replace_if_closed(connection: Any, *_: Any) -> None:
    """An idle connection has something to read only if the server has hung up. A ping would cost more."""
    incoming = poll()
    incoming.register(connection.fileno(), POLLIN)
    if incoming.poll(0):
        raise exc.DisconnectionError


@contextlib.contextmanager
def _outages_named() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError) as error:
        cause = getattr(error, "orig", None)
        if (
            getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
        ):
            raise disk_full("the database") from error
        raise UnavailableError("database_unavailable", "The database does not answer.") from error
