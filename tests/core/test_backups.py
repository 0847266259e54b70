import asyncio
import os
import random
import sqlite3
import stat
import time
from contextlib import closing

import pytest
from sqlalchemy import JSON, Boolean, Enum, Float, Integer, LargeBinary, delete, insert, text

from innkeep.core.store.backups import back_up, expire
from innkeep.core.store.copying import PASSING
from innkeep.core.store.database import FILE_NAME, open_database
from innkeep.core.store.jobs import Scheduled
from innkeep.core.store.restoring import move_to_postgres, restore
from innkeep.core.store.tables import Base, Chat, Message, Role, Status
from innkeep.errors import StorageError, UserError
from innkeep.periods import DAY
from tests.databases import file_rows, postgres_only, sqlite_only

ODD_TEXTS = ["", "007", 'it\'s "so"\n\\u0000 %s ?', "Привет 🐉"]
ODD_JSON = [{"z": 1, "a": [None, 1.5, 10**30]}, [], "12", None]


def odd_value(column, number, chance):
    """Whatever tables features add, each gets rows."""
    if column.nullable and number == 1:
        return None
    if column.foreign_keys:
        return odd_value(next(iter(column.foreign_keys)).column, number, chance)
    makers = {
        Enum: lambda: chance.choice(column.type.enums),
        JSON: lambda: ODD_JSON[number - 1],
        Boolean: lambda: chance.random() < 0.5,
        Integer: lambda: number,
        Float: lambda: chance.random() * 1e9,
        LargeBinary: lambda: bytes([0, 255, number]),
    }
    return next((make() for kind, make in makers.items() if isinstance(column.type, kind)), ODD_TEXTS[number - 1])


async def fill(db):
    chance = random.Random(9)
    async with db.write() as session:
        for table in reversed(Base.metadata.sorted_tables):
            await session.execute(delete(table))
        for table in (each for each in Base.metadata.sorted_tables if each.name not in PASSING):
            rows = [
                {column.name: odd_value(column, number, chance) for column in table.columns} for number in (1, 2, 3, 4)
            ]
            await session.execute(insert(table), rows)


async def test_a_restored_backup_equals_its_source(databases, tmp_path):
    source, target, file = tmp_path / "source", tmp_path / "target", tmp_path / "backup.db"
    async with databases.open(source) as db:
        await fill(db)
        await back_up(db.readers, file)
    async with databases.open(target):
        replaced = databases.rows(target)
    aside = await restore(file, target, databases.url(target))

    rows = databases.rows(source)
    assert databases.rows(target) == rows and all(rows[name] for name in Base.metadata.tables.keys() - PASSING)
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600

    await restore(aside, target, databases.url(target))
    assert databases.rows(target) == replaced


@postgres_only
async def test_sqlite_moves_into_postgresql_and_can_come_back_the_same(databases, tmp_path):
    async with open_database(tmp_path) as db:
        await fill(db)
        async with db.write() as session:
            await session.execute(delete(Chat).filter_by(id=4))
        url = databases.url(tmp_path, empty=True)
        with pytest.raises(UserError, match="storage-in-use"):
            await move_to_postgres(tmp_path, url)
    with pytest.raises(UserError, match="storage-not-moved"):
        async with open_database(tmp_path, url):
            pass
    await move_to_postgres(tmp_path, url)
    with pytest.raises(UserError, match="storage-not-empty"):
        await move_to_postgres(tmp_path, url)

    async with open_database(tmp_path, url) as db:
        await back_up(db.readers, tmp_path / "back.db")
        async with db.write() as session:
            session.add(chat := Chat(space="here", title="New"))
    assert file_rows(tmp_path / "back.db") == file_rows(tmp_path / FILE_NAME)
    assert chat.id == 5  # Not that of the deleted one, which buttons may still name.


