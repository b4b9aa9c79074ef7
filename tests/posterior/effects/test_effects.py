import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.effects.conditional import ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.posterior.examples import DATA, REFERENCE, brms_fit, made_up_fit, numbers

COLUMNS = REFERENCE["data"]


def effects(fit, *names, **options):
    return conditional_effects(fit, ConditionalEffectsRequest(effects=names or None, **options))


def means(fit, *variables, **options):
    return marginal_means(fit, MarginalMeansRequest(variables=variables, **options))


@pytest.mark.parametrize("name", ["method", "a b", "a:b", "values"])
def test_any_name_can_be_an_effect(name):
    fit = made_up_fit(f"y ~ `{name}`", table_from({"y": COLUMNS["y"], name: COLUMNS["f"]}))
    for found in (effects(fit, name), effects(fit, f"`{name}`"), effects(fit)):
        assert [point.values for point in found.effects[0].points] == [{name: level} for level in "abc"]


def test_lines_are_whole_draws():
    fit = made_up_fit("y ~ x")
    points = effects(fit, "x", at={"x": [0, 1, 2]}, lines=8).effects[0].points
    slopes = np.diff([point.draws for point in points], axis=0)
    assert_allclose(slopes, [fit.values["b_x"][::5]] * 2)


def test_a_grid_reuses_the_contrasts_of_the_fit():
    fit = made_up_fit("y ~ mo(m) * f", contrasts="sum")
    (found,) = effects(fit, "m:f", center="mean").effects
    by_cell = {(point.values["m"], point.values["f"]): point.estimate for point in found.points}
    fitted = predictions(fit, PredictionRequest()).predictions
    assert_allclose(
        [by_cell[cell] for cell in zip(COLUMNS["m"], COLUMNS["f"], strict=True)], numbers(fitted)[:, 0]
    )


def test_smooths_stay_in_when_group_terms_are_left_out():
    fit = made_up_fit("y ~ s(x, k = 5, by = h) + (1 | g)")
    assert [each.effect for each in effects(fit).effects] == ["x", "h", "x:h"]
    line = numbers(effects(fit, "x", points=5, center="mean").effects[0].points)[:, 0]
    assert np.abs(np.diff(line, 2)).max() > 1e-3


def test_a_derived_factor_counts_as_a_column():
    fit = made_up_fit("y ~ x + side", derived={"side": "ifelse(f == 'a', 'left', 'right')"})
    found = means(fit, "side", contrasts="reference", center="mean")
    assert [row.label for row in found.contrasts] == ["right - left"]
    assert found.contrasts[0].estimate == pytest.approx(fit.values["b_sideright"].mean())
    assert means(fit).averaged_over == {"side": ("left", "right")}


def test_a_derived_number_follows_its_source_unless_it_is_named():
    fit = made_up_fit("y ~ twice", derived={"twice": "2 * x"})
    slope = fit.values["b_twice"].mean()
    assert means(fit, slope="x", center="mean").means[0].estimate == pytest.approx(2 * slope)
    assert means(fit, slope="twice", center="mean").means[0].estimate == pytest.approx(slope)


def test_a_number_with_two_values_is_averaged_over_like_a_factor():
    fit = made_up_fit("y ~ d", DATA.with_columns(table_from({"d": [0, 0, 0, 1] * 9}).columns))
    middle = fit.values["b_Intercept"] + fit.values["b_d"] / 2
    assert means(fit, center="mean").means[0].estimate == pytest.approx(middle.mean())
    assert means(fit, "d", at={"d": [-1, 1]}, contrasts="reference").contrasts[0].label == "1 - (-1)"


def test_a_sum_of_trials_comes_to_one_on_a_grid():
    table = table_from({"hits": [1, 4, 2, 3], "misses": [3, 1, 2, 5], "x": [0, 1, 2, 3]})
    fit = made_up_fit(
        "hits | trials(hits + misses) ~ x", table, family="binomial", given={"Intercept": 0, "b_x": 0}
    )
    assert {point.estimate for point in effects(fit).effects[0].points} == {0.5}


