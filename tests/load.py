"""A deployment under load, on simulated data: PostgreSQL, Redis, SeaweedFS, one API process, two workers.

    python -m tests.load

Everything, the clients included, runs on this machine. It exits with 1 if a target is missed.
"""

import argparse
import contextlib
import http.client
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.deployment import Deployment, Part, copy_job, deployed
from tests.serving import ENDLESS, eventually, fit_id, simulated_csv, upload

CLIENTS = 50
THINK_SECONDS = 0.25
"""Each client's mean pause between requests: four times as eager as a dashboard."""
MODEL = {"formula": "y ~ x + (1 | g)"}

Finding = tuple[str, bool]
"""A line of the report, and whether it meets its target."""


class Bench:
    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.workers = [self.ready_worker()]
        self.server, self.service = deployment.start_api()
        self.api = self.service.client()
        self.dataset = upload(self.api, simulated_csv(1000, 20))

    def ready_worker(self) -> Part:
        worker = self.deployment.start_worker()
        eventually(lambda: "Ready for jobs" in worker.log.read_text(), seconds=900)
        return worker

    def jobs_per_second(self, jobs: int) -> float:
        started = time.perf_counter()
        request = {"fits": [{"dataset": self.dataset, "model": MODEL}] * jobs}
        batch = self.api.post("/v1/batches", json=request).raise_for_status().json()
        while not batch["finished"]:
            batch = self.api.get(f"/v1/batches/{batch['id']}").raise_for_status().json()
        assert {fit["status"] for fit in batch["fits"]} == {"succeeded"}
        return jobs / (time.perf_counter() - started)

    def scaling(self, jobs: int) -> Iterator[Finding]:
        one = self.jobs_per_second(jobs)
        self.workers.append(self.ready_worker())
        two = self.jobs_per_second(2 * jobs)
        yield (
            f"Fits a second: {one:.1f} on one worker, {two:.1f} on two",
            two > 1.7 * one,
        )

    def endurance(self, jobs: int) -> Iterator[Finding]:
        parts = {"API": self.server, "worker": self.workers[0]}
        self.jobs_per_second(min(50, jobs))
        before = {name: _footprint(part) for name, part in parts.items()}
        for start in range(0, jobs, 50):
            self.jobs_per_second(min(50, jobs - start))
        for name, part in parts.items():
            (old_size, old_open), (size, now_open) = before[name], _footprint(part)
            line = f"{old_size:.0f} to {size:.0f} MB, {old_open} to {now_open} descriptors"
            yield f"{name} over {jobs:,} fits: {line}", size < 1.1 * old_size and now_open <= old_open + 5

    def crowd(self, stored: int, seconds: float) -> Iterator[Finding]:
        fits = copy_job(self.service.services.database, fit_id(self.api, self.dataset, MODEL), stored)
        with self.both_cores_sampling(), ThreadPoolExecutor(CLIENTS) as clients:
            runs = list(clients.map(lambda seed: self.browse(fits, seconds, seed), range(CLIENTS)))
        for kind in ("status", "list", "summary"):
            times = [1000 * each for run in runs for each in run[kind]]
            median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
            line = f"{len(times):,} {kind} requests among {stored:,} fits"
            yield f"{line}: median {median:.1f} ms, 99th percentile {slow:.1f} ms", slow < 100

    def browse(self, fits: Sequence[str], seconds: float, seed: int) -> dict[str, list[float]]:
        generator, times, end = random.Random(seed), defaultdict(list), time.monotonic() + seconds
        with contextlib.closing(self.connection()) as connection:
            while time.monotonic() < end:
                time.sleep(generator.uniform(0, 2 * THINK_SECONDS))
                fit = f"/v1/fits/{generator.choice(fits)}"
                paths = {"status": fit, "list": "/v1/fits", "summary": f"{fit}/summary"}
                kind, started = generator.choice(list(paths)), time.perf_counter()
                self.read(connection, paths[kind])
                times[kind].append(time.perf_counter() - started)
        return times

    def draws(self) -> Iterator[Finding]:
        fit = fit_id(self.api, upload(self.api, simulated_csv(5000, 1000)), MODEL)

        def download(client: int) -> int:
            with contextlib.closing(self.connection()) as connection:
                return self.read(
                    connection, f"/v1/fits/{fit}/draws?format={('netcdf', 'parquet')[client % 2]}"
                )

        started = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            megabytes = sum(clients.map(download, range(CLIENTS))) / 2**20
        seconds, (size, _) = time.perf_counter() - started, _footprint(self.server)
        line = f"{CLIENTS} clients read {megabytes:,.0f} MB of draws in {seconds:.1f} s"
        yield f"{line}; the API holds {size:.0f} MB", self.service.answers()

    @contextlib.contextmanager
    def both_cores_sampling(self) -> Iterator[None]:
        request = {"fits": [{"dataset": self.dataset, "model": MODEL, "sampler": ENDLESS}] * 2}
        place = self.api.post("/v1/batches", json=request, headers={"Prefer": "wait=0"}).headers["location"]

        def running() -> bool:
            batch = self.api.get(place, headers={"Prefer": "wait=0"}).json()
            return all(fit["status"] == "running" for fit in batch["fits"])

        eventually(running)
        yield
        assert running()
        self.api.post(f"{place}/cancel")

    def connection(self) -> http.client.HTTPConnection:
        """Lighter than httpx, whose own work would be most of what is measured."""
        return http.client.HTTPConnection(self.service.url.removeprefix("http://"), timeout=120)

    def read(self, connection: http.client.HTTPConnection, path: str) -> int:
        connection.request("GET", path, headers={"Authorization": f"Bearer {self.service.key}"})
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return sum(map(len, iter(lambda: response.read(2**20), b"")))


def _footprint(part: Part) -> tuple[float, int]:
    """The megabytes and open descriptors of a process and its children."""
    megabytes, descriptors = 0.0, 0
    for process in part.family():
        with contextlib.suppress(psutil.Error):
            megabytes += process.memory_info().rss / 2**20
            descriptors += process.num_fds()
    return megabytes, descriptors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000, help="fits over which memory is watched")
    parser.add_argument("--stored", type=int, default=100_000, help="fits in the database")
    parser.add_argument("--seconds", type=float, default=30, help="for which the clients browse")
    options = parser.parse_args()
    missed = False
    with deployed() as deployment:
        bench = Bench(deployment)
        for findings in (
            bench.scaling(max(5, options.jobs // 20)),
            bench.endurance(options.jobs),
            bench.crowd(options.stored, options.seconds),
            bench.draws(),
        ):
            for line, met in findings:
                print(line if met else f"{line}  MISSED", flush=True)
                missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
