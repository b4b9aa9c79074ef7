"""Large requests are jobs, which stop when their clients leave. benchmarks/isolation.py has the timings."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
from pydantic import ValidationError
from sqlalchemy import update

from bayesd.cost import Cost, OverBudgetError, budget, expect
from bayesd.platform import collection
from bayesd.platform.queue import jobs
from bayesd.platform.storage.tables import JobRow
from bayesd.posterior.predictions.predictions import PredictionRequest
from bayesd_client import Client
from tests.serving import ENDLESS, await_fit, eventually, fit_id, simulated_csv, upload

NO_WAIT = {"Prefer": "wait=0"}


@pytest.fixture(scope="module")
def key(service):
    return service.new_key("large-requests")


@pytest.fixture(scope="module")
def api(service, key):
    return service.client(key)


@pytest.fixture(scope="module")
def data(api):
    return upload(api, simulated_csv(180, 18))


@pytest.fixture(scope="module")
def fit(api, data):
    return fit_id(api, data, "y ~ x + (1 | g)", seed=1)


@pytest.fixture(scope="module")
def many_levels(api):
    """40,000 rows, in which level k of 495 has the mean k."""
    level, noise = np.arange(40_000) % 495, np.random.default_rng(0).normal(size=40_000)
    return upload(api, "y,f\n" + "".join(f"{k + e:.3f},f{k:03}\n" for k, e in zip(level, noise, strict=True)))


def job_of(response):
    assert response.status_code == 202, response.text[:300]
    return response.json()["id"]


def listed(api, **query):
    return api.get("/v1/jobs", params=query).raise_for_status().json()["items"]


def test_a_budget_stops_the_step_that_would_overrun_it():
    with budget(Cost(seconds=100, megabytes=10)):
        expect(60, 6)
        with pytest.raises(OverBudgetError) as over:
            expect(megabytes=6)
    assert over.value.cost.megabytes == 12
    expect(1e9, 1e9)
    with budget(Cost(seconds=0.01)):
        sum(range(10**7))  # unannounced
        with pytest.raises(OverBudgetError):
            expect()


def test_ordinary_requests_make_no_job(api, data, fit):
    before = listed(api)
    for path, body in [
        ("dry-runs", {"dataset": data, "model": {"formula": "y ~ s(x) + (x | g)"}}),
        (f"fits/{fit}/hypotheses", {"hypotheses": ["x > 0"]}),
        (f"fits/{fit}/conditional-effects", {}),
        (f"fits/{fit}/predictions", {}),
        (f"fits/{fit}/checks/density", {}),
        (f"fits/{fit}/plots", {"plot": "trace"}),
        (f"fits/{fit}/loo", None),
        (f"fits/{fit}/draws?format=csv", None),
    ]:
        assert api.request("GET" if body is None else "POST", f"/v1/{path}", json=body).status_code == 200
    assert listed(api) == before


def test_a_large_dry_run_is_a_job_which_the_client_follows(service, key, api, many_levels):
    job_of(
        api.post(
            "/v1/dry-runs", json={"dataset": many_levels, "model": {"formula": "y ~ f"}}, headers=NO_WAIT
        )
    )
    with Client(service.url, key, progress=False) as client:
        found = client.dry_run(client.get_dataset(many_levels), "y ~ f").json
    assert (found["rows_used"], len(found["parameters"])) == (40_000, 496)


def test_a_model_that_is_too_large_to_plan_at_once_is_refused_by_its_job(api, many_levels):
    model = {"formula": "y ~ f + again", "derived": {"again": "as.numeric(f == 'f007')"}}
    job_of(response := api.post("/v1/fits", json={"dataset": many_levels, "model": model}, headers=NO_WAIT))
    assert await_fit(api, response.json())["error"]["code"] == "collinear_columns"
    unparsed = api.post("/v1/fits", json={"dataset": many_levels, "model": {"formula": "y ~ f +"}})
    assert unparsed.status_code == 422


def test_large_draws_are_written_by_a_job_and_sent_from_the_store(service, api):
    fit = fit_id(api, upload(api, simulated_csv(800, 400)), "y ~ x + (1 | g)", draws=2200)
    job = job_of(api.get(f"/v1/fits/{fit}/draws?format=csv", headers=NO_WAIT))
    response = api.get(f"/v1/jobs/{job}/result")
    assert response.headers["Content-Disposition"] == f'attachment; filename="{fit}.csv"'
    assert response.headers["Content-Type"].startswith("text/csv")
    lines = response.content.splitlines()
    (last,) = csv.DictReader([lines[0].decode(), lines[-1].decode()])
    assert (len(lines), last[".draw"], sum(name.startswith("r_g[") for name in last)) == (8801, "8800", 400)

    services = service.services
    with services.database.write() as session:
        session.execute(update(JobRow).where(JobRow.id.in_([job, fit])).values(finished_at=0))
        stored = session.get(JobRow, job)
    collection.forget_old_answers(services)
    assert (api.get(f"/v1/jobs/{job}").status_code, api.get(f"/v1/fits/{fit}").status_code) == (404, 200)
    assert stored.artifact_key not in dict(services.objects.list(stored.project_id))


def test_effects_whose_clients_leave_are_stopped(service, api, key):
    rng = np.random.default_rng(0)
    rows = "".join(f"{rng.integers(1, 8)},{rng.normal():.3f}\n" for _ in range(100))
    fit = fit_id(api, upload(api, "y,x\n" + rows), {"formula": "y ~ x", "family": "cumulative"}, draws=5000)

    def leave(seed):
        with service.client(key) as client, pytest.raises(httpx.ReadTimeout):
            client.post(
                f"/v1/fits/{fit}/conditional-effects", json={"points": 10_000, "seed": seed}, timeout=2
            )

    with ThreadPoolExecutor(4) as clients:
        list(clients.map(leave, range(4)))
    eventually(
        lambda: [job["status"] for job in listed(api, kind="conditional_effects")] == ["cancelled"] * 4
    )


@pytest.mark.parametrize(
    ("route", "body"), [("simulations", {"count": 5500}), ("checks/density", {"draws": 4000})]
)
def test_an_answer_of_very_many_rows_is_a_job(api, fit, route, body):
    job = job_of(api.post(f"/v1/fits/{fit}/{route}", json=body, headers=NO_WAIT))
    assert api.post(f"/v1/jobs/{job}/cancel").json()["status"] == "cancelled"


def test_a_read_only_key_cannot_fill_the_queue_and_can_cancel_its_own(service):
    owner, reader = (
        service.client(service.new_key("shared", can_write=each), wait=0) for each in (True, False)
    )
    data = upload(owner, simulated_csv(600))
    fit = fit_id(owner, data, "y ~ x", draws=10_000)

    def ask(folds, seed):
        return reader.post(f"/v1/fits/{fit}/kfold", json={"folds": folds, "seed": seed})

    assert {ask(500, seed).json()["code"] for seed in range(20)} == {"job_too_large"}
    own = job_of(ask(jobs.READER_JOBS - 1, 0))
    assert ask(jobs.READER_JOBS - 1, 1).json()["code"] == "queue_full"
    owners = job_of(
        owner.post("/v1/fits", json={"dataset": data, "model": {"formula": "y ~ x"}, "sampler": ENDLESS})
    )
    assert [(job["id"], job["fit"]) for job in listed(reader)] == [(owners, None), (own, fit), (fit, None)]
    assert reader.post(f"/v1/jobs/{owners}/cancel").status_code == 403
    assert reader.post(f"/v1/jobs/{own}/cancel").json()["status"] == "cancelled"
    assert owner.delete(f"/v1/datasets/{data}?with_fits=true").status_code == 204
    assert listed(reader) == []


def test_a_projects_large_bodies_take_turns_and_hold_up_nothing_else(service, api, data):
    def send(client, path, body):
        padded = json.dumps(body) + " " * 3 * 2**20
        return client.post(path, content=padded, headers={"Content-Type": "application/json"})

    model = {"formula": "y ~ x"}
    with ThreadPoolExecutor(2) as pool:
        order = {"dataset": data, "model": model, "sampler": ENDLESS, "name": "holds-the-turn"}
        first = pool.submit(send, api, "/v1/fits", order)
        held = eventually(
            lambda: [each for each in api.get("/v1/fits").json()["items"] if each["name"] == order["name"]]
        )
        second = pool.submit(send, api, "/v1/models", model)
        for _ in range(3):
            assert send(service.client(service.new_key()), "/v1/models", model).status_code == 201
            assert api.post("/v1/models", json=model).status_code == 201
        assert not second.done()
        api.post(f"/v1/fits/{held[0]['id']}/cancel")
        assert (first.result().json()["status"], second.result().status_code) == ("cancelled", 201)


def test_a_page_of_large_items_ends_early_and_loses_none(service):
    api = service.client(service.new_key())
    model = {"formula": "y ~ f", "factors": {"f": [f"{level:01000}" for level in range(800)]}}
    made = [api.post("/v1/models", json=model).json()["id"] for _ in range(5)]
    first = api.get("/v1/models").json()
    second = api.get("/v1/models", params={"cursor": first["next"]}).json()
    assert (len(first["items"]), second["next"]) == (3, None)
    assert [each["id"] for each in first["items"] + second["items"]] == made[::-1]


def test_a_mistake_in_every_row_is_complained_of_once():
    with pytest.raises(ValidationError) as caught:
        PredictionRequest(rows=[{"x": [0]}] * 1000)
    assert {each["loc"][:2] for each in caught.value.errors() if len(each["loc"]) > 1} == {("rows", 0)}
