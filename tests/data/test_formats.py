"""Formats other than delimited text."""

import datetime
import decimal
import gzip
import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

from tests.data.files import plain, read, refusal, values, workbook

SAVED_BY_R = Path(__file__).parents[1] / "reference/data"
SHEET = [["id", "rt", "seen"], ["007", 512.5, True], ["110", None, False]]
FROM_SHEET = {"id": ["007", "110"], "rt": [512.5, None], "seen": [True, False]}


@pytest.mark.parametrize(
    "sheets",
    [
        {"data": SHEET},
        {"data": [[], [None, "Naming study"], [], *([None, *row] for row in SHEET), [], [None, " "]]},
        {"notes": [["About"], ["Simulated"]], "empty": [], "data": SHEET, "more": [["a", "b"], [1, 2]]},
        {"old": [["a", "b"], [1, 2]], "data": SHEET, "hidden": ["old"]},
        {"data": [SHEET[0], ["007", " 512.5", "true"], ["110", "#N/A", False]]},
    ],
)
def test_a_workbook(sheets):
    table, reading = read(workbook(**sheets), "Data.XLSX")
    assert (plain(table), reading.sheet) == (FROM_SHEET, "data")


def test_choosing_a_sheet_and_its_rows():
    book = workbook(first=SHEET, second=[[], ["a", "b"], ["cm", "kg"], [1, 2], [3, 5], ["Total", 7]])
    assert "'second'" in read(book, "a.xlsx")[1].notes[0]
    options = {"sheet": "second", "header_row": 2, "skip_after_header": 1, "skip_footer": 1}
    assert values(book, "a.xlsx", **options) == {"a": [1, 3], "b": [2, 5]}
    assert refusal(book, "a.xlsx", sheet="secnd").hint == "Did you mean 'second'?"


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [[None, "subject", "y"], [None, "s1", 1], [None, None, 2], [None, "s2", 4], [None, None, 8]]
    assert values(workbook(data=rows, merged=["B2:B3"]), "a.xlsx")["subject"] == ["s1", "s1", "s2", None]


@pytest.mark.parametrize(
    ("cell", "shown"), [("#DIV/0!", "#DIV/0!"), (datetime.date(2024, 5, 1), "2024-05-01")]
)
def test_an_error_or_a_date_among_numbers_is_named(cell, shown):
    book = workbook(data=[["g", "y"], ["a", 2.5], ["b", cell], ["c", 13.5]])
    assert f"row 2 has '{shown}'" in refusal(book, "a.xlsx").detail


def test_decimal_commas_as_text_beside_real_numbers():
    book = workbook(data=[["x", "y", "n"], ["12,5", 1.234, "1.200"], ["3,25", 2, "3"]])
    assert read(book, "a.xlsx")[0].columns["n"].stray
    assert values(book, "a.xlsx", decimal=",") == {"x": [12.5, 3.25], "y": [1.234, 2], "n": [1200, 3]}


