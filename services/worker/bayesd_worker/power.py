"""The jobs of a power analysis."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from bayesd.model.frame import Frame
from bayesd.model.plan import Plan
from bayesd.platform import power
from bayesd.platform.asking import NeedsPartsError
from bayesd.sampling.progress import Stopped
from bayesd.sampling.sample import Sample
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler
from bayesd.schemas.power import PowerRequest
from bayesd_worker.work import JobResult, Work

_MOST_THREADS = 8  # more would only wait for Python's global lock


def add_up(work: Work) -> JobResult:
    if not work.needed():
        raise NeedsPartsError(power.parts_of(work.services, work.job.project_id, work.request(PowerRequest)))
    return JobResult(power.results_so_far(work.services, work.job))


def simulate(work: Work) -> JobResult:
    """A simulation to a core, so that one's chains run while the next is being prepared."""
    part, whole = work.request(power.PartOrder), work.find_job(work.job.owner_id or "")
    analysis = power.analysis_of(
        work.services, whole.project_id, PowerRequest.model_validate_json(whole.request)
    )
    numbers, room = range(part.start, part.stop), int(work.services.settings.job_megabytes / part.megabytes)
    threads = max(1, min(work.cores, _MOST_THREADS, len(numbers), room))
    shared = replace(work.resources, cores=work.cores // threads, on_progress=lambda _: None)

    def sample_apart(plan: Plan, frame: Frame, sampler: Sampler) -> Sample:
        if work.stop.is_set():
            raise Stopped
        with tempfile.TemporaryDirectory(dir=work.scratch) as scratch:
            return sample(plan, frame, sampler, replace(shared, scratch=Path(scratch)))

    with ThreadPoolExecutor(threads) as pool:
        return JobResult(analysis.run(numbers, sample_apart, pool.map))
