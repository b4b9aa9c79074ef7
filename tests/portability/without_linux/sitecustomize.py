"""With this directory on PYTHONPATH, every Python process lacks the names that only Linux has.

Libraries keep `fcntl`, /proc and the true `sys.platform`: they have other ways on other systems, and only
these here. bayesd's own modules lose them.
"""

import builtins
import os
import resource
import select
import sys
import types

import psutil

LINUX_ONLY = {
    os: "sched_getaffinity sched_setaffinity pidfd_open memfd_create eventfd sync_file_range fdatasync pipe2 "
    "posix_fadvise posix_fallocate copy_file_range splice getrandom O_PATH O_TMPFILE",
    resource: "prlimit RUSAGE_THREAD",
    select: "epoll",
    psutil.Process: "cpu_affinity cpu_num rlimit ionice io_counters memory_maps",
}
for owner, names in LINUX_ONLY.items():
    for name in names.split():
        if hasattr(owner, name):
            delattr(owner, name)


class OtherSystem(types.ModuleType):
    platform = "darwin"

    def __getattr__(self, name):
        return getattr(sys, name)


def is_ours(namespace):
    return ((namespace or {}).get("__package__") or "").startswith("bayesd")


def guarded_import(name, globals=None, *rest, plain=builtins.__import__, **named):
    if is_ours(globals) and name == "fcntl":
        raise ImportError("There is no fcntl.")
    return OtherSystem("sys") if is_ours(globals) and name == "sys" else plain(name, globals, *rest, **named)


def guard(event, arguments):
    of_linux = (event == "open" and str(arguments[0]).startswith(("/proc/", "/sys/"))) or (
        event == "ctypes.dlsym" and arguments[1] in ("prctl", "syscall")
    )
    if of_linux:
        caller = sys._getframe(1)
        while caller.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names:
            caller = caller.f_back
        if is_ours(caller.f_globals):
            raise (FileNotFoundError if event == "open" else AttributeError)(arguments)


builtins.__import__ = guarded_import
sys.addaudithook(guard)
