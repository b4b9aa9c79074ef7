"""Effective draws a second, from request to summary: bayesd over HTTP, beside brms and Bambi.

Run `python -m benchmarks.sampling` on a quiet machine. It prints a Markdown table, a row at a time.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any, TypeVar, get_args

import httpx

from bayesd.sampling.settings import EngineName
from bayesd.schemas.jobs import JobStatus
from bayesd_cli.embedded import embedded_service
from benchmarks.experiments import LARGE, SIMULATED, Case, cases_in
from benchmarks.measuring import peak_memory
from benchmarks.peering import PEERS, Timing, job_file, report, time_peer

ENGINES = get_args(EngineName)
MANY_ROWS = 1000

AnyTiming = TypeVar("AnyTiming", bound=Timing)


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


@dataclass(frozen=True)
class OwnTiming(Timing):
    ok: bool
    runs: int
    rows: int
    multilevel: bool
    megabytes: float

    @property
    def converged(self) -> bool:
        return self.ok


def time_bayesd(client: httpx.Client, dataset: str, case: Case, seed: int, engine: str) -> OwnTiming:
    with peak_memory(os.getpid()) as peak:
        started = time.perf_counter()
        response = client.get(f"/v1/fits/{ended_fit(client, dataset, case, seed, engine)}/summary")
        seconds = time.perf_counter() - started
    summary = response.json()
    if response.is_error:
        raise SystemExit(f"{case.name}: {summary['detail']}")
    verdict = summary["diagnostics"]
    return OwnTiming(
        seconds,
        ess=min(row[kind] for row in summary["parameters"] for kind in ("ess_bulk", "ess_tail") if row[kind]),
        rhat=verdict["max_rhat"],
        divergences=verdict["divergences"],
        ok=verdict["ok"],
        runs=len(summary["attempts"]),
        rows=summary["rows_used"],
        multilevel=bool(summary["groups"]),
        megabytes=peak.megabytes,
    )


def middle(timings: Sequence[AnyTiming]) -> AnyTiming:
    """That of the seed with the median rate."""
    return sorted(timings, key=lambda each: each.rate)[(len(timings) - 1) // 2]


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def cells(timing: Timing) -> list[str]:
    return [figure(timing.seconds), f"{timing.ess:,.0f}{'' if timing.converged else ', not converged'}"]


def print_row(*texts: str) -> None:
    print(f"| {' | '.join(texts)} |", flush=True)


def run(
    client: httpx.Client, cases: Sequence[Case], seeds: Sequence[int], options: argparse.Namespace
) -> None:
    """The runs, the memory and the leads are those of the first engine."""
    header = [
        "Model",
        "Rows",
        "Runs",
        "MB",
        *(text for each in options.engines for text in (f"{each}: s", "ESS")),
    ]
    print_row(*header, *(text for each in options.peers for text in (f"{each}: s", "ESS", "Lead")))
    print_row("---", *["--:"] * (len(header) - 1 + 3 * len(options.peers)))
    pairs: dict[str, dict[str, tuple[OwnTiming, Timing]]] = {peer: {} for peer in options.peers}
    first_runs = []
    with ExitStack() as stack:
        jobs = {case.name: stack.enter_context(job_file(case, seeds)) for case in cases if case.with_peers}
        commands = {peer: PEERS[peer](list(jobs.values())) for peer in options.peers}
        for case in cases:
            dataset = uploaded(client, case)
            by_engine = [_timings(client, dataset, case, seeds, engine) for engine in options.engines]
            first_runs += [each.ok and each.runs == 1 for each in by_engine[0]]
            own = middle(by_engine[0])
            row = [case.name, f"{own.rows:,}", str(own.runs), figure(own.megabytes)]
            row += [text for timings in by_engine for text in cells(middle(timings))]
            for peer, command in commands.items():
                found = (
                    time_peer(command, jobs[case.name], options.most_seconds * len(seeds))
                    if case.with_peers
                    else ""
                )
                if isinstance(found, str):
                    row += [found, "", ""]
                elif (theirs := middle(found)).converged:
                    pairs[peer][case.name] = own, theirs
                    row += [*cells(theirs), figure(own.rate / theirs.rate)]
                else:
                    row += [*cells(theirs), ""]
            print_row(*row)
    print(f"\n{sum(first_runs)} of {len(first_runs)} fits converged in their first run.")
    for peer, timed in pairs.items():
        _print_leads(peer, timed)


def _timings(
    client: httpx.Client, dataset: str, case: Case, seeds: Sequence[int], engine: str
) -> list[OwnTiming]:
    if engine == "cmdstan" or case.with_peers:  # as for the peers, compiling or translating is not timed
        brief = {"chains": 1, "draws": 1, "warmup": 20, "max_treedepth": 1, "engine": engine}
        ended(client, {"dataset": dataset, "model": case.uploaded_model, "sampler": brief}, case.name)
    return [time_bayesd(client, dataset, case, seed, engine) for seed in seeds]


def _print_leads(peer: str, pairs: Mapping[str, tuple[OwnTiming, Timing]]) -> None:
    kinds: dict[str, Callable[[OwnTiming], bool]] = {
        "models": lambda _: True,
        "multilevel models": lambda own: own.multilevel,
        f"multilevel models of {MANY_ROWS:,} rows or more": lambda own: (
            own.multilevel and own.rows >= MANY_ROWS
        ),
    }
    for kind, belongs in kinds.items():
        if chosen := [pair for pair in pairs.values() if belongs(pair[0])]:
            leads = [own.rate / theirs.rate for own, theirs in chosen]
            sooner = geometric_mean(theirs.seconds / own.seconds for own, theirs in chosen)
            print(
                f"Against {peer}, on {len(chosen)} {kind}: geometric mean {figure(geometric_mean(leads))}, "
                f"least {figure(min(leads))}; {figure(sooner)} in wall time."
            )
    behind = {name: own.seconds - own.ess / theirs.rate for name, (own, theirs) in pairs.items()}
    if slower := [f"{name} by {figure(seconds)} s" for name, seconds in behind.items() if seconds > 0]:
        print(f"Behind {peer}, for as many effective draws: {', '.join(slower)}.")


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
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES[:1])
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS)[:2])
    parser.add_argument("--most-seconds", type=float, default=600, help="for one fit by a peer")
    arguments, cases, seeds = read_arguments(parser)
    with served() as client:
        run(client, cases, seeds, arguments)


if __name__ == "__main__":
    main()
