"""Filters, missing rows, derived columns, and what the dry run tells of them."""

import numpy as np
import pytest

from bayesd.data.table import Numeric, table_from
from bayesd.data.times import TimeScale
from bayesd.model.model_matrices import frame_for, used_rows
from bayesd.model.preview import preview
from bayesd.model.spec import ModelSpec
from tests.model.planned import PROPER, data, planned, refusal, uncentered

SMALL = {
    "y": [0.5, 1.5, 0.2, 2.5, 1.1, 0.9],
    "x": [1, 2, 3, 4, 5, 9],
    "f": ["a", "b", "c", "a", "b", "c"],
    "gap": [1, None, 3, None, 5, 6],
    "date": ["2024-01-05", "2024-03-01", "2023-12-31", "2024-02-10", "2024-03-01", "2024-01-05"],
}
X = np.array(SMALL["x"], dtype=float)


@pytest.mark.parametrize(
    ("definition", "values"),
    [
        ("center(x)", X - 4),
        ("standardize(x)", (X - 4) / X.std(ddof=1)),
        ("arm::rescale(x)", (X - 4) / (2 * X.std(ddof=1))),
        ("(x - mean(x)) / (2 * sd(x))", (X - 4) / (2 * X.std(ddof=1))),
        ("rescale(10 * (f == 'a'))", np.array([2, -1, -1, 2, -1, -1]) / 3),
        ("ifelse(f %in% c('a', 'c'), -0.5, x)", [-0.5, 2, -0.5, -0.5, 5, -0.5]),
        ("recode(f, a = 10, b = 20, c = 40)", [10, 20, 40, 10, 20, 40]),
        ("recode(x, `9` = 6)", [1, 2, 3, 4, 5, 6]),
        ("case_when(x < 3 ~ 1, gap > 4 ~ 2, .default = 7)", [1, 1, 7, 7, 2, 2]),
        ("ifelse(is.na(gap), mean(gap, na.rm = TRUE), gap)", [1, 3.75, 3, 3.75, 5, 6]),
        ("ifelse(x > 3, log(x - 3), 0)", [0, 0, 0, 0, np.log(2), np.log(6)]),
        ("as.numeric(as.character(factor(x))) - as.numeric(factor(x))", [0, 0, 0, 0, 0, 3]),
        ("cut(x, seq(0, 9, 3), labels = FALSE)", [1, 1, 1, 2, 2, 3]),
        ("date >= '2024-02-01'", [0, 1, 0, 1, 1, 0]),
        ("floor(log(10^x, 10)) + floor(log(x, 3)) + floor(log(2^(x + 28), 2))", [30, 32, 35, 37, 39, 48]),
        ("(x / 10) %in% seq(0.1, 0.3, 0.1)", [1, 1, 1, 0, 0, 0]),
    ],
)
def test_derived_columns(definition, values):
    plan, frame = planned("y ~ made", SMALL, derived={"made": definition})
    assert uncentered(plan, frame)[:, 1] == pytest.approx(values)


def test_recoding_merges_levels():
    plan, frame = planned("y ~ 0 + made", SMALL, derived={"made": "recode(f, a = 'z', c = 'z')"})
    assert plan.predictors[0].columns == ("madeb", "madez")
    assert frame.matrices["mu"][:, 0].tolist() == [0, 1, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("definition", "levels"),
    [
        ("recode(f, a = 'z', b = 'm', c = 'k')", ["m", "k", "z"]),
        ("recode(f, a = 'd', b = 'z', c = 'd')", ["z", "d"]),
        ("if_else(x > 5, NA, f)", ["b", "c", "a"]),
        ("case_when(x == 1 ~ 'b', .default = f)", ["b", "c", "a"]),
        ("ifelse(x == 1, 'other', f)", ["a", "b", "c", "other"]),
    ],
)
def test_what_is_chosen_from_a_factor_keeps_its_order(definition, levels):
    plan, _ = planned("y ~ 0 + made", SMALL, derived={"made": definition}, factors={"f": ["b", "c", "a"]})
    assert plan.predictors[0].columns == tuple(f"made{level}" for level in levels)