async def test_a_backup_taken_during_play_is_of_one_moment(db, tmp_path):
    async def play():
        while True:
            async with db.write() as session:
                session.add(chat := Chat(space="here", title="One of many"))
                await session.flush()
                session.add(Message(chat_id=chat.id, role=Role.PLAYER, status=Status.DONE, name="Ann"))

    playing, sizes = asyncio.create_task(play()), set()
    while len(sizes) < 3:
        await back_up(db.readers, tmp_path / "backup.db")
        rows = file_rows(tmp_path / "backup.db")
        assert len(rows["chats"]) == len(rows["messages"])
        sizes.add(len(rows["chats"]))
    playing.cancel()
    await asyncio.wait([playing])


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (lambda path: path.unlink(), "no-backup"),
        (lambda path: path.write_bytes(b""), "not-a-backup"),
        (lambda path: path.write_bytes(b"a card, perhaps" * 100), "not-a-backup"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "not-a-backup"),
    ],
)
async def test_a_bad_backup_is_refused_and_changes_nothing(databases, tmp_path, spoil, refusal):
    data_dir, file = tmp_path / "data", tmp_path / "backup.db"
    async with databases.open(data_dir) as db:
        await back_up(db.readers, file)
        await fill(db)
    before = databases.rows(data_dir)
    spoil(file)
    with pytest.raises(UserError, match=refusal):
        await restore(file, data_dir, databases.url(data_dir))
    assert databases.rows(data_dir) == before and not list(data_dir.glob(".partial*"))


async def test_a_database_in_use_is_not_replaced(db, databases, tmp_path):
    await back_up(db.readers, tmp_path / "backup.db")
    with pytest.raises(UserError, match="storage-in-use"):
        await restore(tmp_path / "backup.db", tmp_path / "data", databases.url(tmp_path / "data"))


async def test_what_a_newer_version_wrote_is_neither_opened_nor_restored(databases, tmp_path):
    async with databases.open(tmp_path / "data") as db:
        await back_up(db.readers, tmp_path / "newer.db")
        async with db.write() as session:
            await session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with closing(sqlite3.connect(tmp_path / "newer.db")) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(UserError, match="storage-newer"):
        async with databases.open(tmp_path / "data"):
            pass
    with pytest.raises(UserError, match="storage-newer"):
        await restore(tmp_path / "newer.db", tmp_path / "other", databases.url(tmp_path / "other"))


@sqlite_only
async def test_a_damaged_file_is_not_taken_for_a_new_one_and_a_backup_replaces_it(databases, tmp_path):
    async with databases.open(tmp_path) as db:
        await fill(db)
        await back_up(db.readers, tmp_path / "backup.db")
    (tmp_path / FILE_NAME).write_bytes(rubble := b"rubble" * 1000)
    with pytest.raises(StorageError, match="storage-damaged"):
        async with open_database(tmp_path):
            pass

    aside = await restore(tmp_path / "backup.db", tmp_path, None)
    assert aside.read_bytes() == rubble and file_rows(tmp_path / FILE_NAME) == file_rows(tmp_path / "backup.db")


def test_old_automatic_backups_expire_but_never_the_last(tmp_path):
    (folder := tmp_path / "backups").mkdir()
    ages = {
        "manual-a.db": 30,
        "before-b.db": 9,
        "before-b.db-wal": 9,  # A restore sets it aside too, and it holds story text.
        "scheduled-c.db": 8,
        ".partial-d": 8,
        "scheduled-e.db": 6,
        "scheduled-f.db": 5,
    }
    for name, days in ages.items():
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * DAY,) * 2)

    expire(tmp_path, 7)
    assert {path.name for path in folder.iterdir()} == {"manual-a.db", "scheduled-e.db", "scheduled-f.db"}
    expire(tmp_path, 1)
    assert {path.name for path in folder.iterdir()} == {"manual-a.db", "scheduled-f.db"}


async def test_a_job_runs_once_between_two_processes_and_again_after_a_failure(db, databases, tmp_path):
    runs = []

    async def work():
        runs.append(1)
        await asyncio.sleep(0.05)
        assert len(runs) != 2

    async def after(hours):
        async with db.write() as session:
            await session.execute(
                text(f"UPDATE jobs SET ran_at = ran_at - {hours * 3600}, taken_until = taken_until - {hours * 3600}")
            )
        await asyncio.gather(*(job.run_if_due() for job in jobs))
        return len(runs)

    async with databases.open(tmp_path / "data") as other:
        jobs = [Scheduled(each, "sweep", 10 * 3600, work) for each in (db, other)]
        assert [await after(hours) for hours in (0, 9, 2, 9, 2, 0, 1, 1)] == [0, 0, 1, 1, 2, 2, 3, 3]