def test_trials_that_are_given_are_kept():
    one, ten = (means(brms_fit("binomial"), "f", scale="response", at=at) for at in ({}, {"n": 10}))
    assert (one.held["n"], ten.held["n"], list(ten.averaged_over)) == (1, 10, ["h"])
    assert_allclose(numbers(ten.means), 10 * numbers(one.means))


def test_a_bound_that_is_sometimes_infinite_is_lifted_on_a_grid():
    table = table_from({"y": [1, 2, 0, 3], "x": [0, 1, 2, 3], "most": [4, np.inf, 4, 5]})
    fit = made_up_fit("y | trunc(ub = most) ~ x", table, given={"Intercept": 4, "b_x": 0})
    (found,) = effects(fit, points=2).effects
    assert (found.held, found.points[0].estimate) == ({"most": "Inf"}, pytest.approx(4))


def test_slopes_and_ratios_on_the_response_scale_match_the_calculus():
    fit = made_up_fit("k ~ x + h", family="poisson")
    b = fit.values
    (found,) = means(fit, slope="x", at={"x": 1, "h": "u"}, scale="response", center="mean").means
    assert found.estimate == pytest.approx(np.mean(b["b_x"] * np.exp(b["b_Intercept"] + b["b_x"])))
    (found,) = means(fit, "h", scale="expected", contrasts="reference", ratios=True, center="mean").contrasts
    assert (found.label, found.estimate) == ("v / u", pytest.approx(np.exp(b["b_hv"]).mean()))
    assert found.prob_positive == np.mean(b["b_hv"] > 0)


def test_means_of_a_group_use_its_terms():
    fit = made_up_fit("y ~ 1 + (1 | g)")
    found = means(fit, "g", groups=True, center="mean").means
    assert_allclose(numbers(found)[:, 0], (fit.values["Intercept"] + fit.effects[0][:, 0]).mean(axis=1))


def test_an_empty_cell_is_flagged_and_spoils_only_its_own_contrasts():
    table = table_from({"y": COLUMNS["y"], "a": list("ppq") * 12, "b": list("uvu") * 12})
    table = table.with_columns(table_from({"c": list("st") * 18}).columns)
    fit = made_up_fit("y ~ a * b + c", table, priors=[{"prior": "normal(0, 1)", "class": "b"}])
    assert "lacks some combinations of" in means(fit, "a").warnings[0]
    found = means(fit, "a", by=["b"], weights="cells", contrasts="pairwise")
    assert [row.estimate is None for row in found.contrasts] == [False, True]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"variables": ["ff"]}, "Did you mean 'f'"),
        ({"variables": ["g"]}, "leaves out"),
        ({"at": {"g": "g1"}}, "leaves out"),
        ({"variables": ["f"], "by": ["f"]}, "only once"),
        ({"at": {"x": "high"}}, "holds numbers"),
        ({"at": {"f": "d"}}, "'d'"),
        ({"slope": "f"}, "no slope"),
        ({"variables": ["x"], "contrasts": "pairwise"}, "at least two"),
        ({"variables": ["f", "x"], "contrasts": "pairwise", "interaction": True}, "at least two"),
        ({"variables": ["f"], "contrasts": {"mine": [1, -1]}}, "2 weights, and there are 3"),
        ({"variables": ["f"], "contrasts": {"mine": {"A": 1}}}, "Did you mean 'a'"),
        ({"variables": ["f"], "contrasts": "pairwise", "ratios": True}, "log or logit"),
        ({"variables": ["x"], "at": {"x": list(range(400))}, "contrasts": "pairwise"}, "too many"),
        ({"dpar": "sgima"}, "Did you mean 'sigma'"),
    ],
)
def test_mistakes_are_named(options, said):
    with pytest.raises(InputError) as refusal:
        marginal_means(brms_fit("gaussian"), MarginalMeansRequest(**options))
    assert said in f"{refusal.value.detail} {refusal.value.hint}"
