"""What an operator's tools ask: liveness, readiness and metrics. None needs a key or names a project."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import func, select

from bayesd.platform.queue.jobs import DURATION_BUCKETS, UNFINISHED
from bayesd.platform.refusals import UnavailableError
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import JobRow, ProjectRow
from bayesd.records import Record
from bayesd.schemas.jobs import JobStatus

router = APIRouter(tags=["Operation"], generate_unique_id_function=lambda route: route.name)


class Health(Record):
    status: Literal["ok"]


@router.get("/health/live")
async def get_liveness() -> Health:
    """200 while the process answers at all."""
    return Health(status="ok")


@router.get("/health/ready")
def get_readiness(request: Request) -> Health:
    """200 once a fit can be accepted: the database, Redis and the object store all answer."""
    services: Services = request.app.state.services
    if not request.app.state.workers_ready():
        raise UnavailableError("starting", "The worker is starting.")
    with services.database.read() as session:
        session.scalar(select(ProjectRow.id).limit(1))
    services.objects.check()
    services.broker.check()
    return Health(status="ok")


@router.get("/metrics", include_in_schema=False)
def get_metrics(request: Request) -> Response:
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


class JobMetrics(Collector):
    """Figures for the whole service: every API process reports the same ones."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def collect(self) -> Iterator[Metric]:
        yield from self._queue()
        yield from self._ended()

    def _queue(self) -> Iterator[Metric]:
        age = self._services.database.now - func.min(JobRow.created_at)
        with self._services.database.read() as session:
            query = select(JobRow.status, func.count(), age).where(UNFINISHED).group_by(JobRow.status)
            found = {status: (count, oldest) for status, count, oldest in session.execute(query)}
        jobs = GaugeMetricFamily("bayesd_jobs", "Jobs that have not ended.", labels=["status"])
        for status in (JobStatus.QUEUED, JobStatus.RUNNING):
            jobs.add_metric([status], found.get(status, (0, 0))[0])
        yield jobs
        oldest = found.get(JobStatus.QUEUED, (0, 0))[1]
        yield GaugeMetricFamily("bayesd_queue_age_seconds", "Age of the oldest queued job.", oldest)

    def _ended(self) -> Iterator[Metric]:
        tallies = defaultdict(float, self._services.broker.tallies())
        ended = CounterMetricFamily("bayesd_jobs_ended", "Jobs that have ended.", labels=["kind", "status"])
        took = HistogramMetricFamily(
            "bayesd_job_seconds", "Time from a job's start to its end.", labels=["kind"]
        )
        for name, amount in sorted(tallies.items()):
            match name.split():
                case ["ended", kind, status]:
                    ended.add_metric([kind, status], amount)
                case ["seconds", kind]:
                    counts = accumulate(tallies[f"took {kind} {bound}"] for bound in DURATION_BUCKETS)
                    bounds = map(floatToGoString, DURATION_BUCKETS)
                    took.add_metric([kind], list(zip(bounds, counts, strict=True)), amount)
        yield from (ended, took)
