"""nlf(), and the options of brms's bf() and lf(). The expected names are those of brms's default_prior()."""

import numpy as np
import pytest
from scipy import stats

from bayesd.model.joint import log_likelihood, with_nonlinear
from bayesd.report.equations import equations
from bayesd.report.wording import in_words
from tests.model.planned import planned, refusal
from tests.sampling.densities import assert_stan_is_numpy
from tests.sampling.models import experiment, prior

DATA = experiment(60)
NESTED = {
    "formula": "y ~ top * share",
    "nonlinear": True,
    "formulas": [
        "nlf(share ~ inv_logit(rate * x))",
        "nlf(sigma ~ level + rate * w)",
        "nlf(rate ~ exp(lograte))",
        "top ~ 1 + (1 | subject)",
        "lograte + level ~ 1",
    ],
    "priors": [prior("normal(0, 1)", nlpar=name) for name in ("top", "lograte", "level")],
}


def classes(formula, **spec):
    return {row.parameter: row.class_ for row in planned(formula, DATA, **spec)[0].parameters.priors}


def test_without_cell_means_a_factor_keeps_its_contrasts_in_that_formula_alone():
    found = classes("y ~ 0 + a + (0 + a || subject)", formulas=["sigma ~ 0 + a"], cmc=False)
    wanted = "b_aa1 b_aa2 b_sigma_aa0 b_sigma_aa1 b_sigma_aa2 sd_subject__aa1 sd_subject__aa2"
    assert list(found) == wanted.split()
    found = classes("y ~ 0 + a", formulas=["lf(sigma ~ 0 + a, cmc = FALSE)"])
    assert list(found) == ["b_aa0", "b_aa1", "b_aa2", "b_sigma_aa1", "b_sigma_aa2"]


@pytest.mark.parametrize("option", [{"center": False}, {"sparse": True}])
def test_an_intercept_that_is_not_centred_is_of_class_b(option):
    plan, frame = planned("y ~ age", DATA, formulas=["sigma ~ age"], **option)
    found = {row.parameter: row.class_ for row in plan.parameters.priors}
    assert found == {"b_Intercept": "b", "b_age": "b", "Intercept_sigma": "Intercept", "b_sigma_age": "b"}
    assert frame.matrices["mu"][:, 1] == pytest.approx(DATA.column("age").values)


def test_lf_centres_or_does_not():
    assert classes("y ~ 1", formulas=["lf(sigma ~ x, center = FALSE)"])["b_sigma_Intercept"] == "b"
    found = classes("y ~ 1", formulas=["nlf(sigma ~ k * w)", "lf(k ~ x, center = TRUE)"])
    assert found["Intercept_k"] == "Intercept"


def test_decomp_changes_no_parameter_and_says_where_priors_are():
    priors = [prior("normal(0, 1)")]
    plan, plain = (planned("y ~ x + w", DATA, priors=priors, decomp=each)[0] for each in ("QR", "none"))
    assert plan.parameters == plain.parameters
    assert [note.code for note in plan.notes if note not in plain.notes] == ["decomposed_priors"]


def test_nested_formulas_are_worked_out_in_the_order_of_their_use():
    plan, frame = planned(table=DATA, **NESTED)
    x, w, y = (DATA.column(name).values for name in "xwy")
    dpars = {"top": np.full((1, 60), 2.0), "lograte": np.full((1, 60), -1.0), "level": np.full((1, 60), 0.3)}
    wanted = stats.norm.logpdf(y, 2 / (1 + np.exp(-x / np.e)), np.exp(0.3 + w / np.e))
    assert log_likelihood(plan, frame, with_nonlinear(plan, frame, dpars))[0] == pytest.approx(wanted)
    assert_stan_is_numpy(plan, frame)
    assert "In it, rate is a non-linear function of lograte." in in_words(plan)[0]
    assert len(equations(plan)) == 9


def test_a_category_can_have_a_nonlinear_formula():
    spec = {"formulas": ["nlf(mua1 ~ exp(k) * x)", "k ~ 1"], "priors": [prior("normal(0, 1)", nlpar="k")]}
    plan, frame = planned("a ~ w", DATA, family="categorical", **spec)
    assert [row.name for row in plan.parameters.reported] == ["b_mua2_Intercept", "b_mua2_w", "b_k_Intercept"]
    assert_stan_is_numpy(plan, frame)


@pytest.mark.parametrize(
    ("formulas", "words"),
    [
        (["nlf(sigma ~ k)", "nlf(k ~ m + 1)", "nlf(m ~ 2 * k)"], "circle"),
        (["nlf(sigma ~ x)"], "needs parameters"),
        (["nlf(sigma ~ k * x)", "k ~ 1", "m ~ 1"], "'m' has a formula"),
        (["nlf(sigma ~ k)", "k ~ 1", "sigma ~ x"], "defined twice"),
        (["nlf(mu ~ k)", "k ~ 1"], "what the main formula predicts"),
        (["lf(sigma ~ x, cmc = 2)"], "TRUE or FALSE"),
        (["lf(sigma ~ x, decomp = 'LU')"], '"QR"'),
    ],
)
def test_mistakes_are_named(formulas, words):
    assert words in refusal("y ~ x", DATA, formulas=formulas).detail
