"""The parts of the client that need no service."""

from pathlib import Path
from typing import get_args

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesd_client import ClientError, Result, options
from bayesd_client.priors import read_prior
from bayesd_client.progress import progress_bar

SCHEMAS = yaml.load((Path(__file__).parents[2] / "openapi.yaml").read_text(), yaml.CSafeLoader)["components"][
    "schemas"
]
NEW_ROWS = {"rows", "dataset", "version"}


@pytest.mark.parametrize(
    ("keywords", "schema", "given_otherwise"),
    [
        (options.ReadOptions, "ReadOptions", set()),
        (options.ModelOptions, "ModelSpec", {"formula"}),
        (options.SamplerOptions, "Sampler", set()),
        (options.HypothesisOptions, "HypothesesRequest", {"hypotheses"}),
        (options.PredictionOptions, "PredictionRequest", NEW_ROWS),
        (options.ResidualOptions, "ResidualsRequest", NEW_ROWS),
        (options.RowOptions, "R2Request", NEW_ROWS),
        (options.EffectOptions, "ConditionalEffectsRequest", {"effects"}),
        (options.SmoothOptions, "SmoothsRequest", {"smooths"}),
        (options.MeanOptions, "MarginalMeansRequest", {"variables"}),
        (options.IndexOptions, "IndicesRequest", {"parameters"}),
        (options.SimulationOptions, "SimulationRequest", NEW_ROWS),
        (options.Folding, "Folding", set()),
        (options.ComparisonOptions, "ComparisonRequest", {"fits"}),
    ],
)
def test_the_typed_keywords_are_the_fields_of_the_request(keywords, schema, given_otherwise):
    names = {name.removesuffix("_") for name in keywords.__annotations__}
    assert names | given_otherwise == SCHEMAS[schema]["properties"].keys()


def test_the_kinds_of_plot_are_the_services():
    fields = [
        schema["properties"]["plot"] for schema in SCHEMAS.values() if "plot" in schema.get("properties", ())
    ]
    assert set(get_args(options.PlotKind)) == {
        kind for each in fields for kind in each.get("enum") or [each["const"]]
    }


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
