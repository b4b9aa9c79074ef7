"""Effective draws a second, from request to summary: bayesd over HTTP, beside brms and Bambi.

Run `python -m benchmarks.sampling` on a quiet machine. It prints a Markdown table, a row at a time.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, get_args

import httpx

from bayesd.sampling.settings import EngineName
from bayesd.schemas.jobs import JobStatus
from bayesd_cli.embedded import embedded_service
from benchmarks.experiments import LARGE, SIMULATED, Case, cases_in
from benchmarks.measuring import peak_memory
from benchmarks.peering import PEERS, Timing, report, time_peer

ENGINES = get_args(EngineName)
MANY_ROWS = 1000
FAILED_ESS = 20  # the chains of a peer with less have not mixed, so its rate would only flatter the mean


def ended_fit(client: httpx.Client, dataset: str, case: Case, seed: int, engine: str | None = None) -> str:
    request = {"dataset": dataset, "model": case.uploaded_model, "sampler": {"seed": seed, "engine": engine}}
    return ended(client, request, case.name)


def ended(client: httpx.Client, request: Mapping[str, Any], name: str) -> str:
    response = client.post("/v1/fits", json=request)
    while response.is_success and not JobStatus(response.json()["status"]).final:
        response = client.get(f"/v1/fits/{response.json()['id']}")
    if response.is_error:
        raise SystemExit(f"{name}: {response.json()['detail']}")
    return str(response.json()["id"])


def uploaded(client: httpx.Client, case: Case) -> str:
    for name, stored in case.uploaded_model["data2"].items():
        named = {"filename": "matrix.csv", "name": stored}
        client.post("/v1/datasets", content=case.matrices[name](), params=named).raise_for_status()
    response = client.post("/v1/datasets", content=case.csv(), params={"filename": "data.csv"})
    return str(response.raise_for_status().json()["id"])


def time_bayesd(
    client: httpx.Client, dataset: str, case: Case, seed: int, engine: str
) -> tuple[Timing, bool, float]:
    """The timing; whether the fit is multilevel with many rows; and the seconds spent outside the chains."""
    with peak_memory(os.getpid()) as peak:
        started = time.perf_counter()
        response = client.get(f"/v1/fits/{ended_fit(client, dataset, case, seed, engine)}/summary")
        seconds = time.perf_counter() - started
    summary = response.json()
    if response.is_error:
        raise SystemExit(f"{case.name}: {summary['detail']}")
    if not summary["diagnostics"]["ok"]:
        report(f"{case.name} did not converge with seed {seed}: {summary['diagnostics']['problems']}")
    bulk, tail = (
        min(row[kind] for row in summary["parameters"] if row[kind]) for kind in ("ess_bulk", "ess_tail")
    )
    timing = Timing(seconds, bulk, tail, summary["diagnostics"]["divergences"], megabytes=peak.megabytes)
    in_chains = sum(attempt["seconds"] for attempt in summary["attempts"])
    return timing, bool(summary["groups"]) and summary["rows_used"] >= MANY_ROWS, seconds - in_chains


def rate(timings: Sequence[Timing], *, with_compile: bool = False) -> float:
    return median(each.ess_bulk / (each.seconds + with_compile * each.compile_seconds) for each in timings)


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def row(name: str, tool: str, timings: Sequence[Timing], own_rate: float, added: str = "") -> str:
    def middle(of: Callable[[Timing], float]) -> str:
        return figure(median(map(of, timings)))

    ratios = [figure(own_rate / rate(timings, with_compile=each)) for each in (False, True)]
    cells = [
        name,
        tool,
        middle(lambda each: each.seconds),
        added,
        figure(rate(timings)),
        middle(lambda each: each.ess_tail / each.seconds),
        str(sum(each.divergences for each in timings)),
        middle(lambda each: each.megabytes),
        *(["", ""] if tool in ENGINES else ratios),
    ]
    return f"| {' | '.join(cells)} |"


def run(
    client: httpx.Client,
    cases: Sequence[Case],
    engines: Sequence[str],
    peers: Sequence[str],
    seeds: Sequence[int],
) -> None:
    """The leads are those of the first engine."""
    print(
        "| Model | Tool | Seconds | Outside the chains | Bulk ESS/s | Tail ESS/s | Divergences | MB "
        "| bayesd's lead | With its compile |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    )
    leads: dict[str, list[float]] = {peer: [] for peer in peers}
    for case in cases:
        dataset = uploaded(client, case)
        if "cmdstan" in engines:  # so that its compile is not timed
            brief = {"chains": 1, "draws": 1, "warmup": 20, "max_treedepth": 1, "engine": "cmdstan"}
            ended(client, {"dataset": dataset, "model": case.uploaded_model, "sampler": brief}, case.name)
        for engine in reversed(engines):
            timed = (time_bayesd(client, dataset, case, seed, engine) for seed in seeds)
            own, counted, added = zip(*timed, strict=True)
            print(row(case.name, engine, own, rate(own), figure(median(added))), flush=True)
        for peer in peers if case.with_peers else ():
            if timings := time_peer(peer, case, seeds):
                print(row("", peer, timings, rate(own)), flush=True)
                if median(each.ess_bulk for each in timings) < FAILED_ESS:
                    report(f"{peer} did not converge on {case.name}, which is left out of its mean")
                elif counted[0]:
                    leads[peer].append(rate(own) / rate(timings))
    for peer, ratios in leads.items():
        if ratios:
            print(
                f"\nAgainst {peer} without its compile, on {len(ratios)} multilevel models "
                f"of {MANY_ROWS:,} rows or more: geometric mean {figure(geometric_mean(ratios))} times, "
                f"least {figure(min(ratios))}."
            )


def read_arguments(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[Case], list[int]]:
    """Adds the choice of models and seeds to a benchmark's own options."""
    parser.add_argument("names", nargs="*", help="the models to run; by default all but the largest")
    parser.add_argument("--cases", type=Path, help="a JSON list of {id, data, model}, beside a folder data/")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    usual = cases_in(arguments.cases) if arguments.cases else SIMULATED
    known = {case.name: case for case in (*SIMULATED, *LARGE, *usual)}
    if unknown := set(arguments.names) - known.keys():
        parser.error(f"there is no model {', '.join(unknown)}; choose from {', '.join(known)}")
    return arguments, [known[name] for name in arguments.names] or usual, list(range(1, arguments.seeds + 1))


@contextmanager
def served() -> Iterator[httpx.Client]:
    with embedded_service(report) as service:
        service.await_ready()
        headers = {"Authorization": f"Bearer {service.key}", "Prefer": "wait=60"}
        with httpx.Client(base_url=service.url, headers=headers, timeout=600, trust_env=False) as client:
            yield client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    arguments, cases, seeds = read_arguments(parser)
    with served() as client:
        run(client, cases, arguments.engines, arguments.peers, seeds)


if __name__ == "__main__":
    main()
