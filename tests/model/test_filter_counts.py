"""Rows that a filter cannot decide on, for want of a value."""

import numpy as np
import pytest

from tests.model.planned import planned, refusal

COLUMNS = {
    "y": np.r_[np.nan, np.arange(99.0)],
    "excl": ["good", "bad", None, None] * 25,
    "rt": [1, 1, -1, np.nan, 3] * 20,
}


@pytest.mark.parametrize(
    ("condition", "filtered", "used", "missing"),
    [
        ("excl != 'bad'", 25, 24, {"excl": 50}),
        ("is.na(excl) | excl != 'bad'", 25, 74, {}),
        ("!slow", 20, 59, {"rt": 20}),
        ("excl != 'bad' & rt > 0", 40, 14, {"excl": 40, "rt": 15}),
        ("sqrt(rt) > 0", 0, 59, {"rt": 20, "sqrt(rt) > 0": 20}),
    ],
)
def test_they_count_as_missing_and_not_as_filtered(condition, filtered, used, missing):
    rows = planned("y ~ 1", COLUMNS, filter=condition, derived={"slow": "rt > 2"})[0].rows
    assert (rows.filtered, rows.used, rows.dropped) == (filtered, used, 100 - filtered - used)
    assert rows.missing == missing | {"y": 1}


def test_a_filter_that_nothing_passes_names_the_blanks():
    assert "excl in 50 rows" in refusal("y ~ 1", COLUMNS, filter="excl == 'good' & excl == 'bad'").detail
