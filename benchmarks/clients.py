"""What the clients add to a fit of 3,000 rows, beyond Python's own start or the loading of brms.

Each way uploads a file, and fits the same model with the same seed. The baseline is three requests from this
process. The Python client and the command line are new processes, which show a bar and print the summary.
R is one session, whose brm() returns a checked brmsfit with all the draws.
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path

import httpx

from bayesd_cli.stroop import simulated_csv
from benchmarks.peering import report
from benchmarks.r_package import PACKAGE, r_environment
from benchmarks.sampling import served

FORMULA = "rt ~ condition * age + (condition | subject) + (condition | item)"
ROWS = 3_000
TARGET_FIT_SECONDS = 2
_SCRIPT = """import sys, bayesd_client
file, formula, draws = sys.argv[1:]
print(bayesd_client.Client().fit(file, formula, family="student", draws=int(draws), seed=1).summary())"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--draws", type=int, default=1000, help="enough for a fit of about two seconds")
    arguments = parser.parse_args()
    header, *trials = simulated_csv().splitlines(keepends=True)
    with served() as api, tempfile.TemporaryDirectory() as directory, _r(api, arguments.draws) as by_r:
        ways = _ways(api, arguments.draws) | {"R package": by_r}
        times: dict[str, list[tuple[float, float, float]]] = {name: [] for name in ways}
        for repeat in range(arguments.repeats + 1):
            for position, (name, way) in enumerate(ways.items()):
                # A new name each time, or the client would find the data set and the fit already there.
                (file := Path(directory, f"{repeat}-{position}.csv")).write_text(
                    "".join([header, *islice(cycle(trials), ROWS)])
                )
                new_process = position and way is not by_r
                start = _timed(_run, [sys.executable, "-c", "pass"], {}) if new_process else 0
                times[name].append((_timed(way, file), start, _last_fit_seconds(api)))
    _print({name: runs[1:] for name, runs in times.items()})


def _settings(api: httpx.Client) -> dict[str, str]:
    return {"BAYESD_URL": str(api.base_url), "BAYESD_API_KEY": api.headers["Authorization"].split()[1]}


@contextlib.contextmanager
def _r(api: httpx.Client, draws: int) -> Iterator[Callable[[Path], None]]:
    with tempfile.TemporaryDirectory() as library:
        environment = os.environ | r_environment(report) | _settings(api)
        environment["R_LIBS"] = f"{library}{os.pathsep}{environment['R_LIBS']}"
        subprocess.run(["R", "CMD", "INSTALL", PACKAGE], env=environment, capture_output=True, check=True)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), FORMULA, str(draws)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as session:

            def fit(file: Path) -> None:
                assert session.stdin
                assert session.stdout
                print(file, file=session.stdin, flush=True)
                if session.stdout.readline() != "bayesdfit\n":
                    raise RuntimeError("R did not get its fit from the service.")

            yield fit


def _ways(api: httpx.Client, draws: int) -> dict[str, Callable[[Path], None]]:
    settings = _settings(api)
    options = ["--family", "student", "--draws", str(draws), "--seed", "1"]
    command = Path(sys.executable).with_name("bayesd")

    def requests(file: Path) -> None:
        dataset = api.post("/v1/datasets", content=file.read_bytes()).raise_for_status().json()["id"]
        model, sampler = {"formula": FORMULA, "family": "student"}, {"draws": draws, "seed": 1}
        fit = api.post("/v1/fits", json={"dataset": dataset, "model": model, "sampler": sampler}).json()
        api.get(f"/v1/fits/{fit['id']}/summary.txt").raise_for_status()

    return {
        "HTTP": requests,
        "Python client": lambda file: _run(
            [sys.executable, "-c", _SCRIPT, file, FORMULA, str(draws)], settings
        ),
        "Command line": lambda file: _run([command, "fit", file, FORMULA, *options], settings),
    }


def _run(command: Sequence[str | Path], settings: dict[str, str]) -> None:
    with contextlib.ExitStack() as stack:
        _, terminal = (stack.enter_context(open(end, "wb")) for end in os.openpty())  # noqa: PTH123
        subprocess.run(
            command, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=terminal, check=True
        )


def _timed(function: Callable[..., None], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def _last_fit_seconds(api: httpx.Client) -> float:
    (fit,) = api.get("/v1/fits", params={"limit": 1}).json()["items"]
    created, finished = (datetime.fromisoformat(fit[name]) for name in ("created_at", "finished_at"))
    return (finished - created).total_seconds()


def _print(times: dict[str, list[tuple[float, float, float]]]) -> None:
    """The fit's own time varies by more than a client adds, so each run's is taken out."""
    print(
        f"| Way | In all, s | Python's start, s | The fit, s | Added, ms | Of a {TARGET_FIT_SECONDS} s fit |"
    )
    print("|---|---:|---:|---:|---:|---:|")
    around = {
        name: statistics.median(all_ - start - fit for all_, start, fit in runs)
        for name, runs in times.items()
    }
    for name, runs in times.items():
        medians = " | ".join(f"{statistics.median(column):.2f}" for column in zip(*runs, strict=True))
        added = around[name] - around["HTTP"]
        print(f"| {name} | {medians} | {1000 * added:.0f} | {added / TARGET_FIT_SECONDS:.1%} |")


if __name__ == "__main__":
    main()
