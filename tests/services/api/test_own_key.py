"""The service's own key: BAYESD_API_KEY, or the one that `bayesd serve` keeps."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from bayesd.errors import InputError
from bayesd.platform import keys
from bayesd.platform.storage.database import Database
from bayesd.platform.storage.tables import KeyRow
from bayesd_migrations.upgrade import migrate
from tests.serving import own_settings, simulated_csv, upload


def working(database, *secrets):
    return [secret for secret in secrets if keys.find_key(database, keys.digest_of(secret))]


def test_a_restart_with_another_key_ends_the_first_and_keeps_the_data(deployment):
    migrate(database := Database(settings := deployment.with_new_database()))
    database.engine.dispose()
    server, first = deployment.start_api(settings)
    dataset, colleague = upload(first.client(), simulated_csv()), first.new_key("default")
    server.stop()
    server, second = deployment.start_api(own_settings(**dict(settings) | {"api_key": "another"}))
    asked = [second.client(key).get(f"/v1/datasets/{dataset}") for key in (first.key, "another", colleague)]
    assert [each.status_code for each in asked] == [401, 200, 200]
    server.stop()


def test_the_operator_can_go_back_to_a_key_but_not_to_a_revoked_one(services):
    database = services.database
    keys.allow_stan(database, keys.set_own_key(database, "a").id)
    for secret in "bab":
        own = keys.set_own_key(database, secret)
        assert working(database, "a", "b") == [secret]
        assert own.can_run_stan
    keys.revoke_key(database, own.id)
    assert not keys.set_own_key(database, "c").can_run_stan
    assert keys.set_own_key(database, "b").revoked_at
    assert working(database, "a", "b", "c") == []


def test_a_key_of_another_project_keeps_its_rights_and_its_life(services):
    made = keys.add_key(database := services.database, "lab", "theirs", can_write=False)
    own = keys.set_own_key(database, "theirs")
    assert (own.id, own.project_id, own.can_write) == (made.id, made.project_id, False)
    keys.set_own_key(database, "another")
    assert working(database, "theirs") == ["theirs"]


def test_keys_that_the_first_release_stored_are_ended_too(tmp_path):
    migrate(database := Database(own_settings(data_dir=tmp_path)))
    for secret, name in [("older", "old"), ("old", "old"), ("current", None), ("colleague", None)]:
        keys.add_key(database, keys.DEFAULT_PROJECT, secret, name=name)
    with database.write() as session:
        session.execute(update(KeyRow).where(KeyRow.name == "old").values(name="serve"))
    for secret in ("current", "new", "old"):
        keys.set_own_key(database, secret)
        assert working(database, "older", "old", "current", "new", "colleague") == [secret, "colleague"]
    with pytest.raises(InputError, match="own key"):
        keys.add_key(database, keys.DEFAULT_PROJECT, "another", name="serve")


def test_processes_may_set_the_key_at_once(deployment):
    migrate(database := Database(deployment.with_new_database()))
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(lambda _: keys.set_own_key(database, "same").id, range(8)))) == 1
    database.engine.dispose()
