"""What R, SPSS, Stata and pandas store with a column, from the file to a model's design."""

import datetime
import json
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayesd.data.description import describe
from bayesd.data.export import export
from bayesd.data.stored import dump_column, load_column
from bayesd.data.table import Table, table_from, table_from_rows
from bayesd.errors import InputError
from bayesd.model.model_matrices import frame_for
from bayesd.model.planning import plan_model
from bayesd.model.preview import preview
from bayesd.model.spec import ModelSpec
from tests.data.files import plain, read, refusal, values, workbook

SAVED_BY_R = Path(__file__).parents[1] / "reference/data"
DESIGNS = json.loads((SAVED_BY_R / "designs.json").read_text())


def stored(content, filename="data.csv", **options):
    """The table as a model gets it from the service."""
    table, _ = read(content, filename, **options)
    return Table({name: load_column(dump_column(each)) for name, each in table.columns.items()}, table.rows)


def saved(name, **options):
    return stored((SAVED_BY_R / name).read_bytes(), name, **options)


def matrix_of(plan, frame):
    return frame.matrices["mu"] + np.array(plan.predictors[0].centers)


def dry_run(table, formula, **fields):
    return preview(ModelSpec(formula=formula, **fields), table)


@pytest.fixture(scope="module")
def design():
    return saved("design.rds")


@pytest.mark.parametrize("right", DESIGNS)
def test_the_design_is_that_of_r(design, right):
    plan, frame = plan_model(ModelSpec(formula=f"y ~ {right}"), design)
    expected = np.array(list(DESIGNS[right].values())).T
    np.testing.assert_allclose(matrix_of(plan, frame), expected, atol=1e-9)
    np.testing.assert_allclose(matrix_of(plan, frame_for(plan, design)), expected, atol=1e-9)
    if "(" not in right:
        assert list(plan.predictors[0].columns) == [name.strip("()") for name in DESIGNS[right]]


def test_stored_contrasts_give_main_effects_and_are_reported(design):
    plan, frame = plan_model(ModelSpec(formula="y ~ f * g"), design)
    estimates = np.linalg.lstsq(matrix_of(plan, frame), design.column("y").values)[0]
    np.testing.assert_allclose(estimates[1:3], [2, -1], atol=0.02)
    found = dry_run(design, "y ~ f * g + (f | replicate)")
    assert [(each.coding, each.matrix) for each in found.contrasts] == [
        ("custom", [[-0.5], [0.5]]),
        ("sum", [[1], [-1]]),
    ]
    assert found.groups[0].effects == ("Intercept", "f1")
    assert [note.code for note in found.notes] == ["stored_contrasts"] * 2
    assert describe("f", design.column("f")).contrasts == {"1": (-0.5, 0.5)}


def test_a_models_own_contrasts_come_first(design):
    for own, codings in (("treatment", ["treatment"] * 2), ({"f": "helmert"}, ["helmert", "sum"])):
        found = dry_run(design, "y ~ f * g", contrasts=own)
        assert [each.coding for each in found.contrasts] == codings
        assert not any("'f'" in note.message for note in found.notes)


def test_stored_contrasts_never_fall_back_to_treatment_coding(design):
    [kept] = dry_run(design, "y ~ h", filter="h != 'mid'").contrasts
    assert (kept.coding, kept.levels) == ("helmert", ("low", "high"))
    with pytest.raises(InputError, match="rows in use have 'low', 'high'"):
        dry_run(design, "y ~ named", filter="h != 'mid'")
    with pytest.raises(InputError, match=r"contr\.equalprior"):
        dry_run(design, "y ~ unknown")


def test_stored_weights_follow_their_levels_into_a_declared_order():
    table = saved("design.rds", columns={"f": {"levels": ["b", "a"]}, "g": {"levels": ["q", "p"]}})
    assert [each.matrix for each in dry_run(table, "y ~ f + g").contrasts] == [[[0.5], [-0.5]], [[-1], [1]]]


