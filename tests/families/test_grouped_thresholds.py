"""Ordinal models in which each group has its own thresholds, and perhaps its own number of them."""

import numpy as np
import pytest

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.posterior.checks.simulation import SimulationRequest, simulations
from bayesd.posterior.predictions.predictions import PredictionRequest, predictions
from tests.families.examples import planned
from tests.families.simulated import ORDINAL
from tests.fitting import sample_of
from tests.posterior.examples import made_up_fit
from tests.sampling.densities import assert_stan_is_numpy

CUTS = {"hard one": [0.5, 1.5], "long": [-1.5, -0.5, 0.5, 1.5], "yes": [0]}
_rng = np.random.default_rng(1)
ITEM, X = np.resize(list(CUTS), 900), _rng.normal(1, 1, 900)
Y = np.array(
    [1 + np.searchsorted(CUTS[item], _rng.logistic(0.6 * x)) for item, x in zip(ITEM, X, strict=True)]
)
ROWS = {"y": Y, "item": ITEM, "x": X, "id": np.arange(900) // 30}


def rows_for(family, count=240):
    rows = {name: column[:count] for name, column in ROWS.items()}
    return rows | {"y": rows["y"] * (np.arange(count) % 7 > 0)} if family.startswith("hurdle") else rows


@pytest.mark.parametrize("family", ORDINAL)
def test_a_group_has_the_probabilities_of_a_model_of_its_own(family):
    table = table_from(rows_for(family))
    shared = {"b_x": 0.6} | ({"hu": 0.2} if family.startswith("hurdle") else {})
    given = {
        f"Intercept_{g}[{k}]": cut for g, cuts in enumerate(CUTS.values(), 1) for k, cut in enumerate(cuts, 1)
    }
    fit = made_up_fit("y | thres(gr = item) ~ x", table, family=family, given=given | shared)
    for item, cuts in CUTS.items():
        own = {f"Intercept[{k}]": cut for k, cut in enumerate(cuts, 1)} | shared
        alone = made_up_fit(
            "y ~ x", table, family=family, given=own, center=False, filter=f"item == '{item}'"
        )
        request = PredictionRequest(rows=[{"x": 0.3, "item": item}])
        found, expected = (
            [row.estimate for row in predictions(each, request).predictions] for each in (fit, alone)
        )
        assert found == pytest.approx(expected + [0] * (4 - len(cuts)))
        np.testing.assert_allclose(
            next(fit.blocks()).log_likelihood()[0, alone.rows], next(alone.blocks()).log_likelihood()[0]
        )


@pytest.mark.parametrize(
    "spec",
    [
        *({"family": family} for family in ORDINAL),
        {"family": "acat", "link": "probit", "formulas": ["disc ~ x"]},
        {"family": "cumulative", "threshold": "equidistant", "filter": "item != 'yes'"},
        {
            "family": "cumulative",
            "priors": [{"prior": "constant(0)", "class": "Intercept", "group": "long", "coef": "2"}],
        },
    ],
    ids=str,
)
def test_stans_density_is_numpys(spec):
    assert_stan_is_numpy(*planned(rows_for(spec["family"]), "y | thres(gr = item) ~ x + (1 | id)", **spec))


def test_each_groups_thresholds_are_recovered():
    found = sample_of(*planned(ROWS, "y | thres(gr = item) ~ x", family="cumulative"), chains=2, draws=500)
    assert len(found.attempts) == 1
    for item, cuts in CUTS.items():
        for k, cut in enumerate(cuts, 1):
            draws = found.draws.parameters[f"b_Intercept[{item.replace(' ', '')},{k}]"]
            assert abs(draws.mean() - cut) < 4 * draws.std() < 1


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y | thres(3, gr = item) ~ x", "enough for its highest category"),
        ("y | thres(4 + (x > 0), gr = item) ~ x", "one whole number for each group"),
        ("y | thres(gr = y) ~ x", "never passes its lowest category in '1'"),
        ("y | thres(gr = item) ~ cs(x)", "cs.. cannot be used"),
        ("y | thres(gr = item) ~ I(y + 9 * (item == 'long'))", "separated"),
    ],
)
def test_thresholds_that_do_not_suit_the_groups_are_refused(formula, words):
    with pytest.raises(InputError, match=words):
        planned(ROWS, formula, family="sratio")


def test_a_truth_is_in_order_within_each_group():
    fit = made_up_fit("y | thres(gr = item) ~ x", table_from(ROWS), family="cumulative")
    found = simulations(fit, SimulationRequest(truth={"b_Intercept[yes,1]": -50}), None).results
    assert {each.value for each in found if each.values["item"] == "yes"} == {"2"}
    with pytest.raises(InputError, match="must increase"):
        simulations(fit, SimulationRequest(truth={"b_Intercept[long,2]": -50}), None)


def test_a_new_group_has_no_thresholds():
    fit = made_up_fit("y | thres(gr = item) ~ x", table_from(ROWS), family="cumulative")
    with pytest.raises(InputError, match="other"):
        predictions(fit, PredictionRequest(rows=[{"x": 0, "item": "other"}]))
