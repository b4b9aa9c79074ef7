"""Poststratification of simulated cells, and an average effect beside marginaleffects's.

Run `python -m benchmarks.questions --averages`. Each is the first question about its fit.
"""

import itertools
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import pandas as pd
import psutil
from scipy.special import expit

from bayesd.toolchain.conda import conda_environment
from benchmarks.experiments import Case
from benchmarks.measuring import peak_memory, resident_megabytes
from benchmarks.peering import SCRIPTS, job_file, report
from benchmarks.sampling import ended_fit, figure, uploaded

Ask = Callable[..., httpx.Response]
Row = tuple[str, float, float, float]

_FACTORS = {"state": 50, "eth": 4, "male": 2, "age": 6, "educ": 5}
_SURVEY = "y ~ male + (1 | state) + (1 | eth) + (1 | age) + (1 | educ) + (1 | educ:age) + (1 | educ:eth)"
_VERBAGG = "r2 ~ Anger + Gender + btype + situ + mode + (1 | id) + (1 | item)"
_WRITE_VERBAGG = "write.csv(lme4::VerbAgg, row.names = FALSE)"


def time_averages(client: httpx.Client, ask: Ask, rscript: Path | None) -> None:
    """`rscript` has brms, marginaleffects and lme4, whose data set VerbAgg is. By default it is installed."""
    packages = ["r-brms", "r-marginaleffects", "r-collapse", "r-lme4", "r-jsonlite"]
    rscript = rscript or conda_environment("marginaleffects", packages, report) / "bin/Rscript"
    print("| Average, over 4,000 draws | Seconds | CPU seconds | MB added |\n|---|--:|--:|--:|")
    for name, *numbers in itertools.chain(_poststratification(client, ask), _effect(client, ask, rscript)):
        print(f"| {name} | {' | '.join(map(figure, numbers))} |", flush=True)


def _poststratification(client: httpx.Client, ask: Ask) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(itertools.product(*map(range, _FACTORS.values())), columns=list(_FACTORS))
    cells["n"] = rng.lognormal(7, 1, len(cells)).round()
    survey = cells.sample(5000, weights="n", replace=True, random_state=0)
    chance = expit(sum(rng.normal(0, 0.4, count)[survey[name]] for name, count in _FACTORS.items()))
    survey["y"] = rng.binomial(1, chance)
    case = Case("survey", {"formula": _SURVEY, "family": "bernoulli"}, survey.to_csv(index=False).encode)
    census = uploaded(client, Case("census", {}, cells.to_csv(index=False).encode))
    fit = ended_fit(client, uploaded(client, case), case, 1)
    body = {"dataset": census, "by": ["state"], "weights": "n"}
    yield _timed(f"{len(cells):,} simulated cells by state", client, ask, fit, body)[0]


def _effect(client: httpx.Client, ask: Ask, rscript: Path) -> Iterator[Row]:
    data = subprocess.check_output([rscript, "-e", _WRITE_VERBAGG])
    case = Case("VerbAgg", {"formula": _VERBAGG, "family": "bernoulli"}, lambda: data)
    fit = ended_fit(client, uploaded(client, case), case, 1)
    row, found = _timed("effect of mode in VerbAgg", client, ask, fit, {"compare": {"mode": None}})
    yield row
    with tempfile.NamedTemporaryFile(suffix=".csv") as draws:
        Path(draws.name).write_bytes(ask(client, f"/v1/fits/{fit}/draws?format=csv").content)
        with job_file(case, [], draws=draws.name, column="mode") as job, peak_memory(os.getpid()) as peak:
            before = resident_megabytes(psutil.Process())
            printed = subprocess.check_output([rscript, SCRIPTS / "marginaleffects.R", job], text=True)
    peer = json.loads(printed.splitlines()[-1])
    yield "the same in marginaleffects", peer["seconds"], peer["cpu_seconds"], peak.megabytes - before
    report(f"The two estimates differ by {abs(peer['estimate'] - found['results'][0]['estimate']):.1g}.")


def _timed(name: str, client: httpx.Client, ask: Ask, fit: str, body: dict[str, Any]) -> tuple[Row, Any]:
    """Processor time and memory are of all the service's processes."""
    before, used = resident_megabytes(psutil.Process()), _cpu_seconds()
    with peak_memory(os.getpid()) as peak:
        started = time.perf_counter()
        found = ask(client, f"/v1/fits/{fit}/averages", body).json()
        seconds = time.perf_counter() - started
    return (name, seconds, _cpu_seconds() - used, peak.megabytes - before), found


def _cpu_seconds() -> float:
    root = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (root, *root.children(recursive=True)))
