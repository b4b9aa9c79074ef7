"""Models that are hard to sample, against posteriors found on a grid. Each is right, or says it is not."""

from unittest import mock

import numpy as np
import pytest
from scipy import special, stats

from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.preconditioning import precondition
from tests.families.examples import planned
from tests.fitting import sample_of

X = np.linspace(-1, 1, 20)
NOISE = np.random.default_rng(31).normal(size=60)


def priors(**by_class):
    return [{"prior": prior, "class": class_} for class_, prior in by_class.items()]


def moments(log_density, **axes):
    """The mean and SD of each parameter, from evenly spaced points."""
    grid = dict(zip(axes, np.meshgrid(*axes.values(), sparse=True), strict=True))
    weights = special.softmax(log_density(**grid))
    means = {name: (weights * values).sum() for name, values in grid.items()}
    return {name: (mean, np.sqrt((weights * (grid[name] - mean) ** 2).sum())) for name, mean in means.items()}


def midpoints(low, high, count=150):
    return low + (high - low) * (np.arange(count) + 0.5) / count


def assert_posterior(found, expected):
    assert found.diagnostics.ok
    for name, (mean, sd) in expected.items():
        draws, mixing = found.draws.parameters[name], found.mixing[name]
        assert abs(draws.mean() - mean) < 4 * sd / np.sqrt(mixing.ess_bulk), name
        assert draws.std() == pytest.approx(sd, rel=4 / np.sqrt(mixing.ess_tail)), name


def test_separation_under_a_wide_prior():
    spec = {"family": "bernoulli", "priors": priors(Intercept="normal(0, 5)", b="normal(0, 50)")}

    def log_density(Intercept, b_x):
        fit = sum(special.log_expit(np.sign(x) * (Intercept + b_x * x)) for x in X)
        return fit - Intercept**2 / 50 - b_x**2 / 5000

    expected = moments(log_density, Intercept=midpoints(-20, 20), b_x=midpoints(0, 260, 400))
    assert_posterior(sample_of(*planned({"x": X, "y": X > 0}, "y ~ x", **spec)), expected)


def _one_way(y, groups):
    """The posterior of the two SDs, with a flat intercept and the group effects integrated out."""
    rows = y.reshape(-1, groups)
    within, between = ((rows - rows.mean(axis=0)) ** 2).sum(), groups * rows.mean(axis=0).var()

    def log_density(sigma, sd_g__Intercept):
        of_mean = sd_g__Intercept**2 + sigma**2 / len(rows)
        fit = -(len(y) - groups) * np.log(sigma) - within / (2 * sigma**2)
        fit = fit - (groups - 1) / 2 * np.log(of_mean) - between / (2 * of_mean)
        return fit - (sigma**2 + sd_g__Intercept**2) / 2

    spec = {"priors": priors(Intercept="flat", sd="normal(0, 1)", sigma="normal(0, 1)")}
    model = planned({"y": y, "g": np.arange(len(y)) % groups}, "y ~ 1 + (1 | g)", **spec)
    return model, moments(log_density, sigma=midpoints(0, 3, 400), sd_g__Intercept=midpoints(0, 5, 400))


def test_one_row_in_each_group():
    """Only the sum of the two variances is known, so the posterior is an arc."""
    model, expected = _one_way(NOISE, len(NOISE))
    found = sample_of(*model)
    if found.diagnostics.ok:
        assert_posterior(found, expected)
    else:
        assert found.diagnostics.problems


def test_a_failed_approximation_costs_only_speed():
    model, expected = _one_way(NOISE + np.tile(np.linspace(-1, 1, 10), 6), 10)
    with mock.patch(
        "bayesd.sampling.approximation.preconditioning.approximate", side_effect=np.linalg.LinAlgError
    ) as failing:
        assert_posterior(sample_of(*model), expected)
    assert failing.called


def test_predictors_and_response_on_wild_scales():
    """Under flat priors the coefficients are Student's t about least squares."""
    plain = np.column_stack([np.ones(60), np.random.default_rng(32).normal(size=(60, 2))])
    y = plain @ [0, 1, -1] + NOISE
    columns = {"y": 1e9 + 1e-3 * y, "huge": 1e12 + 1e9 * plain[:, 1], "tiny": 1e-9 * plain[:, 2]}
    fitted, (squares,), *_ = np.linalg.lstsq(plain, y)
    sds = np.sqrt(np.diag(np.linalg.inv(plain.T @ plain)) * squares / (60 - 3 - 3))
    expected = {
        "b_huge": 1e-12 * np.array([fitted[1], sds[1]]),
        "b_tiny": 1e6 * np.array([fitted[2], sds[2]]),
    }
    model = planned(columns, "y ~ huge + tiny", priors=priors(Intercept="flat", sigma="flat"))
    assert_posterior(sample_of(*model), expected)


def test_a_strong_prior_far_from_a_gaussian_mean():
    def log_density(Intercept, sigma):
        fit = -60 * np.log(sigma) - 30 * (NOISE.var() + (Intercept - NOISE.mean()) ** 2) / sigma**2
        return fit + stats.norm(500, 1).logpdf(Intercept) - sigma / 100

    expected = moments(log_density, Intercept=midpoints(494, 506), sigma=midpoints(250, 900))
    model = planned(
        {"y": NOISE}, "y ~ 1", priors=priors(Intercept="normal(500, 1)", sigma="exponential(0.01)")
    )
    assert_posterior(sample_of(*model), expected)


def test_a_strong_prior_far_from_a_rate():
    y = np.arange(30) % 4
    expected = moments(
        lambda Intercept: (
            y.sum() * Intercept - 30 * np.exp(Intercept) + stats.norm(12, 0.05).logpdf(Intercept)
        ),
        Intercept=midpoints(0, 12, 5000),
    )
    model = planned({"y": y}, "y ~ 1", family="poisson", priors=priors(Intercept="normal(12, 0.05)"))
    assert_posterior(sample_of(*model), expected)


def test_many_responses_on_few_rows_get_a_good_approximation():
    rng = np.random.default_rng(4)
    columns = {"x": rng.normal(size=16)} | {f"y{at}": rng.normal(size=16) for at in range(7)}
    model = planned(columns, f"mvbind({', '.join(list(columns)[1:])}) ~ x", rescor=False)
    transport, rows = precondition(*model)
    at = np.random.default_rng(5).normal(size=(20, transport.size))
    assert (
        np.median(log_density(transport, rows, 0 * at) - log_density(transport, rows, at))
        < 3 * transport.size
    )
