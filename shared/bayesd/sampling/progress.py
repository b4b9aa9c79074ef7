"""How far a fit has come."""

from typing import Literal

from bayesd.records import Record


class ChainProgress(Record):
    iteration: int
    iterations: int
    """Warm-up included."""
    warmup: int


class Progress(Record):
    stage: Literal["compiling", "preparing", "sampling"]
    attempt: int = 1
    """Above 1 when the chains are run again with safer settings."""
    chains: tuple[ChainProgress, ...] = ()
    reason: str | None = None
    """Why a fit that did not ask for the compiler waits for it."""


class Stopped(Exception):
    """Sampling was told to stop, and its processes have ended."""
