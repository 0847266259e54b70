"""A whole story in brief, for matching a file's memory to its messages."""

import asyncio
import bisect
import itertools
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import select

from innkeep.core.chats.export import story_rows
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.memory.graph import Source, short_digest
from innkeep.core.store.database import Database
from innkeep.core.store.tables import CastMember, Message, Role, Status


class _Stored(NamedTuple):
    id: int
    depth: int
    on_path: bool
    role: Role
    text: str
    hidden: bool
    witnesses: list[str] | None


class Outline:
    def __init__(self, rows: Sequence[_Stored], cast: Sequence[Viewpoint]) -> None:
        rows = sorted(rows, key=lambda row: (row.depth, row.id))
        self._told, self._cast = [row for row in rows if row.on_path and not row.hidden], cast
        self._depths: list[int] = [row.depth for row in rows if row.on_path]
        self.length = len(self._depths)
        self.replies: list[int] = [row.depth for row in self._told if row.role is Role.CHARACTER and row.text.strip()]
        slots = itertools.groupby(rows, lambda row: row.depth)
        self.swipes = {depth: at for depth, slot in slots for at, row in enumerate(slot) if row.on_path}

    def replies_up_to(self, depth: int) -> int:
        """Luker's measure of how far a story has come."""
        return bisect.bisect_right(self.replies, depth)

    def places(self, first: int, last: int) -> tuple[int, int]:
        """A span of depths as a chat's file counts it, where a deleted message leaves no gap."""
        return min(first, bisect.bisect_left(self._depths, first)), bisect.bisect_right(self._depths, last) - 1

    def depths(self, first: int, last: int) -> tuple[int, int]:
        """The other way round. `last` must be in the story."""
        return self._depths[first - 1] + 1 if first > 0 else first, self._depths[last]

    def digest(self, first: int, last: int) -> str:
        return short_digest([row.text for row in self._span(first, last)])

    def source(self, first: int, last: int) -> Source:
        """Its witnesses are those who witnessed all of it."""
        lists = [row.witnesses for row in self._span(first, last)]
        if all(each is None for each in lists):
            return Source(first, last)
        return Source(first, last, tuple(str(each.seat) for each in self._cast if all(map(each.among, lists))))

    def _span(self, first: int, last: int) -> list[_Stored]:
        start, end = (bisect.bisect_left(self._told, at, key=attrgetter("depth")) for at in (first, last + 1))
        return self._told[start:end]


async def outline(db: Database, chat_id: int) -> Outline:
    async with db.read() as session:
        rows = await story_rows(session, chat_id, _Stored, Message.status.in_((Status.DONE, Status.CUT)))
        members = await session.scalars(select(CastMember).filter_by(chat_id=chat_id).order_by(CastMember.seat))
        cast = [Viewpoint(each.seat, True, each.late) for each in members]
    return await asyncio.to_thread(Outline, rows, cast)
