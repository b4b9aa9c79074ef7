"""Compiling a user's program, with Stan's and Eigen's range checks on, into a cache of bounded size."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from bayesd.errors import LimitError
from bayesd.stan.source import Translation
from bayesd.toolchain.cache import make_once
from bayesd.toolchain.cmdstan import (
    CmdStan,
    build_directory,
    compile_main,
    cpu_flag,
    digest,
    make_command,
    scratch_beside,
)
from bayesd.toolchain.confinement import Confinement
from bayesd.toolchain.processes import start_child

MOST_CACHED = 200
"""Programs on one machine, at about 3 MB each."""

_SECONDS, _MEGABYTES, _FILE_BYTES = 900, 6144, 2**29
_SUFFIX = ".program"


def cached_path(owner: str, source: str) -> Path:
    """Owners share nothing, so that a quick start tells nobody what another has run."""
    key = digest(owner) + digest(source, *_options())
    return build_directory() / "users" / f"{key}{_SUFFIX}"


def compile_to(
    copy: Path, cmdstan: CmdStan, owner: str, program: Translation, on_compiling: Callable[[], None]
) -> None:
    """A fit runs a `copy` of its own, because the cache may drop a program at any time."""
    cached = cached_path(owner, program.source)

    def build() -> None:
        on_compiling()
        with scratch_beside(cached) as scratch:
            _build(cmdstan, scratch, program.cpp).rename(cached)

    make_once(cached, build, "the program", lambda _: on_compiling())
    os.utime(cached)
    shutil.copy(cached, copy)
    trim_cache(cached.parent, MOST_CACHED)


def trim_cache(directory: Path, most: int) -> None:
    """Keep the programs that were last used."""
    with contextlib.suppress(FileNotFoundError):  # another worker is at it
        for stale in sorted(directory.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-most]:
            stale.unlink()
            Path(f"{stale}.lock").unlink()


def _options() -> tuple[str, ...]:
    """In place of those of the built-in programs, which never index outside an array."""
    return "STAN_NO_RANGE_CHECKS=", f"CXXFLAGS_OPTIM={cpu_flag()} -fno-math-errno"


def _build(cmdstan: CmdStan, scratch: Path, cpp: bytes) -> Path:
    main, target = compile_main(cmdstan), scratch / "program"
    target.with_suffix(".hpp").write_bytes(cpp)
    tools = {name: value for name, value in cmdstan.environment.items() if name in ("PATH", "CXX")}
    readable = [cmdstan.home, cmdstan.prefix, main]
    confinement = Confinement(scratch, _SECONDS, _MEGABYTES, _FILE_BYTES, readable, tools)
    # CmdStan's samplers index nothing of the program's, so the ones that are built already will do.
    make = [*make_command(main.parent), *_options(), f"CMDSTAN_MAIN_O={main}", f"--directory={cmdstan.home}"]
    command = confinement.command([*make, "--silent", target.with_suffix(".o"), target])
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    with start_child(command, **confinement.options, **output) as child:
        printed, _ = child.communicate()
    if child.returncode:
        cause = next((line for line in printed.splitlines() if "error" in line.lower()), printed[-500:])
        raise LimitError(
            "compile_failed",
            f"The C++ compiler could not build the program: {cause.replace(f'{scratch}/', '')[:500]}",
            hint=f"It may take {_SECONDS // 60} minutes and {_MEGABYTES // 1024} GB. Try a smaller program.",
        )
    return target
