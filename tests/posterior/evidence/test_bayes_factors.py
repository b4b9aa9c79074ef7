"""Bayes factors and marginal likelihoods against closed forms and quadrature."""

import math
import re

import numpy as np
import pytest
from scipy import integrate, special, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.evidence import regions
from bayesd.posterior.evidence.indices import IndicesRequest, indices
from bayesd.posterior.evidence.marginal_likelihood import bayes_factors, marginal_likelihood
from bayesd.posterior.evidence.sums import as_sum
from bayesd.posterior.hypotheses import HypothesesRequest, expression_of, hypotheses
from bayesd.stats.ordinates import density_at_zero
from bayesd_client import layouts
from tests.fitting import sample_of
from tests.posterior.evidence.examples import GROUPED, PLAIN, PRIORS, SD_PRIOR, TABLE, fitted
from tests.posterior.examples import made_up_fit

MODELS = pytest.mark.parametrize("exact", [PLAIN, GROUPED], ids=["plain", "grouped"])
QUANTITIES = {
    "strong": {"strong": 1},
    "weak": {"weak": 1},
    "idle": {"idle": 1},
    "between": {"between": 1},
    "2 * weak - strong": {"weak": 2, "strong": -1},
}


def index_of(fit, text, measure=None, **options):
    (found,) = indices(fit, IndicesRequest(parameters=[text], **options), measure).results
    return found


def assert_agrees(log, error, exact, largest_error=0.05):
    assert error <= largest_error
    assert abs(log - exact) < 4 * error + 1e-3


def sampling_measure(fit):
    return lambda region: regions.posterior_mass(fit, region, sample_of)


@MODELS
@pytest.mark.parametrize("text", QUANTITIES)
def test_both_bayes_factors_are_exact_within_their_errors(exact, text):
    found = index_of(exact.fit, text, sampling_measure(exact.fit), rope=(-0.1, 0.1))
    assert_agrees(found.log_bf_point, found.bf_point_error, exact.log_bf_point(QUANTITIES[text]))
    assert_agrees(
        found.log_bf_rope, found.bf_rope_error, exact.log_bf_rope(QUANTITIES[text], -0.1, 0.1), 0.06
    )
    assert found.bf_point == pytest.approx(math.exp(found.log_bf_point))
    assert found.reason is found.bf_point_bound is found.bf_rope_bound is None


def test_the_strong_effect_is_far_beyond_the_draws():
    assert GROUPED.log_bf_point({"strong": 1}) > math.log(1e25)


@MODELS
def test_a_posterior_deep_inside_the_rope_has_its_bayes_factor(exact):
    found = index_of(exact.fit, "idle", sampling_measure(exact.fit), rope=(-0.8, 1))
    assert found.rope_full == 1
    assert_agrees(found.log_bf_rope, found.bf_rope_error, exact.log_bf_rope({"idle": 1}, -0.8, 1))


def test_a_null_need_not_be_zero():
    by_option, by_expression = index_of(PLAIN.fit, "strong", null=1.5), index_of(PLAIN.fit, "strong - 1.5")
    assert_agrees(by_option.log_bf_point, by_option.bf_point_error, PLAIN.log_bf_point({"strong": 1}, 1.5))
    assert by_expression.log_bf_point == pytest.approx(by_option.log_bf_point)
    assert by_expression.log_bf_rope == pytest.approx(by_option.log_bf_rope, abs=1e-4)


@pytest.mark.parametrize("text", ["between", "2 * weak - strong"])
def test_sampling_the_confined_model_gives_the_same(text, monkeypatch):
    monkeypatch.setattr(regions, "GOOD_ERROR", 0)
    found = index_of(GROUPED.fit, text, sampling_measure(GROUPED.fit), rope=(-0.1, 0.1))
    assert found.log_bf_point != index_of(GROUPED.fit, text).log_bf_point
    assert_agrees(found.log_bf_point, found.bf_point_error, GROUPED.log_bf_point(QUANTITIES[text]))
    assert_agrees(found.log_bf_rope, found.bf_rope_error, GROUPED.log_bf_rope(QUANTITIES[text], -0.1, 0.1))


def test_a_one_sided_prior_has_its_null_on_its_bound():
    priors = [*PRIORS, {"prior": "normal(0, 2)", "class": "b", "coef": "weak"}]
    priors[1] = priors[1] | {"lb": 0}
    fit, two_sided = fitted("y ~ weak", priors=priors), type(PLAIN)(("weak",), grouped=False)
    posterior, _ = two_sided._normals({"weak": 1})
    exact = two_sided.log_bf_point({"weak": 1}) + two_sided._averaged(posterior.logsf(0)) + math.log(2)
    found = index_of(fit, "weak")
    assert_agrees(found.log_bf_point, found.bf_point_error, exact)
    assert "density at the null is zero" in index_of(fit, "weak", null=-1).reason


