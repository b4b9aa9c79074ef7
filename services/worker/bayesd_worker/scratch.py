"""A worker's own scratch directory. Those of dead workers are removed when the next one starts."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock


@contextlib.contextmanager
def own_scratch(root: Path) -> Iterator[Path]:
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.ExitStack() as held:
        with FileLock(f"{root}.lock"):
            for other in root.glob("worker-*"):
                with contextlib.suppress(OSError), FileLock(other / "lock", blocking=False):
                    shutil.rmtree(other)
            own = Path(tempfile.mkdtemp(prefix="worker-", dir=root))
            held.enter_context(FileLock(own / "lock"))
        held.callback(shutil.rmtree, own, ignore_errors=True)
        yield own
