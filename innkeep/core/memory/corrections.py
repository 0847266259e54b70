"""What players say of memory. Each correction is one entry, so deleting it takes it back."""

import asyncio
import secrets
from collections.abc import Mapping, Sequence

from more_itertools import chunked
from sqlalchemy import bindparam, delete, insert, select

from innkeep.core.chats.settings import change_feature
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.formats.memory_schemas import ALIASES, NodeType
from innkeep.core.memory.graph import Graph, Node, Source, name_id
from innkeep.core.memory.ledger import Graphs, entry_row, new_entry
from innkeep.core.memory.operations import Correction, Entry
from innkeep.core.memory.proposals import LONGEST_NAME, UNPRINTABLE, names_in
from innkeep.core.memory.settings import NAME
from innkeep.core.memory.tables import cells
from innkeep.core.store.database import Database
from innkeep.core.store.engines import SpelledJson, to_json
from innkeep.core.store.tables import CastMember, Chat, Json, Message
from innkeep.core.store.tables.anchored import NOWHERE
from innkeep.core.store.tables.memory import MemoryCore, MemoryEntry, Origin
from innkeep.errors import UserError
from innkeep.priority import politely

LONGEST_TEXT = 2000
ROWS_AT_A_TIME = 1000
_INSERT = insert(MemoryEntry).values(operations=bindparam("operations", type_=SpelledJson))


class Corrections:
    """One person's, in one chat. Each method returns the id of the entry that it made."""

    def __init__(self, db: Database, graphs: Graphs, chat: Chat, person: str) -> None:
        self._db, self._graphs, self._chat, self._person = db, graphs, chat, person

    async def add(self, kind: NodeType, values: Mapping[str, str]) -> tuple[int, str]:
        """With the node's id. Under a name that memory knows, it is that node."""
        node_id = name_id(kind.id, values[kind.key]) if kind.key else secrets.token_hex(6)
        correction = _setting(node_id, kind, values).model_copy(update={"creates": True})
        return await self._store([correction]), node_id

    async def edit(self, kind: NodeType, node: Node, column: str, text: str) -> int:
        correction = _setting(node.id, kind, {column: text})
        return await self._store([correction], await self._in_the_know(kind, node, column))

    async def release(self, node: Node) -> int:
        return await self._store([Correction(id=node.id, type=node.type, releases=True)])

    async def pin(self, node: Node, *, pinned: bool) -> int:
        return await self._store([Correction(id=node.id, type=node.type, pinned=pinned)])

    async def forget(self, graph: Graph, node: Node) -> int:
        """A summary goes with all that it sums up."""
        leaves = graph.leaves(node)
        return await self._store([Correction(id=each.id, type=each.type, forgets_up_to=each.last) for each in leaves])

    async def undo(self, entry_id: int) -> bool:
        one = delete(MemoryEntry).filter_by(id=entry_id, chat_id=self._chat.id, origin=Origin.CORRECTION)
        async with self._db.write(self._chat.id) as session:
            return bool((await (await session.connection()).execute(one)).rowcount)

    async def _in_the_know(self, kind: NodeType, node: Node, column: str) -> tuple[str, ...] | None:
        """The seats that know what the column says, unless all do. Mending a secret must not tell it."""
        async with self._db.read() as session:
            members = (await session.scalars(select(CastMember).filter_by(chat_id=self._chat.id))).all()
        said, seats = cells(kind, node).get(column), []
        for member in members:
            theirs = (await self._graphs.seen(self._chat.id, Viewpoint.of(member, witnesses=True))).find(node.id)
            if said is None or (theirs and cells(kind, theirs).get(column) == said):
                seats.append(str(member.seat))
        return None if len(seats) == len(members) else tuple(seats)

    async def _store(self, corrections: Sequence[Correction], witnesses: tuple[str, ...] | None = None) -> int:
        entry = new_entry(self._chat.id, Origin.CORRECTION, Source(NOWHERE, NOWHERE, witnesses), corrections)
        entry.person = self._person
        async with self._db.write(self._chat.id) as session:
            chat = await session.get_one(Chat, self._chat.id)
            entry.made_at = await session.scalar(select(Message.depth).filter_by(id=chat.head_id))
            if any(each.creates or each.pinned for each in corrections):
                change_feature(chat, NAME, noted=True)
            session.add(entry)
        return entry.id


async def replace_memory(db: Database, chat_id: int, entries: Sequence[Entry] = (), person: str | None = None) -> None:
    """Everything that the chat's memory held goes, corrections included."""

    def spelled(entry: Entry) -> Json:
        row = entry_row(chat_id, *entry[1:])
        return row | {"person": person, "operations": to_json(row["operations"])}

    rows = await asyncio.to_thread(lambda: [*map(spelled, politely(entries))])
    async with db.write(chat_id) as session:
        for table in (MemoryEntry, MemoryCore):
            await session.execute(delete(table).filter_by(chat_id=chat_id))
        noted = any(entry.source.first == NOWHERE for entry in entries)
        change_feature(await session.get_one(Chat, chat_id), NAME, noted=noted or None, whole=None)
        for some in chunked(rows, ROWS_AT_A_TIME):
            await (await session.connection()).execute(_INSERT, some)


def _setting(node_id: str, kind: NodeType, values: Mapping[str, str]) -> Correction:
    values = {column: " ".join(UNPRINTABLE.sub(" ", text).split()) for column, text in values.items()}
    for column, text in values.items():
        if len(text) > (limit := LONGEST_NAME if column == kind.key else LONGEST_TEXT):
            raise UserError("memory-too-long", column=column, length=len(text), limit=limit)
        if not text and column == (kind.key or kind.main):
            raise UserError("memory-needs-text", column=column)
    return Correction(
        id=node_id,
        type=kind.id,
        title=values.get(kind.key or ""),
        aliases=names_in(values[ALIASES]) if kind.has_aliases and ALIASES in values else None,
        fields={column: text for column, text in values.items() if column in kind.fields},
    )
