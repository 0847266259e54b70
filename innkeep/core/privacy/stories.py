"""Taking one person out of a story that others go on with.

Their messages become empty removed ones, so no depth or parent changes. Every step can be done again, and the last is
the one that takes their id off, so an erasure that was interrupted still finds the chat.
"""

import asyncio
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, and_, bindparam, exists, func, or_, select, union, update

from innkeep.core.chats import pictures
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.snapshots import CONFIDED, SET, VEILS, in_public
from innkeep.core.chats.suggestions import suggestion_kind
from innkeep.core.privacy import slices
from innkeep.core.privacy.holdings import Fate, holdings
from innkeep.core.privacy.quotes import Quotes
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Base, Chat, Derived, Json, Message, Player, Post, Role, Status, Whisper
from innkeep.priority import politely

MESSAGES, WHISPERS, DERIVED, POSTS, CONVERSATIONS = (
    Base.metadata.tables[name] for name in ("messages", "whispers", "derived", "posts", "conversations")
)
EMPTY: Json = {"status": Status.REMOVED, "unsettled": False, "unposted": False, "persona_id": None}
EMPTY |= {"name": "", "text": "", "reasoning": "", "state": {}, "extra": {}, "version": Message.version + 1}


def written_by(persons: Collection[str]) -> ColumnElement[bool]:
    return Message.person.in_(persons) & (Message.role != Role.CHARACTER)


async def chats_with(db: Database, persons: Collection[str]) -> Sequence[Chat]:
    theirs = union(*(select(each.chat_id).where(each.person.in_(persons)) for each in (Message, Whisper, Player)))
    async with db.read() as session:
        return (await session.scalars(select(Chat).where(Chat.id.in_(theirs)))).all()


