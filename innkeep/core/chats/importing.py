"""From a SillyTavern chat file to a chat."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.planting import Swipes, planting
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Cast
from innkeep.core.formats.chatlog import ChatLog
from innkeep.core.formats.dates import read_date
from innkeep.core.store.database import Database
from innkeep.core.store.tables import CastMember, Chat, Message, Role, Status

KEPT = "imported"  # In the `extra` of a slot's first swipe: the line that it came from.


@asynccontextmanager
async def importing(db: Database, chat: Chat, log: ChatLog, cast: Cast, author: Author) -> AsyncIterator[AsyncSession]:
    """Store the file as `chat`, which is new. Its player becomes `author`. Yields the last transaction."""
    dates = [date for message in log.messages if (date := message.swipes[message.chosen].sent_at)]
    chat.created_at = read_date((log.header or {}).get("create_date")) or min(dates, default=time.time())
    chat.played_at = max(dates, default=chat.created_at)
    chat.source = (chat.source or {}) | {"header": log.header}
    chat.settings = (chat.settings or {}) | ({"metadata": log.metadata} if log.metadata else {})
    story = await asyncio.to_thread(_story, log, cast, chat, author.person, log.user_name or author.display_name)
    async with planting(db, chat, story) as session:
        _seat_cast(session, chat, cast)
        yield session


async def recast(db: Database, chat_id: int, cast: Cast) -> None:
    """Give its cast to a chat that came before its cards did."""
    replies = update(Message).filter_by(chat_id=chat_id, role=Role.CHARACTER, card_id=None)
    async with db.write() as session:
        _seat_cast(session, await session.get_one(Chat, chat_id), cast)
        if cast.group is None:
            await session.execute(replies.values(card_id=cast.members[0].id))
        for (_, name), card in cast.speakers.items():
            await session.execute(replies.filter_by(name=name).values(card_id=card.id))


def _seat_cast(session: AsyncSession, chat: Chat, cast: Cast) -> None:
    chat.settings = chat.settings | ({} if cast.group is None else {"group": cast.group})
    session.add_all(CastMember(chat_id=chat.id, card_id=card.id, seat=n) for n, card in enumerate(cast.members))


def _story(log: ChatLog, cast: Cast, chat: Chat, person: str, user_name: str) -> list[Swipes]:
    story: list[Swipes] = []
    sent_at = chat.created_at
    for depth, message in enumerate(log.messages):
        card, sent_at = cast.card_of(message), message.swipes[message.chosen].sent_at or sent_at
        shared = {
            "depth": depth,
            "status": Status.DONE,
            "hidden": message.hidden,
            "role": Role.NARRATOR if message.is_narrator else Role.PLAYER if message.is_user else Role.CHARACTER,
            "person": person,
            "card_id": card.id if card else None,
            "name": message.name or (user_name if message.is_user else log.name or (card.name if card else chat.title)),
        }
        story.append(
            [
                shared
                | {"text": swipe.text, "reasoning": swipe.reasoning, "created_at": swipe.sent_at or sent_at}
                | {"on_path": number == message.chosen, "extra": {} if number else {KEPT: message.kept}}
                for number, swipe in enumerate(message.swipes)
            ]
        )
    return story
