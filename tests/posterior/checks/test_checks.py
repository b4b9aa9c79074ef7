"""Predictive checks, LOO-PIT, power-scaling and simulation, on draws whose answers are known."""

import json

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError, LimitError
from bayesd.model.parameters.parameters import derive, log_prior
from bayesd.posterior.checks import replicates
from bayesd.posterior.checks.loo_pit import LooPitRequest, _band, loo_pit
from bayesd.posterior.checks.predictive import (
    BarsRequest,
    StatisticsRequest,
    bars_check,
    default_check,
    density_check,
    statistics_check,
)
from bayesd.posterior.checks.replicates import CheckRequest
from bayesd.posterior.checks.sensitivity import SensitivityRequest, sensitivity
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns, simulations
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.evidence.preconditioned import total_log_likelihood
from bayesd.posterior.prior_draws import prior_fit
from bayesd.stats.grouped import Grouped
from tests.families.examples import EXAMPLES, TRIALS, dpars_of, likelihood_of, response_of
from tests.fitting import planned
from tests.posterior.evidence.examples import PRIORS, TABLE
from tests.posterior.examples import fit_with, made_up_fit

ROWS = 400
_rng = np.random.default_rng(3)
NORMAL = table_from({"y": _rng.normal(2, 1.5, ROWS), "g": list("abbb") * (ROWS // 4)})


def known(formula="y ~ 1", table=NORMAL, draws=400, spec=None, **given):
    return made_up_fit(
        formula, table, draws=draws, given={"Intercept": 2, "sigma": 1.5} | given, **spec or {}
    )


def true_fit(family):
    """Data simulated from a family, under draws that all hold the true parameters."""
    response = response_of(family)
    dpars = dpars_of(response)
    y = likelihood_of(response, size=ROWS).simulate(dpars, np.random.default_rng(1))[0]
    table = table_from({"y": y + bool(response.categories) - response.hurdles, "n": np.full(ROWS, TRIALS)})
    if response.definition.outcome == "categorical":
        table = table_from({"y": [response.categories[int(code)] for code in y]})
    names = {"mu": "Intercept"} | {name: f"Intercept_{name}" for name in ("mub", "muc", "mud")}
    given = {names.get(name, name): value.item() for name, value in dpars.items()}
    if response.thresholds:
        given = {
            name: value - dpars["mu"].item() * (name not in ("disc", "hu")) for name, value in given.items()
        }
    left = "y | trials(n)" if "trials" in response.definition.additions else "y"
    return made_up_fit(f"{left} ~ 1", table, draws=400, given=given, family=family)


@pytest.mark.parametrize("family", EXAMPLES)
def test_a_true_model_of_any_family_passes_its_checks(family):
    fit = true_fit(family)
    pit = [row.pit for row in loo_pit(fit, LooPitRequest(pointwise=True)).pointwise]
    assert stats.kstest(pit, "uniform").pvalue > 1e-4
    if default_check(fit) == "bars":
        bars = bars_check(fit, BarsRequest()).results
        assert sum(bar.observed for bar in bars) == ROWS == pytest.approx(sum(bar.estimate for bar in bars))
        assert all(abs(bar.observed - bar.estimate) < 4 * bar.est_error + 1 for bar in bars)
    else:
        found = density_check(fit, CheckRequest(draws=2))
        curve = [point for point in found.results if point.replicate == 2]
        apart = sum(each.share for each in found.masses if each.replicate == 2)
        assert np.trapezoid([each.density for each in curve], [each.x for each in curve]) == pytest.approx(
            1 - apart, abs=0.05
        )
    if family != "categorical":
        (mean,) = statistics_check(fit, StatisticsRequest(statistics=["mean"])).results
        assert abs(mean.observed - mean.estimate) < 4 * mean.est_error
    assert len(simulations(fit, SimulationRequest(count=2), None).results) == 2 * ROWS


def test_statistics_by_group_have_their_sampling_distributions(monkeypatch):
    monkeypatch.setattr(replicates, "_CELLS_AT_ONCE", 300 * ROWS)
    request = StatisticsRequest(group="g", statistics=["mean", "max"], draws=2000, replicates=True)
    found, y = statistics_check(known(draws=2000), request), NORMAL.columns["y"].values
    mean, most = (row for row in found.results if row.group == "a")
    assert (mean.observed, most.observed) == pytest.approx((y[::4].mean(), y[::4].max()))
    assert (mean.estimate, mean.est_error) == pytest.approx((2, 0.15), abs=0.012)
    assert mean.p_value == pytest.approx(stats.norm(2, 0.15).sf(mean.observed), abs=0.04)
    assert most.p_value == pytest.approx(1 - stats.norm(2, 1.5).cdf(most.observed) ** 100, abs=0.04)
    values = [row.value for row in found.replicates if (row.group, row.statistic) == ("a", "mean")]
    assert len(set(values)) == 2000
    assert np.mean(values) == pytest.approx(mean.estimate)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("sd", lambda y: y.std(ddof=1)),
        ("min", np.min),
        ("median", np.median),
        ("q5", lambda y: np.quantile(y, 0.05)),
        ("skewness", stats.skew),
        ("zeros", lambda y: np.mean(y == 0)),
        ("dispersion", lambda y: y.var(ddof=1) / y.mean()),
    ],
)
def test_grouped_statistics_are_numpys(name, reference):
    values = np.random.default_rng(0).poisson(2, (3, 60)).astype(float)
    expected = [[reference(part) for part in np.split(row, [9, 40])] for row in values]
    assert Grouped(values, np.array([9, 31, 20])).statistic(name) == pytest.approx(np.array(expected))


def test_a_wrong_model_fails_its_checks():
    narrow = known(sigma=1)
    assert not loo_pit(narrow, LooPitRequest()).calibrated
    assert statistics_check(narrow, StatisticsRequest(statistics=["sd"])).results[0].p_value == 0


def test_replicated_densities_average_to_the_models():
    found = density_check(known(), CheckRequest()).results
    x, density = (
        np.reshape([(each.x, each.density) for each in found if each.replicate], (50, -1, 2)).mean(0).T
    )
    assert density == pytest.approx(stats.norm(2, np.hypot(1.5, 0.4)).pdf(x), abs=0.01)


def test_censoring_does_not_feign_a_misfit():
    y = NORMAL.columns["y"].values
    fit = known("y | cens(c) ~ 1", table_from({"y": np.minimum(y, 2), "c": y > 2}))
    check = statistics_check(fit, StatisticsRequest(statistics=["mean", "sd"]))
    assert all(abs(row.observed - row.estimate) < 4 * row.est_error for row in check.results)
    assert "censored rows" in check.warnings[0]
    pit = [row.pit for row in loo_pit(fit, LooPitRequest(pointwise=True)).pointwise]
    assert stats.kstest(pit, "uniform").pvalue > 1e-4


def test_large_counts_are_pooled_into_ranges():
    y = np.random.default_rng(0).poisson(90, ROWS)
    bars = bars_check(
        known(table=table_from({"y": y}), spec={"family": "poisson"}, Intercept=4.5), BarsRequest()
    )
    by_value = {bar.value: bar.observed for bar in bars.results}
    assert by_value["90-92"] == np.count_nonzero((y >= 90) & (y <= 92))
    assert bars.results[-1].value.endswith("+")
    assert sum(by_value.values()) == ROWS


def conjugate_fit(y, prior_sd, draws=4000):
    """The exact posterior of a mean, with sigma held at 1."""
    table = table_from({"y": y})
    priors = [
        {"prior": f"normal(0, {prior_sd})", "class": "Intercept"},
        {"prior": "constant(1)", "class": "sigma"},
    ]
    plan, _ = planned(table, "y ~ 1", priors=priors)
    precision = len(y) + prior_sd**-2
    mean = np.random.default_rng(0).normal(y.sum() / precision, precision**-0.5, (4, draws // 4))
    return fit_with(plan, table, derive(plan, {"Intercept": mean, "sigma": np.ones_like(mean)}), ())


def test_loo_pit_leaves_the_row_out():
    y = np.array([-1.0, 0.2, 0.5, 1.9])
    found = loo_pit(conjugate_fit(y, 10, draws=40_000), LooPitRequest(pointwise=True)).pointwise
    exact = stats.norm((y.sum() - y) / 3.01, np.sqrt(1 + 1 / 3.01)).cdf(y)
    assert [row.pit for row in found] == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize("rows", [20, 1000])
def test_the_band_holds_95_in_100_uniform_curves(rows):
    grid = np.arange(1, 101) / 100
    lower, upper = _band(grid, rows)
    ecdf = (np.random.default_rng(5).random((2000, rows, 1)) <= grid).mean(axis=1)
    assert ((lower <= ecdf) & (ecdf <= upper)).all(axis=1).mean() == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("mean", "rows", "prior_sd", "diagnosis"),
    [(0.5, 100, 10, None), (2, 20, 0.3, "prior_data_conflict"), (0, 2, 0.1, "weak_likelihood")],
)
def test_power_scaling_is_arvizs_and_matches_the_closed_form(mean, rows, prior_sd, diagnosis):
    fit = conjugate_fit(mean + np.linspace(-1, 1, rows), prior_sd)
    found = sensitivity(fit, SensitivityRequest(powers=[0.9]))
    (row,) = found.results
    assert row.diagnosis == diagnosis
    draws = fit.values["b_Intercept"][None]
    for logs, own in (
        (log_prior(fit.plan, fit.values), row.prior),
        (total_log_likelihood(fit, fit.frame), row.likelihood),
    ):
        weights = [
            np.exp(array_stats.power_scale_lw(logs[None], power, axis=(0, 1))) for power in (0.99, 1.01)
        ]
        assert own == pytest.approx(
            array_stats.power_scale_sense(draws, *weights, 0.99, 1.01), rel=0.01, abs=1e-4
        )
    for scaled, (prior, likelihood) in zip(found.scaled, [(0.9, 1), (1, 0.9)], strict=True):
        precision = likelihood * rows + prior / prior_sd**2
        assert scaled.estimate == pytest.approx(
            likelihood * rows * mean / precision, abs=0.1 * precision**-0.5
        )
        assert scaled.est_error == pytest.approx(precision**-0.5, rel=0.06)


def test_prior_draws_follow_the_priors():
    priors = [*PRIORS, {"prior": "normal(0, 1)", "class": "sd"}, {"prior": "lkj(2)", "class": "cor"}]
    drawn = prior_fit(made_up_fit("y ~ weak + (weak + idle | g)", TABLE, priors=priors), 4000, 0)
    effects = drawn.effects[0][3] / [drawn.values[f"sd_g__{name}"] for name in ("Intercept", "weak", "idle")]
    correlation = drawn.values["cor_g__weak__idle"]
    for draws, distribution in [
        (drawn.values["b_weak"], stats.norm(0, 2)),
        (drawn.values["sd_g__idle"], stats.halfnorm()),
        (correlation, stats.beta(2.5, 2.5, -1, 2)),
        ((effects[2] - correlation * effects[1]) / np.sqrt(1 - correlation**2), stats.norm()),
    ]:
        assert stats.kstest(draws, distribution.cdf).pvalue > 1e-3


def test_prior_thresholds_are_in_order_under_unlike_priors():
    priors = [{"prior": f"normal({k - 1}, 1)", "class": "Intercept", "coef": str(k)} for k in (1, 2)]
    fit = made_up_fit("r ~ 1", table_from({"r": [1, 2, 3] * 5}), family="cumulative", priors=priors)
    values = prior_fit(fit, 4000, 0).values
    gap = stats.truncnorm(-(0.5**0.5), np.inf, 1, 2**0.5)
    assert stats.kstest(values["Intercept[2]"] - values["Intercept[1]"], gap.cdf).pvalue > 1e-3


def test_a_prior_check_uses_the_priors_and_refuses_improper_ones():
    request = StatisticsRequest(source="prior", statistics=["mean"], draws=4000)
    (mean,) = statistics_check(made_up_fit("y ~ weak", TABLE, priors=PRIORS), request).results
    assert (mean.estimate, mean.est_error) == pytest.approx((4, 3), abs=0.2)
    with pytest.raises(InputError, match="improper prior of 'b_weak'"):
        statistics_check(made_up_fit("y ~ weak", TABLE), request)


def test_each_simulated_data_set_comes_with_its_own_parameters():
    fit = made_up_fit("y ~ weak", TABLE, priors=[*PRIORS[:2], {"prior": "constant(1e-6)", "class": "sigma"}])
    request = SimulationRequest(source="prior", count=3, rows=[{"weak": 0}, {"weak": 2}])
    found = simulations(fit, request, None)
    truth = {(row.simulation, row.name): row.value for row in found.parameters}
    expected = [truth[at, "b_Intercept"] + x * truth[at, "b_weak"] for at in (1, 2, 3) for x in (0, 2)]
    assert [row.value for row in found.results] == pytest.approx(expected, abs=1e-4)
    assert (
        found
        == simulations(fit, request, None)
        != simulations(fit, request.model_copy(update={"seed": 1}), None)
    )


@pytest.mark.parametrize(("group_effects", "spread"), [("fitted", 0.2), ("new", 3)])
def test_a_new_study_has_new_group_effects(group_effects, spread):
    fit = known("y ~ (1 | g)", TABLE, sigma=1e-6, sd_g__Intercept=3)
    found = simulated_columns(fit, SimulationRequest(count=200, group_effects=group_effects), None)
    assert found["y"].values.std() == pytest.approx(spread, rel=0.06)


def test_a_simulated_file_holds_no_real_response():
    table = TABLE.with_columns(table_from({"c": np.arange(TABLE.rows) % 9 == 0}).columns)
    found = simulated_columns(made_up_fit("abs(y) | cens(c) ~ weak", table), SimulationRequest(), None)
    assert {".simulation", "weak", "g", "abs(y)"} <= found.keys()
    assert not {"y", "c"} & found.keys()


def test_unsuited_checks_are_refused():
    with pytest.raises(InputError, match="is continuous"):
        bars_check(known(), BarsRequest())
    with pytest.raises(InputError, match="have no order"):
        density_check(true_fit("categorical"), CheckRequest())
    with pytest.raises(InputError, match="no column 'h'"):
        density_check(known(), CheckRequest(group="h"))
    with pytest.raises(LimitError, match="The result would have"):
        density_check(known(), CheckRequest(group="y", draws=100))


def test_the_hint_about_an_improper_prior_is_one_that_the_model_takes():
    spec = {"formula": "y ~ 1", "formulas": ["sigma ~ x"]}
    with pytest.raises(InputError) as raised:
        prior_fit(made_up_fit(**spec), 10, 0)
    hinted = json.loads(raised.value.hint.partition("such as ")[2].removesuffix("."))
    assert prior_fit(made_up_fit(**spec, priors=[hinted]), 10, 0).size == 10


def test_loo_pit_and_loo_find_the_same_rows_with_a_high_pareto_k():
    # Slow chains lengthen the tail that k is fitted to, and so change it.
    rng = np.random.default_rng(0)
    walk = signal.lfilter([0.44], [1, -0.9], rng.normal(size=(2, 1200)))[:, 200:]
    table = table_from({"y": np.linspace(0, 3, 300)})
    fit = made_up_fit("y ~ 1", table, draws=2000, given={"Intercept": 0.6 * walk, "sigma": 1})
    count = len(loo(fit, CriterionRequest()).pareto_k.rows)
    assert 20 < count < 280
    assert f"in {count} of the rows" in loo_pit(fit, LooPitRequest()).warnings[0]
