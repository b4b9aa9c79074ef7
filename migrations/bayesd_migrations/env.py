"""Alembic's entry point. `upgrade.migrate` hands it a connection that holds the lock."""

from alembic import context

from bayesd.platform.storage.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
