"""mo(), gr(), mm(), several responses, non-linear formulas and joint priors, short of sampling them."""

import math
from importlib.resources import files

import numpy as np
import pytest
import stanli
from scipy import stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.expr.arithmetic import calculate
from bayesd.expr.parser import parse
from bayesd.expr.stan import in_stan
from bayesd.model.joint import log_likelihood, with_nonlinear
from bayesd.model.model_matrices import frame_for
from bayesd.model.parameters.parameters import derive
from bayesd.terms.student_effects import heavier_tails
from tests.model.planned import cases, data, moved, planned, refusal

FIELDS = ("class", "resp", "dpar", "nlpar", "group", "coef")
BRMS = {case["spec"]["formula"]: case for case in cases("terms")}


def prior_draws(plan, count):
    rng = np.random.default_rng(0)
    return derive(
        plan,
        {
            each.name: each.quantile(rng.uniform(size=count)) if each.proper else rng.normal(size=count)
            for each in plan.parameters.sampled
        },
    )


@pytest.mark.parametrize("case", BRMS.values(), ids=list(BRMS))
def test_priors_have_the_addresses_and_defaults_of_brms(case):
    classes = {"L": "cor", "Lrescor": "rescor"}
    table = {
        (classes.get(row["class"], row["class"]), *(row[field] for field in FIELDS[1:])): row["prior"]
        for row in case["priors"]
    }
    wider = {above for at in table for above in ((*at[:5], ""), (*at[:4], "", "")) if above != at}
    wanted = {
        at: (table[at] or table.get((*at[:4], "", "")) or "flat").replace("lkj_corr_cholesky", "lkj")
        for at in table.keys() - wider
    }
    rows = [row.model_dump() for row in planned(**case["spec"])[0].parameters.priors]
    assert {tuple(row[field] for field in FIELDS): row["prior"] for row in rows} == wanted


@pytest.mark.parametrize(("where", "rows"), [("fit", data), ("new", moved)])
def test_monotonic_steps_add_up_to_the_heights_of_brms(where, rows):
    case = BRMS["y ~ x * mo(rating) + mo(size) * h"]
    plan, _ = planned(**case["spec"])
    (predictor,), table = plan.predictors, rows()
    steps = frame_for(plan, table).matrices["mu"][:, predictor.sampled_width :]
    rating, size, by_x, by_h = (part.sum(axis=1) for part in np.split(steps, [3, 7, 10], axis=1))
    probe = table.column("probe").values
    assert [probe @ rating, probe @ size] == pytest.approx([case[where]["Xmo_1"], case[where]["Xmo_2"]])
    assert by_x == pytest.approx(rating * table.column("x").values)
    assert by_h == pytest.approx(size * table.column("h").codes)


def test_a_monotonic_effect_is_its_coefficient_times_its_share_of_the_steps():
    plan, _ = planned("y ~ mo(rating)", priors=[{"prior": "dirichlet(c(1, 2, 5))", "class": "simo"}])
    values = prior_draws(plan, 20_000)
    shares = np.array([values[f"simo_morating1[{k}]"] for k in (1, 2, 3)])
    assert shares.mean(axis=1) == pytest.approx(stats.dirichlet([1, 2, 5]).mean(), abs=0.005)
    assert np.cov(shares) == pytest.approx(stats.dirichlet([1, 2, 5]).cov(), abs=0.001)
    steps = frame_for(plan, table_from({"rating": [1, 3, 4]})).matrices["mu"][:, 1:]
    effect = steps @ [values[name] for name in plan.predictors[0].coefficients[1:]]
    assert effect == pytest.approx(
        3 * values["bsp_morating"] * [0 * shares[0], 1 - shares[2], shares.sum(axis=0)]
    )
    for outside in (0, 5, 2.5):
        with pytest.raises(InputError, match="whole number from 1 to 4"):
            frame_for(plan, table_from({"rating": [outside]}))


@pytest.mark.parametrize(("where", "rows"), [("fit", data), ("new", moved)])
def test_memberships_have_the_weights_of_brms(where, rows):
    case = BRMS["y ~ (x | mm(g, day, weights = cbind(w, z)))"]
    plan, _ = planned(**case["spec"])
    (term,), table = plan.groups, rows()
    members = frame_for(plan, table).groups[0].members
    assert term.levels == (*map(str, range(1, 13)), "20")
    for number, (member, name) in enumerate(zip(members, ("g", "day"), strict=True), 1):
        assert [float(term.levels[at]) for at in member.index] == table.column(name).values.tolist()
        assert table.column("probe").values @ member.values[:, 0] == pytest.approx(
            case[where][f"W_1_{number}"]
        )
        assert member.values[:, 1] == pytest.approx(member.values[:, 0] * table.column("x").values)


