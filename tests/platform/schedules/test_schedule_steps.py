"""Data sets and schedules on both databases, with several API processes taking each step at once."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from bayesd.data.options import ReadOptions
from bayesd.platform import datasets, uploads
from bayesd.platform.queue import jobs
from bayesd.platform.schedules import runs, schedules
from bayesd.platform.services import Services
from bayesd.platform.storage.tables import (
    ChunkRow,
    DeliveryRow,
    JobRow,
    RunRow,
    ScheduleRow,
    WebhookRow,
    new_id,
)
from bayesd.schemas.datasets import LaterUpload
from bayesd.schemas.schedules import SavedAnalysis
from tests.serving import simulated_csv


@pytest.fixture
def project(services, new_project):
    project_id = new_project()
    yield project_id
    with services.transaction(project_id) as transaction:  # leaves no job for another test's worker
        dataset = datasets.find_dataset(transaction.session, project_id, "trials")
        content_id = datasets.version_of(transaction.session, dataset).content_id
        datasets.remove(transaction, dataset, with_fits=True)
    with services.database.read() as session:
        assert not session.scalars(select(ChunkRow.content_id).filter_by(content_id=content_id)).all()


def committing(services, project):
    def commit(step):
        with services.transaction(project) as transaction:
            return step(transaction)

    return commit


def file_of(text):
    return uploads.UploadedFile(io.BytesIO(text.encode()), len(text), "data.csv", ReadOptions())


def saved_schedule(services, project):
    commit = committing(services, project)
    dataset, _ = uploads.create_dataset(services, file_of(simulated_csv()), "trials", commit)
    saved = SavedAnalysis(
        dataset=dataset,
        model={"formula": "y ~ x"},
        sampler={"seed": 1},
        cron="0 0 1 1 *",
        on_new_version=True,
    )
    return commit(lambda transaction: schedules.create(transaction, saved).id)


def all_at_once(services, step, processes=4):
    together = threading.Barrier(processes)

    def take(_):
        own = Services(services.settings)
        together.wait()
        step(own)
        own.database.engine.dispose()

    with ThreadPoolExecutor(processes) as pool:
        list(pool.map(take, range(processes)))


def rows_of(services, table, project, order):
    with services.database.read() as session:
        return session.scalars(select(table).filter_by(project_id=project).order_by(order)).all()


def test_times_that_were_missed_give_one_run(services, project):
    schedule = saved_schedule(services, project)
    with services.database.write() as session:
        session.execute(update(ScheduleRow).filter_by(id=schedule).values(next_run_at=1))
    all_at_once(services, schedules.run_those_due)
    assert [run.trigger for run in rows_of(services, RunRow, project, RunRow.number)] == ["created", "cron"]


def test_simultaneous_appends_each_give_a_version_and_a_run(services, project):
    saved_schedule(services, project)
    appending = LaterUpload(change="append", allow_repeats=True)
    all_at_once(
        services,
        lambda own: uploads.add_version(
            own, project, "trials", file_of("y,x,g\n7,7,g1\n"), appending, committing(own, project)
        ),
    )
    assert [run.version for run in rows_of(services, RunRow, project, RunRow.number)] == [1, 2, 3, 4, 5]
    with services.database.read() as session:
        latest = datasets.find_version(session, project, "trials")
    assert datasets.open_table(services, latest).column("y").values[60:].tolist() == [7] * 4


def test_a_run_starts_once_and_its_failure_is_told_once(services, project):
    saved_schedule(services, project)
    with services.transaction(project) as transaction:
        hook = WebhookRow(id=new_id("hook"), url="http://127.0.0.1/", events='["run.failed"]', secret="")
        transaction.add(hook)
    all_at_once(services, runs.advance)
    (run,) = rows_of(services, RunRow, project, RunRow.number)
    assert [job.id for job in rows_of(services, JobRow, project, JobRow.kind)] == [run.job_id, run.fit_id]

    with services.transaction(project) as transaction:
        jobs.cancel(transaction, transaction.find(JobRow, run.fit_id))
    all_at_once(services, runs.advance)
    (run,) = rows_of(services, RunRow, project, RunRow.number)
    assert runs.describe_run(run).error.code == "fit_cancelled"
    assert [each.event for each in rows_of(services, DeliveryRow, project, DeliveryRow.id)] == ["run.failed"]
    with services.transaction(project) as transaction:
        transaction.delete(transaction.find(WebhookRow, hook.id))