DOUBTFUL = SMALL | {
    "hour": ["08", "12", "20"] * 2,
    "day": ["05/01/2024", "05/02/2024", "05/04/2024"] * 2,
    "moment": Numeric(1.7e9 + 3e4 * X, time=TimeScale(type="datetime")),
}
REORDERED = {"factors": {"f": ["c", "a", "b"]}}


@pytest.mark.parametrize(
    ("formula", "spec", "said"),
    [
        ("y ~ as.numeric(hour)", {}, "as.numeric(as.character(hour))"),
        ("y ~ x", {"filter": "f > 'a'"} | REORDERED, "order of the levels of 'f'"),
        ("y ~ x", {"filter": "k >= 2", "derived": {"k": "as.numeric(f)"}} | REORDERED, "%in%"),
        ("y ~ x", {"filter": "day < '2024-03-01'"}, "'05/01/2024'"),
        ("y ~ factor(as.Date(moment - 4 * 3600))", {}, "counts seconds"),
    ],
)
def test_what_has_two_readings_is_refused(formula, spec, said):
    error = refusal(formula, DOUBTFUL, **spec)
    assert said in f"{error.detail} {error.hint}"


def test_a_filter_may_remove_a_level_that_factors_leave_out():
    plan, _ = planned("y ~ f", SMALL, filter="f != 'b'", factors={"f": ["c", "a"]})
    assert (plan.rows.used, plan.predictors[0].columns) == (4, ("Intercept", "fa"))


def test_a_stored_fit_keeps_its_rows_where_a_new_one_would_be_refused():
    plan, _ = planned("y ~ x", DOUBTFUL, filter="f != 'a'")
    spec = ModelSpec(formula="y ~ as.numeric(hour)", filter="f > 'a'", **REORDERED)
    assert used_rows(plan.model_copy(update={"spec": spec}), table_from(DOUBTFUL)).tolist() == [1, 2, 4, 5]


def test_new_rows_are_given_in_raw_units():
    derived = {"squared": "center(x^2)", "x": "center(x)"}
    plan, _ = planned("y ~ center(x) + squared", SMALL, derived=derived, filter="x < 4")
    assert [each.name for each in plan.inputs] == ["y", "x"]
    # The filter sees x less 4, its mean in all rows. The model centres it at 3, and its square at 2.
    assert uncentered(plan, frame_for(plan, table_from({"x": [10]})))[0] == pytest.approx([1, 7, 47])


def test_a_long_chain_of_derived_columns():
    derived = {f"d{step}": f"(((d{step + 1} + 1)))" for step in range(199)} | {"d199": "x"}
    plan, _ = planned("y ~ d0", SMALL, derived=derived)
    assert uncentered(plan, frame_for(plan, table_from({"x": [1]})))[0, 1] == pytest.approx(200)


def test_dropped_rows_are_counted_by_column():
    table = table_from(
        SMALL | {"y": [None, None, 1, 2, 4, 3], "g": [1, 1, 2, 2, None, 2], "unused": [None] * 6}
    )
    plan, frame = planned("y ~ doubled + (1 | g)", table, derived={"doubled": "2 * gap"}, filter="x != 4")
    assert plan.rows.model_dump() == {
        "total": 6,
        "filtered": 1,
        "dropped": 3,
        "used": 2,
        "missing": {"y": 2, "gap": 1, "g": 1},
    }
    assert (used_rows(plan, table).tolist(), frame.observed[0].y.tolist()) == ([2, 5], [1, 3])


