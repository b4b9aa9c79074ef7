"""Keeps the peaks of large requests from adding up in a process that runs for months."""

import ctypes
import gc

import psutil

_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_M_ARENA_MAX = -8
_NOTABLE_BYTES = 32 * 2**20


def share_one_arena() -> None:
    """Call it before any thread starts.

    glibc would give each thread an arena, whose free end, of up to 64 MB, `malloc_trim` leaves alone.
    """
    if _IS_GLIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)


class MemoryReturn:
    """A chore that hands unused memory back, whenever the process has grown.

    Python looks for cycles by the number of objects and not their size, so a few can hold on to a whole fit
    or table that has left the cache. And glibc and Arrow keep what has been freed.
    """

    def __init__(self) -> None:
        self._process, self._least = psutil.Process(), 0

    def __call__(self, _: object) -> None:
        if (resident := self._process.memory_info().rss) < self._least + _NOTABLE_BYTES:
            self._least = min(self._least, resident)
            return
        import pyarrow  # slow to import, and loaded by now

        gc.collect()
        pyarrow.default_memory_pool().release_unused()
        if _IS_GLIBC:
            _LIBC.malloc_trim(0)
        self._least = self._process.memory_info().rss
