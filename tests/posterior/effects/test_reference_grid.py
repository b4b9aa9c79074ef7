"""What marginal means are averaged over: nested factors, weighted rows, and many covariates."""

from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.table import table_from
from bayesd.errors import InputError, LimitError
from bayesd.posterior.effects.reference_grid import inclusion_exclusion
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.posterior.effects.test_effects import effects, means
from tests.posterior.examples import made_up_fit

PROPER = [{"prior": "normal(0, 10)", "class": "b"}]
DRUGS = {"route": ["pill", "pill", "shot", "shot"] * 6, "drug": ["d1", "d2", "d3", "d4"] * 6}


def simulated(**columns):
    size = len(next(iter(columns.values())))
    return table_from({"y": np.random.default_rng(0).normal(size=size), **columns})


def drugs(of_route, formula="y ~ route + drug", **columns):
    """The drugs' means are 10, 12, 20 and 22, however the priors split them between route and drug."""
    given = {"b_routeshot": of_route, "b_drugd2": 2, "b_drugd3": 10 - of_route, "b_drugd4": 12 - of_route}
    return made_up_fit(formula, simulated(**DRUGS, **columns), priors=PROPER, given=given | {"Intercept": 16})


def by_label(rows):
    return {row.label: row.estimate for row in rows}


@pytest.mark.parametrize("of_route", [-7, 4])
def test_means_of_a_nest_are_over_its_own_levels(of_route):
    found = means(drugs(of_route), "route", contrasts="pairwise")
    assert by_label(found.means) == pytest.approx({"route = pill": 11, "route = shot": 21})
    assert by_label(found.contrasts) == pytest.approx({"pill - shot": -10})
    assert (found.nesting, found.warnings) == ({"drug": ("route",)}, ())
    assert_allclose([row.estimate for row in means(drugs(of_route), "drug").means], [10, 12, 20, 22])


def test_contrasts_within_nests_are_among_the_levels_that_exist():
    fit, within = drugs(4), {"by": ["route"]}
    found = means(fit, "drug", contrasts="pairwise", **within)
    assert by_label(found.contrasts) == pytest.approx(
        {"d1 - d2 | route = pill": -2, "d3 - d4 | route = shot": -2}
    )
    found = means(fit, "drug", contrasts={"new": {"d4": 1, "d3": -1}}, **within)
    assert by_label(found.contrasts) == pytest.approx({"new | route = shot": 2})
    assert by_label(means(fit, "drug", at={"route": "shot"}).means).keys() == {"drug = d3", "drug = d4"}


@pytest.mark.parametrize(
    ("variables", "options", "said"),
    [
        (["route"], {"by": ["drug"], "contrasts": "pairwise"}, "nested"),
        (["route", "drug"], {"contrasts": "pairwise", "interaction": True}, "nested"),
        ([], {"at": {"route": "pill", "drug": "d3"}}, "never go together"),
    ],
)
def test_cells_that_cannot_exist_are_refused(variables, options, said):
    with pytest.raises(InputError, match=said):
        means(drugs(4), *variables, **options)


@pytest.mark.parametrize("of_route", [-7, 4])
def test_a_held_factor_takes_a_level_that_goes_with_each_point(of_route):
    route, drug = effects(drugs(of_route)).effects
    assert_allclose([point.estimate for point in route.points], [10, 20])
    assert_allclose([point.estimate for point in drug.points], [10, 12, 20, 22])
    found = predictions(drugs(of_route), PredictionRequest(grid={"drug": "d4"}))
    assert (found.held, found.predictions[0].estimate) == ({"route": "shot"}, pytest.approx(22))
    assert "cannot exist" in effects(drugs(of_route), "route:drug").warnings[0]


def test_a_subject_has_the_mean_of_its_own_arm():
    table = simulated(arm=list("aabb") * 5, subject=["s1", "s2", "s3", "s4"] * 5)
    fit = made_up_fit("y ~ arm + (1 | subject)", table, given={"b_armb": 10})
    fitted = [row.estimate for row in predictions(fit, PredictionRequest()).predictions[:4]]
    assert_allclose([row.estimate for row in means(fit, "subject", groups=True, center="mean").means], fitted)
    found = means(fit, "arm", at={"subject": "s1"}, groups=True, contrasts="reference")
    assert by_label(found.contrasts) == pytest.approx({"b - a": 10})


def test_a_nest_in_another_formula_does_not_weight_the_mean():
    table = simulated(drug=["d1", "d2", "d3"] * 8, route=["pill", "pill", "shot"] * 8)
    given = {"Intercept": 5, "b_drugd2": 1, "b_drugd3": 30}
    fit = made_up_fit("y ~ drug", table, formulas=["sigma ~ route"], given=given)
    assert means(fit).means[0].estimate == pytest.approx(5)


