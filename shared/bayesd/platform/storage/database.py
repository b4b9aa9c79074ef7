"""Connections to SQLite or PostgreSQL, which behave alike from here up."""

import contextlib
import functools
import logging
import os
import re
import selectors
import sqlite3
import ssl
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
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
    text,
)
from sqlalchemy.orm import Session, undefer

from bayesd.errors import SetupError
from bayesd.platform.refusals import NotFoundError, UnavailableError, disk_full
from bayesd.platform.settings import Settings, drop_variables
from bayesd.platform.storage.tables import Owned

Row = TypeVar("Row", bound=Owned)

_ID = re.compile(r"[a-z]+_[0-9a-f]{20}")
# No overflow: such connections are closed after each use, and opening one takes longer than most requests.
_POOL = {"pool_size": 20, "max_overflow": 0, "pool_timeout": 10, "pool_use_lifo": True}
_POSTGRES_DISK_FULL = "53100"
_POSTGRES_DEFAULTS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "20000"}
# A process that is frozen inside a transaction must not keep its project locked. These are set for each
# transaction, since a pooler such as PgBouncer passes on no setting of a connection.
_POSTGRES_TIME_LIMITS = text(
    "SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL lock_timeout = '20s'"
)
# libpq gives no code for a connection that failed, only words. Some of these are PgBouncer's.
_REFUSALS = {
    r'database ".*" does not exist|no such database': "The database does not exist.",
    r'authentication failed|no password supplied|role ".*" (does not exist|is not permitted)|pg_hba.conf'
    r"|no such user": "The database does not accept bayesd's user or password.",
    r"permission denied for|must be owner of": "bayesd's user lacks a right in the database.",
    r"certificate": "The database's certificate could not be verified.",
    r"does not support SSL": "The database does not speak TLS.",
    r"invalid .*(option|value)|unrecognized configuration|no schema has been selected"
    r"|unsupported startup parameter": "An option in the database's URL is not accepted.",
}
_OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)

log = logging.getLogger(__name__)


class Database:
    now: ColumnElement[float]
    """The database's clock, as SQL: the only one that all hosts agree on."""

    def __init__(self, settings: Settings) -> None:
        url = _url_of(settings)
        if url.get_backend_name() == "sqlite":
            self._file_lock: FileLock | None = FileLock(f"{url.database}.lock")
            self._thread_lock = threading.Lock()
            self.engine = self._reader = create_engine(url, hide_parameters=True, **_POOL)
            event.listen(self.engine, "connect", _configure_sqlite)
            self.now = literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
        else:
            self._file_lock = None
            # A password and certificates may come from libpq's variables. The URL alone says where to go.
            drop_variables("PG(?!PASS|SSL)[A-Z]")
            # Connections rest in the mode for reading, so that a read is one round trip and nothing more.
            self._reader = create_engine(
                url,
                hide_parameters=True,
                isolation_level="AUTOCOMMIT",
                skip_autocommit_rollback=True,
                # Nothing is prepared: a pooler may send the next statement elsewhere, and a plan for any
                # status at all would read the whole table of jobs in search of a rare one.
                connect_args={"prepare_threshold": None},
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
            if self._file_lock is None:
                session.execute(_POSTGRES_TIME_LIMITS)
            yield session

    @contextlib.contextmanager
    def _one_writer(self) -> Iterator[None]:
        """SQLite's own lock is waited for by sleeping, and before 3.51.3 two writers could corrupt a WAL."""
        if self._file_lock is None:
            yield
            return
        # Threads queue for the first, so that only one in each process polls for the second.
        with self._thread_lock, self._file_lock.acquire(poll_interval=0.001):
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
            query = {**_POSTGRES_DEFAULTS, **url.query, **_verification(url)}
            return url.set(drivername="postgresql+psycopg", query=query)
    raise SetupError(
        "bad_setting",
        "BAYESD_DATABASE_URL is not of the form postgresql://user:password@host/database.",
        hint="Leave it unset to use SQLite in the data directory.",
    )


def _verification(url: URL) -> dict[str, str]:
    """Without a root certificate, libpq's `require` would encrypt for whoever answers."""
    mode, root = (
        url.query.get(name) or os.environ.get(f"PG{name.upper()}") for name in ("sslmode", "sslrootcert")
    )
    if mode not in ("require", "verify-full") or root or Path("~/.postgresql/root.crt").expanduser().exists():
        return {}
    # psycopg's wheel has an OpenSSL of its own, whose idea of "system" need not be this system's.
    return {"sslmode": "verify-full", "sslrootcert": ssl.get_default_verify_paths().cafile or "system"}


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in ("busy_timeout = 20000", "journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _replace_if_closed(connection: Any, *_: Any) -> None:
    """An idle connection has something to read only if the server has hung up. A ping would cost more."""
    with selectors.DefaultSelector() as incoming:
        incoming.register(connection.fileno(), selectors.EVENT_READ)
        if incoming.select(0):
            raise exc.DisconnectionError


@contextlib.contextmanager
def _outages_named() -> Iterator[None]:
    try:
        yield
    except (*_OUTAGES, exc.ProgrammingError) as error:
        cause = getattr(error, "orig", error)
        if (
            getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
        ):
            raise disk_full("the database") from error
        refusal = next((detail for sign, detail in _REFUSALS.items() if re.search(sign, str(cause))), None)
        if not refusal and not isinstance(error, _OUTAGES):
            raise
        log.warning("The database failed: %s", cause)  # it names hosts and users, so it is not for clients
        if refusal:  # without a database a job cannot even fail, so whatever runs waits for the operator
            hint = "Check BAYESD_DATABASE_URL. The log has the server's words."
            raise UnavailableError("database_refused", refusal, hint=hint) from error
        raise UnavailableError("database_unavailable", "The database does not answer.") from error
