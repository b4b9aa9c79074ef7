"""Predictions and simulations of series, against conditional normal and Student distributions."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.model.model_matrices import frame_for
from bayesd.posterior.checks.simulation import SimulationRequest, simulations
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.model.autocorrelation.examples import (
    COLUMNS,
    COVARIANCES,
    DATA,
    MODELS,
    covariance,
    fit_near,
    plain_dpars,
    series_in,
)

DRAWS = 20_000


def repeated(fit, count=DRAWS):
    """Under its first draw alone."""
    return fit.taking(np.zeros(count, dtype=np.int64))


def drawn(fit, kind, rows=None):
    """(draws, rows)."""
    answer = predictions(fit, PredictionRequest(kind=kind, include_draws=True), rows and table_from(rows))
    return np.array([each.draws for each in answer.predictions]).T


def one_series(name, times):
    """New rows, the last two of which have no response. They are given from the last to the first."""
    size = len(times)
    rows = {"g": [name] * size, "t": times, "x": np.linspace(-1, 1, size).tolist(), "s": [0.5] * size}
    rows |= {"y": [*np.linspace(4, 2, size - 2).tolist(), None, None], "item": [1] * size}
    return {column: values[::-1] for column, values in rows.items()}


def assert_moments(draws, mean, whole):
    spreads = np.sqrt(np.diag(whole))
    np.testing.assert_allclose((draws.mean(axis=0) - mean) / spreads, 0, atol=0.04)
    np.testing.assert_allclose((np.cov(draws.T) - whole) / np.outer(spreads, spreads), 0, atol=0.08)


@pytest.mark.parametrize("name", ["ar with cov", "arma with cov", "cosy with se", "unstr", "fcor"])
def test_new_responses_have_the_covariance_of_the_model(name):
    priors = [{"prior": "constant(12)", "class": "nu"}] * ("family" in MODELS[name])
    fit = fit_near(MODELS[name] | {"priors": priors})
    (block,) = repeated(fit).blocks()
    whole = covariance(fit, 0) * (1.2 if priors else 1)
    assert_moments(block.simulate(np.random.default_rng(0))[0], plain_dpars(fit, fit.frame, 0)[0], whole)


@pytest.mark.parametrize("name", [name for name in COVARIANCES if name != "fcor"])
def test_rows_without_a_response_are_predicted_from_those_with_one(name):
    priors = [{"prior": "constant(12)", "class": "nu"}] * ("family" in MODELS[name])
    fit, rows = fit_near(MODELS[name] | {"priors": priors}), one_series("g0", [1, 2, 3, 4])
    table = table_from(rows)
    frame = frame_for(fit.plan, table)
    mu, whole = plain_dpars(fit, frame, 0)[0], covariance(fit, 0, table, frame)
    gap = rows["y"][2:] - mu[2:]
    slopes = np.linalg.solve(whole[2:, 2:], whole[2:, :2])
    mean, left = mu[:2] + gap @ slopes, whole[:2, :2] - whole[:2, 2:] @ slopes
    np.testing.assert_allclose(drawn(fit, "expected", rows)[0], [*mean, *mu[2:]], atol=1e-8)
    if priors:
        left *= (12 + gap @ np.linalg.solve(whole[2:, 2:], gap)) / 12
    assert_moments(drawn(repeated(fit), "predictive", rows)[:, :2], mean, left)


def test_a_forecast_without_cov_carries_its_own_innovations():
    fit, rows = fit_near({"formula": "y ~ x + arma(t, g)"}), one_series("new", [1, 2, 3, 4])
    ar, ma, sigma = (fit.values[name][0] for name in ("ar[1]", "ma[1]", "sigma"))
    mu = plain_dpars(fit, frame_for(fit.plan, table_from(rows)), 0)[0][::-1]
    first, second = rows["y"][:1:-1] - mu[:2]
    third = (ar + ma) * (second - ma * first)
    mean = mu + np.array([0, (ar + ma) * first, third, (ar + ma) * (third - ma * (second - ma * first))])
    np.testing.assert_allclose(drawn(fit, "expected", rows)[0, ::-1], mean)
    whole = sigma**2 * np.array([[1, ar + ma], [ar + ma, 1 + (ar + ma) ** 2]])
    assert_moments(drawn(repeated(fit), "predictive", rows)[:, 1::-1], mean[2:], whole)


@pytest.mark.parametrize("name", ["ar", "arma", "ar with cov", "cosy with se", "two responses"])
def test_later_rows_continue_a_series_of_the_fit(name):
    fit = fit_near(MODELS[name])
    future = {"g": ["g2", "g0", "g2"], "t": [12, 10, 11], "x": [0, 1, 2], "s": [1, 1, 1], "item": [1, 2, 3]}
    whole = {column: [*COLUMNS[column], *future.get(column, [None] * 3)] for column in COLUMNS}
    ahead = drawn(fit, "expected", future)
    np.testing.assert_allclose(ahead, drawn(fit, "expected", whole)[:, -ahead.shape[1] :])
    assert not np.allclose(ahead, drawn(fit, "expected", future | {"t": [2, 0, 1]}))
    assert np.isfinite(drawn(fit, "predictive", future)).all()


def test_a_grid_leaves_the_series_out_and_says_so():
    fit = fit_near(MODELS["arma"])
    answer = predictions(fit, PredictionRequest(kind="predictive", grid={"x": [0, 1]}, groups=False))
    assert "leaves out arma(t, g)" in answer.warnings[0]


def test_a_simulated_data_set_ignores_the_real_responses():
    fit = fit_near({"formula": "y ~ x + ar(t, g)"})
    answer = simulations(repeated(fit, 2), SimulationRequest(count=400), None)
    residuals = (
        np.reshape([each.value for each in answer.results], (400, -1)) - plain_dpars(fit, fit.frame, 0)[0]
    )
    pairs = np.hstack([[rows[:-1], rows[1:]] for rows in series_in(DATA, *fit.plan.autocorrelations)])
    innovations = residuals[:, pairs[1]] - fit.values["ar[1]"][0] * residuals[:, pairs[0]]
    assert innovations.std() == pytest.approx(fit.values["sigma"][0], rel=0.03)


@pytest.mark.parametrize(
    ("name", "rows", "code"),
    [
        ("unstr", one_series("g0", [1, 2, 3, 7]), "new_time"),
        ("ar", one_series("g0", [1, 2, 2, 3]), "repeated_time"),
        ("ar", {"x": [1], "g": ["g0"]}, "missing_column"),
        ("fcor", {"x": [1]}, "unknown_covariance"),
    ],
)
def test_rows_that_make_no_series_are_refused(name, rows, code):
    with pytest.raises(InputError) as raised:
        drawn(fit_near(MODELS[name]), "predictive", rows)
    assert raised.value.code == code
