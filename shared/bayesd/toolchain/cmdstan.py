"""CmdStan: finding or installing it, and running its makefiles so that all output goes to the cache."""

import contextlib
import functools
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bayesd.errors import SetupError
from bayesd.toolchain.cache import Report, cache_directory, make_once
from bayesd.toolchain.conda import conda_environment
from bayesd.toolchain.processes import start_child

CMDSTAN_SPEC = "cmdstan=2.39"
# On Linux CmdStan comes with g++, whose precompiled headers take 1 GB. Clang's take a quarter of that.
_PACKAGES = (CMDSTAN_SPEC, "clangxx=21") if sys.platform == "linux" else (CMDSTAN_SPEC,)
_HEADER = Path(__file__).with_name("one_density.hpp")
# make would take any other variable, such as STAN_THREADS, as a setting that the cache's key lacks.
_INHERITED = ("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "CXX", "SDKROOT", "DEVELOPER_DIR")


@dataclass(frozen=True)
class CmdStan:
    home: Path
    environment: dict[str, str]
    prefix: Path
    """Holds its compiler and libraries."""
    idle: bool = False
    """Whether its compiler gets only the time that nothing else wants."""

    @classmethod
    def find(cls, report: Report, *, idle: bool = False) -> "CmdStan":
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        if own := os.environ.get("CMDSTAN"):
            if not Path(own, "bin", "stanc").exists():
                raise SetupError(
                    "cmdstan_missing",
                    f"CMDSTAN is set to {own}, which holds no built CmdStan.",
                    hint="Run `make build` there, or unset CMDSTAN to let bayesd install its own.",
                )
            compiler = shutil.which(environment.get("CXX", "g++")) or "/usr/bin/g++"
            return cls(Path(own), environment, Path(compiler).resolve().parent.parent, idle)
        programs = conda_environment("cmdstan", _PACKAGES, report) / "bin"
        environment["PATH"] = f"{programs}{os.pathsep}{environment.get('PATH', os.defpath)}"
        environment["CXX"] = str(next(programs.glob("*-clang++")))
        return cls(programs / "cmdstan", environment, programs.parent, idle)

    @property
    def directories(self) -> list[Path]:
        return [self.home, self.prefix]

    def make_command(self, main: Path) -> list[str | Path]:
        """`main` is CmdStan's samplers as an object file, with their source beside it."""
        own = [
            f"CMDSTAN_MAIN={main.with_suffix('.cpp')}",
            f"CMDSTAN_MAIN_O={main}",
            f"--directory={self.home}",
        ]
        return [*("nice", "-n", "19") * self.idle, "make", *_make_options(), *own]

    def make(self, target: Path, main: Path, *options: str) -> None:
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with start_child(
            [*self.make_command(main), *options, target], env=self.environment, **output
        ) as make:
            printed, _ = make.communicate()
        if make.returncode:
            raise SetupError(
                "compile_failed",
                f"CmdStan could not build {target.name}:\n{printed[-3000:]}",
                hint="Compiling needs 3 GB of memory, and a cache directory with no space in its path.",
            )


def compile_main(cmdstan: CmdStan) -> Path:
    """CmdStan's samplers, built once for all programs: they must agree with them on vector alignment."""
    main = build_directory() / "main.o"

    def build() -> None:
        with scratch_beside(main) as scratch:
            source = Path(shutil.copy(cmdstan.home / "src/cmdstan/main.cpp", scratch))
            cmdstan.make(built := source.with_suffix(".o"), built)
            source.rename(main.with_suffix(".cpp"))
            built.rename(main)

    make_once(main, build, "CmdStan's samplers", lambda _: None)
    return main


def program_flags(cmdstan: CmdStan) -> str:
    """Those that put `one_density.hpp` first. For bayesd's own CmdStan it is precompiled, with Stan."""
    if os.environ.get("CMDSTAN"):
        return f"-include {shlex.quote(str(_HEADER))}"
    # It holds only for the very compiler and headers that it was made from, so it lies among them.
    header = cmdstan.prefix / f"{digest(_HEADER.read_text(), *_make_options())}.hpp"
    precompiled = header.with_suffix(".pch")

    def build() -> None:
        shutil.copy(_HEADER, header)
        flags = "-x c++-header -fpch-instantiate-templates -Xclang -fno-pch-timestamp"
        rule = f"--eval={precompiled}: ; $(COMPILE.cpp) {flags} {header} -o $@"  # Clang writes it in one step
        cmdstan.make(precompiled, build_directory() / "main.o", rule)

    make_once(precompiled, build, "Stan's headers", lambda _: None)
    # Eigen has vectorised the long loops. Clang would slow down the short ones, as over a level's effects.
    return f"-include-pch {precompiled} -fno-vectorize -fno-unroll-loops"


@functools.cache
def _make_options() -> tuple[str, ...]:
    return (
        "STANCFLAGS=--O1",
        "STAN_NO_RANGE_CHECKS=true",
        "PRECOMPILED_HEADERS=false",  # CmdStan's own are written with no lock
        "O=2",
        f"CXXFLAGS_OPTIM={cpu_flag()} -DNDEBUG -fno-math-errno",
    )


def cpu_flag() -> str:
    """A level that many machines share, so that a cache can be shared and a seed gives the same draws."""
    if level := os.environ.get("BAYESD_CPU_LEVEL"):
        return f"-march={level}"
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    found = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    return "-march=x86-64-v3" if "X86_V3" in found or found >= {"AVX2", "FMA3", "F16C"} else ""


def build_directory() -> Path:
    toolchain = os.environ.get("CMDSTAN") or " ".join(_PACKAGES)
    key = digest(toolchain, platform.machine(), _HEADER.read_text(), *_make_options())
    return cache_directory() / "programs" / key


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
