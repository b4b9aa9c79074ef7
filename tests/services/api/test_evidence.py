"""The same questions over HTTP, and the jobs behind them."""

import io

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import select

from bayesd.platform.storage.tables import JobRow
from tests.posterior.evidence.examples import COLUMNS, GROUP, GROUPED, PLAIN, ROWS, Y
from tests.serving import eventually, fit_id, upload


@pytest.fixture(scope="module")
def dataset(api):
    return upload(api, pd.DataFrame({"y": Y, "g": GROUP, **COLUMNS}).to_csv(index=False))


@pytest.fixture(scope="module")
def fits(api, dataset):
    return [fit_id(api, dataset, exact.model, seed=1) for exact in (PLAIN, GROUPED)]


def answer(api, path, body, **options):
    response = api.post(path, json=body, **options)
    while response.status_code == 202:
        response = api.get(response.headers["location"])
    assert response.status_code == 200, response.text
    return response.json()


def test_indices_need_no_options(api, fits):
    intercept, *slopes = answer(api, f"/v1/fits/{fits[0]}/indices", {})["results"]
    assert (intercept["pd"], intercept["rope_upper"]) == (1, pytest.approx(0.1 * Y.std(ddof=1)))
    exact = [np.exp(PLAIN.log_bf_point({name: 1})) for name in COLUMNS]
    assert [row["bf_point"] for row in slopes] == pytest.approx(exact, rel=0.1)


def test_many_bayes_factors_are_jobs(api, fits):
    nulls = np.linspace(1, 3, 80).tolist()
    body = {"parameters": [f"strong - {null}" for null in nulls], "rope": [-1e-3, 1e-3]}
    path = f"/v1/fits/{fits[0]}/indices"
    assert api.post(path, json=body, headers={"Prefer": "wait=0"}).status_code == 202
    found = [row["log_bf_point"] for row in answer(api, path, body)["results"]]
    assert found == pytest.approx([PLAIN.log_bf_point({"strong": 1}, null) for null in nulls], abs=0.1)


def test_a_point_hypothesis_is_a_job_if_it_must_and_a_directional_one_never(api, fits):
    path, at_once = f"/v1/fits/{fits[1]}/hypotheses", {"Prefer": "wait=0"}
    assert api.post(path, json={"hypotheses": ["strong > 0"]}, headers=at_once).status_code == 200
    body = {"hypotheses": ["sd_g__Intercept = 0", "strong = 0", "sigma = 0"]}  # draws cannot weigh the last
    assert api.post(path, json=body, headers=at_once).status_code == 202
    *measured, bounded = answer(api, path, body)["results"]
    exact = [PLAIN.log_evidence - GROUPED.log_evidence, -GROUPED.log_bf_point({"strong": 1})]
    assert np.log([row["evid_ratio"] for row in measured]) == pytest.approx(exact, abs=0.15)
    assert (bounded["evid_ratio"], bounded["post_prob"], bounded["evid_ratio_bound"]) == (None, None, "upper")


def test_a_schedule_keeps_the_probability_of_a_point_far_from_the_draws(api, dataset):
    saved = {"name": "nulls", "dataset": dataset, "model": GROUPED.model, "hypotheses": ["strong = 0"]}
    schedule = api.post("/v1/schedules", json=saved).json()["id"]
    assert api.get(f"/v1/schedules/{schedule}/runs/1").json()["status"] == "succeeded"
    (row,) = api.get(f"/v1/schedules/{schedule}/history", params={"name": "strong = 0"}).json()["results"]
    assert np.log(row["post_prob"]) == pytest.approx(-GROUPED.log_bf_point({"strong": 1}), abs=0.15)


def test_kfold_holds_out_some_of_a_rows_count(api):
    counts = upload(api, "yes,n\n0,30\n1,10\n")
    fit = fit_id(api, counts, {"formula": "yes | weights(n) ~ 1", "family": "bernoulli"}, seed=1)
    found, loo = answer(api, f"/v1/fits/{fit}/kfold", {"folds": 4}), api.get(f"/v1/fits/{fit}/loo").json()
    assert (found["rows"], found["observations"], found["refits"]) == (2, 40, 4)
    assert found["elpd"] == pytest.approx(loo["elpd"], abs=2)


