"""What keeps hundreds of chats moving: few trips to the database, first words first, and streams read in gulps."""

import asyncio
import json
import sqlite3
from contextlib import aclosing, closing
from types import SimpleNamespace

import pytest
from sqlalchemy import insert, select, text, update

from innkeep.core.chats.planting import sweep
from innkeep.core.library.documents import Library, NewDocument
from innkeep.core.library.laying import LARGE, lay_down
from innkeep.core.llm.backend import Delta, ModelError
from innkeep.core.llm.gathering import in_gulps
from innkeep.core.store import courtesy, trips
from innkeep.core.store.crowd import CROWD, LONGEST_WAIT
from innkeep.core.store.database import open_database
from innkeep.core.store.spaces import UNFINISHED
from innkeep.core.store.tables import Document, Kind, Original, Setting
from innkeep.core.store.trips import ROWS_AHEAD
from innkeep.errors import StorageError

COUNTING = text("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :last) SELECT i FROM n")


def soon():
    return asyncio.get_running_loop().time() + 60


@pytest.mark.parametrize("last", [1, ROWS_AHEAD - 1, ROWS_AHEAD, ROWS_AHEAD + 1, 3 * ROWS_AHEAD])
async def test_every_row_comes_once_and_in_order_however_it_is_fetched(db, last):
    wanted = list(range(1, last + 1))
    async with db.read() as session:
        assert list(await session.scalars(COUNTING, {"last": last})) == wanted
        assert [row async for row in await session.stream_scalars(COUNTING, {"last": last})] == wanted
        pages = (await session.stream_scalars(COUNTING, {"last": last})).partitions(77)
        assert [row async for page in pages for row in page] == wanted


async def test_a_write_that_goes_ahead_passes_those_that_wait_and_they_keep_their_order(db):
    order = []

    async def write(name, ahead=False):
        async with db.write("same", ahead=ahead):
            order.append(name)

    async with db.write("same"):
        writers = asyncio.gather(write(1), write(2), write("first words", ahead=True), write(3))
        await asyncio.sleep(0)
    await writers
    assert order == ["first words", 1, 2, 3]


async def test_a_write_holds_the_lock_from_its_first_read_and_is_undone_whole(db):
    async with db.write() as session:
        session.add(Setting(space="a", name="kept", value={}))
    with pytest.raises(ZeroDivisionError):
        async with db.write() as session:
            await session.execute(insert(Setting), [{"space": "a", "name": name, "value": {}} for name in "xy"])
            raise ZeroDivisionError
    async with db.write() as session:
        assert list(await session.scalars(select(Setting.name).filter_by(space="a"))) == ["kept"]
        if not db.shared:
            other = sqlite3.connect(db.writers.url.database, timeout=0)
            with closing(other), pytest.raises(sqlite3.OperationalError):
                other.execute("BEGIN IMMEDIATE")


