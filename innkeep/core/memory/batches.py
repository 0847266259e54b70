"""Which messages memory has yet to read, and how many of them go into one call."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Text, cast, func, select, true
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.anchors import Stamp
from innkeep.core.chats.importing import KEPT
from innkeep.core.chats.translated import as_the_model_read
from innkeep.core.memory.graph import Source, short_digest
from innkeep.core.memory.operations import Entry
from innkeep.core.prompt.scene import Line
from innkeep.core.store.tables import Message, Role, Status
from innkeep.core.store.tables.memory import Origin
from innkeep.core.text.tokens import TokenCounter

MESSAGES_PER_REPLY = 8  # With more than these to each reply, a batch ends early.


class Gap(NamedTuple):
    first: int
    last: int
    growing: bool  # It is the story's end, so a batch that is not full can wait for more.


@dataclass(frozen=True)
class Batch:
    source: Source
    stamp: Stamp
    lines: Sequence[Line]
    key: str  # Of which messages they are. It outlives an edit and a branch, but not a swipe or a deletion.


def gaps(entries: Iterable[Entry], head: int) -> Iterator[Gap]:
    """The head is never read, so swiping it costs nothing."""
    first = 0
    for start, end in sorted(each.source[:2] for each in entries if each.origin is Origin.EXTRACTION):
        if first < min(start, head):
            yield Gap(first, min(start, head) - 1, growing=False)
        first = max(first, end + 1)
    if first < head:
        yield Gap(first, head - 1, growing=True)


async def without_imported(session: AsyncSession, chat_id: int, gap: Gap) -> Gap:
    imported = select(Message.depth).where(*_within(chat_id, gap), cast(Message.extra, Text).startswith(f'{{"{KEPT}"'))
    last = await session.scalar(imported.order_by(Message.depth.desc()).limit(1))
    return gap if last is None else gap._replace(first=last + 1)


async def unread(session: AsyncSession, chat_id: int, spans: Iterable[Gap]) -> tuple[int, int, int]:
    """How many messages, replies and characters the gaps hold."""
    sums = func.count(), func.count().filter(Message.role == Role.CHARACTER), func.sum(func.length(Message.text))
    total = 0, 0, 0
    for gap in spans:
        counted = select(*sums).where(*_within(chat_id, gap), Message.status != Status.REMOVED, ~Message.hidden)
        messages, replies, characters = (await session.execute(counted)).one()
        total = total[0] + messages, total[1] + replies, total[2] + (characters or 0)
    return total


async def next_batch(
    session: AsyncSession, chat_id: int, gap: Gap, replies: int, tokens: float, count: TokenCounter
) -> Batch | None:
    """The gap's first batch. None if it should wait for more messages."""
    columns = Message.id, Message.version, Message.hidden, Message.depth, Message.status, Message.witnesses
    query = select(*columns, Message.role, Message.name, Message.text, Message.created_at)
    query = query.where(*_within(chat_id, gap))
    most = replies * MESSAGES_PER_REPLY
    rows = (await session.execute(query.order_by(Message.depth).limit(most))).all()
    end = _end(rows, replies, tokens, count)
    if not rows or (end is None and gap.growing and len(rows) < most):
        return None
    told = [row for row in rows[:end] if _is_told(row)]
    taken = rows[:end]
    witnesses = (told or taken)[0].witnesses
    source = Source(gap.first, taken[-1].depth, None if witnesses is None else tuple(witnesses))
    texts = await as_the_model_read(session, {row.id: row.text for row in told})
    key = short_digest([(row.depth, row.created_at) for row in told])
    lines = [Line(row.depth, row.role, row.name, texts[row.id]) for row in told]
    return Batch(source, [row[:3] for row in taken], lines, key)


def _end(rows: Sequence[Row[*tuple[Any, ...]]], replies: int, tokens: float, count: TokenCounter) -> int | None:
    """How many of the rows make a full batch."""
    told = [(at, row) for at, row in enumerate(rows) if _is_told(row)]
    used = itertools.accumulate(count(f"{row.name}: {row.text}\n\n") for _, row in told)
    for (at, row), total in zip(told, used, strict=True):
        if at > told[0][0] and (total > tokens or row.witnesses != told[0][1].witnesses):
            return at
        if (replies := replies - (row.role is Role.CHARACTER)) == 0:
            return at + 1
    return None


def _is_told(row: Row[*tuple[Any, ...]]) -> bool:
    return not row.hidden and row.status is not Status.REMOVED and bool(row.text.strip())


def _within(chat_id: int, gap: Gap) -> tuple[ColumnElement[bool], ...]:
    return Message.chat_id == chat_id, Message.on_path == true(), Message.depth.between(gap.first, gap.last)
