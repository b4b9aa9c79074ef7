"""Proportional hazards: brms's splines, the distribution that they give, and known hazard ratios."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, stats

from bayesd.errors import InputError, LimitError
from bayesd.families.cox import Baseline, Cox
from bayesd.families.links import Linked
from bayesd.families.truncation import Truncated
from bayesd.sampling.coordinates.scalars import Scalars
from tests.families.examples import planned
from tests.families.simulated import censored
from tests.fitting import sample_of
from tests.sampling.densities import assert_stan_is_numpy

BRMS = json.loads((Path(__file__).parents[1] / "reference/families/hazards.json").read_text())


@pytest.mark.parametrize("case", BRMS["cases"], ids=lambda case: case["left"])
def test_the_splines_are_brmss(case):
    plan, frame = planned(BRMS["data"], f"{case['left']} ~ 1", family="cox")
    baseline, y = plan.responses[0].baseline, frame.observed[0].y
    np.testing.assert_allclose(baseline.hazards(y), case["hazards"], atol=1e-8)
    np.testing.assert_allclose(baseline.cumulative(y), case["cumulative"], atol=1e-8)


@pytest.mark.parametrize("mu", [0.3, 4, 500])
@pytest.mark.parametrize(("lower", "upper"), [(-np.inf, np.inf), (0.6, 7)])
@np.errstate(all="ignore")
def test_the_mean_the_tails_and_the_draws_follow_from_the_density(mu, lower, upper):
    shares = tuple(np.array([[0.1], [0.4], [0.05], [0.3], [0.15]]))
    whole = Cox(Linked(np.full(1, mu)), Baseline(knots=(0.5, 2, 5), degree=3, intercept=True), shares)
    cox = Truncated(whole, np.full(1, lower), np.full(1, upper))
    y = max(lower, 0.5) + np.geomspace(1e-9, min(upper - 0.6, 500), 100_000)
    density = np.exp(cox.log_density(y))
    below = integrate.cumulative_trapezoid(density, y, initial=0)
    np.testing.assert_allclose(np.exp(cox.log_tail(y, above=False)), below, atol=1e-4)
    assert cox.mean() == pytest.approx(np.trapezoid(y * density, y), rel=2e-4)
    drawn = cox.draw(np.random.default_rng(1), (5000,))
    assert stats.kstest(drawn, lambda at: np.interp(at, y, below)).pvalue > 1e-3


@pytest.mark.parametrize(
    ("additions", "link"),
    [("weights(w)", "softplus"), ("bhaz(gr = g, df = 4) + cens(c, end) + trunc(lb, ub)", "log")],
)
def test_stans_density_is_numpys(additions, link):
    assert_stan_is_numpy(*planned(censored("weibull", 90), f"y | {additions} ~ x", family="cox", link=link))


def test_the_map_to_the_shares_has_its_jacobian_and_its_inverse():
    plan, _ = planned(censored("weibull", 90), "y | bhaz(gr = g, df = 4) + cens(c, end) ~ x", family="cox")
    scalars = Scalars(plan, [], None)
    point, steps = np.random.default_rng(2).normal(0, 2, scalars.size), 1e-6 * np.eye(scalars.size)
    ahead, behind = (np.array(list(scalars.named(point + sign * steps).values())) for sign in (1, -1))
    assert np.linalg.slogdet((ahead - behind) / 2e-6).logabsdet == pytest.approx(
        scalars.log_jacobian(point), abs=1e-5
    )
    np.testing.assert_allclose(scalars.unconstrain(scalars.named(point)), point, atol=1e-9)


def test_a_hazard_ratio_is_recovered_from_strata_with_their_own_shapes():
    rng, x, ward = np.random.default_rng(3), np.resize([0, 0, 1, 1], 600), np.resize(["a", "b"], 600)
    time = (rng.exponential(size=600) / np.exp(0.7 * x)) ** np.where(ward == "a", 1, 0.4)
    end = rng.uniform(0.3, 2, 600)
    rows = {"time": np.minimum(time, end), "left": time > end, "x": x, "ward": ward}
    plan, frame = planned(rows, "time | cens(left) + bhaz(gr = ward) ~ x + ward", family="cox")
    draws = sample_of(plan, frame, chains=2, draws=500).draws.parameters
    assert abs(draws["b_x"].mean() - 0.7) < 4 * draws["b_x"].std() < 0.5
    np.testing.assert_allclose(sum(draws[f"sbhaz[b,{k}]"] for k in range(1, 6)), 1)
    assert np.quantile(draws["sbhaz[a,1]"] - draws["sbhaz[b,1]"], 0.01) > 0


@pytest.mark.parametrize(
    ("left", "error", "words"),
    [
        ("y | bhaz(df = 3)", InputError, "df must be one whole number from 4 to 30"),
        ("y | bhaz(gr = y)", LimitError, "at most 30 groups"),
        ("I(0 * y)", InputError, "the same in every row"),
    ],
)
def test_a_baseline_that_cannot_be_had_is_refused(left, error, words):
    with pytest.raises(error, match=words):
        planned({"y": np.arange(40.0)}, f"{left} ~ 1", family="cox")
