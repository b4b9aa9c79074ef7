"""The results over HTTP, from fits that were really sampled."""

import re

import numpy as np
import pytest
from scipy.stats import norm

from tests.serving import fit_id, upload

ROWS = 120


def simulated(rows, seed=0):
    rng = np.random.default_rng(seed)
    x, group = rng.normal(size=rows), np.arange(rows) % 8
    y = 1 + 2 * x + 0.8 * (np.arange(rows) % 3 == 2) + np.sin(group) + rng.normal(0, 0.5, rows)
    lines = (f"{y[row]:.4f},{x[row]:.4f},{'abc'[row % 3]},s{group[row]}" for row in range(rows))
    return "\n".join(["y,x,f,g", *lines])


@pytest.fixture(scope="module")
def dataset(api):
    return upload(api, simulated(ROWS))


@pytest.fixture(scope="module")
def fit(api, dataset):
    return fit_id(api, dataset, "y ~ x + f + (1 | g)", seed=1)


def get(api, path, **params):
    return api.get(f"/v1/fits/{path}", params=params).raise_for_status().json()


def post(api, path, **body):
    return api.post(f"/v1/fits/{path}", json=body).raise_for_status().json()


def test_the_summary_as_json_and_as_text(api, fit):
    found = get(api, f"{fit}/summary")
    rows = {row["name"]: row for row in found["parameters"]}
    assert list(rows) == ["b_Intercept", "b_x", "b_fb", "b_fc", "sd_g__Intercept", "sigma"]
    assert (rows["b_fc"]["class"], rows["b_fc"]["term"], rows["b_fc"]["level"]) == ("b", "f", "c")
    assert (found["rows_used"], found["center"], found["probability"]) == (ROWS, "mean", 0.95)
    narrow = get(api, f"{fit}/summary", probability=0.5, center="median")["parameters"][1]
    assert rows["b_x"]["lower"] < narrow["lower"] < narrow["upper"] < rows["b_x"]["upper"]
    text = api.get(f"/v1/fits/{fit}/summary.txt").text
    assert "Multilevel Hyperparameters:\n~g (Number of levels: 8)\n" in text
    assert re.search(r"Estimate Est\.Error l-95% CI u-95% CI Rhat Bulk_ESS Tail_ESS\nsd\(Intercept\) ", text)
    assert re.search(rf"\nx +{rows['b_x']['estimate']:.2f} +{rows['b_x']['est_error']:.2f} ", text)


def test_different_questions_agree_about_one_quantity(api, fit):
    (tested,) = post(api, f"{fit}/hypotheses", hypotheses=["fc > 0"])["results"]
    contrast = post(api, f"{fit}/marginal-means", variables=["f"], contrasts="reference", center="mean")[
        "contrasts"
    ][1]
    points = post(api, f"{fit}/conditional-effects", effects=["f"], center="mean")["effects"][0]["points"]
    assert tested["estimate"] == pytest.approx(0.8, abs=0.35)
    assert contrast["estimate"] == pytest.approx(tested["estimate"])
    assert points[2]["estimate"] - points[0]["estimate"] == pytest.approx(tested["estimate"])
    own = get(api, f"{fit}/group-effects", scope="coef")["results"][0]
    (predicted,) = post(api, f"{fit}/predictions", rows=[{"x": 0, "f": "a", "g": own["level"]}])[
        "predictions"
    ]
    assert (own["coef"], own["estimate"]) == ("Intercept", pytest.approx(predicted["estimate"]))


def test_a_smooth_of_a_straight_line_has_its_slope(api, dataset):
    smooth = fit_id(api, dataset, "y ~ s(x, k = 5) + f + (1 | g)", seed=1)
    (found,) = post(api, f"{smooth}/conditional-smooths", at={"x": [-1, 0, 1]})["effects"]
    low, middle, high = (point["estimate"] for point in found["points"])
    assert [middle - low, high - middle] == pytest.approx([2, 2], abs=0.3)
    assert "Smooth terms" in api.post(f"/v1/fits/{smooth}/plots", json={"plot": "conditional_smooths"}).text


