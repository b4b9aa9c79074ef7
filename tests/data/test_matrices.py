"""Tables as the labelled matrices of `data2`."""

import numpy as np
import pandas as pd
import pytest

from bayesd.data.matrices import KnownMatrix, read_matrix
from bayesd.data.reading import read_table
from bayesd.errors import InputError
from bayesd_client.uploading import as_file, with_row_labels


def matrix(text):
    return read_matrix({"A": read_table(text.encode(), "A.csv")[0]}, "A")


@pytest.mark.parametrize("corner", ["", "species"])
def test_columns_are_matched_to_rows_by_label(corner):
    found = matrix(f"{corner},c,a,b\na,0.25,1,0.5\nb,0,0.5,2\nc,3,0.25,0\n")
    stored = KnownMatrix.model_validate_json(found.model_dump_json())
    assert stored.labels == ("a", "b", "c")
    assert stored.values.tolist() == [[1, 0.5, 0.25], [0.5, 2, 0], [0.25, 0, 3]]
    assert stored.among(stored.positions(["c", "a"], "g")).tolist() == [[3, 0.25], [0.25, 1]]


def test_a_separator_may_end_each_line():
    assert matrix(",a,b,\na,1,0,\nb,0,1,\n").labels == ("a", "b")


def test_labels_that_are_numbers_are_spelled_as_a_groups_levels_are():
    assert matrix("id,1.0,2,1e+05\n1e+05,0,0,1\n2,0,1,0\n1.0,1,0,0\n").labels == ("100000", "2", "1")


@pytest.mark.parametrize("labels", [["x", "NA", "007"], [30, 10, 20]])
def test_a_data_frame_brings_its_index(labels):
    frame = pd.DataFrame(np.diag([1.0, 2, 3]), index=labels, columns=labels).iloc[:, ::-1]
    found = read_matrix({"A": read_table(*as_file(with_row_labels(frame)))[0]}, "A")
    assert found.labels == tuple(map(str, labels))
    assert np.array_equal(found.values, np.diag([1, 2, 3]))


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("g,a,b\na,1,0\nb,0,1\nc,0,0\n", "not_square", "3 rows, and 2 columns"),
        ("a,b\n1,0\n0,1\n", "bad_matrix", "no labels for its rows"),
        (",a.1,b\na 1,1,0\nb,0,1\n", "bad_matrix", "not those of its columns"),
        ("g,a,b\na,1,0\na,0,1\n", "bad_matrix", "several rows for 'a'"),
        ("g,a,b\na,1,0\nc,0,1\n", "bad_matrix", "no column for 'c'"),
        ("g,a,b\na,1,0\nb,,1\n", "bad_matrix", "row 'b' of 'a'"),
        ("g,a,b\na,1,0.5\nb,0.4,1\n", "not_symmetric", "row 'b' has 0.4 for 'a', and row 'a' has 0.5"),
        ("g,a,b\na,1,2\nb,2,1\n", "not_positive_definite", "'b' has no variance left"),
        ("g,a,b,c\na,1,0,1\nb,0,1,0\nc,1,0,1\n", "not_positive_definite", "'c' has no variance left"),
    ],
)
def test_a_fault_is_refused_with_its_place(text, code, said):
    with pytest.raises(InputError) as raised:
        matrix(text).check_positive_definite()
    assert raised.value.code == code
    assert said in raised.value.detail
