"""docker-compose.yml's services, with its commands and settings, as plain processes on loopback."""

import contextlib
import functools
import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
from sqlalchemy import text

from bayesd.platform.settings import Settings
from bayesd.platform.storage.database import Database
from bayesd.toolchain.cache import cache_directory, make_once
from bayesd.toolchain.conda import conda_environment
from bayesd.toolchain.processes import Child, start_child, stop_child
from bayesd_cli.embedded import redis_program
from tests.serving import BAYESD, LiveService, answers, eventually, own_settings

COMPOSE_FILE = Path(__file__).parents[1] / "docker-compose.yml"
SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "S3_ACCESS_KEY", "S3_SECRET_KEY")
_WEED_PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
# PostgreSQL refuses to run as root.
_AS_POSTGRES: dict[str, Any] = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
_MOST_DATABASES = 64
_COPY_JOB = """
INSERT INTO jobs SELECT (jsonb_populate_record(jobs, jsonb_build_object(
    'id', 'fit_' || left(md5(copy::text), 20), 'cache_key', null, 'created_at', created_at - copy
))).* FROM jobs, generate_series(1, :copies) AS copy WHERE id = :job RETURNING id
"""


def compose_config(variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    program = next(conda_environment("compose", ["docker-compose"], print).rglob("docker-compose"))
    command = [str(program), "-f", str(COMPOSE_FILE), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


class Part:
    """A process that can be killed, paused and started again."""

    def __init__(self, log: Path, command: Sequence[str | Path], environment: dict[str, str], **user: Any):
        self.log, self._command, self._options = log, command, {"env": environment, **user}
        self._frozen: list[psutil.Process] = []
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.child: Child = start_child(self._command, stdout=log, stderr=log, cwd="/", **self._options)

    def family(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(self.child.pid)
            return [process, *process.children(recursive=True)]
        return []

    def kill(self) -> None:
        """Only the process itself, as a crash would. Its children must follow by themselves."""
        self.child.kill()
        self.child.wait()
        self.child.lifeline.close()

    def pause(self) -> None:
        # Not the shells that watch over the children, so that an interrupted test leaves nothing frozen.
        self._frozen = self.family()
        for process in self._frozen:
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.name() != "sh":
                    process.suspend()

    def resume(self) -> None:
        while self._frozen:
            with contextlib.suppress(psutil.NoSuchProcess):
                self._frozen.pop().resume()

    def stop(self, how: signal.Signals = signal.SIGTERM, grace: float = 20) -> None:
        self.resume()
        self.child.send_signal(how)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.child.wait(grace)
        stop_child(self.child)


class Deployment:
    def __init__(self, directory: Path, stack: contextlib.ExitStack, chosen: dict[str, Any]) -> None:
        self.directory, self._stack = directory, stack
        self._databases = 0
        self.secrets = {name: secrets.token_hex(12) for name in SECRETS}
        config = compose_config(self.secrets)
        assert config.returncode == 0, config.stderr
        self._compose = json.loads(config.stdout)["services"]
        self._ports = {name: free_port() for name in ("postgres", "redis", "s3", *_WEED_PORTS)}
        self.settings = own_settings(data_dir=directory / "data", **self._bayesd_settings() | chosen)
        self.storage = self._start_storage()
        self._start_relay()
        self.redis = self._start_redis()
        self.postgres = self._start_postgres()
        eventually(self.storage_answers)
        self.run(*self._compose["migrate"]["command"][1:])

    def start_api(self, settings: Settings | None = None) -> tuple[Part, LiveService]:
        port, settings = free_port(), settings or self.settings
        part = self._start_bayesd("api", settings, "--host", "127.0.0.1", "--port", str(port))
        service = LiveService(f"http://127.0.0.1:{port}", settings, part.log, part.child.pid)
        eventually(lambda: service.answers() or part.child.poll() is not None)
        assert part.child.poll() is None, part.log.read_text()
        return part, service

    def start_worker(self, settings: Settings | None = None) -> Part:
        return self._start_bayesd("worker", settings or self.settings, "--cores", "1")

    def run(self, *arguments: str, settings: Settings | None = None) -> str:
        environment = (settings or self.settings).environment()
        done = subprocess.run([BAYESD, *arguments], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def with_new_database(self, **chosen: Any) -> Settings:
        """Settings for an empty database and a queue of its own, on the same servers."""
        self._databases += 1
        self.postgres_tool("createdb", f"bayesd{self._databases}")
        own = self._bayesd_settings()
        own["database_url"] += str(self._databases)
        own["redis_url"] = own["redis_url"].removesuffix("0") + str(1 + self._databases)
        return own_settings(**dict(self.settings) | own | chosen)

    @functools.cached_property
    def certificate(self) -> tuple[Path, Path]:
        """A self-signed one for 127.0.0.1 alone, and its key."""
        paths = certificate, key = self.directory / "certificate.pem", self.directory / "key.pem"
        request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=bayesd-test"
        extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        command = [str(redis_program(print).with_name("openssl")), *request.split(), *extensions.split()]
        subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
        key.chmod(0o644)  # PgBouncer may run as another user
        return paths

    def start_tls_redis(self) -> int:
        """Its port. It has the other's password."""
        port, (certificate, key) = free_port(), self.certificate
        own = ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
        self._start_redis(*own, "--tls-cert-file", certificate, "--tls-key-file", key)
        eventually(lambda: accepts(port))
        return port

    def start_pgbouncer(self) -> int:
        """Its port. It pools by transaction, over few connections, and offers TLS."""
        port, (certificate, key), (program, environment) = free_port(), self.certificate, _pgbouncer()
        place = f"host=127.0.0.1 port={self._ports['postgres']}"
        databases = "".join(f"bayesd{number or ''} = {place}\n" for number in range(_MOST_DATABASES))
        (users := self.directory / "users.txt").write_text(f'"bayesd" "{self.secrets["POSTGRES_PASSWORD"]}"')
        (config := self.directory / "pgbouncer.ini").write_text(
            f"[databases]\n{databases}"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {users}\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
            f"client_tls_sslmode = allow\nclient_tls_cert_file = {certificate}\nclient_tls_key_file = {key}\n"
        )
        self._own(
            Part(self._log("pgbouncer"), [program, config], environment, **_AS_POSTGRES), signal.SIGQUIT
        )
        eventually(lambda: accepts(port))
        return port

    def refusal(self, *arguments: str, settings: Settings) -> str:
        """What a command says as it refuses to start."""
        done = subprocess.run(
            [BAYESD, *arguments], env=settings.environment(), capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        assert not any(secret in done.stderr for secret in self.secrets.values())
        return done.stderr

    def postgres_tool(self, name: str, *arguments: str | Path) -> None:
        login = ["--host", "127.0.0.1", "--port", str(self._ports["postgres"]), "--username", "bayesd"]
        environment = {"PGPASSWORD": self.secrets["POSTGRES_PASSWORD"]}
        subprocess.run([_postgres_programs() / name, *login, *arguments], env=environment, check=True)

    def storage_answers(self) -> bool:
        return answers(f"http://127.0.0.1:{self._ports['s3']}/healthz")

    def postgres_answers(self) -> bool:
        with contextlib.suppress(subprocess.CalledProcessError):
            self.postgres_tool("pg_isready", "--quiet")
            return True
        return False

    def _bayesd_settings(self) -> dict[str, Any]:
        places = {"postgres:5432": "postgres", "redis:6379": "redis", "s3:8333": "s3"}
        settings = {}
        for name, value in self._compose["api"]["environment"].items():
            for place, port in places.items():
                value = value.replace(place, f"127.0.0.1:{self._ports[port]}")
            if value:
                settings[name.removeprefix("BAYESD_").lower()] = value
        return settings

    def _start_bayesd(self, name: str, settings: Settings, *options: str) -> Part:
        command = [BAYESD, *self._compose[name]["command"][1:], *options]
        return self._own(Part(self._log(name), command, settings.environment()))

    def _start_redis(self, *options: str | Path) -> Part:
        own = ["--bind", "127.0.0.1", "--port", str(self._ports["redis"]), "--dir", str(self.directory)]
        own += ["--databases", str(_MOST_DATABASES), *map(str, options)]
        return self._own(
            Part(self._log("redis"), [redis_program(print), *self._compose["redis"]["command"][1:], *own], {})
        )

    def _start_storage(self) -> Part:
        (data := self.directory / "storage").mkdir()
        service, weed = (
            self._compose["storage"],
            conda_environment("seaweedfs", ["seaweedfs"], print) / "bin/weed",
        )
        own = [
            f"-dir={data}",
            *(f"-{name}={self._ports[name]}" for name in _WEED_PORTS),
        ]
        own += [f"-{part}.localSocket={self.directory / part}.sock" for part in ("filer", "s3")]
        command: list[str | Path] = [weed, f"-logdir={data}", *service["command"], *own]
        for name in _WEED_PORTS[1::2]:  # it has no option to put these elsewhere
            left = Path(f"/tmp/seaweedfs-{name.partition('.')[0]}-grpc-{self._ports[name]}.sock")
            self._stack.callback(left.unlink, missing_ok=True)
        return self._own(Part(self._log("storage"), command, service["environment"]), signal.SIGKILL)

    def _start_relay(self) -> None:
        socat = conda_environment("socat", ["socat"], print) / "bin/socat"
        arguments = [
            each.replace(":8333", f":{self._ports['s3']},bind=127.0.0.1").replace("/tmp", str(self.directory))
            for each in self._compose["s3"]["command"]
        ]
        self._own(Part(self._log("s3"), [socat, *arguments], {}))

    def _start_postgres(self) -> Part:
        (home := self.directory / "postgres").mkdir()
        (home / "password").write_text(self.secrets["POSTGRES_PASSWORD"])
        if _AS_POSTGRES:
            self.directory.chmod(0o711)
            os.chown(home, _AS_POSTGRES["user"], _AS_POSTGRES["group"])
        programs, environment = _postgres_programs(), {"PGDATA": str(home / "data")}
        options = [
            "--username=bayesd",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-sync",
        ]
        subprocess.run(
            [programs / "initdb", *options],
            cwd=home,
            env=environment,
            check=True,
            capture_output=True,
            **_AS_POSTGRES,
        )
        own = ["-h", "127.0.0.1", "-p", str(self._ports["postgres"]), "-k", ""]
        command: list[str | Path] = [programs / "postgres", *self._compose["postgres"]["command"][1:], *own]
        part = self._own(Part(self._log("postgres"), command, environment, **_AS_POSTGRES), signal.SIGQUIT)
        eventually(self.postgres_answers)
        self.postgres_tool("createdb", "bayesd")
        return part

    def _log(self, name: str) -> Path:
        return self.directory / f"{name}-{len(list(self.directory.glob(f'{name}-*.log')))}.log"

    def _own(self, part: Part, how: signal.Signals = signal.SIGTERM) -> Part:
        self._stack.callback(part.stop, how)
        return part


@contextlib.contextmanager
def deployed(**settings: Any) -> Iterator[Deployment]:
    """PostgreSQL, Redis and SeaweedFS, migrated. The caller starts the API processes and workers."""
    with tempfile.TemporaryDirectory(prefix="bayesd-") as directory, contextlib.ExitStack() as stack:
        stack.callback(_show_tracebacks, Path(directory))
        yield Deployment(Path(directory), stack, settings)


def copy_job(database: Database, job_id: str, copies: int) -> Sequence[str]:
    """Fills PostgreSQL with older copies of a job, and gives their ids."""
    with database.write() as session:
        ids: Sequence[str] = session.scalars(text(_COPY_JOB), {"job": job_id, "copies": copies}).all()
        session.execute(text("ANALYZE"))
    return ids


def _show_tracebacks(directory: Path) -> None:
    """The logs go with the directory."""
    for log in directory.glob("*.log"):
        if found := re.search(r"Traceback.{0,20000}", log.read_text(), re.DOTALL):
            print(log.name, found[0].partition('"}\n')[0].replace("\\n", "\n"))


def _postgres_programs() -> Path:
    with _cache_of_postgres():
        return conda_environment("postgres", ["postgresql=17"], print) / "bin"


def _pgbouncer() -> tuple[Path, dict[str, str]]:
    """With its environment. conda-forge has none, so it is the one on PATH, or else Debian's, unpacked."""
    if found := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin"):
        return Path(found), {}

    def unpack() -> None:
        if os.getuid() == 0:
            subprocess.run(["apt-get", "update", "-qq"], check=True)
        needs = subprocess.check_output(["apt-cache", "depends", "pgbouncer"], text=True)
        libraries = re.findall(r"Depends: (lib(?:c-?ares|event)\S*)", needs)
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            subprocess.run(["apt-get", "download", "-qq", "pgbouncer", *libraries], cwd=scratch, check=True)
            for package in Path(scratch).glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, Path(scratch, "all")], check=True)
            Path(scratch, "all").rename(home)

    with _cache_of_postgres():
        make_once(home := cache_directory() / "pgbouncer", unpack, "PgBouncer", print)
    return home / "usr/sbin/pgbouncer", {"LD_LIBRARY_PATH": str(next(home.rglob("libevent*.so*")).parent)}


def _cache_of_postgres() -> contextlib.AbstractContextManager[Any]:
    """Root's own cache is out of any other user's reach."""
    return mock.patch.dict(
        os.environ, {"BAYESD_CACHE_DIR": "/var/cache/bayesd-tests"} if _AS_POSTGRES else {}
    )


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


_handed_out: set[int] = set()


def free_port() -> int:
    """Below the range of outgoing connections, one of which might take the port while its server is down."""
    # For the same reason, each process of tests has ports of its own.
    processes = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    own = range(
        10_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "0").removeprefix("gw")), 30_000, processes
    )
    while True:
        port = secrets.choice(own)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _handed_out:
                _handed_out.add(port)
                return port
