"""Transformed responses, ratios, slopes of sharp curves, and predictions where a model ceases to hold."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.posterior.effects.test_effects import effects, means
from tests.posterior.examples import made_up_fit, numbers

RNG = np.random.default_rng(0)
Y = RNG.lognormal(5, 0.3, 40)
TABLE = table_from(
    {
        "y": Y,
        "p": RNG.uniform(0.1, 0.9, 40),
        "hit": [0, 0, 1, 1] * 10,
        "rating": [1, 2, 3, 2, 1] * 8,
        "g": list("ab") * 20,
        "x": np.geomspace(0.02, 5220, 40),
        "age": np.linspace(40, 60, 40),
    }
)


def two_groups(left, first, second, **spec):
    given = {"Intercept": (first + second) / 2, "b_gb": second - first}
    return made_up_fit(f"{left} ~ g", TABLE, given=given, **spec)


def estimates(rows):
    return [row.estimate for row in rows]


@pytest.mark.parametrize(
    ("left", "transform", "values"),
    [
        ("log(y)", np.log, (100, 200)),
        ("log(y, 2)", np.log2, (100, 200)),
        ("log1p(y)", np.log1p, (100, 200)),
        ("log(y / 1000)", lambda y: np.log(y / 1000), (100, 200)),
        ("I(-1000 / y)", lambda y: -1000 / y, (100, 200)),
        ("I((y^0.3 - 1) / 0.3)", lambda y: (y**0.3 - 1) / 0.3, (100, 200)),
        ("scale(log(y))", lambda y: (np.log(y) - np.log(Y).mean()) / np.log(Y).std(ddof=1), (100, 200)),
        ("I((y - mean(y)) / sd(y))", None, (1, 2)),
        ("I(y / 1000)", None, (0.1, 0.2)),
        ("qlogis(p)", special.logit, (0.2, 0.4)),
        ("asin(sqrt(p))", lambda p: np.arcsin(np.sqrt(p)), (0.2, 0.4)),
        ("log(y / p)", np.log, (100, 200)),
    ],
)
def test_the_response_scale_undoes_a_transform(left, transform, values):
    fit = two_groups(left, *(transform or np.array)(np.array(values)))
    found = means(fit, "g", scale="response", contrasts="pairwise", ratios=True)
    assert estimates((*found.means, *found.contrasts)) == pytest.approx([*values, 0.5])
    assert (found.means[0].response in ("y", "p", "y/p")) == bool(transform)


def test_a_transform_that_loses_the_sign_stays():
    found = means(two_groups("I((y - 150)^2)", 100, 200), "g", scale="response")
    assert estimates(found.means) == pytest.approx([100, 200])


@pytest.mark.parametrize(
    ("left", "family", "options"),
    [
        ("log(y)", "gaussian", {}),
        ("log(y)", "gaussian", {"scale": "expected"}),
        ("log(y)", "gaussian", {"scale": "response", "dpar": "mu"}),
        ("y", "lognormal", {"scale": "response", "dpar": "mu"}),
    ],
)
def test_a_ratio_is_never_one_of_logarithms(left, family, options):
    fit = two_groups(left, np.log(100), np.log(200), family=family)
    (found,) = means(fit, "g", contrasts="pairwise", ratios=True, **options).contrasts
    assert (found.response, found.estimate) == ("y", pytest.approx(0.5))


@pytest.mark.parametrize("left", ["sqrt(y)", "log(y + 1)"])
def test_other_transformed_means_have_ratios_only_once_they_are_undone(left):
    with pytest.raises(InputError, match="log or logit"):
        means(two_groups(left, 4, 5), "g", scale="expected", contrasts="pairwise", ratios=True)


@pytest.mark.parametrize(
    ("left", "family", "link", "contrast"),
    [
        ("hit", "bernoulli", special.logit, ("a / b", 0.25 / 1.5)),
        ("rating", "poisson", np.log, ("a / b", 1 / 3)),
        ("log10(p)", "gaussian", np.log10, ("a / b", 1 / 3)),
        ("p", "gaussian", np.array, ("a - b", -0.4)),
    ],
)
def test_without_regridding_a_log_or_logit_gives_ratios(left, family, link, contrast):
    fit = two_groups(left, *link([0.2, 0.6]), family=family)
    found = means(fit, "g", scale="response", contrasts="pairwise", regrid=False)
    assert estimates(found.means) == pytest.approx([0.2, 0.6])
    assert (found.contrasts[0].label, found.contrasts[0].estimate) == pytest.approx(contrast)
    assert found.ratios == ("/" in contrast[0])


@pytest.mark.parametrize(
    ("term", "at", "derivative"),
    [
        ("log(x)", [0.02, 0.1, 5000], lambda x: 1 / x),
        ("sqrt(x)", [1e-6, 0.06, 5000], lambda x: 0.5 / np.sqrt(x)),
        ("I(1 / x)", [0.02, 1], lambda x: -1 / x**2),
        ("log(x + 0.01)", [0, 1], lambda x: 1 / (x + 0.01)),
        ("log(5220.01 - x)", [5220], lambda x: -1 / (5220.01 - x)),
        ("I(x^2)", [-1, 0, 1e-3], lambda x: 2 * x),
        ("I(x + 50 * (x >= 100))", [99.99, 100], np.ones_like),
    ],
)
def test_a_slope_is_that_at_the_point_however_wide_the_range(term, at, derivative):
    name = made_up_fit(f"y ~ {term}", TABLE).plan.predictors[0].coefficients[1]
    fit = made_up_fit(f"y ~ {term}", TABLE, given={name: 3})
    found = means(fit, "x", slope="x", at={"x": at})
    assert_allclose(estimates(found.means), 3 * derivative(np.array(at, dtype=float)), rtol=1e-5, atol=1e-9)


def test_the_slope_of_a_nonlinear_formula_is_that_at_the_point():
    priors = [{"prior": "normal(0, 1)", "class": "b", "nlpar": "half"}]
    spec = {"formulas": ["half ~ 1"], "nonlinear": True, "priors": priors}
    fit = made_up_fit("y ~ x / (half + x)", TABLE, given={"b_half_Intercept": 0.1}, **spec)
    found = means(fit, "x", slope="x", at={"x": [0, 0.1, 10]})
    assert_allclose(estimates(found.means), 0.1 / np.array([0.1, 0.2, 10.1]) ** 2, rtol=1e-6)


def test_an_infinite_slope_is_refused():
    with pytest.raises(InputError, match="no finite slope where 'x' is 0"):
        means(made_up_fit("y ~ sqrt(x)", TABLE), slope="x", at={"x": [1, 0]})


def test_thresholds_that_cross_leave_probabilities():
    given = {"Intercept[1]": -1, "Intercept[2]": 6, "bcs_age[1]": 0, "bcs_age[2]": 0.1}
    fit = made_up_fit("rating ~ cs(age)", TABLE, family="cumulative", draws=4000, given=given)
    inside, outside, simulated = (
        predictions(fit, PredictionRequest(rows=[{"age": age}], kind=kind))
        for age, kind in ((50, "expected"), (80, "expected"), (80, "predictive"))
    )
    assert_allclose(estimates(inside.predictions), np.diff([0, *special.expit([-1, 1]), 1]))
    ends = special.expit([-1, 2])
    assert_allclose(estimates(outside.predictions), np.insert(ends / ends.sum(), 1, 0))
    assert_allclose(estimates(simulated.predictions), estimates(outside.predictions), atol=0.03)
    assert inside.warnings == ()
    for found in (
        outside,
        simulated,
        effects(fit, at={"age": 80}),
        means(fit, at={"age": 80}, scale="response"),
    ):
        assert "out of order" in found.warnings[0]


@pytest.mark.parametrize(
    ("left", "family", "link", "expected"),
    [
        ("hit", "bernoulli", "identity", [0, 0.5, 1]),
        ("rating", "poisson", "identity", [0, 0.5, 1.1]),
    ],
)
def test_a_mean_stays_in_its_range_under_any_link(left, family, link, expected):
    fit = made_up_fit(
        f"{left} ~ age", TABLE, family=family, link=link, given={"Intercept": 0.5, "b_age": 0.02}
    )
    found = predictions(fit, PredictionRequest(grid={"age": [20, 50, 80]}))
    assert_allclose(numbers(found.predictions)[:, 0], expected)
    assert "out of its range" in found.warnings[0]
    assert predictions(fit, PredictionRequest()).warnings == ()
