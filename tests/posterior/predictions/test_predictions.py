import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.table import table_from
from bayesd.errors import InputError, LimitError
from bayesd.posterior import fit as fit_module
from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from bayesd.posterior.predictions.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from tests.posterior.examples import BRMS, DATA, REFERENCE, brms_fit, made_up_fit, numbers


def predict(fit, **options):
    return predictions(fit, PredictionRequest(**options)).predictions


def draws_for(fit, rows, **options):
    return np.array([row.draws for row in predict(fit, rows=rows, include_draws=True, **options)])


@pytest.mark.parametrize("term", ["poly(x, 2)", "scale(poly(x, 2))", "s(x, k = 5)"])
def test_transforms_are_not_learned_again_from_new_rows(term):
    fit = made_up_fit(f"y ~ {term}", table_from({"x": np.arange(1, 11), "y": np.sin(np.arange(10))}))
    fitted = numbers(predict(fit))
    assert_allclose(numbers(predict(fit, rows=[{"x": 1}, {"x": 2}, {"x": 3}])), fitted[:3])
    assert_allclose(numbers(predict(fit, rows=[{"x": 2}])), fitted[1:2])


@pytest.mark.parametrize("kind", ["expected", "predictive"])
def test_one_row_without_a_response_gets_every_category(kind):
    fit = made_up_fit(
        "r | thres(3) ~ x", table_from({"r": [1, 2, 4] * 4, "x": np.arange(12)}), family="cumulative"
    )
    found = predictions(fit, PredictionRequest(rows=[{"x": 1}], kind=kind, center="median"))
    assert [row.category for row in found.predictions] == ["1", "2", "3", "4"]
    assert found.center == ("mean" if kind == "predictive" else "median")
    assert sum(row.estimate for row in predict(fit, rows=[{"x": 1}], kind=kind)) == pytest.approx(1)


def test_a_truncated_count_keeps_its_lower_bound():
    table = table_from({"y": [2, 3, 6]})
    fit = made_up_fit(
        "y | trunc(lb = 2, ub = 6) ~ 1", table, family="poisson", given={"Intercept": np.log(3)}
    )
    assert predict(fit)[0].estimate == pytest.approx(3.3869, abs=5e-5)


def test_group_columns_are_chosen_by_name():
    fit = made_up_fit("y ~ 1 + (0 + z + x | g)")
    assert_allclose(numbers(predict(fit, groups="(0 + x + z | g)")), numbers(predict(fit)))
    assert not np.allclose(numbers(predict(fit, groups="(0 + x | g)")), numbers(predict(fit)))


@pytest.mark.parametrize("label", [None, "stranger"])
def test_a_new_or_null_level_needs_leave(label):
    with pytest.raises(InputError, match="Row 1") as refusal:
        predict(made_up_fit("y ~ x + (1 | g)"), rows=[{"x": 0, "g": label}])
    assert refusal.value.code == "new_group_level"


def test_rows_without_their_group_are_told_the_ways_out():
    with pytest.raises(InputError) as refusal:
        predict(made_up_fit("y ~ x + (1 | g)"), rows=[{"x": 0}])
    assert "`groups`" in refusal.value.hint
    assert "`new_levels`" in refusal.value.hint


@pytest.mark.parametrize("method", ["uncertainty", "gaussian", "old_levels"])
def test_a_new_level_has_one_effect_in_all_its_rows(method, monkeypatch):
    monkeypatch.setattr(fit_module, "CELLS_AT_ONCE", 1)
    fit = made_up_fit("y ~ x + (1 | g)")
    rows = [{"x": 0, "g": None}, {"x": 0, "g": "g2"}, {"x": 1, "g": None}]
    first, known, last = draws_for(fit, rows, new_levels=method)
    assert_allclose(last - first, fit.values["b_x"])
    assert_allclose(known, draws_for(fit, rows[1:2])[0])
    assert_allclose(first, draws_for(fit, [{"x": 0}], new_levels=method)[0])


def test_borrowed_levels_take_all_their_coefficients_from_one_fitted_level():
    fit = made_up_fit("y ~ 0 + (1 | g) + (0 + x | g)")
    old = draws_for(fit, [{"x": 1, "g": level} for level in ("g1", "g2", "g3", "g4")])
    each_draw = np.isclose(draws_for(fit, [{"x": 1}], new_levels="uncertainty"), old)
    assert each_draw.any(axis=0).all()
    assert each_draw.any(axis=1).all()
    assert np.isclose(draws_for(fit, [{"x": 1}], new_levels="old_levels"), old).all(axis=1).any()


def test_gaussian_new_levels_have_the_fitted_covariance_and_are_independent():
    given = {"sd_g__Intercept": 2, "sd_g__x": 1, "cor_g__Intercept__x": 0.6, "sd_f__Intercept": 1}
    fit = made_up_fit("y ~ 0 + (x | g) + (1 | f)", draws=40_000, given=given)
    rows = [{"x": 0, "g": "n", "f": "n"}, {"x": 1, "g": "n", "f": "m"}, {"x": 0, "g": "m", "f": "k"}]
    found = draws_for(fit, rows, new_levels="gaussian")
    assert_allclose(np.cov(found), [[5, 5.2, 0], [5.2, 8.4, 0], [0, 0, 5]], atol=0.2)


def test_simulated_responses_have_the_models_noise_and_follow_the_seed():
    fit = made_up_fit("y ~ 1", draws=20_000, given={"Intercept": 3, "sigma": 2})
    (row,) = predict(fit, rows=[{}], kind="predictive")
    assert_allclose(numbers([row])[0], [3, 2, 3 - 3.92, 3 + 3.92], atol=0.15)
    assert predict(fit, rows=[{}], kind="predictive") == (row,)
    assert predict(fit, rows=[{}], kind="predictive", seed=1) != (row,)


