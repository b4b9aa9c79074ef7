"""How a client finds the `bayesd serve` that runs on its own machine."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


def data_directory() -> Path:
    if chosen := os.environ.get("BAYESD_DATA_DIR"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("bayesd")


@contextlib.contextmanager
def announced(data_dir: Path, url: str) -> Iterator[None]:
    """Leave the address in the data directory, under a lock that ends with this process."""
    from filelock import FileLock

    (data_dir / "url").write_text(f"{url}\n")
    (data_dir / "pid").write_text(f"{os.getpid()}\n")  # for R, which cannot test the lock
    with FileLock(data_dir / "url.lock"):
        yield


def announced_url() -> str | None:
    """An address with no lock is stale. Its port may be another program's by now, and must get no key."""
    if not (path := data_directory() / "url").exists():
        return None
    from filelock import FileLock, Timeout

    # Clients look one at a time, or one would take another's hold on the lock for the service's.
    with contextlib.suppress(OSError), FileLock(f"{path}.clients.lock", timeout=10):
        try:
            with FileLock(f"{path}.lock", blocking=False):
                return None
        except Timeout:
            return path.read_text().strip()
    return None


def kept_key() -> str | None:
    """The key that `bayesd serve` made for itself."""
    with contextlib.suppress(OSError):
        return (data_directory() / "key").read_text().strip()
    return None
