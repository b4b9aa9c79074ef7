"""Power analyses over HTTP."""

import pytest

from tests.serving import eventually, fit_id, simulated_csv, upload

AT_ONCE = {"Prefer": "wait=0"}
STUDY = {
    "design": {"groups": {"person": 40}, "between": {"person": {"arm": ["control", "drug"]}}},
    "model": {"formula": "y ~ arm"},
    "truth": {"b_Intercept": 0, "b_armdrug": 2, "sigma": 1},
    "hypotheses": ["armdrug > 0"],
    "simulations": 3,
}


def ended(api, body):
    response = api.post("/v1/power-analyses", json=body)
    while response.status_code == 202:
        response = api.get(response.headers["location"])
    assert response.status_code == 200, response.text
    return response.json()


def test_an_analysis_is_answered_listed_drawn_and_deleted(api):
    body = STUDY | {"sizes": {"person": [40, 60]}, "seed": 1, "name": "planned"}
    found = ended(api, body)
    assert [(row["size"], row["simulations"], row["power"]) for row in found["results"]] == [
        ({"person": count}, 3, 1) for count in (40, 60)
    ]
    assert (found["status"], found["least_sizes"][0]["size"]) == ("succeeded", {"person": 40})
    assert ended(api, body) == found
    (listed,) = api.get("/v1/power-analyses", params={"name": "planned"}).json()["items"]
    assert listed.items() < found.items()
    path = f"/v1/power-analyses/{found['id']}"
    assert "armdrug &gt; 0" in api.get(f"{path}/plot").text
    assert (api.delete(path).status_code, api.get(path).status_code) == (204, 404)


def test_a_data_set_is_a_design_and_a_fit_is_a_truth(api):
    dataset = upload(api, simulated_csv())
    given = {"model": {"formula": "y ~ x"}, "truth": {"Intercept": 0, "x": 5, "sigma": 1}}
    asked = {"hypotheses": ["x > 0"], "simulations": 1}
    assert ended(api, {"dataset": dataset} | given | asked)["results"][0]["true_value"] == 5
    assert api.delete(f"/v1/datasets/{dataset}").json()["code"] == "dataset_in_use"
    fit = fit_id(api, dataset, "y ~ x + (1 | g)", seed=1)
    (row,) = ended(api, {"fit": fit, "sizes": {"g": [9]}} | asked)["results"]
    assert (row["rows"], row["true_value"]) == (90, pytest.approx(2, abs=0.6))
    assert api.get(f"/v1/power-analyses/{fit}").status_code == 404


def test_an_analysis_answers_202_until_it_has_ended(api):
    started = api.post("/v1/power-analyses", json=STUDY | {"simulations": 20_000}, headers=AT_ONCE)
    assert (started.status_code, started.json()["results"]) == (202, [])
    path = started.headers["location"]
    eventually(lambda: api.get(path, headers=AT_ONCE).json()["status"] == "running")
    assert api.get(path, headers=AT_ONCE).status_code == 202
    cancelled = api.post(f"{path}/cancel").json()
    assert cancelled["status"] == "cancelled"
    assert (api.get(path).status_code, api.get(path).json()) == (200, cancelled)


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        ({"truth": {"b_Intercept": 0}}, "missing_parameter", "'b_armdrug', 'sigma'"),
        ({"model": {"formula": "y ~ dose"}}, "unknown_column", "'dose'"),
        (
            {"simulations": 100_000, "sizes": {"person": [10_000, 20_000]}},
            "job_too_large",
            "would take about",
        ),
        ({"design": None}, "invalid_field", "a dataset or a design"),
        ({"hypotheses": [{"hypothesis": "armdrug", "width": 1}]}, "unknown_field", "width"),
    ],
)
def test_a_faulty_request_is_refused_at_once(api, change, code, said):
    refusal = api.post("/v1/power-analyses", json=STUDY | change, headers=AT_ONCE).json()
    assert (refusal["status"], refusal["code"]) == (422, code)
    assert said in refusal["detail"]
