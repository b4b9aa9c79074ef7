"""The verdict, and the runs that follow a bad one."""

import numpy as np
import pytest

from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.sampling import trajectories, verdict
from bayesd.sampling.approximation import preconditioning
from bayesd.sampling.attempts import Attempts
from bayesd.sampling.engines.engine import STATISTICS
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler, first_tuning
from bayesd.sampling.verdict import judge, mixing_of
from tests.fitting import planned, resources, sample_of
from tests.sampling.models import experiment, prior


@pytest.fixture
def unapproximated(monkeypatch):
    """A posterior that is far from standard normal in z."""

    def fail(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(preconditioning, "approximate", fail)
    return planned(experiment(), "y ~ age + I(age^2)")


def test_a_posterior_near_normal_gets_trajectories_of_a_set_length():
    (only,) = (found := sample_of(*planned(experiment(), "y ~ x + (1 | subject)"))).attempts
    assert only.diagnostics.ok
    assert found.draws.sample_stats["tree_depth"].max() == only.tuning.treedepth


def test_any_other_is_explored_and_its_map_fitted_to_the_draws(unapproximated):
    found = sample_of(*unapproximated)
    assert found.diagnostics.ok
    assert found.attempts[0].tuning.treedepth is None
    unlearned = sample_of(*unapproximated, warmup=100, draws=100)
    assert found.draws.sample_stats["n_steps"].mean() < unlearned.draws.sample_stats["n_steps"].mean() / 3


def test_a_caller_who_tunes_the_sampler_gets_one_run(unapproximated):
    (only,) = sample_of(*unapproximated, max_treedepth=2, draws=300).attempts
    assert "tree_depth" in {problem.code for problem in only.diagnostics.problems}


def test_chains_that_are_only_too_short_go_on_and_keep_their_draws(monkeypatch, tmp_path):
    monkeypatch.setattr(verdict, "MIN_ESS", 1900)
    monkeypatch.setattr(trajectories, "_LONGEST_STEP", 0.4)
    monkeypatch.setattr(trajectories, "_SHORT_TURN", 0)
    monkeypatch.setattr(trajectories, "_LEAST_TURN", 0)
    monkeypatch.setattr(trajectories, "_LEAST_TURN_OF_EFFECTS", 0)
    earlier = []
    found = sample(*planned(experiment(), "y ~ x"), Sampler(seed=1), resources(tmp_path), earlier.append)
    first, second = (each.draws.parameters["b_x"] for each in [*earlier, found][:2])
    thin = found.attempts[1].tuning.thin
    assert [problem.code for problem in earlier[0].diagnostics.problems][-1] == "ess"
    assert first.shape == second.shape == (4, 1000)
    np.testing.assert_array_equal(second[:, : 1000 // thin], first[:, thin - 1 :: thin])
    assert found.attempts[1].diagnostics.least_ess > 1.4 * found.attempts[0].diagnostics.least_ess


def test_a_chain_that_warm_up_leaves_stuck_goes_on_from_another(monkeypatch):
    def with_one_stuck(self, engine, tuning, finish, start, **options):
        found = sample_chains(self, engine, tuning, finish, start, **options)
        if options.get("discarded"):
            found[0].statistics[:, STATISTICS.index("step_size")], found[0].z[:] = 1e-9, 1e3
        return found

    sample_chains = Attempts.sample
    monkeypatch.setattr(Attempts, "sample", with_one_stuck)
    (only,) = sample_of(*planned(experiment(), "y ~ x")).attempts
    assert only.diagnostics.ok
    assert only.tuning.treedepth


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
    tuning = first_tuning(Sampler(max_treedepth=10))
    assert judge(draws, mixing_of(draws), tuning).ok
    spoil(arrays)
    found = judge(draws, mixing_of(draws), tuning)
    assert not found.ok
    assert code in {problem.code for problem in found.problems}
