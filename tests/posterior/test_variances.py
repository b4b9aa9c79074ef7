"""The ICC and the shares of variance, against their definitions and against simulated responses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.predictions.residuals import R2Request, bayes_r2
from bayesd.posterior.variances import VariancesRequest, variances
from tests.posterior.examples import DATA, made_up_fit
from tests.posterior.test_every_model import TABLE

X, N = DATA.column("x").values, DATA.column("n").values


def parts_of(fit):
    rows = variances(fit, VariancesRequest(include_draws=True)).results
    return {(row.quantity, row.group or row.component): np.array(row.draws, dtype=float) for row in rows}


def test_each_share_and_icc_is_its_variance_over_the_sum_in_rows_that_count_by_weight():
    fit = made_up_fit("y | weights(n) ~ x + (x | g) + (1 | g2)", formulas=["sigma ~ x + (1 | g)"])
    found, v, x = parts_of(fit), fit.values, np.repeat(X, N.astype(int))
    own, slope = v["sd_g__Intercept"], v["sd_g__x"]
    sigmas = predictions(fit, PredictionRequest(dpar="sigma", include_draws=True)).predictions
    expected = {
        "population": v["b_x"] ** 2 * x.var(),
        "g": own**2 + 2 * v["cor_g__Intercept__x"] * own * slope * x.mean() + slope**2 * np.mean(x**2),
        "g2": v["sd_g2__Intercept"] ** 2,
        "residual": np.average(np.square([row.draws for row in sigmas]), axis=0, weights=N),
    }
    whole = sum(expected.values())
    for name, variance in expected.items():
        assert_allclose(found["variance", name], variance)
        assert_allclose(found["share", name], variance / whole)
    assert_allclose(found["icc", "g2"], expected["g2"] / (whole - expected["population"]))
    assert_allclose(found["icc", "all_groups"], found["icc", "g"] + found["icc", "g2"])


@pytest.mark.parametrize(
    ("family", "link", "given"),
    [
        ("student", np.asarray, {"nu": 9}),
        *((name, np.asarray, {}) for name in ("exgaussian", "skew_normal", "asym_laplace")),
        *((name, np.log, {}) for name in ("lognormal", "exponential", "gamma", "weibull")),
        ("beta", lambda y: np.log(y / (1 - y)), {"phi": 4}),
    ],
)
def test_the_residual_variance_is_that_of_simulated_responses_on_the_scale_of_the_link(family, link, given):
    fit = made_up_fit("share ~ 1", TABLE, family=family, given=given, draws=2)
    (block,) = fit.blocks(fit.frame.take(np.zeros(100_000, dtype=int)))
    (simulated,) = block.simulate(np.random.default_rng(0))
    assert_allclose(parts_of(fit)["variance", "residual"], link(simulated).var(axis=1), rtol=0.04)


@pytest.mark.parametrize(
    ("left", "model", "residual"),
    [
        ("yes", {"family": "bernoulli"}, lambda v: np.pi**2 / 3),
        ("r", {"family": "cumulative", "link": "probit"}, lambda v: 1),
        ("k", {"family": "poisson"}, lambda v: np.log1p(np.exp(-v["b_Intercept"]))),
        ("k", {"family": "negbinomial"}, lambda v: np.log1p(np.exp(-v["b_Intercept"]) + 1 / v["shape"])),
    ],
)
def test_a_discrete_response_has_nakagawas_residual_variance(left, model, residual):
    fit = made_up_fit(f"{left} ~ 1", TABLE, **model)
    assert_allclose(parts_of(fit)["variance", "residual"], residual(fit.values))


def test_without_a_residual_variance_the_others_are_still_given():
    rows = variances(made_up_fit("r ~ x + (1 | g)", family="acat"), VariancesRequest()).results
    assert [row.component for row in rows if row.estimate] == ["population", "group"]
    assert "acat has no residual variance" in rows[0].reason


@pytest.mark.parametrize(
    "model", [{"formula": "c ~ x", "family": "categorical"}, {"formula": "y ~ me(x, z)"}]
)
def test_a_mean_that_is_not_one_sum_is_refused(model):
    with pytest.raises(InputError) as refusal:
        variances(made_up_fit(**model), VariancesRequest())
    assert refusal.value.code == "no_variances"


def test_loo_r2_leaves_out_missing_responses():
    y = DATA.column("y").values
    gaps = DATA.with_columns(table_from({"y": np.where(np.arange(36) < 30, y, np.nan)}).columns)
    fit = made_up_fit("y | mi() ~ 1", gaps, given={"Intercept": 5, "sigma": 1})
    assert_allclose(bayes_r2(fit, R2Request(loo=True, include_draws=True)).results[0].draws, 0, atol=1e-9)
