"""Brings a database to this version's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from bayesd.errors import SetupError
from bayesd.platform.storage.database import Database

_LOCK_NUMBER = int.from_bytes(b"bayesd")


def migrate(database: Database) -> None:
    """All or nothing, and safe to run from several processes at once."""
    with database.write() as session:
        connection = session.connection()
        if connection.dialect.name == "postgresql":
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})"))
        else:
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # Python opens no transaction for DDL
        if not _is_current(connection):
            command.upgrade(alembic_config(connection), "head")


def require_current(database: Database) -> None:
    with database.read() as session:
        if not _is_current(session.connection()):
            raise SetupError(
                "schema_outdated", "The database's schema is missing or old.", hint="Run `bayesd migrate`."
            )


def _is_current(connection: Connection) -> bool:
    known = [
        script.revision for script in ScriptDirectory.from_config(alembic_config(connection)).walk_revisions()
    ]
    found = MigrationContext.configure(connection).get_current_revision()
    if found is not None and found not in known:
        raise SetupError(
            "schema_unknown", f"A newer bayesd made this database (schema {found}).", hint="Upgrade bayesd."
        )
    return found == known[0]


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
