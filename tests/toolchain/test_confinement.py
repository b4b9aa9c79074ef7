"""What each version of Landlock adds. tests/stan/test_guards.py has the files and TCP."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from bayesd.toolchain.confinement import Confinement, landlock_version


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
