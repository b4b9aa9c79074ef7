"""Whether one project's requests can hurt another's, on simulated data.

    python -m benchmarks.isolation

One project sends each route that grows with its input ten times the usual size, and the most that the limits
allow. Meanwhile another tests a hypothesis and asks for /health/live, 20 times a second. Most jobs of the
largest requests are cancelled: the rest is the worker's. It exits with 1 if a target is missed.
"""

import contextlib
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.queues import SimpleQueue
from multiprocessing.synchronize import Event
from pathlib import Path

import httpx
import numpy as np
import psutil

from bayesd.platform import keys
from bayesd.platform.settings import Settings
from bayesd.platform.storage.database import Database
from benchmarks.large_requests import Lab, Request, largest, tenfold
from benchmarks.measuring import resident_megabytes

CAP_MEGABYTES = 4096
"""Of each job, and of the API, which is killed if it gets there."""
MOST_GROWTH, MOST_HYPOTHESIS, MOST_LIVENESS, MOST_TO_STOP = 500, 0.5, 0.1, 5

Probe = tuple[float, float, float]
"""When it began, and the seconds for the hypothesis and for /health/live."""


def client_of(url: str, key: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {key}", "Prefer": "wait=60"}
    return httpx.Client(base_url=url, headers=headers, timeout=300, trust_env=False)


@contextlib.contextmanager
def serving(directory: Path) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BAYESD_")}
    environment |= {"BAYESD_JOB_MEGABYTES": str(CAP_MEGABYTES), "BAYESD_LOG_LEVEL": "error"}
    command = [
        str(Path(sys.executable).with_name("bayesd")),
        "serve",
        "--port",
        "0",
        "--data-dir",
        str(directory),
    ]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stdout or () if line.startswith("bayesd is at "))
            yield server, line.split()[3].rstrip(",")
        finally:
            server.kill()


def probe(url: str, key: str, fit: str, done: Event, found: "SimpleQueue[list[Probe]]") -> None:
    """In a process of its own, so that the sender's work is not taken for the service's."""
    probes = []
    with client_of(url, key) as client:
        while not done.wait(0.05):
            began, seconds = time.time(), []
            for path, body in (
                (f"/v1/fits/{fit}/hypotheses", {"hypotheses": ["x > 0"]}),
                ("/health/live", None),
            ):
                started = time.perf_counter()
                answered = False
                with contextlib.suppress(httpx.TransportError):
                    answered = client.request("POST" if body else "GET", path, json=body).status_code == 200
                seconds.append(time.perf_counter() - started if answered else 300)
            probes.append((began, seconds[0], seconds[1]))
    found.put(probes)


