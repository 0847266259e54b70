"""Two processes' worth of connections to one database."""

import asyncio

import pytest
from sqlalchemy import select, text

from innkeep.adapters.pacing import Budget, Priority
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.inbox import Arrival, Inbox
from innkeep.core.chats.players import Author
from innkeep.core.library.documents import Library, NewDocument
from innkeep.core.library.tags import cards_matching
from innkeep.core.store.leases import Leases
from innkeep.core.store.tables import Chat, Kind, Message
from tests.databases import cut_off, postgres_only
from tests.samples import card_json


@pytest.fixture
async def other(db, databases, tmp_path):
    async with databases.open(tmp_path / "data") as second:
        yield second


async def new_chat(db, room=None):
    async with db.write() as session:
        session.add(chat := Chat(space="here", room=room, title="A story", settings={"count": 0}))
    return chat.id


async def test_no_change_is_lost_whichever_way_it_is_locked(db, other):
    chat_id = await new_chat(db, "hall")

    async def count(database, scope):
        async with database.write(scope) as session:
            if scope == "hall":
                await database.take_chat(session, select(Chat.id).filter_by(room="hall"))
            chat = await session.get_one(Chat, chat_id)
            await asyncio.sleep(0.001)
            chat.settings = {"count": chat.settings["count"] + 1}

    await asyncio.gather(*(count(each, scope) for each in (db, other) for scope in (None, chat_id, "hall") * 10))
    assert (await Chats(db).get("here", chat_id)).settings == {"count": 60}


async def test_a_message_that_reaches_both_processes_is_stored_once(db, other):
    await new_chat(db, "hall")
    arrivals = [Arrival(str(number), Author("ann", "Ann"), f"Line {number}") for number in range(10)]
    await asyncio.gather(
        *(Inbox(each).receive("here", "hall", arrival) for arrival in arrivals for each in (db, other))
    )
    async with db.read() as session:
        assert list(await session.scalars(select(Message.text).order_by(Message.id))) == [
            each.text for each in arrivals
        ]


@postgres_only
async def test_one_chats_writer_holds_up_no_other_chat(db, other):
    first, second = await new_chat(db), await new_chat(db, "hall")
    async with db.write(first), asyncio.timeout(20):
        for each in (db, other):
            async with each.write(second):
                assert await Chats(each).exists(first)


async def test_odd_text_and_numbers_do_no_harm(db):
    library = Library(db)
    for name in ("Mira", "Mira", "Mira!", "mira b", "Mi\0ra"):
        await library.add(
            "here",
            NewDocument(Kind.CARD, name, card_json(name, tags=["inn\0"], n=await library.count(["here"], Kind.CARD))),
        )

    assert [each.name for each in await library.search(["here"], Kind.CARD, "mira")] == [
        "Mira",
        "Mira (2)",
        "mira b",
        "Mira!",
    ]
    assert len(await cards_matching(library, ["here"], "inn")) == 5
    assert await library.get(["here"], Kind.CARD, 10**17) is None


@postgres_only
async def test_peers_hear_each_other_and_catch_up_after_a_lost_connection(db, other, databases, tmp_path):
    reloads = asyncio.Queue()

    async def backwards(message):
        return message[::-1]

    for each in (db, other):
        each.peers.on_change("grants", lambda each=each: reloads.put(each))
    other.peers.on("mirror", backwards)
    long = "é" * 20_000 + "end"
    assert await db.peers.ask("mirror", long, seconds=20) == long[::-1]
    assert await other.peers.ask("mirror", "anybody?", seconds=0.1) is None
    await db.peers.tell("grants")
    assert await reloads.get() is other and reloads.empty()

    async with cut_off(databases.url(tmp_path / "data")):
        pass
    assert {await reloads.get(), await reloads.get()} == {db, other}


@postgres_only
async def test_a_lease_is_kept_until_it_expires_and_its_holder_learns_before_writing(db, other):
    chat_id, lost, buried = await new_chat(db), [], asyncio.Queue()
    mine, theirs = Leases(db, bool, lambda: lost.append(1)), Leases(other, bool, list)
    other.peers.on_gap(lambda: buried.put(1))
    for each in (mine, theirs):
        await each.serve("telegram")
    assert await mine.take(chat_id) is None and await theirs.take(chat_id) == db.peers.name
    assert (theirs.serving("telegram"), theirs.serving("discord")) == (2, 1)

    await mine._background.aclose()  # It freezes for a minute.
    mine._sure_until -= 60
    async with other.write() as session:
        await session.execute(text(f"UPDATE processes SET until = until - 60 WHERE name = '{db.peers.name}'"))
    await buried.get()
    assert await theirs.take(chat_id) is None

    async with db.write(chat_id):
        assert lost and not mine.holds(chat_id)
    await theirs.aclose()
    assert await mine.take(chat_id) is None
    await mine.aclose()


async def test_a_rate_budget_is_divided_among_the_processes():
    sharers = 1
    budget = Budget(20, 60, lambda: sharers)
    for _ in range(7):
        async with budget.spend(Priority.URGENT):
            pass
    assert budget.has_spare()
    sharers = 2
    assert not budget.has_spare()
