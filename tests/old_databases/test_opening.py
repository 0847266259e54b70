"""What an earlier version wrote opens whole, and its story goes on."""

import shutil

import aiosqlite
import pytest

from innkeep.core.store import copying
from innkeep.core.store.backups import back_up
from innkeep.core.store.database import FILE_NAME, connect, open_database
from innkeep.core.store.restoring import restore
from innkeep.core.store.schema import VERSION_TABLE, migrate, versions
from tests.databases import file_rows
from tests.old_databases.play import HERE, LORE, STORY
from tests.scenarios.conftest import on, table  # noqa: F401

every_version = pytest.mark.parametrize("old", sorted(HERE.glob("*.db")), ids=lambda path: path.stem)


async def install(old, data_dir, url):
    """As that version would have left it."""
    data_dir.mkdir()
    if not url:
        shutil.copy(old, data_dir / FILE_NAME)
        return
    async with connect(data_dir, url) as db, db.write() as session, aiosqlite.connect(old) as file:
        connection = await session.connection()
        await connection.run_sync(migrate, old.stem)
        await copying.to_server(file, (await connection.get_raw_connection()).driver_connection)


@every_version
async def test_every_value_survives_migration_and_a_backup_is_taken_first(old, tmp_path, databases):
    data_dir, before = tmp_path / "data", file_rows(old)
    await install(old, data_dir, url := databases.url(data_dir, empty=True))
    async with open_database(data_dir, url) as db:
        assert await db.version() == versions()[-1]
        await back_up(db.readers, tmp_path / "after.db")

    after = file_rows(tmp_path / "after.db")
    assert before["messages"] and before["whispers"] and before["revisions"] and before["blobs"]
    for name in before.keys() - {VERSION_TABLE}:
        assert len(after[name]) == len(before[name])
        assert all(any(row.items() <= now.items() for now in after[name]) for row in before[name]), name
    kept = [file_rows(path) for path in data_dir.glob("backups/*")]
    assert kept == ([] if old.stem == versions()[-1] else [before])


@every_version
@on("terminal")
async def test_its_story_goes_on_once_it_is_restored(old, table):  # noqa: F811
    await table.close()
    await restore(old, table.folder / "data", table.databases.url(table.folder / "data"))
    await table.open()
    await table.exchange("Show me the cellar", "Mind the water.")

    assert await table.stored() == [*STORY, "Show me the cellar", "Mind the water."]
    assert all(text in table.prompt for text in (LORE, "Rain all night.", "I have the key."))
    assert (await table.export())[2]["swipes"] == ["One is free.", "The attic is yours."]
