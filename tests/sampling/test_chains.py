"""Running chains: seeds, cores, progress, stopping, and the verdict."""

import threading

import numpy as np
import psutil
import pytest

from bayesd.errors import SamplingError
from bayesd.model.draws import Draws
from bayesd.sampling import settings
from bayesd.sampling.approximation import standardizing
from bayesd.sampling.progress import Stopped
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler, tunings
from bayesd.sampling.verdict import judge, mixing_of
from tests.fitting import planned, sample_of
from tests.sampling.models import experiment, prior


def run(scratch, cores, on_progress=lambda _: None, stop=None, **sampler):
    plan, frame = planned(experiment(120), "y ~ x + (1 | subject)")
    options = {"on_progress": on_progress, "stop": stop or threading.Event()}
    return sample(plan, frame, Sampler(**sampler), cores=cores, scratch=scratch, **options)


def chains_in(scratch):
    """The running processes that are chains of a fit in this directory."""
    found = psutil.process_iter(["cmdline", "name"])
    return [each for each in found if each.info["name"] != "sh" and str(scratch) in str(each.info["cmdline"])]


def test_a_seed_gives_the_same_draws_on_any_cores_and_each_chain_its_own(tmp_path):
    one, two, other = (
        run(tmp_path, cores, seed=seed, chains=3, draws=50).draws for cores, seed in ((1, 7), (2, 7), (2, 8))
    )
    np.testing.assert_array_equal(one.parameters["b_x"], two.parameters["b_x"])
    np.testing.assert_array_equal(one.group_effects[0], two.group_effects[0])
    assert not np.isin(one.parameters["b_x"], other.parameters["b_x"]).any()
    assert len(set(one.parameters["b_x"][:, -1])) == 3


def test_chains_take_turns_on_the_cores_and_end_when_stopped(tmp_path):
    stop, running, reports = threading.Event(), [], []

    def watch(progress):
        running.append(len(chains_in(tmp_path)))
        reports.append(progress)
        if sum(chain.iteration > 0 for chain in progress.chains) > 2:
            stop.set()

    with pytest.raises(Stopped):
        run(tmp_path, 2, watch, stop, seed=1, chains=40, draws=200, thin=40)
    assert max(running) == 2
    assert not chains_in(tmp_path)
    assert reports[-1].chains[0].iterations == reports[-1].chains[0].warmup + 200 * 40


def test_on_large_data_a_chain_is_run_in_legs_that_spare_cores_can_take(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "_MANY_ROWS", 1)
    one, two = (run(tmp_path, cores, seed=3, chains=1).draws.parameters["b_x"] for cores in (1, 2))
    np.testing.assert_array_equal(one, two)
    assert one.shape == (1, 1000)
    running = []
    run(tmp_path, 2, lambda _: running.append(len(chains_in(tmp_path))), seed=3, chains=1, thin=20)
    assert max(running) == 2


def test_thinning_keeps_the_draws_asked_for(tmp_path):
    assert run(tmp_path, 2, seed=1, chains=2, draws=33, thin=3).draws.shape == (2, 33)


def test_a_bad_verdict_brings_safer_settings_unless_the_caller_chose_them(monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(standardizing, "approximate", fail)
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
