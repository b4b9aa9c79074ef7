"""The typed table that the R package uploads."""

import json

import numpy as np
import pytest

from bayesd.data.reading import read_table
from bayesd.data.table import ContrastMatrix, Logical
from bayesd.errors import InputError

FACTOR = {"levels": ["NA", "1", "é"], "ordered": True, "contrasts": {"a": [-1, 1, 0], "b": [0, 0, 1]}}
VALUES = [[0.1 + 0.2, np.nan, 1e-300], [3, 1, np.nan], [1, np.nan, 0]]


def read(values=VALUES, **changes):
    head = {"rows": 3, "columns": ["x", "f", "yes"], "factors": {"f": FACTOR}, "logical": ["yes"]} | changes
    return read_table(f"{json.dumps(head)}\n".encode() + np.array(values, "<f8").tobytes(), "data.bin")[0]


def test_numbers_levels_and_contrasts_arrive_exactly():
    x, f, yes = read().columns.values()
    np.testing.assert_array_equal(x.values, VALUES[0])
    assert (f.levels, f.codes.tolist(), f.ordered) == (("NA", "1", "é"), [2, 0, -1], True)
    assert f.contrasts == ContrastMatrix(f.levels, ("a", "b"), ((-1, 0), (1, 0), (0, 1)))
    assert isinstance(yes, Logical)
    assert yes.missing.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"rows": 4}, "unreadable_file"),
        ({"rows": 10**12}, "too_many_rows"),
        ({"columns": None}, "unreadable_file"),
        *(({"values": [VALUES[0], [1, 2, bad], VALUES[2]]}, "unreadable_file") for bad in (0, 4, 1.5)),
        ({"factors": {"f": FACTOR | {"contrasts": {"a": [1]}}}}, "bad_contrasts"),
    ],
)
def test_a_file_that_contradicts_its_first_line_is_refused(changes, code):
    with pytest.raises(InputError) as caught:
        read(**changes)
    assert caught.value.code == code
