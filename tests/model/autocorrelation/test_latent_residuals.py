"""Latent residuals: their prior, their place among the draws, and their values in other rows."""

import numpy as np
import pytest
from scipy import linalg, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.prior_draws import fresh_effects
from bayesd.sampling.approximation.density import as_draws
from bayesd.sampling.approximation.preconditioning import precondition
from tests.model.autocorrelation.examples import columns, fit_near, planned, series_in
from tests.model.autocorrelation.test_predictions import assert_moments, drawn, repeated
from tests.sampling.densities import assert_stan_is_numpy

LONG = table_from(columns((45, 3, 22)))
TERMS = ["ar(t, g)", "ar(t, g, cov = TRUE)", "arma(t, g, cov = TRUE)", "cosy(t, g)"]


def model(term):
    return {"formula": f"k ~ 0 + {term}", "family": "poisson"}


def covariance(term, values, size):
    ar, ma, sd = (values.get(name, [0])[0] for name in ("ar[1]", "ma[1]", "sderr"))
    if "cosy" in term:
        return sd**2 * np.where(np.eye(size), 1, values["cosy"][0])
    weights = np.r_[1, (ar + ma) * ar ** np.arange(3000)] if "cov" in term else np.r_[1, ar, np.zeros(size)]
    if "cov" not in term:  # it starts from nothing
        root = np.tril(linalg.toeplitz(weights[:size]))
        return sd**2 * root @ root.T
    return sd**2 * linalg.toeplitz([weights[lag:] @ weights[: len(weights) - lag] for lag in range(size)])


@pytest.mark.parametrize("term", TERMS)
def test_the_prior_of_a_long_series_is_that_of_the_whole(term):
    plan, frame = planned(model(term), LONG)
    assert_stan_is_numpy(plan, frame)
    transport, lengths = precondition(plan, frame)[0], plan.groups[0].series.series.lengths
    z = np.random.default_rng(0).normal(0, 0.5, transport.size)
    moved = transport.forward(np.vstack([z, z + 1e-6 * np.eye(len(z))]))
    np.testing.assert_allclose(transport.backward(as_draws(moved))[0], z, atol=1e-8)
    sampled = np.column_stack([*moved.parameters.values(), moved.group_effects[0].reshape(len(z) + 1, -1)])
    residuals = np.split(moved.group_effects[0][0].ravel(), np.cumsum(lengths)[:-1])
    prior = sum(
        stats.multivariate_normal(cov=covariance(term, moved.parameters, len(each))).logpdf(each)
        for each in residuals
    )
    jacobian = np.linalg.slogdet((sampled[1:] - sampled[0]) / 1e-6).logabsdet
    assert moved.log_jacobian[0] == pytest.approx(prior + jacobian, abs=1e-3)


@pytest.mark.parametrize("term", TERMS)
def test_other_rows_have_residuals_given_the_fitted_ones(term):
    fit = fit_near(model(term), LONG)
    (group,), first = fit.plan.groups, series_in(LONG, *fit.plan.latent_autocorrelations)[0]
    err = fit.effects[0].reshape(-1, fit.size)[group.series.used, 0]
    np.testing.assert_allclose(drawn(fit, "linear")[0, first], err[:45])

    rows = {"g": ["g0", "new", "g0", "new", "g0"], "t": [47, 1, 46, 2, 45]}
    found, whole = drawn(repeated(fit, 12_000), "linear", rows), covariance(term, fit.values, 47)
    slopes = np.linalg.solve(whole[:45, :45], whole[:45, 45:])
    np.testing.assert_allclose(found[:, 4], err[44])
    assert_moments(found[:, [2, 0]], err[:45] @ slopes, whole[45:, 45:] - whole[45:, :45] @ slopes)
    assert_moments(found[:, [1, 3]], 0, whole[:2, :2])

    fresh = fresh_effects(fit.plan, group, repeated(fit, 12_000).values, 0)[0].reshape(12_000, -1)
    assert_moments(fresh[:, 13:17], 0, whole[13:17, 13:17])


def test_a_grid_holds_them_at_zero_and_says_so():
    fit = fit_near({"formula": "k ~ x + ar(t, g)", "family": "poisson"})
    answer = predictions(fit, PredictionRequest(grid={"x": [0]}))
    assert answer.predictions[0].estimate == pytest.approx(np.exp(fit.values["b_Intercept"]).mean())
    assert answer.warnings == ("The latent residuals of ar(t, g) are held at zero.",)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(InputError, match="a time that its series skips"):
        drawn(fit_near(model("ar(t, g)")), "linear", {"g": ["g0"], "t": [1.5]})
    with pytest.raises(InputError, match="the limit is 100 rows"):
        planned(model("cosy(t, g)"), table_from(columns((101,))))
    with pytest.raises(InputError, match="needs cov = TRUE"):
        planned(model("ma(t, g)"))
