"""What holds under both engines: seeds, cores, progress, stopping, and a crash."""

import contextlib
import signal
import threading

import numpy as np
import psutil
import pytest

from bayesd.errors import SetupError
from bayesd.sampling import settings
from bayesd.sampling.engines import interpreter
from bayesd.sampling.progress import Stopped
from bayesd.sampling.sampler import sample
from bayesd.sampling.settings import Sampler
from tests.fitting import resources
from tests.sampling.compiled import line

pytestmark = pytest.mark.parametrize("engine", ["interpreter", "cmdstan"])

LONG = {"seed": 1, "chains": 40, "draws": 200, "thin": 100}


def run(engine, scratch, sampler, **changes):
    found = sample(*line(), Sampler(engine=engine, **sampler), resources(scratch, **changes))
    assert (found.engine, found.attempts[-1].fallback) == (engine, None)
    return found.draws


def stan_processes():
    """With the status of each. Those of warm-up end while they are listed."""
    found = {}
    for each in psutil.Process().children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if (status := each.status()) != psutil.STATUS_ZOMBIE and {"method=sample", "-S"} & set(
                each.cmdline()
            ):
                found[each] = status
    return found


def test_a_seed_gives_the_same_draws_on_any_cores_and_each_chain_its_own(engine, tmp_path):
    one, two, other = (
        run(engine, tmp_path, {"seed": seed, "chains": 3, "draws": 50}, cores=cores)
        for cores, seed in ((1, 7), (2, 7), (2, 8))
    )
    np.testing.assert_array_equal(one.parameters["b_x"], two.parameters["b_x"])
    np.testing.assert_array_equal(one.group_effects[0], two.group_effects[0])
    assert not np.isin(one.parameters["b_x"], other.parameters["b_x"]).any()
    assert len(set(one.parameters["b_x"][:, -1])) == 3


def test_the_statistics_are_stans(engine, tmp_path):
    stats = run(engine, tmp_path, {"seed": 1}).sample_stats
    assert (stats["n_steps"] < 2 ** (stats["tree_depth"] + 1)).all()
    assert (stats["n_steps"] >= 2 ** stats["tree_depth"] - 1).all()
    assert (stats["energy"] + stats["lp"] > 0).all()  # the kinetic energy
    assert not np.ptp(stats["step_size"], axis=1).any()
    assert 0.6 < stats["acceptance_rate"].mean() < 1


def test_chains_take_turns_on_the_cores_and_end_when_stopped(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(interpreter, "_idle", [])  # those of earlier tests are not this fit's to end
    stop, busy, reports, seen = threading.Event(), [], [], set()

    def watch(progress):
        reports.append(progress)
        busy.append(sum(chain.warmup < chain.iteration < chain.iterations for chain in progress.chains))
        seen.update(
            each for each, status in stan_processes().items() if status == psutil.STATUS_RUNNING or busy[-1]
        )
        if sum(chain.iteration > chain.warmup for chain in progress.chains) > 4:
            stop.set()

    before = set(stan_processes())
    with pytest.raises(Stopped):
        run(engine, tmp_path, LONG, cores=2, on_progress=watch, stop=stop)
    assert max(busy) == (4 if engine == "cmdstan" else 2)
    assert seen - before
    assert not (seen - before) & set(stan_processes())
    assert reports[-1].chains[0].iterations == reports[-1].chains[0].warmup + 200 * 100


def test_a_process_that_dies_is_named_and_the_next_fit_runs(engine, tmp_path):
    def kill(progress):
        for each in stan_processes() if progress.chains else ():
            with contextlib.suppress(psutil.NoSuchProcess):
                each.send_signal(signal.SIGSEGV)

    with pytest.raises(SetupError, match="signal 11") as failure:
        run(engine, tmp_path, LONG, on_progress=kill)
    assert failure.value.code == "chain_killed"
    assert run(engine, tmp_path, {"seed": 1, "draws": 20}).shape == (4, 20)


def test_on_large_data_a_chain_is_several_runs_that_spare_cores_can_take(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "_MANY_ROWS", 1)
    one, two = (run(engine, tmp_path, {"seed": 3, "chains": 1}, cores=cores) for cores in (1, 2))
    np.testing.assert_array_equal(one.parameters["b_x"], two.parameters["b_x"])
    assert one.shape == (1, 1000)
    assert len(set(map(tuple, one.parameters["b_x"].reshape(4, -1)))) == 4


def test_thinning_keeps_the_draws_asked_for(engine, tmp_path):
    assert run(engine, tmp_path, {"seed": 1, "chains": 2, "draws": 33, "thin": 3}).shape == (2, 33)
