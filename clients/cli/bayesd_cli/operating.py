"""The operator's commands: running the service or its parts, and managing keys."""

import logging
import shlex
import signal
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayesd_client.local import announced

if TYPE_CHECKING:
    from bayesd.platform.services import Services
    from bayesd.platform.settings import Settings
    from bayesd.platform.storage.database import Database

_BYTES_TO_COMPILE = 3 * 2**30
PANEL = "Running the service"

commands = typer.Typer()
keys = typer.Typer(help="Make, list and revoke keys, and allow them Stan programs.", no_args_is_help=True)
commands.add_typer(keys, name="keys", rich_help_panel=PANEL)

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
DataDir = Annotated[Path | None, typer.Option(help="Where the data is kept, without PostgreSQL and S3.")]
KeyId = Annotated[str, typer.Argument(help="From `keys list`.")]
Cores = Annotated[int | None, typer.Option(min=1, help="Cores to sample on. The default is all.")]


@commands.command(rich_help_panel=PANEL)
def serve(host: Host = "127.0.0.1", port: Port = 8000, data_dir: DataDir = None, cores: Cores = None) -> None:
    """Run the whole service on this machine. It needs no other server."""
    settings = _settings(data_dir=data_dir, cores=cores)
    from bayesd_api.memory import share_one_arena
    from bayesd_cli.embedded import running_service

    share_one_arena()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            running_service(settings, _say, host=host, port=port) as service,
            announced(settings.data_dir, service.url),
        ):
            _say(f"bayesd is at {service.url}, with its data in {settings.data_dir}")
            if not (own := service.key_row).can_run_stan:
                where = f" --data-dir {shlex.quote(str(data_dir.absolute()))}" if data_dir else ""
                _say(f"To let its key run Stan programs: bayesd keys allow-stan {own.id}{where}")
            service.await_ready()
            # A key that the operator supplied stays out of any file that this output goes to.
            shown = settings.api_key is None or sys.stdout.isatty()
            _say(f"Ready. Open {service.url}/{f'#key={service.key}' if shown else ''}")
            service.await_failure()
    except KeyboardInterrupt:
        _say("Stopped.")


@commands.command(rich_help_panel=PANEL)
def api(host: Host = "127.0.0.1", port: Port = 8000, data_dir: DataDir = None) -> None:
    """Run one API process of a deployment."""
    settings = _settings(data_dir=data_dir)
    from bayesd.platform.keys import set_own_key
    from bayesd_api.memory import share_one_arena
    from bayesd_api.server import ApiServer, listen, url_of

    share_one_arena()
    listener, services, log = listen(host, port), _checked(settings), logging.getLogger(__name__)
    if settings.api_key and set_own_key(services.database, settings.api_key.get_secret_value()).revoked_at:
        log.warning("BAYESD_API_KEY has been revoked, and opens nothing.")
    log.info("Listening on %s", url_of(listener))
    ApiServer(services).run([listener])


@commands.command(rich_help_panel=PANEL)
def worker(cores: Cores = None, data_dir: DataDir = None) -> None:
    """Run one worker of a deployment."""
    settings = _settings(data_dir=data_dir, cores=cores)
    if "engine" not in settings.model_fields_set:
        settings = settings.model_copy(update={"engine": "cmdstan"})
    services = _checked(settings)
    from bayesd_worker.worker import run_worker

    log = logging.getLogger(__name__)
    run_worker(services, lambda: log.info("Ready for jobs."))


@commands.command(rich_help_panel=PANEL)
def migrate(data_dir: DataDir = None) -> None:
    """Create the database's tables, or bring them up to this version."""
    from bayesd.platform.services import Services
    from bayesd_migrations import upgrade

    services = Services(_settings(data_dir=data_dir))
    upgrade.migrate(services.database)
    services.objects.try_writing()
    _say("The database is up to date, and the object store takes writes.")


@commands.command("compile", rich_help_panel=PANEL)
def compile_programs() -> None:
    """Install CmdStan and Redis, and compile the Stan programs of the commonest kinds of model."""
    import psutil

    from bayesd.sampling.common_kinds import compile_common_programs
    from bayesd_cli.embedded import redis_program

    redis_program(_say)
    room = psutil.virtual_memory().available // _BYTES_TO_COMPILE
    compile_common_programs(_say, at_once=max(1, min(_settings().cores, room)))


@keys.command("create")
def create_key(
    project: Annotated[str, typer.Option(help="Made if it is new.")] = "default",
    read_only: Annotated[bool, typer.Option("--read-only", help="It cannot create or delete.")] = False,
    name: Annotated[str | None, typer.Option(help="Whose it is, or what it is for.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Make a key and print it. It is stored hashed, and cannot be shown again."""
    from bayesd.platform.keys import add_key, new_secret

    key = add_key(_database(data_dir), project, secret := new_secret(), can_write=not read_only, name=name)
    print(f"Made {key.id} for the project '{project}'.", file=sys.stderr)
    print(secret)


@keys.command("list")
def list_keys(data_dir: DataDir = None) -> None:
    """List the keys of all projects."""
    from bayesd.platform import keys

    for key, project in keys.list_keys(_database(data_dir)):
        access = "revoked" if key.revoked_at else "read-write" if key.can_write else "read-only"
        access += "+stan" if key.can_run_stan and not key.revoked_at else ""
        made = datetime.fromtimestamp(key.created_at, UTC).date()
        print(f"{key.id}  {made}  {access:15}  {project:20}  {key.name or ''}".rstrip())


@keys.command("revoke")
def revoke_key(key_id: KeyId, data_dir: DataDir = None) -> None:
    """Revoke a key. Once this returns, no API process accepts it."""
    from bayesd.platform import keys

    keys.revoke_key(_database(data_dir), key_id)
    time.sleep(keys.TRUST_SECONDS)
    _say(f"Revoked {key_id}.")


@keys.command("allow-stan")
def allow_stan(key_id: KeyId, data_dir: DataDir = None) -> None:
    """Let a key submit Stan programs, which run as native code on the workers."""
    from bayesd.platform import keys

    keys.allow_stan(_database(data_dir), key_id)
    _say(f"{key_id} may run Stan programs.")


@keys.command("deny-stan")
def deny_stan(key_id: KeyId, data_dir: DataDir = None) -> None:
    """Stop a key from submitting Stan programs. Those that it has submitted go on."""
    from bayesd.platform import keys

    keys.allow_stan(_database(data_dir), key_id, allowed=False)
    _say(f"{key_id} may not run Stan programs.")


def _settings(**chosen: object) -> "Settings":
    from bayesd.platform.logs import configure_logs
    from bayesd.platform.settings import load_settings

    settings = load_settings(**chosen)
    configure_logs(settings.log_level)
    return settings


def _checked(settings: "Settings") -> "Services":
    from bayesd.platform.services import Services

    services = Services(settings)
    _prepared(services.database, settings)
    services.check_settings()
    return services


def _database(data_dir: Path | None) -> "Database":
    from bayesd.platform.storage.database import Database

    settings = _settings(data_dir=data_dir)
    return _prepared(Database(settings), settings)


def _prepared(database: "Database", settings: "Settings") -> "Database":
    """A shared database is migrated only when the operator says so."""
    from bayesd_migrations import upgrade

    (upgrade.require_current if settings.database_url else upgrade.migrate)(database)
    return database


def _say(line: str) -> None:
    print(line, flush=True)
