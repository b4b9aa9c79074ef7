"""Answers against those of brms and emmeans on the same draws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.posterior import fit as fit_module
from bayesd.posterior.comparison.loo import CriterionRequest, loo, waic
from bayesd.posterior.effects.conditional import ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.effects.smooths import SmoothsRequest, conditional_smooths
from bayesd.posterior.grouped import GroupEffectsRequest, group_effects
from bayesd.posterior.hypotheses import HypothesesRequest, hypotheses
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.predictions.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from tests.posterior.examples import BRMS, MODELS, NEW_ROWS, brms_fit, numbers


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """Five rows, so that blocks end in the middle of everything that is summed over them."""
    monkeypatch.setattr(fit_module, "CELLS_AT_ONCE", 5 * 60)


def agree(found, expected):
    assert_allclose(found, np.array(expected, dtype=float), rtol=1e-7, atol=1e-8)


def having(key):
    return [name for name in MODELS if key in BRMS[name]]


@pytest.mark.parametrize(
    ("model", "key", "options"),
    [
        *((model, "expected", {}) for model in MODELS),
        *((model, "expected_new", {"rows": NEW_ROWS}) for model in MODELS),
        *((model, "linear_new", {"rows": NEW_ROWS, "kind": "linear"}) for model in MODELS),
        ("gaussian", "population", {"rows": NEW_ROWS, "groups": False}),
        ("gaussian", "intercepts_only", {"rows": NEW_ROWS, "groups": "(1 | g)"}),
        ("gaussian", "sigma", {"rows": NEW_ROWS, "dpar": "sigma"}),
        ("gaussian", "log_sigma", {"rows": NEW_ROWS, "dpar": "sigma", "kind": "linear"}),
        ("nonlinear", "a", {"rows": NEW_ROWS, "dpar": "a"}),
    ],
)
def test_predictions(model, key, options):
    agree(numbers(predictions(brms_fit(model), PredictionRequest(**options)).predictions), BRMS[model][key])


def test_residuals():
    found = residuals(brms_fit("gaussian"), ResidualsRequest(kind="expected"))
    agree(numbers(found.residuals), BRMS["gaussian"]["residuals"])


@pytest.mark.parametrize(
    ("model", "key"), [*((model, "r2") for model in having("r2")), ("gaussian", "r2_population")]
)
def test_r2(model, key):
    agree(numbers(bayes_r2(brms_fit(model), R2Request(groups=key == "r2")).results), BRMS[model][key])


@pytest.mark.parametrize("model", MODELS)
def test_loo_and_waic(model):
    found = loo(brms_fit(model), CriterionRequest())
    agree([[found.elpd, found.se], [found.p_loo, found.p_loo_se]], BRMS[model]["loo"][:2])
    found = waic(brms_fit(model), CriterionRequest())
    agree([[found.elpd, found.se], [found.p_waic, found.p_waic_se]], BRMS[model]["waic"][:2])


@pytest.mark.parametrize(
    ("model", "scope"), [("gaussian", "ranef"), *((model, "coef") for model in having("coef"))]
)
def test_group_effects(model, scope):
    found = group_effects(brms_fit(model), GroupEffectsRequest(scope=scope)).results
    assert {row.coef for row in found} == set(BRMS[model][scope])
    for coefficient, expected in BRMS[model][scope].items():
        agree(numbers(row for row in found if row.coef == coefficient), expected)


@pytest.mark.parametrize(
    ("key", "texts", "options"),
    [
        (
            "hypotheses",
            ["x > 0", "2 * x < 0.3 + x:f1 / 10", "Intercept - (f1 + f2) = 0", "exp(sigma_hv) = 1"],
            {},
        ),
        ("robust", ["x < 0.1"], {"center": "median", "alpha": 0.2}),
        ("sd", ["Intercept > x"], {"class": "sd", "group": "g"}),
        ("scope_ranef", ["Intercept + x > 0"], {"scope": "ranef", "group": "g"}),
        ("scope_coef", ["x + hv = 0"], {"scope": "coef", "group": "g"}),
    ],
)
def test_hypotheses(key, texts, options):
    found = hypotheses(brms_fit("gaussian"), HypothesesRequest(hypotheses=texts, **options)).results
    expected = BRMS["gaussian"][key]
    agree(
        numbers(found),
        [[row[name] for name in ("Estimate", "Est.Error", "CI.Lower", "CI.Upper")] for row in expected],
    )
    assert [row.star for row in found] == [row["Star"] for row in expected]
    odds = np.array([[row.evid_ratio, row.post_prob] for row in found], dtype=float)
    agree(odds, [[row["Evid.Ratio"], row["Post.Prob"]] for row in expected])


@pytest.mark.parametrize(
    ("model", "key", "options"),
    [
        ("gaussian", "effects", {}),
        ("gaussian", "effect_of_sigma", {"effects": ["h"], "dpar": "sigma"}),
        ("gaussian", "effect_in_group", {"effects": ["x"], "at": {"g": "g2", "z": 0.9}, "groups": True}),
        ("binomial", "effects", {}),
        ("cumulative", "effects", {"effects": ["x"]}),
        ("categorical", "effects", {}),
        ("monotonic", "effects", {}),
        ("nonlinear", "effects", {"effects": ["x", "h"]}),
        ("curves", "effects", {"effects": ["x", "z"]}),
        ("surface", "effects", {"effects": ["x", "z"]}),
        ("splines", "effects", {}),
        ("monotonic_by", "effects", {}),
    ],
)
def test_conditional_effects(model, key, options):
    found = conditional_effects(brms_fit(model), ConditionalEffectsRequest(points=4, **options)).effects
    expected = {name.removesuffix(":cats__"): rows for name, rows in BRMS[model][key].items()}
    assert {each.effect for each in found} - {"z"} == set(expected) - {"z"}
    for each in found:
        if each.effect in expected:
            agree(numbers(each.points), expected[each.effect])


def test_conditional_effects_of_several_responses():
    for each in conditional_effects(brms_fit("families"), ConditionalEffectsRequest(points=4)).effects:
        for name in ("y", "k"):
            own = (point for point in each.points if point.response == name)
            agree(numbers(own), BRMS["families"]["effects"][f"{name}.{name}_{each.effect}"])


@pytest.mark.parametrize("model", having("smooths"))
def test_conditional_smooths(model):
    found = conditional_smooths(brms_fit(model), SmoothsRequest(points=4)).effects
    for each, expected in zip(found, BRMS[model]["smooths"], strict=True):
        agree(numbers(each.points), expected)


@pytest.mark.parametrize(
    ("model", "key", "options"),
    [
        ("gaussian", "means", {}),
        ("gaussian", "means_proportional", {"weights": "proportional"}),
        ("gaussian", "means_cells", {"weights": "cells"}),
        ("gaussian", "means_at", {"variables": ["f", "x"], "at": {"x": [0, 2]}}),
        ("gaussian", "means_of_sigma", {"variables": ["h"], "dpar": "sigma"}),
        ("gaussian", "pairwise", {"variables": ["f", "h"], "contrasts": "pairwise"}),
        ("gaussian", "revpairwise", {"variables": ["f", "h"], "contrasts": "revpairwise"}),
        ("gaussian", "consecutive", {"contrasts": "consecutive"}),
        ("gaussian", "reference", {"contrasts": "reference"}),
        ("gaussian", "effect", {"contrasts": "effect"}),
        ("gaussian", "simple", {"by": ["h"], "contrasts": "pairwise"}),
        ("gaussian", "custom", {"contrasts": {"rest": [1, -0.5, -0.5]}}),
        ("gaussian", "custom", {"contrasts": {"rest": {"b": -0.5, "a": 1, "c": -0.5}}}),
        ("gaussian", "interaction", {"variables": ["f", "h"], "contrasts": "pairwise", "interaction": True}),
        ("gaussian", "slopes", {"slope": "x"}),
        ("gaussian", "slope_contrasts", {"slope": "x", "contrasts": "pairwise"}),
        ("binomial", "means_response", {"scale": "response"}),
        ("binomial", "means_expected", {"scale": "expected"}),
        ("binomial", "odds_ratios", {"contrasts": "pairwise", "ratios": True}),
        ("binomial", "differences", {"contrasts": "pairwise", "scale": "response"}),
        ("cumulative", "means", {"variables": ["h"]}),
    ],
)
def test_marginal_means(model, key, options):
    found = marginal_means(brms_fit(model), MarginalMeansRequest(**{"variables": ["f"]} | options))
    agree(numbers(found.contrasts or found.means)[:, [0, 2, 3]], BRMS[model][key]["values"])
    if found.contrasts and key != "interaction":
        labels = [row.label.partition(" | ")[0] for row in found.contrasts]
        assert labels == np.atleast_1d(BRMS[model][key]["labels"]).tolist()
