"""Forecasts of time and memory, made by each step that grows with its input, just before it runs.

Only the step knows its size: a grid's, a design's, a result's. Under a `budget`, the step that would overrun
it does not run, and the caller can have the whole of the work done elsewhere. Without one, nothing happens.
"""

import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass

_SECONDS_A_NUMBER = 1e-8  # of a pass of NumPy's over a new array
_SECONDS_A_CELL = 5e-8  # of a likelihood or a prediction, for one row under one draw
_SECONDS_A_RECORD, _BYTES_A_RECORD = 3e-5, 3000  # as a dict, as a validated record, and as JSON


@dataclass(frozen=True)
class Cost:
    """A rough forecast of CPU time and memory."""

    seconds: float = 1
    megabytes: float = 0


class OverBudgetError(Exception):
    """The work needs at least `cost`."""

    def __init__(self, cost: Cost) -> None:
        super().__init__(cost)
        self.cost = cost


@dataclass
class _Account:
    limit: Cost
    called_off: Callable[[], bool]
    started: float
    seconds: float = 0
    megabytes: float = 0


_account: ContextVar[_Account | None] = ContextVar("account", default=None)


@contextlib.contextmanager
def budget(limit: Cost, called_off: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Holds this thread's work to `limit`. Once `called_off` is true, nothing is left of it."""
    outer = _account.set(_Account(limit, called_off, time.thread_time()))
    try:
        yield
    finally:
        _account.reset(outer)


def expect(seconds: float = 0, megabytes: float = 0) -> None:
    """Announces a step, whose memory counts until the work ends. With no amounts, it only checks."""
    if (account := _account.get()) is None:
        return
    # Where forecasts have fallen short, the time that was really used counts.
    account.seconds = max(account.seconds, time.thread_time() - account.started) + seconds
    account.megabytes += megabytes
    limit = account.limit
    if account.seconds > limit.seconds or account.megabytes > limit.megabytes or account.called_off():
        raise OverBudgetError(Cost(account.seconds, account.megabytes))


def expect_numbers(count: float) -> None:
    """Arrays of so many numbers in all."""
    expect(count * _SECONDS_A_NUMBER, 8 * count / 2**20)


def expect_cells(count: float) -> None:
    """A pass over so many draws times rows, a block at a time."""
    expect(count * _SECONDS_A_CELL)


def expect_records(count: float) -> None:
    """So many rows of a result."""
    expect(count * _SECONDS_A_RECORD, count * _BYTES_A_RECORD / 2**20)
