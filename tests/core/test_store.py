import asyncio
import stat
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from innkeep.core.library.documents import Library, NewDocument
from innkeep.core.store import trips
from innkeep.core.store.tables import Base, Kind
from tests.samples import book, card_json


async def test_the_migrations_make_the_tables_that_the_code_describes(db):
    async with db.read() as session:
        connection = await session.connection()
        assert await connection.run_sync(lambda c: compare_metadata(MigrationContext.configure(c), Base.metadata)) == []


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
async def test_the_data_is_private_to_its_owner(db, tmp_path):
    folder = tmp_path / "data"
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (folder, *folder.iterdir())} == {0}


@pytest.mark.parametrize(
    "lore", [book({"keys": ["a"], "odd": 1}, {"keys": ["b"]}), {"entries": {"7": {}, "2": {}}}, None]
)
async def test_a_document_comes_back_whole(db, lore):
    body = card_json(character_book=lore, extensions={"unknown": [1, None]}) | {"stray": "é"}
    library = Library(db)
    document, _ = await library.add("here", NewDocument(Kind.CARD, "Mira", body))
    assert await library.whole(document) == body


async def test_names_are_found_in_any_case_and_script_but_only_in_their_space(db):
    library = Library(db)
    for name in ("Ольга", "100% Ольга"):
        await library.add("here", NewDocument(Kind.CARD, name, card_json(name)))

    assert (await library.named(["here"], Kind.CARD, "  ОЛЬГА ")).name == "Ольга"
    assert [each.name for each in await library.search(["here"], Kind.CARD, "оль")] == ["Ольга", "100% Ольга"]
    assert [each.name for each in await library.search(["here"], Kind.CARD, "%")] == ["100% Ольга"]
    assert await library.named(["elsewhere"], Kind.CARD, "Ольга") is None


async def test_a_cancellation_in_the_pool_is_not_logged_as_a_fault(db, caplog):
    for error in (asyncio.CancelledError(), OSError()):
        db.readers.pool.logger.error("Exception during reset", exc_info=error)
    assert [record.exc_info[0] for record in caplog.records] == [OSError]


async def test_a_connection_that_is_stopped_while_it_closes_keeps_no_task_waiting():
    connection = await trips.connect(":memory:")
    closing = asyncio.create_task(connection.close())
    await asyncio.sleep(0)
    await connection.stop()  # As SQLAlchemy does when a write is cancelled a second time.
    await asyncio.wait_for(closing, 30)
