"""R and brms from conda-forge, for the R package's benchmark and tests. Running this module installs them."""

import os
from pathlib import Path

from bayesd.toolchain.cache import Report
from bayesd.toolchain.conda import conda_environment

PACKAGE = Path(__file__).parents[1] / "clients" / "r"

_NEEDED = (
    "curl emmeans extradistr ggdist jsonlite marginaleffects collapse mice processx splines2 statmod testthat"
)


def r_environment(report: Report) -> dict[str, str]:
    """The variables under which `R` and `Rscript` are these, with nobody's own packages or settings."""
    specs = ["r-base=4.5", "r-brms=2.23", *(f"r-{name}" for name in _NEEDED.split())]
    # conda-forge has built tidybayes only for an older R. It has no compiled code, so it runs on this one.
    prefixes = (
        conda_environment("r", specs, report),
        conda_environment("tidybayes", ["r-tidybayes=3"], report),
    )
    return {
        "PATH": f"{prefixes[0] / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "R_LIBS": os.pathsep.join(str(each / "lib/R/library") for each in prefixes),
        **dict.fromkeys(("R_LIBS_USER", "R_ENVIRON_USER", "R_PROFILE_USER"), os.devnull),
        "LANG": "C.UTF-8",
        "OMP_NUM_THREADS": "1",
    }


if __name__ == "__main__":
    r_environment(print)
