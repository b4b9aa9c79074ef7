"""What is refused at submission, and where; and what is only remarked on."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.errors import InputError
from tests.model.autocorrelation.examples import COLUMNS, columns, planned


@pytest.mark.parametrize(
    ("formula", "more", "code", "place"),
    [
        ("y ~ ar(t)", {}, "repeated_time", "ar(t)"),
        ("y ~ ar(t, g) + ma(t, g)", {}, "bad_term", "ma(t, g)"),
        ("y ~ x", {"formulas": ["sigma ~ ar(t, g)"]}, "bad_term", "ar(t, g)"),
        ("y ~ x", {"formulas": ["acformula(~ x)"]}, "bad_term", "x"),
        ("y ~ x:ar(t, g)", {}, "unsupported_syntax", "ar(t, g)"),
        ("y ~ (ar(t) | g)", {}, "unsupported_syntax", "ar(t)"),
        ("y ~ ar(t + 1, g)", {}, "bad_term", "t + 1"),
        ("y ~ ar(when, g)", {}, "unknown_column", "when"),
        ("y ~ ar(t, g, p = 1.5)", {}, "bad_argument", "1.5"),
        ("y ~ arma(t, g, 0, 0)", {}, "bad_argument", "arma(t, g, 0, 0)"),
        ("y ~ ar(t, g, 2, TRUE)", {}, "bad_argument", "ar(t, g, 2, TRUE)"),
        ("y ~ ar(t, g, 9)", {}, "short_series", "ar(t, g, 9)"),
        ("y ~ unstr(t)", {}, "bad_argument", "unstr(t)"),
        ("y ~ unstr(x, g)", {}, "too_many_times", "unstr(x, g)"),
        ("y | se(s, TRUE) ~ ar(t, g)", {}, "bad_addition", "ar(t, g)"),
        ("y | se(s) ~ cosy(t, g)", {}, "bad_addition", "cosy(t, g)"),
        ("y | weights(s) ~ cosy(t, g)", {}, "bad_addition", "cosy(t, g)"),
        ("y ~ cosy(t, g)", {"family": "student", "formulas": ["nu ~ x"]}, "bad_term", "cosy(t, g)"),
        ("s ~ ar(t, g)", {"link": "log"}, "unsupported_syntax", "ar(t, g)"),
        ("y ~ fcor(A)", {}, "unknown_matrix", "A"),
        ("k ~ fcor(M)", {"family": "poisson"}, "unsupported_syntax", "fcor(M)"),
        ("mvbind(y, z) ~ cosy(t, g)", {}, "bad_rescor", None),
        ("y ~ ar(t, g)", {"responses": [{"formula": "z ~ ar(x, g)"}]}, "bad_term", None),
    ],
)
def test_a_refusal_has_its_place(formula, more, code, place):
    with pytest.raises(InputError) as raised:
        planned({"formula": formula, **more})
    where = raised.value.place
    assert (raised.value.code, where and where.text[where.start : where.end]) == (code, place)


def test_two_rows_at_one_time_are_named():
    table = table_from({"y": [1, None, 2, 3, 5], "t": [1, 1, 2, 2, 2], "g": list("aabab"), "h": [1] * 5})
    with pytest.raises(InputError, match="Rows 3 and 5 both have t = 2, g = b and h = 1"):
        planned({"formula": "y ~ ar(t, g:h)"}, table)


def test_a_long_series_with_standard_errors_is_over_the_limit():
    with pytest.raises(InputError, match="covariance matrices of up to 220 rows"):
        planned({"formula": "y | se(s, TRUE) ~ cosy(t, g)"}, table_from(columns((220,))))


def test_gaps_and_the_order_of_labels_are_remarked_on():
    def codes(**changes):
        return {
            each.code for each in planned({"formula": "y ~ ar(t, g)"}, table_from(COLUMNS | changes))[0].notes
        }

    steps = [
        sum(g == h and t < u for h, t in zip(COLUMNS["g"], COLUMNS["t"], strict=True))
        for g, u in zip(COLUMNS["g"], COLUMNS["t"], strict=True)
    ]
    assert codes() == {"uneven_times"}
    assert not codes(t=steps)
    assert codes(t=np.char.add("day", np.array(steps).astype(str)).tolist()) == {"time_order"}
