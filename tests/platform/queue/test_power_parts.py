"""A power analysis's parts, on both databases, with the test in the worker's place."""

import threading

import pytest
from sqlalchemy import delete, select

from bayesd.cost import Cost, budget
from bayesd.platform import power
from bayesd.platform.queue import jobs, leases
from bayesd.platform.storage.tables import JobRow
from bayesd.records import Record
from bayesd.schemas.jobs import Progress
from bayesd.schemas.power import PowerRequest
from bayesd_worker.messages import Assignment, AwaitedJobs
from bayesd_worker.runner import attempt
from tests.services.api.test_power import STUDY

REQUEST = PowerRequest.model_validate(STUDY | {"seed": 1})


@pytest.fixture(autouse=True)
def _a_part_for_each_simulation(services, monkeypatch):
    monkeypatch.setattr(power, "_PART_SECONDS", 1e-9)
    with services.database.write() as session:
        session.execute(delete(JobRow))


def submit(services, project, job=None):
    job = job or power.new_analysis(services, project, REQUEST)
    with services.transaction(project) as transaction:
        return jobs.submit(transaction, job)[0].id


def work(services, lease, tmp_path):
    """Whether its outcome was taken."""
    scratch = tmp_path / f"{lease.job_id}-{lease.attempt}"
    outcome = attempt(services, Assignment(lease, scratch), threading.Event(), print)
    if isinstance(outcome, AwaitedJobs):
        return leases.hand_back(services, lease, parts=outcome.jobs)
    return leases.publish(services, lease, outcome, Progress(stage="done"))


def finished(services, analysis, tmp_path):
    while lease := leases.claim(services):
        work(services, lease, tmp_path)
    return described(services, analysis)


def described(services, analysis):
    with services.database.read() as session:
        job = session.get(JobRow, analysis)
    return power.describe(services, job)


def test_a_crash_costs_one_part_and_changes_nothing(services, new_project, tmp_path):
    undisturbed = finished(services, submit(services, new_project()), tmp_path)
    analysis = submit(services, new_project())
    first, lost = leases.claim(services), leases.claim(services)
    assert work(services, first, tmp_path)
    leases.reclaim_expired(services, grace=-1000)
    so_far = described(services, analysis)
    assert (so_far.status, so_far.progress.fraction, so_far.results[0].simulations) == ("running", 1 / 3, 1)
    assert not work(services, lost, tmp_path)
    found = finished(services, analysis, tmp_path)
    assert (found.status, found.results) == ("succeeded", undisturbed.results)
    with services.database.read() as session:
        assert not any(session.scalars(select(JobRow.artifact_key)))


def test_cancelling_stops_the_parts_and_keeps_the_results_so_far(services, new_project, tmp_path):
    analysis = submit(services, project := new_project())
    work(services, leases.claim(services), tmp_path)
    with services.transaction(project) as transaction:
        jobs.cancel(transaction, transaction.find(JobRow, analysis))
    found = finished(services, analysis, tmp_path)
    assert (found.status, found.progress.fraction, found.results[0].simulations) == ("cancelled", 1 / 3, 1)


def test_another_projects_job_waits_for_one_part_at_most(services, new_project):
    submit(services, new_project())
    leases.claim(services)
    other = submit(services, new_project(), jobs.NewJob("test", Record(), Cost(100)))
    assert leases.claim(services).job_id == other


def test_a_design_too_large_for_the_api_to_check_is_left_to_a_worker(services, new_project, tmp_path):
    project, found = new_project(), []
    for request in (REQUEST, REQUEST.model_copy(update={"truth": {}})):
        with budget(Cost(0)):
            job = power.new_analysis(services, project, request)
        assert not job.parts
        found.append(finished(services, submit(services, project, job), tmp_path))
    assert (found[0].status, found[0].results[0].simulations) == ("succeeded", 3)
    assert (found[1].status, found[1].error.code) == ("failed", "missing_parameter")
