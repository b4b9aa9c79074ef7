"""Compiling a user's program: confined, and with Stan's and Eigen's range checks on."""

import subprocess
from pathlib import Path

from bayesd.errors import LimitError
from bayesd.toolchain.builds import Build
from bayesd.toolchain.cmdstan import CmdStan, build_directory, compile_main, cpu_flag, digest
from bayesd.toolchain.confinement import Confinement
from bayesd.toolchain.processes import start_child
from bayesd.user_programs.source import translate

_SECONDS, _MEGABYTES, _FILE_BYTES = 900, 6144, 2**29


class UsersBuild(Build):
    def __init__(self, owner: str, source: str) -> None:
        super().__init__(source)
        self._owner = owner

    @property
    def path(self) -> Path:
        """Owners share nothing, so that a quick start tells nobody what another has run."""
        return (
            build_directory() / "users" / f"{digest(self._owner)}{digest(self.source, *_options())}.program"
        )

    def _compile(self, cmdstan: CmdStan, target: Path) -> Path:
        target.with_suffix(".hpp").write_bytes(translate(cmdstan, self.source)[0])
        # CmdStan's samplers index nothing of the program's, so the ones that are built already will do.
        main = compile_main(cmdstan)
        tools = {name: value for name, value in cmdstan.environment.items() if name in ("PATH", "CXX")}
        readable = [*cmdstan.directories, main, main.with_suffix(".cpp")]
        confinement = Confinement(target.parent, _SECONDS, _MEGABYTES, _FILE_BYTES, readable, tools)
        make = [*cmdstan.make_command(main), *_options(), "--silent", target.with_suffix(".o"), target]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
        with start_child(confinement.command(make), **confinement.options, **output) as child:
            printed, _ = child.communicate()
        if child.returncode:
            printed = printed.replace(f"{target.parent}/", "")
            cause = next((line for line in printed.splitlines() if "error" in line.lower()), printed[-500:])
            raise LimitError(
                "compile_failed",
                f"The C++ compiler could not build the program: {cause[:500]}",
                hint=f"It may take {_SECONDS // 60} minutes and {_MEGABYTES // 1024} GB. Try a smaller one.",
            )
        return target


def _options() -> tuple[str, ...]:
    """In place of those of bayesd's own programs, which never index outside an array."""
    return "STAN_NO_RANGE_CHECKS=", f"CXXFLAGS_OPTIM={cpu_flag()} -fno-math-errno"
