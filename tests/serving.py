"""A real `bayesd serve` for tests to talk to."""

import contextlib
import functools
import random
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import httpx

from bayesd.platform import keys
from bayesd.platform.services import Services
from bayesd.platform.settings import Settings
from bayesd.toolchain.processes import start_child, stop_child

Value = TypeVar("Value")

BAYESD = str(Path(sys.executable).with_name("bayesd"))
ENDLESS = {"chains": 4, "draws": 5000, "thin": 1000}
"""Sampler settings that keep a small model busy for minutes."""


@dataclass
class LiveService:
    url: str
    settings: Settings
    log: Path | None = None
    pid: int | None = None

    @property
    def key(self) -> str:
        assert self.settings.api_key
        return self.settings.api_key.get_secret_value()

    @functools.cached_property
    def services(self) -> Services:
        """The service's own database and object store."""
        return Services(self.settings)

    def answers(self) -> bool:
        return answers(f"{self.url}/health/ready")

    def new_key(self, project: str | None = None, *, can_write: bool = True, stan: bool = False) -> str:
        """A key of a project, by default of a new and empty one."""
        project, secret = project or f"test-{secrets.token_hex(6)}", keys.new_secret()
        key = keys.add_key(self.services.database, project, secret, can_write=can_write)
        if stan:
            keys.allow_stan(self.services.database, key.id)
        return secret

    def client(self, key: str | None = None, *, wait: int = 60) -> httpx.Client:
        headers = {"Authorization": f"Bearer {key or self.key}", "Prefer": f"wait={wait}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)


def own_settings(**chosen: Any) -> Settings:
    """Settings that take nothing from the shell, so that no test can reach somebody's deployment."""
    defaults = {
        name: each.get_default(call_default_factory=True) for name, each in Settings.model_fields.items()
    }
    defaults["api_key"] = keys.new_secret()
    return Settings(**defaults | chosen)


@contextlib.contextmanager
def serving(directory: Path, **chosen: Any) -> Iterator[LiveService]:
    settings = own_settings(data_dir=directory / "data", **chosen)
    log = directory / "serve.log"
    with log.open("a") as errors:
        child = start_child(
            [BAYESD, "serve", "--port", "0"],
            env=settings.environment(),
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )
    try:
        line = next((line for line in child.stdout or () if line.startswith("bayesd is at ")), None)
        assert line, f"bayesd serve did not start:\n{log.read_text()}"
        yield LiveService(line.split()[3].rstrip(","), settings, log, child.pid)
    finally:
        if child.poll() == 1:  # it gave up by itself, and the tests can only say that it did not answer
            print(log.read_text())
        stop_child(child, grace=20)


def answers(url: str) -> bool:
    with contextlib.suppress(httpx.HTTPError):
        return _probe().get(url).is_success
    return False


_probe = functools.cache(lambda: httpx.Client(trust_env=False))


def eventually(check: Callable[[], Value | None], seconds: float = 60) -> Value:
    """The first true value of `check()`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return value


def upload(client: httpx.Client, text: str | bytes, **options: Any) -> str:
    """The id of a new data set."""
    response = client.post("/v1/datasets", content=text, params={"filename": "data.csv", **options})
    assert response.status_code == 201, response.text
    return str(response.json()["id"])


def await_fit(client: httpx.Client, fit: dict[str, Any]) -> dict[str, Any]:
    """A fit once it has ended."""
    while fit["status"] in ("queued", "running"):
        fit = client.get(f"/v1/fits/{fit['id']}", headers={"Prefer": "wait=60"}).raise_for_status().json()
    return fit


def fit_id(client: httpx.Client, dataset: str, model: str | dict[str, Any], **sampler: Any) -> str:
    """The id of a fit that has succeeded. `model` is a formula or a whole model."""
    model = {"formula": model} if isinstance(model, str) else model
    response = client.post("/v1/fits", json={"dataset": dataset, "model": model, "sampler": sampler})
    assert response.is_success, response.text
    fit = await_fit(client, response.json())
    assert fit["status"] == "succeeded", fit
    return str(fit["id"])


def simulated_csv(rows: int = 60, groups: int = 6) -> str:
    """y = 1 + 2 x + a deviation for each g + noise."""
    generator = random.Random(rows)
    deviations = [generator.gauss(0, 1) for _ in range(groups)]
    xs = [generator.gauss(0, 1) for _ in range(rows)]
    ys = [generator.gauss(1 + 2 * x + deviations[row % groups], 1) for row, x in enumerate(xs)]
    return "y,x,g\n" + "".join(f"{ys[row]:.4f},{xs[row]:.4f},g{row % groups}\n" for row in range(rows))
