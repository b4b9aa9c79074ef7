"""Compiled programs: a cache of bounded size, which is filled on demand or in the background."""

import contextlib
import logging
import os
import queue
import re
import shutil
import threading
from functools import cache
from pathlib import Path

from bayesd.errors import BayesdError
from bayesd.toolchain.cache import Report, make_once
from bayesd.toolchain.cmdstan import (
    CmdStan,
    build_directory,
    compile_main,
    digest,
    program_flags,
    scratch_beside,
)

MOST_CACHED = 200
"""Programs in one directory of the cache, at about 3 MB each."""

_SUFFIX = ".program"
_COMMENT = re.compile(" *//.*")

log = logging.getLogger(__name__)


class Build:
    """One of bayesd's own programs, whose indices need no checks."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._idle = False  # whether it yields the cores to all else

    @property
    def path(self) -> Path:
        """Where the executable is, or will be. Comments and spacing make no other program."""
        return build_directory() / f"{digest(*_COMMENT.sub('', self.source).split())}{_SUFFIX}"

    def is_done(self) -> bool:
        return self.path.exists()

    def executable(self, report: Report, copy_to: Path | None = None) -> Path:
        """Compiled if it is not in the cache. A confined chain runs a copy, as it cannot read the cache."""

        def build() -> None:
            cmdstan = CmdStan.find(report, idle=self._idle)
            report("Compiling a Stan program (once for each kind of model)")
            with scratch_beside(self.path) as scratch:
                self._compile(cmdstan, scratch / "program").rename(self.path)

        make_once(self.path, build, "a Stan program", report)
        with contextlib.suppress(OSError):  # an image's cache may be read-only
            os.utime(self.path)
            trim_cache(self.path.parent, MOST_CACHED)
        return Path(shutil.copy(self.path, copy_to / "program")) if copy_to else self.path

    def begin_in_background(self) -> None:
        """One at a time, and each once in the life of this process, so that a failure is not repeated."""
        if self.path not in _begun:
            _begun.add(self.path)
            self._idle = True
            _background().put(self)

    def _compile(self, cmdstan: CmdStan, target: Path) -> Path:
        main = compile_main(cmdstan)
        target.with_suffix(".stan").write_text(self.source)
        cmdstan.make(target.with_suffix(".o"), main, f"CXXFLAGS_PROGRAM={self._flags(cmdstan)}")
        target.with_suffix(".stan").unlink()  # or make would preprocess it all again, for its headers
        cmdstan.make(target, main)
        return target

    def _flags(self, cmdstan: CmdStan) -> str:
        return program_flags(cmdstan)


_begun: set[Path] = set()


@cache
def _background() -> queue.SimpleQueue[Build]:
    waiting: queue.SimpleQueue[Build] = queue.SimpleQueue()

    def build_in_turn() -> None:
        while True:
            try:
                waiting.get().executable(log.info)
            except BayesdError as error:
                log.error("A program could not be compiled, so its fits stay interpreted: %s", error.detail)
            except Exception:  # the thread must live on for the other programs
                log.exception("A program could not be compiled, so its fits stay interpreted.")

    threading.Thread(target=build_in_turn, daemon=True).start()
    return waiting


def trim_cache(directory: Path, most: int) -> None:
    """Keep the programs that were last used."""
    with contextlib.suppress(FileNotFoundError):  # another worker is at it
        for stale in sorted(directory.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-most]:
            stale.unlink()
            Path(f"{stale}.lock").unlink()
