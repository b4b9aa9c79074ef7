"""The job state machine, on both databases, with the test in the worker's place."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import settings, strategies
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from sqlalchemy import delete, select

from bayesd.errors import BayesdError, LimitError
from bayesd.platform import jobs, leases
from bayesd.platform.jobs import Cost, NewJob
from bayesd.platform.leases import Published
from bayesd.platform.refusals import BusyError
from bayesd.platform.tables import JobRow
from bayesd.records import Record
from bayesd.schemas.jobs import Progress
from bayesd.schemas.problems import Problem

PROGRESS = Progress(stage="sampling")
FAILURE = Problem.of(BayesdError("bad", "It cannot be done."), 422)
JOB = NewJob("test", Record(), Cost())


@pytest.fixture(autouse=True)
def _empty_queue(services):
    clear(services)


def clear(services):
    with services.database.write() as session:
        session.execute(delete(JobRow))


def submit(services, project, *new):
    with services.transaction(project) as transaction:
        return [job.id for job in jobs.submit(transaction, *new)]


def cancel(services, project, job_id):
    with services.transaction(project) as transaction:
        jobs.cancel(transaction, transaction.find(JobRow, job_id))


def states(services):
    with services.database.read() as session:
        rows = session.execute(select(JobRow.id, JobRow.status, JobRow.result))
        return {job_id: (status, result) for job_id, status, result in rows}


def statuses(services, *ids):
    return [states(services)[job_id][0] for job_id in ids]


def succeed(services, lease):
    return leases.publish(services, lease, Published(result=str(lease.attempt)), PROGRESS)


def expire_leases(services):
    leases.reclaim_expired(services, grace=-2 * services.settings.lease_seconds)


def test_any_order_of_events_matches_a_simple_model(services, new_project):
    project = new_project()

    class Machine(RuleBasedStateMachine):
        ids, held = Bundle("ids"), Bundle("held")

        def __init__(self):
            super().__init__()
            clear(services)
            self.expected, self.holder, self.losses = {}, {}, {}

        @rule(target=ids)
        def submit(self):
            (job_id,) = submit(services, project, JOB)
            self.expected[job_id], self.losses[job_id] = ("queued", None), 0
            return job_id

        @rule(target=held)
        def claim(self):
            if ("queued", None) not in self.expected.values():
                assert leases.claim(services) is None
                self.submit()
            lease = leases.claim(services)
            assert self.expected[lease.job_id] == ("queued", None)
            self.expected[lease.job_id], self.holder[lease.job_id] = ("running", None), lease
            return lease

        @rule(lease=held)
        def renew(self, lease):
            assert leases.renew(services, lease, PROGRESS) == (self.holder.get(lease.job_id) == lease)

        @rule(lease=held, fails=strategies.booleans())
        def publish(self, lease, fails):
            published = (
                leases.publish(services, lease, FAILURE, PROGRESS) if fails else succeed(services, lease)
            )
            assert published == (self.holder.get(lease.job_id) == lease)
            if published:
                del self.holder[lease.job_id]
                self.expected[lease.job_id] = ("failed", None) if fails else ("succeeded", str(lease.attempt))

        @rule(lease=held)
        def hand_back(self, lease):
            leases.hand_back(services, lease)
            if self.holder.get(lease.job_id) == lease:
                del self.holder[lease.job_id]
                self.expected[lease.job_id] = ("queued", None)

        @rule()
        def workers_die(self):
            expire_leases(services)
            for job_id in self.holder:
                self.losses[job_id] += 1
                self.expected[job_id] = ("failed" if self.losses[job_id] == 3 else "queued", None)
            self.holder.clear()

        @rule(job_id=ids)
        def cancel(self, job_id):
            cancel(services, project, job_id)
            if self.expected[job_id][0] in ("queued", "running"):
                self.holder.pop(job_id, None)
                self.expected[job_id] = ("cancelled", None)

        @invariant()
        def database_agrees(self):
            leases.reclaim_expired(services)  # no lease has run out, so this must change nothing
            assert states(services) == self.expected

    quick = settings(max_examples=12, stateful_step_count=30, deadline=None, derandomize=True, database=None)
    run_state_machine_as_test(Machine, settings=quick)


def test_a_job_that_kills_three_workers_fails(services, new_project):
    (job_id,) = submit(services, new_project(), JOB)
    for expected in ("queued", "queued", "failed"):
        leases.claim(services)
        expire_leases(services)
        assert statuses(services, job_id) == [expected]


def test_racing_workers_never_share_a_job(services, new_project):
    ids = submit(services, new_project(), *[JOB] * 20) + submit(services, new_project(), *[JOB] * 20)
    with ThreadPoolExecutor(8) as workers:
        claimed = list(workers.map(lambda _: leases.claim(services), range(45)))
    assert sorted(lease.job_id for lease in claimed if lease) == sorted(ids)


def test_projects_take_turns(services, new_project):
    greedy, modest = new_project(), new_project()
    submit(services, greedy, *[JOB] * 50)
    leases.claim(services)
    submit(services, modest, JOB, JOB)
    assert [leases.claim(services).project_id for _ in range(5)] == [modest, greedy, modest, greedy, greedy]


def test_a_short_job_goes_before_long_ones_and_before_most_of_a_batch(services, new_project):
    project = new_project()
    submit(services, project, replace(JOB, cost=Cost(seconds=600)))
    submit(services, project, *[replace(JOB, cost=Cost(seconds=30))] * 5)
    submit(services, project, *[replace(JOB, cost=Cost(seconds=5))] * 20)
    (late,) = submit(services, project, replace(JOB, cost=Cost(seconds=6)))
    assert late in [leases.claim(services).job_id for _ in range(3)]


def test_only_short_jobs_may_interrupt(services, new_project):
    short, _ = submit(services, new_project(), JOB, replace(JOB, cost=Cost(seconds=600)))
    assert leases.claim(services, leases.Short(waited=3600)) is None
    lease = leases.claim(services, leases.Short(waited=0))
    assert lease.job_id == short
    leases.hand_back(services, lease, long=True)
    assert leases.claim(services, leases.Short(waited=0)) is None


def test_a_whole_waits_for_its_parts(services, new_project):
    (whole,) = submit(services, new_project(), replace(JOB, parts=[JOB, JOB]))
    first, second = leases.claim(services), leases.claim(services)
    succeed(services, first)
    assert leases.claim(services) is None
    succeed(services, second)
    assert leases.claim(services).job_id == whole


def test_a_failed_part_fails_the_whole_and_cancels_the_rest(services, new_project):
    (whole,) = submit(services, new_project(), replace(JOB, parts=[JOB] * 3))
    first, second = leases.claim(services), leases.claim(services)
    leases.publish(services, first, FAILURE, PROGRESS)
    assert statuses(services, whole, second.job_id) == ["failed", "cancelled"]
    assert leases.claim(services) is None


@pytest.mark.parametrize("also_wanted_by", [None, "a request", "another whole"])
def test_cancel_stops_the_parts_of_parts_unless_another_wants_them(services, new_project, also_wanted_by):
    project = new_project()
    shared = replace(JOB, reuse="", parts=[JOB] * 2)
    whole = replace(JOB, parts=[shared])
    (first,) = submit(services, project, whole)
    running = leases.claim(services)
    others = {None: [], "a request": [shared], "another whole": [whole]}[also_wanted_by]
    others = submit(services, project, *others)
    cancel(services, project, first)
    for other in others:
        assert leases.renew(services, running, PROGRESS)
        assert [job for job, (status, _) in states(services).items() if status == "cancelled"] == [first]
        cancel(services, project, other)
    assert {status for status, _ in states(services).values()} == {"cancelled"}
    assert not leases.renew(services, running, PROGRESS)


def test_a_job_follows_the_one_that_it_comes_after(services, new_project):
    project = new_project()
    done, dropped = submit(services, project, JOB, JOB)
    succeed(services, leases.claim(services))
    free, blocked = submit(services, project, replace(JOB, after=[done]), replace(JOB, after=[done, dropped]))
    cancel(services, project, dropped)
    (hopeless,) = submit(services, project, replace(JOB, after=[dropped]))
    assert statuses(services, blocked, hopeless) == ["cancelled", "cancelled"]
    assert leases.claim(services).job_id == free


def test_a_job_is_reused_only_in_its_project_and_until_it_fails(services, new_project):
    project, job = new_project(), replace(JOB, reuse="1")
    first = submit(services, project, job)
    assert submit(services, project, job) == first
    assert submit(services, new_project(), job) != first
    cancel(services, project, first[0])
    assert submit(services, project, job) != first


def test_limits_refuse_all_of_a_request(services, new_project, monkeypatch):
    monkeypatch.setattr(services, "settings", services.settings.model_copy(update={"max_queued": 3}))
    project = new_project()
    accepted = submit(services, project, JOB, JOB)
    with pytest.raises(BusyError, match="at most 3 jobs"):
        submit(services, project, JOB, JOB)
    with pytest.raises(LimitError, match="1,000,000 MB"):
        submit(services, project, JOB, replace(JOB, cost=Cost(megabytes=1e6)))
    assert sorted(states(services)) == sorted(accepted)
    assert submit(services, new_project(), JOB, JOB)
