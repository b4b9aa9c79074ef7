"""Posteriors with several modes, on simulated data, against quadrature."""

import numpy as np
import pytest
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.sampling.approximation.preconditioning import precondition_modes
from tests.fitting import planned, sample_of
from tests.sampling.models import prior

ROW = np.arange(100)
X, WOBBLE = ROW / 10, (ROW * 37 % 11 - 5) / 10


def bump(at):
    return np.exp(-2 * (X - at) ** 2)


def nonlinear(columns, formula, formulas=None, **priors):
    return planned(
        table_from(columns),
        formula,
        nonlinear=True,
        formulas=formulas or [f"{name} ~ 1" for name in priors],
        priors=[prior(text, nlpar=name) for name, text in priors.items()] + [prior("flat", "sigma")],
    )


def peak_model(y):
    return nonlinear({"x": X, "y": y}, "y ~ h * exp(-2 * (x - m)^2)", h="normal(4, 2)", m="normal(5, 3)")


def log_fit(y, mean):
    """A gaussian likelihood with a flat sigma integrated out. Rows are on the last axis."""
    return -(len(y) - 1) / 2 * np.log(((y - mean) ** 2).sum(axis=-1))


def peak_posterior(y):
    h, m = np.linspace(1, 8, 71)[:, None], np.linspace(0, 10, 1001)
    fit = log_fit(y, h[..., None] * bump(m[:, None]))
    return m, special.softmax(fit + stats.norm(4, 2).logpdf(h) + stats.norm(5, 3).logpdf(m)).sum(axis=0)


def assert_follows(sample, name, grid, mass):
    """The distribution function is within four of its greatest Monte Carlo errors."""
    assert sample.diagnostics.ok, sample.diagnostics.problems
    draws = np.sort(sample.draws.parameters[name], axis=None)
    below = np.searchsorted(draws, (grid[1:] + grid[:-1]) / 2) / len(draws)
    assert np.abs(below - np.cumsum(mass)[:-1]).max() < 2 / np.sqrt(sample.mixing[name].ess_bulk)


def test_the_higher_of_two_peaks_is_found_though_the_prior_is_nearer_the_other():
    y = 5 * bump(8) + 3 * bump(4) + WOBBLE / 2
    sample = sample_of(*peak_model(y))
    assert_follows(sample, "b_m_Intercept", *peak_posterior(y))
    assert sample.draws.parameters["b_m_Intercept"].mean() == pytest.approx(8, abs=0.01)
    assert not sample.diagnostics.modes


def test_rival_peaks_are_sampled_in_their_shares():
    y = 4.05 * bump(8) + 4 * bump(4) + WOBBLE / 2
    sample, (m, mass) = sample_of(*peak_model(y)), peak_posterior(y)
    assert_follows(sample, "b_m_Intercept", m, mass)
    shares = {round(each.parameters["b_m_Intercept"]): each.share for each in sample.diagnostics.modes}
    assert shares == pytest.approx({4: mass[m < 6].sum(), 8: mass[m >= 6].sum()}, abs=0.01)
    assert min(shares.values()) > 0.1


def test_both_signs_of_a_squared_parameter_are_sampled():
    y, a = 0.4 * X + WOBBLE, np.linspace(-1, 1, 4001)
    mass = special.softmax(log_fit(y, a[:, None] ** 2 * X) + stats.norm(0.5, 1).logpdf(a))
    sample = sample_of(*nonlinear({"x": X, "y": y}, "y ~ a^2 * x", a="normal(0.5, 1)"))
    assert_follows(sample, "b_a_Intercept", a, mass)


@pytest.mark.parametrize("seed", range(6))
def test_a_frequency_is_found_among_its_side_lobes(seed):
    rng = np.random.default_rng(seed)
    x, frequency = rng.uniform(0, 60, 300), rng.uniform(0.5, 9.5)
    columns = {"x": x, "y": np.sin(frequency * x + rng.uniform(0, 6)) + rng.normal(0, 0.5, 300)}
    priors = {"a": "normal(0, 1)", "b": "normal(0, 1)", "w": "uniform(0, 10)"}
    (mode,), _ = precondition_modes(*nonlinear(columns, "y ~ a * sin(w * x) + b * cos(w * x)", **priors))
    assert mode.values["b_w_Intercept"] == pytest.approx(frequency, abs=0.01)


def test_too_many_modes_fail_the_verdict_and_are_named():
    columns = {"x": X, "y": np.sin(X + 1) + WOBBLE}
    verdict = sample_of(*nonlinear(columns, "y ~ sin(x + phase)", phase="normal(0, 40)")).diagnostics
    assert not verdict.ok
    assert verdict.problems[0].code == "modes"
    assert "b_phase_Intercept = -5.2" in verdict.problems[0].message
    turns = np.array([each.parameters["b_phase_Intercept"] - 1 for each in verdict.modes]) / (2 * np.pi)
    np.testing.assert_allclose(turns, turns.round(), atol=0.01)


