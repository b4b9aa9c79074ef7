"""A wrong model is refused with its cause and its place. Nothing is misread."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesd.design.linear import UNSUPPORTED
from bayesd.errors import InputError
from bayesd.expr.arithmetic import FUNCTIONS
from bayesd.expr.functions import TABLE_FUNCTIONS
from bayesd.model.model_matrices import frame_for, used_rows
from bayesd.model.planning import check_spec
from bayesd.model.spec import ModelSpec
from tests.model.planned import PROPER, data, planned, refusal, underlined


@pytest.mark.parametrize(
    ("formula", "code", "place", "said"),
    [
        ("y ~ x + schol", "unknown_column", "schol", "Did you mean 'school'"),
        ("y ~ (1 | itme)", "unknown_column", "itme", "Did you mean 'item'"),
        ("y ~ scal(x)", "unknown_function", "scal(x)", "Did you mean 'scale'"),
        ("y ~ system('ls')", "unknown_function", "system('ls')", "system()"),
        ("y ~ scales::rescale(x)", "unknown_function", "scales::rescale(x)", "scales::"),
        ("y ~ poly(x, degre = 2, row = TRUE)", "unknown_argument", "TRUE", "Did you mean 'raw'"),
        ("y ~ poly(day, 4)", "too_few_values", "poly(day, 4)", "more than 4"),
        ("y ~ log(f)", "not_a_number", "f", "is text or a factor"),
        ("y ~ log(x - 5)", "not_finite", None, "row 2"),
        ("y ~ I(1e300 * x)", "not_finite", None, "1e+100"),
        ("y ~ scale(0 * x + 0.1)", "constant_column", "0 * x + 0.1", "does not vary"),
        ("y ~ I(size == 'smal')", "unknown_level", "size", "Did you mean 'small'"),
        ("y ~ I(f > 2)", "not_ordered", "f > 2", "no order"),
        ("y ~ recode(f, a = 1, b = 2)", "unlisted_level", "recode(f, a = 1, b = 2)", "'C'"),
        ("y ~ 2 * x", "bad_term", "2", "I(2 * x)"),
        ("y ~ y + x", "bad_term", "y", "itself"),
        ("y ~ x + 1 | g", "bad_term", "x + 1 | g", "parentheses"),
        ("y ~ x * (1 | g)", "bad_term", "1 | g", "part of another"),
        ("y ~ (0 | g)", "bad_term", "0 | g", "no effects"),
        ("y ~ (1 | factor(g))", "bad_term", "factor(g)", "derived"),
        ("y ~ (1 | p | g) + (1 | p | item)", "bad_term", "1 | p | item", "|p|"),
        ("y ~ (1 | g) + (x | g)", "repeated_group_effect", "x | g", "0 +"),
        ("y ~ cs(x)", "bad_term", "x", "ordinal"),
        ("y ~ x:offset(z)", "unsupported_syntax", "offset(z)", "offset()"),
        ("y ~ (cs(1) | g)", "unsupported_syntax", "cs(1)", "cs()"),
        ("y ~ (1 | gr(g, cov = A))", "unknown_matrix", "A", "data2"),
        ("y | vint(x) ~ x", "unsupported_syntax", "vint(x)", "vint()"),
        ("cbind(day, g) ~ x", "unsupported_syntax", "cbind(day, g)", "trials("),
        ("y | weight(w) ~ x", "unknown_addition", "weight(w)", "Did you mean 'weights()'"),
        ("y | se(w) + se(z) ~ x", "repeated_addition", "se(z)", "twice"),
        ("~ x", "bad_formula", "~ x", "response"),
    ],
)
def test_a_wrong_formula(formula, code, place, said):
    error = refusal(formula)
    assert error.code == code
    assert place is None or underlined(error) == place
    assert said in f"{error.detail} {error.hint}"


@pytest.mark.parametrize(
    ("spec", "code", "said"),
    [
        ({"filter": "f == 'a'"}, "single_level", "'f' is 'a' in every row"),
        ({"filter": "f != 'c'"}, "unknown_level", "Did you mean 'C'"),
        ({"filter": "f %in% c('a', 'B')"}, "unknown_level", "Did you mean 'b'"),
        ({"filter": "day = 1"}, "unknown_operator", "=="),
        ({"filter": "day"}, "bad_filter", "true or false"),
        ({"filter": "day > 100"}, "no_rows", "filter"),
        ({"filter": "is.na(gappy)", "formulas": ["sigma ~ gappy"]}, "no_rows", "gappy in 3 rows"),
        ({"factors": {"F": []}}, "unknown_column", "Did you mean 'f'"),
        ({"factors": {"f": ["a", "b"]}}, "unlisted_level", "'C'"),
        ({"contrasts": {"ff": "sum"}}, "unknown_column", "Did you mean 'f'"),
        ({"contrasts": {"x": "sum"}}, "bad_contrasts", "not a factor"),
        ({"contrasts": {"f": [[1], [-1]]}}, "bad_contrasts", "3 levels"),
        ({"contrasts": {"f": {"u": [1, -1, 0], "v": [2, 0, 1]}}}, "bad_contrasts", "combination"),
        ({"derived": {"u": "v + 1", "v": "u"}}, "circular_columns", "'u'"),
        ({"derived": {"u": "poly(x, 2)"}}, "several_columns", "several"),
        ({"derived": {"unused": "xx"}}, "unknown_column", "'xx'"),
        ({"formulas": ["sigma ~ x", "sigma = 1"]}, "repeated_formula", "twice"),
        ({"formulas": ["log(sigma) ~ x"]}, "bad_formula", "sigma ~ x"),
    ],
)
def test_a_wrong_option(spec, code, said):
    error = refusal("y ~ f + x", **spec)
    assert error.code == code
    assert said in f"{error.detail} {error.hint}"


@pytest.mark.parametrize("function", UNSUPPORTED)
def test_unsupported_terms_are_refused_by_name_with_no_data(function):
    for spec in (
        {"formula": f"y ~ z:{function}(x)"},
        {"formula": "y ~ 1", "formulas": [f"sigma ~ {function}(x)"]},
        {"formula": "y ~ 1", "formulas": [f"{function}(sigma ~ x)"]},
    ):
        with pytest.raises(InputError, match=rf"{function}\(\), are not supported"):
            check_spec(ModelSpec(**spec))


@pytest.mark.parametrize(
    ("formula", "spec", "said"),
    [
        ("y ~ x + z + w + I(2 * x - w + 1)", {}, "'I2MUxMwP1' is a linear combination of 'x', 'w'"),
        ("y ~ x + I(0 * z + 0.1)", {}, "'I0MUzP0.1' is the same in every row"),
        ("y ~ f * h", {"filter": "!(f == 'b' & h == 'yes')"}, "'fb:hyes' is the same in every row"),
        ("y ~ 0 + Intercept + school + I(g > 6)", {}, "'Ig>6TRUE' is a linear combination of 'schoolsouth'"),
        ("y ~ x + z + w", {"filter": "g == 1 & f != 'b' & l"}, "column of"),
        (
            "y ~ 1",
            {"formulas": ["sigma ~ x + scale(x)"]},
            "'sigma_scalex' is a linear combination of 'sigma_x'",
        ),
        ("rating ~ x + cs(x)", {"family": "acat"}, "'x' is a linear combination of 'x'"),
    ],
)
def test_collinear_columns_are_refused_under_flat_priors_only(formula, spec, said):
    error = refusal(formula, **spec)
    assert error.code == "collinear_columns"
    assert said in error.detail
    priors = [PROPER[0] | {"dpar": "sigma"}] if "formulas" in spec else PROPER
    assert planned(formula, **spec, priors=priors)[1].size > 0


def test_columns_that_are_only_close_to_collinear_pass():
    year = np.arange(1990.0, 2025)
    plan, _ = planned("y ~ year + I(year^2) + I(year^3)", {"y": np.sin(year), "year": year})
    assert len(plan.predictors[0].columns) == 4


def test_names_that_would_merge_are_refused():
    assert refusal("y ~ f", {"y": [1, 2, 3], "f": ["a", "b c", "bc"]}).code == "repeated_name"
    assert refusal("y ~ 0 + Intercept", {"y": [1, 2], "Intercept": [1, 2]}).code == "bad_term"


def test_sizes_are_refused_before_anything_of_that_size_is_made():
    rows = 200_000
    codes = np.arange(rows)
    table = {"y": np.sin(codes), "a": codes % 1500, "b": codes % 1499, "id": codes}
    assert refusal("y ~ factor(a) * factor(b)", table).code == "too_many_coefficients"
    assert refusal("y ~ factor(id)", table).code == "too_many_coefficients"
    assert refusal("y ~ factor(a)", table).code == "design_too_large"
    assert refusal("y ~ (factor(b %% 101) | a)", table).code == "too_many_coefficients"
    assert refusal("y ~ " + " * ".join(f"x{number}" for number in range(40))).code == "too_many_terms"
    assert refusal("y ~ I(x %in% 1:1e12)").code == "list_too_long"


leaves = st.sampled_from(
    ["x", "w", "f", "l", "day", "gappy", "g", "0", "1", "2", "0.5", "1e300", "'a'", "TRUE", "NA", "Inf", "."]
)
functions = st.sampled_from(
    [*TABLE_FUNCTIONS, *list(FUNCTIONS)[-8:], "c", "seq", "offset", "cs", "gr", "s", "t2", "mo", "mm", ""]
)
operators = st.sampled_from(["+", "-", "*", "/", ":", "^", "%in%", "|", "||", "==", "<", "&", "~"])
expressions = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, operators, inner),
        st.builds("{}({})".format, functions, st.lists(inner, min_size=1, max_size=3).map(", ".join)),
        st.builds("{}({})".format, functions, inner),
    ),
    max_leaves=5,
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(expressions, st.sampled_from(["term", "derived", "filter", "response"]))
def test_any_expression_gives_a_usable_plan_or_a_refusal(text, role):
    spec = {
        "term": {"formula": f"y ~ {text}"},
        "derived": {"formula": "y ~ made", "derived": {"made": text}},
        "filter": {"formula": "y ~ x", "filter": text},
        "response": {"formula": f"{text} ~ z"},
    }[role]
    try:
        plan, frame = planned(**spec)
    except InputError as error:
        assert error.detail  # noqa: PT017
        return
    again = frame_for(plan, data().take(used_rows(plan, data())), response=True)
    assert np.isfinite(frame.matrices["mu"]).all()
    np.testing.assert_allclose(again.matrices["mu"], frame.matrices["mu"], atol=1e-9)
