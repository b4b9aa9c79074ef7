"""Averages over rows and over new groups, against closed forms, SciPy's integrals and plain predictions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.effects.averages import AveragesRequest, averages
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.posterior.examples import DATA, made_up_fit

X, N, Z = (DATA.column(name).values for name in "xnz")
GAPS = DATA.with_columns(
    table_from({"u": np.where(np.arange(36) % 5, Z, np.nan), "yes": np.arange(36) % 3 == 0}).columns
)


def averaged(fit, **options):
    """(results, draws)."""
    return np.array(
        [row.draws for row in averages(fit, AveragesRequest(**options, include_draws=True)).results]
    )


def predicted(fit, **options):
    found = predictions(fit, PredictionRequest(**options, include_draws=True)).predictions
    return np.array([row.draws for row in found])


@pytest.mark.parametrize("sd", [0.3, 4, 40])
def test_a_probability_is_integrated_over_new_groups_however_much_they_vary(sd):
    given = {"sd_g__Intercept": sd}
    fit = made_up_fit("yes ~ x + (1 | g)", GAPS, family="bernoulli", given=given, draws=4)

    def mean(eta):
        return integrate.quad(
            lambda u: special.expit(eta + u) * stats.norm.pdf(u, 0, sd), -9 * sd, 9 * sd, points=[-eta]
        )[0]

    expected = list(map(mean, fit.values["b_Intercept"] + 2 * fit.values["b_x"]))
    assert_allclose(
        averaged(fit, rows=[{"x": 2}], integrate=True)[0], expected, atol=1e-3 if sd > 10 else 2e-5
    )


def test_slopes_crossed_groups_and_their_correlations_add_to_the_variance():
    fit = made_up_fit("k ~ x + (x | g) + (1 | g2)", family="poisson")
    v, x = fit.values, X[:, None]
    own, slope = v["sd_g__Intercept"], v["sd_g__x"] * x
    of_g = own**2 + slope**2 + 2 * v["cor_g__Intercept__x"] * own * slope
    both = np.exp(v["b_Intercept"] + v["b_x"] * x + (of_g + v["sd_g2__Intercept"] ** 2) / 2)
    assert_allclose(averaged(fit, integrate=True)[0], both.mean(axis=0), rtol=1e-4)
    one = predicted(fit, groups=["g2"]) * np.exp(of_g / 2)
    assert_allclose(averaged(fit, integrate=["g"])[0], one.mean(axis=0), rtol=1e-4)


def test_correlated_effects_on_two_parameters_are_integrated_together():
    formulas, given = ["hu ~ 1 + (1 | p | g)"], {"cor_g__Intercept__hu_Intercept": 0.8}
    fit = made_up_fit(
        "z ~ 1 + (1 | p | g)",
        family="hurdle_lognormal",
        formulas=formulas,
        links={"hu": "logit"},
        given=given,
        draws=4,
    )
    v = fit.values
    sd, sd_hu = v["sd_g__Intercept"], v["sd_g__hu_Intercept"]
    # Weighting a normal by exp(u) shifts what is correlated with u by their covariance.
    centers = v["b_hu_Intercept"] + 0.8 * sd * sd_hu
    positive = [
        stats.norm(*each).expect(lambda eta: special.expit(-eta)) for each in zip(centers, sd_hu, strict=True)
    ]
    expected = np.exp(v["b_Intercept"] + (v["sigma"] ** 2 + sd**2) / 2) * positive
    assert_allclose(averaged(fit, integrate=True)[0], expected, rtol=2e-5)


def test_a_nonlinear_parameter_is_integrated_inside_its_formula():
    priors = [{"prior": "normal(0, 1)", "nlpar": "a"}]
    fit = made_up_fit("y ~ exp(a * z)", formulas=["a ~ 1 + (1 | g)"], nonlinear=True, priors=priors)
    a, sd, z = fit.values["b_a_Intercept"], fit.values["sd_g__a_Intercept"], Z[:, None]
    assert_allclose(
        averaged(fit, integrate=True)[0], np.exp(a * z + (sd * z) ** 2 / 2).mean(axis=0), rtol=2e-5
    )


def test_memberships_of_one_level_are_of_one_new_group():
    fit = made_up_fit("k ~ 1 + (1 | mm(g, g2))", family="poisson")
    rows = [{"g": "g1", "g2": "g1", "row": 1}, {"g": "g1", "g2": "g2", "row": 2}, {"row": 3}]
    variances = np.outer([1, 0.5, 0.5], fit.values["sd_mmgg2__Intercept"] ** 2)
    found = averaged(fit, rows=rows, by=["row"], integrate=True)
    assert_allclose(found, np.exp(fit.values["b_Intercept"] + variances / 2), rtol=2e-5)


@pytest.mark.parametrize("scale", ["response", "expected"])
def test_marginal_means_are_integrated_and_have_draws_and_hypotheses(scale):
    fit = made_up_fit("k ~ h + f + (f | g)", family="poisson")
    v, asked = fit.values, {"hypotheses": ["b2 / b1 > 1"], "include_draws": True, "integrate": True}
    found = marginal_means(fit, MarginalMeansRequest(variables=["h"], scale=scale, **asked))
    design = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1]])
    design = design.mean(axis=0, keepdims=True) if scale == "response" else design
    names = ("Intercept", "fb", "fc")
    variance = sum(
        np.outer(
            design[:, i] * design[:, j],
            v[f"sd_g__{a}"] * v[f"sd_g__{b}"] * v.get(f"cor_g__{a}__{b}", v.get(f"cor_g__{b}__{a}", 1)),
        )
        for i, a in enumerate(names)
        for j, b in enumerate(names)
    )
    first = np.exp(design @ [v[f"b_{name}"] for name in names] + variance / 2).mean(axis=0)
    assert_allclose([row.draws for row in found.means], [first, first * np.exp(v["b_hv"])], rtol=2e-5)
    assert found.hypotheses[0].post_prob == np.mean(v["b_hv"] > 0)


def test_the_fits_rows_count_as_its_weights_say_unless_asked_otherwise():
    fit = made_up_fit("y | weights(n) ~ x + (1 | g)")
    assert_allclose(averaged(fit)[0], np.average(predicted(fit), axis=0, weights=N))
    assert_allclose(averaged(fit, weights=False)[0], predicted(fit).mean(axis=0))
    assert_allclose(averaged(fit, weights="z")[0], np.average(predicted(fit), axis=0, weights=Z))


def test_cells_are_sorted_and_one_without_a_label_or_without_weight_is_kept():
    rows = [{"x": x, "k": k, "w": w} for x, k, w in [(1, 10, 1), (2, None, 1), (3, 9, 0), (4, 10, 2)]]
    found = averages(fit := made_up_fit("y ~ x"), AveragesRequest(rows=rows, by=["k"], weights="w")).results
    assert [(row.values["k"], row.rows, row.reason) for row in found] == [
        (9, 0, "Its rows have no weight."),
        (10, 2, None),
        (None, 1, None),
    ]
    assert found[1].estimate == pytest.approx(np.median(fit.values["b_Intercept"] + 3 * fit.values["b_x"]))


@pytest.mark.parametrize("own", [True, False])
def test_derived_columns_follow_or_are_held_as_in_marginal_means(own):
    derived = {"x2": "x^2", "between": "ave(z, g)", "within": "z - between"}
    fit = made_up_fit("y ~ x + x2 + within + between", derived=derived)
    v, rows = fit.values, None if own else [{"x": X.mean(), "z": 0.2, "g": "g1"}]
    assert_allclose(averaged(fit, slope="x", rows=rows)[0], v["b_x"] + 2 * X.mean() * v["b_x2"], atol=1e-8)
    assert_allclose(averaged(fit, slope="between", rows=rows)[0], v["b_between"], atol=1e-8)
    assert_allclose(averaged(fit, slope="x", at={"x": 3}, rows=rows)[0], v["b_x"] + 6 * v["b_x2"], atol=1e-8)


@pytest.mark.parametrize(
    ("term", "model"),
    [("me(u, z)", {}), ("mi(u)", {"responses": [{"formula": "u | mi() ~ x"}], "rescor": False})],
)
def test_a_latent_predictor_has_its_sampled_values_and_can_be_changed(term, model):
    table = GAPS if "mi" in term else GAPS.with_columns({"u": DATA.column("n")})
    fit = made_up_fit(f"y ~ h + {term} + (1 | g)", table, **model)
    (slope,) = (each for name, each in fit.values.items() if name.startswith("bsp_"))
    mean = predicted(fit, response="y").mean(axis=0)
    assert_allclose(averaged(fit, response="y")[0], mean)
    for asked in ({"slope": "u"}, {"compare": {"u": 1}}, {"compare": {"u": (2, 3)}}):
        assert_allclose(averaged(fit, response="y", integrate=True, **asked)[0], slope, atol=1e-8)


def test_a_response_is_averaged_over_its_subset():
    responses = [{"formula": "z ~ 1"}]
    fit = made_up_fit("y | subset(yes) ~ x", GAPS, responses=responses, rescor=False)
    expected = fit.values["b_y_Intercept"] + X[::3].mean() * fit.values["b_y_x"]
    assert_allclose(averaged(fit, response="y")[0], expected)
    with pytest.raises(InputError, match="different weights or subsets"):
        averaged(fit)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"by": ["nope"]}, "no column 'nope'"),
        ({"compare": {"z": None}}, "do not depend on a column 'z'"),
        ({"compare": {"f": ("a", "zz")}}, "'zz'"),
        ({"compare": {"f": 1}}, "'f' holds levels"),
        ({"compare": {"x": "pairwise"}}, "'x' holds numbers"),
        ({"compare": {"f": None}, "at": {"f": "a"}}, "Both `at` and `compare`"),
        ({"compare": {"g": None}, "groups": False}, "Only group terms depend on 'g'"),
        ({"compare": {"x": 50}, "comparison": "odds_ratio"}, "needs probabilities"),
        ({"slope": "f"}, "has levels"),
        ({"slope": "x", "rows": [{"x": None, "f": "a", "g": "g1"}]}, "'x'"),
        ({"weights": "y"}, "Weights must be numbers from 0"),
        ({"weights": "f"}, "holds labels"),
        ({"integrate": ["h"]}, "no group 'h'"),
        ({"integrate": True, "groups": ["g"]}, "Both `groups` and `integrate`"),
        ({"rows": [{"x": 1, "f": "a"}]}, "no 'g'"),
        ({"hypotheses": ["b2 > 0"]}, "no row 'b2'"),
    ],
)
def test_a_request_without_meaning_is_refused_with_its_cause(asked, words):
    with pytest.raises(InputError, match=words):
        averaged(made_up_fit("y ~ x + f + (1 | g)"), **asked)