class Withdrawal:
    """Run it while no turn is being taken in the chat."""

    def __init__(self, db: Database, chat_id: int, persons: Collection[str]) -> None:
        self._db, self._chat_id, self._persons = db, chat_id, persons
        self._here = Message.chat_id == chat_id
        self._theirs = self._here & written_by(persons)
        self._whispered = (Whisper.chat_id == chat_id) & Whisper.person.in_(persons)
        self._quotes = Quotes()
        self._said: set[int] = set()  # Hashes of their whole texts.
        self._set_by_them: set[tuple[str, str]] = set()
        self._variables: Json = {}  # As the last snapshot had them.

    async def run(self) -> None:
        first = await self._first_depth()
        if first is not None:
            await self._cut_quotes(first)
        await self._change(MESSAGES, self._theirs, EMPTY)
        await self._move_head()
        if first is not None:
            await self._drop_what_was_worked_out(first)
        their_ids = select(Message.id).where(self._theirs)
        drafted = Derived.kind.in_([*map(suggestion_kind, self._persons)])
        await self._change(DERIVED, (Derived.chat_id == self._chat_id) & (Derived.message_id.in_(their_ids) | drafted))
        # The posts stay on record, so that one which is delivered again is not stored again.
        await self._change(POSTS, Post.slot.in_(their_ids), {"digest": ""})
        await self._change(WHISPERS, self._whispered)
        await self._change(MESSAGES, self._here & Message.person.in_(self._persons), {"person": None})

    async def _change(self, table: Table, where: ColumnElement[bool], values: Json | None = None) -> None:
        await slices.change(self._db, table, where, values, self._chat_id)

    async def _first_depth(self) -> int | None:
        """From where on a model may have read them. What waits in the inbox has no depth yet."""
        placed = self._theirs & (Message.on_path | Message.parent_id.is_not(None))
        async with self._db.read() as session:
            depths = [
                await session.scalar(select(func.min(Message.depth)).where(placed)),
                await session.scalar(select(func.min(Whisper.depth)).where(self._whispered)),
            ]
        return min((depth for depth in depths if depth is not None), default=None)

    async def _cut_quotes(self, first: int) -> None:
        for table, where in ((MESSAGES, self._theirs), (WHISPERS, self._whispered)):
            async for rows in slices.read(self._db, table, where, ["text"]):
                self._said.update(hash(row.text) for row in rows if row.text)
                await asyncio.to_thread(self._quotes.learn, [row.text for row in rows])
        names = ["depth", "role", "person", "text", "reasoning", "state", "extra"]
        async for rows in slices.read(self._db, MESSAGES, self._here, names):
            await self._rewrite(MESSAGES, await asyncio.to_thread(self._without_them, rows, first))
        for table, name in ((WHISPERS, "answer"), (CONVERSATIONS, "lines")):
            async for rows in slices.read(self._db, table, table.c.chat_id == self._chat_id, [name]):
                old = {row.id: getattr(row, name) for row in rows}
                cut = await asyncio.to_thread(self._quotes.cut_within, old)
                await self._rewrite(table, [{"row": key, name: new} for key, new in cut.items() if new != old[key]])

    def _without_them(self, rows: Sequence[Row[Any]], first: int) -> list[Json]:
        """What other players wrote is theirs, and stays word for word."""
        changed = []
        for row in politely(rows):
            reply = row.role is Role.CHARACTER
            theirs = not reply and row.person in self._persons
            if variables := row.state.get("variables"):
                new = ((name, value) for name, value in variables.items() if self._variables.get(name) != value)
                self._set_by_them.update(pair for pair in new if theirs and _is_text(pair[1]))
                self._variables = variables
            if row.depth >= first and not theirs:
                text, extra = self._quotes.cut_within([row.text, row.extra]) if reply else (row.text, row.extra)
                state = self._snapshot(row.state)
                if (text, "", state, extra) != (row.text, row.reasoning, row.state, row.extra):
                    changed.append({"row": row.id, "text": text, "reasoning": "", "state": state, "extra": extra})
        return changed

    def _snapshot(self, state: Json) -> Json:
        others = [person for person in state.get(CONFIDED, ()) if person not in self._persons]
        if others != [*state.get(CONFIDED, ())]:
            state = {key: value for key, value in in_public(state).items() if key not in VEILS.values()}
            state[CONFIDED] = others
        return state | {
            key: self._quotes.cut_within({name: each for name, each in state[key].items() if self._stays(name, each)})
            for key in (*VEILS, *VEILS.values(), SET)
            if key in state
        }

    def _stays(self, name: str, value: object) -> bool:
        return not (_is_text(value) and ((name, value) in self._set_by_them or hash(value) in self._said))

    async def _rewrite(self, table: Table, rows: Sequence[Json]) -> None:
        if rows:
            async with self._db.write(self._chat_id) as session:
                await (await session.connection()).execute(update(table).filter_by(id=bindparam("row")), rows)

    async def _move_head(self) -> None:
        async with Chats(self._db).writing(self._chat_id) as tree:
            if (head := await tree.head()) and head.status is Status.REMOVED:
                await tree.remove(head)

    async def _drop_what_was_worked_out(self, first: int) -> None:
        """Not only from their messages: each summary or extraction has read the ones before it."""
        later = self._here & (Message.depth >= first)
        await self._change(MESSAGES, later, {"version": Message.version + 1})  # Voids work that is under way.
        worked_out = Derived.message_id.in_(select(Message.id).where(later)) & (Derived.kind != pictures.NAME)
        await self._change(DERIVED, (Derived.chat_id == self._chat_id) & worked_out)
        for table, holding in holdings():
            if holding.fate is Fate.WORKED_OUT:
                goes = or_(table.c.last >= first, table.c.made_at >= first)
                if holding.who:  # What someone else wrote by hand goes only with a message that it is about.
                    about = exists().where(self._theirs, Message.depth.between(table.c.first, table.c.last))
                    goes = and_(goes, table.c[holding.who].is_(None) | about)
                await self._change(table, (table.c.chat_id == self._chat_id) & goes)


def _is_text(value: object) -> bool:
    """Numbers, such as hit points, are the game's."""
    return isinstance(value, str) and not value.lstrip("-").replace(".", "", 1).isdecimal()