@pytest.mark.parametrize(
    ("formula", "missing"),
    [
        ("y | weights(gap) ~ 1", {"gap": 2}),
        ("y ~ offset(gap)", {"gap": 2}),
        ("y ~ (0 + gap | f)", {"gap": 2}),
        ("y ~ I(gap %in% 1:3)", {"gap": 2}),
        ("y ~ factor(f, levels = c('a', 'b'))", {'factor(f, levels = c("a", "b"))': 2}),
        ("ifelse(x > 8, NA, y) ~ 1", {"ifelse(x > 8, NA, y)": 1}),
        ("y | cens(ifelse(is.na(x), 2, 0), gap) ~ . - gap - date - f", {}),
    ],
)
def test_every_part_of_a_formula_can_cost_a_row(formula, missing):
    assert planned(formula, SMALL)[0].rows.missing == missing


def test_an_undefined_value_is_refused_and_not_dropped():
    error = refusal("y ~ made", SMALL, derived={"made": "sqrt(4 - x)"}, filter="x > 1")
    assert error.detail == "'made' is not a finite number in row 5."


def test_a_filter_drops_rows_where_it_is_missing_and_the_levels_that_it_empties():
    plan, _ = planned("y ~ f", SMALL, filter="gap != 1", factors={"f": ["c", "b"]})
    assert (plan.rows.filtered, plan.rows.missing) == (1, {"gap": 2})
    assert plan.predictors[0].columns == ("Intercept", "fb")


def test_groups_stay_apart_when_their_labels_would_merge():
    table = {"y": [1, 2, 3], "a": ["x_y", "x", "x"], "b": ["z", "y_z", "y_z"]}
    plan, frame = planned("y ~ (1 | a:b)", table)
    assert (plan.groups[0].levels, frame.groups[0].index.tolist()) == (("x_y_z", "x_y_z#2"), [1, 0, 0])


@pytest.mark.parametrize(
    "name", ["s", "time", "method", "T", "pi", "log", "my column", "a`b", "1st", "a|b", "x__"]
)
def test_any_column_name_works(name):
    written = "`" + name.replace("`", "\\`") + "`"
    plan, frame = planned(f"y ~ {written} + (1 | {written})", {"y": SMALL["y"], name: X})
    assert uncentered(plan, frame)[:, 1] == pytest.approx(X)
    assert frame_for(plan, table_from({name: [9]})).groups[0].index == [5]


def test_notes_point_out_what_is_seldom_meant():
    table = data().with_columns(
        table_from({"sex": ["m", "f", "F"] * 24, "age": [30, 41, -99, 52] * 18}).columns
    )
    plan, _ = planned(
        "y ~ rating + sex + age + h", table, factors={"h": ["no", "maybe", "yes"]}, priors=PROPER
    )
    notes = {note.code: note.message for note in plan.notes}
    assert notes.keys() == {"integer_codes", "similar_levels", "missing_code", "unused_levels"}
    assert "'rating'" in notes["integer_codes"]
    assert "'maybe'" in notes["unused_levels"]
    assert planned("y ~ factor(rating) + x + (1 | g)")[0].notes == ()


def test_the_dry_run_tells_what_the_model_would_be():
    priors = [{"prior": "normal(300, 0.1)", "class": "Intercept"}]
    spec = ModelSpec(formula="y ~ f + gap + (gap | date)", contrasts="sum", priors=priors)
    told = preview(spec, table_from(SMALL))
    assert (told.rows_used, told.rows_dropped, told.inputs) == (4, 2, ("y", "f", "gap", "date"))
    assert [each.name for each in told.parameters][:4] == ["b_Intercept", "b_f1", "b_f2", "b_gap"]
    assert told.contrasts[0].matrix == [[1, 0], [0, 1], [-1, -1]]
    assert (told.groups[0].levels, told.groups[0].effects) == (3, ("Intercept", "gap"))
    assert told.centers == {"b_f1": -0.25, "b_f2": -0.25, "b_gap": 3.75}
    assert [(row.parameter, row.source) for row in told.priors][:2] == [
        ("Intercept", "user"),
        ("b_f1", "default"),
    ]
    assert {note.code for note in told.notes} == {"centered_intercept", "not_identified"}  # by four rows
