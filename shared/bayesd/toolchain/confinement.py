"""Running a command on a user's behalf: with limits, a bare environment, and few files in its reach.

This file is also the script that sets the limits and then becomes the command, so it imports nothing of
bayesd. Setting them between fork and exec would not be safe in a process with threads.
"""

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
_BIND_AND_CONNECT_TCP = _ABSTRACT_SOCKETS_AND_SIGNALS = 3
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


def _limit(seconds: int, memory: int, file_bytes: int) -> None:
    for kind, soft, hard in (
        (resource.RLIMIT_CPU, seconds, seconds + 2),  # the first sends a signal that names the cause
        (resource.RLIMIT_DATA, memory, memory),
        (resource.RLIMIT_FSIZE, file_bytes, file_bytes),
        (resource.RLIMIT_CORE, 0, 0),
    ):
        _, ceiling = resource.getrlimit(kind)
        most = hard if ceiling == resource.RLIM_INFINITY else min(hard, ceiling)
        resource.setrlimit(kind, (min(soft, most), most))
    for number in (signal.SIGXFSZ, signal.SIGPIPE):  # Python ignores them, and so would the command
        signal.signal(number, signal.SIG_DFL)


def _shut_in(readable: Sequence[Path]) -> None:
    """Have Landlock deny all other files, TCP and signals to others, as far as the kernel's version can."""
    libc = ctypes.CDLL(None, use_errno=True)

    def call(number: int, *arguments: Any) -> int:
        widened = (ctypes.c_long(each) if isinstance(each, int) else each for each in (number, *arguments))
        if (result := libc.syscall(*widened)) < 0:
            raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
        return int(result)

    if libc.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), "Could not give up new privileges")
    try:
        version = call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:  # the kernel has no Landlock, or a container hides it
        return
    everything = 2 ** {1: 13, 2: 14}.get(version, 15) - 1
    denied = (ctypes.c_uint64 * 3)(
        everything, _BIND_AND_CONNECT_TCP * (version >= 4), _ABSTRACT_SOCKETS_AND_SIGNALS * (version >= 6)
    )
    ruleset = call(_CREATE_RULESET, denied, ctypes.sizeof(denied), 0)
    allowed = dict.fromkeys((*_SYSTEM, *readable), _EXECUTE | _READ_FILE | _READ_DIRECTORY)
    for path, rights in (allowed | dict.fromkeys((Path(), Path(os.devnull)), everything)).items():
        if path.exists():
            if not path.is_dir():
                rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
            rule = struct.pack("=Qi", rights, os.open(path, os.O_PATH))
            call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    call(_RESTRICT_SELF, ruleset, 0)


if __name__ == "__main__":
    _limits, _readable = json.loads(sys.argv[1])
    _program = shutil.which(sys.argv[2]) or sys.argv[2]  # execvp would import modules that are then shut out
    _shut_in([Path(path) for path in _readable])
    _limit(*_limits)
    os.execv(_program, sys.argv[2:])
