"""Averages against marginaleffects's, on the same draws."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.labels import label_of
from bayesd.data.table import table_from
from bayesd.model.parameters.parameters import center_shift, has_intercept, intercept_name
from bayesd.posterior import fit as fit_module
from bayesd.posterior.effects.averages import AveragesRequest, averages
from bayesd.posterior.names import effect_name
from bayesd.posterior.predictions.residuals import R2Request, bayes_r2
from tests.fitting import planned
from tests.posterior.examples import fit_with, numbers

REFERENCE = json.loads((Path(__file__).parents[2] / "reference/results/marginaleffects.json").read_text())
MODELS = {
    "gaussian": ("y", {}),
    "bernoulli": ("b", {"family": "bernoulli"}),
    "ordinal": ("r", {"family": "cumulative", "link": "probit"}),
    "hurdle": ("h", {"family": "hurdle_lognormal", "formulas": ["hu ~ x"]}),
}
CASES = [(name, case) for name in MODELS for case in REFERENCE["models"][name]["cases"]]


@cache
def fit_of(name):
    table, (response, options) = table_from(REFERENCE["data"]), MODELS[name]
    plan, _ = planned(table, f"{response} ~ log(x) * t + f + (t | g)", **options)
    values = {key: np.array([each]) for key, each in REFERENCE["models"][name]["draws"].items()}
    values["disc"] = np.ones_like(values["b_t"])
    for predictor in filter(has_intercept, plan.predictors):
        values[predictor.coefficients[0]] = values[intercept_name(predictor)] + center_shift(
            predictor, values
        )
    for dpar in plan.responses[0].threshold_dpars:
        values[dpar] = values[f"b_{dpar}"] - center_shift(plan.predictors[0], values)
    (term,) = plan.groups
    effects = [[values.pop(effect_name(term, level, each)) for each in term.columns] for level in term.levels]
    return fit_with(plan, table, values, [np.moveaxis(effects, (0, 1), (2, 3))])


def title(value):
    return value if isinstance(value, str) else str({**value["request"], "rows": "rows" in value["request"]})


@pytest.mark.parametrize(("name", "case"), CASES, ids=title)
def test_averages_are_those_of_marginaleffects(name, case, monkeypatch):
    monkeypatch.setattr(fit_module, "CELLS_AT_ONCE", 7 * 30)  # so that blocks end within cells
    found = averages(fit_of(name), AveragesRequest(**case["request"]))
    rows = found.hypotheses or found.results
    if len(rows) > 1:
        fields = [{"contrast": row.contrast, "group": row.category, **row.values} for row in rows]
        by_key = {
            tuple(label_of(own[key]) for key in case["keys"][0]): row
            for own, row in zip(fields, rows, strict=True)
        }
        assert len(rows) == len(case["keys"])
        rows = [by_key[tuple(map(label_of, key.values()))] for key in case["keys"]]
    assert_allclose(numbers(rows)[:, [0, 2, 3]], case["values"], rtol=0, atol=1e-6)


def test_loo_r2_is_a_bayesian_bootstrap_of_the_errors_of_loos_predictions():
    fit, y = fit_of("gaussian"), np.array(REFERENCE["data"]["y"])
    errors = REFERENCE["models"]["gaussian"]["loo_expected"] - y
    weights = np.random.default_rng([0, 0]).standard_gamma(np.ones(len(y)), (fit.size, len(y)))
    expected = [1 - np.cov(errors, aweights=each) / np.cov(y, aweights=each) for each in weights]
    found = bayes_r2(fit, R2Request(loo=True, include_draws=True)).results[0]
    assert min(expected) > -1
    assert_allclose(found.draws, expected, atol=1e-7)
