"""What is learned from a response, and what is refused."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.families.choice import choose_family
from bayesd.model.model_matrices import frame_for
from tests.families.examples import BRMS, planned


def refusal(columns, formula, **spec):
    with pytest.raises(InputError) as caught:
        planned(columns, formula, **spec)
    return f"{caught.value.detail} {caught.value.hint}"


@pytest.mark.parametrize(
    ("family", "y", "rows", "advice"),
    [
        ("lognormal", [1.5, None, 0, 2], "row 3 (0)", "hurdle_lognormal"),
        ("gamma", [1.5, -1, 0, 2], "rows 2 (-1), 3 (0)", "gaussian"),
        ("poisson", [1, 1.5, 3], "row 2 (1.5)", "lognormal or gamma"),
        ("beta", [0.5, 0, 0.2], "row 2 (0)", "zero_inflated_beta"),
        ("beta", [0.5, 0, 1], "rows 2 (0), 3 (1)", "fit zero_one_inflated_beta"),
        ("bernoulli", [0, 1, 2, 2], "rows 3 (2), 4 (2)", "poisson"),
        ("bernoulli", ["no", "yes", "no", "yes", "ys"], "row 5 (ys)", "categorical"),
        ("cumulative", [0, 1, 2], "row 1 (0)", "'factors'"),
        ("cumulative", ["low", "high"], "order of the levels", "'factors'"),
        ("categorical", [1, 2.5], "row 2 (2.5)", "lognormal"),
        ("gaussian", ["no", "yes"], "'no', 'yes'", "bernoulli"),
        ("poisson", [1, 3e9], "row 2", "lognormal"),
        ("cumulative", [1, 1e9], "1,000,000,000 categories", "gaussian"),
        ("binomial", [0, 1], "number of trials", "bernoulli"),
    ],
)
def test_an_impossible_response_names_its_rows_and_a_family_that_fits(family, y, rows, advice):
    message = refusal({"y": y}, "y ~ 1", family=family)
    assert rows in message
    assert advice in message


@pytest.mark.parametrize(
    ("left", "family", "message"),
    [
        ("y | trials(n)", "binomial", "at most the number of trials. That is not so in row 3 (5)"),
        ("y | trials(n / 2)", "binomial", "whole numbers from 0"),
        ("y | trials(n)", "poisson", "does not take trials()"),
        ("y | weights(n - 3)", "gaussian", "row 1 (-1)"),
        ("y | weights(0)", "gaussian", "All weights are zero"),
        ("y | weights(kind)", "gaussian", "needs numbers"),
        ("y | se(n - 2)", "gaussian", "above 0. That is not so in row 1 (0)"),
        ("y | rate(n - 2)", "poisson", "above 0"),
        ("y | cens(n)", "gaussian", "rows 2 (3), 3 (4)"),
        ("y | cens(kind)", "gaussian", "not told where it ends"),
        ("y | cens(kind, n)", "gaussian", "must end above 'y', where it begins. That is not so in row 3 (4)"),
        ("y | trunc(ub = 4)", "gaussian", "row 3 (5)"),
        ("y | trunc(4, 4)", "gaussian", "lb must be below ub"),
        ("y | thres(3)", "cumulative", "has 5 categories"),
    ],
)
def test_a_wrong_addition_is_refused(left, family, message):
    columns = {"y": [1, 2, 5], "n": [2, 3, 4], "kind": ["none", "left", "interval"]}
    assert message in refusal(columns, f"{left} ~ 1", family=family)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"family": "gausian"}, "Did you mean 'gaussian'?"),
        ({"family": "cauchy"}, "'nu = 1'"),
        ({"family": "frechet"}, "does not have brms's family 'frechet'"),
        ({"family": "poisson", "link": "logit"}, "cannot have the link 'logit'"),
        ({"family": "poisson('sqrt')", "link": "log"}, "given twice"),
        ({"links": {"sigam": "log"}}, "Did you mean 'sigma'?"),
        ({"threshold": "equidistant"}, "Only ordinal families"),
        ({"formulas": ["sigam ~ x"]}, "Did you mean 'sigma'?"),
        ({"formulas": ["nu = 1"]}, "no parameter 'nu'"),
        ({"formulas": ["sigma = -1"]}, "cannot be held at -1"),
        ({"family": "shifted_lognormal", "formulas": ["ndt = 2"]}, "cannot be held at 2"),
        ({"family": "categorical(refcat = 9)"}, "not a category"),
    ],
)
def test_a_wrong_family_link_or_parameter_is_refused(spec, message):
    assert message in refusal(BRMS["data"], "rating ~ x", **spec)


@pytest.mark.parametrize(
    ("text", "name", "link"),
    [
        ("Gamma", "gamma", "log"),
        ("Gamma()", "gamma", "inverse"),
        ('Gamma(link = "log")', "gamma", "log"),
        ('brmsfamily("gamma")', "gamma", "log"),
        ("Beta()", "beta", "logit"),
        ("cumulative(probit, threshold = 'equidistant')", "cumulative", "probit"),
        ("zi_poisson", "zero_inflated_poisson", "log"),
    ],
)
def test_a_family_can_be_written_as_in_r(text, name, link):
    choice = choose_family(text, None, {}, None)
    assert (choice.family.name, choice.links["mu"]) == (name, link)


@pytest.mark.parametrize(
    ("y", "codes"),
    [
        ([1, 2, 1], [0, 1, 0]),
        (["yes", "no"], [1, 0]),
        ([True, True], [1, 1]),
        ([0, 0], [0, 0]),
        ([1, 1], [1, 1]),
    ],
)
def test_the_second_level_is_success(y, codes):
    assert planned({"y": y}, "y ~ 1", family="bernoulli")[1].observed[0].y.tolist() == codes


def test_an_outcome_that_the_fit_never_saw_can_be_scored():
    plan, _ = planned({"y": [0, 0, 0]}, "y ~ 1", family="bernoulli")
    assert frame_for(plan, table_from({"y": [1]}), response=True).observed[0].y.tolist() == [1]


def test_an_empty_category_keeps_its_place():
    plan, frame = planned({"y": [1, 2, 4]}, "y | thres(4) ~ 1", family="cumulative")
    assert (plan.responses[0].categories, frame.observed[0].y.tolist()) == (tuple("12345"), [0, 1, 3])
    for family in ("cumulative", "categorical"):
        plan, frame = planned({"y": list("DBD")}, "y ~ 1", family=family, factors={"y": list("ABCD")})
        assert (plan.responses[0].categories, frame.observed[0].y.tolist()) == (tuple("ABCD"), [3, 1, 3])


def test_categories_name_their_predictors():
    plan, frame = planned({"y": ["a", "b_1", "c 2"]}, "y ~ 1", family='categorical(refcat = "b_1")')
    assert [row.name for row in plan.parameters.reported] == ["b_mua_Intercept", "b_muc2_Intercept"]
    assert frame.observed[0].y.tolist() == [1, 0, 2]
    plan, _ = planned({"y": ["+", "-", "?"]}, "y ~ 1", family="categorical")
    assert len(set(plan.responses[0].mean_parameters)) == 2


@pytest.mark.parametrize("codes", [[-1, 0, 1], ["left", "none", "right"], ["l", "n", "r"]])
def test_censoring_is_read_in_each_spelling(codes):
    _, frame = planned({"y": [1, 2, 3], "c": codes}, "y | cens(c) ~ 1")
    assert frame.observed[0].censoring.tolist() == [-1, 0, 1]


def test_weights_are_scaled_only_when_asked():
    for option, expected in (("", [1, 3]), (", scale = TRUE", [0.5, 1.5])):
        _, frame = planned({"y": [1, 2], "w": [1, 3]}, f"y | weights(w{option}) ~ 1")
        np.testing.assert_allclose(frame.observed[0].weights, expected)


def test_the_summary_has_brmss_rows():
    priors = [{"prior": "normal(0, 1)"}]
    spec = {"family": "sratio", "threshold": "equidistant", "priors": priors}
    plan, _ = planned(BRMS["data"], "rating ~ h + cs(z) + (x | g)", **spec)
    assert [row.name for row in plan.parameters.reported] == [
        *(
            "b_Intercept[1]",
            "b_Intercept[2]",
            "b_Intercept[3]",
            "b_hq",
            "b_hr",
            "bcs_z[1]",
            "bcs_z[2]",
            "bcs_z[3]",
        ),
        *("sd_g__Intercept", "sd_g__x", "cor_g__Intercept__x", "disc", "delta"),
    ]
    assert (plan.parameters.reported[3].term, plan.parameters.reported[3].level) == ("h", "q")
