"""What a step has worked out for a message and a speaker. It is kept, so that a swipe or a continue reuses it."""

import asyncio
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats import anchors
from innkeep.core.chats.snapshots import BEFORE
from innkeep.core.chats.tree import Tree
from innkeep.core.prompt.scene import Line
from innkeep.core.scenes.takes import Saver
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Derived, Json, Message, Status
from innkeep.core.text.digests import digest

STAMPED = 200  # Messages. Fewer than are ever read for a prompt, so that a continue sees the same ones.
LOOKED_BACK = 50  # Messages, for a step's latest result.
DEEPEST = 2**31 - 1

_IN_STORY = (Message.chat_id == bindparam("chat"), Message.on_path, Message.status != Status.REMOVED)
_AT_DEPTH = select(Message.id).where(*_IN_STORY, Message.depth == bindparam("depth"))
_KEPT = select(Derived.kind, Derived.body).where(Derived.message_id == _AT_DEPTH.scalar_subquery())
_RECENT = BEFORE.add_columns(Message.id).limit(LOOKED_BACK).subquery()
_LATEST = (
    select(Derived, _RECENT.c.depth)
    .join(_RECENT, _RECENT.c.id == Derived.message_id)
    .where(Derived.kind.like(bindparam("kinds"), escape="/"))
    .order_by(_RECENT.c.depth.desc())
    .limit(1)
)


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
    return digest(story, 12)


async def _versions(session: AsyncSession, chat_id: int, depth: int) -> str:
    """Like a stamp, for one who does not have the lines as a speaker reads them."""
    state = await anchors.stamp(session, chat_id, depth - STAMPED, depth)
    return digest(json.dumps(state), 12)


class Shelf:
    """What one take's steps find and leave. A player is waiting, so it is read once, and saved later."""

    def __init__(self, db: Database, savers: list[Saver]) -> None:
        self._db, self._savers, self._reading = db, savers, asyncio.Lock()
        self._stored: dict[int, dict[str, Json]] = {}  # By depth and kind.
        self._new: dict[str, tuple[Anchor, Json]] = {}  # By step.

    async def kept(self, anchor: Anchor, step: str) -> Json | None:
        body = self._new[step][1] if step in self._new else (await self._at(anchor)).get(anchor.kind(step))
        if not (body and set(body["confided"]) <= set(anchor.confided)):
            return None
        return body["result"] if body["stamp"] == anchor.stamp or await self._vouched(anchor, body) else None

    def keep(self, anchor: Anchor, step: str, result: Json) -> None:
        # What is not JSON fails here, in its own step, and not in the transaction that stores the reply.
        body = {"stamp": anchor.stamp, "confided": [*anchor.confided], "result": json.loads(json.dumps(result))}
        self._new[step] = anchor, body
        if self._save not in self._savers:
            self._savers.append(self._save)

    async def _save(self, session: AsyncSession) -> None:
        for step, (anchor, body) in self._new.items():
            if found := await session.scalar(_AT_DEPTH, {"chat": anchor.chat_id, "depth": anchor.depth}):
                await session.merge(
                    Derived(message_id=found, kind=anchor.kind(step), chat_id=anchor.chat_id, body=body)
                )

    async def _vouched(self, anchor: Anchor, body: Json) -> bool:
        if "vouched" not in body:
            return False
        async with self._db.read() as session:
            return bool(body["vouched"] == await _versions(session, anchor.chat_id, anchor.depth))

    async def _at(self, anchor: Anchor) -> dict[str, Json]:
        async with self._reading:
            if anchor.depth not in self._stored:
                async with self._db.read() as session:
                    rows = await session.execute(_KEPT, {"chat": anchor.chat_id, "depth": anchor.depth})
                    self._stored[anchor.depth] = {row.kind: row.body for row in rows}
        return self._stored[anchor.depth]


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

    async def vouch(self, session: AsyncSession) -> None:
        """A person has written it for the story as it is now, whatever was edited since the step ran."""
        self.row.body = self.row.body | {"vouched": await _versions(session, self.row.chat_id, self.depth)}


async def latest(tree: Tree, step: str, *, seat: int | None = None, below: int | None = None) -> Kept | None:
    """A step's newest result in the story, for any character or for one. Its stamp is not checked."""
    kinds = re.sub("[/%_]", r"/\g<0>", step) + (":%" if seat is None else f":{seat}")
    place = {"chat": tree.chat.id, "below": DEEPEST if below is None else below, "kinds": kinds}
    found = (await tree.session.execute(_LATEST, place)).first()
    return Kept(*found) if found else None
