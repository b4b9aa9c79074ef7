"""The deployment as a whole: its definition, backup and restore, and faults."""

import json
import shutil

import httpx
import pytest

from bayesd.platform.settings import Settings
from tests.deployment import SECRETS, compose_config, deployed
from tests.faults import run_with_faults
from tests.serving import eventually, fit_id, simulated_csv, upload


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(missing):
    refused = compose_config({name: "set" for name in SECRETS if name != missing})
    assert refused.returncode
    assert missing in refused.stderr


def test_compose_opens_only_the_api_and_only_on_loopback():
    services = json.loads(compose_config(dict.fromkeys(SECRETS, "set")).stdout)["services"]
    ports = [
        (name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", ())
    ]
    assert ports == [("api", "127.0.0.1")]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]


def test_compose_gives_storage_no_network_and_suits_older_engines():
    services = json.loads(compose_config(dict.fromkeys(SECRETS, "set")).stdout)["services"]
    assert services["storage"]["network_mode"] == "none"
    assert not any("start_interval" in service.get("healthcheck", ()) for service in services.values())


def test_storage_listens_only_on_its_own_loopback(deployment):
    listening = [each for each in deployment.storage.family()[0].net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_compose_passes_on_every_setting():
    settings = {f"BAYESD_{name.upper()}" for name in Settings.model_fields}
    variables = dict.fromkeys(SECRETS, "set") | dict.fromkeys(settings, "chosen")
    passed = json.loads(compose_config(variables).stdout)["services"]["worker"]["environment"]
    assert settings - passed.keys() == {"BAYESD_DATA_DIR"}  # the image sets it
    assert passed["BAYESD_JOB_MEGABYTES"] == "chosen"


def test_storage_refuses_a_stranger(deployment):
    assert httpx.get(f"{deployment.settings.s3_endpoint}/bayesd", trust_env=False).status_code == 403


def test_a_backup_restores_after_everything_is_lost(tmp_path):
    with deployed() as deployment:
        worker, (server, service) = deployment.start_worker(), deployment.start_api()
        api = service.client()
        fit = fit_id(api, upload(api, simulated_csv()), "y ~ x")
        paths = [f"/v1/fits/{fit}/{part}" for part in ("summary", "draws", "loo")]
        before = [api.get(path).raise_for_status().content for path in paths]

        deployment.postgres_tool("pg_dump", "--format=custom", "--file", tmp_path / "dump", "bayesd")
        deployment.storage.stop()
        assert api.get("/health/ready").json()["code"] == "storage_unavailable"
        assert api.get("/health/live").is_success
        shutil.copytree(storage := deployment.directory / "storage", tmp_path / "storage", symlinks=True)

        worker.stop()
        server.stop()
        shutil.rmtree(storage)
        deployment.postgres_tool("dropdb", "bayesd")
        deployment.postgres_tool("createdb", "bayesd")

        deployment.postgres_tool("pg_restore", "--dbname", "bayesd", tmp_path / "dump")
        shutil.copytree(tmp_path / "storage", storage, symlinks=True)
        deployment.storage.start()
        server.start()
        eventually(deployment.storage_answers)
        eventually(lambda: service.answers() and api.get(paths[1]).is_success)
        assert [api.get(path).content for path in paths] == before


def test_no_job_is_lost_whatever_dies():
    with deployed(lease_seconds=4) as deployment:
        report = run_with_faults(deployment, jobs=36, seed=1)
    assert len(report["faults"]) == 12
