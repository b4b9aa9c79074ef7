"""One subscription to Redis for the whole process, which wakes the requests that wait for a job."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from typing import get_args

from bayesd.platform.queue.broker import Broker, Topic, best_effort, channel

RECHECK_SECONDS = 5
"""Redis can lose a message, so nothing sleeps longer than this without a look at the database."""


class Events:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._watchers: defaultdict[tuple[str, str], set[asyncio.Event]] = defaultdict(set)
        self.closing = False

    async def listen(self) -> None:
        while True:
            with best_effort():
                async with self._broker.async_client() as client, client.pubsub() as subscription:
                    await subscription.subscribe(*map(channel, get_args(Topic)))
                    while True:
                        message = await subscription.get_message(timeout=60)
                        if message and message["type"] == "message":
                            for watcher in self._watchers.get((message["channel"], message["data"]), ()):
                                watcher.set()
                        elif message:  # subscribed again, after missing who knows what
                            self._wake_all()
            await asyncio.sleep(1)

    def close(self) -> None:
        """Have every waiting request answer now."""
        self.closing = True
        self._wake_all()

    @contextlib.contextmanager
    def watch(self, job_id: str, *topics: Topic) -> Iterator[Callable[[float], Awaitable[None]]]:
        """Gives `changed(seconds)`, which returns when there is news since its last return, or in time."""
        watcher = asyncio.Event()

        async def changed(seconds: float) -> None:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(seconds, RECHECK_SECONDS)):
                    await watcher.wait()
            watcher.clear()

        subjects = [(channel(topic), job_id) for topic in topics]
        for subject in subjects:
            self._watchers[subject].add(watcher)
        try:
            yield changed
        finally:
            for subject in subjects:
                self._watchers[subject].discard(watcher)
                if not self._watchers[subject]:
                    del self._watchers[subject]

    def _wake_all(self) -> None:
        for watchers in self._watchers.values():
            for watcher in watchers:
                watcher.set()
