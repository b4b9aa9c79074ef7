"""Priors that hold a parameter back from simulated data, while sigma hides the misfit. Against quadrature."""

import numpy as np
import pytest
from scipy import special

from bayesd.data.table import table_from
from tests.fitting import planned, sample_of
from tests.sampling.models import prior

FLAT = [prior("flat", "Intercept"), prior("flat", "sigma")]


def assert_share_below(model, name, edge, exact):
    sample = sample_of(*model)
    assert sample.diagnostics.ok, sample.diagnostics.problems
    error = np.sqrt(exact * (1 - exact) / sample.mixing[name].ess_bulk)
    assert np.mean(sample.draws.parameters[name] < edge) == pytest.approx(exact, abs=4 * error + 0.002)


@pytest.mark.parametrize("noise", [0.01, 0.2, 2])
def test_a_steep_slope_under_a_narrow_prior(noise):
    x, b = np.linspace(-1, 1, 20), np.linspace(-5, 15, 40_001)
    y = 12 * x + noise * np.sin(np.arange(20) ** 2)
    squares = ((y - y.mean() - b[:, None] * x) ** 2).sum(axis=1)
    mass = special.softmax(-9 * np.log(squares) - b**2 / 2)
    model = planned(table_from({"x": x, "y": y}), "y ~ x", priors=[prior("normal(0, 1)"), *FLAT])
    assert_share_below(model, "b_x", 8, mass[b < 8].sum())


def large_sd_under_a_narrow_prior(true_sd, rows):
    """The model, and the exact probability that the SD is below 4."""
    rng = np.random.default_rng(0)
    y = rng.normal(0, true_sd, 10) + rng.normal(0, 5, (rows, 10))
    sigma, sd = np.geomspace(1, 2000, 1500)[:, None], np.linspace(0.01, 40, 1000)
    means, variance = y.mean(axis=0), sd**2 + sigma**2 / rows
    within = -(y.size - 11) * np.log(sigma) - ((y - means) ** 2).sum() / (2 * sigma**2)
    mass = special.softmax(within - 4.5 * np.log(variance) - 5 * means.var() / variance - sd**2 / 2).sum(
        axis=0
    )
    table = table_from({"y": y.ravel(), "g": np.arange(y.size) % 10})
    model = planned(table, "y ~ (1 | g)", priors=[prior("normal(0, 1)", "sd"), *FLAT])
    return model, mass[sd < 4].sum()


@pytest.mark.parametrize("true_sd", [200, 400])
def test_a_large_sd_under_a_narrow_prior(true_sd):
    model, exact = large_sd_under_a_narrow_prior(true_sd, 20)
    assert_share_below(model, "sd_g__Intercept", 4, exact)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_slight_mode_that_chains_soon_leave_is_sampled_or_named(seed):
    model, exact = large_sd_under_a_narrow_prior(25, 5)
    sample = sample_of(*model, seed=seed)
    share = np.mean(sample.draws.parameters["sd_g__Intercept"] < 4)
    if not sample.diagnostics.ok:
        assert [problem.code for problem in sample.diagnostics.problems] == ["modes"]
        (share,) = (mode.share for mode in sample.diagnostics.modes if mode.parameters["sd_g__Intercept"] < 4)
    assert exact / 2 < share < 2 * exact