class Memory(threading.Thread):
    """Of the API's process, and of it together with the processes in which it reads files and draws plots."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self._api = psutil.Process(pid)
        self._others = {each.pid for each in self._api.children() if not self._helps(each)}
        self.looks = [self._look()]

    def run(self) -> None:
        with contextlib.suppress(psutil.Error):
            while True:
                time.sleep(0.05)
                self.looks.append(self._look())
                if self.looks[-1][1] > CAP_MEGABYTES:
                    self._api.kill()

    def growth(self, start: float = 0, end: float = np.inf) -> tuple[float, float]:
        within = [look[1:] for look in self.looks if start <= look[0] <= end + 0.1] or [self.looks[-1][1:]]
        own, with_helpers = np.max(within, axis=0) - self.looks[0][1:]
        return own, with_helpers

    @staticmethod
    def _helps(child: psutil.Process) -> bool:
        return any(part.startswith("bayesd.") for part in child.cmdline())

    def _look(self) -> tuple[float, float, float]:
        own = self._api.memory_info().rss / 2**20
        helpers = sum(
            resident_megabytes(each) for each in self._api.children() if each.pid not in self._others
        )
        return time.time(), own, own + helpers


def send(client: httpx.Client, request: Request) -> str:
    """What came of it. The body is read and dropped."""
    url, content, outcome = f"/v1/{request.path}", request.content(), ""
    headers = {"Prefer": "wait=0", "Content-Type": "application/json"}
    while True:
        method = "GET" if content is None else "POST"
        with client.stream(method, url, content=content, headers=headers) as response:
            if response.is_error:
                response.read()
                return f"{outcome}{response.status_code} {response.json()['code']}"
            size = sum(map(len, response.iter_raw()))
        if response.status_code != httpx.codes.ACCEPTED:
            return f"{outcome}{size / 2**20:,.1f} MB"
        url, content, headers, outcome = response.headers["Location"], None, {}, "job, "
        if not request.followed:
            client.post(f"{url.removesuffix('/result')}/cancel").raise_for_status()
            return "job, cancelled"


def abandon(client: httpx.Client, request: Request, seconds: float) -> None:
    with contextlib.suppress(httpx.TransportError):
        headers = {"Content-Type": "application/json"}
        client.post(f"/v1/{request.path}", content=request.content(), headers=headers, timeout=seconds)


def unsent_routes(client: httpx.Client, requests: list[Request]) -> list[str]:
    """Those that may become a job or take a body, and were not tried."""
    paths = [f"/v1/{request.path}".partition("?")[0] for request in requests]
    return [
        path
        for path, operations in client.get("/openapi.json").json()["paths"].items()
        if any("202" in each["responses"] or "requestBody" in each for each in operations.values())
        and not any(re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), sent) for sent in paths)
        and not path.endswith(("/webhooks", "/runs", "/result"))  # these are of one size, or are followed
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, serving(Path(directory)) as (server, url):
        database = Database(Settings(data_dir=Path(directory), database_url=None))
        ours, theirs = keys.new_secret(), keys.new_secret()
        keys.allow_stan(database, keys.add_key(database, "large", ours).id)
        keys.add_key(database, "small", theirs)
        client, lab, bystander = client_of(url, ours), Lab(client_of(url, ours)), Lab(client_of(url, theirs))
        spawning = multiprocessing.get_context("spawn")
        done, found = spawning.Event(), spawning.SimpleQueue()
        prober = spawning.Process(
            target=probe, args=(url, theirs, bystander.usual_fit(), done, found), daemon=True
        )
        (memory := Memory(server.pid)).start()
        prober.start()

        requests, rows = [], []
        for request in (each for group in (tenfold, largest) for each in group(lab)):
            started = time.time()
            outcome = send(client, request)
            requests.append(request)
            rows.append((request.name, outcome, started, time.time()))
            print(f"{request.name}: {outcome}, {time.time() - started:.1f} s", file=sys.stderr)
        with ThreadPoolExecutor(16) as senders:
            started = time.time()
            list(senders.map(lambda request: abandon(client, request, 1), lab.effects(4, 10_000)))
            rows.append(("four of those effects, whose clients leave", "", started, started := time.time()))
            list(senders.map(lambda request: send(client, request), lab.effects(16, 1000)))
            rows.append(("sixteen effects of 1,000 points at once", "", started, time.time()))
            done.set()
            probes = np.array(found.get())
            unsent = unsent_routes(client, requests)
            for request in (*lab.effects(8, 10_000), *lab.effects(8, 1000)):
                senders.submit(abandon, client, request, 60)
            time.sleep(1)
            started = time.time()
            server.terminate()
            server.wait()
            stopping = time.time() - started

    print(
        "| Request | Answer | Seconds | API's growth, MB | Slowest /health/live, ms |\n|---|---|--:|--:|--:|"
    )
    for name, outcome, start, end in rows:
        slowest = probes[(probes.sum(axis=1) >= start) & (probes[:, 0] <= end), 2].max(initial=0)
        growth, _ = memory.growth(start, end)
        print(f"| {name} | {outcome} | {end - start:.1f} | {growth:.0f} | {1000 * slowest:.0f} |")
    growth, with_helpers = memory.growth()
    hypothesis, liveness = np.quantile(probes[:, 1:], 0.99, axis=0)
    findings = [
        (f"The API grew by {growth:.0f} MB, or {with_helpers:,.0f} with its helpers", growth <= MOST_GROWTH),
        (
            f"Another project's hypothesis: {hypothesis:.3f} s at the 99th percentile",
            hypothesis <= MOST_HYPOTHESIS,
        ),
        (
            f"/health/live: {liveness:.3f} s at the 99th percentile of {len(probes):,}",
            liveness <= MOST_LIVENESS,
        ),
        (f"SIGTERM ended it in {stopping:.1f} s", stopping <= MOST_TO_STOP),
        (f"Routes not tried: {', '.join(unsent) or 'none'}", not unsent),
    ]
    print("", *(f"{line}{'' if met else ' (missed)'}" for line, met in findings), sep="\n")
    sys.exit(0 if all(met for _, met in findings) else 1)


if __name__ == "__main__":
    main()
