"""Matrices as data sets that a model names: their versions, their project, and their deletion."""

import pytest

from tests.serving import await_fit, eventually, simulated_csv, upload

FORMULA = "y ~ x + (1 | gr(g, cov = A))"
BRIEF = {"chains": 1, "draws": 50, "seed": 1}


def matrix_csv(shared):
    levels = [f"g{number}" for number in range(6)]
    rows = [[row, *(str(1 if row == column else shared) for column in levels)] for row in levels]
    return "\n".join(map(",".join, [["", *levels], *rows]))


def request(dataset, matrix):
    return {"dataset": dataset, "model": {"formula": FORMULA, "data2": {"A": matrix}}, "sampler": BRIEF}


def replace(api, dataset, text):
    api.post(f"/v1/datasets/{dataset}/versions?change=replace", content=text).raise_for_status()


@pytest.fixture(scope="module")
def dataset(api):
    return upload(api, simulated_csv())


def test_a_fit_is_of_one_version_of_its_matrix_and_keeps_that_from_deletion(api, dataset):
    matrix = upload(api, matrix_csv(0.2), name="kinship")

    def fit(asked):
        return await_fit(api, api.post("/v1/fits", json=asked).raise_for_status().json())

    first = fit(request(dataset, "kinship"))
    assert first["status"] == "succeeded"
    assert first["model"]["data2"] == {"A": {"dataset": matrix, "version": 1}}
    replace(api, matrix, matrix_csv(0.7))
    stored = api.post("/v1/models", json=request(dataset, "kinship")["model"]).json()["id"]
    second = fit({"dataset": dataset, "model": stored, "sampler": BRIEF})
    assert second["model"]["data2"]["A"]["version"] == 2
    assert fit(request(dataset, matrix))["id"] != first["id"]
    assert fit(request(dataset, first["model"]["data2"]["A"]))["id"] == first["id"]

    assert api.delete(f"/v1/datasets/{matrix}").json()["code"] == "dataset_in_use"
    assert api.delete(f"/v1/datasets/{matrix}?with_fits=true").status_code == 204
    assert api.get(f"/v1/fits/{first['id']}").status_code == 404
    assert api.get(f"/v1/datasets/{dataset}").status_code == 200


def test_another_projects_matrix_is_not_found(service, api, dataset):
    with service.client(service.new_key()) as other:
        asked = request(dataset, upload(other, matrix_csv(0.2)))
    for route in ("fits", "schedules"):
        response = api.post(f"/v1/{route}", json=asked)
        assert response.status_code == 404
        assert response.json()["detail"].startswith("data2['A']")


def test_a_schedule_follows_its_matrix(api, dataset):
    matrix = upload(api, matrix_csv(0.2))
    schedule = api.post("/v1/schedules", json=request(dataset, matrix)).raise_for_status().headers["location"]

    def version_in(number):
        run = eventually(lambda: (run := api.get(f"{schedule}/runs/{number}").json())["finished_at"] and run)
        return run["status"], api.get(f"/v1/fits/{run['fit']}").json()["model"]["data2"]["A"]["version"]

    assert version_in(1) == ("succeeded", 1)
    replace(api, matrix, matrix_csv(0.7))
    assert version_in(2) == ("succeeded", 2)
    api.post(f"{schedule}/runs").raise_for_status()
    assert version_in(3) == ("unchanged", 2)
    api.delete(f"/v1/datasets/{matrix}?with_fits=true").raise_for_status()
    assert api.get(schedule).status_code == 404
