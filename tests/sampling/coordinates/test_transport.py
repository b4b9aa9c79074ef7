"""The change of variables is exact: with its Jacobian it leaves the density as it was."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bayesd.data.table import table_from
from bayesd.model.draws import Draws
from bayesd.model.parameters.parameters import correlation_matrices
from bayesd.sampling import compression
from bayesd.sampling.approximation import preconditioning
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.coordinates.refitting import refitted
from bayesd.sampling.program.program import program_of
from tests.fitting import planned
from tests.sampling.densities import density_gaps, stan_log_density
from tests.sampling.models import MODELS, experiment, prior

each_model = pytest.mark.parametrize("name", MODELS)


def data_of(plan, frame):
    return json.loads(program_of(*precondition(plan, frame)).data)


def normal_points(transport, count):
    return np.random.default_rng(1).normal(size=(count, transport.size))


@each_model
def test_stan_gives_the_density_of_the_model(name):
    assert np.abs(density_gaps(*planned(experiment(), **MODELS[name]))).max() < 1e-7


@each_model
def test_the_jacobian_is_the_determinant_of_finite_differences(name):
    plan, frame = planned(experiment(120), **MODELS[name])
    transport, _ = precondition(plan, frame)
    z, step = normal_points(transport, 1), 1e-5
    constants = {each.name for each in plan.parameters.sampled if each.constant is not None}

    def flat(points):
        found = transport.forward(points)
        scalars = [values for name, values in found.parameters.items() if name not in constants]
        return np.column_stack([*scalars, *(u.reshape(len(points), -1) for u in found.group_effects)])

    moves = step * np.eye(transport.size)
    expected = np.linalg.slogdet((flat(z + moves) - flat(z - moves)) / (2 * step)).logabsdet
    found = transport.forward(z)
    for term, effects in zip(plan.groups, found.group_effects, strict=True):
        sds = np.array([found.parameters[column.sd][0] for column in term.columns])
        covariance = sds[:, None] * correlation_matrices(term, found.parameters)[0] * sds
        expected += np.sum(stats.multivariate_normal(cov=covariance).logpdf(effects[0]))
    assert found.log_jacobian[0] == pytest.approx(expected, abs=1e-5)


@each_model
def test_backward_undoes_forward(name):
    transport, _ = precondition(*planned(experiment(), **MODELS[name]))
    z = normal_points(transport, 5)
    found = transport.forward(z)
    parameters = {name: values[None] for name, values in found.parameters.items()}
    draws = Draws(parameters, tuple(effects[None] for effects in found.group_effects), {})
    np.testing.assert_allclose(transport.backward(draws), z, atol=1e-7)


@pytest.mark.parametrize("name", ["no groups", "crossed", "crossed and gaussian", "slopes of a factor"])
def test_the_posterior_is_nearly_standard_normal(name):
    transport, rows = precondition(*planned(experiment(), **MODELS[name]))
    z = normal_points(transport, 20)
    _, gradient = stan_log_density(transport, rows, z)
    # Under a standard normal the gradient is -z.
    assert np.median(np.abs(gradient + z)) < 0.3


def test_with_few_levels_the_coefficients_stay_standard_normal_however_the_effects_correlate():
    transport, rows = precondition(*planned(experiment(3000), "y ~ age + x + (age + x | a)"))
    hyper, size = transport.scalars.n_hyper, transport.scalars.size
    for z in normal_points(transport, 5):
        _, gradient = stan_log_density(transport, rows, z + np.eye(transport.size)[[-1, *range(hyper, size)]])
        precisions = np.linalg.eigvalsh((gradient[0] - gradient[1:])[:, hyper:size])
        assert 0.5 < precisions.min() <= precisions.max() < 2


@pytest.mark.parametrize("family", ["gaussian", "cumulative"])
def test_the_coefficients_and_earlier_effects_follow_the_sd_of_many_levels(family):
    """Or the sampler would meet their correlation with it."""
    rng = np.random.default_rng(0)
    rater, item = np.divmod(np.arange(1200), 150)
    x = np.sign(rng.normal(size=150)[item] + 0.3 * rng.normal(size=1200))
    y = x + rng.normal(size=150)[item] * (1 + x) / 2 + x * rng.normal(size=8)[rater] + rng.normal(size=1200)
    columns = {
        "y": y if family == "gaussian" else 1 + np.digitize(y, [-1, 1]),
        "x": x,
        "rater": rater,
        "item": item,
    }
    transport, rows = precondition(
        *planned(table_from(columns), "y ~ x + (0 + x | rater) + (1 | item)", family=family)
    )
    at = transport.scalars.coordinate_of["sd_item__Intercept"]
    z = normal_points(transport, 20) * (np.arange(transport.size) >= transport.scalars.size)
    ahead, behind = (
        stan_log_density(transport, rows, np.r_[z, -z] + sign * np.eye(transport.size)[at])[1].mean(axis=0)
        for sign in (1, -1)
    )
    curvatures = (behind - ahead) / 2
    assert np.sum(curvatures[transport.scalars.n_hyper : -150] ** 2) < 0.03 * curvatures[at]


def test_a_bounded_coefficient_that_the_data_ignore_is_warped_to_its_prior():
    plan, frame = planned(experiment(), "y ~ I(x / 1e6)", priors=[prior("exponential(1)", lb=0)])
    transport, _ = precondition(plan, frame)
    (name,) = (name for name in transport.scalars.coordinates if name.startswith("b_"))
    found = transport.forward(normal_points(transport, 20_000)).parameters[name]
    assert stats.kstest(found, "expon").statistic < 0.03


def test_any_numbers_give_an_exact_change_of_variables():
    plan, frame = planned(experiment(), **MODELS["slopes of a factor"])
    transport, rows = precondition(plan, frame)
    rng = np.random.default_rng(2)
    terms = tuple(
        replace(
            term,
            information=term.information * 7,
            score=rng.normal(size=term.size),
            left=rng.normal(size=term.left.shape),
            stretches=rng.normal(0, 0.2, (term.size, 0 if term is transport.terms[-1] else 2)),
        )
        for term in transport.terms
    )
    spoiled = replace(transport, terms=terms, drift=rng.normal(0, 0.1, transport.drift.shape))
    z = normal_points(spoiled, 4)
    gaps = stan_log_density(spoiled, rows, z)[0] - log_density(spoiled, frame, z)
    assert np.ptp(gaps) < 1e-6


@pytest.mark.parametrize("name", ["crossed", "joined terms", "bounds and constants"])
def test_without_an_approximation_the_density_is_still_exact(name, monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(preconditioning, "approximate", fail)
    plan, frame = planned(experiment(), **MODELS[name])
    assert not precondition(plan, frame)[0].terms[0].information.any()
    assert np.abs(density_gaps(plan, frame, spread=0.3)).max() < 1e-6


def test_the_rows_that_a_gaussian_model_keeps_depend_on_its_groups_alone():
    _, rows = precondition(*planned(experiment(50_000), "y ~ x + w + (x | subject) + (1 | item)"))
    assert rows.size <= 12 * 20 * 2 + 4


@pytest.mark.parametrize("name", ["gaussian cells", "crossed and gaussian"])
def test_gaussian_rows_are_rotated_in_parts_to_as_few_rows_and_the_same_density(name, monkeypatch):
    plan, frame = planned(experiment(5000), **MODELS[name])
    at_once = data_of(plan, frame)["N"]
    monkeypatch.setattr(compression, "_NUMBERS_AT_ONCE", 1)
    assert data_of(plan, frame)["N"] == at_once < 100
    assert np.abs(density_gaps(plan, frame)).max() < 1e-7


def test_terms_are_added_once_for_each_combination_of_levels():
    formula = "y ~ a + (1 | a / subject) + (1 | item)"
    plan, frame = planned(experiment(3000), formula, family="student")
    data = data_of(plan, frame)
    assert [data[f"N_mu_to_{step}"] for step in range(3)] == [3, 3, 3 * 20]
    assert data["N_mu_to_3"] <= 3 * 20 * 12 < data["N"]
    assert np.abs(density_gaps(plan, frame)).max() < 1e-7


@pytest.mark.timeout(20, method="thread")
def test_draws_that_hardly_moved_leave_the_map_as_it_is():
    transport, _ = precondition(*planned(experiment(), "y ~ x + (1 | subject)"))
    z = np.random.default_rng(0).normal(size=(200, transport.scalars.size))
    assert refitted(transport, z) is not transport
    z[20:] = z[20]
    assert refitted(transport, z) is transport
