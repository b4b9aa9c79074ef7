"""Whether one project's requests can hurt another's, on simulated data.

    python -m benchmarks.isolation [OPERATION ...]

One project sends each operation that grows with its input ten times the usual size, and the most that the
limits allow. Meanwhile another tests a hypothesis and asks for /health/live, 20 times a second. Most jobs of
the largest requests are cancelled: the rest is the worker's. It exits with 1 if a target is missed.
"""

import contextlib
import json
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
from dataclasses import dataclass
from functools import partial
from multiprocessing.queues import SimpleQueue
from multiprocessing.synchronize import Event
from pathlib import Path

import httpx
import numpy as np
import psutil

from bayesd.platform import keys
from bayesd.platform.settings import Settings
from bayesd.platform.storage.database import Database
from benchmarks.lab import Lab
from benchmarks.large_requests import REQUESTS, Request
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


@dataclass(frozen=True)
class Sent:
    name: str
    start: float
    end: float
    outcome: str = ""
    refused: bool = False
    """With an error that was not expected, so that it showed nothing."""


def send(lab: Lab, route: tuple[str, str], name: str, request: Request, *, followed: bool) -> Sent:
    """The answer's body is read and dropped."""
    method, path = route
    url = re.sub(r"\{\w+\}", str(getattr(lab, request.about or "dataset")), path) + f"?{request.query}"
    body = request.body(lab) if callable(request.body) else request.body
    content = json.dumps(body) if isinstance(body, dict) else body
    name = ", ".join(filter(None, [name, request.about, request.name or request.query]))
    headers, start, outcome = {"Prefer": "wait=0", "Content-Type": "application/json"}, time.time(), ""
    while True:
        with lab.client.stream(method, url, content=content, headers=headers) as response:
            if response.is_error:
                problem = json.loads(response.read())
                refused = problem["code"] != request.refusal
                return Sent(name, start, time.time(), problem["detail" if refused else "code"], refused)
            size = sum(map(len, response.iter_raw()))
        if response.status_code != httpx.codes.ACCEPTED:
            return Sent(name, start, time.time(), f"{outcome}{size / 2**20:,.1f} MB")
        if not followed:
            lab.under_way.append(response.headers["Location"])
            return Sent(name, start, time.time(), "job")
        method, url, content, headers, outcome = "GET", response.headers["Location"], None, {}, "job, "


def send_all(lab: Lab, operations: list[str]) -> Iterator[Sent]:
    routes = {
        operation["operationId"]: (method, path)
        for path, methods in lab.client.get("/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
    }
    for name in operations:
        for position, request in enumerate(REQUESTS[name]):
            sent = send(lab, routes[name], name, request, followed=request.followed or not position)
            lab.cancel_all()
            print(f"{sent.name}: {sent.outcome}, {sent.end - sent.start:.1f} s", file=sys.stderr)
            yield sent


def ask_for_effects(lab: Lab, points: int, seed: int, patience: float) -> None:
    """Requests with different seeds share no job."""
    with contextlib.suppress(httpx.TransportError):
        body = {"points": points, "seed": seed}
        lab.client.post(f"/v1/fits/{lab.ordinal}/conditional-effects", json=body, timeout=patience)


def report(sent: list[Sent], memory: Memory, probes: list[Probe], stopping: float) -> bool:
    """Whether every target is met."""
    times = np.array(probes)
    print("| Request | Answer | Seconds | API's growth, MB | Slowest hypothesis, ms | /health/live, ms |")
    print("|---|---|--:|--:|--:|--:|")
    for each in sent:
        meanwhile = times[(times.sum(axis=1) >= each.start) & (times[:, 0] <= each.end), 1:]
        figures = [memory.growth(each.start, each.end)[0], *1000 * meanwhile.max(axis=0, initial=0)]
        cells = [each.name, each.outcome, f"{each.end - each.start:.1f}", *(f"{one:.0f}" for one in figures)]
        print(f"| {' | '.join(cells)} |")
    growth, with_helpers = memory.growth()
    findings = [
        (f"The API grew by {growth:.0f} MB, or {with_helpers:,.0f} with its helpers", growth <= MOST_GROWTH)
    ]
    for name, seconds, most in (
        ("Another project's hypothesis", times[:, 1], MOST_HYPOTHESIS),
        ("/health/live", times[:, 2], MOST_LIVENESS),
    ):
        high, worst = np.quantile(seconds, [0.99, 1])
        line = f"{name}: {high:.3f} s at the 99th percentile of {len(times):,}, and {worst:.2f} s at most"
        findings.append((line, high <= most))
    refused = "; ".join(each.name for each in sent if each.refused)
    findings.append((f"SIGTERM ended it in {stopping:.1f} s", stopping <= MOST_TO_STOP))
    findings.append(
        (f"Of {len(sent)} requests, refused against expectation: {refused or 'none'}", not refused)
    )
    print("", *(f"{line}{'' if met else ' (missed)'}" for line, met in findings), sep="\n")
    return all(met for _, met in findings)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, serving(Path(directory)) as (server, url):
        database = Database(Settings(data_dir=Path(directory), database_url=None))
        ours, theirs = keys.new_secret(), keys.new_secret()
        keys.allow_stan(database, keys.add_key(database, "large", ours).id)
        keys.add_key(database, "small", theirs)
        lab, bystander = Lab(client_of(url, ours)), Lab(client_of(url, theirs))
        spawning = multiprocessing.get_context("spawn")
        done, found = spawning.Event(), spawning.SimpleQueue()
        prober = spawning.Process(target=probe, args=(url, theirs, bystander.usual, done, found), daemon=True)
        (memory := Memory(server.pid)).start()
        prober.start()

        assert lab.ordinal  # before many threads ask for it
        sent = list(send_all(lab, sys.argv[1:] or list(REQUESTS)))
        with ThreadPoolExecutor(16) as senders:
            for name, count, points, patience in (
                ("four effects at 10,000 points, whose clients leave", 4, 10_000, 1),
                ("sixteen effects at 1,000 points at once", 16, 1000, 60),
            ):
                started = time.time()
                list(senders.map(partial(ask_for_effects, lab, points, patience=patience), range(count)))
                sent.append(Sent(name, started, time.time()))
            done.set()
            probes = found.get()
            for seed in range(16, 32):
                senders.submit(ask_for_effects, lab, 1000 if seed % 2 else 10_000, seed, 60)
            time.sleep(1)
            started = time.time()
            server.terminate()
            server.wait()
            stopping = time.time() - started
    sys.exit(0 if report(sent, memory, probes, stopping) else 1)


if __name__ == "__main__":
    main()
