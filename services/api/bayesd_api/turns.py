"""The API's threads. Projects take turns for them, and so do the keys of a project."""

import asyncio
import contextlib
import contextvars
import threading
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import TypeVar

from bayesd.platform.storage.tables import KeyRow
from bayesd.toolchain.processes import usable_cores

Value = TypeVar("Value")


class Turns:
    """Belongs to the event loop, so it needs no lock.

    No project can have every place, nor a read-only key all of its project's, so others seldom wait at all.
    """

    def __init__(self, places: int, for_a_project: int) -> None:
        self._places, self._for_a_project = places, for_a_project
        self._running: list[KeyRow] = []
        self._waiting: dict[str, dict[str, deque[tuple[KeyRow, asyncio.Future[None]]]]] = {}
        """By project and key, each in the order of their next turns."""

    @contextlib.asynccontextmanager
    async def take(self, key: KeyRow) -> AsyncIterator[None]:
        await self._enter(key)
        try:
            yield
        finally:
            self._leave(key)

    async def run(self, key: KeyRow, work: Callable[[], Value]) -> Value:
        """In a thread, which keeps its place until it ends, even if the caller gives up on it."""
        await self._enter(key)
        loop, done = asyncio.get_running_loop(), Future[Value]()
        done.set_running_or_notify_cancel()

        def run() -> None:
            try:
                done.set_result(work())
            except BaseException as error:
                done.set_exception(error)
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._leave, key)

        # Not a pool's thread, for which a process that is told to stop would wait.
        threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
        return await asyncio.wrap_future(done)

    async def _enter(self, key: KeyRow) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key.project_id, {}).setdefault(key.id, deque()).append((key, turn))
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._leave(key)
            raise

    def _leave(self, key: KeyRow) -> None:
        self._running.remove(key)
        self._admit()

    def _admit(self) -> None:
        while len(self._running) < self._places and (key := self._next()):
            keys = self._waiting.pop(key.project_id)
            queue = keys.pop(key.id)
            _, turn = queue.popleft()
            if queue:
                keys[key.id] = queue
            if keys:
                self._waiting[key.project_id] = keys
            if not turn.cancelled():
                self._running.append(key)
                turn.set_result(None)

    def _next(self) -> KeyRow | None:
        held = Counter(each.project_id for each in self._running)
        by_readers = Counter(each.project_id for each in self._running if not each.can_write)
        for project in sorted(self._waiting, key=held.__getitem__):
            for queue in self._waiting[project].values() if held[project] < self._for_a_project else ():
                if (key := queue[0][0]).can_write or by_readers[project] < max(1, self._for_a_project // 2):
                    return key
        return None


class Threads:
    """Each kind of work has its own, so that a queue of one never holds up another."""

    def __init__(self) -> None:
        # Beyond a few, threads only wait for Python's global lock.
        share = min(4, max(2, usable_cores()))
        self.computing = Turns(share + 2, share)
        self.database = Turns(16, 4)
        # Reading takes memory, so few files are read at once. Small ones never queue behind large ones.
        self.large_uploads, self.small_uploads = Turns(2, 1), Turns(4, 3)
        self.large_bodies = Turns(3, 1)
