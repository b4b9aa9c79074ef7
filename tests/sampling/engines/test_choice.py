"""Which engine samples a fit, and that none waits for a compiler unless it must."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from bayesd.errors import SamplingError, SetupError
from bayesd.posterior.fit import Fit
from bayesd.posterior.summary import summary
from bayesd.sampling import sampler
from bayesd.sampling.program.program import program_of
from bayesd.sampling.settings import Sampler
from bayesd.stats.estimates import Summarizing
from bayesd.toolchain.builds import Build
from tests.fitting import resources
from tests.sampling.compiled import line, source_of
from tests.sampling.models import experiment
from tests.serving import eventually


@pytest.fixture
def compiler(monkeypatch, tmp_path):
    """An empty cache, whose compiler gives the tests' own build of `line` once this event is set."""
    ready, may_end = Build(source_of(*line())).executable(print), threading.Event()

    def compile_slowly(build, cmdstan, target):
        assert may_end.wait(60)
        target.symlink_to(ready)
        return target

    monkeypatch.setattr(Build, "path", tmp_path / "cache" / "only.program")
    monkeypatch.setattr(Build, "_compile", compile_slowly)
    return may_end


def fit(tmp_path, asked=None, **changes):
    return sampler.sample(*line(), Sampler(seed=1, engine=asked), resources(tmp_path, **changes))


def test_the_engines_sample_one_posterior(tmp_path):
    one, other = (fit(tmp_path, engine) for engine in ("interpreter", "cmdstan"))
    for name in ("b_x", "sigma", "sd_subject__Intercept"):
        first, second = (each.draws.parameters[name] for each in (one, other))
        error = first.std() * np.sqrt(sum(1 / each.mixing[name].ess_bulk for each in (one, other)))
        assert abs(first.mean() - second.mean()) < 4 * error


def test_a_deployment_interprets_a_program_while_it_is_built(compiler, tmp_path):
    stages = set()
    first = fit(tmp_path, engine="cmdstan", on_progress=lambda progress: stages.add(progress.stage))
    assert (first.engine, first.attempts[-1].fallback) == ("interpreter", None)
    assert "compiling" not in stages
    compiler.set()
    eventually(Build.path.exists)
    assert fit(tmp_path, engine="cmdstan").engine == "cmdstan"
    assert fit(tmp_path, "interpreter", engine="cmdstan").engine == "interpreter"


def test_one_machine_compiles_only_for_a_fit_that_asks(compiler, tmp_path):
    compiler.set()
    assert fit(tmp_path).engine == "interpreter"
    assert not Build.path.parent.exists()
    assert fit(tmp_path, "cmdstan").engine == "cmdstan"
    assert fit(tmp_path).engine == "interpreter"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("transformed data {", "", None),
        (
            "parameters {",
            "transformed data { tuple(int, real) t = (1, 2); }\nparameters {",
            "cannot run this",
        ),
        ("log(precision)", "1.1 * log(precision)", "differs from NumPy's"),
        ("log(precision)", "log(-precision)", "no finite log density"),
    ],
    ids=["unchanged", "refused", "another density", "no density"],
)
def test_cmdstan_takes_over_where_the_interpreter_fails(compiler, tmp_path, monkeypatch, old, new, said):
    """The interpreter is given a changed program, as a stand-in for a fault of its own."""

    def changed(*arguments):
        program = program_of(*arguments)
        return replace(program, source=program.source.replace(old, new))

    compiler.set()
    monkeypatch.setattr(sampler, "program_of", changed)
    reasons = []
    found = fit(tmp_path, on_progress=lambda progress: reasons.append(progress.reason))
    told = summary(Fit(line()[0], experiment(120), found), Summarizing())
    notes = [note.message for note in told.notes if note.code == "engine_changed"]
    assert told.converged
    assert told.engine == ("cmdstan" if said else "interpreter")
    assert [said in each for each in notes] == [True] * bool(said)
    assert any(reasons) == bool(said)


def test_a_program_that_this_processor_cannot_run_is_named(tmp_path, monkeypatch):
    (program := tmp_path / "illegal.program").write_text("#!/bin/sh\nkill -ILL $$\n")
    program.chmod(0o755)
    monkeypatch.setattr(Build, "path", program)
    monkeypatch.setenv("BAYESD_CPU_LEVEL", "x86-64-v4")
    with pytest.raises(SetupError, match="compiled for x86-64-v4") as failure:
        fit(tmp_path, "cmdstan")
    assert "BAYESD_CPU_LEVEL" in failure.value.hint


@pytest.mark.parametrize(("asked", "named"), [(None, "both engines"), ("cmdstan", "CmdStan")])
def test_a_wrong_density_is_not_sampled(tmp_path, monkeypatch, asked, named):
    right = sampler.log_density
    monkeypatch.setattr(
        sampler, "log_density", lambda transport, rows, z: right(transport, rows, z) + z[:, 0]
    )
    with pytest.raises(SamplingError, match=f"Under {named}") as failure:
        fit(tmp_path, asked)
    assert failure.value.code == "wrong_density"