def test_a_single_chance_has_the_beta_binomial_answers():
    # A standard logistic prior on the log odds is a uniform one on the chance.
    table = table_from({"k": [1] * 70 + [0] * 10})
    fit = fitted(
        "k ~ 1", table, family="bernoulli", priors=[{"prior": "logistic(0, 1)", "class": "Intercept"}]
    )
    evidence, found = marginal_likelihood(fit), index_of(fit, "b_Intercept")
    assert_agrees(evidence.log, evidence.error, special.betaln(71, 11))
    assert_agrees(found.log_bf_point, found.bf_point_error, special.betaln(71, 11) + 80 * math.log(2))
    ends = special.expit([found.rope_lower, found.rope_upper])
    odds = [special.logit(np.diff(each.cdf(ends))[0]) for each in (stats.uniform(), stats.beta(71, 11))]
    assert_agrees(found.log_bf_rope, found.bf_rope_error, odds[0] - odds[1])


def test_ordered_thresholds_have_the_marginal_likelihood_of_quadrature():
    counts = np.array([9, 14, 7])
    table = table_from({"r": np.repeat([1, 2, 3], counts)})
    fit = fitted(
        "r ~ 1", table, family="cumulative", priors=[{"prior": "logistic(0, 1)", "class": "Intercept"}]
    )
    # Two ordered uniforms make the three chances Dirichlet(1, 1, 1).
    exact = math.log(2) + special.gammaln(counts + 1).sum() - special.gammaln(counts.sum() + 3)
    evidence = marginal_likelihood(fit)
    assert_agrees(evidence.log, evidence.error, exact)


def test_fits_are_ranked_by_their_exact_marginal_likelihoods():
    fits = {"plain": PLAIN.fit, "grouped": GROUPED.fit, "flat": fitted("y ~ weak", draws=100)}
    found = bayes_factors(list(fits), fits.get)
    exact = {"plain": PLAIN.log_evidence, "grouped": GROUPED.log_evidence}
    best, second, improper = found.results
    assert [best.fit, second.fit] == sorted(exact, key=exact.get, reverse=True)
    for row in (best, second):
        assert_agrees(row.log_marginal_likelihood, row.log_marginal_likelihood_error, exact[row.fit], 0.02)
    assert (best.bf, best.bf_error, best.post_prob) == (1, 0, None)
    assert_agrees(second.log_bf, second.bf_error, exact[second.fit] - exact[best.fit])
    assert improper.bf is None
    assert "improper prior of 'b_weak'" in improper.reason
    best, second = bayes_factors(["plain", "grouped"], fits.get).results
    assert second.post_prob / best.post_prob == pytest.approx(second.bf)


def test_fits_of_other_rows_are_refused():
    fits = {"all": PLAIN.fit, "some": made_up_fit("y ~ weak", TABLE, filter="weak > 0")}
    with pytest.raises(InputError, match="all was fitted to 96 rows"):
        bayes_factors(list(fits), fits.get)


def test_an_sd_of_zero_has_the_bayes_factor_between_the_two_models():
    with_sd = fitted(f"{PLAIN.model['formula']} + (0 + idle | half)", priors=[*PRIORS, SD_PRIOR])
    found = index_of(with_sd, "sd_half__idle")
    bridged = marginal_likelihood(with_sd).log - PLAIN.log_evidence
    assert_agrees(found.log_bf_point, found.bf_point_error, bridged, 0.1)


@pytest.mark.parametrize(
    ("distribution", "at_bound"),
    [(stats.norm(1.5), False), (stats.t(3, 0.5), False), (stats.halfnorm(), True), (stats.lomax(3), True)],
)
def test_a_density_from_draws_has_an_honest_error(distribution, at_bound):
    samples = distribution.rvs((40, 4000), random_state=0)
    found = [density_at_zero(draws, at_bound=at_bound) for draws in samples]
    scores = np.array([(each.log - distribution.logpdf(0)) / each.error for each in found])
    assert np.median([each.error for each in found]) < 0.1
    assert 0.4 < np.sqrt(np.mean(scores**2)) < 1.4


@pytest.mark.parametrize(
    ("text", "weights", "null"),
    [
        ("strong + strong^3 / 100", {"strong": 1}, 0),
        ("exp(strong) - 1", {"strong": 1}, 0),
        ("4 - exp(strong)", {"strong": 1}, math.log(4)),
        ("exp(2 * weak) / exp(strong) - 1", {"weak": 2, "strong": -1}, 0),
    ],
)
def test_a_monotone_function_of_a_sum_has_the_sums_bayes_factor(text, weights, null):
    found = index_of(PLAIN.fit, text)
    assert_agrees(found.log_bf_point, found.bf_point_error, PLAIN.log_bf_point(weights, null))


def test_a_rope_for_a_ratio_is_one_for_its_logarithm():
    found = index_of(PLAIN.fit, "exp(strong)", null=1, rope=(0.9, 1.1))
    exact = PLAIN.log_bf_rope({"strong": 1}, math.log(0.9), math.log(1.1))
    assert_agrees(found.log_bf_rope, found.bf_rope_error, exact)


