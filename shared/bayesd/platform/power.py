"""Power analyses as jobs. Runs of simulations are its parts, and their sums are its result, at any time."""

import math
import secrets
from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import func, select

from bayesd.cost import Cost, OverBudgetError
from bayesd.errors import LimitError
from bayesd.model.planning import check_spec
from bayesd.model.spec import ModelSpec
from bayesd.platform import data2, datasets, files, fits
from bayesd.platform.asking import File, Subject
from bayesd.platform.queue import jobs
from bayesd.platform.services import Services
from bayesd.platform.storage.database import find_owned, not_found
from bayesd.platform.storage.tables import JobRow
from bayesd.plots.power import power_plot
from bayesd.power.analysis import BRIEF, Analysis, crossed
from bayesd.power.study import Study
from bayesd.power.tallies import PowerResults, Simulated, power_results
from bayesd.records import Record
from bayesd.sampling.settings import MAX_SEED, Sampler
from bayesd.schemas.jobs import JobStatus, Progress
from bayesd.schemas.power import PowerAnalysis, PowerRequest, PowerState

POWER, POWER_PART = "power_analysis", "power_simulations"

# Just too long to count as short, so that a worker's side runner stays free for other fits.
_PART_SECONDS = 1.2 * jobs.SHORT_SECONDS
_MOST_PARTS = 500
_SECONDS_TO_PREPARE, _SECONDS_A_BAYES_FACTOR = 0.05, 0.2
_LEAST_BRIEF_ALPHA = 0.025  # beyond which too few of a brief run's draws lie in a tail


class PartOrder(Record):
    start: int
    stop: int
    megabytes: float
    """Of one simulation."""


class PowerDrawing(files.Drawing):
    analysis: str


def new_analysis(services: Services, project_id: str, request: PowerRequest) -> jobs.NewJob:
    """The job for a request, or the reason why not. Call it outside a transaction.

    A design that is too large to check within the budget is left to the worker, and so are its faults.
    """
    order = _resolved(services, project_id, request)
    try:
        parts = parts_of(services, project_id, order)
    except OverBudgetError:
        parts = []
    return jobs.NewJob(
        POWER,
        order,
        Cost(),
        name=order.name,
        dataset_id=order.dataset,
        dataset_version=order.version,
        owner_id=order.fit,
        reuse=fits.VERSIONS["bayesd"],
        parts=parts,
    )


def analysis_of(services: Services, project_id: str, order: PowerRequest) -> Analysis:
    with services.database.read() as session:
        version = order.dataset and datasets.find_version(session, project_id, order.dataset, order.version)
        pilot = order.fit and find_owned(session, project_id, JobRow, order.fit)
    fit = fits.load_fit(services, pilot) if pilot else None
    true_model = fit.plan.spec if fit else order.true_model or order.model
    assert isinstance(true_model, ModelSpec)
    assert not isinstance(order.model, str)
    assert order.seed is not None
    design = datasets.open_table(services, version) if version else order.design
    if design is None:
        assert fit
        design = fit.table
    model = order.model or true_model.model_copy(update={"prior_only": False})
    matrices = partial(data2.open_tables, services, project_id)
    study = Study(design, model, true_model, order.truth, fit, order.source == "prior", matrices)
    sampler = order.sampler or (Sampler() if order.alpha < _LEAST_BRIEF_ALPHA else None)
    return Analysis(study, crossed(order.sizes), order.deciders, order.seed, sampler)