@pytest.mark.parametrize("name", ["survey.rds", "survey.sav"])
def test_labels_missing_codes_and_times(name):
    table = saved(name)
    found = plain(table)
    del found["id"], found["whole"]
    assert found == {
        "subject": ["1", "2", None, "0.3"],
        "item": ["1", None, "3", "4"],
        "condition": ["mid", "low", None, "high"],
        "age": [31, None, 45, None],
        "trust": [1, 4, 9, 5],
        "town": ["Bonn", "Aachen", "Aachen", "Bonn"],
        "day": ["2024-01-31", None, "1960-02-29", "2024-03-01"],
        "moment": [
            "2024-01-31 09:30:00.250000",
            "2024-01-31 09:31:00.250000",
            None,
            "2024-02-01 09:30:00.250000",
        ],
        "slept": [25 * 3600, 3600, None, 7.5 * 3600],
    }
    assert table.column("condition").levels == ("low", "mid", "high")
    assert any("9 = 'Don't know'" in note.message for note in dry_run(table, "trust ~ 1").notes)
    assert not dry_run(table, "whole ~ 1").notes


def test_stata_dates():
    found, expected = plain(saved("survey.dta")), plain(saved("survey.rds"))
    assert found == {name: expected[name] for name in ("day", "moment")}


def test_a_workspace_with_functions_models_and_plots():
    assert plain(saved("workspace.RData")) == {"x": [1, 2, 3, 4, 5, 6], "y": [0, 1, 0, 1, 1, 0]}


def test_a_time_is_shown_and_compared_in_its_own_zone(design):
    assert plain(design)["moment"][0] == "2024-02-27 00:00:00"
    for condition in (
        "moment >= '2024-03-01'",
        "as.Date(moment) >= '2024-03-01'",
        "moment >= as.Date('2024-03-01')",
    ):
        assert dry_run(design, "y ~ 1", filter=condition).rows_used == 12
    again = stored(export(design.columns, "parquet"), "a.parquet")
    assert dump_column(again.column("moment")) == dump_column(design.column("moment"))
    assert plain(stored(export(design.columns, "csv")))["moment"] == plain(design)["moment"]


def test_the_hour_that_comes_twice_is_two_levels():
    moments = pd.to_datetime(["2024-10-27 00:30Z", "2024-10-27 01:30Z"]).tz_convert("Europe/Berlin")
    found = values(pd.DataFrame({"t": moments}).to_parquet(), "a.parquet")
    assert found["t"] == ["2024-10-27 02:30:00", "2024-10-27 02:30:00+01:00"]


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("day == '2024-02-28'", 6),
        ("'2024-03-01' > day", 12),
        ("day %in% c('2024-02-27', '2024-03-08')", 12),
        ("day - as.Date('2024-02-27') < 4", 18),
    ],
)
def test_dates_in_a_filter(design, condition, rows):
    assert dry_run(design, "y ~ 1", filter=condition).rows_used == rows


def test_new_rows_give_dates_as_text(design):
    plan, _ = plan_model(ModelSpec(formula="y ~ day + (1 | day)"), design)
    frame = frame_for(plan, table_from_rows([{"day": "2024-03-01"}]))
    assert matrix_of(plan, frame)[0, 1] == 19783
    assert plan.groups[0].levels == ("2024-02-27", "2024-02-28", "2024-03-01", "2024-03-08")
    with pytest.raises(InputError, match="'1 March' is not one"):
        frame_for(plan, table_from_rows([{"day": "1 March"}]))


def test_categories_of_numbers_and_times_of_day_in_parquet():
    columns = {
        "g": pd.Categorical([10, 2, None]),
        "o": pd.Categorical([0.5, 1, 1], ordered=True),
        "n": [1, 2, 3],
    }
    table = stored(pd.DataFrame(columns | {"t": [datetime.time(1)] * 3}).to_parquet(), "a.parquet")
    assert [describe(*each).type for each in table.columns.items()] == [
        "factor",
        "ordered",
        "numeric",
        "numeric",
    ]
    assert (table.column("g").levels, plain(table)["g"]) == (("2", "10"), ["10", "2", None])
    assert plain(table)["t"][0] == 3600


