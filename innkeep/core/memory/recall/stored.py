"""Recall's SQL."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import bindparam, delete, insert, select, true
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.whispers import heard
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.memory.recall.found import FoundMessage, Ref
from innkeep.core.memory.recall.shelves import Said, Span, spans
from innkeep.core.scenes.history import WHISPERED
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Message, Status, Whisper
from innkeep.core.store.tables.recall import RecallSpan, RecallVector

PAGE = 512  # Rows in one statement, so that the event loop is never long at them.

T = TypeVar("T")

_SPANS = select(RecallSpan.first, RecallSpan.last, RecallSpan.id).filter_by(chat_id=bindparam("chat"))
_HEAD = select(Message.depth).join(Chat, Message.id == Chat.head_id).where(Chat.id == bindparam("chat"))
_SAID = select(*(getattr(Message, name) for name in Said._fields))
_TOLD = Message.status != Status.REMOVED, ~Message.hidden
_BETWEEN = _SAID.where(Message.chat_id == bindparam("chat"), Message.on_path == true(), *_TOLD)
_BETWEEN = _BETWEEN.where(Message.depth.between(bindparam("first"), bindparam("last"))).order_by(Message.depth)
# The chat is checked afterwards: given it, SQLite would walk the whole story instead of looking the ids up.
_BY_ID = _SAID.add_columns(Message.chat_id).where(Message.id.in_(bindparam("ids")), Message.on_path, *_TOLD)
_VECTORS = select(RecallVector.digest, RecallVector.levels).filter_by(chat_id=bindparam("chat"))
_VECTORS = _VECTORS.where(RecallVector.model == bindparam("model"), RecallVector.digest.in_(bindparam("digests")))


class Text(NamedTuple):
    """Something to embed, and the messages that it stands on."""

    digest: int
    text: str
    span: Span


def pages(items: Sequence[T], size: int = PAGE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


async def unchanged_spans(session: AsyncSession, chat_id: int) -> dict[Span, int]:
    rows = await (await session.connection()).execute(_SPANS, {"chat": chat_id})
    return {Span(first, last): key for first, last, key in rows}


async def mark_spans(db: Database, chat_id: int) -> dict[Span, int]:
    """Cover the story with spans. Read their messages afterwards, and no change can go unnoticed."""
    async with db.write(chat_id) as session:
        known, wanted = await unchanged_spans(session, chat_id), [*spans(await story_length(session, chat_id))]
        if outgrown := [key for span, key in known.items() if span not in wanted]:
            await (await session.connection()).execute(delete(RecallSpan).where(RecallSpan.id.in_(outgrown)))
        if new := [span._asdict() | {"chat_id": chat_id} for span in wanted if span not in known]:
            await (await session.connection()).execute(insert(RecallSpan), new)
            known = await unchanged_spans(session, chat_id)
    return {span: known[span] for span in wanted}


async def story_length(session: AsyncSession, chat_id: int) -> int:
    head = await session.scalar(_HEAD, {"chat": chat_id})
    return 0 if head is None else head + 1


async def said_in(db: Database, chat_id: int, span: Span) -> list[Said]:
    said: list[Said] = []
    async with db.read() as session:
        connection = await session.connection()
        for first in range(span.first, span.last + 1, PAGE):
            place = {"chat": chat_id, "first": first, "last": min(first + PAGE - 1, span.last)}
            said += map(Said._make, await connection.execute(_BETWEEN, place))
    return said


async def whispered(session: AsyncSession, chat_id: int, viewpoint: Viewpoint, below: int) -> list[Said]:
    if not viewpoint.confidant:
        return []
    return [said for each in await heard(session, chat_id, viewpoint, -1, below) for said in _halves(each, viewpoint)]


def _halves(whisper: Whisper, viewpoint: Viewpoint) -> Iterator[Said]:
    halves = (whisper.name, whisper.text), (whisper.hearer, whisper.answer)
    for half, (name, text) in enumerate(halves):
        if text:
            yield Said(
                -(2 * whisper.id + half), 0, whisper.depth, name, text, whisper.created_at, [f"{viewpoint.seat}"]
            )


async def quote(db: Database, chat_id: int, viewpoint: Viewpoint, refs: Sequence[Ref]) -> list[FoundMessage | None]:
    """Every word that recall returns is read here, as it stands now. So no index, however stale, can leak any."""
    found: dict[int, Said] = {}
    whispers: dict[int, Whisper] = {}
    async with db.read() as session:
        for ids in pages([ref.message for ref in refs if ref.message > 0]):
            for *said, chat in await (await session.connection()).execute(_BY_ID, {"ids": ids}):
                if chat == chat_id and (not viewpoint.partial or viewpoint.among(said[-1])):
                    found[said[0]] = Said._make(said)
        if viewpoint.confidant and (ids := [-ref.message // 2 for ref in refs if ref.message < 0]):
            own = select(Whisper).filter_by(chat_id=chat_id, seat=viewpoint.seat).where(Whisper.id.in_(ids))
            whispers = {w.id: w for w in await session.scalars(own) if viewpoint.reader in (None, w.person)}
    found |= {said.id: said for each in whispers.values() for said in _halves(each, viewpoint)}
    return [_quoted(ref, found.get(ref.message), whispers.get(-ref.message // 2)) for ref in refs]


def _quoted(ref: Ref, said: Said | None, whisper: Whisper | None) -> FoundMessage | None:
    if not said or said.version != ref.version:
        return None
    text = "…" * bool(ref.start) + said.text[ref.start : ref.end] + "…" * bool(said.text[ref.end :].strip())
    if not whisper:
        return FoundMessage(ref, said.depth, said.name, text)
    text = WHISPERED.format(whisper.name if ref.message % 2 else whisper.hearer, text)
    return FoundMessage(ref, said.depth, said.name, text, whisperer=whisper.person)


async def load_vectors(db: Database, chat_id: int, model: str, digests: Sequence[int]) -> dict[int, bytes]:
    found: dict[int, bytes] = {}
    async with db.read() as session:
        for some in pages([*{*digests}]):
            rows = await (await session.connection()).execute(
                _VECTORS, {"chat": chat_id, "model": model, "digests": some}
            )
            found.update(rows.all())
    return found


async def save_vectors(
    db: Database, chat_id: int, model: str, made: Sequence[tuple[Text, bytes]], marks: Collection[int]
) -> bool:
    """Unless one of those spans has changed since the texts were read: they may be words that have been erased."""
    rows = [text.span._asdict() | {"digest": text.digest, "levels": levels} for text, levels in made]
    async with db.write(chat_id) as session:
        if not {*marks} <= {*(await unchanged_spans(session, chat_id)).values()}:
            return False
        await (await session.connection()).execute(insert(RecallVector).values(chat_id=chat_id, model=model), rows)
    return True


async def drop_vectors(db: Database, chat_id: int, digests: Sequence[int]) -> None:
    for some in pages(digests):
        async with db.write(chat_id) as session:
            await session.execute(delete(RecallVector).filter_by(chat_id=chat_id).where(RecallVector.digest.in_(some)))
