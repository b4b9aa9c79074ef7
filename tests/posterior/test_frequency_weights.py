"""Rows with counts as weights give what the same observations give when they are written out."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from bayesd.data.table import table_from
from bayesd.posterior import frequencies
from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.checks.predictive import (
    BarsRequest,
    StatisticsRequest,
    bars_check,
    density_check,
    statistics_check,
)
from bayesd.posterior.checks.replicates import CheckRequest
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns
from bayesd.posterior.comparison.comparison import ComparisonRequest, compare, compare_fits
from bayesd.posterior.comparison.loo import CriterionRequest, loo, waic
from bayesd.posterior.comparison.validation import (
    RefitRequest,
    refit,
    rows_to_hold_out,
    validated_score,
    validation,
)
from bayesd.posterior.evidence.indices import IndicesRequest, indices
from bayesd.posterior.evidence.marginal_likelihood import marginal_likelihood
from bayesd.posterior.folds import Folding, folds_of
from bayesd.posterior.predictions.residuals import R2Request, bayes_r2
from tests.fitting import sample_of
from tests.posterior.evidence.examples import fitted
from tests.posterior.examples import made_up_fit, numbers

_rng = np.random.default_rng(5)
N = np.r_[0, _rng.integers(1, 30, 23)]
COUNTED = table_from(
    {"n": N, "x": _rng.normal(2, 3, 24), "y": _rng.normal(size=24), "k": _rng.poisson(2, 24)}
    | {"r": np.arange(24) % 4 + 1, "yes": _rng.integers(0, 2, 24), "g": ["none", *"ab" * 11, "a"]}
)
WRITTEN_OUT = COUNTED.take(np.repeat(np.arange(24), N))
FAMILIES = {"y": "gaussian", "k": "poisson", "r": "cumulative", "yes": "bernoulli"}


def pair(response, terms="0 + x", draws=1000):
    """The same draws for both forms. With no intercept nothing is centred, so they mean the same."""
    options = {"family": FAMILIES[response], "draws": draws}
    if response == "r":
        terms = "1"
    return (
        made_up_fit(f"{response} | weights(n) ~ {terms}", COUNTED, **options),
        made_up_fit(f"{response} ~ {terms}", WRITTEN_OUT, **options),
    )


@pytest.mark.parametrize("response", FAMILIES)
@pytest.mark.parametrize(("criterion", "penalty"), [(loo, "p_loo"), (waic, "p_waic")])
def test_one_observation_is_left_out_at_a_time(response, criterion, penalty):
    counted, written = (criterion(fit, CriterionRequest(pointwise=True)) for fit in pair(response))
    fields = {"elpd", "se", penalty, f"{penalty}_se", "observations"}
    assert counted.model_dump(include=fields) == pytest.approx(written.model_dump(include=fields))
    assert [row.count for row in counted.pointwise] == N.tolist()
    assert sum(row.elpd for row in counted.pointwise) == pytest.approx(counted.elpd)


def test_comparisons_count_observations():
    forms = zip(pair("y"), pair("y", "0 + k"), strict=True)
    counted, written = (
        compare_fits(ComparisonRequest(fits=["0", "1"]), lambda name, fits=fits: fits[int(name)])
        for fits in forms
    )
    for one, other in zip(counted.results, written.results, strict=True):
        assert one.model_dump(exclude={"formula"}) == pytest.approx(
            other.model_dump(exclude={"formula"}), abs=1e-6
        )


@pytest.mark.parametrize("response", ["y", "k", "yes"])
def test_r2_and_the_default_rope_count_observations(response):
    counted, written = pair(response)
    assert numbers(bayes_r2(counted, R2Request()).results) == pytest.approx(
        numbers(bayes_r2(written, R2Request()).results)
    )
    ropes = [
        indices(fit, IndicesRequest(bayes_factors=False)).results[0].rope_upper for fit in (counted, written)
    ]
    assert ropes[0] == pytest.approx(ropes[1])


def assert_alike(counted, written):
    """Summaries of 1,000 replicates each."""
    assert [(row.group, row.observed) for row in counted] == [
        (row.group, pytest.approx(row.observed)) for row in written
    ]
    (mean, error, *_), (expected, spread, *_) = numbers(counted).T, numbers(written).T
    assert (np.abs(mean - expected) <= 0.2 * spread + 0.02).all()
    assert error == pytest.approx(spread, rel=0.2, abs=0.1)


@pytest.mark.parametrize("response", ["k", "r", "yes"])
@pytest.mark.parametrize("group", [None, "g"])
def test_bars_count_observations(response, group):
    counted, written = (bars_check(fit, BarsRequest(group=group)).results for fit in pair(response))
    assert sum(bar.observed for bar in counted) == N.sum()
    assert_alike(counted, written)


def test_statistics_and_densities_count_observations():
    request = StatisticsRequest(group="g", statistics=["mean", "sd", "median", "max"])
    assert_alike(*(statistics_check(fit, request).results for fit in pair("y")))
    counted, written = (
        [point.density for point in density_check(fit, CheckRequest()).results] for fit in pair("y")
    )
    assert counted == pytest.approx(written)


def test_counts_too_large_to_simulate_keep_their_shares(monkeypatch):
    monkeypatch.setattr(frequencies, "MAX_COPIES", 50)
    counted, written = (statistics_check(fit, StatisticsRequest(statistics=["mean"])) for fit in pair("k"))
    assert counted.results[0].observed == pytest.approx(written.results[0].observed)
    assert f"count {N.sum()} observations" in counted.warnings[0]
    counted, written = (bars_check(fit, BarsRequest()) for fit in pair("r"))
    assert_alike(counted.results, written.results)
    assert not counted.warnings


def test_weights_that_are_no_counts_weigh_the_checks_and_leave_rows_whole():
    fit = made_up_fit("k | weights(n / 7) ~ x", COUNTED, family="poisson", draws=400)
    k = COUNTED.columns["k"].values
    mean, median = statistics_check(fit, StatisticsRequest(statistics=["mean", "median"])).results
    assert mean.observed == pytest.approx(np.average(k, weights=N))
    assert median.observed == np.median(np.repeat(k, N))
    bars = [bar.observed for bar in bars_check(fit, BarsRequest()).results]
    assert bars == pytest.approx(np.bincount(k.astype(int), N / 7, len(bars)))
    found = loo(fit, CriterionRequest())
    assert found.observations == 24
    assert "rows are left out whole" in found.warnings[-1]


@pytest.mark.parametrize(("shares", "calibrated"), [([0.2, 0.8], True), ([0.23, 0.77], False)])
def test_loo_pit_counts_observations(shares, calibrated):
    table = table_from({"yes": [0, 1], "n": np.round(np.multiply(shares, 20_000))})
    fit = made_up_fit("yes | weights(n) ~ 1", table, family="bernoulli", given={"Intercept": np.log(4)})
    found = loo_pit(fit, LooPitRequest())
    assert found.results[19].ecdf == pytest.approx(shares[0])
    assert found.calibrated is calibrated


def test_a_simulated_data_set_has_a_row_for_each_observation():
    columns = simulated_columns(pair("r")[0], SimulationRequest(count=2), None)
    assert columns["n"].values.tolist() == [1] * 2 * N.sum()
    assert columns["x"].values[: N.sum()].tolist() == WRITTEN_OUT.columns["x"].values.tolist()


ANSWERS = np.array([9, 25, 4])
UNIFORM = {"family": "cumulative", "priors": [{"prior": "logistic(0, 1)", "class": "Intercept"}]}


@cache
def answers_fit():
    """The three chances are Dirichlet(1, 1, 1)."""
    return fitted("r | weights(n) ~ 1", table_from({"r": [1, 2, 3], "n": ANSWERS}), **UNIFORM)


def exact_elpd(held_out):
    left = ANSWERS - held_out
    return np.log((left + 1) / (left.sum() + 3))


def test_loo_and_its_refits_give_the_exact_prediction_of_one_answer():
    fit, exact = answers_fit(), ANSWERS @ np.log(ANSWERS / (ANSWERS.sum() + 2))
    assert loo(fit, CriterionRequest()).elpd == pytest.approx(exact, abs=0.3)
    folds = rows_to_hold_out(fit, RefitRequest.model_construct(threshold=-np.inf))
    found = validation(fit, [refit(fit, fold, sample_of) for fold in folds])
    assert (found.refits, found.observations) == (3, 38)
    assert found.elpd == pytest.approx(exact, abs=0.4)


def test_kfold_deals_out_the_answers():
    fit = answers_fit()
    folds = rows_to_hold_out(fit, Folding(folds=4))
    held_out = np.array([np.bincount(rows, counts, 3) for rows, counts in folds])
    assert (held_out.sum(axis=0).tolist(), held_out.sum(axis=1).tolist()) == (
        ANSWERS.tolist(),
        [10, 10, 9, 9],
    )
    exact = np.concatenate([np.repeat(exact_elpd(each), each.astype(int)) for each in held_out])
    found = validation(fit, [refit(fit, fold, sample_of) for fold in folds])
    assert (found.elpd, found.se) == pytest.approx((exact.sum(), exact.std(ddof=1) * 38**0.5), abs=0.3)
    first, _ = compare(dict.fromkeys("ab", validated_score(fit, found)), "kfold").results
    assert (first.elpd, first.se) == pytest.approx((found.elpd, found.se))


def test_counts_fall_into_folds_by_chance_and_strata_evenly():
    fit = pair("y", draws=4)[0]
    dealt = np.array(
        [
            [np.bincount(*fold, 24) for fold in folds_of(fit, Folding(folds=3, stratify="g", seed=seed))]
            for seed in range(200)
        ]
    )
    own = COUNTED.columns["g"].codes == COUNTED.columns["g"].codes[1]
    assert (dealt.sum(axis=1) == N).all()
    assert np.ptp(dealt[:, :, own].sum(axis=2)) <= 1
    chance = stats.hypergeom(N[own].sum(), N[1], dealt[0, 0, own].sum())
    assert dealt[:, 0, 1].std() == pytest.approx(chance.std(), rel=0.2)


def test_the_marginal_likelihood_is_that_of_the_answers_in_order():
    found = marginal_likelihood(answers_fit())
    exact = stats.dirichlet_multinomial([1, 1, 1], 38).logpmf(ANSWERS)
    exact -= stats.multinomial(38, [1 / 3] * 3).logpmf(ANSWERS) + 38 * np.log(3)
    assert found.log == pytest.approx(exact, abs=4 * found.error + 1e-3)
