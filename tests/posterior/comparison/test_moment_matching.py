"""Moment matching, against leave-one-out densities that are known in closed form."""

import numpy as np
import pytest
from scipy import stats

from bayesd.data.table import table_from
from bayesd.posterior.comparison.comparison import ComparisonRequest, compare_fits
from bayesd.posterior.comparison.loo import LooRequest, loo
from bayesd.posterior.fit import Fit
from tests.fitting import planned, sample_of


def matched(columns, formula, priors):
    plan, frame = planned(table := table_from(columns), formula, priors=priors)
    fit = Fit(plan, table, sample_of(plan, frame))
    plain, found = (loo(fit, LooRequest(pointwise=True, moment_match=each)) for each in (False, True))
    assert plain.pareto_k.rows == found.matched != ()
    assert not found.pareto_k.rows
    assert loo(fit, LooRequest(pointwise=True)) == plain
    return fit, plain, found


def test_an_outlier_that_sways_sigma_gets_students_density():
    y = np.append(np.random.default_rng(0).normal(size=29), 12)
    flat = [{"prior": "flat", "class": name} for name in ("Intercept", "sigma")]
    fit, plain, found = matched({"y": y}, "y ~ 1", flat)
    scale = np.sqrt(29 * y[:-1].var() / 27 * (1 + 1 / 29))
    exact = stats.t.logpdf(y[-1], 27, y[:-1].mean(), scale)
    assert abs(plain.pointwise[-1].elpd - exact) > 2
    assert found.pointwise[-1].elpd == pytest.approx(exact, abs=0.2)
    compared = compare_fits(ComparisonRequest(fits=["a", "b"], moment_match=True), lambda _: fit)
    assert compared.results[0].elpd == found.elpd


def test_rows_that_alone_set_their_groups_effects_get_their_normal_densities():
    rng, group = np.random.default_rng(0), np.append(np.repeat(np.arange(40), 6), [40, 41])
    y = np.append(rng.normal(0, 1, 40)[group[:-2]] + rng.normal(0, 0.5, 240), [3, -2.5])
    priors = [
        {"prior": "normal(0, 1)", "class": "Intercept"},
        {"prior": "constant(1)", "class": "sd"},
        {"prior": "constant(0.5)", "class": "sigma"},
    ]
    _, _, found = matched({"y": y, "g": group}, "y ~ 1 + (1 | g)", priors)
    precision = np.linalg.inv(1 + (group[:, None] == group) + 0.25 * np.eye(len(y)))
    exact = stats.norm.logpdf(precision @ y / np.diag(precision), 0, np.diag(precision) ** -0.5)
    assert [found.pointwise[row].elpd for row in (-2, -1)] == pytest.approx(exact[-2:], abs=0.2)
    assert found.elpd == pytest.approx(exact.sum(), abs=0.6)
