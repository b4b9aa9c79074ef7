"""Point nulls about SDs, correlations and other parameters that are no coefficients, against quadrature."""

import math
from functools import cache, partial

import numpy as np
import pytest
from scipy import interpolate, special, stats

from bayesd.data.table import table_from
from bayesd.posterior.evidence import regions
from bayesd.posterior.evidence.marginal_likelihood import marginal_likelihood
from bayesd.posterior.hypotheses import HypothesesRequest, hypotheses
from tests.posterior.evidence.examples import GROUP, GROUPED, PLAIN, PRIORS, SD_PRIOR, TABLE, fitted
from tests.posterior.evidence.test_bayes_factors import assert_agrees, index_of, sampling_measure

# Each level has the same orthogonal design and sigma is 1, so its own least-squares effects say all.
LEVELS, ETA = 16, 2
DESIGN = np.tile([[1, -1, -1], [1, -1, 1], [1, 1, -1], [1, 1, 1]], (3, 1))
_rng = np.random.default_rng(3)
_covariance = [[1, 0.2, 0.2], [0.2, 0.8, 0.75], [0.2, 0.75, 0.8]]
Y = _rng.multivariate_normal(np.zeros(3), _covariance, LEVELS) @ DESIGN.T + _rng.normal(size=(LEVELS, 12))
SLOPES = table_from(
    {"y": Y.ravel(), "g": np.repeat(np.arange(LEVELS), 12)}
    | {name: np.tile(DESIGN[:, at], LEVELS) for at, name in enumerate("ab", 1)}
)


@cache
def slopes_fit(term):
    priors = [{"prior": "constant(1)", "class": "sigma"}, {"prior": "normal(0, 1)", "class": "sd"}]
    return fitted(f"y ~ 0 + ({term} | g)", SLOPES, priors=[*priors, {"prior": f"lkj({ETA})", "class": "cor"}])


@cache
def points(size, shapes):
    """The SDs of a, b and the intercept, and the LKJ's independent partial correlations, rooted at a.

    They are quasi-random, lie where the posterior is, and come with their log importance ratios.
    """
    partials = [stats.beta(shape, shape, -1, 2) for shape in (*[ETA + (size - 2) / 2] * 2, ETA)]
    priors = [*[stats.halfnorm] * 3, *partials]
    proposals = [*[stats.lognorm(0.27, scale=1.15)] * 3, *(stats.beta(*each, -1, 2) for each in shapes)]
    shares = stats.qmc.Sobol(6, seed=0).random_base2(16).T
    drawn = [each.ppf(own) for each, own in zip(proposals, shares, strict=True)]
    logs = [p.logpdf(x) - q.logpdf(x) for p, q, x in zip(priors, proposals, drawn, strict=True)]
    return np.array(drawn), np.array(logs)


@cache
def log_evidence(size, sd_b=None, cor=None):
    """Up to a constant, with a, b and, if `size` is 3, the intercept."""
    shapes = ((2, 1.5) if sd_b == 0 else (14, 1.4), (3, 2), (2, 1.7) if cor is None else (3, 1.5))
    drawn, logs = (each.copy() for each in points(size, shapes))
    for at, held in ((1, sd_b), (3, cor)):
        if held is not None:
            drawn[at], logs[at] = held, 0
    logs[[2, 4, 5]] *= size == 3
    sds, (ab, a1, partial_b1), one = drawn[:size].T, drawn[3:], np.ones(drawn.shape[1])
    estimates, log_weights = (Y @ DESIGN / 12)[:, [1, 2, 0][:size]], logs.sum(axis=0)
    b1 = ab * a1 + partial_b1 * np.sqrt((1 - ab**2) * (1 - a1**2))
    correlations = np.array([[one, ab, a1], [ab, one, b1], [a1, b1, one]]).T[:, :size, :size]
    total = sds[:, :, None] * correlations * sds[:, None] + np.eye(size) / 12
    misfit = np.einsum("pij,ij->p", np.linalg.inv(total), estimates.T @ estimates)
    return special.logsumexp(log_weights - (misfit + LEVELS * np.linalg.slogdet(total)[1]) / 2)


def assert_evidence(fit, text, exact, measure=None, largest_error=0.05):
    (row,) = hypotheses(fit, HypothesesRequest(hypotheses=[text]), measure).results
    assert_agrees(math.log(row.evid_ratio), row.evid_ratio_error, exact, largest_error)
    assert row.post_prob == pytest.approx(row.evid_ratio / (1 + row.evid_ratio))
    return row


