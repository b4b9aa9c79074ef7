"""Text that could be read as another table than it holds, beside ordinary files that look much the same."""

import gzip
import io
import zipfile

import pytest

from bayesd.data.description import describe
from tests.data.files import read, refusal, values, workbook

WORDS = ['"I', "went", "to", "the", "shop", 'today"', "she", "said", "and", "left"] * 20


@pytest.mark.parametrize("line", ["{word}", "{row}\t{word}", "{word}\t{row}", "{row}\t{word}\tx"])
def test_a_quotation_in_tab_separated_words(line):
    lines = [line.format(row=row, word=word) for row, word in enumerate(WORDS)]
    content = "\n".join([line.format(row="n", word="word").replace("x", "tag"), *lines])
    assert values(content, "words.tsv")["word"] == WORDS


def test_a_quoted_paragraph_between_tabs_is_one_cell():
    assert values('n\tnote\n1\t"a\nb"\n2\t"c"\n', "a.tsv")["note"] == ["a\nb", "c"]


def test_paragraphs_of_which_one_looks_like_rows():
    assert values('g,note\na,"yes\nno, then"\nb,"one\ntwo"\n')["g"] == ["a", "b"]


def test_ditto_marks_between_commas_are_doubted():
    content = 'n,town,y\n1,Bonn,5\n2,",6\n3,",7\n4,Ulm,9\n'
    assert "line 3 joins 2 lines" in refusal(content).detail
    assert values(content, quotes=False)["town"] == ["Bonn", '"', '"', "Ulm"]
    assert values(content, quotes=True)["n"] == [1, 2, 4]
    assert values('n,note\n1,"well,\nyes, and no"\n2,x\n')["n"] == [1, 2]


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_point_typed_among_decimal_commas_is_named(options):
    times = [f"0,{500 + row}" for row in range(200)]
    times[41] = "1.204"
    content = "subject;rt\n" + "".join(f"s{row % 9};{time}\n" for row, time in enumerate(times))
    assert "Row 42 of 'rt' has '1.204'" in refusal(content, **options).detail


def test_lists_of_choices_do_not_set_the_decimal_mark():
    rows = [["q1", "q2", "rt"], ["1,3", "2,4", "12.345"], ["2", "1,2", "3.210"], ["1,2", "3", "7.004"]]
    content = "".join("\t".join(row) + "\n" for row in rows)
    assert "the rest of the file does not bear out" in refusal(content).detail
    factors = {name: {"type": "factor"} for name in ("q1", "q2")}
    assert values(content, decimal=".", columns=factors)["rt"] == [12.345, 3.21, 7.004]
    assert values('q1,q2,rt\n"1,3","2,4",0.512\n2,"1,2",1.204\n', columns=factors)["rt"] == [0.512, 1.204]


def test_a_comma_typed_among_decimal_points_is_named():
    assert "Row 2 of 'rt' has '1,204'" in refusal("g\trt\na\t0.512\nb\t1,204\nc\t0.87\n").detail
    assert values("g\trt\na\t512.5\nb\t1,204\nc\t870\n")["rt"] == [512.5, 1204, 870]


@pytest.mark.parametrize("separator", ";\t|")
def test_commas_in_names_and_numbers_do_not_separate(separator):
    content = "Gewicht, kg;Größe, m\n80,5;1,82\n61,5;1,66\n72,3;1,75\n90,1;1,91\n55,2;1,58\n"
    found = values(content.replace(";", separator))
    assert {name: cells[0] for name, cells in found.items()} == {"Gewicht, kg": 80.5, "Größe, m": 1.82}


def test_semicolons_within_a_column_do_not_separate():
    assert values("n,tags\n1,a;b\n2,c;d\n3,a;d\n")["tags"] == ["a;b", "c;d", "a;d"]


