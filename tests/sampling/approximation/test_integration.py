"""Effects that are integrated out must leave the posterior as it is."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bayesd.data.table import table_from
from bayesd.model.joint import dpars_at, log_likelihood
from bayesd.model.parameters.parameters import log_prior
from bayesd.sampling.approximation.density import log_density
from bayesd.sampling.approximation.preconditioning import precondition
from bayesd.sampling.compression import on_log_scale
from bayesd.sampling.coordinates.warps import linear_warp
from bayesd.sampling.program.program import program_of
from bayesd.stats.convergence import convergence
from tests.fitting import planned, sample_of
from tests.sampling.densities import density_gaps, stan_log_density
from tests.sampling.models import experiment, prior

EXACT = {
    "intercepts": {"formula": "y ~ x + (1 | subject)"},
    "weights and an offset": {"formula": "y | weights(weight) ~ x + offset(w) + (x * w | subject)"},
    "crossed": {"formula": "y ~ x + (x || pupil) + (x | item)"},
    "three terms": {"formula": "y ~ x + (x | a) + (1 | subject) + (x | item)"},
    "as many effects as rows": {"formula": "y ~ x + (x | pupil)"},
    "a smooth": {"formula": "y ~ s(x) + (x | pupil)"},
    "lognormal": {"formula": "exp(y / 5) ~ x + (x | subject)", "family": "lognormal"},
    "a hurdle": {
        "formula": "count ~ x + (x | subject)",
        "formulas": ["hu ~ x"],
        "family": "hurdle_lognormal",
    },
    "constants": {
        "formula": "y ~ x + w + (1 | subject)",
        "priors": [prior("constant(2)", "sigma"), prior("constant(1)", coef="w")],
    },
}
INEXACT = {
    "student": {"formula": "y ~ x + (1 | subject)", "family": "student"},
    "a formula for sigma": {"formula": "y ~ x + (1 | subject)", "formulas": ["sigma ~ x"]},
    "a bounded coefficient": {"formula": "y ~ x + (1 | subject)", "priors": [prior("normal(0, 1)", lb=-1e9)]},
    "a shrinkage prior": {"formula": "y ~ x + w + (1 | subject)", "priors": [prior("horseshoe(1)")]},
    "a bounded sigma": {
        "formula": "y ~ x + (1 | subject)",
        "priors": [prior("normal(0, 9)", "sigma", ub=50)],
    },
}


@pytest.mark.parametrize("name", EXACT)
def test_the_marginal_density_gives_that_of_any_effects(name):
    plan, frame = planned(experiment(), **EXACT[name])
    transport, rows = precondition(plan, frame)
    assert transport.size - transport.sampled_size == transport.terms[-1].size
    z = np.random.default_rng(1).normal(0, 1.5, (6, transport.size))
    whole = stan_log_density(transport, rows, z)[0]
    np.testing.assert_allclose(np.diff(whole), np.diff(log_density(transport, frame, z)), atol=1e-6)


@pytest.mark.parametrize(
    "formula", ["y ~ x + (1 | g)", "y | weights(w) ~ x + offset(x) + (t | g)", "y ~ (t || g)"]
)
def test_levels_with_one_design_are_rotated_into_a_few(formula):
    rng = np.random.default_rng(3)
    g, t = np.divmod(np.arange(2400), 4)
    x = rng.normal(size=len(g))
    y = x + rng.normal(size=600)[g] + t * rng.normal(size=600)[g] + rng.normal(size=len(g))
    kept = (t < 1 + g % 4) | (g < 20) & (rng.random(len(g)) < 0.5)
    columns = {"y": y, "x": x, "t": t + (g < 10) * x, "g": g, "w": 1.0 + t}
    plan, frame = planned(table_from({name: each[kept] for name, each in columns.items()}), formula)
    transport, rows = precondition(plan, frame)
    assert json.loads(program_of(transport, rows).data)["J_1"] < 60
    z = rng.normal(size=(6, transport.size))
    found = stan_log_density(transport, rows, z)[0]
    np.testing.assert_allclose(np.diff(found), np.diff(log_density(transport, frame, z)), atol=1e-6)


@pytest.mark.parametrize("name", INEXACT)
def test_other_effects_are_sampled(name):
    transport, _ = precondition(*planned(experiment(), **INEXACT[name]))
    assert transport.sampled_size == transport.size


def test_the_latent_residuals_of_short_series_are_sampled():
    plan, frame = planned(experiment(60), "exp(y) ~ x + cosy(gr = pupil)", family="lognormal")
    np.testing.assert_allclose(density_gaps(plan, frame), 0, atol=1e-6)


@pytest.mark.parametrize(("rows_a_level", "sd"), [(1, 1), (2, 1), (2, 1e4)])
def test_the_density_keeps_its_digits_as_sigma_nears_zero(rows_a_level, sd):
    rng, g = np.random.default_rng(0), np.arange(600) // rows_a_level
    y = rng.normal(size=600) + rng.normal(0, sd, 600)[g]
    plan, frame = planned(table_from({"y": y, "g": g}), "y ~ (1 | g)")
    transport, rows = precondition(plan, frame)
    assert transport.sampled_size < transport.size
    transport = replace(transport, warps=linear_warp(np.ones(2)), hyper_root=np.eye(2))
    z = np.outer([0, -5, -10, -15], np.eye(transport.size)[transport.scalars.coordinate_of["sigma"]])
    found, expected = stan_log_density(transport, rows, z)[0], log_density(transport, frame, z)
    np.testing.assert_allclose(np.diff(found), np.diff(expected), rtol=1e-9, atol=1e-2)


def test_crossed_rows_depend_on_the_other_terms_alone():
    plan, frame = planned(experiment(5000), "y ~ x + (x | subject) + (1 | pupil)")
    assert json.loads(program_of(*precondition(plan, frame)).data)["N"] <= 12 * 2 + 3


@pytest.mark.parametrize(
    "formula", ["exp(y) | weights(weight) ~ x + offset(w) + (x | subject)", "exp(y) ~ x"]
)
def test_a_lognormal_model_is_sampled_as_the_gaussian_one_of_its_logarithm(formula):
    plan, frame = planned(experiment(), formula, family="lognormal")
    transport, rows = precondition(*on_log_scale(plan, frame))
    assert rows.size < frame.size / 10
    z = np.random.default_rng(1).normal(size=(6, transport.size))
    moved = transport.forward(z)
    dpars = dpars_at(plan, frame, moved.parameters, moved.group_effects)
    expected = log_likelihood(plan, frame, dpars).sum(axis=1) + log_prior(plan, moved.parameters)
    found = stan_log_density(transport, rows, z)[0] - moved.log_jacobian
    np.testing.assert_allclose(np.diff(found), np.diff(expected), atol=1e-6)


def test_the_effects_that_are_drawn_afterwards_follow_their_posterior():
    rng = np.random.default_rng(2)
    group = np.repeat(np.arange(6), np.arange(1, 7))
    y = rng.normal(size=6)[group] + rng.normal(size=len(group))
    priors = [prior("constant(1)", "sigma"), prior("constant(2)", "sd"), prior("normal(0, 3)", "Intercept")]
    found = sample_of(*planned(table_from({"y": y, "g": group}), "y ~ (1 | g)", priors=priors)).draws
    design = np.column_stack([np.ones(len(y)), np.eye(6)[group]])
    covariance = np.linalg.inv(design.T @ design + np.diag([1 / 9, *[1 / 4] * 6]))
    draws = np.concatenate([found.parameters["Intercept"][..., None], found.group_effects[0][..., 0]], axis=2)
    white = (draws - covariance @ design.T @ y) @ np.linalg.inv(np.linalg.cholesky(covariance)).T
    assert convergence(white).rhat.max() < 1.01
    assert min(stats.kstest(each.ravel(), "norm").pvalue for each in white[:, ::4].T) > 1e-4
