"""Models and fits over HTTP, on `bayesd serve`."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from tests.serving import ENDLESS, await_fit, fit_id, simulated_csv, upload

MODEL = {"formula": "y ~ x + (x | g)"}
NO_WAIT = {"Prefer": "wait=0"}


@pytest.fixture(scope="module")
def dataset(api):
    return upload(api, simulated_csv(240, 12), name="simulated")


@pytest.fixture(scope="module")
def fit(api, dataset):
    return fit_id(api, dataset, MODEL, seed=1)


def draws_table(api, fit):
    return pd.read_parquet(io.BytesIO(api.get(f"/v1/fits/{fit}/draws?format=parquet").content))


def test_a_fit_reports_what_was_asked_and_what_came_of_it(api, dataset, fit):
    state = api.get(f"/v1/fits/{fit}").json()
    assert (state["dataset"], state["version"], state["converged"], state["error"]) == (
        dataset,
        1,
        True,
        None,
    )
    assert state["model"]["formula"] == MODEL["formula"]
    assert [chain["iteration"] == chain["iterations"] for chain in state["progress"]["chains"]] == [True] * 4
    slope = next(
        row for row in api.get(f"/v1/fits/{fit}/summary").json()["parameters"] if row["name"] == "b_x"
    )
    assert slope["estimate"] == pytest.approx(draws_table(api, fit)["b_x"].mean())
    assert slope["lower"] < 2 < slope["upper"]


def test_a_seed_gives_the_same_fit_and_the_same_draws(api, dataset, fit):
    assert fit_id(api, "simulated", MODEL, seed=1) == fit
    again = fit_id(api, upload(api, simulated_csv(240, 12)), MODEL, seed=1)
    assert again != fit
    pd.testing.assert_frame_equal(draws_table(api, again), draws_table(api, fit), check_exact=True)


def test_without_a_seed_each_fit_draws_one(api, dataset):
    fits = [api.get(f"/v1/fits/{fit_id(api, dataset, 'y ~ x')}").json() for _ in range(2)]
    assert fits[0]["sampler"]["seed"] != fits[1]["sampler"]["seed"]


def test_arviz_opens_the_draws(api, fit, tmp_path):
    import arviz

    (tmp_path / "fit.nc").write_bytes(api.get(f"/v1/fits/{fit}/draws?log_likelihood=true").content)
    opened, table = arviz.from_netcdf(tmp_path / "fit.nc"), draws_table(api, fit)
    assert opened.posterior["b_x"].dims == ("chain", "draw")
    assert opened.sample_stats["diverging"].dtype == bool
    np.testing.assert_array_equal(
        opened.posterior["r_g"].sel(g="g3", r_g_coef="x").values.ravel(), table["r_g[g3,x]"]
    )
    np.testing.assert_array_equal(
        opened.observed_data["y"], pd.read_csv(io.StringIO(simulated_csv(240, 12)))["y"]
    )
    assert arviz.loo(opened).elpd_loo == pytest.approx(
        api.get(f"/v1/fits/{fit}/loo").json()["elpd"], abs=0.05
    )


def test_csv_has_the_columns_that_r_expects(api, fit):
    text = api.get(f"/v1/fits/{fit}/draws?format=csv").content
    table = pd.read_csv(io.BytesIO(text), float_precision="round_trip")
    assert table.loc[1001, [".chain", ".iteration", ".draw"]].tolist() == [2, 2, 1002]
    pd.testing.assert_frame_equal(table, draws_table(api, fit), check_dtype=False, check_exact=True)


def test_any_label_survives_the_file(api, tmp_path):
    import xarray

    labels = ["a/b", "=1+1", "é ü", "x" * 300]
    rows = "".join(f"{np.sin(row):.3f},{labels[row % 4]},{labels[row // 4 % 4]}\n" for row in range(64))
    fit = fit_id(api, upload(api, f"y/s,f,chain\n{rows}"), "`y/s` ~ f + (1 | chain)", draws=50, warmup=50)
    (tmp_path / "fit.nc").write_bytes(api.get(f"/v1/fits/{fit}/draws").content)
    with xarray.open_dataset(tmp_path / "fit.nc", group="posterior") as posterior:
        assert set(posterior[posterior["r_chain"].dims[2]].values) == set(labels)
    names = {row["name"] for row in api.get(f"/v1/fits/{fit}/summary").json()["parameters"]}
    assert names < set(draws_table(api, fit))


def test_many_readers_of_the_draws_get_the_same_bytes(api, fit):
    paths = [f"/v1/fits/{fit}/draws?format={name}" for name in ("netcdf", "parquet")] * 25
    with ThreadPoolExecutor(50) as readers:
        assert len(set(readers.map(lambda path: api.get(path).raise_for_status().content, paths))) == 2


def test_stored_models_are_paged_fitted_and_deleted(service):
    api = service.client(service.new_key())
    models = [api.post("/v1/models", json={"formula": f"y ~ I(x^{n})"}).json() for n in range(1, 6)]
    pages = [api.get("/v1/models?limit=2").json()]
    while pages[-1]["next"]:
        pages.append(api.get("/v1/models", params={"limit": 2, "cursor": pages[-1]["next"]}).json())
    assert [page["items"] for page in pages] == [models[:2:-1], models[2:0:-1], models[:1]]

    request = {"dataset": upload(api, simulated_csv()), "model": models[0]["id"]}
    assert api.post("/v1/dry-runs", json=request).json()["rows_used"] == 60
    fit = await_fit(api, api.post("/v1/fits", json=request).json())
    assert api.delete(f"/v1/models/{models[0]['id']}").status_code == 204
    assert api.get(f"/v1/models/{models[0]['id']}").status_code == 404
    assert api.get("/v1/fits?status=succeeded").json() == {"items": [fit], "next": None}
    assert api.get("/v1/fits?status=failed").json()["items"] == []


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"model": {"formula": "y ~ xx"}}, "unknown_column", "Did you mean 'x'?"),
        ({"model": {"formula": "y ~ x", "famly": "student"}}, "unknown_field", "Did you mean 'family'?"),
        ({"model": {"formula": "y ~ x", "prior": []}}, "unknown_field", "Did you mean 'priors'?"),
        ({"seed": 1}, "unknown_field", "'seed' belongs in 'sampler'"),
        ({"sampler": {"iter": 2000}}, "unknown_field", "Use 'draws'"),
        ({"model": {"formula": "y ~ x", "priors": {}}}, "invalid_field", "'model.priors' must be a list"),
        ({"model": {"family": "student"}}, "missing_field", "'model.formula' is required"),
        ({"model": {"formula": "y ~ x", "priors": [{"prior": 1}]}}, "invalid_field", "model.priors[0].prior"),
        ({"model": "y ~ x"}, "invalid_field", "formula"),
        ({"sampler": {"chains": 0}}, "invalid_field", "'sampler.chains' must be greater"),
        ({"sampler": {"chains": 64, "draws": 1_000_000}}, "job_too_large", "MB"),
        ({"dataset": "nothing"}, "not_found", "no data set 'nothing'"),
    ],
)
def test_a_bad_request_is_refused_at_once(api, dataset, change, code, words):
    response = api.post("/v1/fits", json={"dataset": dataset, "model": MODEL} | change)
    problem = response.json()
    assert response.headers["content-type"] == "application/problem+json"
    assert (problem["code"], problem["status"]) == (code, response.status_code)
    assert words in f"{problem['detail']} {problem['hint']}"


def test_events_follow_a_fit_until_it_is_cancelled(api, dataset):
    sampler = {"chains": 64, "draws": 200, "thin": 100}
    accepted = api.post(
        "/v1/fits", json={"dataset": dataset, "model": MODEL, "sampler": sampler}, headers=NO_WAIT
    )
    place = accepted.headers["location"]
    assert accepted.status_code == 202
    assert api.get(f"{place}/draws", headers=NO_WAIT).json()["code"] == "fit_not_finished"
    events, estimate = [], None
    with api.stream("GET", f"{place}/events") as stream:
        for line in stream.iter_lines():
            if line.startswith("event: "):
                events.append(line.removeprefix("event: "))
            elif line.startswith("data: ") and not estimate:
                progress = json.loads(line.removeprefix("data: "))["progress"]
                if estimate := progress["seconds_left"]:
                    assert 0 < progress["fraction"] < 1
                    assert len(progress["chains"]) == sampler["chains"]
                    assert api.post(f"{place}/cancel").json()["status"] == "cancelled"
    assert (set(events[:-1]), events[-1]) == ({"progress"}, "cancelled")
    assert api.get(f"{place}/summary").json()["code"] == "fit_cancelled"


def test_deleting_a_fit_removes_its_draws(api, service, dataset):
    objects = service.settings.data_dir / "objects"
    before = set(objects.rglob("*.nc"))
    fit = fit_id(api, dataset, "y ~ x")
    assert api.get(f"/v1/fits/{fit}/draws").is_success
    assert len(set(objects.rglob("*.nc")) - before) == 1
    assert api.delete(f"/v1/fits/{fit}").status_code == 204
    assert set(objects.rglob("*.nc")) == before
    assert api.get(f"/v1/fits/{fit}/draws").status_code == 404


def test_a_batch_is_accepted_whole_or_not_at_all(service):
    api = service.client(service.new_key())
    dataset = upload(api, simulated_csv())
    fits = [
        {"dataset": dataset, "model": {"formula": f"y ~ {each}"}, "name": each} for each in ("1", "x", "z")
    ]
    assert api.post("/v1/batches", json={"fits": fits}).json()["detail"].startswith("fits[2]: ")
    assert api.get("/v1/fits").json()["items"] == []
    batch = api.post("/v1/batches", json={"fits": fits[:2]}).json()
    assert [(fit["name"], fit["status"]) for fit in batch["fits"]] == [("1", "succeeded"), ("x", "succeeded")]

    endless = api.post("/v1/batches", json={"fits": [fits[1] | {"sampler": ENDLESS}] * 3}, headers=NO_WAIT)
    assert (endless.status_code, endless.json()["finished"]) == (202, False)
    cancelled = api.post(f"{endless.headers['location']}/cancel").json()
    assert [fit["status"] for fit in cancelled["fits"]] == ["cancelled"] * 3
