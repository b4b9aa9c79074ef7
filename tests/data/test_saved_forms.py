"""Delimited text as people save it reads as the clean file does, or is refused with the way out."""

import gzip
from pathlib import Path

import pytest

from tests.data.files import read, refusal, values

HEADER = "subject,word,rt,correct\n"
BODY = "s1,café,1512.5,TRUE\ns1,naïve,-640.25,FALSE\ns2,café,NA,TRUE\ns2,naïve,0.5,TRUE\n"
CLEAN = HEADER + BODY
EXPECTED = {
    "subject": ["s1", "s1", "s2", "s2"],
    "word": ["café", "naïve", "café", "naïve"],
    "rt": [1512.5, -640.25, None, 0.5],
    "correct": [True, False, True, True],
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
NUMBERED = "".join(f"{row},{line}" for row, line in enumerate(BODY.splitlines(keepends=True)))

FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "points between thousands": GERMAN.replace("1512", "1.512"),
    "spaces between thousands": GERMAN.replace("1512", "1\u00a0512"),
    "commas between thousands": CLEAN.replace("1512.5", '"1,512.5"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": GERMAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301", 1),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "title": "Naming study, wave 1\n\n" + GERMAN,
    "title in a spreadsheet": "Naming study,,,\n,,,\n" + CLEAN,
    "export details": "Exported,2024-01-31\nRows,4\n" + CLEAN,
    "long preamble": "# setting: on\n" * 70 + CLEAN,
    "group names above": "Design,,Result,\n" + CLEAN,
    "dashes below the header": HEADER + ",,-,-\n" + BODY,
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("FALSE\n", "FALSE\n\n,,,\n  \n") + ",,,\n,\n\n",
    "trailing empty columns": CLEAN.replace("\n", ",,\n"),
    "trailing separator on rows": HEADER + BODY.replace("\n", ",\n"),
    "trailing separator on the header": HEADER.replace("\n", ",\n") + BODY,
    "padding": CLEAN.replace(",", " ,  "),
    "padding before quotes": CLEAN.replace(",café", ', "café"'),
    "padded with NUL": CLEAN.replace("s1", "s1\0"),
    "row numbers": "," + HEADER + NUMBERED,
    "typographic minus": CLEAN.replace("-", "−"),
    "gzip": gzip.compress(CLEAN.encode()),
} | {
    f"missing as {spelling!r}": CLEAN.replace("NA", spelling)
    for spelling in ("", " ", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", ".", "-", "#NULL!")
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_as_the_clean_file(form):
    assert values(FORMS[form]) == EXPECTED


@pytest.mark.parametrize("name", ["write_csv.csv", "write_csv2.csv", "write_table.txt"])
def test_text_as_r_writes_it(name):
    content = (Path(__file__).parents[1] / "reference/data" / name).read_bytes()
    assert values(content, name) == {"rt": [512.5, None, 640.25], "word": ["a b", "c;d", None]}


def test_columns_aligned_with_spaces():
    assert values("g     y\na     1.5\nbb   12\n", "data.txt") == {"g": ["a", "bb"], "y": [1.5, 12]}


def test_one_column():
    assert values("first name\nAn Li\nBo\n") == {"first name": ["An Li", "Bo"]}
    assert values("y\n1.5\n2\n") == {"y": [1.5, 2]}


@pytest.mark.parametrize("separator", [";", "|", ","])
@pytest.mark.parametrize("first", [[], ["plain"], ["", "plain"]])
def test_one_column_of_text_with_separators_is_not_taken_for_a_table_below_a_title(separator, first):
    comments = [*first, *(text.replace("/", separator) for text in ("fine/ thanks", "ok/ 1", "long/ dull"))]
    content = "\n".join(["comment", *comments])
    error = refusal(content)
    assert (error.code, "delimiter=tab" in error.hint) == ("unclear_header", True)
    assert values(content, delimiter="tab") == {"comment": [text for text in comments if text]}
    assert list(values(content, header_row=2 + len(first))) == ["fine", "thanks"]


@pytest.mark.parametrize("title", ["Study\n", "Study,\n", "Study\n\n", "Study,\n,\n"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_title_above_two_columns_of_which_one_is_empty(title, separator):
    numbers, words = ((title + body).replace(",", separator) for body in ("x,y\n1,\n2,\n", "x,y\na,\nb,\n"))
    assert values(numbers) == {"x": [1, 2], "y": [None, None]}
    assert f"header_row={len(title.splitlines()) + 1}" in refusal(words).hint


def test_a_note_beside_one_column_is_no_header():
    content = "x,\n1,\n2,checked\n3,\n4,\n"
    assert refusal(content).code == "unclear_header"
    assert values(content, header_row=1)["x"] == [1, 2, 3, 4]


def test_a_spreadsheets_title_above_text_alone():
    assert values("Study,\ng,answer\na,yes\nb,no\n") == {"g": ["a", "b"], "answer": ["yes", "no"]}


def test_the_account_says_how_the_file_was_read():
    _, reading = read(gzip.compress(("Title\n" + GERMAN).encode("cp1252")), "data.csv.gz")
    assert (reading.format, reading.compression, reading.encoding) == ("csv", "gzip", "windows-1252")
    assert "pass encoding" in reading.notes[-1]
    assert (reading.delimiter, reading.decimal, reading.header_row) == (";", ",", 2)
    assert "header is row 2" in reading.notes[0]


SETTLED = {
    "units": (HEADER + ",,ms,\n" + BODY, "row 1 has 'ms'", {"skip_after_header": 1}),
    "totals": (CLEAN + "Total,,872.75,\n", "totals", {"skip_footer": 1}),
    "unlabelled totals": (CLEAN + ",,872.75,\n", "totals", {"skip_footer": 1}),
    "note below": (CLEAN + "\nSource: simulated\n\n", "Line 7", {"skip_footer": 1}),
    "decimal commas in quotes": (
        CLEAN.replace("1512.5", '"1512,5"').replace("-640.25", '"-640,25"').replace("0.5", '"0,5"'),
        "'1512,5'",
        {"decimal": ","},
    ),
}


@pytest.mark.parametrize("form", SETTLED)
def test_an_ambiguous_form_is_refused_and_an_option_settles_it(form):
    content, cause, options = SETTLED[form]
    error = refusal(content)
    assert cause in error.detail
    assert next(iter(options)) in error.hint
    assert values(content, **options) == EXPECTED


def test_rows_of_question_texts_are_refused_at_once():
    survey = "Q1,Q2\nHow old?,How tall?\nid1,id2\n20,170\n31,181\n42,165\n"
    assert refusal(survey).code == "second_header"
    assert values(survey, skip_after_header=2) == {"Q1": [20, 31, 42], "Q2": [170, 181, 165]}


def test_a_last_row_that_is_data_can_be_kept():
    measures = "kind,y\nraw,1\nraw,2\ntotal,7\n"
    assert refusal(measures).code == "totals_row"
    assert values(measures, skip_footer=0)["y"] == [1, 2, 7]
    assert values("word,y\nkind,1\nnice,2\nmean,3\n")["y"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("content", "point", "comma"),
    [
        ("g;y\na;1.234\nb;7\n", 1.234, 1234),
        ("g;y\na;1,234\nb;7\n", 1234, 1.234),
        ('g,y\na,"1,234"\nb,7\n', 1234, 1.234),
    ],
)
def test_a_mark_before_three_digits_is_not_guessed(content, point, comma):
    assert refusal(content).code == "unclear_decimal_mark"
    assert values(content, decimal=".")["y"] == [point, 7]
    assert values(content, decimal=",")["y"] == [comma, 7]


def test_another_column_can_show_what_the_mark_means():
    assert values("x;y\n0,5;1.234\n1;7\n")["y"] == [1234, 7]
    assert values("x;y\n0.5;1.234\n1;7\n")["y"] == [1.234, 7]


def test_a_short_row_is_named_and_can_be_filled():
    content = "a,b,c\n1,2,3\n4,5\n7,8,9\n"
    error = refusal(content)
    assert "Line 3 has 2 fields" in error.detail
    assert "fill=true" in error.hint
    assert values(content, fill=True)["c"] == [3, None, 9]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("g,note,y\na,x,1\nb,one, two,2\nc,z,3\n", 3),
        ("g,y\na,1,5\nb,2,5\n", 2),
        ('y,note\n1,x\n2,"open\n3,y\n4,z\n', 3),
        ('y,note\n1,"open\n2,y\n3,"again\n4,z\n', 2),
    ],
)
def test_shifted_and_swallowed_rows_are_refused_by_line(content, line):
    assert f"line {line} " in refusal(content).detail.lower()


def test_quoted_separators_and_line_breaks_stay_in_their_cell():
    assert values('y,note\n1,"a, ""b""\nc"\n2,5" disk\n')["note"] == ['a, "b"\nc', '5" disk']


def test_a_short_file_with_a_comma_in_its_title():
    assert values("Study 1, wave 2\n\nage, years\ty\n-0,5\t1\n1,25\t0\n")["age, years"] == [-0.5, 1.25]


def test_paragraphs_within_a_cell_are_no_title():
    assert values('note,y\n"a\n\nb; c",1\n"d; e",2\n"f",3\n')["note"] == ["a\n\nb; c", "d; e", "f"]


def test_a_file_without_a_header():
    assert "header_row=0" in refusal("1,2.5\n3,4\n").hint
    assert values("1,2.5\n3,4\n", header_row=0) == {"V1": [1, 3], "V2": [2.5, 4]}


def test_another_code_page_can_be_named():
    assert values("g,y\nдом,1\n".encode("cp1251"), encoding="cp1251")["g"] == ["дом"]
    assert refusal(CLEAN, encoding="ascii").code == refusal(CLEAN, encoding="zip").code == "wrong_encoding"


def test_nameless_and_repeated_columns_get_their_position():
    table, reading = read("x,,x,y\n1,2,3,a\n4,5,6,b\n")
    assert list(table.columns) == ["x...1", "...2", "x...3", "y"]
    assert "'x...3'" in reading.notes[0]


def test_row_names_are_kept_when_declared():
    assert values('"",y\nMazda,1\nFiat,2\n', columns={"...1": {}}) == {"...1": ["Mazda", "Fiat"], "y": [1, 2]}


@pytest.mark.parametrize(
    ("content", "code"), [("", "empty_file"), ("\n \n", "empty_file"), (HEADER, "no_rows")]
)
def test_a_file_without_data(content, code):
    assert refusal(content).code == code
