"""`Prefer: wait`, and clients that leave before they are answered."""

import asyncio
import re
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Request
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from bayesd.platform.storage.tables import JobRow, RunRow
from bayesd_api.caller import Caller
from bayesd_api.events import Events
from bayesd_api.lookups import look_up

Ending = TypeVar("Ending", JobRow, RunRow)
Value = TypeVar("Value")

MAX_WAIT_SECONDS = 60


@dataclass(frozen=True)
class Waiting:
    events: Events
    seconds: int | None
    since: float
    receive: Receive

    @property
    def seconds_left(self) -> float:
        return 0 if self.events.closing else max(0, self.since + (self.seconds or 0) - time.monotonic())

    async def job(self, caller: Caller, job_id: str, *, with_result: bool = False) -> JobRow:
        return await self.ended(caller, JobRow, job_id, whole=with_result)

    async def ended(self, caller: Caller, table: type[Ending], row_id: str, *, whole: bool = False) -> Ending:
        """A job or a run, the moment that it ends or when the caller will wait no longer."""
        with self.events.watch(row_id, "finished") as changed:
            while True:
                row = await look_up(caller.find, table, row_id, whole)
                if row.finished_at is not None or not self.seconds_left:
                    return row
                await changed(self.seconds_left)

    async def unless_left(self, work: Awaitable[Value]) -> Value:
        """Gives up on `work` the moment that the client hangs up."""
        working, watching = asyncio.ensure_future(work), asyncio.create_task(departure(self.receive))
        try:
            await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
            if working.done():
                return working.result()
            raise ClientDisconnect
        finally:
            working.cancel()
            watching.cancel()


async def departure(receive: Receive) -> None:
    """Returns when the client hangs up. Its body must have been read."""
    while (await receive())["type"] != "http.disconnect":
        pass


async def _waiting(
    request: Request,
    prefer: Annotated[
        str | None,
        Header(
            alias="Prefer",
            description=f"`wait=N` holds the request until the work is done, for up to {MAX_WAIT_SECONDS} s.",
            examples=["wait=60"],
        ),
    ] = None,
) -> Waiting:
    asked = re.search(r'(?:^|,)\s*wait\s*=\s*"?([0-9]{1,9})', prefer or "", re.IGNORECASE)
    seconds = min(int(asked[1]), MAX_WAIT_SECONDS) if asked else None
    return Waiting(request.app.state.events, seconds, time.monotonic(), request.receive)


Wait = Annotated[Waiting, Depends(_waiting)]