@pytest.mark.parametrize("weights", ["proportional", "cells"])
def test_a_row_counts_as_often_as_its_weight(weights):
    table = simulated(A=list("ppqq") * 5, B=list("uvuv") * 5, w=[45, 5, 45, 5] * 5)
    fit = made_up_fit("y | weights(w) ~ A + B", table, given={"Intercept": 6, "b_Aq": 2, "b_Bv": 10})
    assert_allclose([row.estimate for row in means(fit, "A", weights=weights).means], [1, 3])


def test_rows_of_no_weight_do_not_fill_a_cell():
    table = simulated(A=list("ppqq") * 5, B=list("uvuv") * 5, w=[1, 1, 1, 0] * 5)
    fit = made_up_fit("y | weights(w) ~ A * B", table, priors=PROPER)
    assert "lacks some combinations" in means(fit, "A").warnings[0]


def test_responses_with_different_weights_have_their_own_frequencies():
    table = simulated(z=np.arange(20), B=list("uv") * 10, w=[9, 1] * 10)
    given = {"Intercept_y": 5, "b_y_Bv": 10}
    fit = made_up_fit(
        "y | weights(w) ~ B", table, responses=[{"formula": "z ~ B"}], rescor=False, given=given
    )
    assert means(fit, weights="cells", response="y").means[0].estimate == pytest.approx(1)
    with pytest.raises(InputError, match="different weights"):
        means(fit, weights="cells")


def many_covariates(right, left="y", **spec):
    rng = np.random.default_rng(1)
    columns = {f"c{at}": rng.integers(2, size=400) for at in range(16)}
    table = simulated(f=list("abcd") * 100, hit=rng.integers(2, size=400), **columns)
    return made_up_fit(f"{left} ~ f + {right.format(' + '.join(columns))}", table, **spec)


@pytest.mark.parametrize("scale", ["link", "response", "expected"])
@pytest.mark.parametrize("right", ["{}", "f * ({})", "({})^2"])
def test_a_sum_of_terms_needs_no_full_grid(right, scale):
    fit = many_covariates(right)
    halfway = means(fit, "f", at={f"c{at}": 0.5 for at in range(16)})
    found = means(fit, "f", scale=scale)
    assert by_label(found.means) == pytest.approx(by_label(halfway.means))
    assert len(found.averaged_over) == 16


def test_means_of_probabilities_need_only_the_combinations_that_count():
    fit = many_covariates("{}", "hit", family="bernoulli")
    fitted = np.reshape([row.estimate for row in predictions(fit, PredictionRequest()).predictions], (-1, 4))
    found = means(fit, "f", scale="expected", weights="cells", center="mean")
    assert_allclose([row.estimate for row in found.means], fitted.mean(axis=0))
    with pytest.raises(LimitError) as refusal:
        means(fit, "f", scale="expected")
    assert refusal.value.hint.startswith("Each mean is over 'c0', 'c1'")


def test_trials_that_are_averaged_over_all_count():
    table = simulated(k=[1, 2, 0, 3], n=[4, 5, 6, 7])
    fit = made_up_fit("k | trials(n) ~ 1", table, family="binomial", given={"Intercept": 0})
    assert means(fit, scale="response", at={"n": [10, 30]}).means[0].estimate == pytest.approx(10)


@pytest.mark.parametrize("seed", range(20))
def test_every_subset_of_a_part_is_counted_once(seed):
    rng = np.random.default_rng(seed)
    parts = [frozenset(np.flatnonzero(row).tolist()) for row in rng.random((6, 7)) < 0.45]
    found = inclusion_exclusion(parts)
    for part, size in product(parts, range(8)):
        for subset in combinations(part, size):
            assert sum(times for each, times in found.items() if each.issuperset(subset)) == 1


@pytest.mark.parametrize(
    ("formula", "spec"),
    [
        ("y ~ a * b + b * c + mo(m) * c + offset(d) + d:a", {}),
        ("y ~ a + b + s(x, by = c, k = 4) + d + (b * d | g)", {}),
        ("I(m + 1) ~ a * c + cs(b) + d", {"family": "acat"}),
        ("a ~ b + c * d", {"family": "categorical"}),
        ("y ~ a + interaction(b, c)", {"responses": [{"formula": "x ~ b * d + c"}]}),
    ],
)
def test_means_term_by_term_are_those_over_the_full_grid(formula, spec):
    rng = np.random.default_rng(2)
    columns = {name: rng.choice(list("pqr"), 200).tolist() for name in "abcg"}
    table = simulated(
        x=rng.normal(size=200), d=rng.integers(2, size=200), m=rng.integers(3, size=200), **columns
    )
    fit, at = made_up_fit(formula, table, **spec), {"g": ("p", "r")} if "| g" in formula else {}
    found = means(fit, "b", at=at, groups=True, center="mean")
    full = predictions(
        fit, PredictionRequest(grid={"b": ("p", "q", "r"), **found.averaged_over}, kind="linear")
    )
    expected = np.reshape([row.estimate for row in full.predictions], (-1, len(found.means))).mean(axis=0)
    assert_allclose([row.estimate for row in found.means], expected)
