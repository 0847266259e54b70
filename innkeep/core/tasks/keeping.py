"""What a step has worked out for a message and a speaker. It is kept, so that a swipe or a continue reuses it."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.tree import Tree
from innkeep.core.prompt.scene import Line
from innkeep.core.store.tables import Derived, Json, Message, Status

STAMPED = 200  # Messages. Fewer than are ever read for a prompt, so that a continue sees the same ones.
LOOKED_BACK = 50  # Messages, for a step's latest result.

_IN_STORY = (Message.chat_id == bindparam("chat"), Message.on_path, Message.status != Status.REMOVED)
_AT_DEPTH = select(Message.id).where(*_IN_STORY, Message.depth == bindparam("depth"))
_KEPT = select(Derived.body).where(Derived.message_id == _AT_DEPTH.scalar_subquery(), Derived.kind == bindparam("kind"))


class Anchor(NamedTuple):
    """A point of a story, as one speaker knows it."""

    chat_id: int
    depth: int
    speaker: str
    stamp: str  # Of the story up to there, so that an edit or a deletion makes what was kept void.
    confided: Sequence[str]  # The people whose whispers the speaker knows.

    def kind(self, step: str) -> str:
        return f"{step}:{self.speaker}"


def stamp_of(lines: Sequence[Line]) -> str:
    story = "\0".join([line.text for line in lines[-STAMPED:]])
    return hashlib.blake2b(story.encode(errors="replace"), digest_size=12).hexdigest()


async def kept(session: AsyncSession, anchor: Anchor, step: str) -> Json | None:
    row = await session.scalar(_KEPT, {"chat": anchor.chat_id, "depth": anchor.depth, "kind": anchor.kind(step)})
    holds = row and row["stamp"] == anchor.stamp and set(row["confided"]) <= set(anchor.confided)
    return row["result"] if row and holds else None


async def keep(session: AsyncSession, anchor: Anchor, step: str, result: Json) -> None:
    if message_id := await session.scalar(_AT_DEPTH, {"chat": anchor.chat_id, "depth": anchor.depth}):
        body = {"stamp": anchor.stamp, "confided": [*anchor.confided], "result": result}
        await session.merge(Derived(message_id=message_id, kind=anchor.kind(step), chat_id=anchor.chat_id, body=body))


class Kept(NamedTuple):
    row: Derived  # In a writing session, it can be amended or deleted.
    depth: int  # Of the message that it is bound to.

    @property
    def result(self) -> Json:
        return dict(self.row.body["result"])

    def may_read(self, reader: str) -> bool:
        """It may hold something of a whisper, and then only the one who whispered may see it."""
        return set(self.row.body["confided"]) <= {reader}

    def amend(self, result: Json) -> None:
        self.row.body = self.row.body | {"result": result}


async def latest(tree: Tree, step: str, *, seat: int | None = None, below: int | None = None) -> Kept | None:
    """A step's newest result in the story, for any character or for one. Its stamp is not checked."""
    recent = tree.story().with_only_columns(Message.id, Message.depth)
    messages = (recent if below is None else recent.where(Message.depth < below)).limit(LOOKED_BACK).subquery()
    kinds = Derived.kind.startswith(f"{step}:", autoescape=True) if seat is None else Derived.kind == f"{step}:{seat}"
    query = select(Derived, messages.c.depth).join(messages, messages.c.id == Derived.message_id).where(kinds)
    found = (await tree.session.execute(query.order_by(messages.c.depth.desc()).limit(1))).first()
    return Kept(*found) if found else None
