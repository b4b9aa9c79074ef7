"""Users' priors: their densities, where they fall, and what is refused."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from bayesd.errors import InputError
from bayesd.model.parameters.parameters import derive, log_prior
from bayesd.priors.prior import ARGUMENTS, KINDS, read_prior
from bayesd.priors.sampled import Sampled, lkj_log_density, log_chance_of_order
from tests.families.examples import BRMS, planned

pytestmark = pytest.mark.filterwarnings("error")
DATA = BRMS["data"]
SCIPY = {
    "normal(-1, 2)": stats.norm(-1, 2),
    "student_t(3, 1, 2.5)": stats.t(3, 1, 2.5),
    "cauchy(1, 2)": stats.cauchy(1, 2),
    "logistic(1, 2)": stats.logistic(1, 2),
    "double_exponential(1, 2)": stats.laplace(1, 2),
    "exponential(1/4)": stats.expon(scale=4),
    "gamma(2, 0.1)": stats.gamma(2, scale=10),
    "inv_gamma(3, 2)": stats.invgamma(3, scale=2),
    "lognormal(log(2), .5)": stats.lognorm(0.5, scale=2),
    "weibull(2, 3)": stats.weibull_min(2, scale=3),
    "beta(2, 5)": stats.beta(2, 5),
    "uniform(-1, 3)": stats.uniform(-1, 4),
}


def prior(text, class_="b", **address):
    return {"prior": text, "class": class_, **address}


def in_force(formula, *priors, **spec):
    plan, _ = planned(DATA, formula, priors=priors, **spec)
    return {row.parameter: row for row in plan.parameters.priors}


def test_every_distribution_is_compared():
    assert {read_prior(text).kind for text in SCIPY} == KINDS.keys()


@pytest.mark.parametrize("text", SCIPY)
@pytest.mark.parametrize("shares", [(0, 1), (0.1, 0.6), (0.9, 1)])
def test_density_and_quantiles_are_scipys_within_any_bounds(text, shares):
    reference = SCIPY[text]
    lower, upper = (bound if math.isfinite(bound) else None for bound in reference.ppf(shares))
    sampled = Sampled(name="x", prior=read_prior(text), lower=lower, upper=upper)
    p, width = np.array([0.001, 0.3, 0.5, 0.999]), shares[1] - shares[0]
    x = reference.ppf(shares[0] + p * width)
    np.testing.assert_allclose(sampled.quantile(p), x, rtol=1e-7, atol=1e-9)
    np.testing.assert_allclose(sampled.log_density(x), reference.logpdf(x) - math.log(width), atol=1e-9)
    if lower is not None:
        assert sampled.log_density(np.array(lower - 0.1)) == -np.inf


def test_a_bound_far_in_the_tail_keeps_its_digits():
    sampled = Sampled(name="x", prior=read_prior("normal(0, 1)"), lower=20)
    assert sampled.log_density(np.array(20.1)) == pytest.approx(stats.truncnorm(20, np.inf).logpdf(20.1))


@pytest.mark.parametrize("eta", [1, 2.5])
def test_lkj_integrates_to_one(eta):
    pair = integrate.quad(lambda r: np.exp(lkj_log_density(np.array([[1, r], [r, 1]]), eta)), -1, 1)[0]
    assert pair == pytest.approx(1)
    matrices = np.triu(np.random.default_rng(1).uniform(-1, 1, (100_000, 4, 4)), 1)
    matrices = matrices + matrices.mT + np.eye(4)
    valid = np.linalg.eigvalsh(matrices)[:, 0] > 0
    assert 2**6 * np.exp(lkj_log_density(matrices[valid], eta)).sum() / len(valid) == pytest.approx(
        1, abs=0.04
    )


def test_chance_of_order():
    low, high, held = (
        Sampled(name="t", prior=read_prior(t)) for t in ("normal(0, 1)", "normal(1, 2)", "constant(1)")
    )
    assert log_chance_of_order([low] * 3) == pytest.approx(-math.log(6))
    assert log_chance_of_order([low, high]) == pytest.approx(stats.norm.logcdf(1 / math.sqrt(5)), abs=1e-3)
    assert log_chance_of_order([low, low, held]) == pytest.approx(
        math.log(stats.norm.cdf(1) ** 2 / 2), abs=1e-3
    )


def test_the_narrowest_prior_wins():
    rows = in_force(
        "real ~ x + z + (x | g) + (1 | h)",
        prior("normal(0, 1)", lb=0),
        prior("normal(0, 2)", coef="z"),
        prior("exponential(3)", "sd"),
        prior("exponential(4)", "sd", group="g"),
        prior("constant(5)", "sd", group="g", coef="x"),
        prior("lkj_corr_cholesky(6)", "L"),
        prior("uniform(-7, 7)", "sigma"),
        prior("flat", "Intercept"),
    )
    assert {name: (row.prior, row.lb, row.ub) for name, row in rows.items()} == {
        "Intercept": ("flat", None, None),
        "b_x": ("normal(0, 1)", 0, None),
        "b_z": ("normal(0, 2)", 0, None),
        "sd_g__Intercept": ("exponential(4)", 0, None),
        "sd_g__x": ("constant(5)", None, None),
        "cor_g": ("lkj(6)", None, None),
        "sd_h__Intercept": ("exponential(3)", 0, None),
        "sigma": ("uniform(-7, 7)", 0, 7),
    }
    assert {row.source for row in rows.values()} == {"user"}


def test_a_prior_stays_with_its_own_formula():
    priors = prior("normal(0, 1)"), prior("normal(0, 2)", "sd", dpar="sigma")
    rows = in_force("real ~ x + (1 | g)", *priors, formulas=["sigma ~ x + (1 | g)"])
    assert [name for name, row in rows.items() if row.source == "user"] == ["b_x", "sd_g__sigma_Intercept"]


@pytest.mark.parametrize("spec", [{"formulas": ["nu = 1"]}, {"priors": [prior("constant(1)", "nu")]}])
def test_a_parameter_can_be_held_in_either_way(spec):
    plan, _ = planned(DATA, "real ~ x", family="student", **spec)
    assert {each.name: each.constant for each in plan.parameters.sampled}["nu"] == 1


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ([prior("nromal(0, 1)")], "Did you mean 'normal'?"),
        ([prior("normal(0)")], "needs 'sigma'"),
        ([prior("normal(0, 1, 2)")], "too many arguments"),
        ([prior("normal(0, -1)")], "sigma must be above zero"),
        ([prior("normal(0, Inf)")], "sigma must be finite"),
        ([prior("uniform(2, 1)")], "lower must be the smaller"),
        ([prior("5")], "constant(1)"),
        ([prior("lkj(2)")], "nothing else does"),
        ([prior("normal(0, 1)", "cor")], "take lkj(eta)"),
        ([prior("normal(0, 1)", "intercept")], "Did you mean 'Intercept'?"),
        ([prior("normal(0, 1)", coef="b_hq")], "Did you mean 'hq'?"),
        ([prior("normal(0, 1)", coef="Intercept")], "Use class 'Intercept'"),
        ([prior("normal(0, 1)", "sd", coef="x")], "Add group: 'g'"),
        ([prior("normal(0, 1)", "sd", group="gg")], "Did you mean 'g'?"),
        ([prior("normal(0, 1)", group="g")], "Leave out group"),
        ([prior("normal(0, 1)", dpar="sigm")], "Did you mean 'sigma'?"),
        ([prior("normal(0, 1)", "sigma")], "with dpar 'sigma'"),
        ([prior("normal(0, 1)"), prior("normal(0, 2)")], "two priors for class 'b'"),
        ([prior("normal(0, 1)", coef="x", lb=0)], "whole class"),
        ([prior("normal(0, 1)", lb=1, ub=0)], "no probability between its bounds, 1 and 0"),
        ([prior("uniform(-2, -1)", "sd")], "gives 'sd_g__Intercept' no probability"),
        ([prior("constant(-1)", "sd")], "cannot be held at -1"),
        ([prior("constant(0)", "nu")], "cannot be held at 0"),
    ],
)
def test_a_wrong_prior_is_refused_with_the_way_out(priors, message):
    with pytest.raises(InputError) as refusal:
        in_force("real ~ x + h + (x | g)", *priors, family="student", formulas=["sigma ~ x"])
    assert message in f"{refusal.value.detail} {refusal.value.hint}"


def test_a_fixed_parameter_takes_no_prior():
    with pytest.raises(InputError, match="'sigma' is held fixed"):
        in_force("real | se(z) ~ x", prior("exponential(1)", "sigma"))


def test_fixed_thresholds_must_increase():
    with pytest.raises(InputError, match="Thresholds must increase"):
        in_force("rating ~ x", prior("constant(1)", "Intercept"), family="cumulative")


def test_the_priors_alone_must_be_proper():
    with pytest.raises(InputError, match="the prior of 'b_x' is flat"):
        in_force("real ~ x", prior_only=True)
    assert in_force("real ~ x", prior("", lb=-1, ub=1), prior_only=True)["b_x"].ub == 1


def test_a_blank_prior_leaves_the_wider_one_in_force():
    wider, default = prior("normal(0, 1)"), in_force("real ~ (1 | g)")["sd_g__Intercept"].prior
    blank = prior("", coef="x"), prior("", "sd", group="g", ub=9), prior("", "sigma")
    found = in_force("real ~ x + (1 | g)", wider, *blank)
    assert [found[name].prior for name in ("b_x", "sd_g__Intercept", "sigma")] == [
        "normal(0, 1)",
        default,
        "flat",
    ]
    assert found["sd_g__Intercept"].ub == 9
    assert in_force("real ~ x", wider, prior("flat", coef="x"))["b_x"].prior == "flat"


def test_log_prior_is_normalised():
    plan, _ = planned(DATA, "rating ~ x + (x | g)", family="cumulative", priors=[prior("lkj(2)", "cor")])
    values = {
        "Intercept[1]": [-1, 1],
        "Intercept[2]": [0, 0],
        "Intercept[3]": [2, 2],
        "b_x": [9, 9],
        "disc": [1, 1],
        "sd_g__Intercept": [1, 1],
        "sd_g__x": [3, 3],
        "cor_g__Intercept__x": [0.5, 0.5],
    }
    expected = stats.t(3, 0, 2.5).logpdf([-1, 0, 2, 1, 3]).sum() + math.log(6 * 2 * 2)
    expected += stats.beta(2, 2, -1, 2).logpdf(0.5)
    found = log_prior(plan, {name: np.array(each, dtype=float) for name, each in values.items()})
    np.testing.assert_allclose(found, [expected, -np.inf])


def test_reported_intercepts_belong_to_the_uncentred_columns():
    mean = np.mean(DATA["z"])
    plan, _ = planned(DATA, "real ~ z", formulas=["sigma ~ z"])
    found = derive(plan, {"Intercept": 1.0, "b_z": 2.0, "Intercept_sigma": 3.0, "b_sigma_z": 4.0})
    assert (found["b_Intercept"], found["b_sigma_Intercept"]) == pytest.approx((1 - 2 * mean, 3 - 4 * mean))
    plan, _ = planned(DATA, "rating ~ z", family="cumulative", threshold="equidistant")
    found = derive(plan, {"first_Intercept": 1.0, "delta": 0.5, "b_z": 2.0})
    assert (found["Intercept[3]"], found["b_Intercept[3]"]) == pytest.approx((2, 2 + 2 * mean))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(ARGUMENTS)),
    st.lists(st.floats() | st.sampled_from([0.5, 1, 3]), max_size=3),
    st.sampled_from(["b", "sd", "sigma", "cor"]),
    st.none() | st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_numbers_give_a_prior_or_a_refusal(kind, arguments, class_, lb):
    text = f"{kind}({', '.join(map(str, arguments))})"
    try:
        rows = in_force("real ~ x + (x | g)", prior(text, class_, lb=lb))
    except InputError:
        return
    assert {row.class_ for row in rows.values() if row.source == "user"} == {class_}
