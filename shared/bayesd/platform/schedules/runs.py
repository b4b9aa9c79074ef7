"""A run's life: queued, then a fit and an analysis as jobs, then a comparison with the run before.

Every API process takes these steps. Each is one transaction that first checks the run's status, so a
step that two processes take counts once, and one that is cut off is taken again.
"""

import functools
import json
import logging

from sqlalchemy import Select, exists, func, or_, select
from sqlalchemy.orm import Session, aliased, undefer

from bayesd.cost import Cost, budget, expect_records
from bayesd.errors import BayesdError, InputError
from bayesd.platform import data2, datasets, fits
from bayesd.platform.asking import AT_ONCE
from bayesd.platform.queue import jobs
from bayesd.platform.refusals import BusyError, UnavailableError, problem_of
from bayesd.platform.schedules.run_changes import changes, crossings
from bayesd.platform.schedules.schedules import saved_analysis
from bayesd.platform.services import Services, Transaction
from bayesd.platform.storage.database import find_owned
from bayesd.platform.storage.tables import JobRow, RunRow, ScheduleRow
from bayesd.platform.webhooks.outbox import emit
from bayesd.schemas.fits import FitOrder, FitRequest
from bayesd.schemas.jobs import JobStatus
from bayesd.schemas.problems import Problem
from bayesd.schemas.schedules import (
    Findings,
    Flag,
    History,
    HistoryRequest,
    HistoryRow,
    Questions,
    Run,
    RunOutcome,
    RunStatus,
)
from bayesd.schemas.webhooks import WebhookEvent

ANALYSIS = "analysis"

_CHARACTERS_A_QUANTITY = 200

log = logging.getLogger(__name__)


def describe_run(run: RunRow) -> Run:
    own = ("number", "trigger", "status", "version", "created_at", "finished_at")
    outcome = RunOutcome.model_validate_json(run.outcome or "{}")
    fields = {name: getattr(run, name) for name in own}
    return Run(schedule=run.schedule_id, fit=run.fit_id, **fields, **dict(outcome))


def with_findings(schedule_id: str) -> Select[RunRow]:
    """The runs that have estimates of their own, newest first."""
    own = select(RunRow).where(RunRow.schedule_id == schedule_id, RunRow.findings.is_not(None))
    return own.order_by(RunRow.number.desc())


def findings_of(run: RunRow) -> Findings:
    return Findings.model_validate_json(run.findings or "")


def history(services: Services, project_id: str, request: HistoryRequest) -> History:
    with services.database.read() as session:
        latest = with_findings(find_owned(session, project_id, ScheduleRow, request.schedule).id)
        latest = latest.limit(request.runs)
        lengths = session.scalars(latest.with_only_columns(func.length(RunRow.findings))).all()
        expect_records(sum(lengths) / _CHARACTERS_A_QUANTITY)
        found = session.scalars(latest.options(undefer(RunRow.findings))).all()
    results = []
    for run in reversed(found):
        findings = findings_of(run)
        own = {"run": run.number, "version": run.version, "created_at": run.created_at}
        results += [
            HistoryRow.model_validate(own | {"converged": findings.converged} | dict(quantity))
            for quantity in findings.quantities
            if request.name in (None, quantity.name) and request.kind in (None, quantity.kind)
        ]
    return History(results=results)


def advance(services: Services) -> None:
    """Takes every step that can be taken now. A schedule's runs go one at a time, in order."""
    moved = True
    while moved:
        with services.database.read() as session:
            found = session.execute(_ready()).all()
        moved = sum(_step(services, run, schedule) for run, schedule in found) > 0


@functools.cache
def _ready() -> Select[RunRow, ScheduleRow]:
    """Built once: it is asked twice a second, and requests would wait for the building."""
    earlier = aliased(RunRow)
    has_to_wait = or_(
        exists().where(
            earlier.schedule_id == RunRow.schedule_id,
            earlier.finished_at.is_(None),
            earlier.number < RunRow.number,
        ),
        exists().where(JobRow.id == RunRow.job_id, jobs.UNFINISHED),
    )
    return select(RunRow, ScheduleRow).join(ScheduleRow).where(RunRow.finished_at.is_(None), ~has_to_wait)


def _step(services: Services, run: RunRow, schedule: ScheduleRow) -> bool:
    try:
        (_start if run.status == RunStatus.QUEUED else _conclude)(services, run, schedule)
    except (BusyError, UnavailableError):
        return False
    except Exception as error:  # whatever it is, it must not hold up the runs behind this one
        if not isinstance(error, BayesdError):
            log.exception("Run %s failed.", run.id)
            error = BayesdError("internal_error", f"bayesd failed. Its log has more under {run.id}.")
        with services.transaction(run.project_id) as transaction:
            if current := _unmoved(transaction, run):
                _end(transaction, current, RunStatus.FAILED, RunOutcome(error=problem_of(error)))
    return True


