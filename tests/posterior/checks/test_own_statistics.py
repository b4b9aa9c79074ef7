"""Checks on a transformed scale, with zeros apart, and with statistics of one's own."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.plots.checks import CheckPlot, check_plot
from bayesd.posterior.checks.predictive import StatisticsRequest, density_check, statistics_check
from bayesd.posterior.checks.replicates import CheckRequest
from tests.plots.examples import drawn_texts
from tests.posterior.examples import DATA, made_up_fit

Y, X, N = (DATA.column(name).values for name in "yxn")
F, H = DATA.column("f").codes, DATA.column("h").codes
STATISTICS = {
    "mean(y > 1)": lambda y, x, f: np.mean(y > 1),
    "quantile(y, 0.9) - median(y)": lambda y, x, f: np.quantile(y, 0.9) - np.median(y),
    "cor(y, log(abs(x) + 1))": lambda y, x, f: stats.pearsonr(y, np.log(abs(x) + 1))[0],
    "mean(abs(y - mean(y))) / sqrt(var(y))": lambda y, x, f: abs(y - y.mean()).mean() / y.std(ddof=1),
    "sum(y * (f == 'a')) / sum(f == 'a')": lambda y, x, f: y[f == 0].mean(),
}


def test_statistics_of_ones_own_are_taken_within_groups_with_counts_written_out():
    found = statistics_check(
        made_up_fit("y | weights(n) ~ x"), StatisticsRequest(statistics=list(STATISTICS), group="h")
    )
    rows = [np.repeat(np.flatnonzero(level == H), N[level == H].astype(int)) for level in (0, 1)]
    expected = [each(Y[own], X[own], F[own]) for own in rows for each in STATISTICS.values()]
    assert_allclose([row.observed for row in found.results], expected)


def test_replicates_get_the_transform_and_the_statistic_too():
    fit = made_up_fit("z ~ 1", family="lognormal", given={"Intercept": 3, "sigma": 2}, draws=400)
    asked = StatisticsRequest(statistics=["mean", "mean(z > 5)"], transform="log")
    mean, share = statistics_check(fit, asked).results
    assert mean.observed == pytest.approx(np.log(DATA.column("z").values).mean())
    assert (mean.estimate, share.estimate) == pytest.approx((3, stats.norm.sf(1)), rel=0.06)


def test_a_hurdles_zeros_are_apart_from_a_curve_on_the_log_scale():
    rng = np.random.default_rng(0)
    table = table_from({"cost": rng.lognormal(3, 1, 2000) * (np.arange(2000) % 4 > 0)})
    fit = made_up_fit(
        "cost ~ 1", table, family="hurdle_lognormal", given={"Intercept": 3, "sigma": 1, "hu": 0.5}
    )
    found = density_check(fit, CheckRequest(transform="log", draws=2))
    assert [each.share for each in found.masses] == pytest.approx([0.25, 0.5, 0.5], abs=0.04)
    for replicate, area in ((None, 0.75), (1, 0.5)):
        x, density = np.array(
            [(each.x, each.density) for each in found.results if each.replicate == replicate]
        ).T
        assert_allclose(density, area * stats.norm.pdf(x, 3), atol=0.04)
    assert {"cost = 0", "log(cost)"} <= set(
        drawn_texts(check_plot(fit, CheckPlot(plot="check", transform="log")))
    )


def test_simulated_values_that_have_no_transform_are_counted():
    fit = made_up_fit("z ~ 1", given={"Intercept": 0, "sigma": 1})
    (warning,) = density_check(fit, CheckRequest(transform="log")).warnings
    assert float(warning.split("%")[0].split()[-1]) == pytest.approx(50, abs=5)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"statistics": ["meen"]}, "no statistic 'meen'"),
        ({"statistics": ["y - mean(y)"]}, "one for each row"),
        ({"statistics": ["mean(x)"]}, "does not use the response"),
        ({"statistics": ["mean(y * nope)"]}, "no column 'nope'"),
        ({"statistics": ["system(y)"]}, "cannot be used"),
        ({"statistics": ["quantile(y, 2)"]}, "from 0 to 1"),
        ({"transform": "y / x"}, "of the response alone"),
        ({"transform": "log"}, "not finite for"),
    ],
)
def test_what_is_no_statistic_or_no_transform_is_refused(asked, words):
    with pytest.raises(InputError, match=words):
        statistics_check(made_up_fit("y ~ x"), StatisticsRequest(**asked))
