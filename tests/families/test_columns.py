"""Responses with a column for each category: multinomial counts and Dirichlet shares."""

import numpy as np
import pytest
from scipy import special, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.checks.loo_pit import LooPitRequest, loo_pit
from bayesd.posterior.checks.predictive import BarsRequest, bars_check
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.families.examples import planned
from tests.posterior.examples import made_up_fit
from tests.sampling.densities import assert_stan_is_numpy

_rng = np.random.default_rng(1)
X, TRIALS, PHI = np.linspace(-1, 1, 60), np.arange(60) % 12, 9.0
MEANS = special.softmax(np.column_stack([0 * X, 0.5 + X, -0.3 - X]), axis=1)
COUNTS, SHARES = _rng.multinomial(TRIALS, MEANS), np.array([_rng.dirichlet(PHI * each) for each in MEANS])
ROWS = {"x": X, "n": TRIALS, "w": np.arange(60) % 3, "g": np.arange(60) // 15}
ROWS |= dict(zip("abc", COUNTS.T, strict=True)) | dict(zip("pqr", SHARES.T, strict=True))
LEFT = {"multinomial": "cbind(a, b, c) | trials(n)", "dirichlet": "cbind(a = p, b = q, c = r)"}


def true_fit(family):
    given = {"Intercept_mub": 0.5, "b_mub_x": 1, "Intercept_muc": -0.3, "b_muc_x": -1}
    given |= {"phi": PHI} if family == "dirichlet" else {}
    return made_up_fit(f"{LEFT[family]} ~ x", table_from(ROWS), family=family, draws=400, given=given)


def test_densities_are_scipys():
    counts, shares = (next(true_fit(family).blocks()).log_likelihood()[0] for family in LEFT)
    np.testing.assert_allclose(counts, stats.multinomial.logpmf(COUNTS, TRIALS, MEANS), atol=1e-10)
    np.testing.assert_allclose(shares, list(map(stats.dirichlet.logpdf, SHARES, PHI * MEANS)))


@pytest.mark.parametrize(
    ("family", "size", "spread"), [("multinomial", 40, 40), ("dirichlet", 1, 1 / (PHI + 1))]
)
def test_a_new_row_has_a_mean_and_a_spread_for_each_category(family, size, spread):
    for kind, variances in (("expected", 0), ("predictive", spread * MEANS[-1] * (1 - MEANS[-1]))):
        found = predictions(
            true_fit(family), PredictionRequest(kind=kind, rows=[{"x": 1, "n": 40}])
        ).predictions
        assert [each.category for each in found] == ["a", "b", "c"]
        assert (
            np.abs([each.estimate for each in found] - size * MEANS[-1]) <= np.sqrt(variances) / 5 + 1e-9
        ).all()
        assert [each.est_error for each in found] == pytest.approx(
            np.sqrt(variances) + np.zeros(3), 0.2, 1e-9
        )


@pytest.mark.parametrize(
    ("family", "y", "names"), [("multinomial", COUNTS, "abc"), ("dirichlet", SHARES, "pqr")]
)
def test_checks_and_simulations_keep_the_columns(family, y, names):
    fit = true_fit(family)
    bars = bars_check(fit, BarsRequest(group="g")).results
    np.testing.assert_allclose([each.observed for each in bars], y.reshape(4, 15, 3).sum(axis=1).ravel())
    assert all(abs(each.observed - each.estimate) < 4 * each.est_error for each in bars)
    columns = simulated_columns(fit, SimulationRequest(), None)
    simulated = np.column_stack([columns[name].values for name in names])
    np.testing.assert_allclose(simulated.sum(axis=1), y.sum(axis=1))
    assert (simulated != y).mean() > 0.5
    with pytest.raises(InputError, match="several numbers in each row"):
        loo_pit(fit, LooPitRequest())


@pytest.mark.parametrize(
    ("formula", "spec"),
    [
        (
            "cbind(a, b, c) | trials(n) + weights(w) ~ x + (1 | p | g)",
            {"family": 'multinomial(refcat = "b")'},
        ),
        ("cbind(p, q, r) | weights(w) ~ x", {"family": "dirichlet"}),
        ("cbind(p, rest = q + r) ~ x", {"family": "dirichlet", "formulas": ["phi ~ x"]}),
    ],
)
def test_stans_density_is_numpys(formula, spec):
    assert_stan_is_numpy(*planned(ROWS, formula, **spec))


@pytest.mark.parametrize(
    ("formula", "family", "words"),
    [
        ("cbind(p, q, r = r + 0.001 * (x == 1)) ~ x", "dirichlet", r"must sum to 1. .* row 60 \(1.001"),
        ("cbind(p, q, r, none = 0) ~ x", "dirichlet", "'none' must be .* strictly between 0 and 1"),
        (
            "cbind(a, b, c) | trials(n + (x == -1)) ~ x",
            "multinomial",
            r"sum to the number of trials. .* row 1 ",
        ),
        ("cbind(a, b, c) ~ x", "multinomial", "needs the number of trials"),
        ("cbind(a, a) | trials(n) ~ x", "multinomial", "different names"),
        ("p ~ x", "dirichlet", "a column for each category"),
        ("cbind(a = n * (x < 0), b = n * (x > 0)) | trials(n) ~ x", "multinomial", "separated"),
    ],
)
def test_columns_that_make_no_whole_are_refused(formula, family, words):
    with pytest.raises(InputError, match=words):
        planned(ROWS, formula, family=family)
