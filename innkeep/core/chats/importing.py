"""From a SillyTavern chat file to a chat."""

import hashlib
import json
import pickle
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from pydantic_core import to_json
from sqlalchemy import bindparam, false, insert, literal_column, null, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.planting import SLICE, Rows, planting
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Cast
from innkeep.core.formats.chatlog import ChatLog, ChatReader, LoggedMessage
from innkeep.core.formats.dates import read_date
from innkeep.core.store.database import Database
from innkeep.core.store.engines import SpelledJson
from innkeep.core.store.tables import CastMember, Chat, Json, Message, Role, Status

KEPT = "imported"  # In the `extra` of a slot's first swipe: the line that it came from.

# Rows arrive with their JSON written, and what they all share is in the statement: converting it row by row is slow.
INSERT = insert(Message).values(
    status=literal_column(f"'{Status.DONE}'"),
    state=literal_column("'{}'"),
    version=literal_column("0"),
    unsettled=false(),
    witnesses=null(),
    extra=bindparam("extra", type_=SpelledJson),
)

Voice = tuple[Role, str, str]  # With the avatar and the name.


@dataclass(frozen=True)
class PackedChat:
    """A chat file, ready to be stored. It is small in memory, and cheap to hand from a worker process."""

    outline: ChatLog  # With only one message of each voice. Of the players' voices, the latest is last.
    length: int
    digest: str  # Of its content, however that was spaced.
    created_at: float
    played_at: float
    slices: list[bytes] = field(repr=False)


def pack_chat(data: bytes) -> PackedChat:
    """Pure and slow: keep it off the event loop."""
    reader, digest, length = ChatReader(data), hashlib.sha256(), 0
    voices: dict[Voice, LoggedMessage] = {}
    rows: list[tuple[Voice, Json]] = []
    slices: list[bytes] = []
    dates: list[float] = []
    for length, message in enumerate(reader, 1):
        if message.is_user:
            voices.pop(_voice(message), None)
        voices[voice := _voice(message)] = message
        dates += filter(None, [message.swipes[message.chosen].sent_at])
        for row in _rows(message, length - 1, dates[-1] if dates else None):
            rows.append((voice, row))
            digest.update((row["extra"] + row["text"]).encode())
        if len(rows) >= SLICE:
            slices.append(pickle.dumps(rows))
            rows = []
    slices += [pickle.dumps(rows)] if rows else []
    digest.update(json.dumps(reader.header).encode())
    created_at = read_date((reader.header or {}).get("create_date")) or min(dates, default=time.time())
    outline = ChatLog(reader.header, [*voices.values()], reader.damaged)
    return PackedChat(outline, length, digest.hexdigest(), created_at, max(dates, default=created_at), slices)


@asynccontextmanager
async def importing(
    db: Database, chat: Chat, packed: PackedChat, cast: Cast, author: Author
) -> AsyncIterator[AsyncSession]:
    """Store the file as `chat`, which is new. Its player becomes `author`. Yields the last transaction."""
    log = packed.outline
    chat.created_at, chat.played_at = packed.created_at, packed.played_at
    chat.source = (chat.source or {}) | {"header": log.header}
    chat.settings = (chat.settings or {}) | ({"metadata": log.metadata} if log.metadata else {})
    speakers = {_voice(message): _speaker(message, log, cast, author, chat) for message in log.messages}
    async with planting(db, chat, INSERT, _unpacked(packed, speakers)) as session:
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


def _voice(message: LoggedMessage) -> Voice:
    role = Role.NARRATOR if message.is_narrator else Role.PLAYER if message.is_user else Role.CHARACTER
    return role, message.avatar, message.name


def _rows(message: LoggedMessage, depth: int, last_date: float | None) -> Iterator[Json]:
    for number, swipe in enumerate(message.swipes):
        yield {
            "depth": depth,
            "on_path": number == message.chosen,
            "hidden": message.hidden,
            "text": swipe.text,
            "reasoning": swipe.reasoning,
            "extra": "{}" if number else to_json({KEPT: message.kept}).decode(),
            **({"created_at": date} if (date := swipe.sent_at or last_date) else {}),
        }


def _speaker(message: LoggedMessage, log: ChatLog, cast: Cast, author: Author, chat: Chat) -> Json:
    card = cast.card_of(message)
    usual = (
        (log.user_name or author.display_name) if message.is_user else log.name or (card.name if card else chat.title)
    )
    return {
        "role": _voice(message)[0],
        "person": author.person,
        "card_id": card.id if card else None,
        "name": message.name or usual,
        "created_at": chat.created_at,
    }


def _unpacked(packed: PackedChat, speakers: dict[Voice, Json]) -> Iterator[Rows]:
    for some in packed.slices:
        yield [speakers[voice] | row for voice, row in pickle.loads(some)]
