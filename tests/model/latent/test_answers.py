"""What fits with latent variables answer, against closed forms."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from bayesd.errors import InputError
from bayesd.platform.storage import netcdf
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.comparison.validation import refit
from bayesd.posterior.effects.conditional import ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.evidence.marginal_likelihood import bayes_factors, marginal_likelihood
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import Fold
from bayesd.posterior.imputed import ImputedRequest, imputed
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.predictions.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from bayesd.report.equations import equations
from bayesd.report.wording import in_words
from tests.fitting import planned, sample_of
from tests.model.latent.examples import DATA, MODELS, both, columns
from tests.sampling.models import prior

D = {name: np.asarray(values) for name, values in columns().items()}
SLOPE, SIGMA = 0.7, 0.8


def held(value, class_, **where):
    return prior(f"constant({value})", class_, **where)


# In the first two, x is normal(1, 1), and y is normal(a + SLOPE x, SIGMA) with a from normal(0, 1).
KNOWN = {
    "missing": both(
        "y ~ mi(xm)",
        "xm | mi() ~ 1",
        priors=[
            *(held(SLOPE, "b", resp="y"), held(SIGMA, "sigma", resp="y")),
            *(held(1, "Intercept", resp="xm"), held(1, "sigma", resp="xm")),
            prior("normal(0, 1)", "Intercept", resp="y"),
        ],
    ),
    "measured": {
        "formula": "y ~ me(x, se)",
        "priors": [
            *(held(SLOPE, "b"), held(SIGMA, "sigma"), held(1, "meanme"), held(1, "sdme")),
            prior("normal(0, 1)", "Intercept"),
        ],
    },
    "response": {
        "formula": "ym | mi(se) ~ 1",
        "priors": [held(SIGMA, "sigma"), prior("normal(0, 1)", "Intercept")],
    },
}


@cache
def fit_of(name):
    plan, frame = planned(DATA, **(KNOWN | MODELS)[name])
    brief = {} if name in KNOWN else {"chains": 1, "draws": 200, "warmup": 50}
    plan, sample = netcdf.load_fit(netcdf.dump_fit(Fit(plan, DATA, sample_of(plan, frame, **brief))))
    return Fit(plan, DATA, sample)


def joint_normal(name):
    """The mean and covariance of the true x, the recorded x and y, one after another; and their values."""
    one, x = np.eye(60), D["xm" if name == "missing" else "x"]
    errors = np.diag(D["se"] ** 2) * (name == "measured")
    covariance = np.block(
        [
            [one, one, SLOPE * one],
            [one, one + errors, SLOPE * one],
            [SLOPE * one, SLOPE * one, 1 + (SLOPE**2 + SIGMA**2) * one],
        ]
    )
    return np.repeat([1, 1, SLOPE], 60), covariance, np.r_[np.full(60, np.nan), x, D["y"]]


def given_the_known(mean, covariance, values):
    known = ~np.isnan(values)
    weights = np.linalg.solve(covariance[np.ix_(known, known)], covariance[known]).T
    variances = np.diag(covariance - weights @ covariance[known])
    return mean + weights @ (values - mean)[known], np.sqrt(np.maximum(variances, 0))


def assert_imputed(results, means, sds):
    rows = [each.row - 1 for each in results]
    assert np.abs(([each.estimate for each in results] - means[rows]) / sds[rows]).max() < 0.1
    assert [each.est_error for each in results] == pytest.approx(sds[rows], rel=0.07)


@pytest.mark.parametrize(
    ("name", "first", "count"), [("missing", "Ymi_xm[3]", 12), ("measured", "Xme_mex[1]", 60)]
)
def test_sampled_values_and_the_evidence_are_those_of_the_joint_normal(name, first, count):
    fit, (mean, covariance, values) = fit_of(name), joint_normal(name)
    results = imputed(fit, ImputedRequest()).results
    assert (results[0].name, len(results), fit.sample.diagnostics.ok) == (first, count, True)
    assert_imputed(results, *given_the_known(mean, covariance, values))
    known, found = ~np.isnan(values), marginal_likelihood(fit)
    exact = stats.multivariate_normal(mean[known], covariance[np.ix_(known, known)]).logpdf(values[known])
    assert abs(found.log - exact) < 4 * found.error + 1e-3


def test_values_that_were_integrated_out_are_drawn_from_their_posterior():
    true = 1 + SIGMA**2 * np.eye(60)
    covariance = np.block([[true, true], [true, true + np.diag(D["se"] ** 2)]])
    results = imputed(fit_of("response"), ImputedRequest(variable="ym")).results
    assert [(each.name, each.observed) for each in results[1:3]] == [("Yl[2]", D["ym"][1]), ("Yl[3]", None)]
    assert_imputed(results, *given_the_known(np.zeros(120), covariance, np.r_[np.full(60, np.nan), D["ym"]]))


@pytest.mark.parametrize("name", ["missing", "measured"])
def test_a_refit_keeps_the_measurement_of_a_row_that_it_holds_out(name):
    mean, covariance, values = joint_normal(name)
    values[[122, 127]] = np.nan  # y in two rows whose xm is missing
    means, sds = given_the_known(mean, covariance, values)
    found = refit(fit_of(name), Fold(np.array([2, 7]), np.ones(2, dtype=int)), sample_of)
    assert found.elpd == pytest.approx(
        stats.norm.logpdf(D["y"][[2, 7]], means[[122, 127]], sds[[122, 127]]), abs=0.06
    )


def test_a_new_row_is_exact_unless_it_has_a_standard_error():
    fit = fit_of("measured")
    exact, noisy = (
        predictions(fit, PredictionRequest(rows=[row])).predictions[0]
        for row in ({"x": 2}, {"x": 2, "se": 3})
    )
    intercept = fit.values["b_Intercept"]
    assert exact.estimate == pytest.approx(intercept.mean() + 2 * SLOPE)
    assert noisy.est_error == pytest.approx(np.hypot(intercept.std(), 3 * SLOPE), rel=0.05)


def test_predictions_are_of_true_values_and_residuals_of_measurements():
    fit = fit_of("response")
    spread = np.hypot(fit.values["Intercept"].std(), SIGMA)
    predicted = predictions(fit, PredictionRequest(kind="predictive")).predictions
    assert [each.est_error for each in predicted] == pytest.approx([spread] * 60, rel=0.05)
    found, known = residuals(fit, ResidualsRequest()).residuals, ~np.isnan(D["ym"])
    assert [each.est_error for each in found] == pytest.approx(np.hypot(spread, D["se"][known]), rel=0.05)
    assert loo(fit, CriterionRequest()).observations == 51


@pytest.mark.parametrize(
    ("name", "x", "error"), [("missing", "xm", 0), ("measured", "x", np.mean(D["se"] ** 2))]
)
def test_a_simulated_response_follows_the_simulated_predictor(name, x, error):
    made = simulated_columns(fit_of(name), SimulationRequest(count=400, group_effects="new"), None)
    covariance = np.cov(made[x].values, made["y"].values)
    assert covariance[0] == pytest.approx([1 + error, SLOPE], abs=0.04)


def test_a_response_is_predicted_only_within_its_subset():
    found = predictions(fit_of("subsets"), PredictionRequest()).predictions
    assert [each.row for each in found if each.response == "y"] == list(range(26, 61))
    assert [each.row for each in found if each.response == "x"] == list(range(1, 41))


def test_marginal_likelihoods_with_and_without_measurements_are_not_compared():
    plan, frame = planned(DATA, "y ~ 1")
    fits = {"plain": Fit(plan, DATA, sample_of(plan, frame, chains=1)), "measured": fit_of("measured")}
    with pytest.raises(InputError, match="different variables or groups in me"):
        bayes_factors(list(fits), fits.get)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "words"),
    [("missing predictor", "mi(xm) × f"), ("errors", "each level of g"), ("subsets", "id >= 25")],
)
def test_other_questions_have_whole_answers(name, words):
    fit = fit_of(name)
    effects = conditional_effects(fit, ConditionalEffectsRequest(points=3))
    for answer in (effects, bayes_r2(fit, R2Request()), residuals(fit, ResidualsRequest())):
        assert '"estimate":null' not in answer.model_dump_json()
    assert not any("se" in each.columns for each in effects.effects)
    assert words in " ".join(in_words(fit.plan))
    assert "slope" not in str(equations(fit.plan))
