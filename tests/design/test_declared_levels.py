"""What a model makes of its columns' labels, and says of them."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.model.model_matrices import frame_for
from bayesd.model.preview import preview_of
from bayesd.posterior.printing import summary_text
from bayesd.posterior.summary import summary
from bayesd.stats.estimates import Summarizing
from tests.model.planned import PROPER, planned, refusal
from tests.posterior.examples import fit_with

DECLARED = {"o": list("ABCD")}


def seen(levels):
    return {"o": list(levels) * 4, "y": np.arange(4.0 * len(levels))}


@pytest.mark.parametrize("levels", ["BCD", "ACD", "ABC"])
@pytest.mark.parametrize(
    ("term", "factors"), [("mo(o)", DECLARED), ("mo(ordered(o, levels = c('A', 'B', 'C', 'D')))", {})]
)
def test_a_declared_level_that_no_row_has_keeps_its_monotonic_step(levels, term, factors):
    plan, _ = planned(f"y ~ {term}", seen(levels), factors=factors, priors=PROPER)
    assert sum(row.class_ == "simo" for row in plan.parameters.reported) == 3
    steps = frame_for(plan, table_from({"o": list("ABCD")})).matrices["mu"][:, 1:]
    np.testing.assert_array_equal(steps, np.tri(4, 3, -1))


def test_a_last_step_that_no_row_takes_needs_a_prior():
    assert "No row has 'D'" in refusal("y ~ mo(o)", seen("ABC"), factors=DECLARED).detail
    plan, _ = planned("y ~ mo(o)", seen("BCD"), factors=DECLARED)
    assert plan.predictors[0].monotonic.ladders[0].steps == 3


def test_one_level_seen_of_several_is_no_monotonic_predictor():
    assert refusal("y ~ mo(o)", seen("B"), factors=DECLARED).code == "single_level"


@pytest.mark.parametrize(
    ("values", "spec", "words"),
    [
        (["correct", "error"], {"family": "bernoulli"}, "probability that y is 'error', and not 'correct'"),
        (
            ["correct", "error"],
            {"family": "bernoulli", "factors": {"y": ["error", "correct"]}},
            "y is 'correct', and",
        ),
        ([1, 2], {"family": "bernoulli"}, "probability that y is '2', and not '1'"),
        (["red", "blue", "green"], {"family": "categorical"}, "each category of y against 'blue'"),
        (
            ["lo", "hi", "mid"],
            {"family": "cumulative", "factors": {"y": ["lo", "mid", "hi"]}},
            "are 'lo', 'mid'",
        ),
    ],
)
def test_the_dry_run_and_the_summary_say_which_outcome_is_modelled(values, spec, words):
    table = table_from({"y": values * 5})
    plan, _ = planned("y ~ 1", table, **spec)
    rng = np.random.default_rng(0)
    fit = fit_with(plan, table, {row.name: rng.normal(size=(2, 50)) for row in plan.parameters.reported}, ())
    (note,) = preview_of(plan).notes
    assert words in note.message
    assert note.message in summary_text(summary(fit, Summarizing()))


def test_zeros_and_ones_need_no_explaining():
    assert not preview_of(planned("y ~ 1", {"y": [0, 1] * 5}, family="bernoulli")[0]).notes