@pytest.mark.parametrize(("mean", "spread", "rivals"), [(300, 1, False), (100, 18, True)])
def test_a_prior_far_from_the_data_is_weighed_against_a_larger_sigma(mean, spread, rivals):
    y, at = mean + WOBBLE[:20] * spread, np.linspace(-60, 320, 19001)
    mass = special.softmax(log_fit(y, at[:, None]) + stats.norm(0, 10).logpdf(at))
    priors = [prior("normal(0, 10)", "Intercept"), prior("flat", "sigma")]
    sample = sample_of(*planned(table_from({"y": y}), "y ~ 1", priors=priors))
    assert_follows(sample, "Intercept", at, mass)
    assert len(sample.diagnostics.modes) == 2 * rivals


def test_a_prior_far_from_the_data_is_weighed_against_a_larger_sd():
    means, sd = 300 + 10 * WOBBLE[:10], np.linspace(0.25, 2000, 4000)
    at, variance = np.linspace(-60, 320, 761)[:, None], sd**2 + 1 / 10
    fit = -5 * np.log(variance) - ((means - at) ** 2).sum(axis=1, keepdims=True) / (2 * variance)
    mass = special.softmax(fit + stats.norm(0, 10).logpdf(at) + stats.t(3, 0, 5).logpdf(sd)).sum(axis=1)
    priors = [
        prior("normal(0, 10)", "Intercept"),
        prior("student_t(3, 0, 5)", "sd"),
        prior("constant(1)", "sigma"),
    ]
    model = planned(table_from({"y": means[ROW % 10], "g": ROW % 10}), "y ~ (1 | g)", priors=priors)
    assert_follows(sample_of(*model), "Intercept", at[:, 0], mass)


def test_heavy_tailed_errors_give_each_cluster_its_share():
    y, at = np.where(ROW % 2, 5, -5) + WOBBLE / 5, np.linspace(-6, 6, 2401)
    mass = special.softmax(stats.cauchy(at[:, None], 0.3).logpdf(y).sum(axis=1) + stats.norm(2, 5).logpdf(at))
    spec = {"formulas": ["nu = 1", "sigma = 0.3"], "priors": [prior("normal(2, 5)", "Intercept")]}
    assert_follows(
        sample_of(*planned(table_from({"y": y}), "y ~ 1", family="student", **spec)), "Intercept", at, mass
    )


def test_heavy_tailed_errors_find_the_line_that_distant_outliers_hide():
    columns = {"x": X + 20 * (ROW >= 80), "y": X * (ROW < 80) + WOBBLE / 3}
    (mode,), _ = precondition_modes(*planned(table_from(columns), "y ~ x", family="student"))
    assert mode.values["b_x"] == pytest.approx(1, abs=0.02)


def test_loadings_and_scores_change_sign_together():
    group = ROW // 4
    y = np.random.default_rng(1).normal(0, 2, 25)[group] + 3 * WOBBLE
    spec = {"nonlinear": True, "formulas": ["loading ~ 1", "score ~ 0 + (1 | g)", "sigma = 1"]}
    priors = [prior("normal(0.5, 2)", nlpar="loading"), prior("constant(1)", "sd", nlpar="score")]
    model = planned(table_from({"y": y, "g": group}), "y ~ loading * score", priors=priors, **spec)
    at = np.linspace(-5, 5, 1001)
    fit = stats.norm(0, np.hypot(at, 0.5)[:, None]).logpdf(y.reshape(25, 4).mean(axis=1)).sum(axis=1)
    mass = special.softmax(fit + stats.norm(0.5, 2).logpdf(at))
    assert_follows(sample_of(*model), "b_loading_Intercept", at, mass)


def peaks_by_group(curves, formulas):
    columns = {
        "g": np.repeat(np.arange(len(curves)), 100),
        "x": np.tile(X, len(curves)),
        "y": np.ravel(curves),
    }
    return nonlinear(columns, "y ~ h * exp(-2 * (x - m)^2)", formulas, h="normal(4, 2)", m="normal(5, 3)")


def test_each_group_finds_its_own_peak():
    places = np.array([1, 3, 4.5, 5, 5.2, 6, 7.5, 9])
    curves = 4 * bump(places[:, None]) + np.random.default_rng(2).normal(0, 0.3, (8, 100))
    sample = sample_of(*peaks_by_group(curves, ["h + m ~ 1 + (1 | g)"]))
    found = sample.draws.parameters["b_m_Intercept"].mean() + sample.draws.group_effects[1].mean(axis=(0, 1))
    np.testing.assert_allclose(found[:, 0], places, atol=0.07)


def test_one_groups_rival_peaks_are_both_sampled():
    """All is symmetric about 5, so the first group is on either side half the time."""
    curves = [4 * bump(3) + 4 * bump(7), *(4 * bump(at) for at in (3, 4, 5, 6, 7))]
    sample = sample_of(*peaks_by_group(curves, ["h ~ 1", "m ~ 1 + (1 | g)"]))
    first = sample.draws.parameters["b_m_Intercept"] + sample.draws.group_effects[0][:, :, 0, 0]
    assert sample.diagnostics.ok
    assert "r_g__m[0,Intercept]" in sample.diagnostics.modes[0].parameters
    assert np.mean(first > 5) == pytest.approx(0.5, abs=0.03)
