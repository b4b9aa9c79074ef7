"""Work that runs on a worker: a fit, or a request that is too large to answer at once."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field

from bayesd.records import Record
from bayesd.schemas.problems import Problem
from bayesd.schemas.resources import Page


class JobStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def final(self) -> bool:
        return self not in (JobStatus.QUEUED, JobStatus.RUNNING)


class ChainProgress(Record):
    chain: int
    """Counted from 1."""
    iteration: int
    iterations: int
    """Warm-up and sampling together."""
    warming_up: bool


class Progress(Record):
    stage: str = Field(examples=["sampling"])
    """`queued`, `compiling` (for CmdStan), `preparing`, `sampling`, `sampling again` (with safer
    settings), `storing` (while the object store fails) or `done`."""
    fraction: float = 0
    """The share of the work that is done, from 0 to 1."""
    seconds_left: float | None = None
    """An estimate, once there is enough to base one on."""
    chains: tuple[ChainProgress, ...] = ()
    reason: str | None = None
    """Why it waits: for a compiler that it did not ask for, or for the object store."""


class JobState(Record):
    id: str
    kind: str = Field(examples=["fit"])
    status: JobStatus
    progress: Progress
    error: Problem | None
    """Why it failed."""
    attempts: int
    """How often a worker has taken it up."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class ListedJob(JobState):
    fit: str | None
    """The fit that it asks about. Of a comparison, the first."""


class JobPage(Page[ListedJob]):
    pass