@pytest.mark.parametrize(
    "content",
    [
        '"rt" "g"\n"1" 512.5 "a"\n"2" 640 "b"\n',
        '"rt" "g"\n512,5 "a"\n640 "b"\n',
        "rt g\n1 512.5 a\n2 640 b\n",
    ],
)
def test_write_table_under_the_name_csv(content):
    assert values(content, "table.csv") == {"rt": [512.5, 640], "g": ["a", "b"]}


ANSWERS = "".join(f"{'AB'[row % 2]},{('yes', 'no', 'maybe')[row % 3]}\n" for row in range(100))


def test_a_qualtrics_export_of_text_alone():
    ids = ",".join(f'"{{""ImportId"":""QID{number}""}}"' for number in (1, 2))
    table, reading = read(f'Q1,Q2\nWhich group?,"Do you agree,\nall told?"\n{ids}\n{ANSWERS}')
    assert (table.rows, table.column("Q1").levels) == (100, ("A", "B"))
    assert "Qualtrics" in reading.notes[0]


def test_question_texts_atop_labels_are_refused():
    content = f"Q1,Q2\nWhich group?,Do you agree?\n{ANSWERS}"
    assert "'Which group?'" in refusal(content).detail
    assert len(values(content, skip_after_header=1)["Q1"]) == 100
    assert len(values(f"Q1,Q2\nC,yes\n{ANSWERS}")["Q1"]) == 101


def test_the_header_of_a_joined_file_is_no_row():
    table, reading = read(f"Q1,Q2\n{ANSWERS}\ufeffQ1,Q2\n{ANSWERS}")
    assert (table.rows, table.column("Q2").levels) == (200, ("maybe", "no", "yes"))
    assert "repeat the header" in reading.notes[0]


@pytest.mark.parametrize("prefix", ["s", ""])
@pytest.mark.parametrize(
    "footer",
    ["Mean,571.67\nSD,70.05", "M,571.7\nSD,70.1\nN,3", ",571.666667\n,70.0476", "Mean,572", "Median,575"],
)
def test_rows_of_statistics_below_a_table(prefix, footer):
    content = f"subject,rt\n{prefix}1,500\n{prefix}2,640\n{prefix}3,575\n{footer}\n"
    rows = len(footer.splitlines())
    assert f"skip_footer={rows} " in refusal(content).hint
    assert values(content, skip_footer=rows)["rt"] == [500, 640, 575]


@pytest.mark.parametrize(
    "labels", ["AB CK JM SD", "DE FR NO SE", "F F M M", "Y Y Y N", "Ann Bo Cy Max", "a b mean mean"]
)
def test_labels_that_are_also_names_of_statistics(labels):
    rows = zip(labels.split(), (500, 640, 575, 610), strict=True)
    assert len(values("g,rt\n" + "".join(f"{label},{rt}\n" for label, rt in rows))["g"]) == 4


@pytest.mark.parametrize(
    "content",
    [
        "s1,a,512.5\ns1,b,640\ns2,a,575\n",
        "Ann,23,170\nBo,31,181\nCy,45,165\n",
        "s1,yes\ns2,no\ns3,yes\n",
        "2024-01-31,NA,5\n2024-02-01,3,6\n2024-02-02,4,8\n",
    ],
)
def test_a_first_row_of_data_is_no_header(content):
    assert "header_row=0" in refusal(content).hint
    assert len(values(content, header_row=0)["V1"]) == 3


@pytest.mark.parametrize(
    "content",
    [
        "id,1,2,3\na,2,3,1\nb,1,5,4\nc,3,2,2\n",
        "country,1990,2007\nChad,5.5,6\nPeru,7,9\nMali,3,8\n",
        "id,0,1,3,7\n1,2,3,1,5\n2,1,5,4,6\n3,3,2,2,8\n",
        "name,0,1,3,7\nAnn,2,3,1,5\nBo,1,5,4,6\nCy,3,2,2,8\n",
        "word,kind\nthe,other\nword,noun\nran,verb\n",
    ],
)
def test_names_that_are_numbers_or_recur_are_a_header(content):
    assert list(values(content)) == content.splitlines()[0].split(",")


