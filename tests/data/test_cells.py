"""What type a column of text has, and what is declared of it."""

import pytest

from bayesd.data.description import describe
from bayesd.data.remarks import integer_codes
from bayesd.data.table import table_from
from tests.data.files import read, refusal, values


def file_of(cells):
    return "row\tx\n" + "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells))


def column_of(cells, **options):
    return read(file_of(cells), **options)[0].columns["x"]


@pytest.mark.parametrize(
    "labels",
    [
        ["None", "Mild", "Severe"],
        ["007", "110", "7"],
        ["9007199254740993", "9007199254740992"],
        ["0", "0", "0", "C", "CC"],
        ["inf", "pol"],
        ["null", "overt"],
        ["+", "-"],
        ["T", "F"],
        ["25%", "50%", "control"],
        ["100 ms", "300 ms"],
        ["1.2.10", "1.2.11"],
    ],
)
def test_labels_stay_labels(labels):
    assert values(file_of(labels))["x"] == labels


def test_na_is_a_label_when_the_caller_says_so():
    content = "onset,other,y\nNA,NA,NA\nMA,b,2\n"
    table, reading = read(content)
    assert table.columns["onset"].levels == ("MA",)
    assert "labels=NA" in reading.notes[0]
    assert values(content, labels=["NA"]) == {"onset": ["NA", "MA"], "other": ["NA", "b"], "y": [None, 2]}
    for declared in ({"labels": ["NA"]}, {"levels": ["NA", "MA"]}):
        found = values(content, columns={"onset": declared})
        assert (found["onset"], found["other"]) == (["NA", "MA"], [None, "b"])


def test_a_mark_for_missing_numbers_holds_for_labels_too():
    assert values("g,y\n.,1\na,.\n") == {"g": [None, "a"], "y": [1, None]}


@pytest.mark.parametrize("word", ["timeout", "None", "#DIV/0!", "<5", "(640.25)", "12 ms"])
@pytest.mark.parametrize("rows", [3, 900, 5000])
def test_a_stray_word_stops_only_a_model_that_uses_its_column(word, rows):
    cells = [f"{row}.5" for row in range(rows)]
    cells[-2] = word
    table, _ = read(file_of(cells))
    assert len(table.column("row")) == rows
    assert f"row {rows - 1} has '{word}'" in refusal(file_of(cells)).detail
    assert f"'{word}'" in describe("x", table.columns["x"]).problem
    assert values(file_of(cells), missing=[word])["x"][-2:] == [None, rows - 0.5]


def test_amounts_of_money_do_not_become_a_factor():
    amounts = [f"${row}.50" for row in range(40)]
    assert values(file_of(amounts))["x"][:2] == [0.5, 1.5]
    assert "'$0.50'" in refusal(file_of([*amounts, "€3.50"])).detail


def test_numbers_keep_every_digit():
    numbers = [0.1 + 0.2, 5e-324, 1.7976931348623157e308, -1e-05]
    assert column_of(map(repr, numbers)).values.tolist() == numbers


def test_declared_types_levels_and_missing_codes():
    columns = {
        "id": {"type": "factor"},
        "code": {"type": "numeric"},
        "dose": {"type": "ordered", "levels": ["low", "mid", "high"]},
        "seen": {"type": "logical"},
        "age": {"missing": [-99]},
    }
    content = "id,code,dose,seen,age,gain\n10,007,high,1,-99.00,-99\n9,010,low,0,31,2\n"
    table, _ = read(content, columns=columns)
    assert table.columns["id"].levels == ("9", "10")
    assert (table.columns["dose"].levels, table.columns["dose"].ordered) == (("low", "mid", "high"), True)
    found = values(content, columns=columns)
    assert [found[name] for name in ("code", "age", "gain")] == [[7, 10], [None, 31], [-99, 2]]
    assert describe("seen", table.columns["seen"]).type == "logical"


@pytest.mark.parametrize(
    ("cells", "declared", "cause"),
    [
        (["a", "b"], {"type": "numeric"}, "row 1 has 'a'"),
        (["1", "2"], {"type": "logical"}, "row 2 has 2"),
        (["a", "b"], {"levels": ["a"]}, "leave out 'b'"),
    ],
)
def test_a_declaration_that_the_data_contradicts(cells, declared, cause):
    assert cause in refusal(file_of(cells), columns={"x": declared}).detail


def test_levels_sort_as_in_r():
    assert column_of(["b", "A", "a", "B", "é", "f", "_x", "10", "9"]).levels == (
        ("_x", "10", "9", "a", "A", "b", "B", "é", "f")
    )


def test_likely_slips_are_pointed_out():
    [note] = describe("x", column_of(["high load", "High  load", "low"])).notes
    assert "'high load'" in note
    assert "'low'" not in note
    assert "missing=-99" in describe("x", column_of([31, -99, 45])).notes[0]
    assert not describe("x", column_of([31, 99, 45])).notes


@pytest.mark.parametrize(
    ("numbers", "noted"),
    [([1, 2, 3] * 4, True), ([0, 1] * 6, False), (list(range(10)) * 4, False), ([1, 2.5, 3] * 4, False)],
)
def test_integer_codes(numbers, noted):
    assert bool(integer_codes("x", table_from({"x": numbers}).columns["x"])) == noted
