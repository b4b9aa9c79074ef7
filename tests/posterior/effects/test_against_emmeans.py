"""Marginal means, slopes and contrasts against emmeans's, on the same draws over random designs."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesd.data.labels import label_of
from bayesd.data.table import table_from
from bayesd.design.layout import respell
from bayesd.model.parameters.parameters import center_shift
from bayesd.posterior.effects.marginal import MarginalMeansRequest, marginal_means
from tests.fitting import planned
from tests.posterior.examples import fit_with, numbers

REFERENCE = Path(__file__).parents[2] / "reference/results/emmeans.jsonl"
DESIGNS = [json.loads(line) for line in REFERENCE.read_text().splitlines()]


def fit_of(design):
    """With the draws that emmeans.R makes up."""
    table, priors = table_from(design["data"]), [{"prior": "normal(0, 1)", "class": "b"}]
    plan, _ = planned(table, design["formula"], family=design["family"], link=design["link"], priors=priors)
    draw, values = np.arange(1, 6)[None], dict.fromkeys(["sigma", "shape"], np.ones((1, 5)))
    for column, name in enumerate(design["columns"], 1):
        values[f"b_{respell(name)}"] = 0.2 * np.sin(draw * column + design["number"]) + 0.1 * np.cos(column)
    values["b_Intercept"] += 4 * ("sqrt(y)" in design["formula"])
    values["Intercept"] = values["b_Intercept"] + center_shift(plan.predictors[0], values)
    return fit_with(plan, table, values, [])


def agree(rows, expected):
    assert_allclose(numbers(rows)[:, [0, 2, 3]], np.array(expected, dtype=float), rtol=2e-6, atol=1e-8)


def check(design, fit, question):
    found = marginal_means(fit, MarginalMeansRequest(**question["request"], at=design["at"] or {}))
    by_key = {" ".join(map(label_of, row.values.values())): row for row in found.means}
    assert sorted(by_key) == sorted(question["keys"])
    agree([by_key[key] for key in question["keys"]], question["means"])
    if "contrasts" in question:
        agree(found.contrasts, question["contrasts"])


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: design["formula"])
def test_means_slopes_and_contrasts_are_those_of_emmeans(design):
    fit = fit_of(design)
    assert design["questions"]
    for question in design["questions"]:
        check(design, fit, question)
