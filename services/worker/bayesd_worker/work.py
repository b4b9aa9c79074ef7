"""What a kind of job is given, and what it gives back."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import select

from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.platform.refusals import StorageError, UnavailableError
from bayesd.platform.services import Services
from bayesd.platform.storage.database import find_owned
from bayesd.platform.storage.tables import JobRow, NeedRow
from bayesd.records import Record
from bayesd.sampling import progress as sampling
from bayesd.sampling.attempts import Keep
from bayesd.sampling.engines.engine import Resources
from bayesd.sampling.sample import Sample
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler
from bayesd.schemas.jobs import ChainProgress, Progress

Request = TypeVar("Request", bound=Record)

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class JobResult:
    result: Record
    """The body of the answer."""
    artifact_key: str | None = None
    """From `Work.store`."""
    converged: bool | None = None
    events: Sequence[tuple[str, dict[str, Any]]] = ()
    """For the webhooks: each a name and plain JSON. They are sent only if this result is published."""


@dataclass
class Work:
    """One attempt at a job. It may read anything, but changes the database only through its `JobResult`."""

    services: Services
    job: JobRow
    scratch: Path
    stop: threading.Event
    """Set when the work is no longer wanted. Work that ignores it is killed a second later."""
    report: Callable[[Progress], None]
    keep: Callable[[JobResult], None]
    """Takes a result that stands if the job is then cancelled, or fails."""
    _started: float = field(default_factory=time.monotonic)
    _reported: tuple[str, float] = ("", -math.inf)
    _sampling_since: tuple[int, float] = (0, 0.0)

    @property
    def cores(self) -> int:
        return self.services.settings.cores

    @property
    def resources(self) -> Resources:
        """For sampling on this worker's cores, reporting progress and stopping when told to."""
        return Resources(
            cores=self.cores,
            scratch=self.scratch,
            on_progress=self.on_progress,
            stop=self.stop,
            engine=self.services.settings.engine,
        )

    def request(self, schema: type[Request]) -> Request:
        return schema.model_validate_json(self.job.request)

    def find_job(self, job_id: str) -> JobRow:
        with self.services.database.read() as session:
            return find_owned(session, self.job.project_id, JobRow, job_id)

    def needed(self) -> Sequence[JobRow]:
        """The jobs in its `after`, then its `parts`, in order. All have succeeded."""
        needs = select(JobRow).join(NeedRow, NeedRow.needed_id == JobRow.id).order_by(NeedRow.position)
        with self.services.database.read() as session:
            return session.scalars(needs.where(NeedRow.job_id == self.job.id)).all()

    def store(self, content: bytes | memoryview, suffix: str) -> str:
        """Put an object, waiting out an outage of the store so that the work is not lost.

        A refusal needs the operator, who is given as long as it would take to do the work again.
        """
        deadline = 2 * time.monotonic() - self._started
        while True:
            try:
                return self.services.objects.put(self.job.project_id, content, suffix)
            except (UnavailableError, StorageError) as error:
                mendable = error.code == "storage_refused" and time.monotonic() < deadline
                if isinstance(error, StorageError) and not mendable:
                    raise
                self.report(Progress(stage="storing", fraction=1, reason=error.detail))
            if self.stop.wait(1):
                raise sampling.Stopped

    def sample(self, plan: Plan, frame: Frame, sampler: Sampler, keep: Keep | None = None) -> Sample:
        return sample(plan, frame, sampler, self.resources, keep)

    def on_progress(self, progress: sampling.Progress) -> None:
        now = time.monotonic()
        stage = "sampling again" if progress.attempt > 1 else progress.stage
        done = sum(chain.iteration for chain in progress.chains)
        total = sum(chain.iterations for chain in progress.chains)
        if progress.chains and self._sampling_since[0] != progress.attempt:
            self._sampling_since = (progress.attempt, now)
        if stage == self._reported[0] and now - self._reported[1] < _REPORT_SECONDS:
            return
        self._reported = (stage, now)
        chains = tuple(
            ChainProgress(
                chain=number,
                iteration=chain.iteration,
                iterations=chain.iterations,
                warming_up=chain.iteration < chain.warmup,
            )
            for number, chain in enumerate(progress.chains, 1)
        )
        fraction = done / total if total else 0
        begun = done > len(chains)  # more than each chain's first iteration
        left = (now - self._sampling_since[1]) * (1 / fraction - 1) if begun else None
        self.report(
            Progress(stage=stage, fraction=fraction, seconds_left=left, chains=chains, reason=progress.reason)
        )