def test_memberships_share_their_new_levels():
    plan, _ = planned("y ~ (1 | mm(g, day))")
    (found,) = frame_for(plan, table_from({"g": [50, 1], "day": [60, 50]}), new_levels=True).groups
    assert (found.new_levels, [each.index.tolist() for each in found.members]) == (
        ("50", "60"),
        [[13, 0], [14, 13]],
    )
    with pytest.raises(InputError, match="Row 2 has '50'"):
        frame_for(plan, table_from({"g": [2, 1], "day": [2, 50]}))


def test_each_stratum_has_its_own_levels_and_parameters():
    plan, _ = planned("y ~ (x | gr(g, by = school))")
    assert [term.levels for term in plan.groups] == [tuple("123456"), ("7", "8", "9", "10", "11", "12")]
    names = [row.name for row in plan.parameters.reported]
    assert {"sd_g__x:schoolsouth", "cor_g__Intercept:schoolnorth__x:schoolnorth"} <= set(names)
    rows = table_from({"g": [2, 8, 50], "x": [3, 4, 5], "school": ["north", "south", "south"]})
    north, south = frame_for(plan, rows, new_levels=True).groups
    assert (north.values.tolist(), north.index[0], north.new_levels) == ([[1, 3], [0, 0], [0, 0]], 1, ())
    assert (south.index[1:].tolist(), south.new_levels) == ([1, 6], ("50",))


def test_a_missing_stratum_costs_its_rows():
    table = {"y": [1, 2, 3, 4, 5, 6], "id": [1, 1, 2, 2, 3, 3], "t": ["a", "a", None, None, "b", "b"]}
    plan, _ = planned("y ~ (1 | gr(id, by = t))", table)
    assert (plan.rows.missing, [term.levels for term in plan.groups]) == ({"t": 2}, [("1",), ("3",)])


def test_student_effects_are_multivariate_t():
    effects = np.random.default_rng(0).normal(0, 2, (1, 3, 5))
    wanted = (
        stats.multivariate_t(np.zeros(3), df=4.5).logpdf(effects[0].T).sum()
        - stats.norm.logpdf(effects).sum()
    )
    assert heavier_tails(effects, np.array([4.5])) == pytest.approx([wanted])


@pytest.mark.parametrize("family", ["gaussian", "student"])
@pytest.mark.parametrize("formulas", [[], ["sigma ~ 1"]])
def test_correlated_residuals_have_the_multivariate_density(family, formulas):
    plan, frame = planned("mvbind(y, x, z) ~ 1", family=family, formulas=formulas)
    values = {name: value[0] for name, value in prior_draws(plan, 1).items()}
    means, sigmas = np.array([0.2, 5, 2]), np.array([0.9, 2.2, 0.5])
    dpars = values | dict(zip(("mu_y", "mu_x", "mu_z"), means, strict=True))
    dpars |= zip(("sigma_y", "sigma_x", "sigma_z"), np.log(sigmas) if formulas else sigmas, strict=True)
    found = log_likelihood(plan, frame, {name: np.full((1, 1), value) for name, value in dpars.items()})
    a, b, c = (values[f"rescor__{pair}"] for pair in ("y__x", "y__z", "x__z"))
    covariance = np.array([[1, a, b], [a, 1, c], [b, c, 1]]) * np.outer(sigmas, sigmas)
    joint = stats.multivariate_t(means, covariance, df=values.get("nu", math.inf))
    assert found[0] == pytest.approx(joint.logpdf(np.transpose([each.y for each in frame.observed])))


def test_residual_correlations_have_the_lkj_prior():
    plan, _ = planned("mvbind(y, x, z, w) ~ 1", priors=[{"prior": "lkj(1.5)", "class": "rescor"}])
    correlations = [value for name, value in prior_draws(plan, 4000).items() if name.startswith("rescor__")]
    assert len(correlations) == 6
    for draws in correlations:
        assert stats.kstest(draws, stats.beta(2.5, 2.5, -1, 2).cdf).pvalue > 0.001


def test_a_nonlinear_formula_is_one_tree_for_the_fit_and_for_new_rows():
    formula = "y ~ z / mean(z) * 2 + a * (x < -0.5*b) + (f == 'a') * exp(b)"
    plan, frame = planned(formula, formulas=["a + b ~ 1"], nonlinear=True)
    dpars = {"a": np.array([[3.0]]), "b": np.array([[-8.0]])}
    for rows, found in ((data(), frame), (moved(), frame_for(plan, moved()))):
        x, z = rows.column("x").values, rows.column("z").values
        wanted = (
            2 * z / data().column("z").values.mean()
            + 3 * (x < 4)
            + (rows.column("f").codes == 0) * np.exp(-8)
        )
        assert with_nonlinear(plan, found, dpars)["mu"][0] == pytest.approx(wanted)


