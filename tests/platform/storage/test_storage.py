"""The schema and the object store, on both databases and both stores."""

import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from bayesd.cost import Cost
from bayesd.errors import SetupError
from bayesd.platform.collection import collect_objects
from bayesd.platform.queue import jobs, leases
from bayesd.platform.refusals import StorageError
from bayesd.platform.storage.cache import Cache
from bayesd.platform.storage.database import Database
from bayesd.platform.storage.objects import ObjectStore
from bayesd.platform.storage.tables import Base, JobRow
from bayesd.records import Record
from bayesd.schemas.jobs import Progress
from bayesd_migrations.upgrade import migrate, require_current
from bayesd_worker.scratch import own_scratch
from tests.serving import BAYESD, own_settings


def test_the_migration_makes_the_tables_that_the_code_expects(services):
    with services.database.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_processes_may_migrate_at_once(deployment):
    settings = deployment.with_new_database()
    with pytest.raises(SetupError, match="missing or old"):
        require_current(Database(settings))
    runs = [subprocess.Popen([BAYESD, "migrate"], env=settings.environment()) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    require_current(Database(settings))


def test_a_newer_schema_is_left_alone(tmp_path):
    migrate(database := Database(own_settings(data_dir=tmp_path)))
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer bayesd"):
        migrate(database)


def test_only_old_objects_that_no_row_names_are_collected(services, new_project, monkeypatch):
    project = new_project()
    kept, orphan = (services.objects.put(project, os.urandom(100), ".nc") for _ in range(2))
    foreign = services.objects.put("project_of_another_database", b"theirs", ".nc")
    with services.transaction(project) as transaction:
        (job,) = jobs.submit(transaction, jobs.NewJob("test", Record(), Cost()))
    published = leases.Published(result="{}", artifact_key=kept)
    leases.publish(services, leases.claim(services), published, Progress(stage="done"))

    collect_objects(services)
    assert {key for key, _ in services.objects.list(project)} == {kept, orphan}
    monkeypatch.setattr(services, "settings", services.settings.model_copy(update={"orphan_seconds": -60}))
    collect_objects(services)
    assert {key for key, _ in services.objects.list(project)} == {kept}
    assert services.objects.get(foreign) == b"theirs"

    with services.transaction(project) as transaction:
        jobs.remove(transaction, transaction.find(JobRow, job.id))
    with pytest.raises(StorageError, match="missing"):
        services.objects.get(kept)


def test_a_damaged_object_is_never_served(tmp_path):
    store = ObjectStore(own_settings(data_dir=tmp_path))
    key = store.put("project", b"draws", ".nc")
    (tmp_path / "objects" / key).write_bytes(b"drawz")
    with pytest.raises(StorageError, match="checksum"):
        store.get(key)


def test_s3_is_never_opened_without_explicit_keys():
    with pytest.raises(SetupError, match="BAYESD_S3_ACCESS_KEY"):
        ObjectStore(own_settings(s3_bucket="bucket", s3_endpoint="http://127.0.0.1:1"))


def test_a_worker_removes_the_scratch_files_of_dead_workers_only(tmp_path):
    (dead := tmp_path / "worker-dead").mkdir()
    (dead / "chain.csv").touch()
    with own_scratch(tmp_path) as first, own_scratch(tmp_path) as second:
        assert set(tmp_path.iterdir()) == {first, second}
    assert not list(tmp_path.iterdir())


def test_the_cache_loads_once_and_keeps_to_its_budget():
    cache, loads, everyone = Cache(most_bytes=100), [], threading.Barrier(8)

    def get(key):
        return cache.get(key, lambda: (loads.append(key) or key.upper(), 40))

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(lambda _: (everyone.wait(), get("a"))[1], range(8))) == {"A"}
    for key in "bacab":
        get(key)
    assert loads == list("abcb")
    with pytest.raises(ZeroDivisionError):
        cache.get("d", lambda: 1 / 0)
    assert get("d") == "D"
