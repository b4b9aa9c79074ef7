"""The diffusion model, against its long series and against paths that are simulated in small steps."""

import numpy as np
import pytest
from scipy import integrate, stats

from bayesd.data.table import table_from
from bayesd.errors import InputError
from bayesd.families.links import Linked
from bayesd.families.wiener import Wiener
from bayesd.posterior.checks.simulation import SimulationRequest, simulated_columns
from bayesd.posterior.comparability import check_comparable, predicted_by
from tests.families.examples import planned
from tests.fitting import sample_of
from tests.posterior.examples import made_up_fit
from tests.sampling.densities import assert_stan_is_numpy

NDT = 0.3
CASES = [(1.2, 1.5, 0.4), (-3, 0.8, 0.9), (0, 2, 0.5), (6, 2.5, 0.02), (-0.01, 0.5, 0.3)]  # drift, bs, bias


def wiener(drift, bs, bias, decision=None):
    return Wiener(*(Linked(np.full(1, each, float)) for each in (drift, bs, NDT, bias)), decision)


def series(time, drift, bs, bias, upper):
    """Feller's, in the modes of the interval."""
    (drift, bias), k = (-drift, 1 - bias) if upper else (drift, bias), np.arange(1, 400)
    modes = k * np.sin(k * np.pi * bias) * np.exp(-np.multiply.outer(time, (k * np.pi / bs) ** 2 / 2))
    return np.pi / bs**2 * np.exp(-drift * bs * bias - drift**2 * time / 2) * modes.sum(axis=-1)


def paths(drift, bs=1.4, bias=0.45, step=2e-4):
    """A time and a decision for each drift."""
    rng, place, time = np.random.default_rng(1), np.full(len(drift), bs * bias), np.full(len(drift), NDT)
    while len(going := np.flatnonzero((place > 0) & (place < bs))):
        place[going] += rng.normal(drift[going] * step, step**0.5)
        time[going] += step
    return time, 1.0 * (place > 0)


@pytest.fixture(scope="module")
def trials():
    x = np.resize([-1.0, 1.0], 500)
    time, upper = paths(0.5 + x)
    return {"rt": time, "upper": upper, "x": x, "w": np.resize([1, 2, 0], 500), "g": np.arange(500) % 5}


@pytest.mark.parametrize(("drift", "bs", "bias"), CASES)
def test_the_density_is_that_of_the_long_series(drift, bs, bias):
    time = bs**2 * np.geomspace(0.03, 5, 60)
    for upper in (0, 1):
        found = wiener(drift, bs, bias, np.full(1, upper)).log_density(NDT + time)
        np.testing.assert_allclose(found, np.log(series(time, drift, bs, bias, upper)), rtol=1e-9, atol=1e-7)


@pytest.mark.parametrize(("drift", "bs", "bias"), CASES)
@np.errstate(all="ignore")
def test_the_mean_the_tails_and_the_draws_follow_from_the_density(drift, bs, bias):
    y = NDT + bs**2 * np.geomspace(1e-6, 30, 4000)
    lower, upper = (np.exp(wiener(drift, bs, bias, np.full(1, each)).log_density(y)) for each in (0, 1))
    below, both = integrate.cumulative_simpson(lower + upper, x=y, initial=0), wiener(drift, bs, bias)
    np.testing.assert_allclose(np.exp(both.log_tail(y, above=False)), below, atol=1e-6)
    np.testing.assert_allclose(np.exp(both.log_tail(y, above=True)), 1 - below, atol=1e-6)
    assert both.mean() == pytest.approx(integrate.simpson(y * (lower + upper), x=y), rel=1e-6)

    rng = np.random.default_rng(2)
    drawn = both.draw(rng, (1, 20_000))
    assert stats.kstest(drawn[0], lambda at: np.interp(at, y, below)).pvalue > 1e-3
    chance = integrate.simpson(upper, x=y)
    assert stats.binomtest(int(both.draw_decisions(drawn, rng).sum()), drawn.size, chance).pvalue > 1e-3


@pytest.mark.parametrize("formulas", [[], ["bs ~ x", "ndt ~ x", "bias ~ 1 + (1 | g)"], ["bias = 0.5"]])
def test_stans_density_is_numpys(trials, formulas):
    slow = trials | {"rt": trials["rt"] + 9 * (np.arange(500) == 0)}  # beyond the short series
    assert_stan_is_numpy(
        *planned(slow, "rt | dec(upper) + weights(w) ~ x", family="wiener", formulas=formulas)
    )


def test_the_parameters_of_simulated_paths_are_recovered(trials):
    found = sample_of(*planned(trials, "rt | dec(upper) ~ x", family="wiener"), chains=2, draws=500)
    assert len(found.attempts) == 1
    for name, value in {"b_Intercept": 0.5, "b_x": 1, "bs": 1.4, "ndt": NDT, "bias": 0.45}.items():
        draws = found.draws.parameters[name]
        assert abs(draws.mean() - value) < 4 * draws.std() < 0.4, name


def test_a_simulated_data_set_has_new_decisions(trials):
    given = {"Intercept": 0, "b_x": -9, "bs": 2}
    fit = made_up_fit("rt | dec(upper) ~ x", table_from(trials), family="wiener", given=given)
    columns = simulated_columns(fit, SimulationRequest(), None)
    assert (columns["upper"].values == (trials["x"] < 0)).mean() > 0.99


def test_only_models_of_the_same_decisions_are_compared(trials):
    def predicted(left, family="wiener"):
        return predicted_by(made_up_fit(f"{left} ~ x", table_from(trials), family=family))

    with pytest.raises(InputError, match="only one predicts a decision"):
        check_comparable({"a": predicted("rt | dec(upper)"), "b": predicted("rt", "lognormal")})
    with pytest.raises(InputError, match="differ in their decisions"):
        check_comparable({"a": predicted("rt | dec(upper)"), "b": predicted("rt | dec(x > 0)")})


def test_decisions_are_two_known_labels():
    rows = {"rt": [0.5, 0.6, 0.7], "side": ["upper", "lower", "upper"], "key": [1, 2, 1]}
    assert planned(rows, "rt | dec(side) ~ 1", family="wiener")[1].observed[0].decision.tolist() == [1, 0, 1]
    with pytest.raises(InputError, match=r"dec\(\) needs .* row 2 \(2\)"):
        planned(rows, "rt | dec(key) ~ 1", family="wiener")
    with pytest.raises(InputError, match="which boundary"):
        planned(rows, "rt ~ 1", family="wiener")
