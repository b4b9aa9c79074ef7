"""Bayes factors under other priors, against integrals of a likelihood that is known in closed form."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.evidence.across_priors import AcrossPriorsRequest, across_priors
from bayesd.posterior.fit import Fit
from tests.fitting import planned, sample_of

ROWS = 30
X, NOISE = np.random.default_rng(0).normal(size=(2, ROWS))
PRIORS = {
    "normal(0, 0.02)": stats.norm(0, 0.02),
    "normal(0, 0.3)": stats.norm(0, 0.3),
    "normal(0, 100)": stats.norm(0, 100),
    "cauchy(0, 0.05)": stats.cauchy(0, 0.05),
    "student_t(3, 0.5, 1)": stats.t(3, 0.5, 1),
    "uniform(0.2, 2)": stats.uniform(0.2, 1.8),
    "exponential(2)": stats.expon(0, 0.5),
}


@cache
def fit_of(slope, prior):
    table = table_from({"x": X, "y": slope * X + NOISE})
    priors = [{"prior": prior}, {"prior": "flat", "class": "Intercept"}, {"prior": "flat", "class": "sigma"}]
    plan, frame = planned(table, "y ~ x", priors=priors)
    return Fit(plan, table, sample_of(plan, frame))


def exact(slope, prior, null=0, lower=-np.inf):
    """Under flat priors on the intercept and sigma, the likelihood is a power of the sum of squares."""
    b = np.linspace(-4, 6, 20_001)
    squares = np.var(NOISE + (slope - np.append(b, null))[:, None] * X, axis=1)
    ratio = (squares[:-1] / squares[-1]) ** -((ROWS - 2) / 2)
    return np.log(np.trapezoid(ratio * prior.pdf(b) * (b >= lower), b) / prior.sf(lower))


@pytest.mark.parametrize(("slope", "fitted"), [(0, "flat"), (0.5, "normal(0, 0.3)"), (2, "flat")])
def test_any_priors_bayes_factor_is_the_integral_however_far_the_null(slope, fitted):
    found = across_priors(fit_of(slope, fitted), AcrossPriorsRequest(parameter="x", priors=list(PRIORS)))
    for row, prior in zip(found.results, PRIORS.values(), strict=True):
        assert row.log_bf == pytest.approx(exact(slope, prior), abs=4 * row.bf_error + 0.02), row.prior
        assert row.bf_error < 0.05
        assert row.fitted == (row.prior == fitted)


def test_a_test_may_be_one_sided_and_of_another_null():
    asked = AcrossPriorsRequest(parameter="x", priors=["normal(0.2, 1)"], scales=[0.5], null=0.2, lb=0.2)
    (row,) = across_priors(fit_of(0.5, "normal(0, 0.3)"), asked).results
    assert row.log_bf == pytest.approx(exact(0.5, stats.norm(0.2, 0.5), 0.2, 0.2), abs=0.08)


def test_the_fits_own_bounds_hold_for_other_priors():
    found = across_priors(
        fit_of(0.5, "uniform(0, 5)"), AcrossPriorsRequest(parameter="x", priors=["normal(0, 1)"])
    )
    assert (found.lb, found.ub) == (0, 5)
    assert found.results[0].log_bf == pytest.approx(exact(0.5, stats.norm(), lower=0), abs=0.08)


def test_the_default_curve_is_whole_and_passes_through_the_fits_prior():
    rows = across_priors(fit_of(0.5, "normal(0, 0.3)"), AcrossPriorsRequest(parameter="x")).results
    assert [row.prior for row in rows if row.fitted] == ["normal(0, 0.3)"]
    assert {row.curve for row in rows} == {"normal(0, scale)"}
    assert rows[0].bf == pytest.approx(1, abs=0.1)
    assert rows[-1].bf < max(row.bf for row in rows) / 10


def test_a_prior_that_overrules_the_data_has_no_bayes_factor():
    (row,) = across_priors(
        fit_of(0, "flat"), AcrossPriorsRequest(parameter="x", priors=["normal(50, 0.1)"])
    ).results
    assert row.bf is None
    assert "far from the draws" in row.reason


@pytest.mark.parametrize(
    ("fitted", "asked", "words"),
    [
        ("flat", {"parameter": "sigma"}, "not one coefficient"),
        ("flat", {"parameter": "2 * x"}, "not one coefficient"),
        ("flat", {"parameter": "x", "priors": ["flat"]}, "proper distribution"),
        ("flat", {"parameter": "x", "priors": ["uniform(0, 1)"], "scales": [1]}, "no scale"),
        ("flat", {"parameter": "x", "lb": 1, "ub": 0}, "leave nothing"),
        ("normal(0, 0.01)", {"parameter": "x"}, "owe too much to its prior"),
    ],
)
def test_what_cannot_be_answered_is_refused(fitted, asked, words):
    with pytest.raises(InputError, match=words):
        across_priors(fit_of(0, fitted), AcrossPriorsRequest(**asked))
