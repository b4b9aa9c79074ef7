"""Programs from conda-forge, installed on first use with no conda on the machine."""

import asyncio
import hashlib
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bayesd.errors import SetupError
from bayesd.toolchain.cache import Report, cache_directory, make_once


def conda_environment(name: str, specs: Sequence[str], report: Report) -> Path:
    """The prefix of an environment that holds `specs`, installed if this is its first use."""
    complete = _mark_of_completion(name, specs)
    prefix = complete.with_suffix("")

    def install() -> None:
        report(f"Installing {', '.join(specs)} from conda-forge (first use only)")
        shutil.rmtree(prefix, ignore_errors=True)
        with ThreadPoolExecutor(1) as own_thread:  # the caller may be inside an event loop
            own_thread.submit(asyncio.run, _install(specs, prefix)).result()
        complete.touch()

    make_once(complete, install, name, report)
    return prefix


def _mark_of_completion(name: str, specs: Sequence[str]) -> Path:
    """Packages write their prefix into their files, so it cannot be built elsewhere and renamed."""
    key = hashlib.sha256(" ".join(specs).encode()).hexdigest()[:8]
    return cache_directory() / "environments" / f"{name}-{key}.complete"


async def _install(specs: Sequence[str], prefix: Path) -> None:
    import rattler  # slow to import, and needed only on first use

    downloads = cache_directory() / "downloads"
    try:
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise SetupError(
            "install_failed",
            f"Could not install {', '.join(specs)} from conda-forge: {error}",
            hint="Check the network connection and the free disk space, then run the command again.",
        ) from error
