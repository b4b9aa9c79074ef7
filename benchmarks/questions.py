"""Seconds to answer each question about a fit, over HTTP, on small fits and a large one.

Run `python -m benchmarks.questions --seeds 1` on a quiet machine. It prints a Markdown table with a column
for each model. `--brms` adds brms's seconds for the commonest questions. `--averages` times
poststratification, and an average effect beside marginaleffects, in their place.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.averages import time_averages
from benchmarks.experiments import LARGE, SIMULATED, Case
from benchmarks.measuring import peak_memory
from benchmarks.peering import SCRIPTS, job_file, r_command, report
from benchmarks.sampling import ended_fit, figure, read_arguments, served, uploaded

USUAL_MODELS = ("smooth", "maximal", "gaussian_100000")
MOST_ROWS_TO_REFIT = 10_000

Body = dict[str, Any] | None

_MEMORY = "MB at the peak, all processes"


def questions(fit: str, other: str, summary: Mapping[str, Any]) -> Iterator[tuple[str, str, Body]]:
    """Each one's name, path and body. A fit remembers its LOO, so those that follow it do not pay for it."""
    own, (hypothesis, effect) = f"/v1/fits/{fit}", subjects_of(summary)
    classes = {row["class"] for row in summary["parameters"]}
    yield "summary", f"{own}/summary", None
    yield "summary of medians, loading the draws", f"{own}/summary?center=median", None
    yield "group effects", f"{own}/group-effects", None
    yield "draws as netCDF", f"{own}/draws", None
    yield "draws as CSV", f"{own}/draws?format=csv", None
    yield "directional hypothesis", f"{own}/hypotheses", {"hypotheses": [hypothesis.replace("=", ">")]}
    yield "point hypothesis", f"{own}/hypotheses", {"hypotheses": [hypothesis]}
    yield "conditional effect", f"{own}/conditional-effects", {"effects": [effect]}
    if "sds" in classes:
        yield "conditional smooths", f"{own}/conditional-smooths", {}
    yield "marginal means", f"{own}/marginal-means", {"variables": [effect]}
    yield "average effect", f"{own}/averages", {"compare": {effect: None}}
    yield "prediction on a grid", f"{own}/predictions", {"grid": {}, "groups": False}
    yield "expected values", f"{own}/predictions", {"kind": "expected"}
    yield "new responses", f"{own}/predictions", {"kind": "predictive"}
    yield "residuals", f"{own}/residuals", {}
    yield "R2", f"{own}/r2", {}
    yield "LOO R2", f"{own}/r2", {"loo": True}
    yield "LOO", f"{own}/loo", None
    yield "WAIC, after LOO", f"{own}/waic", None
    yield "comparison, with one LOO to do", "/v1/comparisons", {"fits": [fit, other]}
    for check in ("density", "statistics", "loo-pit", "sensitivity"):
        yield f"check: {check}", f"{own}/checks/{check}", {}
    yield "a simulated data set", f"{own}/simulations", {"count": 1}
    yield "indices without Bayes factors", f"{own}/indices", {"bayes_factors": False}
    yield "indices", f"{own}/indices", {}
    yield "Bayes factor of two fits", "/v1/bayes-factors", {"fits": [fit, other]}
    for plot in ("half_eye", "trace", "conditional_effects", "check", "pareto_k"):
        yield f"plot: {plot}", f"{own}/plots", {"plot": plot}
    yield "report", f"{own}/report", None
    if summary["rows_used"] <= MOST_ROWS_TO_REFIT:
        yield "3-fold cross-validation", f"{own}/kfold", {"folds": 3}


def subjects_of(summary: Mapping[str, Any]) -> tuple[str, str]:
    """A point hypothesis about the last coefficient, and the column of the first."""
    slopes = [row for row in summary["parameters"] if row["class"] == "b" and row["term"] != "Intercept"]
    return f"{slopes[-1]['name'].removeprefix('b_')} = 0", slopes[0]["term"]


def finished(client: httpx.Client, path: str, body: Body = None) -> httpx.Response:
    response = client.request("GET" if body is None else "POST", path, json=body)
    while response.status_code == httpx.codes.ACCEPTED:
        response = client.get(response.headers.get("Location", response.url))
    if response.is_error:
        raise SystemExit(f"{path}: {response.json()['detail']}")
    return response


def with_proper_priors(case: Case) -> Case:
    """Under flat priors there would be no Bayes factors to time."""
    if "priors" in case.model or "mvbind" in case.model["formula"]:
        return case
    return replace(case, model={**case.model, "priors": [{"prior": "normal(0, 5)", "class": "b"}]})


def time_case(
    client: httpx.Client, case: Case, seeds: Sequence[int], with_brms: bool
) -> dict[str, dict[str, float]]:
    """The case's columns of the table. Each seed makes a fit that has not been asked anything."""
    fitted = partial(ended_fit, client, uploaded(client, case), with_proper_priors(case))
    timings: dict[str, list[float]] = {}
    with peak_memory(os.getpid()) as peak:
        for seed in seeds:
            fit, other = fitted(seed), fitted(seed + len(seeds))
            summary = finished(client, f"/v1/fits/{fit}/summary").json()
            for name, path, body in questions(fit, other, summary):
                started = time.perf_counter()
                finished(client, path, body)
                timings.setdefault(name, []).append(time.perf_counter() - started)
                report(f"{case.name}, {name}: {figure(timings[name][-1])} s")
    title = f"{case.name}, {summary['rows_used']:,} rows"
    columns = {title: {name: median(each) for name, each in timings.items()} | {_MEMORY: peak.megabytes}}
    if with_brms and case.with_peers:
        columns[f"{case.name}, brms"] = time_brms(case, seeds, *subjects_of(summary))
    return columns


def time_brms(case: Case, seeds: Sequence[int], hypothesis: str, effect: str) -> dict[str, float]:
    command, environment = r_command(SCRIPTS / "brms_questions.R")
    with job_file(case, seeds, hypothesis=hypothesis, effect=effect) as job:
        done = subprocess.run([*command, job], env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"brms failed on {case.name}: {done.stderr.strip()[-300:]}")
    return dict(json.loads(done.stdout.splitlines()[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brms", action="store_true")
    parser.add_argument("--averages", action="store_true")
    parser.add_argument("--rscript", type=Path, help="for --averages: one that has marginaleffects")
    arguments, cases, seeds = read_arguments(parser)
    if arguments.averages:
        with served() as client:
            time_averages(client, finished, arguments.rscript)
        return
    if not arguments.names and not arguments.cases:
        cases = [case for case in (*SIMULATED, *LARGE) if case.name in USUAL_MODELS]
    columns: dict[str, dict[str, float]] = {}
    with served() as client:
        for case in cases:
            columns |= time_case(client, case, seeds, arguments.brms)
    print(f"| Question, in seconds | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        cells = (figure(column[name]) if name in column else "" for column in columns.values())
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
