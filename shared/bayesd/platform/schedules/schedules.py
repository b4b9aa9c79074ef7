"""When a saved analysis runs. A run is recorded in the transaction of its cause, so exactly once."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from sqlalchemy import func, select

from bayesd.errors import InputError, LimitError, suggest
from bayesd.platform.datasets import uses
from bayesd.platform.services import Services, Transaction
from bayesd.platform.storage.tables import DatasetRow, RunRow, ScheduleRow, new_id
from bayesd.schemas.schedules import RunStatus, SavedAnalysis, Trigger

MAX_SCHEDULES = 1000


def next_time(cron: str, timezone: str, after: float) -> float | None:
    times = (time.timestamp() for time in CronSim(cron, datetime.fromtimestamp(after, ZoneInfo(timezone))))
    # During the hour that repeats when clocks go back, the first time found may be in the past.
    return next((time for time in times if time > after), None)


def in_words(cron: str) -> str:
    return CronSim(cron, datetime.now(UTC)).explain()


def check_timing(cron: str | None, timezone: str, now: float) -> None:
    if timezone not in (known := available_timezones()):
        hint = suggest(timezone, sorted(known))
        raise InputError("unknown_timezone", f"There is no time zone '{timezone}'.", hint=hint)
    try:
        if cron is not None and len(cron.split()) != 5:
            raise CronSimError("Wrong number of fields")
        if cron is not None and next_time(cron, timezone, now) is None:
            raise CronSimError("It names no time that will come")
    except CronSimError as error:
        raise InputError(
            "invalid_cron",
            f"'{cron}' is not a cron schedule. {error}.",
            hint="Give minute, hour, day of the month, month and day of the week, as in '0 6 * * mon'.",
        ) from None


def saved_analysis(schedule: ScheduleRow) -> SavedAnalysis:
    return SavedAnalysis.model_validate_json(schedule.analysis)


def create(transaction: Transaction, saved: SavedAnalysis) -> ScheduleRow:
    existing = select(func.count()).where(ScheduleRow.project_id == transaction.project_id)
    if transaction.session.execute(existing).scalar_one() >= MAX_SCHEDULES:
        raise LimitError("too_many_schedules", f"A project can have at most {MAX_SCHEDULES:,} schedules.")
    dataset = transaction.find(DatasetRow, saved.dataset)
    for matrix in saved.model.matrices.values():
        transaction.find(DatasetRow, matrix.dataset)
    schedule = transaction.add(
        ScheduleRow(id=new_id("schedule"), dataset_id=dataset.id, analysis=saved.model_dump_json())
    )
    _set_next_time(transaction, schedule)
    add_run(transaction, schedule, "created")
    return schedule


def pause(schedule: ScheduleRow) -> None:
    schedule.paused, schedule.next_run_at = True, None


def resume(transaction: Transaction, schedule: ScheduleRow) -> None:
    """Times that passed meanwhile are skipped, but a version that arrived is analysed."""
    if not schedule.paused:
        return
    schedule.paused = False
    _set_next_time(transaction, schedule)
    analysed = transaction.session.scalar(select(func.max(RunRow.version)).filter_by(schedule_id=schedule.id))
    latest = transaction.find(DatasetRow, schedule.dataset_id).latest_version
    saved = saved_analysis(schedule)
    # A run records no version of a matrix. If none has changed, it ends as unchanged.
    if saved.on_new_version and (analysed != latest or saved.model.data2):
        add_run(transaction, schedule, "version")


def add_run(transaction: Transaction, schedule: ScheduleRow, trigger: Trigger) -> RunRow:
    schedule.runs += 1
    return transaction.add(
        RunRow(
            id=new_id("run"),
            schedule_id=schedule.id,
            number=schedule.runs,
            trigger=trigger,
            status=RunStatus.QUEUED,
            version=transaction.find(DatasetRow, schedule.dataset_id).latest_version,
        )
    )


def run_on_new_version(transaction: Transaction, dataset: DatasetRow) -> None:
    active = select(ScheduleRow).where(uses(ScheduleRow, dataset), ~ScheduleRow.paused)
    for schedule in transaction.session.scalars(active).all():
        saved = saved_analysis(schedule)
        followed = [each.dataset for each in saved.model.matrices.values() if each.version is None]
        if saved.on_new_version and dataset.id in (saved.dataset, *followed):
            add_run(transaction, schedule, "version")


def run_those_due(services: Services) -> None:
    """Any number of times that passed while the service was down give one run."""
    is_due = ScheduleRow.next_run_at <= services.database.now
    with services.database.read() as session:
        projects = session.scalars(select(ScheduleRow.project_id).where(is_due).distinct()).all()
    for project_id in projects:
        with services.transaction(project_id) as transaction:
            due = select(ScheduleRow).where(
                ScheduleRow.project_id == project_id, ScheduleRow.next_run_at <= transaction.now
            )
            for schedule in transaction.session.scalars(due).all():
                _set_next_time(transaction, schedule)
                add_run(transaction, schedule, "cron")


def _set_next_time(transaction: Transaction, schedule: ScheduleRow) -> None:
    saved = saved_analysis(schedule)
    schedule.next_run_at = next_time(saved.cron, saved.timezone, transaction.now) if saved.cron else None
