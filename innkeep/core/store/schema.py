"""Which version of the tables a database has, and bringing it to another."""

import functools
from importlib.resources import files
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, inspect, text

from innkeep.errors import UserError

VERSION_TABLE = "alembic_version"


@functools.cache
def versions() -> list[str]:
    """Oldest first. They are read off the files' names, which spares most starts the loading of Alembic."""
    names = (file.name for file in (files("innkeep") / "migrations" / "versions").iterdir())
    return sorted(name.partition("_")[0] for name in names if name.endswith(".py"))


def version_of(connection: Connection) -> str | None:
    """None for a database that is still empty. One from a newer Innkeep is refused."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if version and version not in versions():
        raise UserError("storage-newer", found=version, known=versions()[-1])
    return version


def migrate(connection: Connection, version: str = "head") -> None:
    """Tables that are newer than the code are refused."""
    from alembic import command
    from alembic.config import Config

    version_of(connection)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "innkeep:migrations")
    command.upgrade(config, version)


def migrate_file(path: Path, version: str = "head") -> None:
    with create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool).begin() as connection:
        migrate(connection, version)
