"""A full disk fails a job or a request clearly, and corrupts nothing."""

import errno
import os
import threading

import pytest
from sqlalchemy import event

from bayesd.cost import Cost
from bayesd.errors import SetupError
from bayesd.platform.queue import jobs, leases
from bayesd.platform.refusals import StorageError
from bayesd.platform.storage.database import Database
from bayesd.platform.storage.tables import ModelRow, new_id
from bayesd.records import Record
from bayesd.sampling.engines import interpreter
from bayesd.sampling.engines.engine import Launcher
from bayesd.sampling.settings import Sampler
from bayesd_worker import runner
from bayesd_worker.messages import Assignment
from tests.sampling.compiled import line

pytestmark = pytest.mark.parametrize("services", ["sqlite"], indirect=True)


def no_room(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture
def failure_of(services, new_project, monkeypatch, tmp_path):
    """The error of a job that does the given work. It must leave no object."""

    def attempt(work):
        monkeypatch.setitem(runner.KINDS, "test", work)
        with services.transaction(project := new_project()) as transaction:
            jobs.submit(transaction, jobs.NewJob("test", Record(), Cost()))
        order = Assignment(leases.claim(services), tmp_path / "job")
        problem = runner.attempt(services, order, threading.Event(), print)
        assert not list(services.objects.list(project))
        return problem

    return attempt


@pytest.mark.parametrize("where", ["scratch", "stored objects"])
def test_a_job_that_cannot_write_fails(failure_of, monkeypatch, where):
    monkeypatch.setattr(os, "fsync", no_room)
    problem = failure_of(no_room if where == "scratch" else lambda work: work.store(b"x", ""))
    assert (problem.status, problem.code) == (507, "disk_full")
    assert where in problem.detail


@pytest.mark.parametrize("engine", ["interpreter", "cmdstan"])
@pytest.mark.parametrize("blocks", [0, 2, 40], ids=["at once", "in the heading", "among the draws"])
def test_a_job_whose_chains_cannot_write_fails(failure_of, monkeypatch, engine, blocks):
    """Making a small file system takes privileges. A limit on files' size fails Stan's writes too."""
    cramped = ["/bin/sh", "-c", f'trap "" XFSZ; ulimit -f {blocks}; exec "$@"', "sh"]
    start = Launcher.start
    monkeypatch.setattr(
        Launcher,
        "start",
        lambda self, name, command, *more, **options: start(self, name, cramped + command, *more, **options),
    )
    monkeypatch.setattr(interpreter, "_idle", [])
    plan, frame = line()

    def sample(work):
        # Not as a SamplingError, which a Bayes factor's job would take for the model's fault and go on.
        with pytest.raises(SetupError) as raised:
            work.sample(plan, frame, Sampler(chains=2, seed=1, engine=engine))
        raise raised.value

    problem = failure_of(sample)
    assert (problem.status, problem.code) == (507, "disk_full")


def test_the_database_refuses_a_write_and_stays_whole(services, new_project):
    row = ModelRow(id=new_id("model"), project_id=new_project(), created_at=0, spec="x" * 10**6)
    cramped = Database(services.settings)
    event.listen(
        cramped.engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count=1")
    )
    with pytest.raises(StorageError, match="no room"), cramped.write() as session:
        session.add(row)
    with cramped.read() as session:
        assert session.connection().exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        assert session.get(ModelRow, row.id) is None
