"""Compiling Stan programs with CmdStan, into the per-user cache."""

import contextlib
import functools
import hashlib
import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bayesd.errors import SetupError
from bayesd.toolchain.cache import Report, cache_directory, make_once
from bayesd.toolchain.conda import conda_environment, is_installed
from bayesd.toolchain.processes import start_child

CMDSTAN_SPEC = "cmdstan=2.39"
_X86_64_V3 = {"avx2", "bmi2", "f16c", "fma", "movbe"}


@dataclass(frozen=True)
class Program:
    name: str
    source: str

    @property
    def executable(self) -> Path:
        """Where the compiled program is, or will be."""
        return build_directory() / f"{self.name}-{digest(self.source)}"


def compile_program(program: Program, report: Report) -> Path:
    """The program's executable, compiled if it is not in the cache."""

    def build() -> None:
        cmdstan = CmdStan.find(report)
        report(f"Compiling the {program.name} sampler (first use only, a few minutes)")
        with scratch_beside(program.executable) as scratch, ThreadPoolExecutor(1) as beside:
            target = scratch / program.name
            target.with_suffix(".stan").write_text(program.source)
            main = beside.submit(compile_main, cmdstan)
            if len(os.sched_getaffinity(0)) == 1:
                main.result()
            cmdstan.make(target.with_suffix(".o"), build_directory())
            main.result()
            target.with_suffix(".stan").unlink()  # or make would preprocess it all again, for its headers
            cmdstan.make(target, build_directory())
            target.rename(program.executable)

    make_once(program.executable, build, f"the {program.name} sampler", report)
    return program.executable


@dataclass(frozen=True)
class CmdStan:
    home: Path
    environment: dict[str, str]
    prefix: Path
    """Holds its compiler and libraries."""

    @staticmethod
    def is_at_hand() -> bool:
        """Whether `find` has nothing to install."""
        return bool(os.environ.get("CMDSTAN")) or is_installed("cmdstan", [CMDSTAN_SPEC])

    @classmethod
    def find(cls, report: Report) -> "CmdStan":
        # Flags from the user's shell would change the programs without changing their key in the cache.
        environment = {name: value for name, value in os.environ.items() if not name.endswith("FLAGS")}
        if own := os.environ.get("CMDSTAN"):
            if not Path(own, "bin", "stanc").exists():
                raise SetupError(
                    "cmdstan_missing",
                    f"CMDSTAN is set to {own}, which holds no built CmdStan.",
                    hint="Run `make build` there, or unset CMDSTAN to let bayesd install its own.",
                )
            compiler = shutil.which(environment.get("CXX", "g++")) or "/usr/bin/g++"
            return cls(Path(own), environment, Path(compiler).resolve().parent.parent)
        programs = conda_environment("cmdstan", [CMDSTAN_SPEC], report) / "bin"
        environment["PATH"] = f"{programs}{os.pathsep}{environment.get('PATH', os.defpath)}"
        environment["CXX"] = str(next(programs.glob("*-conda-*-c++")))
        return cls(programs / "cmdstan", environment, programs.parent)

    def make(self, target: Path, main_directory: Path) -> None:
        command = make_command(main_directory)
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with start_child([*command, target], cwd=self.home, env=self.environment, **output) as make:
            printed, _ = make.communicate()
        if make.returncode:
            raise SetupError(
                "compile_failed",
                f"CmdStan could not build {target.name}:\n{printed[-3000:]}",
                hint="Compiling needs 5 GB of memory, and a cache directory with no space in its path.",
            )


def make_command(main_directory: Path) -> list[str]:
    # A main.cpp of our own keeps every output out of CmdStan's directory, which may be shared.
    return ["make", *_make_options(), f"CMDSTAN_MAIN={main_directory / 'main.cpp'}"]


def compile_main(cmdstan: CmdStan) -> Path:
    """CmdStan's samplers, built once for all programs: they must agree with them on vector alignment."""
    main = build_directory() / "main_nochecks.o"

    def build() -> None:
        with scratch_beside(main) as scratch:
            source = Path(shutil.copy(cmdstan.home / "src/cmdstan/main.cpp", scratch))
            cmdstan.make(source.with_name(main.name), source.parent)
            source.rename(main.with_name(source.name))
            source.with_name(main.name).rename(main)

    make_once(main, build, "CmdStan's samplers", lambda _: None)
    return main


@functools.cache
def _make_options() -> tuple[str, ...]:
    return (
        "STANCFLAGS=--O1",
        "STAN_NO_RANGE_CHECKS=true",
        "PRECOMPILED_HEADERS=false",  # 1 GB, and slower to build than the few programs that would share it
        "O=2",
        f"CXXFLAGS_OPTIM={cpu_flag()} -DNDEBUG -fno-math-errno",
    )


def cpu_flag() -> str:
    """A level that many machines share, so that a cache can be shared and a seed gives the same draws."""
    if level := os.environ.get("BAYESD_CPU_LEVEL"):
        return f"-march={level}"
    if platform.machine() == "x86_64" and set(Path("/proc/cpuinfo").read_text().split()) >= _X86_64_V3:
        return "-march=x86-64-v3"
    return ""


def build_directory() -> Path:
    toolchain = os.environ.get("CMDSTAN") or CMDSTAN_SPEC
    return cache_directory() / "programs" / digest(toolchain, platform.machine(), *_make_options())


@contextlib.contextmanager
def scratch_beside(entry: Path) -> Iterator[Path]:
    """For the holder of an entry's lock. It is beside the entry, so that a file can be renamed into place."""
    directory = entry.with_name(f"building-{entry.stem}")
    shutil.rmtree(directory, ignore_errors=True)  # left by a build that was killed
    directory.mkdir()
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:12]
