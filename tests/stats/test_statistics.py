"""The numerics against R's posterior, loo, brms and bayestestR on the same simulated draws."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp
from scipy.stats import norm

from bayesd.stats.convergence import convergence
from bayesd.stats.elpd import pointwise_elpd, stacking_weights, total_and_error
from bayesd.stats.estimates import NOT_FINITE, Summarizing, estimates, summarize
from bayesd.stats.psis import smoothed_weights

R = json.loads((Path(__file__).parents[1] / "reference/results/statistics.json").read_text())
MU, SIGMA = np.array(R["mu"]), np.array(R["sigma"])
LOG_LIKELIHOOD = norm.logpdf(R["y"], MU[:, None], SIGMA[:, None])


@pytest.mark.parametrize("name", ["rhat", "ess_bulk", "ess_tail"])
def test_short_chains_of_odd_length_agree_with_posterior(name):
    found = convergence(np.moveaxis(np.array(R["short"]["draws"], dtype=float), 0, 2))
    assert_allclose(getattr(found, name), R["short"][name], rtol=1e-9)


def test_loo_and_waic_agree_with_loo():
    found = pointwise_elpd(LOG_LIKELIHOOD, chains=4)
    assert found.pareto_k.min() < 0.3 < 1 < found.pareto_k.max()
    assert_allclose(found.pareto_k, R["loo"]["influence_pareto_k"], atol=1e-8)
    assert_allclose(found.loo, R["loo"]["elpd_loo"], rtol=1e-9)
    assert_allclose(found.lpd - found.loo, R["loo"]["p_loo"], rtol=1e-7)
    assert_allclose(found.effective_draws, R["loo"]["n_eff"], rtol=1e-7)
    assert_allclose(np.sqrt(found.monte_carlo_variance), R["loo"]["mcse_elpd_loo"], rtol=1e-7)
    assert_allclose(found.waic, R["waic"], rtol=1e-9)
    assert_allclose(total_and_error(found.loo), R["loo"]["estimates"][0], rtol=1e-9)


def test_small_pareto_k_is_still_smoothed():
    weights, k = smoothed_weights(np.array(R["psis"]["log_ratios"])[:, None])
    assert_allclose(k, R["psis"]["k"], rtol=1e-9)
    assert_allclose(weights[:, 0], R["psis"]["weights"], rtol=1e-9)


def test_a_row_that_no_parameter_touches_is_exact():
    found = pointwise_elpd(np.full((400, 1), -1.5), chains=2)
    assert_allclose([found.loo, found.waic], -1.5)
    assert found.pareto_k[0] < 0


def test_log_likelihoods_thousands_apart_give_a_finite_flagged_estimate():
    values = -3000 * np.random.default_rng(0).exponential(size=(1000, 3))
    found = pointwise_elpd(values, chains=4)
    assert_allclose(found.loo, np.log(1000) - logsumexp(-values, axis=0))
    assert (found.pareto_k > 1).all()


def test_stacking_agrees_with_loo():
    assert_allclose(stacking_weights(np.array(R["stacking"]["elpd"])), R["stacking"]["weights"], atol=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_stacking_weights_are_optimal_however_far_apart_the_models(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([3, 200, 5000])
    elpd = rng.normal(size=(rows, 5)) * rng.choice([0.01, 1, 300]) - rng.choice([0, 0.1, 60], 5)
    elpd[:, 4] = elpd[:, 3]
    weights = stacking_weights(elpd)
    assert weights.sum() == pytest.approx(1)
    assert weights[4] == pytest.approx(weights[3], abs=1e-4)
    density = np.exp(elpd - elpd.max(axis=1, keepdims=True))
    gain_from_each_model = (density / (density @ weights)[:, None]).mean(axis=0)
    assert gain_from_each_model.max() < 1 + 1e-6


def test_summaries_agree_with_brms_and_bayestestr():
    skewed = np.exp(4 * MU)
    assert_allclose(summarize(skewed, Summarizing(probability=0.9)), R["skewed"]["mean"])
    assert_allclose(summarize(skewed, Summarizing(center="median")), R["skewed"]["median"])
    densest = Summarizing(interval="highest_density", probability=0.9)
    assert_allclose(summarize(skewed, densest)[2:], R["skewed"]["hdi"])


@pytest.mark.parametrize("how", [Summarizing(), Summarizing(center="median", interval="highest_density")])
def test_an_undefined_draw_gives_null_and_a_reason(how):
    draws = np.column_stack([MU, MU])
    draws[5, 1] = np.nan
    whole, broken = estimates(draws, how)
    assert whole["reason"] is None
    assert broken == dict.fromkeys(["estimate", "est_error", "lower", "upper"]) | {"reason": NOT_FINITE}
