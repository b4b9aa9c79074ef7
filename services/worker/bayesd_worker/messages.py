"""What the supervisor and a runner say to each other, besides `Progress`, `Published` and `Problem`."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from bayesd.platform.queue.jobs import NewJob
from bayesd.platform.queue.leases import Lease, Published


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    scratch: Path


@dataclass(frozen=True)
class AwaitedJobs:
    """The job is to run again once these have succeeded."""

    jobs: Sequence[NewJob]


@dataclass(frozen=True)
class Provisional:
    """What the job leaves if it ends with no better result."""

    outcome: Published


class Signal(Enum):
    READY = auto()
    STOP = auto()
    UNFINISHED = auto()
    """The runner was told to stop, or met an outage: the job is fit to run again."""
    DIED = auto()
    """The runner, or one of its chains, was killed."""
