"""The Python client against a live service."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from bayesd_client import Client, ClientError, ResultWarning, ServiceError
from tests.serving import ENDLESS

EFFECT = "conditionincongruent"


@pytest.fixture(scope="module")
def trials(stroop):
    return pd.read_csv(stroop)


def test_a_data_frame_and_a_formula_give_the_least_squares_answer(client, trials):
    fit = client.fit(trials, "rt ~ age", filter="correct == 1")
    used = trials[trials.correct == 1]
    rows = fit.summary().to_pandas().set_index("name")
    slope = np.polyfit(used.age, used.rt, 1)[0]
    assert fit.converged
    assert fit.summary()["rows_used"] == len(used)
    assert rows.estimate["b_age"] == pytest.approx(slope, abs=0.1 * rows.est_error["b_age"])


def test_a_data_frame_keeps_its_types_and_the_order_of_its_levels(client):
    frame = pd.DataFrame(
        {
            "dose": pd.Categorical(["high", "low", None], ["low", "high"], ordered=True),
            "block": pd.Categorical([2, 10, 1], [10, 2, 1]),
            "band": pd.cut([1, 5, 9], [0, 3, 10]),
            "code": ["007", "NA", None],
            "score": pd.array([1, None, 3], dtype="Int64"),
        },
        index=pd.Index([7, 8, 9], name="subject"),
    )
    found = {
        each["name"]: (each["type"], each["levels"], each["missing"])
        for each in client.upload(frame).columns.rows
    }
    assert found == {
        "subject": ("numeric", None, 0),
        "dose": ("ordered", ["low", "high"], 1),
        "block": ("factor", ["10", "2", "1"], 0),
        "band": ("ordered", ["(0, 3]", "(3, 10]"], 0),
        "code": ("factor", ["007", "NA"], 1),
        "score": ("numeric", None, 1),
    }


@pytest.mark.parametrize("data", [{"x": [1, 2], "g": ["a", None]}, [{"x": 1, "g": "a"}, {"x": 2}]])
def test_columns_and_rows_are_tables_too(client, data):
    back = client.upload(data).to_pandas()
    assert back.x.tolist() == [1, 2]
    assert back.g.isna().tolist() == [False, True]


def test_the_same_data_is_uploaded_once_and_changed_data_again(service, trials, tmp_path):
    (file := tmp_path / "a.csv").write_text("y\n1\n2\n-99\n")
    with Client(service.url, service.new_key()) as client, ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: client.dry_run(file, "y ~ 1"), range(4)))
        (only,) = client.datasets().rows
        client.get_dataset(only["id"]).append([{"y": 5}])
        assert client.dry_run(file, "y ~ 1")["rows_used"] == 3
        assert client.dry_run(file, "y ~ 1", read={"missing": [-99]})["rows_used"] == 2
        file.write_text("y\n1\n2\n")
        assert client.dry_run(file, "y ~ 1")["rows_used"] == 2
        assert len(client.datasets().rows) == 3


def test_a_data_set_is_fitted_at_the_version_in_hand(client):
    first = client.upload({"y": [1, 2, 4]}, "a name, with ?#%.. signs")
    second = first.append({"y": [8]})
    assert [client.dry_run(each, "y ~ 1")["rows_used"] for each in (first, second)] == [3, 4]
    assert client.get_dataset(first.name).version == 2
    assert second.declare({"y": {"type": "factor"}}).json["columns"][0]["levels"] == ["1", "2", "4", "8"]
    first.delete()
    with pytest.raises(ServiceError, match="no data set"):
        client.get_dataset(first.name)


def test_priors_in_brms_notation_reach_the_model(client, stroop):
    priors = [
        'set_prior("normal(0, 9)", coef = "age")',
        "exponential(2), class = sigma",
        {"prior": "cauchy(0, 1)"},
    ]
    rows = client.dry_run(stroop, "rt ~ age + condition", priors=priors).rows
    own = {row["parameter"]: row["prior"] for row in rows if row["source"] == "user"}
    assert own == {"b_age": "normal(0, 9)", f"b_{EFFECT}": "cauchy(0, 1)", "sigma": "exponential(2)"}


def test_results_agree_with_the_draws(varying):
    draws = varying.draws()
    effect, intercept = draws[f"b_{EFFECT}"], draws.b_Intercept
    (tested,) = varying.hypothesis(f"{EFFECT} > 70").rows
    assert tested["post_prob"] == pytest.approx((effect > 70).mean())
    new = pd.DataFrame({"condition": ["incongruent", "congruent"]})
    predicted = varying.predict(new, groups=False).to_pandas()
    assert predicted.condition.tolist() == new.condition.tolist()
    assert predicted.estimate.tolist() == pytest.approx([(intercept + effect).mean(), intercept.mean()])
    (contrast,) = varying.marginal_means("condition", contrasts="revpairwise").rows
    assert contrast["estimate"] == pytest.approx(effect.median())
    lines = varying.conditional_effects("condition").to_pandas()
    assert lines.estimate.tolist() == pytest.approx([intercept.median(), (intercept + effect).median()])
    for levels, population in ((varying.ranef("item"), 0), (varying.coef("item"), intercept)):
        first = levels.to_pandas().query("coef == 'Intercept'").iloc[0]
        assert first.estimate == pytest.approx((population + draws["r_item[w01,Intercept]"]).mean())
    assert varying.to_arviz()["posterior"][f"b_{EFFECT}"].values.ravel().tolist() == effect.tolist()


def test_new_rows_may_be_a_file_or_one_row(constant, stroop, trials):
    of_file = constant.predict(stroop).to_pandas()
    (of_row,) = constant.predict(trials.iloc[5].to_dict()).rows
    assert len(of_file) == len(trials)
    assert of_row["estimate"] == pytest.approx(of_file.estimate[5])


def test_a_comparison_takes_fits_or_their_names(client, varying, constant):
    rows = client.compare([constant, "varying"]).rows
    assert [(row["fit"], row["name"]) for row in rows] == [(varying.id, "varying"), (constant.id, "constant")]
    assert rows[1]["elpd_diff"] == pytest.approx(constant.loo()["elpd"] - varying.loo()["elpd"])


def test_an_analysis_that_is_a_job_is_waited_for(client, trials):
    priors = ["normal(650, 200), class = Intercept", "normal(0, 100)"]
    fit = client.fit(trials.head(96), "rt ~ condition", priors=priors)
    folded = fit.kfold(folds=2)
    assert len(folded.to_pandas("pointwise")) == 96
    assert folded["elpd"] == pytest.approx(fit.loo()["elpd"], abs=5)
    assert fit.reloo()["elpd"] == pytest.approx(fit.loo()["elpd"])
    assert len(fit.simulate(count=2).rows) == 2 * 96
    null = client.fit(trials.head(96), "rt ~ 1", priors=priors[0])
    by_fit = {row["fit"]: row["log_marginal_likelihood"] for row in client.bayes_factors(null, fit).rows}
    assert by_fit[fit.id] - by_fit[null.id] == pytest.approx(
        fit.indices(EFFECT).rows[0]["log_bf_point"], abs=0.1
    )


def test_an_error_has_the_services_words_and_survives_a_process_pool(client, stroop):
    with pytest.raises(ServiceError) as caught:
        client.fit(stroop, "rt ~ conditon")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.status, error.code) == (422, "unknown_column")
        assert str(error).splitlines()[1:] == ["rt ~ conditon", "     ^^^^^^^^", "Did you mean 'condition'?"]


@pytest.mark.parametrize(
    ("data", "formula", "words"),
    [
        ("absent.csv", "y ~ x", "Cannot read 'absent.csv'"),
        ("y ~ x", {"y": [1]}, "data comes first"),
        ({"y": [1, "a"]}, "y ~ 1", "column y"),
        (np.zeros((2, 2)), "y ~ 1", "ndarray"),
    ],
)
def test_what_is_not_data_is_refused_by_name(client, data, formula, words):
    with pytest.raises(ClientError, match=words) as caught:
        client.fit(data, formula)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_fit_that_did_not_converge_says_so_everywhere(client, stroop):
    with pytest.warns(ResultWarning, match="did not converge"):
        fit = client.fit(stroop, "rt ~ age", draws=10, warmup=20)
    result = fit.hypothesis("age > 0")
    assert all(
        "did not converge" in text
        for text in (repr(fit), str(result), result._repr_html_(), str(fit.summary()))
    )
    with pytest.warns(ResultWarning):
        result.to_pandas()


def test_a_cancelled_fit_answers_no_question(client, stroop):
    fit = client.fit(stroop, "rt ~ age", wait=False, **ENDLESS)
    assert fit.cancel().status == "cancelled"
    with pytest.raises(ClientError, match="was cancelled"):
        fit.summary()
    fit.delete()
    with pytest.raises(ClientError, match="no fit"):
        client.get_fit(fit.id)


def test_other_routes_are_one_call_away(client):
    stored = client.request("post", "/v1/models", {"formula": "y ~ x"})
    assert client.request("GET", "/v1/models", limit=1)["items"] == [stored]
    assert client.request("DELETE", f"/v1/models/{stored['id']}") is None


def test_the_client_and_the_commands_import_nothing_slow(run):
    loaded = run(sys.executable, "-c", "import sys, bayesd_cli.main; print(*sys.modules)").stdout.split()
    assert "bayesd_client.fits" in loaded
    assert not {"numpy", "pandas", "pyarrow", "pydantic", "sqlalchemy", "fastapi", "rich", "tqdm"} & set(
        loaded
    )
