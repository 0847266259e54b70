import asyncio

from sqlalchemy import select

from innkeep.core.chats.inbox import Arrival, Inbox
from innkeep.core.chats.players import Author
from innkeep.core.store.tables import Chat, Message
from innkeep.errors import StorageError


async def test_a_message_does_not_pass_one_that_met_the_end_of_an_outage(db, monkeypatch):
    async with db.write() as session:
        session.add(Chat(space="here", room="hall", title="A story"))
    inbox, take_chat = Inbox(db), db.take_chat

    def say(text):
        return inbox.receive("here", "hall", Arrival(text, Author("ann", "Ann"), text))

    async def fail_once(*_):
        monkeypatch.setattr(db, "take_chat", take_chat)
        await asyncio.sleep(0)  # The second is waiting by now.
        raise StorageError("storage-away")

    monkeypatch.setattr(db, "take_chat", fail_once)
    outcomes = await asyncio.gather(say("One"), say("Two"), return_exceptions=True)
    assert [type(each) for each in outcomes] == [StorageError] * 2

    await asyncio.gather(say("One"), say("Two"))
    async with db.read() as session:
        assert [*await session.scalars(select(Message.text).order_by(Message.id))] == ["One", "Two"]
