"""Recalled messages as a prompt quotes them."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from innkeep.core.memory.recall.found import FoundMessage
from innkeep.core.prompt.scene import Line
from innkeep.core.scenes.sending import Sending
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Message

SENTENCE = re.compile(r"[^.!?。！？\n]+[.!?。！？]*")


def quoted(message: FoundMessage) -> str:
    return f"{message.name}: {' '.join(message.text.split())}"


async def as_sent(db: Database, sending: Sending, found: Sequence[FoundMessage | None]) -> list[FoundMessage | None]:
    """None for one of which the scripts leave nothing. They run on the whole message, since a part may lack a tag."""
    if not (sending.rewrites and (ids := [each.ref.message for each in found if each])):
        return [*found]
    async with db.read() as session:
        query = select(Message.id, Message.depth, Message.role, Message.name, Message.text).where(Message.id.in_(ids))
        stored = {row.id: Line(*row[1:]) for row in await session.execute(query)}
    sent = dict(zip(stored, await sending.lines([*stored.values()]), strict=True))
    changed = {key: (line.text, sent[key].text) for key, line in stored.items() if line != sent[key]}
    return [_left(each, *changed[each.ref.message]) if each and each.ref.message in changed else each for each in found]


def _left(message: FoundMessage, stored: str, sent: str) -> FoundMessage | None:
    if (part := stored[message.ref.start : message.ref.end]).strip() != stored.strip():
        sent = " ".join(each for sentence in SENTENCE.findall(part) if (each := sentence.strip()) in sent)
    return message._replace(text=sent) if sent.strip() else None