def test_bayes_factors_between_fits(api, fits):
    _, second = answer(api, "/v1/bayes-factors", {"fits": fits})["results"]
    assert second["log_bf"] == pytest.approx(-abs(PLAIN.log_evidence - GROUPED.log_evidence), abs=0.1)


def test_a_comparison_uses_the_folds_that_were_already_fitted(api, fits):
    folding = {"folds": 3, "group": "g"}
    found = {fit: answer(api, f"/v1/fits/{fit}/kfold", folding) for fit in fits}
    again = api.post(f"/v1/fits/{fits[0]}/kfold", json=folding, headers={"Prefer": "wait=0"})
    assert (again.status_code, again.json()["refits"], again.json()["rows"]) == (200, 3, ROWS)
    ranked = answer(api, "/v1/comparisons", {"fits": fits, "criterion": "kfold", "folding": folding})
    assert {row["fit"]: row["elpd"] for row in ranked["results"]} == {fit: found[fit]["elpd"] for fit in fits}
    assert api.post("/v1/comparisons", json={"fits": fits, "folding": folding}).status_code == 422


def test_cancelling_a_comparison_stops_its_refits(api, service, fits):
    request = {"fits": fits, "criterion": "kfold", "folding": {"folds": 10}}
    job = api.post("/v1/comparisons", json=request, headers={"Prefer": "wait=0"}).json()

    def since():
        with service.services.database.read() as session:
            first = session.get(JobRow, job["id"])
            own = select(JobRow).filter_by(project_id=first.project_id)
            return session.scalars(own.where(JobRow.created_at >= first.created_at)).all()

    eventually(lambda: sum(each.kind == "refit" for each in since()) == 20)
    assert api.post(f"/v1/jobs/{job['id']}/cancel").json()["status"] == "cancelled"
    assert all(each.status.final for each in since())


def test_reloo_refits_the_flagged_rows_and_is_loo_where_there_are_none(api, fits):
    loo = api.get(f"/v1/fits/{fits[0]}/loo", params={"pointwise": True}).json()
    second_worst = sorted(row["pareto_k"] for row in loo["pointwise"])[-2]
    found = answer(api, f"/v1/fits/{fits[0]}/reloo", {"threshold": second_worst})
    assert found["refits"] == 1
    assert found["elpd"] == pytest.approx(loo["elpd"], abs=0.2)
    ranked = answer(api, "/v1/comparisons", {"fits": fits, "criterion": "reloo"})["results"]
    assert next(row["elpd"] for row in ranked if row["fit"] == fits[0]) == pytest.approx(loo["elpd"])


def test_a_fold_that_cannot_be_fitted_fails_the_whole(api, dataset):
    fit = fit_id(api, dataset, "y ~ factor(g)", draws=200)
    response = api.post(f"/v1/fits/{fit}/kfold", json={"folds": 2, "group": "g"})
    assert response.status_code == 422
    assert "cannot be fitted without rows" in response.json()["detail"]


@pytest.mark.parametrize(
    ("check", "body", "rows"),
    [
        ("density", {"source": "prior", "draws": 2}, 3 * 160),
        ("statistics", {"group": "g"}, 12 * 4),
        ("loo-pit", {}, 100),
        ("sensitivity", {}, 7),
    ],
)
def test_checks_answer_with_tidy_rows(api, fits, check, body, rows):
    found = answer(api, f"/v1/fits/{fits[1]}/checks/{check}", body)
    assert (len(found["results"]), found["converged"]) == (rows, True)


def test_a_simulated_file_holds_the_same_data_sets_and_can_be_fitted(api, fits, dataset):
    body = {"count": 2, "dataset": dataset, "group_effects": "new", "seed": 4}
    rows = answer(api, f"/v1/fits/{fits[1]}/simulations", body)["results"]
    file = api.post(f"/v1/fits/{fits[1]}/simulations/export", json=body).content
    assert pd.read_csv(io.BytesIO(file))["y"].tolist() == pytest.approx([row["value"] for row in rows])
    request = {"dataset": upload(api, file), "model": GROUPED.model | {"filter": ".simulation == 2"}}
    assert answer(api, "/v1/dry-runs", request)["rows"]["used"] == ROWS
