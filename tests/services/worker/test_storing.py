"""What a worker does with the draws that it has sampled."""

import io
import threading
import time
from pathlib import Path

import pytest

from bayesd.data.options import ReadOptions
from bayesd.platform import fits, uploads
from bayesd.platform.queue import jobs, leases
from bayesd.platform.refusals import StorageError
from bayesd.platform.storage.tables import JobRow
from bayesd.sampling.sampler import sample
from bayesd.schemas.fits import FitRequest
from bayesd.schemas.jobs import Progress
from bayesd_worker import runner, work
from bayesd_worker.messages import Assignment, Provisional
from tests.serving import simulated_csv

pytestmark = pytest.mark.parametrize("services", ["sqlite"], indirect=True)


def test_a_run_that_is_kept_and_then_stands_is_stored_once(services, new_project, monkeypatch, tmp_path):
    def falls_short(plan, frame, sampler, resources, keep):
        keep(drawn := sample(plan, frame, sampler, resources))
        return drawn

    def commit(step):
        with services.transaction(project) as transaction:
            return step(transaction)

    def report(message):
        if isinstance(message, Provisional):
            leases.keep(services, lease, message.outcome)
            kept.append(message.outcome)

    monkeypatch.setattr(work, "sample", falls_short)
    project, content, kept = new_project(), simulated_csv().encode(), []
    file = uploads.UploadedFile(io.BytesIO(content), len(content), "data.csv", ReadOptions())
    dataset, _ = uploads.create_dataset(services, file, None, commit)
    request = FitRequest(dataset=dataset, model={"formula": "y ~ x"}, sampler={"engine": "interpreter"})
    job = fits.new_fit(services, project, request)
    commit(lambda transaction: jobs.submit(transaction, job))
    lease = leases.claim(services)
    outcome = runner.attempt(services, Assignment(lease, tmp_path / "job"), threading.Event(), report)
    assert kept == [outcome]
    assert leases.publish(services, lease, outcome, Progress(stage="done"))
    assert list(dict(services.objects.list(project))) == [outcome.artifact_key]


def test_draws_outlast_a_refusal_for_as_long_as_they_took_and_say_so(services, new_project, monkeypatch):
    def refuse(*_):
        raise StorageError("storage_refused", "403 Forbidden")

    def operator_mends_it(progress):
        assert (progress.stage, progress.reason) == ("storing", "403 Forbidden")
        monkeypatch.undo()

    def store(after_seconds, report):
        job, started = JobRow(project_id=new_project()), time.monotonic() - after_seconds
        return work.Work(services, job, Path(), threading.Event(), report, print, started).store(b"draws", "")

    monkeypatch.setattr(services.objects, "put", refuse)
    with pytest.raises(StorageError):
        store(0.1, lambda _: None)
    assert services.objects.get(store(3600, operator_mends_it)) == b"draws"
