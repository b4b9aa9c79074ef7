"""The cores that this process may use, and children that cannot outlive it, even if it is killed."""

import contextlib
import math
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

# A watcher in the child's process group reads a pipe that only the parent can write to, and kills the
# group when it closes. The kernel's parent-death signal would miss grandchildren such as make's
# compilers, and would fire when the starting thread ends.
_WATCHED = 'exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'


def usable_cores(root: Path = Path("/")) -> int:
    """The cores that this process may run on, or a container's CPU quota, rounded up, if that is less."""
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
    return min([cores, *map(math.ceil, _cpu_quotas(root))])


def _cpu_quotas(root: Path) -> Iterator[float]:
    """In cores: those of this process's control group and of the groups above it. Only Linux has any."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in memberships):
        if not controllers:  # version 2
            mount, files = "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            mount, files = "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = Path(group.lstrip("/"))
        for directory in (root / mount / each for each in (own, *own.parents)):
            with contextlib.suppress(OSError):  # a container sees its own group at the top, and no other
                quota, period = " ".join((directory / name).read_text() for name in files).split()
                if quota not in ("max", "-1"):
                    yield int(quota) / int(period)


class Child(subprocess.Popen[Any]):
    """A process, with no standard input, that ends with all of its descendants when the parent does."""

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        watched, held = os.pipe()
        self.lifeline = os.fdopen(held, "wb")
        try:
            shell = ["/bin/sh", "-c", _WATCHED, "sh", *command]
            super().__init__(shell, stdin=watched, process_group=0, **options)
        finally:
            os.close(watched)

    def __exit__(self, *_: object) -> None:
        stop_child(self)


def start_child(command: Sequence[str | Path], **popen_options: Any) -> Child:
    """Start a process. Keep the result, and end it with `stop_child` or by leaving a `with` block."""
    return Child(command, **popen_options)


def stop_child(child: Child, grace: float = 0) -> None:
    """End a child and its descendants, after giving it `grace` seconds to stop by itself."""
    if child.lifeline.closed:
        return
    if grace and child.poll() is None:
        child.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(grace)
    with contextlib.suppress(ProcessLookupError, PermissionError):  # the second is macOS's, for zombies
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
    child.lifeline.close()
    for stream in (child.stdout, child.stderr):
        if stream is not None:
            stream.close()
