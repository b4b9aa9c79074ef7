"""Every route, with no key, a read-only key and another project's key."""

import re
import subprocess

import httpx
import pytest

from bayesd_api.app import bare_app
from tests.serving import BAYESD, fit_id, simulated_csv, upload

OPERATIONS = {
    operation["operationId"]: (method.upper(), path)
    for path, operations in bare_app().openapi()["paths"].items()
    for method, operation in operations.items()
    if path.startswith("/v1")
}
MODEL = {"formula": "y ~ x"}
POWER = {
    "model": MODEL,
    "truth": {"Intercept": 0, "x": 1, "sigma": 1},
    "hypotheses": ["x > 0"],
    "simulations": 1,
}
QUERIES = {"upload_version": {"change": "append"}}
QUESTIONS = re.compile(
    r"POST /v1/(dry-runs|formulas|comparisons.*|bayes-factors|tables|fits/\{fit_id\}/(?!cancel).*)"
)


@pytest.fixture(scope="module")
def owner(service):
    return service.client(service.new_key("walked"))


@pytest.fixture(scope="module")
def ids(owner):
    dataset = upload(owner, simulated_csv())
    fit = {"dataset": dataset, "model": MODEL, "sampler": {"seed": 1}}
    created = {
        "model_id": owner.post("/v1/models", json=MODEL),
        "batch_id": owner.post("/v1/batches", json={"fits": [fit]}),
        "webhook_id": owner.post("/v1/webhooks", json={"url": str(owner.base_url), "events": ["fit.failed"]}),
        "schedule_id": owner.post("/v1/schedules", json=fit),
        "analysis_id": owner.post("/v1/power-analyses", json={"dataset": dataset} | POWER),
    }
    found = {name: response.raise_for_status().json()["id"] for name, response in created.items()}
    job = fit_id(owner, dataset, MODEL, seed=1)
    return found | {"dataset": dataset, "fit_id": job, "job_id": job, "number": "1"}


def bodies(ids):
    """For the routes that name a resource in their body."""
    fit = {"dataset": ids["dataset"], "model": MODEL}
    pair = {"fits": [ids["fit_id"], ids["fit_id"][:-20] + "f" * 20]}
    return {
        "dry_run": fit,
        "create_fit": fit,
        "create_batch": {"fits": [fit]},
        "create_schedule": fit,
        "create_power_analysis": fit | POWER,
        "declare_columns": {"columns": {"g": {"type": "factor"}}},
        "write_table": pair,
        "compare": pair,
        "plot_comparison": pair,
        "compute_bayes_factors": pair,
    }


def call(client, name, ids):
    method, path = OPERATIONS[name]
    body = bodies(ids).get(name, {}) if method != "GET" else None
    return client.request(method, path.format_map(ids), params=QUERIES.get(name), json=body)


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer wrong", "Basic YTpi"])
def test_no_route_answers_without_a_key(service, ids, header):
    with httpx.Client(base_url=service.url, headers={"Authorization": header} if header else {}) as stranger:
        answers = {name: call(stranger, name, ids) for name in OPERATIONS}
    assert {name: answer.status_code for name, answer in answers.items()} == dict.fromkeys(OPERATIONS, 401)
    assert {answer.headers["www-authenticate"] for answer in answers.values()} == {"Bearer"}


def test_a_read_only_key_reads_and_asks_but_changes_nothing(service, ids):
    reader = service.client(service.new_key("walked", can_write=False), wait=0)
    refused = {name for name in OPERATIONS if call(reader, name, ids).status_code == 403}
    assert refused == {  # the job to cancel is not its own
        name
        for name, (method, path) in OPERATIONS.items()
        if "/webhooks" in path or (method != "GET" and not QUESTIONS.fullmatch(f"{method} {path}"))
    }


def test_another_projects_resources_look_like_none_at_all(service, owner, ids):
    other = service.client(service.new_key())
    absent = {name: re.sub("[0-9a-f]{20}", "0" * 20, value) for name, value in ids.items()}
    for name, (method, path) in OPERATIONS.items():
        if "{" in path or name in bodies(ids):
            theirs, nothing = call(other, name, ids), call(other, name, absent)
            assert theirs.status_code == 404, (name, theirs.text)
            assert theirs.text != nothing.text
            assert len({re.sub("[0-9a-f]{20}", "", each.text) for each in (theirs, nothing)}) == 1
        elif method == "GET":
            assert not [
                value for value in ids.values() if "_" in value and value in call(other, name, ids).text
            ]
    assert owner.get(f"/v1/fits/{ids['fit_id']}/summary").is_success


def test_the_same_seeded_request_in_another_project_is_sampled_anew(service, ids):
    other = service.client(service.new_key())
    dataset = upload(other, simulated_csv())
    assert dataset != ids["dataset"]
    assert fit_id(other, dataset, MODEL, seed=1) != ids["fit_id"]
    assert other.post("/v1/fits", json={"dataset": dataset, "model": ids["model_id"]}).status_code == 404


def test_keys_are_made_listed_and_revoked_from_the_command_line(service):
    def keys(*arguments):
        command = [BAYESD, "keys", *arguments, "--data-dir", service.settings.data_dir]
        return subprocess.run(command, env={}, capture_output=True, text=True, check=True).stdout

    secret = keys("create", "--project", "by-hand", "--read-only", "--name", "a dashboard").strip()
    client = service.client(secret)
    assert (client.get("/v1/fits").status_code, client.post("/v1/models", json=MODEL).status_code) == (
        200,
        403,
    )
    assert not [
        path for path in service.settings.data_dir.glob("*.sqlite*") if secret.encode() in path.read_bytes()
    ]
    (line,) = (line for line in keys("list").splitlines() if "by-hand" in line)
    assert line.split()[2:] == ["read-only", "by-hand", "a", "dashboard"]
    keys("revoke", line.split()[0])
    assert client.get("/v1/fits").json()["code"] == "invalid_key"