def parts_of(services: Services, project_id: str, order: PowerRequest) -> list[jobs.NewJob]:
    analysis, limit = analysis_of(services, project_id, order), services.settings.job_seconds
    costs = [
        (
            fits.cost_of(*planned, analysis.sampler or BRIEF),
            fits.cost_of(*planned, analysis.sampler or Sampler()),
        )
        for planned in analysis.check()
    ]
    bayes_factors = sum(each.decision.needs_bayes_factor for each in analysis.deciders)
    seconds = sum(usual.seconds for usual, _ in costs) / len(costs)
    seconds += _SECONDS_TO_PREPARE + bayes_factors * _SECONDS_A_BAYES_FACTOR
    megabytes, count = max(most.megabytes for _, most in costs), order.simulations * len(costs)
    if count * seconds > limit:
        raise LimitError(
            "job_too_large",
            f"These {count:,} simulations would take about {count * seconds:,.0f} seconds of processor time, "
            f"and the limit is {limit:,g}.",
            hint="Ask for fewer simulations or sizes. With 1,000, the error of a power is at most 0.016.",
        )
    step = max(math.ceil(_PART_SECONDS / seconds), math.ceil(count / _MOST_PARTS))
    runs = [
        PartOrder(start=at, stop=min(at + step, count), megabytes=megabytes) for at in range(0, count, step)
    ]
    return [jobs.NewJob(POWER_PART, run, Cost((run.stop - run.start) * seconds, megabytes)) for run in runs]


def require_analysis(job: JobRow) -> JobRow:
    if job.kind != POWER:
        raise not_found("power analysis", job.id)
    return job


def results_so_far(services: Services, job: JobRow) -> PowerResults:
    done = select(JobRow.result).where(JobRow.owner_id == job.id, JobRow.status == JobStatus.SUCCEEDED)
    with services.database.read() as session:
        stored = session.scalars(done.order_by(JobRow.due)).all()
    order = PowerRequest.model_validate_json(job.request)
    runs = (Simulated.model_validate_json(each or "") for each in stored)
    return power_results(runs, order.deciders, order.wanted_power)


def draw(subject: Subject, request: PowerDrawing) -> File:
    found = describe(subject.services, subject.job(request.analysis))
    return files.drawn(power_plot(found, found.request.wanted_power), request)


def describe(services: Services, job: JobRow) -> PowerAnalysis:
    (state,) = states_of(services, [require_analysis(job)])
    if job.status is JobStatus.SUCCEEDED:
        found = PowerResults.model_validate_json(jobs.result_of(services.database, job))
    else:
        found = results_so_far(services, job)
    return PowerAnalysis(**dict(state), **dict(found))


def states_of(services: Services, analyses: Sequence[JobRow]) -> list[PowerState]:
    """An analysis waits in the queue for its parts, but is running from when the first of them starts."""
    done = JobRow.status == JobStatus.SUCCEEDED
    figures = (func.count(), func.count().filter(done), func.min(JobRow.started_at), services.database.now)
    parts = select(JobRow.owner_id, *figures).where(JobRow.owner_id.in_([job.id for job in analyses]))
    with services.database.read() as session:
        found: dict[str | None, Any] = {
            row[0]: row[1:] for row in session.execute(parts.group_by(JobRow.owner_id))
        }
    states = []
    for job in analyses:
        fields: dict[str, Any] = jobs.state_fields(job) | {"name": job.name}
        count, succeeded, started, now = found.get(job.id, (0, 0, None, 0))
        if started is not None:
            fields["started_at"] = started
            if job.status.final:
                fields["progress"] = fields["progress"].model_copy(update={"fraction": succeeded / count})
            else:
                left = (now - started) * (count / succeeded - 1) if succeeded else None
                fields["progress"] = Progress(
                    stage="simulating", fraction=succeeded / count, seconds_left=left
                )
                fields["status"] = JobStatus.RUNNING
        states.append(PowerState(**fields, request=PowerRequest.model_validate_json(job.request)))
    return states


def _resolved(services: Services, project_id: str, request: PowerRequest) -> PowerRequest:
    """With nothing left to look up or to chance."""
    found: dict[str, Any] = {"seed": secrets.randbelow(MAX_SEED + 1)} if request.seed is None else {}
    with services.database.read() as session:
        if request.dataset is not None:
            version = datasets.find_version(session, project_id, request.dataset, request.version)
            found |= {"dataset": version.dataset_id, "version": version.version}
        if request.fit is not None:
            fits.draws_key(find_owned(session, project_id, JobRow, request.fit))
        for field in ("model", "true_model"):
            if (model := getattr(request, field)) is not None:
                found[field] = data2.pinned(session, project_id, fits.find_model(session, project_id, model))
                check_spec(found[field])
    return request.model_copy(update=found)
