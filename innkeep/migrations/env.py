"""Alembic's entry point. Innkeep runs it at start, on a connection that it has opened."""

from alembic import context

from innkeep.core.store.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
with context.begin_transaction():
    context.run_migrations()
