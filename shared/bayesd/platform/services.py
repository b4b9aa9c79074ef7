"""The database, object store and broker of one process, and transactions across them."""

import contextlib
import functools
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.orm import Session

from bayesd.platform.refusals import StorageError, UnavailableError
from bayesd.platform.settings import Settings
from bayesd.platform.storage.cache import Cache
from bayesd.platform.storage.database import Database, Row, find_owned, not_found
from bayesd.platform.storage.objects import ObjectStore
from bayesd.platform.storage.tables import Owned, ProjectRow

if TYPE_CHECKING:
    from bayesd.platform.queue.broker import Broker

log = logging.getLogger(__name__)


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.objects = ObjectStore(settings)
        self.cache = Cache(settings.cache_megabytes * 2**20)

    @functools.cached_property
    def broker(self) -> "Broker":
        from bayesd.platform.queue.broker import (
            Broker,  # Redis and Celery are slow to import, and a runner needs neither
        )

        return Broker(self.settings)

    def check_settings(self) -> None:
        """For start-up: raise if Redis or the object store refuses. An outage is only logged."""
        for check in (self.broker.check, self.objects.try_writing):
            try:
                check()
            except (UnavailableError, StorageError) as error:
                if error.code not in ("broker_unavailable", "storage_unavailable", "disk_full"):
                    raise

    @contextlib.contextmanager
    def transaction(self, project_id: str) -> Iterator["Transaction"]:
        """Change a project's rows while holding its lock.

        One lock a project cannot deadlock, and makes every check-then-write inside it safe.
        """
        with self.database.write() as session:
            locked = select(self.database.now).where(ProjectRow.id == project_id)
            if (now := session.scalar(locked.with_for_update(key_share=True))) is None:
                raise not_found("project", project_id)
            transaction = Transaction(self, session, project_id, now)
            yield transaction
        for step in transaction.afterwards:
            step()


@dataclass
class Transaction:
    services: Services
    session: Session
    project_id: str
    now: float
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    """Steps to take once it is committed."""

    def find(self, table: type[Row], row_id: str) -> Row:
        return find_owned(self.session, self.project_id, table, row_id)

    def add(self, row: Row) -> Row:
        """Insert a row as the project's."""
        row.project_id, row.created_at = self.project_id, self.now
        self.session.add(row)
        self.session.flush()
        return row

    def delete(self, row: Owned, *object_keys: str) -> None:
        """Delete a row, with its stored objects."""
        self.session.delete(row)
        self.session.flush()
        self.delete_objects(row, *object_keys)

    def delete_objects(self, row: Owned, *object_keys: str) -> None:
        """Once it is committed that the row no longer names them."""

        def delete_objects() -> None:
            try:
                self.services.objects.delete(object_keys)
            except (UnavailableError, StorageError):
                log.warning("The objects of %s are left for the collector.", row.id)

        self.afterwards.append(delete_objects)
