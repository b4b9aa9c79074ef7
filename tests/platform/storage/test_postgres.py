"""What only PostgreSQL can get wrong: its plans among many jobs, and connections that it has closed."""

import pytest
from sqlalchemy import text

from bayesd.cost import Cost
from bayesd.platform import fits
from bayesd.platform.queue import jobs, leases
from bayesd.platform.storage.database import Database
from bayesd.platform.storage.tables import JobRow, KeyRow
from bayesd.records import Record
from bayesd_api.caller import Caller, PageRequest
from bayesd_api.sweeper import JobRescue
from bayesd_api.turns import Threads
from tests.deployment import copy_job

pytestmark = pytest.mark.parametrize("services", ["postgres"], indirect=True)

STORED = 3000


def jobs_read(database):
    """So far. One thread always gets the same connection, so the counts that it holds back are these."""
    with database.read() as session:
        session.execute(text("SELECT pg_stat_force_next_flush()"))
        counts = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'jobs'"
        return session.scalar(text(counts))


def test_what_is_asked_again_and_again_reads_no_ended_job(services, new_project):
    with services.transaction(project := new_project()) as transaction:
        (job,) = jobs.submit(transaction, jobs.NewJob(fits.FIT, Record(), Cost()))
        jobs.cancel(transaction, job)
    copy_job(services.database, job.id, STORED)
    caller, before = Caller(services, KeyRow(project_id=project), Threads()), jobs_read(services.database)
    for _ in range(20):  # a statement is prepared after five runs, and may change its plan after five more
        assert leases.claim(services) is None
        assert leases.claim(services, leases.Short(waited=0)) is None
        JobRescue()(services)
        for wanted in ({"status": "running"}, {"name": "absent"}):
            assert caller.page(JobRow, PageRequest(50, None), kind=fits.FIT, **wanted) == ([], None)
    assert jobs_read(services.database) - before < STORED
    assert caller.page(JobRow, PageRequest(50, None), attempt=9) == ([], None)  # which has no index
    assert jobs_read(services.database) - before > STORED


def test_a_connection_that_the_server_has_closed_is_replaced_unnoticed(services):
    def backend():
        with services.database.read() as session:
            return session.scalar(text("SELECT pg_backend_pid()"))

    first, other = backend(), Database(services.settings)
    assert backend() == first
    with other.read() as session:
        assert session.scalar(text(f"SELECT pg_terminate_backend({first}, 10000)"))
    other.engine.dispose()
    assert backend() != first


def test_a_write_is_a_transaction_and_a_read_is_not(services):
    for opened, transactions in [(services.database.write, 1), (services.database.read, 2)] * 2:
        with opened() as session:
            assert len({session.scalar(text("SELECT txid_current()")) for _ in range(2)}) == transactions
