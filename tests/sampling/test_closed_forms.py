"""Draws against posteriors that are known exactly."""

from functools import partial

import numpy as np
import pytest
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.stats.convergence import convergence
from tests.fitting import planned, sample_of
from tests.sampling.models import prior

LEVELS = np.array([0.025, 0.25, 0.5, 0.75, 0.975])


def draws_of(columns, formula, **spec):
    sample = sample_of(*planned(table_from(columns), formula, **spec), draws=2500)
    assert sample.diagnostics.ok, sample.diagnostics.problems
    return sample.draws


def assert_follows(draws, cdf):
    """The share of draws below five exact quantiles, each within four Monte Carlo errors."""
    below = (cdf(draws)[:, :, None] < LEVELS).astype(float)
    errors = np.sqrt(LEVELS * (1 - LEVELS) / convergence(below).ess_bulk)
    np.testing.assert_array_less(np.abs(below.mean(axis=(0, 1)) - LEVELS), 4 * errors)


def cdf_on(grid, density):
    mass = np.r_[0, np.cumsum((density[1:] + density[:-1]) * np.diff(grid))]
    return lambda x: np.interp(x, grid, mass / mass[-1])


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-7), (0, 1e8)])
def test_a_line_under_flat_priors_has_student_coefficients_on_any_scale(shift, unit):
    rng = np.random.default_rng(3)
    x = rng.normal(50, 10, 12)
    y = 2 + 0.3 * x + rng.normal(size=12)
    flat = [prior("flat", each) for each in ("Intercept", "sigma")]
    found = draws_of({"x": x / unit, "y": shift + unit * y}, "y ~ x", priors=flat).parameters
    line, freedom = stats.linregress(x, y), 12 - 3
    squares = np.sum((y - line.intercept - line.slope * x) ** 2)
    widen = np.sqrt(10 / freedom)
    assert_follows(found["b_x"] / unit**2, stats.t(freedom, line.slope, line.stderr * widen).cdf)
    intercept = stats.t(freedom, line.intercept, line.intercept_stderr * widen)
    assert_follows((found["b_Intercept"] - shift) / unit, intercept.cdf)
    assert_follows((found["sigma"] / unit) ** 2, stats.invgamma(freedom / 2, scale=squares / 2).cdf)


def test_a_logistic_prior_makes_a_binomial_chance_beta():
    columns = {"hits": [0, 1, 0], "tries": [4, 6, 5]}
    priors = [prior("logistic(0, 1)", "Intercept")]
    found = draws_of(columns, "hits | trials(tries) ~ 1", family="binomial", priors=priors).parameters
    assert_follows(special.expit(found["b_Intercept"]), stats.beta(2, 15).cdf)


def test_a_flat_prior_makes_a_poisson_rate_gamma():
    columns = {"count": [2, 0, 1, 3], "hours": [1.0, 2.0, 0.5, 4.0]}
    priors = [prior("flat", "Intercept")]
    found = draws_of(columns, "count ~ offset(log(hours))", family="poisson", priors=priors).parameters
    assert_follows(np.exp(found["b_Intercept"]), stats.gamma(6, scale=1 / 7.5).cdf)


@pytest.mark.parametrize(("groups", "true_sd"), [(3, 1.0), (8, 0.0), (40, 3.0)])
def test_group_intercepts_match_quadrature(groups, true_sd):
    rng = np.random.default_rng(groups)
    counts = rng.integers(1, 9, groups)
    group = np.repeat(np.arange(groups), counts)
    y = rng.normal(0, true_sd, groups)[group] + rng.normal(size=len(group))
    priors = [
        prior("normal(0, 5)", "Intercept"),
        prior("exponential(0.5)", "sd"),
        prior("constant(1)", "sigma"),
    ]
    draws = draws_of({"y": y, "g": group}, "y ~ (1 | g)", priors=priors)

    sd = np.linspace(0, 40, 8001)
    means = np.bincount(group, y) / counts
    variances = sd[:, None] ** 2 + 1 / counts
    precision = np.sum(1 / variances, axis=1) + 1 / 25
    center = np.sum(means / variances, axis=1) / precision
    misfit = np.sum(means**2 / variances + np.log(variances), axis=1) - center**2 * precision
    density = np.exp(-(misfit - misfit.min() + np.log(precision) + sd) / 2)
    assert_follows(draws.parameters["sd_g__Intercept"], cdf_on(sd, density))

    def mixture(location, variance):
        middles = slice(5, None, 10)
        weights, scale = density[middles] / density[middles].sum(), np.sqrt(variance[middles])
        return lambda x: special.ndtr((x[..., None] - location[middles]) / scale) @ weights

    assert_follows(draws.parameters["b_Intercept"], mixture(center, 1 / precision))
    shrink = sd**2 / variances[:, 0]
    first = mixture(shrink * (means[0] - center), shrink / counts[0] + shrink**2 / precision)
    assert_follows(draws.group_effects[0][:, :, 0, 0], first)


def test_shrunk_coefficients_match_importance_sampling_of_their_scales():
    """With orthogonal columns and a known sigma, each coefficient is normal given its SD."""
    rng = np.random.default_rng(6)
    x = 10 * np.linalg.qr(np.c_[np.ones(100), rng.normal(size=(100, 3))]).Q[:, 1:]
    y = x @ [1, 0.2, 0] + rng.normal(size=100)
    priors = [prior("horseshoe(1, scale_global = 0.3)"), prior("constant(1)", "sigma")]
    found = draws_of({"y": y} | dict(zip("uvw", x.T, strict=True)), "y ~ u + v + w", priors=priors).parameters

    count, estimates = 400_000, x.T @ y / 100
    scales = 0.3 * rng.standard_cauchy((count, 1)) * rng.standard_cauchy((count, 3))
    variances = 1 / (scales**-2 + rng.gamma(2, 1 / 2, (count, 1)) / 2**2)
    weights = stats.norm.pdf(estimates, 0, np.sqrt(variances + 0.01)).prod(axis=1)
    kept = variances / (variances + 0.01)
    for name, b in zip("uvw", rng.normal(kept * estimates, np.sqrt(kept / 100)).T, strict=True):
        order = np.argsort(b)
        cdf = partial(np.interp, xp=b[order], fp=np.cumsum(weights[order]) / weights.sum())
        assert_follows(found[f"b_{name}"], cdf)


def test_the_prior_alone_gives_the_prior():
    rng = np.random.default_rng(4)
    columns = {
        "y": rng.normal(size=40),
        "x": rng.normal(3, 1, 40),
        "w": rng.normal(size=40),
        "g": np.arange(40) % 4,
    }
    priors = [
        prior("normal(1, 2)", lb=0),
        prior("normal(300, 0.1)", "Intercept"),
        prior("gamma(2, 3)", "sd"),
        prior("lkj(2)", "cor"),
    ]
    found = draws_of(columns, "y ~ x + (x + w | g)", priors=priors, prior_only=True).parameters
    assert_follows(found["b_x"], stats.truncnorm(-0.5, np.inf, 1, 2).cdf)
    assert_follows(found["Intercept"], stats.norm(300, 0.1).cdf)
    assert_follows(found["sigma"], lambda x: 2 * stats.t(3, 0, 2.5).cdf(x) - 1)
    assert_follows(found["sd_g__w"], stats.gamma(2, scale=1 / 3).cdf)
    for pair in ("Intercept__x", "Intercept__w", "x__w"):
        assert_follows(found[f"cor_g__{pair}"], stats.beta(2.5, 2.5, -1, 2).cdf)