def test_a_stored_data_set_can_be_predicted_and_scored(api, fit):
    held_out = upload(api, simulated(30, seed=1))
    predicted = post(api, f"{fit}/predictions", dataset=held_out)["predictions"]
    left = post(api, f"{fit}/residuals", dataset=held_out, kind="expected")["residuals"]
    assert len(predicted) == 30
    assert [row["observed"] - row["estimate"] for row in left] == pytest.approx(
        [row["estimate"] for row in predicted]
    )
    assert post(api, f"{fit}/r2", dataset=held_out)["results"][0]["estimate"] > 0.85


def test_many_rows_go_to_a_worker_and_get_the_same_answer(api, dataset):
    fit = fit_id(api, dataset, "y ~ x", seed=1, draws=6000)
    many = upload(api, simulated(2100))
    body = {"dataset": many}
    accepted = api.post(f"/v1/fits/{fit}/predictions", json=body, headers={"Prefer": "wait=0"})
    assert accepted.status_code == 202
    found = api.get(accepted.headers["Location"]).json()["predictions"]
    first_x = float(simulated(2100).splitlines()[1].split(",")[1])
    assert len(found) == 2100
    assert found[0] == pytest.approx(post(api, f"{fit}/predictions", rows=[{"x": first_x}])["predictions"][0])


def test_comparisons_rank_fits_and_refuse_other_rows(api, dataset, fit):
    plain = fit_id(api, dataset, "y ~ x", seed=1)
    best, worst = api.post("/v1/comparisons", json={"fits": [plain, fit]}).json()["results"]
    assert (best["fit"], best["elpd"]) == (fit, get(api, f"{fit}/loo")["elpd"])
    assert worst["elpd_diff"] == pytest.approx(get(api, f"{plain}/waic")["elpd"] - best["elpd"], abs=0.5)
    part = fit_id(api, dataset, {"formula": "y ~ x", "filter": "f != 'a'"}, seed=1)
    refused = api.post("/v1/comparisons", json={"fits": [fit, part]})
    assert (refused.status_code, refused.json()["code"]) == (422, "different_rows")


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("hypotheses", {"hypotheses": ["xx > 0"]}, "Did you mean 'x'"),
        ("predictions", {"rows": [{"x": 0, "f": "z", "g": "s1"}]}, "'z'"),
        ("predictions", {"rows": [{"x": 0}], "grid": {"x": [1]}}, "only one of"),
        ("predictions", {"kind": "fitted"}, "'expected'"),
    ],
)
def test_bad_questions_are_refused_with_their_cause(api, fit, path, body, said):
    refused = api.post(f"/v1/fits/{fit}/{path}", json=body)
    assert refused.status_code == 422
    assert said in refused.text


def test_a_point_hypothesis_has_the_bayes_factor_of_the_closed_form(api):
    y = np.round(np.random.default_rng(0).normal(0.38, 1, 200), 3)
    priors = [{"prior": "normal(0, 1)", "class": "b"}, {"prior": "constant(1)", "class": "sigma"}]
    dataset = upload(api, "\n".join(["y", *map(str, y)]))
    fit = fit_id(api, dataset, {"formula": "y ~ 0 + Intercept", "priors": priors}, seed=1)
    found = post(api, f"{fit}/hypotheses", hypotheses=["Intercept = 0", "2 * Intercept = 0.7"])["results"]
    exact = norm.pdf([0, 0.35], y.sum() / 201, 201**-0.5) / norm.pdf([0, 0.35])
    assert [row["evid_ratio"] for row in found] == pytest.approx(exact, rel=0.1)
    assert [row["star"] for row in found] == [True, False]


def test_the_prior_of_the_intercept_is_said_to_apply_at_the_means(api):
    dataset = upload(api, "y,A\n" + "1,0\n2,1\n" * 10)
    priors = [{"prior": "normal(300, 0.1)", "class": "Intercept"}, {"prior": "normal(10, 0.1)", "class": "b"}]
    found = get(
        api, f"{fit_id(api, dataset, {'formula': 'y ~ A', 'priors': priors, 'prior_only': True})}/summary"
    )
    assert found["parameters"][0]["estimate"] == pytest.approx(295, abs=0.05)
    assert "centered_intercept" in [note["code"] for note in found["notes"]]
    assert "describes the priors" in found["warnings"][-1]
