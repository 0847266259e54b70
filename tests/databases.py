"""A fresh database for each test: on SQLite or, where TEST_DATABASE_URL names a server, on PostgreSQL."""

import asyncio
import os
import secrets
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing

import pytest
from sqlalchemy import make_url

from innkeep.core.library.builtin import install_built_in
from innkeep.core.store import postgres
from innkeep.core.store.database import FILE_NAME, open_database

SERVER = os.environ.get("TEST_DATABASE_URL")

postgres_only = pytest.mark.skipif(not SERVER, reason="TEST_DATABASE_URL is not set")
sqlite_only = pytest.mark.skipif(bool(SERVER), reason="it is about the SQLite file")


def run(work):
    """From code that may or may not be inside an event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


async def sql(url, *statements):
    """The rows of the last statement."""
    connection = await postgres.connect(url)
    try:
        return [await connection.fetch(statement) for statement in statements][-1]
    finally:
        await connection.close()


@asynccontextmanager
async def cut_off(url):
    """Meanwhile, that one database drops its connections and takes no new ones."""
    name = make_url(url).database
    dropping = f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    await sql(SERVER, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false", dropping)
    yield
    await sql(SERVER, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def file_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        connection.row_factory = sqlite3.Row
        names = {name for (name,) in tables} - {"sqlite_sequence"}
        return {name: sorted(map(dict, connection.execute(f'SELECT * FROM "{name}"')), key=repr) for name in names}


class Databases:
    """One database for each data folder. With a `template`, they are copies of its one, which spares migrating."""

    def __init__(self, template=None):
        self._template, self._urls = template, {}

    def url(self, data_dir, empty=False):
        """The `database` setting that goes with the folder: None on SQLite."""
        if data_dir not in self._urls:
            self._urls[data_dir] = self._create(data_dir, None if empty else self._template)
        return self._urls[data_dir]

    def open(self, data_dir):
        return open_database(data_dir, self.url(data_dir))

    def holds(self, data_dir, text):
        """Whether the text is in any of the folder's files or, on PostgreSQL, in any table."""
        if any(text.encode() in path.read_bytes() for path in data_dir.rglob("*") if path.is_file()):
            return True
        return bool(SERVER) and any(text in repr(rows) for rows in self.rows(data_dir).values())

    def rows(self, data_dir):
        """Every table's rows, as the driver gives them."""
        if url := self.url(data_dir):
            return run(_postgres_rows(url))
        return file_rows(data_dir / FILE_NAME)

    def close(self):
        if SERVER and self._urls:
            run(sql(SERVER, *(f"DROP DATABASE {make_url(url).database} WITH (FORCE)" for url in self._urls.values())))

    def _create(self, data_dir, template):
        if not SERVER:
            if template and not (data_dir / FILE_NAME).exists():
                data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
                shutil.copy(template[0] / FILE_NAME, data_dir)
            return None
        name = f"test_{secrets.token_hex(6)}"
        run(
            sql(
                SERVER, f"CREATE DATABASE {name} TEMPLATE {make_url(template[1]).database if template else 'template0'}"
            )
        )
        return make_url(SERVER).set(database=name).render_as_string(hide_password=False)


async def _postgres_rows(url):
    connection = await postgres.connect(url)
    try:
        names = await connection.fetch("SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
        return {name: sorted(map(dict, await connection.fetch(f'TABLE "{name}"')), key=repr) for (name,) in names}
    finally:
        await connection.close()


@pytest.fixture(scope="session")
def template_database(tmp_path_factory):
    async def migrate():
        async with made.open(folder) as db:
            await install_built_in(db)

    with closing(Databases()) as made:
        folder = tmp_path_factory.mktemp("template")
        run(migrate())
        yield folder, made.url(folder)


@pytest.fixture
def databases(template_database):
    with closing(Databases(template_database)) as made:
        yield made