def test_dates_and_durations_in_a_workbook():
    rows = [
        [datetime.date(2024, 1, 31), datetime.datetime(2024, 1, 31), datetime.timedelta(hours=25)],  # noqa: DTZ001
        [datetime.date(2024, 2, 1), datetime.datetime(2024, 1, 31, 9, 30), datetime.time(1)],  # noqa: DTZ001
    ]
    table = stored(workbook(data=[["day", "moment", "slept"], *rows]), "a.xlsx")
    assert [np.diff(each.values)[0] for each in table.columns.values()] == [1, 9.5 * 3600, -24 * 3600]


def with_formula_values(book, value, calculation=b'fullCalcOnLoad="1"'):
    with zipfile.ZipFile(BytesIO(book)) as source, zipfile.ZipFile(changed := BytesIO(), "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            content = content.replace(b"<v></v>", b"<v>%s</v>" % value)
            target.writestr(name, content.replace(b'fullCalcOnLoad="1"', calculation))
    return changed.getvalue()


def test_formulas_with_no_saved_value_are_named():
    book = workbook(
        notes=[["About"]], data=[[], [None, "x", "twice"], [None, 1, "=B3*2"], [None, 5, "=B4*2"]]
    )
    assert read(book, "a.xlsx")[0].column("x").values.tolist() == [1, 5]
    for unsaved in (book, with_formula_values(book, b"0")):
        assert refusal(unsaved, "a.xlsx").detail == "Row 1 of 'twice' has a formula with no saved value."
    assert values(with_formula_values(book, b"0", b""), "a.xlsx")["twice"] == [0, 0]
    assert values(with_formula_values(book, b"2"), "a.xlsx")["twice"] == [2, 2]


def test_items_that_are_one_number_stay_two_groups():
    items = [f"{block}.{number}" for block in range(1, 5) for number in range(1, 11)]
    table = stored("item,y\n" + "".join(f"{item},{row % 7}\n" for row, item in enumerate(items * 2)))
    plan, fitted = plan_model(ModelSpec(formula="y ~ item + (1 | item)"), table)
    assert sorted(plan.groups[0].levels) == sorted(items)
    assert len(plan.predictors[0].columns) == 2
    assert any("'1.1' and '1.10'" in note.message for note in plan.notes)
    for rows, row in ((table_from({"item": ["1.10"]}), 9), (table_from({"item": [1.1]}), 0), (table, 0)):
        assert frame_for(plan, rows).groups[0].index[0] == fitted.groups[0].index[row]
    assert dry_run(table, "y ~ 1", filter="item != '1.10'").rows_used == 78
    assert plain(stored(export(table.columns, "csv")))["item"] == items * 2


@pytest.mark.parametrize("doses", [["0.50", "0.25"], ["0.5", "0.25"], ["0.50", "0.25", "0.2"]])
def test_numbers_with_one_spelling_each_have_the_labels_of_r(doses):
    table = stored("dose,y\n" + "".join(f"{dose},{row}\n" for row, dose in enumerate(doses * 2)))
    assert dry_run(table, "y ~ factor(dose)").contrasts[0].levels[-2:] == ("0.25", "0.5")


@pytest.mark.parametrize("unit", ["{}%", "{} %", "${}", "{} mg"])
def test_amounts_give_no_slope_in_the_order_of_text(unit):
    table = stored("dose,y\n" + "".join(f"{unit.format(dose)},{dose}\n" for dose in (5, 10, 25, 50, 100)))
    if "mg" in unit:
        with pytest.raises(InputError, match="'100 mg' before '25 mg'"):
            dry_run(table, "y ~ as.numeric(dose)")
    else:
        assert plain(table)["dose"] == [5, 10, 25, 50, 100]
        assert "signs" in dry_run(table, "y ~ as.numeric(dose)").notes[0].message


def test_a_column_in_format_1_opens_and_is_written_as_it_was():
    head = b'{"type": "factor", "levels": ["2024-01-31"], "ordered": false, "version": 1, "dtype": "|i1"}'
    written = head + b"\n\0\xff"
    column = load_column(written)
    assert (column.levels, column.codes.tolist()) == (("2024-01-31",), [0, -1])
    assert dump_column(column) == written
    numbers = b'{"type": "numeric", "stray": null, "version": 1, "dtype": "|i1"}\n\x07'
    assert dump_column(load_column(numbers)) == dump_column(stored("x\n7\n").column("x")) == numbers
