"""Separated outcomes under flat priors are refused, and nothing else is."""

import tracemalloc

import numpy as np
import pytest
from scipy.optimize import linprog

from bayesd.errors import InputError
from bayesd.model import separation
from bayesd.stats import cones
from tests.families.examples import planned

X = np.linspace(-2, 3, 24)
NOISE = np.random.default_rng(1).normal(size=24)
CELL = np.tile(["a", "b", "c"], 8)
MIXED = np.tile([0, 0, 0, 1, 1, 1], 4)
COLUMNS = {"x": X, "noise": NOISE, "cell": CELL, "n": np.full(24, 3), "last": 1 * (CELL == "c")}


@pytest.mark.parametrize(
    ("y", "formula", "spec", "named"),
    [
        (X > 1, "y ~ x + noise", {"family": "bernoulli"}, "'x':"),
        (X + NOISE > 0, "y ~ x + noise", {"family": "bernoulli"}, "'x', 'noise':"),
        (np.where(CELL == "c", 1, MIXED), "y ~ noise + cell", {"family": "bernoulli"}, "'cellc':"),
        (np.where(CELL == "c", 3, 1), "y | trials(n) ~ cell", {"family": "binomial"}, "'cellc':"),
        (np.where(CELL == "c", 0, MIXED + 1), "y ~ cell", {"family": "poisson"}, "'cellc':"),
        (np.exp(NOISE), "y | cens(last) ~ cell", {"family": "lognormal"}, "'cellc':"),
        (np.digitize(X, [0, 1]) + 1, "y ~ x + noise", {"family": "cumulative"}, "'x':"),
        (np.where(X > 2, "r", np.where(MIXED, "p", "q")), "y ~ x", {"family": "categorical"}, "'b_mur_x'"),
        (
            np.where(CELL == "c", 1, MIXED) * 2,
            "y ~ 1",
            {"family": "hurdle_poisson", "formulas": ["hu ~ 0 + cell"]},
            "'b_hu_cellc'",
        ),
        (X < -9, "y ~ 0 + Intercept", {"family": "bernoulli"}, "'Intercept':"),
    ],
)
def test_separation_is_refused_naming_the_columns_until_they_have_a_prior(y, formula, spec, named):
    with pytest.raises(InputError, match="separated") as refusal:
        planned(COLUMNS | {"y": y}, formula, **spec)
    assert named in refusal.value.detail
    dpars = {"categorical": ["muq", "mur"], "hurdle_poisson": ["hu"]}.get(spec["family"], [""])
    planned(COLUMNS | {"y": y}, formula, **spec, priors=[{"prior": "normal(0, 2)", "dpar": d} for d in dpars])


def test_an_outcome_that_never_varies_is_held_by_the_intercepts_prior():
    plan, _ = planned(COLUMNS | {"y": X < -9}, "y ~ x", family="bernoulli")
    assert plan.rows.used == 24


def test_a_bound_on_the_right_side_holds_a_coefficient():
    planned(COLUMNS | {"y": X > 1}, "y ~ x", family="bernoulli", priors=[{"prior": "flat", "ub": 5}])
    with pytest.raises(InputError, match="separated"):
        planned(COLUMNS | {"y": X > 1}, "y ~ x", family="bernoulli", priors=[{"prior": "flat", "lb": 0}])


def test_one_row_among_many_decides():
    x = np.random.default_rng(2).normal(size=50_000)
    y = x > 0
    with pytest.raises(InputError, match="separated"):
        planned({"x": x, "y": y}, "y ~ x", family="bernoulli")
    y[np.argmax(x)] = False
    planned({"x": x, "y": y}, "y ~ x", family="bernoulli")


@pytest.mark.parametrize("most_in_a_program", [0, 10**6])
def test_the_verdict_is_that_of_a_plain_linear_program(monkeypatch, most_in_a_program):
    monkeypatch.setattr(cones, "_MOST_IN_A_PROGRAM", most_in_a_program)
    rng, verdicts = np.random.default_rng(3), []
    for _ in range(60):
        x = rng.normal(size=(14, 3))
        y = np.append([True, False], x[2:].sum(axis=1) + rng.logistic(size=12) * 0.7 > 0)
        signed = np.column_stack([np.ones(14), x]) * np.where(y, 1, -1)[:, None]
        separated = not linprog(np.zeros(14), A_eq=signed.T, b_eq=np.zeros(4), bounds=(1, None)).success
        try:
            planned(
                {"a": x[:, 0] * 1e6, "b": x[:, 1] / 1e6, "c": x[:, 2] + 1e3, "y": y},
                "y ~ a + b + c",
                family="bernoulli",
            )
        except InputError:
            assert separated
        else:
            assert not separated
        verdicts.append(separated)
    assert 10 < sum(verdicts) < 50


def refusal_of(columns, formula, **spec):
    try:
        planned(columns, formula, **spec)
    except InputError as error:
        return error.code
    return None


def test_many_categories_get_the_verdict_of_the_linear_program(monkeypatch):
    rng, verdicts = np.random.default_rng(4), []
    for _ in range(40):
        x, cell = rng.normal(size=(40, 2)), rng.choice(["a", "b"], 40)
        y = np.argmax(
            x @ rng.normal(size=(2, 4)) * rng.choice([0.3, 1, 4]) + rng.gumbel(size=(40, 4)), axis=1
        )
        columns = {"y": [f"c{each}" for each in y], "u": x[:, 0] * 1e4, "v": x[:, 1], "cell": cell}
        verdicts.append(refusal_of(columns, "y ~ u + v + cell", family="categorical"))
        for rarest in (3, 0):
            with monkeypatch.context() as patched:
                patched.setattr(separation, "_MOST_IN_ONE_PROGRAM", 0)
                patched.setattr(separation, "_RAREST_CATEGORIES", rarest)
                assert refusal_of(columns, "y ~ u + v + cell", family="categorical") == verdicts[-1]
    assert 8 < verdicts.count("separated_outcomes") == 40 - verdicts.count(None) < 32


@pytest.mark.parametrize(
    ("categories", "right", "verdict"),
    [(50, "item", "separated_outcomes"), (50, "x + z", None)],
)
def test_checking_many_categories_builds_no_matrix_of_them_all(categories, right, verdict):
    """For 50 categories by item, that matrix would have 147,000 rows and 4,900 columns."""
    rng = np.random.default_rng(5)
    columns = {
        "answer": [f"a{each}" for each in rng.permutation(3000) % categories],
        "item": [f"i{each % 100}" for each in range(3000)],
        "x": rng.normal(size=3000),
        "z": rng.normal(size=3000),
    }
    tracemalloc.start()
    try:
        assert refusal_of(columns, f"answer ~ {right}", family="categorical") == verdict
        assert tracemalloc.get_traced_memory()[1] < 8 * 147_000 * 4_900 / 20
    finally:
        tracemalloc.stop()
