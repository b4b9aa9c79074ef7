"""Running the peers, each in an environment of its own, which is installed on first use."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bayesd.toolchain.cmdstan import CMDSTAN_SPEC
from bayesd.toolchain.conda import conda_environment
from bayesd.toolchain.processes import start_child, usable_cores
from benchmarks.experiments import Case

SCRIPTS = Path(__file__).with_name("peers")

Command = tuple[list[str | Path], dict[str, str]]
"""With its environment."""


@dataclass(frozen=True)
class Timing:
    """One fit, from request to summary."""

    seconds: float
    ess: float
    """The least bulk or tail ESS among the summary's parameters."""
    rhat: float
    divergences: int

    @property
    def rate(self) -> float:
        return self.ess / self.seconds

    @property
    def converged(self) -> bool:
        """Leniently, for a peer: brms warns from this R-hat, and a few divergences are common."""
        return self.rhat <= 1.05 and self.divergences <= 40


def report(line: str) -> None:
    print(line, file=sys.stderr)


def r_command(script: Path) -> Command:
    """The command and the environment that run an R script with brms."""
    programs = conda_environment("brms", ["r-brms", "r-cmdstanr", "r-jsonlite", CMDSTAN_SPEC], report) / "bin"
    compiler = next(programs.glob("*-conda-*-c++"))
    own = {"CMDSTAN": str(programs / "cmdstan"), "CXX": str(compiler)}
    # A stock CmdStan precompiles its headers, which conda-forge's turns off. brms is not charged for that.
    environment = _environment(programs) | own | {"MAKEFLAGS": "PRECOMPILED_HEADERS=true"}
    headers = ["make", "--silent", "--eval=headers: ; $(MAKE) $(PRECOMPILED_MODEL_HEADER)", "headers"]
    subprocess.run(headers, cwd=own["CMDSTAN"], env=environment, stdout=sys.stderr, check=True)
    return [programs / "Rscript", script], environment


def _bambi_command() -> Command:
    python = conda_environment("python", ["python=3.13"], report) / "bin/python"  # Bambi needs a recent one
    programs = Path(sys.executable).parent
    run: list[str | Path] = [programs / "uv", "run", "--quiet", "--python", python, "--script"]
    return [*run, SCRIPTS / "nutpie_peer.py"], _environment(programs)


def _environment(programs: Path) -> dict[str, str]:
    return os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "OPENBLAS_NUM_THREADS": "1"}


def _stanli_command(jobs: Sequence[Path]) -> Command:
    """R takes seconds to load brms, so it writes all programs at once."""
    programs = (
        conda_environment("brms", ["r-base=4.5", "r-brms=2.23", "r-jsonlite", "r-splines2"], report) / "bin"
    )
    subprocess.run(
        [programs / "Rscript", SCRIPTS / "brms_programs.R", *jobs], env=_environment(programs), check=True
    )
    return [sys.executable, SCRIPTS / "stanli_peer.py"], _environment(programs)


PEERS: dict[str, Callable[[Sequence[Path]], Command]] = {
    "brms-stanli": _stanli_command,
    "bambi": lambda _: _bambi_command(),
    "brms-cmdstan": lambda _: r_command(SCRIPTS / "brms.R"),
}
"""Each makes ready for some jobs, and gives the command that times one."""


@contextmanager
def job_file(case: Case, seeds: Sequence[int], **more: str) -> Iterator[Path]:
    """What a peer's script reads, in a directory of its own."""
    with tempfile.TemporaryDirectory() as directory:
        data, job = Path(directory, "data.csv"), Path(directory, "job.json")
        data.write_bytes(case.csv())
        cores, matrices = usable_cores(), {name: f"{data}.{name}" for name in case.matrices}
        for name, path in matrices.items():
            Path(path).write_bytes(case.matrices[name]())
        job.write_text(
            json.dumps(
                {"data": str(data), "data2": matrices, "model": case.model, "seeds": seeds, "cores": cores}
                | more
            )
        )
        yield job


def time_peer(command: Command, job: Path, most_seconds: float) -> list[Timing] | str:
    """The timing of each seed, or why there is none."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with start_child([*command[0], job], env=command[1], text=True, **pipes) as child:
        try:
            printed, complaints = child.communicate(timeout=most_seconds)
        except subprocess.TimeoutExpired:
            return f"over {most_seconds:g} s"
    if child.returncode:
        report(complaints.strip()[-300:])
        return "no fit"
    return [Timing(**json.loads(line)) for line in printed.splitlines() if line.startswith("{")]
