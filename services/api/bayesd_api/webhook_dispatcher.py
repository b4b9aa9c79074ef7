"""Empties the webhook outbox, in every API process."""

import asyncio

from fastapi.concurrency import run_in_threadpool

from bayesd.platform.services import Services
from bayesd.platform.webhooks import delivery
from bayesd_api.events import RECHECK_SECONDS, Events
from bayesd_api.sweeper import failures_logged

_MOST_AT_ONCE = 100


async def deliver_webhooks(services: Services, events: Events) -> None:
    async def deliver(due: delivery.DueDelivery) -> None:
        with failures_logged():
            await delivery.deliver(services, due)

    sending: set[asyncio.Task[None]] = set()
    async with asyncio.TaskGroup() as group:
        with events.watch("", "outbox") as changed:
            while True:
                with failures_logged():
                    for due in await run_in_threadpool(
                        delivery.take_due, services, _MOST_AT_ONCE - len(sending)
                    ):
                        sending.add(task := group.create_task(deliver(due)))
                        task.add_done_callback(sending.discard)
                await changed(delivery.RETRY_SECONDS[0] if sending else RECHECK_SECONDS)