@pytest.mark.parametrize("company", ["nobody", "this process", "another process"])
async def test_a_bulk_job_rests_between_its_slices_only_while_somebody_else_writes(tmp_path, monkeypatch, company):
    rests = []

    async def sleep(seconds):
        rests.append(seconds)

    async def write(db, name):
        async with db.write() as session:
            session.add(Setting(space="a", name=name, value={}))

    monkeypatch.setattr(courtesy, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(courtesy, "GAP_SECONDS", 0)
    monkeypatch.setattr(courtesy, "COMPANY_SECONDS", 3600)
    async with open_database(tmp_path) as db, open_database(tmp_path) as elsewhere:
        job = courtesy.courteous(db)
        await write(job, "first")
        if company != "nobody":
            await write(db if company == "this process" else elsewhere, "reply")
        await write(job, "second")
        await write(courtesy.courteous(job), "third")
    assert [rest > 0 for rest in rests] == [False, False, company != "nobody"]


async def test_a_write_waits_for_another_process_to_finish_and_gives_up_in_the_end(tmp_path, monkeypatch):
    async def write():
        async with db.write() as session:
            session.add(Setting(space="a", name="waited", value={}))

    async with open_database(tmp_path) as db:
        with closing(sqlite3.connect(db.writers.url.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            with monkeypatch.context() as hurried, pytest.raises(StorageError, match="storage-away"):
                hurried.setattr(trips, "WAIT_SECONDS", 0.01)
                await write()
            await asyncio.wait([waiting := asyncio.create_task(write())], timeout=0.05)
            assert not waiting.done()
            other.rollback()
            await waiting


async def test_a_reply_makes_way_for_a_crowd_of_writers_but_not_for_a_few_nor_for_ever(db, monkeypatch):
    naps = []

    async def nap(seconds):
        naps.append(seconds)

    async def write():
        async with db.write():
            await asyncio.sleep(0)

    monkeypatch.setattr("innkeep.core.store.crowd.asyncio", SimpleNamespace(sleep=nap))
    monkeypatch.setattr("innkeep.core.store.crowd.time", SimpleNamespace(monotonic=lambda: 1))
    make_way = db.crowd.patience()
    await asyncio.gather(*(write() for _ in range(CROWD - 1)))
    await make_way()
    assert not naps and not db.crowd.is_there()
    await asyncio.gather(*(write() for _ in range(CROWD)))
    await make_way()
    await make_way()
    assert sum(naps) == LONGEST_WAIT


async def test_a_stream_is_not_read_on_while_nobody_takes_from_it():
    read = []

    async def stream():
        for word in "abc":
            await asyncio.sleep(0.001)
            read.append(word)
            yield Delta(word)

    async with in_gulps(stream(), lambda: 1) as gulps:
        heard = await gulps.take(soon())
        await asyncio.sleep(0.05)
        assert read == ["a", "b"]
        while gulp := await gulps.take(soon()):
            heard += gulp
    assert [delta.text for delta in heard] == read == ["a", "b", "c"]


async def test_what_came_together_is_taken_together_and_before_the_failure_that_followed_it():
    async def stream():
        for word in "abc":
            yield Delta(word)
        raise ModelError("model-dropped")

    async with in_gulps(stream(), lambda: 200) as gulps:
        assert [delta.text for delta in await gulps.take(soon())] == ["a", "b", "c"]
        with pytest.raises(ModelError, match="model-dropped"):
            await gulps.take(soon())


async def test_a_stream_that_stalls_keeps_back_nothing_and_is_closed_on_leaving():
    closed = []

    async def stream():
        try:
            yield Delta("a")
            await asyncio.sleep(0)
            yield Delta("b")
            await asyncio.Event().wait()
        finally:
            closed.append(True)

    async with aclosing(stream()) as deltas:
        async with in_gulps(deltas, lambda: 200) as gulps:
            heard = ""
            while heard != "ab":
                heard += "".join(delta.text for delta in await gulps.take(soon()))
            with pytest.raises(ModelError, match="model-stalled"):
                await gulps.take(0)
        assert closed


def atlas():
    entries = {str(uid): {"uid": uid, "content": f"Place {uid} ☃"} for uid in range(LARGE + 7)}
    return NewDocument(Kind.LOREBOOK, "Atlas", {"entries": entries}, image=b"map", source={"file": "Atlas.json"})


async def test_a_large_book_is_stored_in_slices_whole_and_once(db):
    library, new = Library(db), atlas()
    (one, first), (other, second) = await asyncio.gather(library.add("a", new), library.add("a", new))
    assert one.id == other.id and {first, second} == {True, False} and not (await library.add("a", new))[1]
    found = await library.named(["a"], Kind.LOREBOOK, "atlas")
    assert json.dumps(await library.whole(found)) == json.dumps(new.body)
    assert await library.blob(found.image) == b"map" and found.source == new.source
    async with db.read() as session:
        assert not await session.get(Original, found.id)
    card, _ = await library.add("a", NewDocument(Kind.CARD, "Guide", body := {"character_book": new.body}))
    async with db.read() as session:
        assert (await session.get_one(Original, card.id)).body == body
    assert not await library.count([UNFINISHED], Kind.LOREBOOK)


async def test_a_large_book_that_was_interrupted_is_never_seen_and_is_cleared_away(db):
    library, new = Library(db), atlas()
    await lay_down(db, new.kind, new.body)
    assert not await library.count(["a"], Kind.LOREBOOK)
    async with db.write() as session:
        await session.execute(update(Document).filter_by(space=UNFINISHED).values(created_at=0))
    await sweep(db)
    assert (await library.add("a", new))[1] and not await library.count([UNFINISHED], Kind.LOREBOOK)
