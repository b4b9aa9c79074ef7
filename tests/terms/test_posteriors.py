"""Terms beyond a model matrix, sampled: Stan's density is NumPy's, and the posterior is brms's."""

from functools import cache

import numpy as np
import pytest

from bayesd.data.reading import read_table
from bayesd.model.model_matrices import frame_for
from bayesd.posterior.fit import Fit
from tests.fitting import sample_of
from tests.model.planned import REFERENCE, cases, planned
from tests.sampling.densities import density_gaps

CASES = {case["spec"]["formula"].split(" ~")[0]: case for case in cases("posteriors")}


@cache
def effects():
    return read_table((REFERENCE / "effects.csv").read_bytes(), "effects.csv")[0]


# The saturating curve's posterior is a long bent ridge, which takes half a minute to explore.
@pytest.mark.parametrize("name", [name for name in CASES if name != "saturating"])
def test_the_posterior_is_that_of_brms(name):
    plan, frame = planned(table=effects(), **CASES[name]["spec"])
    # A smooth's SD has so long a tail that its own standard deviation takes more draws to estimate.
    count = 3000 if any(term.smooth for term in plan.groups) else 1000
    sample = sample_of(plan, frame, chains=2, draws=count, adapt_delta=0.9)
    # Where responses share one nu, brms keeps a placeholder for each, which it does not print.
    printed = {each: row for each, row in CASES[name]["posterior"].items() if not each.startswith("nu_")}
    assert {row.name for row in plan.parameters.reported} == printed.keys()
    for parameter, (mean, sd, ess) in printed.items():
        draws = sample.draws.parameters[parameter]
        found = draws.mean()
        if parameter.startswith("bs_t2"):  # rounding decides the signs of these columns in mgcv
            found, mean = abs(found), abs(mean)
        error = sd * np.sqrt(1 / ess + 1 / sample.mixing[parameter].ess_bulk)
        assert abs(found - mean) < 4.5 * error, parameter
        assert draws.std() == pytest.approx(sd, rel=0.15), parameter

    # A row that is given anew, alone, is predicted as it is among the data.
    fit = Fit(plan, effects(), sample).thinned(20)
    alone = fit.dpars(frame_for(plan, effects().take(np.array([7]))))
    for dpar, values in fit.dpars(frame).items():
        assert alone[dpar][:, 0] == pytest.approx(values[:, min(7, values.shape[1] - 1)]), dpar


def test_a_nonlinear_posterior_is_that_of_quadrature():
    priors = [{"prior": "normal(2, 1)", "nlpar": name} for name in "ab"]
    plan, frame = planned(
        "curved ~ a * sin(b * x)",
        effects(),
        formulas=["a + b ~ 1", "sigma = 1"],
        nonlinear=True,
        priors=priors,
    )
    sample = sample_of(plan, frame, chains=2)
    x, y = effects().column("x").values, effects().column("curved").values
    a, b = np.meshgrid(np.linspace(0.5, 2.5, 150), np.linspace(1.6, 2.4, 150))
    log_density = (
        -(np.square(y - a[..., None] * np.sin(b[..., None] * x)).sum(axis=2) + (a - 2) ** 2 + (b - 2) ** 2)
        / 2
    )
    weights = np.exp(log_density - log_density.max())
    for name, grid in (("b_a_Intercept", a), ("b_b_Intercept", b)):
        mean = np.average(grid, weights=weights)
        sd = np.sqrt(np.average((grid - mean) ** 2, weights=weights))
        assert abs(sample.draws.parameters[name].mean() - mean) < 4.5 * sd / np.sqrt(
            sample.mixing[name].ess_bulk
        )
        assert sample.draws.parameters[name].std() == pytest.approx(sd, rel=0.1)


@pytest.mark.parametrize(
    "spec",
    [
        *(case["spec"] for case in CASES.values()),
        {
            "formula": "steps ~ mo(dose) + (1 | gr(g, dist = 'student'))",
            "formulas": ["sigma ~ mo(dose) + s(x)"],
        },
        {"formula": "shared ~ z + (z | mm(first, second, g)) + (1 | h)", "family": "student"},
        {"formula": "mvbind(r1, r2, r3) ~ z + (1 | p | g)", "formulas": ["sigma ~ h"]},
        {
            "formula": "r1 ~ z + (1 | p | g)",
            "responses": [{"formula": "h ~ s(x) + (1 | p | g)", "family": "bernoulli"}],
        },
        {
            "formula": "r1 ~ a * sin(b * x) + Phi(b - z) - abs(a) / (1 + x^2) + step(x - b)",
            "formulas": ["a ~ z + offset(v1) + (z | g)", "b ~ 1"],
            "nonlinear": True,
            "priors": [{"prior": "normal(1, 1)", "class": "b", "nlpar": name, "resp": "r1"} for name in "ab"],
            "responses": [{"formula": "r2 ~ z"}],
        },
    ],
    ids=lambda spec: spec["formula"],
)
def test_stan_has_the_density_of_numpy(spec):
    assert density_gaps(*planned(table=effects(), **spec)) == pytest.approx(0, abs=1e-6)
