"""Periodic chores. Every API process does them all, so each must be safe to run twice at once."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fastapi.concurrency import run_in_threadpool
from sqlalchemy import func, select

from bayesd.platform import collection, datasets
from bayesd.platform.queue import leases
from bayesd.platform.refusals import UnavailableError
from bayesd.platform.schedules import runs, schedules
from bayesd.platform.services import Services
from bayesd_api.memory import MemoryReturn

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chore:
    run: Callable[[Services], object]
    every_seconds: float


def chores(services: Services) -> list[Chore]:
    lease = services.settings.lease_seconds
    collecting = min(3600, max(1, services.settings.orphan_seconds))
    return [
        Chore(JobRescue(), min(2, lease / 6)),
        Chore(schedules.run_those_due, 1),
        Chore(runs.advance, 0.5),
        Chore(MemoryReturn(), 0.25),
        Chore(collection.collect_objects, collecting),
        Chore(datasets.collect_chunks, 3600),
        Chore(collection.forget_old_answers, 3600),
        Chore(collection.forget_old_records, 3600),
    ]


async def repeat(chore: Chore, services: Services) -> None:
    while True:
        with failures_logged():
            await run_in_threadpool(chore.run, services)
        await asyncio.sleep(chore.every_seconds)


@contextlib.contextmanager
def failures_logged() -> Iterator[None]:
    """Background work goes on, whatever one round of it meets."""
    try:
        yield
    except UnavailableError as error:
        log.warning("A chore must wait: %s", error)
    except Exception:
        log.exception("A chore failed.")


class JobRescue:
    """Brings back the jobs of dead workers, and those whose message Redis has lost."""

    def __init__(self) -> None:
        self._last_answer = time.monotonic()
        self._answering_since = -float("inf")

    def __call__(self, services: Services) -> None:
        with services.database.read() as session:
            waiting = session.execute(select(func.count()).where(leases.CLAIMABLE)).scalar_one()
        # No worker could renew while the database was away, so each first gets two chances to.
        now, two_renewals = time.monotonic(), services.settings.lease_seconds / 3
        if now - self._last_answer > two_renewals:
            self._answering_since = now
        self._last_answer = now
        if now - self._answering_since >= two_renewals:
            leases.reclaim_expired(services)
        services.broker.restore_wake_ups(waiting)