@pytest.mark.parametrize(("term", "size"), [("0 + a + b", 2), ("1 + a + b", 3)])
@pytest.mark.parametrize(
    ("text", "null"),
    [
        ("sd_g__b = 0", {"sd_b": 0}),
        ("sd_g__b^2 = 0", {"sd_b": 0}),
        ("2 * sd_g__b = 0.6", {"sd_b": 0.3}),
        ("cor_g__a__b = 0", {"cor": 0}),
        ("cor_g__a__b = -0.3", {"cor": -0.3}),
    ],
)
def test_a_null_beyond_the_draws_has_its_exact_bayes_factor(term, size, text, null):
    fit, exact = slopes_fit(term), log_evidence(size, **null) - log_evidence(size)
    assert exact < -3
    assert_evidence(fit, text, exact, sampling_measure(fit), largest_error=0.1)


@pytest.mark.parametrize(("text", "null"), [("sd_g__b = 0", {"sd_b": 0}), ("cor_g__a__b = 0", {"cor": 0})])
def test_sampling_the_restricted_model_gives_the_same(text, null, monkeypatch):
    fit, exact = slopes_fit("0 + a + b"), log_evidence(2, **null) - log_evidence(2)
    monkeypatch.setattr(regions, "GOOD_ERROR", 0)
    weighed, sampled = (assert_evidence(fit, text, exact, each) for each in (None, sampling_measure(fit)))
    assert weighed.evid_ratio != sampled.evid_ratio


def test_a_term_whose_only_sd_is_zero_is_left_out():
    row = assert_evidence(GROUPED.fit, "sd_g__Intercept = 0", PLAIN.log_evidence - GROUPED.log_evidence)
    assert 1 / row.evid_ratio == pytest.approx(index_of(GROUPED.fit, "sd_g__Intercept").bf_point)


def test_an_sd_far_from_its_rope_has_its_bayes_factor():
    fit, grid, fine = slopes_fit("0 + a + b"), np.linspace(0, 0.2, 7), np.linspace(0, 0.2, 2000)
    ratios = interpolate.CubicSpline(grid, [log_evidence(2, sd_b=sd) - log_evidence(2) for sd in grid])
    mass = np.trapezoid(np.exp(ratios(fine)) * stats.halfnorm.pdf(fine), fine)
    exact = special.logit(stats.halfnorm.cdf(0.2)) - special.logit(mass)
    found = index_of(fit, "sd_g__b", sampling_measure(fit), rope=(-0.2, 0.2))
    assert found.rope_full == 0
    assert_agrees(found.log_bf_rope, found.bf_rope_error, exact, 0.1)


def test_a_sigma_beyond_the_draws_has_its_bayes_factor_and_an_impossible_one_a_bound():
    y = TABLE.columns["y"].values
    fit = fitted("y ~ 1", priors=[PRIORS[0], PRIORS[2]])

    def log_likelihood(sigma):
        within = stats.norm(y.mean(), sigma).logpdf(y).sum() + math.log(sigma)
        return within + stats.norm(4, math.sqrt(9 + sigma**2 / len(y))).logpdf(y.mean())

    grid = np.linspace(1.5, 5, 60)
    whole = special.logsumexp([log_likelihood(each) - each for each in grid]) + math.log(grid[1] - grid[0])
    assert_evidence(fit, "sigma = 1.5", log_likelihood(1.5) - whole)
    (row,) = hypotheses(fit, HypothesesRequest(hypotheses=["sigma = 0"]), sampling_measure(fit)).results
    assert (row.evid_ratio, row.post_prob, row.evid_ratio_bound) == (None, None, "upper")


@pytest.mark.parametrize(
    ("term", "without", "text"),
    [
        ("mo(step)", "1", "bsp_mostep = 0"),
        ("(1 | gr(g, dist = 'student'))", "1", "sd_g__Intercept = 0"),
        ("s(wave, k = 6)", None, "sds_swave_1 = 0"),
    ],
)
def test_a_null_that_removes_a_term_is_the_model_without_it(term, without, text):
    y = TABLE.columns["y"].values
    wave = np.random.default_rng(0).uniform(-3, 3, len(y))
    table = TABLE.with_columns(
        table_from(
            {"y": y + 3 * np.cos(wave) + GROUP % 3, "wave": wave, "step": np.digitize(y, [3, 5, 7])}
        ).columns
    )
    fit_of = partial(fitted, table=table)
    fit = fit_of(f"y ~ weak + {term}", priors=PRIORS + [SD_PRIOR] * ("gr(" in term))
    if without is None:  # a smooth keeps its straight line
        line = table_from({"line": fit.frame.matrices["mu"][:, -1]})
        fit_of, without = partial(fitted, table=table.with_columns(line.columns)), "line"
    exact = marginal_likelihood(fit_of(f"y ~ weak + {without}", priors=PRIORS)).over(marginal_likelihood(fit))
    assert exact.log < -5
    assert_evidence(fit, text, exact.log, sampling_measure(fit))
