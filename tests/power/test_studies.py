"""A design and a truth make the data that they describe."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from bayesd.data.description import cells_of
from bayesd.data.study_design import StudyDesign, resized
from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.checks.simulation import SimulationRequest, simulations
from bayesd.posterior.fit import Fit
from bayesd.power.study import Study
from tests.fitting import planned, sample_of
from tests.power.studies import CROSSED, TWO_GROUPS, analysis_of, results_of, study_of

MANY = StudyDesign(within={"x": [10, 11]}, repeats=10_000)
LINE = {"b_Intercept": -9, "b_x": 1}
SLOPES = LINE | {"sd_g__Intercept": 2, "sd_g__x": 1, "cor_g__Intercept__x": -0.5, "sigma": 0.01}
MIXTURE = {"formula": "y ~ 1", "family": "mixture(gaussian, gaussian)"}
COMPONENTS = {"mu1_Intercept": 10, "mu2_Intercept": 20, "sigma1": 1, "sigma2": 1}


def frame_of(table):
    return pd.DataFrame({name: cells_of(column) for name, column in table.columns.items()})


def simulated(study, size=None, seed=0):
    return frame_of(study.at(size or {}).simulate(np.random.default_rng(seed))[0])


def test_a_latin_square_is_balanced_in_every_cell_of_the_other_factors():
    design = StudyDesign(
        groups={"subject": 12, "item": 6},
        between={"subject": {"age": ["young", "old"]}, "item": {"length": [3, 7]}},
        within={"block": [1, 2]},
        counterbalanced={"prime": ["same", "related", "other"]},
    )
    table = design.table()
    rows = frame_of(table)
    assert table.columns["age"].levels == ("young", "old")
    assert set(rows.groupby(["subject", "item", "block"]).size()) == {1}
    assert set(rows.groupby("subject").age.nunique()) == set(rows.groupby("item").length.nunique()) == {1}
    assert rows.groupby(["subject", "length", "prime"]).size().tolist() == [2] * 72
    assert rows.groupby(["item", "age", "prime"]).size().tolist() == [4] * 36


@pytest.mark.parametrize("count", [4, 8, 16, 24, 48])
def test_resizing_keeps_conditions_and_lists_in_their_shares(count):
    subject, item = np.divmod(np.arange(64), 4)
    columns = {"item": item, "arm": subject // 8, "x": (subject + item) % 2, "visit": subject * 2 + item // 2}
    table = table_from({"subject": [f"s{each}" for each in subject], **columns})
    rows = frame_of(resized(table, "subject", count, ["arm", "x"], ["subject", "item", "visit"]))
    assert rows.groupby("subject").size().tolist() == [4] * count
    assert rows.groupby(["arm", "item", "x"]).size().tolist() == [count // 4] * 16
    assert rows.visit.nunique() == 2 * count


def test_rows_can_be_resized_too():
    table = table_from({"arm": ["a"] * 10 + ["b"] * 30})
    assert frame_of(resized(table, "rows", 8, ["arm"], [])).arm.tolist() == ["a"] * 2 + ["b"] * 6


def test_group_effects_have_the_given_covariance():
    rows = simulated(
        study_of(StudyDesign(groups={"g": 3000}, within={"x": [0, 1]}), "y ~ x + (x | g)", SLOPES)
    )
    start, end = rows.y.to_numpy().reshape(-1, 2).T
    assert [start.mean(), (end - start).mean()] == pytest.approx([-9, 1], abs=0.12)
    assert np.cov(start, end - start) == pytest.approx(np.array([[4, -1], [-1, 1]]), rel=0.12)


@pytest.mark.parametrize(
    ("model", "given", "means"),
    [
        ({"formula": "y ~ x", "family": "bernoulli"}, LINE, special.expit([1, 2])),
        ({"formula": "y | trials(5) ~ x", "family": "binomial"}, LINE, 5 * special.expit([1, 2])),
        ({"formula": "y ~ x + offset(log(x))", "family": "poisson"}, LINE, np.exp([1, 2]) * [10, 11]),
        ({"formula": "y ~ x", "family": "lognormal"}, LINE | {"sigma": 0.5}, np.exp([1.125, 2.125])),
        (MIXTURE, COMPONENTS | {"theta1": 0.8, "theta2": 0.2}, [12, 12]),
        ({"formula": "y | trunc(lb = 1) ~ x"}, LINE | {"sigma": 1}, [1.7979, 2.2876]),
        ({"formula": "y ~ x", "derived": {"y": "rt / 1000"}}, LINE | {"sigma": 0.1}, [1, 2]),
        (
            {"formula": "y ~ a * x", "formulas": ["a ~ 1"], "nonlinear": True},
            {"b_a_Intercept": 2, "sigma": 1},
            [20, 22],
        ),
        (
            {"formula": "y ~ x", "family": "cumulative"},
            {"b_Intercept[1]": 10, "b_Intercept[2]": 12, "b_x": 1},
            1 + special.expit([0, 1]) + special.expit([-2, -1]),
        ),
        (
            {"formula": "y ~ x", "family": "cumulative", "threshold": "equidistant"},
            {"b_Intercept[1]": 10, "b_Intercept[2]": 12, "delta": 2, "b_x": 1},
            1 + special.expit([0, 1]) + special.expit([-2, -1]),
        ),
    ],
)
def test_responses_have_the_means_that_the_truth_gives(model, given, means):
    rows = simulated(study_of(MANY, model, given))
    assert rows.y.astype(float).groupby(rows.x).mean().tolist() == pytest.approx(means, rel=0.03)


def test_monotonic_effects_and_residual_correlations_can_be_given():
    steps = {"Intercept": 0, "bsp_mox": 2, "simo_mox1[1]": 0.75, "simo_mox1[2]": 0.25, "sigma": 1e-6}
    rows = simulated(study_of(StudyDesign(within={"x": [0, 1, 2]}), "y ~ mo(x)", steps))
    assert rows.y.tolist() == pytest.approx([0, 3, 4], abs=1e-4)
    both = {"a_Intercept": 0, "logb_Intercept": 1, "sigma_a": 1, "sigma_logb": 2, "rescor__a__logb": 0.6}
    rows = simulated(study_of(MANY, "mvbind(a, log(b)) ~ 1", both))
    assert rows.a.corr(rows["log(b)"]) == pytest.approx(0.6, abs=0.02)


def test_correlations_in_time_can_be_given():
    design = StudyDesign(groups={"g": 4000}, within={"t": [1, 2, 3]})
    unstructured = {"cortime__1__2": 0.7, "cortime__1__3": 0.1, "cortime__2__3": -0.3}
    for term, given, expected in (
        ("unstr(t, g)", unstructured, [0.7, 0.1, -0.3]),
        ("ar(t, g, cov = TRUE)", {"ar[1]": 0.6}, [0.6, 0.36, 0.6]),
    ):
        rows = simulated(study_of(design, f"y ~ {term}", {"Intercept": 0, "sigma": 1} | given))
        found = np.corrcoef(rows.y.to_numpy().reshape(-1, 3).T)[np.tril_indices(3, -1)]
        assert found == pytest.approx(expected, abs=0.05)


def test_a_design_is_its_rows_that_pass_the_filter_whatever_responses_they_have():
    table = table_from({"y": [None, 5, None, 900, 1], "x": [1, 2, 3, None, 5], "keep": [1, 1, 1, 1, 0]})
    study = study_of(table, {"formula": "y ~ x", "filter": "keep == 1"}, LINE | {"sigma": 1e-6})
    assert simulated(study).y.tolist() == pytest.approx([-8, -7, -6], abs=1e-4)
    assert not study.warnings
    assert "not filtered" in study_of(table, {"formula": "y ~ x", "filter": "y < 9"}, {}).warnings[0]


def test_the_priors_give_what_is_not_given():
    priors = [{"prior": "normal(5, 2)", "class": "b"}]
    given = {"Intercept": 1, "sigma": 1}
    study = study_of(TWO_GROUPS, {"formula": "y ~ arm", "priors": priors}, given, from_priors=True)
    values = study.at({}).draw_truth(np.random.default_rng(0), 4000).values
    assert [values["b_armdrug"].mean(), values["b_armdrug"].std()] == pytest.approx([5, 2], abs=0.1)
    assert values["b_Intercept"] == pytest.approx(1)
    with pytest.raises(InputError, match="'sigma', and a default prior"):
        study_of(TWO_GROUPS, {"formula": "y ~ arm", "priors": priors}, {"Intercept": 1}, from_priors=True).at(
            {}
        )


def test_another_model_can_analyse_the_data():
    true_model = {"formula": "rt ~ x", "family": "lognormal"}
    given = {"Intercept": 6, "x": 1, "sigma": 0.1}
    same, logged = (
        results_of(analysis_of(study_of(CROSSED, model, given, true_model), "x > 0.9"), 1).results[0]
        for model in (true_model | {"formula": "rt ~ x + (1 | item)"}, "log(rt) ~ x")
    )
    assert (same.power, same.true_value) == (1, pytest.approx(0.1))
    assert (logged.power, logged.true_value) == (1, None)


@pytest.mark.parametrize(
    ("true", "analysis", "comparable"),
    [
        ("a * x", "a + x", False),
        ("x + I(x^2)", "x", False),
        ("a + x", "0 + a + x", False),
        ("a * x", "x * a", True),
        ("a + x", "a * x", True),
        ("a + x", "x", True),
    ],
)
def test_a_coefficient_has_a_true_value_only_if_the_analysis_keeps_its_meaning(true, analysis, comparable):
    design = StudyDesign(within={"a": ["p", "q"], "x": [1, 2, 3]}, repeats=3)
    table = design.table().with_columns(table_from({"y": range(18)}).columns)
    given = dict.fromkeys([*planned(table, f"y ~ {true}")[0].predictors[0].columns, "sigma"], 1)
    simulator = study_of(design, f"y ~ {analysis}", given, f"y ~ {true}").at({})
    assert simulator.shares_scales_with(simulator.planned(table)[0]) == comparable


@pytest.fixture(scope="module")
def pilot():
    rng = np.random.default_rng(0)
    g, x = np.arange(60) // 6, rng.normal(50, 10, 60)
    table = table_from(
        {"g": g, "x": x, "rt": np.exp(0.1 * x + rng.normal(0, 0.3, 10)[g] + rng.normal(0, 0.1, 60))}
    )
    plan, frame = planned(table, "log(rt) ~ scale(x) + (1 | g)", filter="rt > 0")
    return Fit(plan, table, sample_of(plan, frame, chains=2, draws=300))


def test_a_pilots_posterior_is_the_truth_in_the_pilots_units(pilot):
    spec, design = pilot.plan.spec, StudyDesign(groups={"g": 30}, within={"x": [49, 50]})
    for rows, size in ((design, {}), (pilot.table, {"g": [25]})):
        study = Study(rows, spec, spec, {"sigma": 0.01}, pilot)
        (row,) = results_of(analysis_of(study, "scalex > 0", sizes=size), 2).results
        assert row.true_value == pytest.approx(pilot.values["b_scalex"].mean(), abs=0.05)
        assert (row.rows, row.bias) == (150 if size else 60, pytest.approx(0, abs=0.1))


def test_a_fits_simulations_take_given_values_and_return_the_designs_columns(pilot):
    given = {"scalex": 0, "sd_g__Intercept": 0, "sigma": 1e-9}
    design = {"groups": {"g": 2}, "within": {"x": [40, 60]}}
    for rows in ({}, {"design": design}):
        found = simulations(pilot, SimulationRequest(truth=given, **rows), None)
        true = {each.name: each.value for each in found.parameters}
        assert [row.value for row in found.results] == pytest.approx(
            [true["b_Intercept"]] * len(found.results)
        )
        assert np.abs(pilot.values["b_Intercept"] - true["b_Intercept"]).min() < 1e-12
    assert [row.values for row in found.results] == [{"g": g, "x": x} for g in (1, 2) for x in (40, 60)]
    with pytest.raises(InputError, match="no column 'g'"):
        simulations(pilot, SimulationRequest(design=design | {"groups": {"G": 2}}), None)


@pytest.mark.parametrize(
    ("model", "given", "size", "said"),
    [
        ("y ~ x + age", {}, {}, "no column 'age'"),
        ("y ~ x + (1 | school)", {}, {}, "no column 'school'"),
        ("y ~ x + (1 | item)", LINE, {}, "lacks 'sd_item__Intercept', 'sigma'"),
        ("y ~ x", LINE | {"sigma": 1, "b_z": 1}, {}, "'b_z', which is not a parameter"),
        ("y ~ x", LINE | {"sigma": -1}, {}, "'sigma' must be at least 0"),
        ("y ~ x + (x | g)", SLOPES | {"cor_g__Intercept__x": 1.2}, {}, "form a correlation matrix"),
        ("y ~ x", LINE | {"sigma": 1}, {"items": 4}, "no group 'items'"),
        ("y ~ x", LINE | {"sigma": 1}, {"g": 10**6}, "8,000,000 rows"),
        ("y | cens(x) ~ 1", {}, {}, r"cens\(\)"),
        ({"formula": "cbind(a, b, c) ~ x", "family": "dirichlet"}, {}, {}, r"cbind\(\)"),
        ({"formula": "y ~ x", "family": "cox"}, {}, {}, "family cox"),
        (MIXTURE, COMPONENTS | {"theta1": 0.8, "theta2": 0.5}, {}, "must add up to 1"),
        ({"formula": "y ~ x", "imputations": "item"}, {}, {}, "`imputations`"),
        ("y ~ me(x, item)", {}, {}, r"me\(\) cannot"),
        ("y ~ cosy(gr = g)", {"Intercept": 0, "sigma": 1, "cosy": -1}, {}, "infinite or undefined"),
        ("y | trials(y + x) ~ 1", {}, {}, "'y' cannot be simulated"),
    ],
)
def test_what_a_design_or_a_truth_lacks_is_named(model, given, size, said):
    design = StudyDesign(groups={"g": 6, "item": 4}, within={"x": [0, 1]})
    with pytest.raises(InputError, match=said):
        simulated(study_of(design, model, given), size)
