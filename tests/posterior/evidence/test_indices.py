"""pd and ROPE against bayestestR on the same draws, and the default ROPE of each kind of model."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.evidence.indices import IndicesRequest, indices
from tests.posterior.evidence.examples import fitted
from tests.posterior.examples import made_up_fit

REFERENCE = json.loads((Path(__file__).parents[2] / "reference/evidence/indices.json").read_text())
_rng = np.random.default_rng(0)
Y = _rng.lognormal(3, 0.5, 60)
TABLE = table_from(
    {
        "y": Y,
        "x": stats.zscore(_rng.normal(size=60)),
        "z": stats.zscore(_rng.normal(size=60)),
        "g": list("abc") * 20,
    }
    | {"k": _rng.integers(0, 2, 60), "r": _rng.integers(1, 4, 60)}
)
LOGIT = 0.1 * math.pi / math.sqrt(3)


def quick(fit, **options):
    return {row.name: row for row in indices(fit, IndicesRequest(bayes_factors=False, **options)).results}


@pytest.mark.parametrize("name", REFERENCE["draws"])
def test_pd_and_rope_are_bayestestrs(name):
    given = {each: np.reshape(draws, (2, -1)) for each, draws in REFERENCE["draws"].items()}
    fit, expected = made_up_fit("y ~ x + z", TABLE, draws=400, given=given), REFERENCE["indices"][name]
    found = quick(fit, rope=REFERENCE["rope"])[name]
    assert (found.pd, found.rope_full, found.rope_ci) == pytest.approx(
        (expected["pd"], expected["rope_full"], expected["rope_ci"])
    )
    assert quick(fit, null=0.1)[name].pd == pytest.approx(expected["pd_about_0.1"])
    densest = quick(fit, rope=REFERENCE["rope"], interval="highest_density", probability=0.89)[name]
    assert densest.rope_ci == pytest.approx(expected["rope_hdi"])


@pytest.mark.parametrize(
    ("formula", "spec", "name", "half_width"),
    [
        ("y ~ x", {}, "b_x", 0.1 * Y.std(ddof=1)),
        ("y ~ x + z", {}, "x - z", 0.1 * Y.std(ddof=1)),
        ("y ~ x + (1 | g)", {}, "sd_g__Intercept", 0.1 * Y.std(ddof=1)),
        ("y ~ mo(r)", {}, "bsp_mor", 0.1 * Y.std(ddof=1)),
        ("log(y) ~ x", {}, "b_x", 0.1 * np.log(Y).std(ddof=1)),
        ("y ~ x", {"family": "lognormal"}, "b_x", 0.1 * np.log(Y).std(ddof=1)),
        ("y ~ x", {"family": "gamma"}, "b_x", 0.1 * np.log(Y).std(ddof=1)),
        ("y ~ x", {"formulas": ["sigma ~ z"]}, "b_sigma_z", 0.1),
        ("k ~ x", {"family": "bernoulli"}, "b_x", LOGIT),
        ("k ~ x", {"family": "bernoulli", "link": "probit"}, "b_x", 0.1),
        ("k ~ x", {"family": "zero_inflated_poisson", "formulas": ["zi ~ z"]}, "b_x", 0.1),
        ("k ~ x", {"family": "zero_inflated_poisson", "formulas": ["zi ~ z"]}, "b_zi_z", LOGIT),
        ("r ~ cs(x)", {"family": "acat"}, "bcs_x[2]", LOGIT),
        ("r ~ x", {"family": "cumulative"}, "b_Intercept[1]", LOGIT),
        ("g ~ x", {"family": "categorical"}, "b_mub_x", LOGIT),
    ],
)
def test_the_default_rope_suits_the_scale(formula, spec, name, half_width):
    found = quick(made_up_fit(formula, TABLE, **spec), parameters=[name])[name]
    assert (found.rope_lower, found.rope_upper) == pytest.approx((-half_width, half_width))
    assert found.rope_basis.startswith("0.1 ")


INCOME, AGE = _rng.normal(50_000, 15_000, 60), _rng.uniform(20, 70, 60)
UNITS = TABLE.with_columns(table_from({"income": INCOME, "age": AGE}).columns)


@pytest.mark.parametrize(
    ("terms", "name", "unit"),
    [
        ("income", "income", INCOME.std(ddof=1)),
        ("income", "1000 * income", INCOME.std(ddof=1) / 1000),
        ("log(income)", "logincome", np.log(INCOME).std(ddof=1)),
        ("g * income", "gb:income", INCOME.std(ddof=1)),
        ("g * income", "income + gc:income", INCOME.std(ddof=1)),
        ("income * age", "income:age", INCOME.std(ddof=1) * AGE.std(ddof=1)),
        ("poly(age, 2)", "polyage22", 59**-0.5),
        ("mo(r):income", "bsp_mor:income", INCOME.std(ddof=1)),
        ("(income | g)", "sd_g__income", INCOME.std(ddof=1)),
        ("I(500 * k)", "I500MUk", 500),
        ("g * income", "gb", 1),
        ("k", "k", 1),
        ("I(2 * k - 1)", "I2MUkM1", 1),
        ("I(k - mean(k))", "IkMmeank", 1),
        ("scale(income)", "scaleincome", 1),
        ("I(x / 2)", "IxD2", 1),
    ],
)
def test_the_default_rope_of_a_slope_is_for_a_step_that_has_no_units(terms, name, unit):
    found = quick(made_up_fit(f"y ~ {terms}", UNITS), parameters=[name])[name]
    assert found.rope_upper == pytest.approx(0.1 * Y.std(ddof=1) / unit)
    assert (" per " in found.rope_basis) == (unit != 1)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e4])
def test_a_clear_effect_is_outside_the_rope_in_any_units(unit):
    y = INCOME / 15_000 + np.random.default_rng(1).normal(0, 0.22, 60)
    found = quick(fitted("y ~ income", table_from({"y": y, "income": INCOME / unit}), draws=200))["b_income"]
    assert (found.rope_full, found.rope_basis) == (0, "0.1 sd(y) per sd(income)")


def test_slopes_in_different_units_have_no_common_rope():
    assert (
        quick(made_up_fit("y ~ income + age", UNITS), parameters=["income - age"])["income - age"].rope_upper
        is None
    )


@pytest.mark.parametrize("text", ["x * z", "x - sigma_z"])
def test_a_quantity_with_no_scale_of_its_own_has_no_default_rope(text):
    found = quick(made_up_fit("y ~ x + z", TABLE, formulas=["sigma ~ z"]), parameters=[text])[text]
    assert found.pd >= 0.5
    assert found.rope_full is found.rope_lower is None
    assert "give `rope`" in found.reason


def test_by_default_every_coefficient_has_a_row_and_an_intercept_no_bayes_factor():
    found = indices(made_up_fit("y ~ x + (1 | g)", TABLE, draws=400), IndicesRequest()).results
    assert [row.name for row in found] == ["b_Intercept", "b_x"]
    assert "only if it is named" in found[0].reason


def test_bad_requests_name_their_cause():
    fit = made_up_fit("y ~ x", TABLE)
    with pytest.raises(InputError, match="no parameter 'xx'"):
        quick(fit, parameters=["xx"])
    with pytest.raises(InputError, match="is a comparison"):
        quick(fit, parameters=["x > 0"])
    with pytest.raises(ValidationError, match="lower the smaller"):
        quick(fit, rope=(1, -1))
