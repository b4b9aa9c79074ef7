import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesd.errors import InputError, LimitError
from bayesd.expr.arithmetic import calculate, constant_number
from bayesd.expr.parser import MAX_LENGTH, MAX_NESTING, parse
from bayesd.expr.tree import Binary, Call, Name, Parentheses, Text, Unary, backticked, deparse, names_in
from tests.model.planned import underlined

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def grouped(node):
    """The tree with every operation in brackets."""
    match node:
        case Binary():
            return f"[{grouped(node.left)} {node.operator} {grouped(node.right)}]"
        case Unary():
            return f"[{node.operator}{grouped(node.operand)}]"
        case Parentheses():
            return f"({grouped(node.inner)})"
        case Call():
            return f"{node.function}({[(each.name, grouped(each.value)) for each in node.arguments]})"
    return deparse(node)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-a^b^c", "[-[a ^ [b ^ c]]]"),
        ("a^-b*c", "[[a ^ [-b]] * c]"),
        ("-a:b", "[[-a] : b]"),
        ("a*b %in% c:d", "[a * [b %in% [c : d]]]"),
        ("a - b - c", "[[a - b] - c]"),
        ("!a == b & c | d", "[[[![a == b]] & c] | d]"),
        ("a + !b + c", "[a + [![b + c]]]"),
        ("y | w ~ x + 1 | g", "[[y | w] ~ [[x + 1] | g]]"),
        ("x < -0.5*b", "[x < [[-0.5] * b]]"),
        ("a**2 # squared\n + 1e5 + .5 + 3L", "[[[[a ^ 2] + 1e+05] + 0.5] + 3]"),
        ("größe + 时间 + a.b_c", "[[größe + 时间] + a.b_c]"),
    ],
)
def test_operators_bind_as_in_r(text, tree):
    assert grouped(parse(text)) == tree


def test_a_hypothesis_has_colons_and_brackets_in_its_names():
    tree = parse("-x:A1^2 + r_g[a b, Intercept] = `A&B`", parameter_names=True)
    assert [name.name for name in names_in(tree)] == ["x:A1", "r_g[ab,Intercept]", "A&B"]


@pytest.mark.parametrize(
    ("text", "place", "said"),
    [
        ("y ~ x + * z", "*", "character 9"),
        ("y ~ reaction time", "time", "backticks"),
        ("y ~ data$x", "$", "alone"),
        ("y ~ (1 | g", "", "never closed"),
        ("y ~ x −1", "−", "hyphen"),
        ("f == “a”", "“", "straight"),
        ("f == 'a", "'", "never closed"),
        ("0 < x < 1", "0 < x < 1", "&"),
        ("a = 1 & b = 2", "=", "=="),
        ("  ", "", "empty"),
        ("x * 1e999", "1e999", "too large"),
        ("__import__('os').system('true')", "_", "character 1"),
    ],
)
def test_a_syntax_error_has_its_place_and_cause(text, place, said):
    with pytest.raises(InputError) as raised:
        parse(text)
    assert underlined(raised.value) == place
    assert said in f"{raised.value.detail} {raised.value.hint}"


@pytest.mark.parametrize(
    "nest", [lambda n: "(" * n + "1" + ")" * n, lambda n: "-" * n + "1", lambda n: "1^" * n + "1"]
)
def test_nesting_is_limited(nest):
    assert constant_number(parse(nest(MAX_NESTING))) == 1
    for depth in (MAX_NESTING + 1, 5_000):
        with pytest.raises(LimitError, match="nested"):
            parse(nest(depth))


def test_a_sum_may_be_as_long_as_the_text():
    count = MAX_LENGTH // 2
    tree = parse("+".join("1" * count))
    assert constant_number(tree) == deparse(tree).count("1") == count
    with pytest.raises(LimitError, match="characters"):
        parse("+".join("1" * (count + 1)))


def test_logic_has_three_values():
    values = {"a": np.array([[0.0], [1], [np.nan]]), "b": np.array([0.0, 1, np.nan])}

    def table(text):
        return np.nan_to_num(calculate(parse(text), lambda name: values[name.name]), nan=9).tolist()

    assert table("a & b") == [[0, 0, 0], [0, 1, 9], [0, 9, 9]]
    assert table("a | b") == [[0, 1, 9], [1, 1, 1], [9, 1, 9]]
    assert table("!(a > b)") == [[1, 1, 9], [0, 1, 9], [9, 9, 9]]


def test_constants_are_worked_out():
    assert constant_number(parse("log(base = 2, 8) + -7 %% 3 + 7 %/% 2 + inv_logit(0)")) == pytest.approx(8.5)
    assert constant_number(parse("-Inf")) == -math.inf
    for text in ("log(-1)", "x", "'1'", "exec(1)", "1 && 1", "log()", "log(1, 2, 3)", "log(y = 1)"):
        with pytest.raises(InputError):
            constant_number(parse(text))


storable = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=8)
atoms = st.one_of(storable.map(backticked), st.floats(0, allow_infinity=False).map(lambda x: repr(abs(x))))
expressions = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "^", ":", "%in%", "&", "|"]), inner).map(
            " ".join
        ),
        st.tuples(st.sampled_from("-+"), inner).map("".join),
        st.builds("({} <= {})".format, inner.map("({})".format), inner.map("({})".format)),
        st.builds("f({}, k = !{})".format, inner, inner),
    ),
    max_leaves=8,
)


@seeded
@given(expressions)
def test_printed_text_parses_to_the_same_tree(text):
    tree = parse(text)
    assert grouped(parse(deparse(tree))) == grouped(tree)


@seeded
@given(storable, st.floats(0, allow_infinity=False))
def test_any_name_text_and_number_can_be_written(name, number):
    written = parse(backticked(name))
    assert isinstance(written, Name)
    assert written.name == name
    assert parse(deparse(Text(name, written.place))).value == name
    assert parse(deparse(parse(repr(abs(number))))).value == number


@seeded
@given(st.text(max_size=30) | st.text("ax1.e ()[]~+-*/^:|&!<>=%,'\"`\\#\n", max_size=30), st.booleans())
def test_any_text_gives_a_tree_or_a_refusal(text, parameter_names):
    try:
        place = parse(text, parameter_names=parameter_names).place
    except InputError as error:
        place = error.place
    assert "\0" in text or 0 <= place.start <= place.end <= len(text)
