"""Running a command on a user's behalf: with limits, a bare environment, and few files in its reach.

This file is also the script that sets the limits and then becomes the command, so it imports nothing of
bayesd. Setting them between fork and exec would not be safe in a process with threads.
"""

import contextlib
import ctypes
import json
import os
import resource
import shutil
import signal
import struct
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_PROGRAMS = ("bin", "include", "lib", "lib64", "libexec")
_SYSTEM = (
    *(Path(root, name) for root in ("/", "/usr", "/usr/local") for name in _PROGRAMS),
    *map(Path, ("/etc/ld.so.cache", "/dev/urandom", "/sys/devices/system/cpu")),
)

# From <linux/landlock.h>. The system calls have the same numbers on x86-64 and ARM.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIRECTORY, _TRUNCATE = 1, 2, 4, 8, 2**14
# For files, the network and scopes: how many rights Landlock knows, from each version of its ABI on.
# 5 adds devices' ioctls, 9 Unix sockets with a path; 4 TCP, 10 UDP; 6 abstract sockets and signals.
_RIGHTS = ({1: 13, 2: 14, 3: 15, 5: 16, 9: 17}, {4: 2, 10: 4}, {6: 2})
_NO_NEW_PRIVILEGES = 38


@dataclass(frozen=True)
class Confinement:
    directory: Path
    """Where it runs, and the only place where it may write."""
    seconds: int
    """Of CPU time. This and the next two limits hold for each process."""
    megabytes: int
    file_bytes: int
    readable: Sequence[Path] = ()
    """Besides the system's programs and libraries."""
    environment: Mapping[str, str] = field(default_factory=dict)

    def command(self, command: Sequence[str | Path]) -> list[str | Path]:
        """To be started with `options`."""
        limits = [self.seconds, self.megabytes * 2**20, self.file_bytes]
        rules = json.dumps([limits, [str(path) for path in self.readable]])
        return [sys.executable, "-I", "-S", __file__, rules, *command]

    @property
    def options(self) -> dict[str, Any]:
        libraries = {name: os.environ[name] for name in os.environ.keys() & {"LD_LIBRARY_PATH"}}
        own = {"PATH": os.defpath, "TMPDIR": str(self.directory), "LC_ALL": "C"}
        return {"cwd": self.directory, "env": {**libraries, **own, **self.environment}}


def landlock_version() -> int:
    """0 if commands cannot be confined: this is not Linux, it lacks Landlock, or a container hides it."""
    with contextlib.suppress(OSError):
        if sys.platform == "linux":
            return _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    return 0


def set_limit(kind: int, soft: int, hard: int) -> None:
    """Lower one of this process's resource limits."""
    _, ceiling = resource.getrlimit(kind)
    most = hard if ceiling == resource.RLIM_INFINITY else min(hard, ceiling)
    try:
        resource.setrlimit(kind, (min(soft, most), most))
    except ValueError:  # macOS may refuse a limit on memory that is below what a process has merely reserved
        if sys.platform == "linux" or kind != resource.RLIMIT_DATA:
            raise


def _limit(seconds: int, memory: int, file_bytes: int) -> None:
    for kind, soft, hard in (
        (resource.RLIMIT_CPU, seconds, seconds + 2),  # the first sends a signal that names the cause
        (resource.RLIMIT_DATA, memory, memory),
        (resource.RLIMIT_FSIZE, file_bytes, file_bytes),
        (resource.RLIMIT_CORE, 0, 0),
    ):
        set_limit(kind, soft, hard)
    for number in (signal.SIGXFSZ, signal.SIGPIPE):  # Python ignores them, and so would the command
        signal.signal(number, signal.SIG_DFL)


def _call(number: int, *arguments: Any) -> int:
    widened = (ctypes.c_long(each) if isinstance(each, int) else each for each in (number, *arguments))
    if (result := ctypes.CDLL(None, use_errno=True).syscall(*widened)) < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return int(result)


def _shut_in(readable: Sequence[Path], version: int) -> None:
    """Have Landlock deny all other files, sockets and signals to others, as far as its version can."""
    if ctypes.CDLL(None, use_errno=True).prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), "Could not give up new privileges")
    if not version:  # the operator has allowed this
        return
    counts = (
        max((count for since, count in kind.items() if since <= version), default=0) for kind in _RIGHTS
    )
    denied = (ctypes.c_uint64 * 3)(*(2**count - 1 for count in counts))
    everything = denied[0]
    ruleset = _call(_CREATE_RULESET, denied, ctypes.sizeof(denied), 0)
    allowed = dict.fromkeys((*_SYSTEM, *readable), _EXECUTE | _READ_FILE | _READ_DIRECTORY)
    for path, rights in (allowed | dict.fromkeys((Path(), Path(os.devnull)), everything)).items():
        if path.exists():
            if not path.is_dir():
                rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
            rule = struct.pack("=Qi", rights, os.open(path, os.O_PATH))
            _call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    _call(_RESTRICT_SELF, ruleset, 0)


if __name__ == "__main__":
    _limits, _readable = json.loads(sys.argv[1])
    _program = shutil.which(sys.argv[2]) or sys.argv[2]  # execvp would import modules that are then shut out
    if sys.platform == "linux":
        _shut_in([Path(path) for path in _readable], landlock_version())
    _limit(*_limits)
    os.execv(_program, sys.argv[2:])
