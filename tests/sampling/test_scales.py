"""Weights, responses, predictors and constants of any size, on simulated data, against least squares."""

import numpy as np
import pytest
from scipy import optimize

from bayesd.data.table import table_from
from bayesd.sampling.approximation.preconditioning import precondition_modes
from tests.fitting import planned, sample_of
from tests.sampling.models import prior

ROWS = 120
FLAT = [prior("flat", "Intercept"), prior("flat", "sigma")]


def slope_of(columns, y, weights, sigma=None):
    """The last column's coefficient and standard error, where a row of weight w counts as w rows."""
    design = np.column_stack(columns) * np.sqrt(weights)[:, None]
    fitted, (squares,), *_ = np.linalg.lstsq(design, y * np.sqrt(weights))
    sigma = sigma or np.sqrt(squares / weights.sum())
    return fitted[-1], sigma * np.sqrt(np.linalg.inv(design.T @ design)[-1, -1])


def case(kind, seed):
    """A model in units from 1e-8 to 1e8, and the estimate and error of its parameter `b_x`."""
    rng = np.random.default_rng(seed)
    y_unit, x_unit, other = 10 ** rng.uniform(-8, 8, 3)
    x, z, group = rng.uniform(1, 10, ROWS), rng.normal(size=ROWS), np.arange(ROWS) % 8
    y, weights = 3 + 0.4 * x + rng.normal(size=ROWS), rng.uniform(0.5, 2, ROWS)
    columns, formula, spec, sigma, known = [np.ones(ROWS), x], "x", {"priors": FLAT}, None, 0
    if kind in ("weights", "groups", "predicted sigma"):
        weights *= 10 ** rng.uniform(2, 8)
    if kind == "groups":
        y += rng.normal(size=8)[group]
        columns, formula = [np.eye(8)[group], x], "x + (1 | g)"
    elif kind == "predicted sigma":
        spec = {"formulas": ["sigma ~ 1"]}
    elif kind == "uneven weights":
        weights = 10 ** rng.uniform(-8, 8, ROWS)
    elif kind in ("constant sigma", "small weights"):
        sigma, weights = (
            (other, weights) if kind == "constant sigma" else (1, weights * min(other, 1 / other))
        )
        spec = {"priors": [FLAT[0], prior(f"constant({sigma * y_unit:.17g})", "sigma")]}
    elif kind == "constant coefficient":
        formula, known = "x + z", other * z
        spec = {"priors": [*FLAT, prior(f"constant({other * y_unit:.17g})", coef="z")]}
    elif kind == "offset":
        formula, known = "x + offset(known)", other * z
    table = {"y": y * y_unit, "x": x * x_unit, "z": z, "g": group, "w": weights, "known": other * z * y_unit}
    expected = np.array(slope_of(columns, y - known, weights, sigma)) * y_unit / x_unit
    return planned(table_from(table), f"y | weights(w) ~ {formula}", **spec), *expected


KINDS = [
    "weights",
    "uneven weights",
    "small weights",
    "groups",
    "predicted sigma",
    "constant sigma",
    "constant coefficient",
    "offset",
]


def assert_draws(sample, name, estimate, error):
    assert sample.diagnostics.ok, sample.diagnostics.problems
    draws = (sample.draws.parameters[name] - estimate) / error
    assert abs(draws.mean()) < 0.1
    assert draws.std() == pytest.approx(1, abs=0.1)


def assert_mode(model, name, estimate, error):
    (mode,), _ = precondition_modes(*model)
    assert abs(mode.values[name] - estimate) < error / 2
    assert mode.spreads[mode.transport.scalars.coordinate_of[name]] == pytest.approx(error, rel=0.15, abs=0)


@pytest.mark.parametrize("weight", [500, 13_000])
def test_large_weights_give_least_squares_at_the_first_attempt(weight):
    row = np.arange(60)
    x, weights = row % 10, np.full(60, weight)
    y = 0.38 * x + (row * 37 % 11 - 5) / 10
    sample = sample_of(*planned(table_from({"x": x, "y": y, "w": weights}), "y | weights(w) ~ x"))
    assert_draws(sample, "b_x", *slope_of([np.ones(60), x], y, weights))
    assert len(sample.attempts) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_the_search_ends_at_least_squares_on_any_scale(kind):
    for seed in range(10):
        model, *expected = case(kind, seed)
        assert_mode(model, "b_x", *expected)


@pytest.mark.parametrize("kind", KINDS)
def test_the_draws_are_about_least_squares_on_any_scale(kind):
    model, *expected = case(kind, 3)
    assert_draws(sample_of(*model), "b_x", *expected)


@pytest.mark.parametrize("seed", range(6))
def test_a_curve_under_flat_priors_is_found_on_any_scale(seed):
    rng = np.random.default_rng(seed)
    y_unit, x_unit = 10 ** rng.uniform(-8, 8, 2)
    x = rng.uniform(0, 10, ROWS)
    y = 2 + 6 * np.exp(-x / 3) + rng.normal(0, 0.1, ROWS)
    fitted, covariance = optimize.curve_fit(lambda x, a, b, k: a + b * np.exp(-k * x), x, y, [2, 6, 0.3])
    table = table_from({"y": y * y_unit, "x": x * x_unit})
    model = planned(table, "y ~ a + b * exp(-k * x)", nonlinear=True, formulas=["a + b + k ~ 1"])
    assert_mode(model, "b_k_Intercept", fitted[2] / x_unit, np.sqrt(covariance[2, 2]) / x_unit)


@pytest.mark.parametrize("rate", [1e4, 1e6, 1e9])
def test_large_counts_give_the_ratio_of_their_sums(rate):
    x = np.arange(ROWS) % 2
    y = np.random.default_rng(0).poisson(rate * (1 + x / 2))
    low, high = np.bincount(x, y)
    model = planned(table_from({"y": y, "x": x}), "y ~ x", family="poisson")
    assert_mode(model, "b_x", np.log(high / low), np.sqrt(1 / low + 1 / high))
