"""The whole service on one machine: the API in a thread, with a worker and a private Redis as children."""

import contextlib
import functools
import logging
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from pydantic import SecretStr

from bayesd.errors import SetupError
from bayesd.platform.settings import Settings, load_settings
from bayesd.toolchain.cache import Report
from bayesd.toolchain.conda import conda_environment
from bayesd.toolchain.processes import start_child, stop_child

if TYPE_CHECKING:
    from bayesd.platform.storage.tables import KeyRow

CORES_PER_WORKER = 4  # one for each of a fit's usual chains

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Service:
    url: str
    key: str
    key_row: "KeyRow"
    _workers: Sequence["_Kept"]
    _failures: queue.SimpleQueue[SetupError]

    def await_ready(self) -> None:
        """Return once a fit would start at once."""
        for worker in self._workers:
            worker.await_ready()

    def await_failure(self) -> None:
        raise self._failures.get()


@contextlib.contextmanager
def embedded_service(report: Report, data_dir: Path | None = None) -> Iterator[Service]:
    """A quiet service for one command. Without `data_dir`, its data goes when it ends."""
    with tempfile.TemporaryDirectory(prefix="bayesd-") as temporary:
        # The settings of a deployment, if this shell has them, are not for a passing service to use.
        own = dict.fromkeys(("api_key", "database_url", "redis_url", "s3_bucket"))
        settings = load_settings(data_dir=data_dir or temporary, log_level="error").model_copy(update=own)
        with running_service(settings, report, passing=True) as service:
            yield service


