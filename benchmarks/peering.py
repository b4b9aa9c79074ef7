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
from benchmarks.measuring import peak_memory

SCRIPTS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Timing:
    """One fit, from request to summary. ESS is the least among the summary's parameters."""

    seconds: float
    ess_bulk: float
    ess_tail: float
    divergences: int
    compile_seconds: float = 0
    megabytes: float = 0


def report(line: str) -> None:
    print(line, file=sys.stderr)


def r_command(script: Path) -> tuple[list[str | Path], dict[str, str]]:
    """The command and the environment that run an R script with brms."""
    programs = conda_environment("brms", ["r-brms", "r-cmdstanr", "r-jsonlite", CMDSTAN_SPEC], report) / "bin"
    compiler = next(programs.glob("*-conda-*-c++"))
    own = {"CMDSTAN": str(programs / "cmdstan"), "CXX": str(compiler)}
    # A stock CmdStan precompiles its headers, which conda-forge's turns off. brms is not charged for that.
    environment = _environment(programs) | own | {"MAKEFLAGS": "PRECOMPILED_HEADERS=true"}
    headers = ["make", "--silent", "--eval=headers: ; $(MAKE) $(PRECOMPILED_MODEL_HEADER)", "headers"]
    subprocess.run(headers, cwd=own["CMDSTAN"], env=environment, stdout=sys.stderr, check=True)
    return [programs / "Rscript", script], environment


def _bambi_command() -> tuple[list[str | Path], dict[str, str]]:
    python = conda_environment("python", ["python=3.13"], report) / "bin/python"  # Bambi needs a recent one
    programs = Path(sys.executable).parent
    run: list[str | Path] = [programs / "uv", "run", "--quiet", "--python", python, "--script"]
    return [*run, SCRIPTS / "nutpie_peer.py"], _environment(programs)


def _environment(programs: Path) -> dict[str, str]:
    return os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "OPENBLAS_NUM_THREADS": "1"}


PEERS: dict[str, Callable[[], tuple[list[str | Path], dict[str, str]]]] = {
    "brms": lambda: r_command(SCRIPTS / "brms.R"),
    "bambi": _bambi_command,
}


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


def time_peer(peer: str, case: Case, seeds: Sequence[int]) -> list[Timing]:
    """Nothing, if the peer cannot fit the model."""
    command, environment = PEERS[peer]()
    with job_file(case, seeds) as job:
        errors = job.with_name("errors.txt")
        with (
            errors.open("w") as log,
            start_child(
                [*command, job], env=environment, stdout=subprocess.PIPE, stderr=log, text=True
            ) as child,
            peak_memory(child.pid) as peak,
        ):
            lines = []
            for line in child.stdout or ():
                if line.startswith("{"):
                    # The first fit's peak may be the compiler's.
                    lines.append(Timing(**json.loads(line), megabytes=peak.megabytes))
                    peak.megabytes = 0
            if child.wait():
                report(f"{peer} cannot fit {case.name}: {errors.read_text().strip()[-300:]}")
    return lines