def test_correlated_responses_are_simulated_together():
    fit = made_up_fit("mvbind(y, z) ~ 1", draws=20_000, given={"sigma_y": 1, "sigma_z": 2})
    noise = draws_for(fit, [{}], kind="predictive") - draws_for(fit, [{}])
    covariance = 2 * fit.values["rescor__y__z"].mean()
    assert_allclose(np.cov(noise), [[1, covariance], [covariance, 4]], atol=0.12)
    assert np.corrcoef(noise.prod(axis=0), fit.values["rescor__y__z"])[0, 1] > 0.05
    assert [row.response for row in predict(fit, rows=[{}], response="z")] == ["z"]


def test_a_grid_crosses_its_values_and_holds_the_rest():
    fit = brms_fit("binomial")
    found = predictions(fit, PredictionRequest(grid={"f": ["c", "a"], "g": ["g1", "g4"]}))
    assert found.held == {"x": pytest.approx(np.mean(REFERENCE["data"]["x"])), "h": "u", "n": 1}
    assert [tuple(row.values.values()) for row in found.predictions] == [
        ("c", "g1"),
        ("a", "g1"),
        ("c", "g4"),
        ("a", "g4"),
    ]
    rows = [found.held | row.values for row in found.predictions]
    assert_allclose(numbers(found.predictions), numbers(predict(fit, rows=rows)))


def test_trials_are_needed_only_where_they_matter():
    row = {"x": 0, "f": "a", "h": "u", "g": "g1"}
    (chance,) = predict(brms_fit("binomial"), rows=[row], dpar="mu")
    assert predict(brms_fit("binomial"), rows=[row | {"n": 10}])[0].estimate == pytest.approx(
        10 * chance.estimate
    )
    with pytest.raises(InputError, match="no 'n'"):
        predict(brms_fit("binomial"), rows=[row])


def test_fitted_rows_keep_their_numbers_in_the_data():
    fit = made_up_fit("y ~ x", table_from({"y": [1, None, 3, 4, 2], "x": [1, 2, 3, 4, 5]}), filter="x != 4")
    assert [row.row for row in predict(fit)] == [1, 3, 5]
    assert [(row.row, row.observed) for row in residuals(fit, ResidualsRequest()).residuals] == [
        (1, 1),
        (3, 3),
        (5, 2),
    ]
    assert [row.row for row in loo(fit, CriterionRequest(pointwise=True)).pointwise] == [1, 3, 5]


def test_fewer_draws_are_spread_over_all_chains():
    fit = made_up_fit("y ~ 1")
    assert_allclose(draws_for(fit, [{}], draws=4)[0], fit.values["Intercept"][::10])


def test_pearson_residuals_are_in_standard_deviations():
    fit = made_up_fit("y ~ 1", draws=4000, given={"Intercept": 0, "sigma": 2})
    found = residuals(fit, ResidualsRequest(kind="expected", pearson=True, rows=[{"y": 6}])).residuals
    assert found[0].estimate == pytest.approx(3, rel=0.05)


def test_r2_keeps_its_digits_under_a_large_offset():
    plain = made_up_fit("y ~ x", given={"Intercept": 0})
    moved = made_up_fit("I(y + 1e9) ~ x", given={"Intercept": 1e9})
    assert_allclose(*(numbers(bayes_r2(fit, R2Request()).results) for fit in (plain, moved)), rtol=1e-5)


def test_a_data_set_stands_in_for_rows():
    found = predictions(brms_fit("gaussian"), PredictionRequest(dataset="any"), DATA.take(np.array([4, 2])))
    assert_allclose(numbers(found.predictions), np.array(BRMS["gaussian"]["expected"])[[4, 2]], rtol=1e-7)


def test_too_many_raw_draws_are_refused():
    with pytest.raises(LimitError, match="draws"):
        predict(made_up_fit("y ~ x", draws=4000), grid={"x": list(range(2000))}, include_draws=True)


def test_memory_never_holds_draws_times_rows():
    rows, draws = 3000, 3000
    x = np.random.default_rng(0).normal(size=rows)
    fit = made_up_fit(
        "y ~ x + (1 | g)", table_from({"y": x[::-1], "x": x, "g": np.arange(rows) % 7}), draws=draws
    )
    tracemalloc.start()
    predict(fit, kind="predictive"), loo(fit, CriterionRequest()), bayes_r2(fit, R2Request())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * rows * draws / 3


def test_answers_do_not_depend_on_the_number_of_cores(monkeypatch):
    monkeypatch.setattr(fit_module, "CELLS_AT_ONCE", 3 * 40)
    fit = made_up_fit("y ~ x + (x | g)")

    def answers(fit):
        yield predictions(fit, PredictionRequest(kind="predictive", include_draws=True))
        yield residuals(fit, ResidualsRequest(pearson=True))
        yield bayes_r2(fit, R2Request())
        yield loo(fit, CriterionRequest(pointwise=True))
        yield loo_pit(fit, LooPitRequest(pointwise=True))

    assert list(answers(replace(fit, cores=3))) == list(answers(fit))


def test_blocks_do_not_repeat_one_anothers_random_numbers(monkeypatch):
    monkeypatch.setattr(fit_module, "CELLS_AT_ONCE", 40)
    found = predictions(made_up_fit("y ~ 1"), PredictionRequest(kind="predictive")).predictions
    assert len({row.estimate for row in found}) == len(found)