def test_any_other_quantity_has_its_bayes_factor_from_the_draws():
    # The second factor is all but 1, and so changes nothing.
    found = index_of(GROUPED.fit, "idle * (1 + 0.02 * tanh(30 * (weak - 0.3)))")
    assert_agrees(found.log_bf_point, found.bf_point_error, GROUPED.log_bf_point({"idle": 1}), 0.1)


def test_a_bound_is_true_and_never_passes_for_a_number():
    text = "strong * (1 + 0.02 * tanh(30 * (weak - 0.3)))"
    index = index_of(PLAIN.fit, text, rope=(-0.1, 0.1))
    assert index.bf_point is index.log_bf_point is index.bf_rope is index.log_bf_rope is None
    assert index.bf_point_bound == index.bf_rope_bound == "lower"
    assert 1 < index.bf_point_limit < math.exp(PLAIN.log_bf_point({"strong": 1}))
    assert 1 < index.bf_rope_limit < math.exp(PLAIN.log_bf_rope({"strong": 1}, -0.1, 0.1))
    (row,) = hypotheses(PLAIN.fit, HypothesesRequest(hypotheses=[f"{text} = 0"])).results
    assert row.evid_ratio is row.post_prob is row.evid_ratio_error is None
    assert (row.evid_ratio_bound, row.evid_ratio_limit) == ("upper", pytest.approx(1 / index.bf_point_limit))


def test_a_bound_is_printed_with_its_sign_and_no_probability():
    texts = ["strong * (1 + 0.02 * tanh(30 * (weak - 0.3)))", "idle"]
    tested = hypotheses(PLAIN.fit, HypothesesRequest(hypotheses=[f"{text} = 0" for text in texts]))
    bounded, measured = tested.results
    table = str(layouts.hypotheses(tested.model_dump(mode="json")))
    assert re.search(rf"95% +< {bounded.evid_ratio_limit:.3g} +yes", table)
    assert re.search(rf"95% +{measured.evid_ratio:.4g} .* {measured.post_prob:.3f} ", table)
    found = indices(PLAIN.fit, IndicesRequest(parameters=texts))
    assert f"> {found.results[0].bf_point_limit:.3g} " in str(layouts.indices(found.model_dump(mode="json")))


@pytest.mark.parametrize("prior", ["normal(1, 2)", "student_t(3, 1, 2)", "double_exponential(1, 2)"])
@pytest.mark.parametrize("null", [0, 7, 60])
def test_the_prior_density_of_a_sum_is_its_convolution(prior, null):
    fit = made_up_fit("y ~ weak + idle", TABLE, priors=[{"prior": prior, "class": "b"}])
    total = as_sum(fit, expression_of(fit.plan, "weak - idle / 2"))
    found, density = total.prior_mass(fit.plan, total.region(null, null)), total.parameters[0].log_density
    grid = np.linspace(-400, 400, 80_001)
    exact = math.log(integrate.trapezoid(np.exp(density(grid) + density(null + grid / 2)), grid))
    assert total.names == ["b_weak", "b_idle"]
    assert_agrees(found.log, found.error, exact)


@pytest.mark.parametrize(
    ("spec", "text", "reason"),
    [
        ({}, "weak", "improper prior of 'b_weak'"),
        ({}, "exp(weak) - 1", "improper prior of 'b_weak'"),
        ({"priors": PRIORS, "prior_only": True}, "weak", "ignored the response"),
        ({"priors": PRIORS, "draws": 40}, "weak", "at least 200 draws"),
        ({"priors": [{"prior": "constant(1)", "class": "b"}]}, "weak", "constant"),
        ({"priors": PRIORS}, "log(weak + 5)", "undefined for some values"),
    ],
)
def test_where_there_is_no_bayes_factor_the_reason_is_given(spec, text, reason):
    found = index_of(made_up_fit("y ~ weak", TABLE, **{"draws": 400} | spec), text, rope=(-1, 1))
    assert found.bf_point is found.bf_rope is found.log_bf_point is None
    assert reason in found.reason


def test_a_shrunk_coefficient_has_no_point_null():
    fit = made_up_fit("y ~ weak + idle", TABLE, draws=400, priors=[{"prior": "horseshoe()", "class": "b"}])
    found = index_of(fit, "weak")
    assert found.bf_point is None
    assert "no finite density" in found.reason


def test_a_bayes_factor_too_large_for_a_number_keeps_its_logarithm():
    x = np.linspace(-1, 1, 400)
    table = table_from({"x": x, "y": 4 + x + np.random.default_rng(0).normal(0, 0.01, 400)})
    found = index_of(fit := fitted("y ~ x", table, priors=PRIORS), "x")
    (row,) = hypotheses(fit, HypothesesRequest(hypotheses=["x = 0"])).results
    assert (row.evid_ratio, row.post_prob) == (None, 0)
    assert f"about 1e-{found.log_bf_point / math.log(10):.0f}," in row.reason
    assert found.bf_point is None
    assert found.log_bf_point > 1500
    assert "too extreme" in found.reason
