"""Recently used tables and fits, kept in memory within a budget of bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

Value = TypeVar("Value")

_MOST_ENTRIES = 64  # what a fit works out later is not in its size, so their number is bounded too


class Cache:
    """For values that never change. Threads that want the same one share a single load."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[str, Future[tuple[Any, int]]] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def get(self, key: str, load: Callable[[], tuple[Value, int]]) -> Value:
        """`load` gives the value and about how many bytes it holds."""
        mine: Future[tuple[Any, int]] = Future()
        with self._lock:
            entry = self._entries.setdefault(key, mine)
            self._entries.move_to_end(key)
        if entry is mine:
            try:
                mine.set_result(load())
                self._trim(key)
            except BaseException as error:
                with self._lock:
                    del self._entries[key]
                mine.set_exception(error)
        return cast(Value, entry.result()[0])

    def _trim(self, newest: str) -> None:
        """Drop the least recently used, but never the newest."""
        with self._lock:
            if newest in self._entries:  # its load may have used others
                self._entries.move_to_end(newest)
            sizes = {key: entry.result()[1] for key, entry in self._entries.items() if entry.done()}
            while len(sizes) > _MOST_ENTRIES or (len(sizes) > 1 and sum(sizes.values()) > self._most_bytes):
                oldest = next(iter(sizes))
                del sizes[oldest], self._entries[oldest]
