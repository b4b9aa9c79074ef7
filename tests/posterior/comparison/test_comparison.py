import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.comparison.comparison import ComparisonRequest, compare_fits
from bayesd.posterior.comparison.loo import CriterionRequest, loo, pointwise
from bayesd.posterior.evidence.marginal_likelihood import bayes_factors
from tests.posterior.examples import DATA, made_up_fit

GAPS = DATA.with_columns(table_from({"u": [None, *range(35)], "w": [0, None, *range(34)]}).columns)


def compare(criterion="loo", **fits):
    return compare_fits(ComparisonRequest(fits=list(fits), criterion=criterion), fits.__getitem__)


@pytest.mark.parametrize("criterion", ["loo", "waic"])
def test_fits_are_ranked_with_paired_errors(criterion):
    far, near = (made_up_fit("y ~ 1", given={"Intercept": mean, "sigma": 1}) for mean in (4, 1))
    best, worst = compare(criterion, far=far, near=near).results
    y = DATA.columns["y"].values
    differences = ((y - 1) ** 2 - (y - 4) ** 2) / 2
    assert (best.fit, best.elpd_diff, best.se_diff) == ("near", 0, 0)
    assert (worst.elpd_diff, worst.se_diff) == pytest.approx((differences.sum(), 6 * differences.std(ddof=1)))
    assert best.weight + worst.weight == pytest.approx(1)
    assert best.weight > 0.9


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ("y ~ x", "y ~ u", "36 rows, and b to 35. Only a has these rows of the data: 1."),
        ("y ~ w", "y ~ u", "Only b has these rows of the data: 2."),
        ("n ~ x", "log(n) ~ x", "In row 1, 'n' is 5 in one and 'log(n)' is 1.609"),
        ("y ~ x", "y | weights(n) ~ x", "differ in their weights"),
        ("y ~ x", "y | cens(k > 3) ~ x", "differ in their censoring, first in row 5"),
        ("y ~ x", "mvbind(y, z) ~ x", "a predicts 'y', and b 'y', 'z'"),
    ],
)
def test_fits_of_different_things_are_refused(first, second, said):
    with pytest.raises(InputError) as refusal:
        compare(a=made_up_fit(first, GAPS), b=made_up_fit(second, GAPS))
    assert said in refusal.value.detail


ZEROS = table_from(
    {"y": [0, 0.2, 0.5, 0, 0.7, 0.4], "x": range(6), "k": [0, 1, 1, 0, 0, 1], "r": [1, 2, 3, 3, 2, 1]}
    | {"share": [0.1, 0.2, 1, 0, 0.7, 0.4], "amount": [3, 0.2, 0.5, 1, 0.7, 0.4]}
)


def rivals(*models):
    return {
        name: made_up_fit(formula, ZEROS, family=family)
        for name, (formula, family) in zip("ab", models, strict=True)
    }


@pytest.mark.parametrize(
    "rank", [lambda fits: compare(**fits), lambda fits: bayes_factors(list(fits), fits.get)]
)
@pytest.mark.parametrize(
    ("response", "families", "rows"),
    [
        ("y", ("hurdle_lognormal", "gaussian"), "2 rows, first in row 1"),
        ("y", ("zero_inflated_beta", "student"), "2 rows, first in row 1"),
        ("share", ("zero_one_inflated_beta", "gaussian"), "2 rows, first in row 3"),
        ("k", ("bernoulli", "gaussian"), "6 rows, first in row 1"),
        ("k", ("hurdle_poisson", "hurdle_gamma"), "3 rows, first in row 2"),
        ("r", ("cumulative", "gaussian"), "6 rows, first in row 1"),
    ],
)
def test_a_probability_is_not_compared_with_a_density(rank, response, families, rows):
    with pytest.raises(InputError, match=rf"In {rows}, a \({families[0]}\) gives '{response}' a probability"):
        rank(rivals(*((f"{response} ~ x", family) for family in families)))


@pytest.mark.parametrize(
    "models",
    [
        [("r ~ x", "cumulative"), ("r ~ x", "poisson")],
        [("y ~ x", "hurdle_lognormal"), ("y ~ x", "zero_inflated_beta")],
        [("amount ~ x", "hurdle_lognormal"), ("amount ~ x", "gaussian")],
        [
            ("y | weights(as.numeric(y > 0)) ~ x", "hurdle_gamma"),
            ("y | weights(as.numeric(y > 0)) ~ x", "gaussian"),
        ],
        [("y ~ x", "hurdle_lognormal"), ("y | cens(-(y == 0)) ~ x", "gaussian")],
        [
            ("share ~ x", "zero_one_inflated_beta"),
            ("share | cens((share == 1) - (share == 0)) ~ x", "gaussian"),
        ],
        [("r ~ x", "cumulative"), ('r - 0.5 | cens("interval", r + 0.5) ~ x', "gaussian")],
    ],
)
def test_likelihoods_of_the_same_events_are_compared(models):
    best, other = compare(**rivals(*models)).results
    assert other.elpd_diff == pytest.approx(other.elpd - best.elpd)


def test_a_hurdle_against_a_censored_model_does_not_depend_on_the_units():
    def difference(unit):
        table = table_from({"y": unit * ZEROS.columns["y"].values})
        given = {"Intercept": np.log(unit), "sigma": 1, "hu": 0.3}
        hurdle = made_up_fit("y ~ 1", table, family="hurdle_lognormal", given=given)
        tobit = made_up_fit("y | cens(-(y == 0)) ~ 1", table, given={"Intercept": 0.3 * unit, "sigma": unit})
        return [(row.fit, round(row.elpd_diff, 9)) for row in compare(a=hurdle, b=tobit).results]

    assert difference(1) == difference(1000)


def test_an_outlier_is_named_by_its_row():
    fit = made_up_fit("y ~ 1", table_from({"y": [None, 0, 0.1, -0.1, 25]}), draws=4000)
    found = loo(fit, CriterionRequest())
    assert (found.pareto_k.rows, found.pareto_k.good, found.mcse) == ((5,), 3, None)
    assert "row 5" in found.warnings[0]


def test_an_impossible_row_gives_null_and_a_reason():
    table = table_from({"k": [3, 1, 2, 4], "x": [2, -2, -2, 2]})
    fit = made_up_fit("k ~ x", table, family="poisson", link="identity", given={"Intercept": 1, "b_x": 1})
    assert not np.isfinite(pointwise(fit).loo).all()
    found = loo(fit, CriterionRequest(pointwise=True))
    assert (found.elpd, found.pointwise[1].elpd) == (None, None)
    assert "rows: 2, 3." in found.reason
    with pytest.raises(InputError, match="cannot be compared"):
        compare(a=fit, b=made_up_fit("k ~ 1", table, family="poisson"))
