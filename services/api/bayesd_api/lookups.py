"""Threads for the brief reads that most requests are: a key, a row by its id, a page."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")

# Their own, so that slow requests cannot take them all. Few, because in a burst more would only take the
# interpreter from each other and open cold connections, and make the burst longer.
_THREADS = ThreadPoolExecutor(3, thread_name_prefix="lookup")


async def look_up(read: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
    """`read` must take no lock, and read only a few rows."""
    return await asyncio.get_running_loop().run_in_executor(_THREADS, read, *arguments)
