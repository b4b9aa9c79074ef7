"""The job state machine, on both databases, with the test in the worker's place."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import settings, strategies
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from sqlalchemy import delete, event, select

from bayesd.cost import Cost
from bayesd.errors import BayesdError, LimitError
from bayesd.platform.queue import jobs, leases
from bayesd.platform.queue.jobs import NewJob
from bayesd.platform.queue.leases import Published
from bayesd.platform.refusals import BusyError, ForbiddenError
from bayesd.platform.storage.tables import JobRow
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


def submit(services, project, *new, reader=None):
    with services.transaction(project) as transaction:
        return [job.id for job in jobs.submit(transaction, *new, reader_id=reader)]


def cancel(services, project, job_id, reader=None):
    with services.transaction(project) as transaction:
        jobs.cancel(transaction, transaction.find(JobRow, job_id), reader)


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


def test_only_short_jobs_run_beside_another(services, new_project):
    short, _ = submit(services, new_project(), JOB, replace(JOB, cost=Cost(seconds=600)))
    assert leases.claim(services, leases.Short(waited=3600)) is None
    lease = leases.claim(services, leases.Short(waited=0))
    assert lease.job_id == short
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


def test_a_job_that_asks_for_parts_runs_again_after_them(services, new_project):
    (whole,) = submit(services, new_project(), JOB)
    leases.hand_back(services, leases.claim(services), parts=[JOB, JOB])
    parts = [leases.claim(services), leases.claim(services)]
    assert leases.claim(services) is None
    assert all(part.job_id != whole and succeed(services, part) for part in parts)
    assert leases.claim(services).job_id == whole


def test_a_job_is_cancelled_when_the_last_who_wanted_it_has_left(services, new_project):
    project, job = new_project(), replace(JOB, reuse="", parts=[JOB])
    (job_id,) = {*submit(services, project, job), *submit(services, project, job)}
    for expected in ("queued", "cancelled"):
        with services.transaction(project) as transaction:
            jobs.withdraw(transaction, transaction.find(JobRow, job_id))
        assert [status for status, _ in states(services).values()] == [expected] * 2


def test_a_read_only_key_has_an_allowance_that_is_not_the_projects(services, new_project, monkeypatch):
    monkeypatch.setattr(services, "settings", services.settings.model_copy(update={"max_queued": 3}))
    project, half = new_project(), replace(JOB, parts=[JOB] * (jobs.READER_JOBS // 2 - 1))
    first, _ = submit(services, project, half, half, reader="key_1")
    with pytest.raises(BusyError, match="read-only key"):
        submit(services, project, JOB, reader="key_1")
    assert submit(services, project, JOB, reader="key_2")
    assert submit(services, project, JOB, JOB, JOB)
    cancel(services, project, first, reader="key_1")
    assert submit(services, project, half, reader="key_1")


def test_a_read_only_key_cancels_only_what_nobody_else_wants(services, new_project):
    project, shared = new_project(), replace(JOB, reuse="")
    (owners,) = submit(services, project, JOB)
    (anothers,) = submit(services, project, JOB, reader="key_2")
    (adopted,) = {*submit(services, project, shared, reader="key_1"), *submit(services, project, shared)}
    for job_id in (owners, anothers, adopted):
        with pytest.raises(ForbiddenError):
            cancel(services, project, job_id, reader="key_1")


def test_an_owners_job_waits_for_at_most_one_of_a_read_only_keys(services, new_project):
    project, instant = new_project(), replace(JOB, cost=Cost(seconds=0))
    submit(services, project, *[instant] * 20, reader="key_1")
    (owners,) = submit(services, project, instant)
    time.sleep(0.01)  # SQLite's clock counts milliseconds
    assert owners in [leases.claim(services).job_id for _ in range(2)]


def test_deleting_a_fit_takes_no_more_statements_for_more_refits(services, new_project):
    def statements_to_remove(refits):
        project, statements = new_project(), []
        (fit,) = submit(services, project, JOB)
        submit(services, project, *[replace(JOB, owner_id=fit, parts=[JOB] * refits)] * 2)
        with services.transaction(project) as transaction:
            event.listen(transaction.session.connection(), "before_execute", lambda *_: statements.append(1))
            jobs.remove(transaction, transaction.find(JobRow, fit))
        assert states(services) == {}
        return len(statements)

    assert 0 < statements_to_remove(100) == statements_to_remove(2)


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
