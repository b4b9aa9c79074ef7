"""Mixtures: their densities, their modes, and which component each row came from."""

import numpy as np
import pytest
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.families.mixture import can_be_mixed
from bayesd.families.registry import FAMILIES
from bayesd.posterior.predictions.memberships import MembershipsRequest, memberships
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.sampling.approximation.preconditioning import precondition_modes
from tests.families.examples import planned
from tests.fitting import sample_of
from tests.posterior.examples import made_up_fit
from tests.sampling.densities import assert_stan_is_numpy

TWO = "mixture(gaussian, gaussian)"
_rng = np.random.default_rng(1)
X = np.linspace(-1, 1, 120)
SECOND = _rng.random(120) < 0.7
Y = np.where(SECOND, _rng.normal(0.7, 0.06, 120), _rng.normal(0.3, 0.05, 120))
ROWS = {
    "y": Y,
    "k": _rng.poisson(np.where(SECOND, 12, 1)),
    "x": X,
    "g": np.arange(120) % 4,
    "w": np.arange(120) % 3,
}
ROWS |= {"c": np.resize([0, 0, 1, 0, -1, 0, 2], 120), "lb": np.resize([0.1, -np.inf, 0.05], 120)}
CONTINUOUS = [name for name, each in FAMILIES.items() if can_be_mixed(each) and not each.support.discrete]


@pytest.fixture(scope="module")
def known():
    given = {"Intercept_mu1": 0.3, "Intercept_mu2": -0.4, "sigma1": 0.2, "sigma2": 0.3}
    given |= {"Intercept_theta2": 0.5, "b_theta2_x": 2}
    spec = {"family": "mixture(gaussian, lognormal)", "formulas": ["theta2 ~ x"]}
    return made_up_fit("y | trunc(ub = 1) ~ 1", table_from(ROWS), given=given, draws=2000, **spec)


def test_each_component_is_truncated_and_weighted(known):
    parts = stats.norm(0.3, 0.2), stats.lognorm(0.3, scale=np.exp(-0.4))
    weights = special.expit(np.outer([-1, 1], 0.5 + 2 * X))
    joint = weights * [each.pdf(Y) / each.cdf(1) for each in parts]
    np.testing.assert_allclose(next(known.blocks()).log_likelihood()[0], np.log(joint.sum(axis=0)))
    found = memberships(known, MembershipsRequest()).results
    assert [(each.row, each.component) for each in found[:3]] == [(1, 1), (1, 2), (2, 1)]
    np.testing.assert_allclose([each.estimate for each in found], (joint / joint.sum(axis=0)).T.ravel())

    def last(**request):
        return predictions(known, PredictionRequest(rows=[{"x": 1}], **request)).predictions[0]

    mean = weights[:, -1] @ [each.expect(ub=1, conditional=True) for each in parts]
    assert last().estimate == pytest.approx(mean)
    assert last(kind="predictive").estimate == pytest.approx(mean, abs=0.02)
    assert [last(dpar=f"theta{k}").estimate for k in (1, 2)] == pytest.approx(weights[:, -1])


def test_a_model_without_components_has_no_memberships():
    with pytest.raises(InputError, match="not modelled as a mixture"):
        memberships(made_up_fit("y ~ x", table_from(ROWS)), MembershipsRequest())


@pytest.mark.parametrize(
    ("formula", "family", "formulas"),
    [
        *(("y ~ 1", f"mixture({', '.join(CONTINUOUS[at::4])})", []) for at in range(4)),
        ("y | weights(w) + cens(c, y + 0.1) + trunc(lb) ~ x", "mixture(gaussian, lognormal)", ["sigma2 ~ x"]),
        ("y ~ x + (1 | p | g)", TWO, ['sigma2 = "sigma1"', "theta1 = 1", "theta2 = 3"]),
        ("y | se(0.05) ~ 1", "mixture(gaussian, nmix = 3)", ["theta1 ~ x", "theta3 ~ 1"]),
        ("k ~ 1", "mixture(hurdle_poisson, zero_inflated_negbinomial, geometric)", []),
        ("k | trials(30) ~ 1", "mixture(binomial('cloglog'), beta_binomial)", []),
        ("k | rate(w + 1) ~ 1", "mixture(poisson, negbinomial)", []),
    ],
    ids=str,
)
def test_stans_density_is_numpys(formula, family, formulas, monkeypatch):
    monkeypatch.setattr(
        "bayesd.sampling.approximation.modes.screened_starts", lambda *_: ()
    )  # any mode will do
    assert_stan_is_numpy(*planned(ROWS, formula, family=family, formulas=formulas))


