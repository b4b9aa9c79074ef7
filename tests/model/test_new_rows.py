"""New rows go through what the fit learned, and never change it."""

import numpy as np
import pytest

from bayesd.data.table import table_from, table_from_rows
from bayesd.errors import InputError
from bayesd.model.model_matrices import frame_for
from tests.model.planned import data, planned, uncentered


@pytest.mark.parametrize(
    "term",
    [
        "poly(x, 2)",
        "scale(poly(x, 2))",
        "I(x - mean(x)) + I(z / max(z)) + I(w > quantile(w, 0.3))",
        "center(x) + standardize(z, two_sd = TRUE) + rescale(w) + rescale(h)",
        "bs(x, df = 5) + ns(z, 3)",
        "cut(x, 3) + I(w - ave(w, g))",
        "factor(day) + relevel(f, 'b') + ordered(size)",
        "factor(day, labels = c('a', 'b', 'c', 'd'))",
        "as.numeric(factor(day)) + I(ordered(size) > 'large') + I(f < 'b')",
        "interaction(h, l) + recode(f, a = 1, .default = 0)",
    ],
)
def test_a_row_has_the_same_columns_alone_as_among_the_data(term):
    plan, frame = planned(f"y ~ {term} + (0 + {term} || g)", contrasts="sum")
    columns = {each.name: data().column(each.name) for each in plan.inputs if each.name != "y"}
    for row in (0, 7, 40):
        cells = {
            name: column.levels[column.codes[row]] if hasattr(column, "levels") else column.values[row].item()
            for name, column in columns.items()
        }
        alone = frame_for(plan, table_from_rows([cells]))
        assert alone.matrices["mu"][0] == pytest.approx(frame.matrices["mu"][row], abs=1e-12)
        assert alone.groups[0].values[0] == pytest.approx(frame.groups[0].values[row], abs=1e-12)
        assert alone.groups[0].index == frame.groups[0].index[row]


def test_json_values_take_the_types_of_the_data():
    plan, _ = planned("y ~ day + l + x", factors={"day": [20, 10, 2, 1]})
    frame = frame_for(plan, table_from({"day": [10, "2", 20.0], "l": ["true", 0, True], "x": ["1.5", 2, 3]}))
    assert uncentered(plan, frame) == pytest.approx(
        np.array([[1, 1, 0, 0, 1, 1.5], [1, 0, 1, 0, 0, 2], [1, 0, 0, 0, 1, 3]])
    )


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        ({"f": "c"}, "unknown_level", "Did you mean 'C'"),
        ({"f": None}, "missing_value", "Row 2 has no value for 'f'"),
        ({"w": None}, "missing_value", "Row 2 has no value for 'w'"),
        ({"w": "long"}, "wrong_type", "'w' must be a number"),
        ({"w": 0}, "not_finite", "'log(w)' is not a finite number in row 2"),
        ({"g": 99}, "new_group_level", "Row 2 has '99' for 'g'"),
        ({"g": None}, "new_group_level", "Row 2 has no value for 'g'"),
    ],
)
def test_a_row_that_cannot_be_predicted_is_named(change, code, said):
    plan, _ = planned("y ~ f + log(w) + (1 | g)")
    good = {"f": "a", "w": 1, "g": 1}
    with pytest.raises(InputError) as raised:
        frame_for(plan, table_from_rows([good, good | change]))
    assert raised.value.code == code
    assert said in f"{raised.value.detail} {raised.value.hint}"


def test_only_the_columns_in_use_are_needed():
    plan, _ = planned("rating | weights(w) ~ x + (z | g)", family="cumulative", filter="f != 'a'")
    frame = frame_for(plan, table_from({"x": [1]}), groups=False)
    assert (frame.size, frame.observed[0].y, frame.groups[0].values.tolist()) == (1, None, [[0, 0]])
    assert frame_for(plan, table_from({"x": [1], "g": [3]}), groups="(1 | g)").groups[0].index == [2]
    with pytest.raises(InputError, match="no 'x'") as raised:
        frame_for(plan, table_from({"X": [1]}), groups=False)
    assert "'X'" in raised.value.hint


def test_new_group_levels_are_marked_once_each():
    plan, _ = planned("y ~ (1 | g) + (1 | g:h) + (1 | item)")
    rows = table_from({"g": [2, 50, None, 50, None, 60], "h": ["no", "no", "no", "yes", "no", "no"]})
    g, crossed, item = frame_for(plan, rows, new_levels=True).groups
    assert (g.index.tolist(), g.new_levels) == ([1, 12, 14, 12, 14, 13], ("50", "60", None))
    assert crossed.new_levels == ("50_no", "50_yes", "60_no", None)
    assert plan.groups[1].levels[crossed.index[0]] == "2_no"
    assert (crossed.index[1:] - len(plan.groups[1].levels)).tolist() == [0, 3, 1, 3, 2]
    assert (item.index.tolist(), item.new_levels) == ([9] * 6, (None,))


def test_group_effects_are_chosen_by_name_and_not_by_position():
    plan, frame = planned("y ~ (0 + z + x + z:x | g) + (1 | item)")
    g, item = frame_for(plan, data(), groups="~ (0 + x:z + x | g)").groups
    assert g.values == pytest.approx(frame.groups[0].values * [0, 1, 1])
    assert not item.values.any()
    assert [each.values.any() for each in frame_for(plan, data(), groups=["item"]).groups] == [False, True]
    for wrong in ("(x | g)", "(1 | h)", "x + (1 | item)", ["h"]):
        with pytest.raises(InputError):
            frame_for(plan, data(), groups=wrong)


def test_taking_rows_of_a_frame_is_framing_those_rows():
    plan, frame = planned("y | weights(w) ~ x + offset(z) + (x | g)")
    framed = frame_for(plan, data().take(np.arange(3, 6)), response=True)
    for rows in (slice(3, 6), np.arange(3, 6), np.isin(np.arange(frame.size), [3, 4, 5])):
        taken = frame.take(rows)
        assert taken.size == 3
        assert np.array_equal(taken.matrices["mu"], framed.matrices["mu"])
        assert np.array_equal(taken.offsets["mu"], framed.offsets["mu"])
        assert np.array_equal(taken.groups[0].values, framed.groups[0].values)
        assert np.array_equal(taken.observed[0].weights, framed.observed[0].weights)