@contextlib.contextmanager
def running_service(
    settings: Settings, report: Report, *, host: str = "127.0.0.1", port: int = 0, passing: bool = False
) -> Iterator[Service]:
    """A `passing` service serves one command, and has one worker."""
    failures: queue.SimpleQueue[SetupError] = queue.SimpleQueue()
    with contextlib.ExitStack() as stack:
        stack.enter_context(_sole_use(settings.data_dir))
        if settings.redis_url is None:
            url = stack.enter_context(_private_redis(report, failures))
            settings = settings.model_copy(update={"redis_url": SecretStr(url)})
        # The workers start first, to warm up while this process imports the API.
        count = 1 if passing else max(1, settings.cores // CORES_PER_WORKER)
        environment = settings.model_copy(update={"cores": settings.cores // count}).environment()
        command = [sys.executable, "-P", "-m", "bayesd_worker"]
        workers = [
            stack.enter_context(_Kept("The worker", command, environment, "ready", report, failures))
            for _ in range(count)
        ]
        url, key, key_row = stack.enter_context(
            _api(settings, host, port, lambda: all(worker.ready for worker in workers), failures)
        )
        if passing:  # nothing else will take up its jobs, so it need not wait for them to be handed back
            stack.callback(workers[0].close, signal.SIGKILL)
        yield Service(url, key, key_row, workers, failures)


@contextlib.contextmanager
def _api(
    settings: Settings,
    host: str,
    port: int,
    workers_ready: Callable[[], bool],
    failures: queue.SimpleQueue[SetupError],
) -> Iterator[tuple[str, str, "KeyRow"]]:
    from bayesd.platform import keys
    from bayesd.platform.queue import leases
    from bayesd.platform.services import Services
    from bayesd_api.server import ApiServer, listen, url_of
    from bayesd_migrations.upgrade import migrate

    def run() -> None:
        try:
            server.run([listener])
        finally:
            failures.put(SetupError("api_failed", "The API has stopped. The log says why."))
            server.listening.set()

    with listen(host, port) as listener:
        services = Services(settings)
        migrate(services.database)
        services.check_settings()
        key = settings.api_key.get_secret_value() if settings.api_key else _kept_key(settings.data_dir)
        if (row := keys.set_own_key(services.database, key)).revoked_at:
            hint = f"Change BAYESD_API_KEY, or delete {settings.data_dir / 'key'} to have a new one made."
            raise SetupError("key_revoked", "The service's own key has been revoked.", hint=hint)
        if settings.database_url is None:  # nobody else uses this directory, so its leases are all dead
            leases.reclaim_expired(services, grace=-settings.lease_seconds)
        server = ApiServer(services, workers_ready)
        thread = threading.Thread(target=run, name="api", daemon=True)
        thread.start()
        try:
            server.listening.wait()
            yield url_of(listener), key, row
        finally:
            server.should_exit = True
            thread.join()
            services.database.engine.dispose()


def _kept_key(data_dir: Path) -> str:
    from bayesd.platform.keys import new_secret

    path = data_dir / "key"
    with open(path, "a+", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if file.tell() == 0:
            file.write(f"{new_secret()}\n")
    return path.read_text().strip()


@contextlib.contextmanager
def _sole_use(data_dir: Path) -> Iterator[None]:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = FileLock(data_dir / "serve.lock").acquire(blocking=False)
    except Timeout:
        hint = "Use that one, or choose another directory with --data-dir."
        raise SetupError("data_dir_busy", f"Another bayesd is serving {data_dir}.", hint=hint) from None
    except OSError as error:
        detail = f"Could not use {data_dir} as the data directory: {error.strerror}."
        raise SetupError("data_dir_unwritable", detail, hint="Choose another with --data-dir.") from error
    with held:
        yield


def redis_program(report: Report) -> Path:
    return conda_environment("redis", ["redis-server>=7"], report) / "bin" / "redis-server"


@contextlib.contextmanager
def _private_redis(report: Report, failures: queue.SimpleQueue[SetupError]) -> Iterator[str]:
    program = redis_program(report)
    # Not in the data directory, whose path may be too long for a socket's.
    with tempfile.TemporaryDirectory(prefix="bayesd-") as private:
        socket = Path(private, "redis")
        command = [str(program), "--port", "0", "--unixsocket", str(socket), "--save", "", "--dir", private]
        environment = {"LC_ALL": "C"}
        with _Kept(
            "Redis", command, environment, "ready to accept connections", log.debug, failures
        ) as redis:
            redis.await_ready()
            yield f"unix://{socket}"


class _Kept(contextlib.AbstractContextManager["_Kept"]):
    """A child that is started again if it dies, unless it dies before it is ready."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: dict[str, str],
        ready_sign: str,
        report: Report,
        failures: queue.SimpleQueue[SetupError],
    ) -> None:
        self._start = functools.partial(
            start_child, command, env=environment, stdout=subprocess.PIPE, text=True
        )
        self._name, self._ready_sign, self._report, self._failures = name, ready_sign, report, failures
        self.ready = False
        self._settled, self._closed, self._turn = threading.Event(), False, threading.Lock()
        self._child = self._start()
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self._keeper.start()

    def await_ready(self) -> None:
        self._settled.wait()
        if not self.ready:
            raise self._failures.get()

    def __exit__(self, *_: object) -> None:
        self.close(signal.SIGTERM)

    def close(self, how: signal.Signals) -> None:
        with self._turn:
            self._closed = True
            self._child.send_signal(how)
        self._keeper.join(10)
        stop_child(self._child)

    def _keep(self) -> None:
        while self._follow():
            with self._turn:
                if self._closed:
                    return
                log.warning("%s died, and is started again.", self._name)
                stop_child(self._child)
                self._child = self._start()
        self._failures.put(SetupError("start_failed", f"{self._name} could not start."))
        self._settled.set()

    def _follow(self) -> bool:
        """Pass on the child's output until it ends. True if it got as far as being ready."""
        was_ready = False
        for line in self._child.stdout or ():
            if f" {self._ready_sign}" in f" {line.lower()}":
                was_ready = self.ready = True
                self._settled.set()
            else:
                self._report(line.rstrip())
        return was_ready