def test_components_that_lie_far_apart_have_the_posterior_of_known_memberships():
    found = sample_of(*planned(ROWS, "y ~ 1", family=TWO), chains=2)
    assert len(found.attempts) == 1
    draws = {name: each.ravel()[::4] for name, each in found.draws.parameters.items()}
    assert stats.kstest(draws["theta2"], stats.beta(1 + SECOND.sum(), 1 + (~SECOND).sum()).cdf).pvalue > 1e-3
    own = Y[~SECOND]  # the priors are flat on this scale
    mean = stats.t(len(own) - 2, own.mean(), own.std() / np.sqrt(len(own) - 2))
    assert stats.kstest(draws["b_mu1_Intercept"], mean.cdf).pvalue > 1e-3


def test_components_in_no_order_take_each_place_half_the_time():
    found = sample_of(*planned(ROWS, "y ~ 1", family="mixture(gaussian, nmix = 2, order = FALSE)"), chains=2)
    assert [each.share for each in found.diagnostics.modes] == pytest.approx([0.5, 0.5], abs=0.03)
    assert (found.draws.parameters["b_mu1_Intercept"] > 0.5).mean() == pytest.approx(0.5, abs=0.03)


def test_lines_that_cross_are_found():
    rng = np.random.default_rng(2)
    y = np.where(SECOND, 0.5 + 4 * X, -3 * X) + rng.normal(0, 0.3, 120)
    (mode, *_), _ = precondition_modes(*planned({"y": y, "x": X}, "y ~ x", family=TWO))
    assert [mode.values["b_mu1_x"], mode.values["b_mu2_x"]] == pytest.approx([-3, 4], abs=0.3)


def test_a_component_that_shrinks_onto_tied_values_is_no_mode():
    y = np.round(np.random.default_rng(3).normal(np.where(SECOND, 8, 2), 1.5))
    modes, _ = precondition_modes(*planned({"y": y}, "y ~ 1", family="mixture(gaussian, nmix = 3)"))
    assert min(mode.values[f"sigma{k}"] for mode in modes for k in (1, 2, 3)) > 0.05


@pytest.mark.parametrize(
    ("formula", "spec", "words"),
    [
        ("y ~ 1", {"family": "mixture(gaussian)"}, "from 2 to 10 components"),
        ("y ~ 1", {"family": "mixture(gaussian, poisson)"}, "both counts and continuous"),
        ("y ~ 1", {"family": "mixture(gaussian, cumulative)"}, "no mixtures of the cumulative"),
        ("y ~ 1", {"family": "mixture(gaussian, student, nmix = c(1, 2, 3))"}, "one for each family"),
        ("x ~ 1", {"family": "mixture(gaussian, gamma)"}, "numbers above 0"),
        ("y ~ 0 + x", {}, "ordered by their intercepts"),
        ("y ~ 1", {"formulas": ["theta1 ~ x", "theta2 ~ x"]}, "All but one"),
        ("y ~ 1", {"formulas": ["theta1 = 0.3"]}, "all of 'theta1'"),
        ("y ~ 1", {"formulas": ['sigma2 = "mu1"']}, "cannot be set to"),
        ("y ~ 1", {"formulas": ["sigma ~ x"]}, "no parameter 'sigma'"),
        ("y ~ 1", {"priors": [{"prior": "dirichlet(c(1, 2, 3))", "class": "theta"}]}, "its 2 parts"),
    ],
    ids=str,
)
def test_what_makes_no_mixture_is_refused(formula, spec, words):
    with pytest.raises(InputError, match=words):
        planned(ROWS, formula, **{"family": TWO} | spec)
