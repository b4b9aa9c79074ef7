"""A derived column is held and varied as one made beforehand, unless the request names its sources."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.table import table_from
from bayesd.plots.effects import EffectsPlot, effects_plot
from bayesd.posterior.predictions.covariates import covariates_of
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.posterior.effects.test_effects import effects, means
from tests.posterior.examples import made_up_fit, numbers

RNG = np.random.default_rng(0)
ID = np.repeat(np.arange(8), 6)
X, Z = RNG.lognormal(size=48) + ID / 4, RNG.normal(size=48)
XB = np.bincount(ID, X)[ID] / 6
COLUMNS = {"y": RNG.normal(size=48), "x": X, "z": Z, "id": ID, "g": list("ab") * 24}
TABLE = table_from(COLUMNS)
SPLIT = {"xb": "ave(x, id)", "xw": "x - xb"}


def slope(fit, name, **options):
    return means(fit, slope=name, **options).means[0].estimate


def test_within_and_between_parts_have_their_own_slopes():
    fit = made_up_fit("y ~ xw + xb + g + (1 | id)", TABLE, derived=SPLIT, given={"b_xw": 1, "b_xb": 2})
    assert [slope(fit, name) for name in ("xb", "xw", "x")] == pytest.approx([2, 1, 1])
    low, high = effects(fit, "xb", at={"xb": [0, 1]}).effects[0].points
    assert high.estimate - low.estimate == pytest.approx(2)


@pytest.mark.parametrize(
    ("right", "derived", "made"),
    [
        ("xw * g + xb + (xw | id)", SPLIT, {"xb": XB, "xw": X - XB}),
        ("lx * g + z", {"lx": "log(x)"}, {"lx": np.log(X)}),
        ("z * code", {"code": "ifelse(g == 'a', -0.5, 0.5)"}, {"code": np.tile([-0.5, 0.5], 24)}),
        ("high * z", {"high": "as.numeric(x > 3)"}, {"high": (X > 3) * 1.0}),
        ("g + factor(block)", {"block": "id %/% 3"}, {"block": ID // 3}),
        ("g + mo(block)", {"block": "id %/% 3"}, {"block": ID // 3}),
        ("g + offset(lx)", {"lx": "log(x)"}, {"lx": np.log(X)}),
        ("g + s(lx, k = 4)", {"lx": "log(x)"}, {"lx": np.log(X)}),
        ("total + gap", {"total": "x + z", "gap": "x - z"}, {"total": X + Z, "gap": X - Z}),
    ],
)
def test_answers_are_those_of_columns_made_beforehand(right, derived, made):
    ours = made_up_fit(f"y ~ {right}", TABLE, derived=derived)
    theirs = made_up_fit(f"y ~ {right}", table_from(COLUMNS | made))
    first, second = means(ours), means(theirs)
    assert_allclose(numbers(first.means), numbers(second.means))
    assert (first.averaged_over, first.held) == (second.averaged_over, pytest.approx(second.held))
    for one, other in zip(*(effects(fit, points=3).effects for fit in (ours, theirs)), strict=True):
        assert one.effect == other.effect
        assert_allclose(numbers(one.points), numbers(other.points))


def test_a_square_or_a_product_follows_the_predictors_that_it_is_made_from():
    derived = {"c": "center(x)", "square": "c^2", "product": "c * z"}
    given = {"b_c": 1, "b_square": 10, "b_product": 100}
    fit = made_up_fit("y ~ c + square + z + product", TABLE, derived=derived, given=given)
    assert slope(fit, "c", at={"c": 2, "z": 3}) == pytest.approx(1 + 40 + 300)
    assert slope(fit, "x", at={"x": X.mean() + 2, "z": 3}) == pytest.approx(1 + 40 + 300)
    assert slope(fit, "square") == pytest.approx(10)
    line = effects(fit, points=3)
    assert np.diff([point.estimate for point in line.effects[0].points], 2) > 1
    assert effects_plot(fit, EffectsPlot(plot="conditional_effects"))


def test_a_derived_constant_is_no_effect():
    fit = made_up_fit("y ~ I((x - middle) / unit)", TABLE, derived={"middle": "mean(x)", "unit": "2 * sd(x)"})
    assert [(each.effect, each.held) for each in effects(fit).effects] == [("x", {})]


def test_naming_a_group_moves_no_derived_column():
    fit = made_up_fit("y ~ xw + xb + (1 | id)", TABLE, derived=SPLIT)
    assert means(fit, "id", groups=True).held == pytest.approx({"xb": X.mean(), "xw": 0})


def test_a_derived_factor_follows_a_source_that_is_named():
    fit = made_up_fit("y ~ side", TABLE, derived={"side": "ifelse(x > 3, 'right', 'left')"})
    on_grid = predictions(fit, PredictionRequest(grid={"x": [1, 5]})).predictions
    on_rows = predictions(fit, PredictionRequest(rows=[{"x": 1}, {"x": 5}])).predictions
    assert_allclose(numbers(on_grid), numbers(on_rows))


def test_a_derived_group_can_be_named():
    fit = made_up_fit("y ~ 1 + (1 | block)", TABLE, derived={"block": "id %/% 3"})
    found = means(fit, "block", groups=True, center="mean").means
    assert_allclose(numbers(found)[:, 0], (fit.values["Intercept"] + fit.effects[0][:, 0]).mean(axis=1))


def test_the_source_of_a_predictor_is_no_outcome():
    fit = made_up_fit("I(y - x) ~ high", TABLE, derived={"high": "x > 3"})
    assert covariates_of(fit).outcomes == {"y"}
