"""Fits of series, against answers by quadrature, and every question put to them."""

from functools import cache

import numpy as np
import pytest
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.checks.predictive import StatisticsRequest, density_check, statistics_check
from bayesd.posterior.checks.replicates import CheckRequest
from bayesd.posterior.checks.sensitivity import SensitivityRequest, sensitivity
from bayesd.posterior.comparison.loo import CriterionRequest, loo
from bayesd.posterior.comparison.validation import refit
from bayesd.posterior.effects.conditional import ConditionalEffectsRequest, conditional_effects
from bayesd.posterior.evidence.indices import IndicesRequest, indices
from bayesd.posterior.evidence.marginal_likelihood import marginal_likelihood
from bayesd.posterior.fit import Fit
from bayesd.posterior.folds import Fold
from bayesd.posterior.predictions.residuals import R2Request, ResidualsRequest, bayes_r2, residuals
from bayesd.posterior.printing import summary_text
from bayesd.posterior.summary import summary
from bayesd.report.equations import equations
from bayesd.report.wording import in_words
from bayesd.stats.estimates import NOT_FINITE, Summarizing
from tests.fitting import sample_of
from tests.model.autocorrelation.examples import COLUMNS, DATA, MODELS, columns, fit_near, planned, series_in
from tests.sampling.models import prior

Y, GRID = np.array(COLUMNS["y"]), np.linspace(-0.995, 0.995, 200)
PRIORS = [prior("normal(0, 2)", "Intercept"), prior("constant(1)", "sigma"), prior("uniform(-1, 1)", "ar")]


@cache
def fitted(cov):
    plan, frame = planned({"formula": f"y ~ ar(t, g, cov = {cov})", "priors": PRIORS})
    return Fit(plan, DATA, sample_of(plan, frame, engine="interpreter"))


def log_evidence(cov, ar, kept=slice(None)):
    """Of the rows that are kept, with the intercept integrated out."""
    lags, series = np.zeros((len(Y), len(Y))), series_in(DATA, *fitted(cov).plan.autocorrelations)
    for rows in series:
        lags[rows[1:], rows[:-1]] = 1
    whitener = np.eye(len(Y)) - ar * lags
    if cov == "FALSE":
        ones = whitener.sum(axis=1)[kept]
        return stats.multivariate_normal(cov=np.eye(len(ones)) + 4 * np.outer(ones, ones)).logpdf(
            (whitener @ Y)[kept]
        )
    whitener[[rows[0] for rows in series]] *= np.sqrt(1 - ar**2)
    whole = np.linalg.inv(whitener.T @ whitener) + 4
    return stats.multivariate_normal(cov=whole[kept][:, kept]).logpdf(Y[kept])


def evidence(cov, kept=slice(None)):
    return special.logsumexp([log_evidence(cov, ar, kept) for ar in GRID]) - np.log(len(GRID))


@pytest.mark.parametrize("cov", ["FALSE", "TRUE"])
def test_the_posterior_and_its_evidence_are_those_of_quadrature(cov):
    fit, weights = fitted(cov), special.softmax([log_evidence(cov, ar) for ar in GRID])
    mean = weights @ GRID
    spread = np.sqrt(weights @ (GRID - mean) ** 2)
    assert fit.sample.diagnostics.ok
    assert fit.values["ar[1]"].mean() == pytest.approx(mean, abs=0.1 * spread)
    assert fit.values["ar[1]"].std() == pytest.approx(spread, rel=0.08)
    assert marginal_likelihood(fit).log == pytest.approx(evidence(cov), abs=0.05)


@pytest.mark.parametrize("cov", ["FALSE", "TRUE"])
def test_loo_and_a_refit_give_the_exact_density_of_a_row_that_is_left_out(cov):
    fit = fitted(cov)
    row = series_in(DATA, *fit.plan.autocorrelations)[0][4]
    exact = evidence(cov) - evidence(cov, np.delete(np.arange(len(Y)), row))
    assert loo(fit, CriterionRequest(pointwise=True)).pointwise[row].elpd == pytest.approx(exact, abs=0.03)
    fold = Fold(np.array([row]), np.ones(1, dtype=np.int64))
    held_out = refit(fit, fold, lambda plan, frame: sample_of(plan, frame, engine="interpreter"))
    assert held_out.elpd[0] == pytest.approx(exact, abs=0.03)


def test_a_long_series_with_cov_cannot_be_split():
    fit = fit_near({"formula": "y ~ ar(t, g, cov = TRUE)"}, table_from(columns((300,))))
    with pytest.raises(InputError) as raised:
        refit(fit, Fold(np.arange(30), np.ones(30, dtype=np.int64)), None)
    assert raised.value.hint.startswith("Hold out whole series")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", MODELS)
def test_every_answer_is_whole(name):
    fit = fit_near(MODELS[name], draws=60)
    answers = [
        residuals(fit, ResidualsRequest(pearson=True)),
        bayes_r2(fit, R2Request()),
        loo(fit, CriterionRequest(pointwise=True)),
        loo_pit(fit, LooPitRequest()),
        density_check(fit, CheckRequest(group="item")),
        statistics_check(fit, StatisticsRequest()),
        sensitivity(fit, SensitivityRequest()),
        indices(fit, IndicesRequest()),
    ]
    if "x" in fit.plan.spec.formula:
        answers.append(conditional_effects(fit, ConditionalEffectsRequest(points=3)))
    assert all(NOT_FINITE not in each.model_dump_json() for each in answers)
    assert ("Correlation Structures" in summary_text(summary(fit, Summarizing()))) != (name == "fcor")
    assert "residuals" in in_words(fit.plan)[0]
    assert equations(fit.plan)