def zipped(name):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writing:
        writing.writestr(name, "x,y\n1,2\n")
    return archive.getvalue()


LETTER = """Dear Ann,

thank you for asking about the study, which ended in May.
I will send the data when I am back.

Bo
"""
PAGE = '<!DOCTYPE html>\n<html lang="en">\n<head><title>Sign in</title></head>\n<body></body>\n</html>\n'


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (PAGE, "data.csv", "a web page"),
        (PAGE, "data.xlsx", "a web page"),
        (gzip.compress(PAGE.encode()), "data.rds", "a web page"),
        (LETTER, "data.csv", "prose"),
        (LETTER.replace(",", ""), "data.txt", "prose"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "data.csv", "Git LFS"),
        (zipped("data.csv"), "data.zip", "a zip archive"),
        (workbook(data=[["x"], [1]]), "data.csv", "a workbook"),
        ('[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "data.csv", "JSON"),
        ('"g,rt"\n"a,512"\n"b,640"\n', "data.csv", "in quotes as a whole"),
    ],
    ids=range(10),
)
def test_what_is_no_table_is_named(content, name, cause):
    assert cause in refusal(content, name).detail


def test_sentences_in_a_table_are_no_prose():
    sentence = "the horse raced past the barn and fell"
    assert values(f"sentence\n{sentence}\n{sentence}\n") == {"sentence": [sentence] * 2}
    assert values(f"n, sentence\n1, {sentence}\n2, {sentence}\n")["n"] == [1, 2]


def test_an_error_of_a_formula_among_labels_is_named():
    content = "g,y\na,1\n#REF!,2\nb,4\n"
    assert "row 2 has '#REF!'" in refusal(content).detail
    assert values(content, missing=["#REF!"])["g"] == ["a", None, "b"]


def dated(*cells):
    return "g\tday\n" + "".join(f"a\t{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-31", "2024-02-01"),
        ("2024/1/31", "2024/2/1"),
        ("31.01.2024", "1.2.2024"),
        ("31/01/2024", "01/02/2024"),
        ("1/31/24", "2/1/24"),
        ("31-Jan-24", "01-Feb-24"),
        ("31jan2024", "01feb2024"),
        ("January 31, 2024", "February 1, 2024"),
    ],
)
def test_dates_as_people_write_them(cells):
    column = read(dated(*cells, "NA"))[0].column("day")
    assert (column.values[:2].tolist(), describe("day", column).latest) == ([19753, 19754], "2024-02-01")


def test_times_as_people_write_them():
    expected = ["2024-01-31 21:05:00", "2024-02-01 00:30:00"]
    for cells in (
        ("1/31/2024 9:05 PM", "2/1/2024 12:30 AM"),
        ("2024-01-31T21:05+01:00", "2024-01-31T23:30Z"),
    ):
        assert values(dated(*cells))["day"] == expected


def test_the_order_of_day_and_month_is_not_guessed():
    content = dated("01/02/2024", "03/02/2024")
    column = read(content)[0].column("day")
    assert (column.levels[0], "%d/%m/%Y" in column.notes[0]) == ("01/02/2024", True)
    assert values(content, columns={"day": {"format": "%d/%m/%Y"}})["day"] == ["2024-02-01", "2024-02-03"]
    assert refusal(content, columns={"day": {"type": "date"}}).code == "not_a_date"
    assert read(dated("13/02/2024", "14/02/2024", "02/15/2024"))[0].column("day").notes


@pytest.mark.parametrize("slip", ["2024-02-30", "soon", "1.2.2024"])
def test_a_slip_among_dates_is_named(slip):
    content = dated("2024-01-31", slip, "2024-02-01")
    assert f"holds dates, but row 2 has '{slip}'" in refusal(content).detail
    assert values(content, columns={"day": {"type": "factor"}})["day"][1] == slip