def _unmoved(transaction: Transaction, run: RunRow) -> RunRow | None:
    """The run, unless it has been deleted or another process has taken the step."""
    current = transaction.session.get(RunRow, run.id)
    return current if current is not None and current.status == run.status else None


def _start(services: Services, run: RunRow, schedule: ScheduleRow) -> None:
    with services.database.read() as session:
        last = _same_data_before(session, run, schedule)
        before = session.scalar(with_findings(schedule.id).limit(1))
        units = findings_of(before).units if before else None
    if last is not None:
        outcome = RunOutcome.model_validate_json(last.outcome or "{}").model_copy(update={"flags": ()})
        with services.transaction(run.project_id) as transaction:
            if current := _unmoved(transaction, run):
                current.fit_id = last.fit_id
                _end(transaction, current, RunStatus.UNCHANGED, outcome)
        return
    saved = saved_analysis(schedule)
    model = saved.model.model_copy(update={"units": units}) if saved.fixed_units and units else saved.model
    request = FitRequest(
        dataset=saved.dataset, version=run.version, model=model, sampler=saved.sampler, name=saved.name
    )
    with budget(AT_ONCE):
        order = fits.new_fit(services, run.project_id, request)
    questions = Questions(**{name: getattr(saved, name) for name in Questions.model_fields})
    with services.transaction(run.project_id) as transaction:
        if current := _unmoved(transaction, run):
            (fit,) = jobs.submit(transaction, order)
            analysis = jobs.NewJob(ANALYSIS, questions, Cost(), owner_id=fit.id, after=[fit.id])
            (job,) = jobs.submit(transaction, analysis)
            current.status, current.fit_id, current.job_id = RunStatus.RUNNING, fit.id, job.id


def _same_data_before(session: Session, run: RunRow, schedule: ScheduleRow) -> RunRow | None:
    last = session.scalar(with_findings(schedule.id).limit(1))
    if last is None or last.status != RunStatus.SUCCEEDED:
        return None
    versions = (
        datasets.find_version(session, run.project_id, schedule.dataset_id, each.version)
        for each in (last, run)
    )
    same = len({version.digest for version in versions}) == 1
    if same and (model := saved_analysis(schedule).model).data2:
        fit = session.get(JobRow, last.fit_id)
        before = fit and FitOrder.model_validate_json(fit.request).model.data2
        same = before == data2.pinned(session, run.project_id, model).data2
    return last if same else None


def _conclude(services: Services, run: RunRow, schedule: ScheduleRow) -> None:
    with services.transaction(run.project_id) as transaction:
        if (current := _unmoved(transaction, run)) is None:
            return
        job = transaction.session.get(JobRow, run.job_id)
        if job is None or job.status is not JobStatus.SUCCEEDED:
            _end(transaction, current, RunStatus.FAILED, RunOutcome(error=_failure(job)))
            return
        findings = Findings.model_validate_json(job.result or "")
        flags = _flags(transaction, current, findings)
        current.findings = job.result
        outcome = RunOutcome(
            rows_used=findings.rows_used, converged=findings.converged, flags=flags, error=findings.error
        )
        _end(transaction, current, RunStatus.FAILED if findings.error else RunStatus.SUCCEEDED, outcome)


def _failure(job: JobRow | None) -> Problem:
    if job is not None and job.error:
        return Problem.model_validate_json(job.error)
    return problem_of(InputError("fit_cancelled", "The run's fit was cancelled or deleted."))


def _flags(transaction: Transaction, run: RunRow, findings: Findings) -> tuple[Flag, ...]:
    """Also tells the webhooks of each threshold that was crossed."""
    schedule = transaction.find(ScheduleRow, run.schedule_id)
    saved, last = saved_analysis(schedule), transaction.session.scalar(with_findings(schedule.id).limit(1))
    flags = list(changes(findings_of(last) if last else None, findings))
    known = json.loads(schedule.probabilities)
    now = findings.probabilities
    about = {"schedule": schedule.id, "name": saved.name, "run": run.number, "converged": findings.converged}
    for crossing in crossings(saved.watch, known, now):
        flags.append(Flag(code="threshold_crossed", message=crossing.message))
        emit(transaction, WebhookEvent.RUN_THRESHOLD_CROSSED, about | crossing.model_dump())
    schedule.probabilities = json.dumps(known | now)
    return tuple(flags)


def _end(transaction: Transaction, run: RunRow, status: RunStatus, outcome: RunOutcome) -> None:
    run.status, run.outcome, run.finished_at = status, outcome.model_dump_json(), transaction.now
    if status != RunStatus.UNCHANGED:
        name = saved_analysis(transaction.find(ScheduleRow, run.schedule_id)).name
        emit(transaction, f"run.{status}", describe_run(run).model_dump(mode="json") | {"name": name})
    transaction.afterwards.append(lambda: transaction.services.broker.announce("finished", run.id))