@pytest.mark.parametrize(
    "text",
    [
        "-a^2 + (-a)^3 - b^-2 + a^0 + a^b + (0 * a)^b / 3",
        "sqrt(a) + square(b) + pow(a, 1.5) + expm1(a) + log1p(b) + log2(a) + log10(b) + log(a) + abs(a - b)",
        "sin(a) + cos(b) + tan(a) + tanh(b) + Phi(a) + pnorm(b) + inv_logit(a) + logit(b)",
        "a - (b - a) - b / (a * b) / 2 * -b + 2^a^b + 1 / 2 * a - -a + a^-0.5 * b^-1 + (a > b - a)",
        "step(a - b) + 2 * (a < b) + 4 * (a >= 0.5) + fmin(a, b) + 3 * fmax(a, b) + step(0 * a)",
    ],
)
def test_arithmetic_in_stan_comes_to_what_numpy_does(text):
    values = dict(zip("ab", np.random.default_rng(0).uniform(0.1, 0.9, (2, 50)), strict=True))
    tree, helpers = parse(text), (files("bayesd.terms") / "nonlinear.stan").read_text()
    body = in_stan(tree, lambda name: name.name)
    source = f"functions {{ {helpers} vector f(vector a, vector b) {{ return {body}; }} }}"
    found = stanli.Function("f", stan_code=source)(**values)
    assert found == pytest.approx(calculate(tree, lambda name: values[name.name]), rel=1e-10)


NONLINEAR = {"nonlinear": True, "formulas": ["a ~ 1"]}


@pytest.mark.parametrize(
    ("formula", "spec", "said"),
    [
        ("y ~ mo(size)", {}, "`factors`"),
        ("y ~ mo(x)", {}, "whole number"),
        ("y ~ mo(day):mo(rating)", {}, "two monotonic"),
        ("y ~ (mo(rating) | g)", {}, "also be a population-level"),
        ("y ~ mo(rating)", {"priors": [{"prior": "dirichlet(c(1, 2))", "class": "simo"}]}, "its 3 steps"),
        ("y ~ mo(rating)", {"priors": [{"prior": "beta(1, 2)", "class": "simo"}]}, "take dirichlet()"),
        ("y ~ x", {"priors": [{"prior": "horseshoe()", "class": "b", "coef": "x"}]}, "whole of class b"),
        ("y ~ x", {"priors": [{"prior": "horseshoe()", "class": "sigma"}]}, "whole of class b"),
        ("y ~ x", {"priors": [{"prior": "R2D2(mean_R2 = 1)", "class": "b"}]}, "between 0 and 1"),
        ("rating ~ cs(x)", {"family": "acat", "priors": [{"prior": "R2D2()", "class": "b"}]}, "cs()"),
        ("y ~ (1 | gr(g, by = f))", {}, "more than one value of 'f'"),
        ("y ~ (1 | gr(g, dist = 'cauchy'))", {}, "student"),
        ("y ~ (1 | gr(g, dist = 'student')) + (0 + x | g)", {}, "|ID|"),
        ("y ~ (1 | mm(g))", {}, "two or more"),
        ("y ~ (1 | mm(g, day, weights = cbind(y, z)))", {}, "negative"),
        ("mvbind(y, y) ~ x", {}, "told apart"),
        ("mvbind(day, g) ~ x", {"family": "poisson", "rescor": True}, "all gaussian"),
        ("mvbind(y, z) | weights(w) ~ x", {}, "`rescor` to false"),
        ("y ~ a * x", {"nonlinear": True}, "needs parameters"),
        ("y ~ aa * x", NONLINEAR, "Did you mean 'aa'"),
        ("y ~ a * x + b", NONLINEAR, "no column 'b'"),
        ("y ~ a * f", NONLINEAR, "text or a factor"),
        ("y ~ a + (1 | g)", NONLINEAR, "no group terms"),
        ("y ~ scale(a * x)", NONLINEAR, "scale() cannot be used"),
        ("y ~ a %% x", NONLINEAR, "%% cannot be applied"),
    ],
)
def test_what_a_term_cannot_do_is_refused(formula, spec, said):
    error = refusal(formula, **spec)
    assert said in f"{error.detail} {error.hint}"
