"""The parts of the client that need no service."""

import runpy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesd_client import ClientError, Result, options
from bayesd_client.priors import read_prior
from bayesd_client.progress import progress_bar
from bayesd_client.requests import updated_formula


def test_the_typed_keywords_are_made_from_the_description_of_the_api():
    generator = runpy.run_path(str(Path(__file__).parents[2] / "clients/python/generate_options.py"))
    assert Path(options.__file__).read_text() == generator["options_module"](), "run `make openapi`"
    assert {"class_", "alpha"} <= options.HypothesisOptions.__annotations__.keys()


@pytest.mark.parametrize(
    ("change", "formula"),
    [
        (". ~ .", "y | se(s) ~ x.1 + (1 | g)"),
        ("~ . + z - x.1", "y | se(s) ~ x.1 + (1 | g) + z - x.1"),
        ("log(v) ~ . * `a . b` + I(.5 * z)", "log(v) ~ (x.1 + (1 | g)) * `a . b` + I(.5 * z)"),
        (". + weights(w) ~ z", "y | se(s) + weights(w) ~ z"),
    ],
)
def test_a_dot_in_an_update_is_that_side_of_the_old_formula(change, formula):
    assert updated_formula("y | se(s) ~ x.1 + (1 | g)", change) == formula


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("normal(0, 5)", {"prior": "normal(0, 5)"}),
        ("prior(lkj(2), cor)", {"prior": "lkj(2)", "class": "cor"}),
        ("horseshoe(df = 3), coef = Intercept[2]", {"prior": "horseshoe(df = 3)", "coef": "Intercept[2]"}),
        (
            """set_prior(class='b', "flat", coef="a,(b", lb = 0)""",
            {"prior": "flat", "class": "b", "coef": "a,(b", "lb": "0"},
        ),
    ],
)
def test_a_prior_is_read_as_brms_reads_its_arguments(text, fields):
    assert read_prior(text) == fields


@pytest.mark.parametrize(
    "text",
    ["normal(0, 5", "prior(a(1)) + prior(b(2))", "c(prior(a(1)), prior(b(2)))x)", "flat, class=b, class=sd"],
)
def test_an_unreadable_prior_is_refused(text):
    with pytest.raises(ClientError, match="Cannot read the prior"):
        read_prior(text)


@settings(max_examples=100, derandomize=True)
@given(st.text(st.characters(exclude_characters='"'), min_size=1))
def test_any_quoted_coefficient_comes_through(name):
    assert read_prior(f'normal(0, 1), coef = "{name}"') == {"prior": "normal(0, 1)", "coef": name}


def estimate(**fields):
    return {"estimate": 1.23456, "est_error": 0.5, "lower": 0.1, "upper": 2.0, "reason": None} | fields


def test_users_text_stays_text_in_a_terminal_and_a_notebook():
    hostile = "<script>x</script>\x1b[2J"
    result = Result(
        {"held": {hostile: 1}, "results": [estimate(level=hostile)], "warnings": [hostile]}, "results"
    )
    assert "\x1b" not in str(result)
    assert "<script>" not in result._repr_html_()
    assert result._repr_html_().count("&lt;script&gt;") == 3


def test_a_column_of_the_data_does_not_displace_a_result():
    (row,) = Result({"results": [estimate(values={"estimate": "x", "age": 30})]}, "results").rows
    assert (row["estimate"], row["values.estimate"], row["age"]) == (1.23456, "x", 30)


def test_small_estimates_keep_their_digits_and_reasons_become_footnotes():
    rows = [
        estimate(),
        estimate(estimate=0.000123, est_error=0.00004),
        estimate(upper=None, reason="Infinite."),
    ]
    lines = [line.split() for line in str(Result({"results": rows}, "results")).splitlines()]
    assert [line[0] for line in lines] == ["estimate", "1.23", "0.000123", "1.23", "[1]"]
    assert lines[3:] == [["1.23", "0.50", "0.10", "NA", "[1]"], ["[1]", "Infinite."]]


def test_a_prompt_shows_the_start_of_a_long_table_and_print_shows_all():
    result = Result({"results": [estimate(row=row) for row in range(100)]}, "results")
    assert repr(result).endswith("… and 60 more rows")
    assert len(str(result).splitlines()) == 101


def test_the_bar_shows_the_stage_and_the_time_left(capsys):
    with progress_bar() as show:
        show({"stage": "sampling", "fraction": 0.25, "seconds_left": 64.5, "chains": [{"warming_up": True}]})
    shown = capsys.readouterr().err
    assert all(part in shown for part in ("Sampling (warm-up)", "25%", "about 01:05 left"))
