"""The densities of series, against SciPy's on whole matrices, and Stan's against NumPy's."""

import numpy as np
import pytest
from scipy import signal, stats

from bayesd.data.table import table_from
from bayesd.posterior import fit as fits
from bayesd.posterior.evidence.preconditioned import total_log_likelihood
from bayesd.sampling.compression import compress
from bayesd.stats.series import Series
from tests.model.autocorrelation.examples import (
    COVARIANCES,
    MODELS,
    REGRESSIONS,
    columns,
    covariance,
    fit_near,
    plain_dpars,
    planned,
    series_in,
)
from tests.sampling.densities import assert_stan_is_numpy, density_gaps


def pointwise(fit):
    return np.hstack([block.log_likelihood() for block in fit.blocks()])


def joint_density(fit, draw, rows, whole):
    if not len(rows):
        return 0
    y, mu = fit.frame.observed[0].y[rows], plain_dpars(fit, fit.frame, draw)[0][rows]
    if "nu" in fit.values:
        return stats.multivariate_t(mu, whole[np.ix_(rows, rows)], fit.values["nu"][draw]).logpdf(y)
    return stats.multivariate_normal(mu, whole[np.ix_(rows, rows)]).logpdf(y)


@pytest.mark.parametrize("name", MODELS)
def test_stan_has_numpys_density(name):
    assert_stan_is_numpy(*planned(MODELS[name]))


@pytest.mark.parametrize("name", COVARIANCES)
def test_a_row_is_scored_given_all_the_others(name):
    fit = fit_near(MODELS[name], draws=2)
    whole, expected, total = covariance(fit, 1), np.empty(fit.frame.size), 0
    for rows in series_in(fit.table, *fit.plan.autocorrelations):
        total += (joint := joint_density(fit, 1, rows, whole))
        expected[rows] = [joint - joint_density(fit, 1, rows[rows != row], whole) for row in rows]
    np.testing.assert_allclose(pointwise(fit)[1], expected, atol=1e-8)
    assert total_log_likelihood(fit, fit.frame)[1] == pytest.approx(total)


@pytest.mark.parametrize("name", REGRESSIONS)
def test_without_cov_a_row_is_scored_given_the_past(name):
    fit = fit_near(MODELS[name], draws=2)
    (term,), (mu, sigma) = fit.plan.autocorrelations, plain_dpars(fit, fit.frame, 1)
    ar, ma = ([fit.values[each][1] for each in names] for names in (term.ar, term.ma))
    innovations = fit.frame.observed[0].y - mu
    for rows in series_in(fit.table, term):
        innovations[rows] = signal.lfilter(np.r_[1, np.negative(ar)], [1, *ma], innovations[rows])
    noise = stats.t(fit.values["nu"][1], 0, sigma) if "nu" in fit.values else stats.norm(0, sigma)
    np.testing.assert_allclose(pointwise(fit)[1], noise.logpdf(innovations), atol=1e-9)


@pytest.mark.parametrize("name", ["ar", "arma", "ar with cov", "ma with cov", "arma with cov", "two kinds"])
def test_the_size_of_blocks_changes_nothing(name, monkeypatch):
    data = columns((150, 3, 40))
    order = np.lexsort((data["t"], data["g"]))
    fit = fit_near(MODELS[name], table_from(data).take(order))
    whole, total = pointwise(fit), total_log_likelihood(fit, fit.frame)
    monkeypatch.setattr(fits, "_CELLS_IN_SERIES", 17 * fit.size)
    monkeypatch.setattr("bayesd.model.autocorrelation.residuals._CELLS_AT_ONCE", 400)
    np.testing.assert_allclose(pointwise(fit), whole, atol=1e-9)
    np.testing.assert_allclose(total_log_likelihood(fit, fit.frame), total)


@pytest.mark.parametrize("name", ["arma with cov", "cosy", "unstr", "fcor"])
def test_rows_that_are_taken_out_are_integrated_out(name):
    fit = fit_near(MODELS[name], draws=2)
    kept, whole = np.flatnonzero(np.arange(fit.frame.size) % 3), covariance(fit, 1)
    series = series_in(fit.table, *fit.plan.autocorrelations)
    expected = sum(joint_density(fit, 1, np.intersect1d(rows, kept), whole) for rows in series)
    assert total_log_likelihood(fit, fit.frame.take(kept))[1] == pytest.approx(expected)
    assert_stan_is_numpy(fit.plan, fit.frame.take(kept))


@pytest.mark.parametrize("terms", ["ar(t, g, p = 3)", "offset(z) + ar(t, g) + (x | g)"])
def test_a_long_autoregression_is_rotated_into_few_rows(terms):
    plan, frame = planned(
        {"formula": f"y | weights(s + 1) ~ x + {terms}"}, table_from(columns((300, 2, 200)))
    )
    assert compress(plan, frame).size < 60
    np.testing.assert_allclose(density_gaps(plan, frame), 0, atol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_deconvolving_undoes_a_filter(seed):
    rng = np.random.default_rng(seed)
    lengths, weights = rng.integers(1, 70, 4), np.poly(rng.uniform(-1, 1, seed + 1))[None, 1:]
    series = Series.of(np.repeat(np.arange(4), lengths), np.arange(lengths.sum()))
    values = rng.normal(size=(1, lengths.sum()))
    parts = np.split(values[0], series.starts[1:])
    expected = np.concatenate([signal.lfilter([1], np.r_[1, weights[0]], each) for each in parts])
    np.testing.assert_allclose(series.deconvolved(values, weights)[0], expected, rtol=1e-6, atol=1e-8)
