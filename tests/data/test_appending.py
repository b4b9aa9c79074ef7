"""A later file is read as its data set was, and adds its rows once."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from bayesd.data.appending import appended
from bayesd.data.options import Declaration
from bayesd.data.table import Logical, Numeric
from tests.data.files import workbook
from tests.services.api.test_datasets import add, column
from tests.serving import upload


def described(response, name):
    return next(each for each in response.json()["columns"] if each["name"] == name)


@pytest.mark.parametrize(
    ("options", "first", "more", "expected"),
    [
        ({"decimal": ","}, "g\ty\na\t1.204\n", "g\ty\nb\t1.305\n", [1204, 1305]),
        ({"decimal": ","}, 'g,y\na,"1,204"\n', 'g,y\nb,"1,305"\n', [1.204, 1.305]),
        ({}, "g;y\na;0,5\n", "g;y\nb;1,305\n", [0.5, 1.305]),
        ({"decimal": ","}, "g;y\na;0,5\n", "g,y\nb,1.305\n", [0.5, 1.305]),
        ({"decimal": ","}, "g;y\na;0,5\n", "g;y\nb;1.25\n", [0.5, 1.25]),
        ({"skip_footer": 1}, "g,y\na,1\nb,2\nTotal,3\n", "g,y\nc,4\nd,5\nTotal,9\n", [1, 2, 4, 5]),
        ({"skip_footer": 1}, "g,y\na,1\nChecked,\n", "g,y\nb,2\nChecked,\n", [1, 2]),
        ({"skip_after_header": 1}, "g,y\n,ms\na,1\n", "g,y\n,ms\nb,2\n", [1, 2]),
        ({"header_row": 2}, "Study\ng,y\na,1\n", "g,y\nb,2\nc,3\n", [1, 2, 3]),
        ({}, "g,y\na,31/01/2024\n", "g,y\nb,01/02/2024\n", ["2024-01-31", "2024-02-01"]),
        (
            {},
            "g,y\na,2024-01-31 09:00+01:00\n",
            "g,y\nb,2024-02-01\n",
            ["2024-01-31 09:00:00", "2024-02-01 00:00:00"],
        ),
        ({}, "g,y\na,1.1\na,1.2\n", "g,y\nb,1.9\nb,1.10\n", ["1.1", "1.2", "1.9", "1.10"]),
    ],
)
def test_more_rows_are_read_as_the_first_were(api, options, first, more, expected):
    dataset = upload(api, first, **options)
    assert add(api, dataset, more).status_code == 201
    assert column(api, dataset, "y") == expected


@pytest.mark.parametrize(
    ("first", "more", "code"),
    [
        ("g,y\na,25%\nb,50%\n", "g,y\nc,0.25\n", "different_unit"),
        ("g,y\na,0.25\n", "g,y\nb,50%\n", "different_unit"),
        ("g;y\na;0,512\nb;0,7\n", "g;y\nc;1.305\nd;1.204\n", "unclear_decimal_mark"),
    ],
)
def test_rows_on_another_scale_are_refused(api, first, more, code):
    dataset = upload(api, first)
    assert add(api, dataset, more).json()["code"] == code
    assert add(api, dataset, first.replace("a", "e")).status_code == 201


def test_naming_the_decimal_mark_settles_the_scale(api):
    dataset = upload(api, "g;y\na;0,5\n")
    add(api, dataset, "g;y\nb;1.305\n", decimal=".")
    add(api, dataset, "g;y\nc;1.204\n", decimal=",")
    assert column(api, dataset, "y") == [0.5, 1.305, 1204]


def test_a_logical_column_with_no_values_takes_numbers():
    joined = appended("y", Logical(np.full(1, np.nan)), Numeric(np.array([2.5])), Declaration())
    np.testing.assert_array_equal(joined.values, [np.nan, 2.5])


def test_a_reading_holds_through_replacements_and_other_formats(api):
    dataset = upload(api, "g\ty\na\t1.204\n", decimal=",")
    assert add(api, dataset, "g\ty\nb\t1.305\n", "replace").json()["reading"]["inherited"] == {"decimal": ","}
    add(api, dataset, '{"g": "c", "y": 1.406}', filename="a.json")
    add(api, dataset, "g\ty\nd\t1.507\n")
    assert column(api, dataset, "y") == [1305, 1.406, 1507]


def test_a_code_page_holds_for_files_that_are_not_unicode(api):
    dataset = upload(api, "g,y\nдом,1\n".encode("cp1251"), encoding="cp1251")
    for y, encoding in enumerate(("utf-8", "cp1251"), 2):
        add(api, dataset, f"g,y\nдом,{y}\n".encode(encoding))
    assert column(api, dataset, "g") == ["дом"] * 3


def test_the_same_sheet_is_read(api):
    first, more = (workbook(pilot=[["g", "y"], ["a", 0]], main=[["g", "y"], ["a", y]]) for y in (1, 2))
    dataset = upload(api, first, filename="a.xlsx", sheet="main")
    add(api, dataset, more, filename="b.xlsx")
    assert column(api, dataset, "y") == [1, 2]


def test_a_row_of_data_is_not_skipped_for_the_first_files_totals(api):
    dataset = upload(api, "g,y\na,1\nb,2\nTotal,3\n", skip_footer=1)
    assert "skip_footer=0" in add(api, dataset, "g,y\nc,4\nd,5\n").json()["hint"]
    assert add(api, dataset, "g,y\nc,4\nd,5\n", skip_footer=0).json()["rows"] == 4


def test_codes_stay_numbers_when_a_later_file_has_only_labelled_ones(api, tmp_path):
    files = []
    for answers in ([1, 4], [7, 1]):
        labels = {"y": {1: "never", 7: "always"}}
        pyreadstat.write_sav(pd.DataFrame({"y": answers}), tmp_path / "a.sav", variable_value_labels=labels)
        files.append((tmp_path / "a.sav").read_bytes())
    dataset = upload(api, files[0], filename="a.sav")
    assert len(described(add(api, dataset, files[1], filename="b.sav"), "y")["notes"]) == 1
    assert column(api, dataset, "y") == [1, 4, 7, 1]


@pytest.mark.parametrize("measure", ["nominal", "ordinal"])
def test_value_labels_are_numbers_only_where_their_codes_are_their_positions(api, tmp_path, measure):
    pyreadstat.write_sav(
        pd.DataFrame({"y": [3.1, 4.2, 9.5, 2.7], "dose": [0, 5, 50, 0], "rank": [1, 3, 2, 1]}),
        tmp_path / "a.sav",
        variable_value_labels={"dose": {0: "none", 5: "low", 50: "high"}, "rank": {1: "c", 2: "b", 3: "a"}},
        variable_measure={"dose": measure},
    )
    dataset = upload(api, (tmp_path / "a.sav").read_bytes(), filename="a.sav")

    def dry_run(formula, **model):
        return api.post("/v1/dry-runs", json={"dataset": dataset, "model": {"formula": formula, **model}})

    for _ in ("as uploaded", "with a row of labels alone"):
        for refused in (dry_run("y ~ as.numeric(dose)"), dry_run("y ~ as.integer(dose)", filter="y < 9")):
            assert "has value labels" in refused.json()["detail"]
        assert dry_run("y ~ as.numeric(factor(dose)) + as.numeric(rank)").status_code == 200
        assert add(api, dataset, "y,dose,rank\n5,low,b\n", allow_repeats=True).is_success


@pytest.mark.parametrize("mark", [".", "nan", "null"])
@pytest.mark.parametrize("option", ["missing", "labels"])
def test_a_later_file_cannot_make_a_level_of_a_mark_of_missing_values(api, mark, option):
    dataset, more = upload(api, f"g,y\na,1\n{mark},{mark}\nb,2\n"), f"g,y\n{mark},3\na,4\n"
    assert add(api, dataset, more).json()["code"] == "unclear_label"
    assert add(api, dataset, more, **{option: mark}).is_success
    assert column(api, dataset, "g") == ["a", None, "b", mark if option == "labels" else None, "a"]


def test_an_appended_files_missing_codes_add_to_the_data_sets(api):
    dataset = upload(api, "y\n1\n-99\n", missing="-99")
    assert add(api, dataset, "y\n2\n-99\n999\n", missing="999").is_success
    assert add(api, dataset, "y\n-99\n999\n3\n").is_success
    assert column(api, dataset, "y") == [1, None, 2, None, None, None, None, 3]


def test_stored_contrasts_outlast_an_append(api):
    dataset = upload(
        api, (Path(__file__).parents[1] / "reference/data/design.rds").read_bytes(), filename="a.rds"
    )
    row = api.get(f"/v1/datasets/{dataset}/rows").json()["rows"][0]
    assert add(api, dataset, json.dumps([row]), filename="a.json").json()["rows"] == 25
    found = api.post("/v1/dry-runs", json={"dataset": dataset, "model": {"formula": "y ~ f"}}).json()
    assert found["contrasts"][0]["matrix"] == [[-0.5], [0.5]]
    assert column(api, dataset, "moment", offset=24) == [row["moment"]]


@pytest.mark.parametrize(("first", "more"), [("007", "7"), ("s01", "s1")])
def test_a_subject_with_and_without_zeros_is_pointed_out(api, first, more):
    dataset = upload(api, f"subject,y\n{first},1\n")
    [note] = described(add(api, dataset, f"subject,y\n{more},2\n"), "subject")["notes"]
    assert f"'{first}' and '{more}'" in note


def test_rows_that_the_data_set_has_are_refused_unless_the_caller_insists(api):
    first, second, third = ("".join(f"s{week},{y}\n" for y in range(6)) for week in range(3))
    dataset = upload(api, f"g,y\n{first}")
    assert add(api, dataset, f"g,y\n{second}").status_code == 201
    for rows, span in ((first, "1 to 6"), (second, "7 to 12"), (first + second + third, "1 to 12")):
        refused = add(api, dataset, f"g,y\n{rows}".replace(",", ";"))
        assert (refused.status_code, f"rows {span} " in refused.json()["detail"]) == (409, True)
    assert add(api, dataset, f"g,y\n{second}", allow_repeats=True).json()["rows"] == 18


def test_the_change_may_be_a_field_beside_the_file(api):
    dataset = upload(api, "y\n1\n")
    url, files = f"/v1/datasets/{dataset}/versions", {"file": ("more.csv", "y\n2\n")}
    assert "'change' is required" in api.post(url, files=files).json()["detail"]
    assert api.post(url, files=files, data={"change": "append"}).json()["rows"] == 2


def test_a_data_set_with_no_name_keeps_its_label(api):
    dataset = upload(api, "y\n1\n", filename="stroop.csv")
    added = add(api, dataset, "y\n2\n", filename="week 2.csv").json()
    assert (added["label"], added["filename"]) == ("stroop.csv", "week 2.csv")
    listed = api.get("/v1/datasets").json()["items"]
    assert [each["label"] for each in listed if each["id"] == dataset] == ["stroop.csv"]
