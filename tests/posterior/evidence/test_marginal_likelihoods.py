"""Marginal likelihoods of awkward posteriors, on simulated data, against quadrature."""

import numpy as np
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.posterior.evidence.marginal_likelihood import marginal_likelihood
from bayesd.posterior.fit import Fit
from tests.fitting import planned, sample_of
from tests.sampling.models import prior


def assert_evidence(exact, columns, formula, **spec):
    plan, frame = planned(table := table_from(columns), formula, **spec)
    found = marginal_likelihood(Fit(plan, table, sample_of(plan, frame)))
    assert found.error < 0.1
    assert abs(found.log - exact) < 4 * found.error + 1e-3


def test_an_intercept_of_disc_enters_the_likelihood():
    threshold, log_disc = np.linspace(-6, 6, 601)[:, None], np.linspace(-5, 7, 601)
    odds = threshold * np.exp(log_disc)
    fit = 30 * special.log_expit(odds) + 10 * special.log_expit(-odds)
    exact = special.logsumexp(fit + stats.norm.logpdf(threshold) + stats.norm(1, 1).logpdf(log_disc))
    priors = [prior("normal(0, 1)", "Intercept"), prior("normal(1, 1)", "Intercept", dpar="disc")]
    spec = {"family": "cumulative", "formulas": ["disc ~ 1"], "priors": priors}
    assert_evidence(exact + np.log(0.02**2), {"y": [1] * 30 + [2] * 10}, "y ~ 1", **spec)


def test_both_of_two_modes_count():
    y, a = np.random.default_rng(0).normal(4, 1, 20), np.linspace(-4, 4, 4001)
    fit = stats.norm.logpdf(y, a[:, None] ** 2).sum(axis=1)
    exact = special.logsumexp(fit + stats.norm(0.5, 2).logpdf(a)) + np.log(0.002)
    spec = {"formulas": ["a ~ 1", "sigma = 1"], "priors": [prior("normal(0.5, 2)", nlpar="a")]}
    assert_evidence(exact, {"y": y}, "y ~ a^2", nonlinear=True, **spec)
