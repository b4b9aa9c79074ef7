"""Each question has the same answer as a job as it has at once, on PostgreSQL and S3."""

import threading

import pytest

from bayesd.cost import Cost
from bayesd.platform import asking, fits
from bayesd.platform.questions import QUESTIONS
from bayesd.platform.storage.tables import JobRow
from bayesd_api.server import ApiServer, listen, url_of
from tests.serving import LiveService, await_fit, fit_id, simulated_csv, upload

MODEL = {"formula": "y ~ x + (1 | g)", "priors": [{"prior": "normal(0, 3)", "class": "b"}]}
SAMPLER = {"chains": 2, "draws": 200, "seed": 1}
NOTHING = Cost(seconds=-1)


@pytest.fixture(scope="module")
def api(deployment):
    settings = deployment.with_new_database(lease_seconds=30)
    deployment.run("migrate", settings=settings)
    worker = deployment.start_worker(settings)
    with listen("127.0.0.1", 0) as listener:  # in this process, so that a test can change its budget
        live = LiveService(url_of(listener), settings)
        server = ApiServer(live.services)
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        server.listening.wait()
        with live.client(live.new_key()) as client:
            client.services = live.services
            yield client
        server.should_exit = True
        thread.join()
    worker.stop()


def every_question(api):
    data = upload(api, simulated_csv())
    one, other = (
        fit_id(api, data, MODEL | {"formula": text}, **SAMPLER) for text in (MODEL["formula"], "y ~ x")
    )
    counts = fit_id(api, data, {"formula": "round(abs(y)) ~ s(x, k = 4)", "family": "poisson"}, **SAMPLER)
    measured = fit_id(api, data, {"formula": "y ~ me(x, 0.1 + 0 * x)"}, **SAMPLER)
    mixed = fit_id(api, data, {"formula": "y ~ 1", "family": "mixture(gaussian, gaussian)"}, **SAMPLER)
    study = {"fit": other, "hypotheses": ["x > 0"], "simulations": 10, "seed": 1}
    power = api.post("/v1/power-analyses", json=study).raise_for_status().json()["id"]
    schedule = api.post("/v1/schedules", json={"dataset": data, "model": MODEL, "sampler": SAMPLER}).json()[
        "id"
    ]
    api.get(f"/v1/schedules/{schedule}/runs/1")
    fit, pair = f"fits/{one}", {"fits": [one, other]}
    reading = [
        *(
            f"datasets/{data}/{each}"
            for each in ("rows", "export", "crosstab?columns=g", "variation?group=g")
        ),
        *(
            f"{fit}/{each}"
            for each in ("summary?center=median", "summary.txt", "group-effects", "loo", "waic")
        ),
        *(f"{fit}/{each}" for each in ("draws?format=parquet", "report?plots=false&format=markdown")),
        *(f"schedules/{schedule}/{each}" for each in ("history", "history/plot?format=json")),
    ]
    plain = [
        "residuals",
        "r2",
        "conditional-effects",
        "indices",
        "reloo",
        "simulations",
        "simulations/export",
    ]
    plain += [f"checks/{each}" for each in ("statistics", "loo-pit", "sensitivity")]
    return [
        *((path, None) for path in reading),
        *((f"{fit}/{route}", {}) for route in plain),
        *((f"{fit}/{route}", None) for route in ("program", "model", "classical")),
        (f"{fit}/averages", {"slope": "x", "by": ["g"]}),
        (f"{fit}/variances", {}),
        (f"{fit}/prior-bayes-factors", {"parameter": "x", "scales": [1, 2]}),
        (f"fits/{measured}/imputed", None),
        (f"fits/{mixed}/memberships", {}),
        (f"power-analyses/{power}/plot?format=json", None),
        ("tables", pair),
        (f"{fit}/prior-draws", None),
        (f"{fit}/marginal-likelihood", None),
        (f"{fit}/log-likelihood", {"draws": 2}),
        (f"fits/{counts}/smooth-bases", None),
        (f"{fit}/program/data", None),
        ("dry-runs", {"dataset": data, "model": MODEL}),
        (f"{fit}/checks/density", {"draws": 150}),  # more than the database keeps
        (f"{fit}/hypotheses", {"hypotheses": ["x > 0", "x = 2"], "class": "b"}),
        (f"{fit}/predictions", {"dataset": data, "kind": "predictive"}),
        (f"{fit}/marginal-means", {"slope": "x"}),
        (f"{fit}/plots?format=png", {"plot": "conditional_effects"}),
        (f"{fit}/kfold", {"folds": 2}),
        (f"fits/{counts}/checks/bars", {}),
        (f"fits/{counts}/conditional-smooths", {}),
        ("comparisons", pair),
        ("comparisons/plot?format=json", pair | {"criterion": "kfold", "folding": {"folds": 2}}),
        ("bayes-factors", pair),
    ]


def test_every_question_has_the_same_answer_as_a_job(api, monkeypatch):
    def answers():
        for path, body in questions:
            response = api.request("GET" if body is None else "POST", f"/v1/{path}", json=body)
            assert response.status_code == 200, (path, response.text)
            head = [response.headers.get(name) for name in ("Content-Type", "Content-Disposition")]
            yield path, head, response.content

    questions = every_question(api)
    with monkeypatch.context() as patched:
        patched.setattr(asking, "AT_ONCE", NOTHING)
        as_jobs = list(answers())
    assert {job["kind"] for job in api.get("/v1/jobs?limit=500").json()["items"]} >= QUESTIONS.keys()
    monkeypatch.setattr(asking, "AT_ONCE", Cost(seconds=60, megabytes=1000))
    assert [now[0] for now, before in zip(answers(), as_jobs, strict=True) if now != before] == []


def test_a_model_is_planned_once_and_sampled_alike_wherever_that_was(api, monkeypatch):
    def draws(name):
        request = {"dataset": data, "model": model, "sampler": SAMPLER, "name": name}
        fit = await_fit(api, api.post("/v1/fits", json=request).json())
        return fit["id"], api.get(f"/v1/fits/{fit['id']}/draws?format=csv").text

    data, services = upload(api, simulated_csv()), api.services
    model = {
        "formula": "y ~ poly(x, 2) + s(z, k = 4) + (x | g)",
        "derived": {"z": "exp(x)"},
        "filter": "y < 4",
    }
    _, planned_here = draws("planned at submission")
    monkeypatch.setattr("bayesd_api.routes.fits.AT_ONCE", NOTHING)
    fit, planned_by_worker = draws("planned by the worker")
    assert planned_here == planned_by_worker

    with services.database.write() as session:
        job = session.get(JobRow, fit)
        assert job.plan is None
        job.plan = (plan := fits.load_fit(services, job).plan).model_dump_json()
    monkeypatch.delattr(fits, "plan_model")
    assert fits.planned(services, job, fits.table_of(services, job))[0] == plan
