"""A later fit keeps an earlier one's units, and what must follow the data is seen to change."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pydantic import ValidationError

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.model.model_matrices import frame_for
from bayesd.model.spec import Units
from bayesd.model.units import definitions, units_of
from tests.fitting import planned

RNG = np.random.default_rng(0)
LATER = table_from(
    {
        "y": RNG.normal(size=60) * np.repeat([1, 9], 30),
        "x": RNG.normal(size=60) * np.repeat([1, 4], 30),
        "g": list("bc") * 15 + list("abc") * 10,
    }
)
FIRST = LATER.take(np.arange(30))


def both(formula, **spec):
    first, _ = planned(FIRST, formula, **spec)
    units = Units.model_validate_json(units_of(first).model_dump_json())
    return first, planned(LATER, formula, units=units, **spec)[0]


def columns(plan):
    frame = frame_for(plan, FIRST, response=True)
    return np.column_stack([frame.observed[0].y, frame.matrices["mu"] + plan.predictors[0].centers])


@pytest.mark.parametrize(
    ("formula", "derived"),
    [
        ("y ~ scale(x)", {}),
        ("scale(y) ~ center(x)", {}),
        ("y ~ poly(x, 2)", {}),
        ("y ~ z", {"z": "standardize(x, two_sd = TRUE)"}),
        ("y ~ x", {"x": "rescale(x)"}),
        ("y ~ I((x - mean(x)) / quantile(abs(x), 0.9))", {}),
    ],
)
def test_the_first_rows_keep_their_values(formula, derived):
    first, later = both(formula, derived=derived)
    assert_allclose(columns(later), columns(first))
    assert (
        definitions(later) == definitions(first) != definitions(planned(LATER, formula, derived=derived)[0])
    )


@pytest.mark.parametrize(
    "right",
    [
        "cut(x, 3)",
        "cut(x, quantile(x), include.lowest = TRUE)",
        "bs(x, df = 5)",
        "s(x, k = 5)",
        "I(x > median(x))",
    ],
)
def test_knots_and_classes_follow_the_data_and_are_seen_to(right):
    first, later = both(f"y ~ {right}")
    assert later.rows.used == 60
    assert definitions(first) != definitions(later) == definitions(planned(LATER, f"y ~ {right}")[0])


def test_group_means_and_the_filter_follow_the_data():
    first, later = both("y ~ I(x - ave(x, g))", filter="abs(x) < 2 * sd(x)")
    assert later.rows == planned(LATER, "y ~ x", filter="abs(x) < 2 * sd(x)")[0].rows
    assert definitions(first) == definitions(later)


def test_a_new_level_does_not_become_the_reference():
    assert both("y ~ g")[1].predictors[0].columns == ("Intercept", "gc", "ga")
    assert both("y ~ g", factors={"g": ["a", "b", "c"]})[1].predictors[0].columns == ("Intercept", "gb", "gc")
    assert both("y ~ ordered(g)")[1].predictors[0].design.variables[0].levels == ("a", "b", "c")


def test_units_of_the_wrong_form_are_refused():
    with pytest.raises(InputError, match="must have the form"):
        planned(FIRST, "y ~ scale(x)", units={"transforms": {"scale(x)": 2}})
    with pytest.raises(ValidationError, match="cannot be 0"):
        Units(transforms={"poly(x)": [[0, 0], [0, 1]]})
