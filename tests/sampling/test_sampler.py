"""The verdict, and the runs that follow a bad one."""

import numpy as np
import pytest

from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.sampling.approximation import preconditioning
from bayesd.sampling.settings import Sampler, tunings
from bayesd.sampling.verdict import judge, mixing_of
from tests.fitting import planned, sample_of
from tests.sampling.models import experiment, prior


def test_a_bad_verdict_brings_safer_settings_unless_the_caller_chose_them(monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(preconditioning, "approximate", fail)
    model = planned(experiment(), "y ~ age + I(age^2)")
    first, *_, last = sample_of(*model).attempts
    assert not first.diagnostics.ok
    assert last.diagnostics.ok
    assert last.tuning.adapt_delta > first.tuning.adapt_delta
    (only,) = sample_of(*model, max_treedepth=2, draws=300).attempts
    assert "tree_depth" in {problem.code for problem in only.diagnostics.problems}


def test_a_model_of_constants_is_refused():
    priors = [prior("constant(0)", "Intercept"), prior("constant(1)", "sigma")]
    with pytest.raises(SamplingError, match="held constant"):
        sample_of(*planned(experiment(), "y ~ 1", priors=priors))


def test_data_that_the_model_rules_out_is_named():
    priors = [prior("normal(0, 1)", "Intercept", ub=0)]
    with pytest.raises(SamplingError, match="No starting values"):
        sample_of(*planned(experiment(), "count ~ 1", family="poisson", link="identity", priors=priors))


def spoil_location(arrays):
    arrays["x"][0] += 1


def spoil_mixing(arrays):
    arrays["x"][:] = np.repeat(arrays["x"][:, :50], 20, axis=1)


def spoil_effects(arrays):
    arrays["effects"][0, :, 3] += 1


def diverge(arrays):
    arrays["diverging"][2, 5] = True


def saturate(arrays):
    arrays["tree_depth"][0] = 10


def spoil_energy(arrays):
    arrays["energy"][1] = arrays["energy"][1].cumsum()


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (spoil_location, "rhat"),
        (spoil_effects, "rhat"),
        (spoil_mixing, "ess"),
        (diverge, "divergences"),
        (saturate, "tree_depth"),
        (spoil_energy, "ebfmi"),
    ],
)
def test_the_verdict_names_each_problem(spoil, code):
    rng = np.random.default_rng(5)
    arrays = {name: rng.normal(size=(4, 1000)) for name in ("x", "energy")}
    arrays |= {"effects": rng.normal(size=(4, 1000, 9, 1)), "diverging": np.zeros((4, 1000), dtype=bool)}
    arrays["tree_depth"] = np.full((4, 1000), 3)
    draws = Draws({"x": arrays["x"]}, (arrays["effects"],), arrays)
    tuning = next(tunings(Sampler(max_treedepth=10), 1))
    assert judge(draws, mixing_of(draws), tuning).ok
    spoil(arrays)
    verdict = judge(draws, mixing_of(draws), tuning)
    assert not verdict.ok
    assert code in {problem.code for problem in verdict.problems}