def test_parquet_keeps_types_and_level_order():
    dose = pd.Categorical(["high", None, "low"], ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame({"dose": dose, "code": ["2", "NA", None], "n": pd.array([1, None, 3], "Int64")})
    table, _ = read(frame.set_axis([5, 5, 7]).to_parquet(row_group_size=2), "a.parquet")
    assert plain(table) == {"dose": ["high", None, "low"], "code": ["2", "NA", None], "n": [1, None, 3]}
    assert (table.columns["dose"].levels, table.columns["dose"].ordered) == (("low", "mid", "high"), True)


def test_the_rarer_types_of_parquet():
    columns = {
        "id": [2**60, 2**60 + 1],
        "price": [decimal.Decimal("1.25"), None],
        "day": [datetime.date(2024, 1, 31), None],
        "took": [datetime.timedelta(milliseconds=1500), None],
        "nothing": [None, None],
        "no text": pa.array([None, None], pa.string()),
        "trace": [[1], [2, 3]],
    }
    pyarrow.parquet.write_table(pa.table(columns), sink := pa.BufferOutputStream())
    table, reading = read(bytes(sink.getvalue()), "a.parquet")
    assert [cells[0] for cells in plain(table).values()] == [str(2**60), 1.25, "2024-01-31", 1.5, None, None]
    assert "'trace'" in reading.notes[0]


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    frame = pd.DataFrame(
        {"dose": [2, 1, 9], "liking": [1, 4, 7], "age": [31, -99, 45], "town": ["b", "", "a"]}
    )
    pyreadstat.write_sav(
        frame,
        path := tmp_path_factory.mktemp("spss") / "survey.sav",
        variable_value_labels={
            "dose": {1: "low", 2: "high", 3: "extreme", 9: "refused"},
            "liking": {1: "not at all", 7: "very"},
            "age": {-99: "unknown"},
        },
        missing_ranges={"dose": [9], "age": [-99]},
        variable_measure={"dose": "ordinal"},
    )
    return path.read_bytes()


def test_spss_labels_and_missing_codes(survey):
    table, _ = read(survey, "survey.sav")
    assert plain(table) == {
        "dose": ["high", "low", None],
        "liking": [1, 4, 7],
        "age": [31, None, 45],
        "town": ["b", None, "a"],
    }
    assert (table.columns["dose"].levels, table.columns["dose"].ordered) == (("low", "high", "extreme"), True)
    assert "7 = 'very'" in table.columns["liking"].notes[0]


def test_a_declaration_chooses_between_codes_and_labels(survey):
    found = values(survey, "survey.sav", columns={"dose": {"type": "numeric"}, "liking": {"type": "factor"}})
    assert (found["dose"], found["liking"]) == ([2, 1, None], ["not at all", "4", "very"])


def test_stata_labels(tmp_path):
    dose = pd.Categorical(["high", "low", None], ["low", "high"])
    pd.DataFrame({"dose": dose, "y": [1.5, None, 2]}).to_stata(tmp_path / "a.dta", write_index=False)
    table, _ = read((tmp_path / "a.dta").read_bytes(), "a.dta")
    assert plain(table) == {"dose": ["high", "low", None], "y": [1.5, None, 2]}
    assert table.columns["dose"].levels == ("low", "high")


@pytest.mark.parametrize(
    ("name", "sheet"), [("trials.rds", None), ("trials.RData", None), ("two.rda", "trials")]
)
def test_a_data_frame_saved_by_r(name, sheet):
    table, reading = read((SAVED_BY_R / name).read_bytes(), name, sheet=sheet)
    assert plain(table) == {
        "rt": [512.5, None, 640.25, 701],
        "count": [1, 2, None, 4],
        "correct": [True, False, None, True],
        "dose": ["low", "high", None, "low"],
        "rating": ["poor", "good", "good", "poor"],
        "cluster": ["NA", "café", None, "007"],
        "day": ["2024-01-31", None, "2024-03-01", "2024-01-31"],
        "trial": [1, 2, 3, 4],
        "scaled": [-0.5, -0.5, -0.5, 1.5],
    }
    assert (table.columns["dose"].levels, table.columns["dose"].ordered) == (("low", "mid", "high"), False)
    assert (table.columns["rating"].levels, table.columns["rating"].ordered) == (("poor", "good"), True)
    assert "'pair'" in reading.notes[0]


def test_several_data_frames_need_a_choice():
    assert "'items', 'trials'" in refusal((SAVED_BY_R / "two.rda").read_bytes(), "two.rda").detail


ROWS = [{"id": "007", "rt": 512.5, "seen": True}, {"seen": False, "id": "110"}]
LINES = "".join(f"{json.dumps(row)}\r\n" for row in ROWS)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (json.dumps(ROWS), "a.json"),
        (json.dumps(ROWS, indent=2).encode("utf-16"), "a.json"),
        (json.dumps({"study": "a", "trials": ROWS}), "a.json"),
        (json.dumps(ROWS).replace("512.5", '"512.5"'), "a.json"),
        (json.dumps(ROWS[:1]) + "\n" + json.dumps(ROWS[1:]), "a.json"),
        (LINES, "a.jsonl"),
        (gzip.compress(LINES.encode("utf-8-sig"), mtime=0), "a.ndjson.gz"),
    ],
)
def test_json_rows(content, name):
    assert values(content, name) == FROM_SHEET


def test_objects_within_rows_become_columns():
    rows = [{"response": {"Q0": 3}, "keys": ["f", "j"]}, {"response": {"Q1": "a"}}]
    assert values(json.dumps(rows), "a.json") == {
        "response.Q0": [3, None],
        "keys": ['["f", "j"]', None],
        "response.Q1": [None, "a"],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1}\n{"a": }', "line 2"),
        ('[{"a": 1, "a": 2}]', "'a' twice"),
        ('{"a": [1, 2], "b": [3, 4]}', "not rows"),
        ("[1, 2]", "Row 1"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_json_that_is_not_rows(content, cause):
    assert cause in refusal(content, "a.json").detail


def test_a_misleading_name_can_be_overruled():
    assert "pass format" in refusal("a\tb\n1\t2\n", "export.xls").hint
    assert values("a\tb\n1\t2\n", "export.xls", format="csv") == {"a": [1], "b": [2]}
    assert refusal(workbook(data=SHEET), "data.csv").code == "not_text"
