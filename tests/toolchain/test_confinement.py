"""Kernels with a newer Landlock, or with none. tests/user_programs/test_guards.py has the files and TCP."""

import socket
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from bayesd.platform import fits, programs
from bayesd.platform.refusals import ForbiddenError
from bayesd.toolchain.confinement import Confinement, landlock_version
from bayesd_worker.fitting import fit_model
from tests.serving import own_settings


@pytest.mark.parametrize(("family", "since"), [(socket.AF_UNIX, 9), (socket.AF_INET, 10)])
def test_other_sockets_are_out_of_reach_where_the_kernel_allows(tmp_path_factory, family, since):
    own, other = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("other")
    confinement = Confinement(own, 10, 500, 1000, readable=[Path(sys.base_prefix), Path(sys.prefix)])
    with socket.socket(family, socket.SOCK_DGRAM) as server:
        server.bind(str(other / "socket") if family == socket.AF_UNIX else ("127.0.0.1", 0))
        send = f"socket({family}, SOCK_DGRAM).sendto(b'x', {server.getsockname()!r})"
        command = [sys.executable, "-S", "-c", f"from socket import *; {send}"]
        subprocess.run(command, check=True)
        confined = subprocess.run(confinement.command(command), **confinement.options, capture_output=True)
    assert landlock_version() > 0
    assert (b"PermissionError" in confined.stderr) == (landlock_version() >= since)


WITHOUT_LANDLOCK = """
import ctypes, struct, subprocess, sys
from pathlib import Path

from bayesd.errors import BayesdError
from bayesd.platform.programs import require_confinement
from bayesd.platform.settings import Settings
from bayesd.toolchain.confinement import Confinement

# A seccomp filter answers Landlock's first call with ENOSYS, as a kernel without it does.
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 | 38), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
program, libc = struct.pack("HP", len(steps), ctypes.addressof(code)), ctypes.CDLL(None)
assert libc.prctl(38, *map(ctypes.c_ulong, (1, 0, 0, 0))) == libc.prctl(22, ctypes.c_ulong(2), program) == 0

try:
    require_confinement(Settings(stan_unconfined=False))
except BayesdError as error:
    print(error.code, flush=True)
require_confinement(Settings(stan_unconfined=True))
confinement = Confinement(Path.cwd(), seconds=7, megabytes=200, file_bytes=1000)
subprocess.run(confinement.command(["sh", "-c", "ulimit -t"]), **confinement.options)
"""


def test_without_landlock_programs_are_refused_unless_allowed_and_then_keep_their_limits(tmp_path):
    said = subprocess.check_output([sys.executable, "-c", WITHOUT_LANDLOCK], cwd=tmp_path, text=True)
    assert said.split() == ["stan_unconfined", "7"]


def test_a_worker_without_landlock_refuses_what_the_api_accepted(monkeypatch):
    monkeypatch.setattr(programs, "landlock_version", lambda: 0)
    monkeypatch.setattr(fits, "is_of_program", lambda _: True)
    with pytest.raises(ForbiddenError, match="cannot confine"):
        fit_model(Mock(**{"services.settings": own_settings()}))
