"""Erasing a person, or a whole space."""

import re
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple

from sqlalchemy import exists, or_, select

from innkeep.core.chats.planting import uproot
from innkeep.core.library import keeping
from innkeep.core.privacy import slices
from innkeep.core.privacy.holdings import Fate, holdings
from innkeep.core.privacy.stories import Withdrawal, chats_with
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Base, Chat, Document
from innkeep.core.store.tables.control import AuditEntry
from innkeep.periods import DAY

WRITTEN = (Fate.DELETED, Fate.STORY, Fate.WORKED_OUT)
AUDIT, SPENDING = Base.metadata.tables["audit"], Base.metadata.tables["spending"]


class Gone(NamedTuple):
    """What no cache may hold any longer. With neither, it is whatever is cached by its text."""

    chat_id: int | None = None
    document_id: int | None = None


Hold = Callable[[Chat], AbstractAsyncContextManager[object]]  # Meanwhile, no turn is taken in that chat.


class Eraser:
    def __init__(self, db: Database, hold: Hold, forget: Callable[[Gone], Awaitable[None]]) -> None:
        self._db, self._hold, self._forget = courteous(db), hold, forget

    async def knows(self, name: str) -> bool:
        """Whether anything that a person or a space wrote is stored."""
        columns = [table.c.space for table in (Chat.__table__, Document.__table__)]
        columns += [table.c[each.who] for table, each in holdings() if each.who and each.fate in WRITTEN]
        async with self._db.read() as session:
            return bool(await session.scalar(select(or_(*(exists().where(column == name) for column in columns)))))

    async def person(self, person: str) -> None:
        """Their own space bears their name."""
        await self.space(person)
        done: set[int] = set()
        # One of their chats may be branched before its turn comes.
        while chats := [chat for chat in await chats_with(self._db, [person]) if chat.id not in done]:
            for chat in chats:
                async with self._hold(chat):
                    if await self._exists(chat):
                        await Withdrawal(self._db, chat.id, [person]).run()
                await self._forget(Gone(chat_id=chat.id))
                done.add(chat.id)
        for table, holding in holdings():
            if holding.who and holding.fate in (Fate.DELETED, Fate.WORKED_OUT, Fate.UNSIGNED):
                await slices.change(self._db, table, table.c[holding.who] == person, holding.blank)
        await self._unname_in_audit(person)

    async def spending(self, payer: str, before: float) -> None:
        """A person's or a space's, of the days that had ended by then."""
        theirs = (SPENDING.c.person == payer) | (SPENDING.c.space == payer)
        await slices.change(self._db, SPENDING, theirs & (SPENDING.c.day < int(before // DAY)), None)

    async def space(self, space: str) -> None:
        async with self._db.read() as session:
            chats = (await session.scalars(select(Chat).filter_by(space=space))).all()
            documents = (await session.scalars(select(Document.id).filter_by(space=space))).all()
        for chat in chats:
            async with self._hold(chat):
                await uproot(self._db, chat.id)
            await self._forget(Gone(chat_id=chat.id))
        for document_id in documents:
            async with self._db.write() as session:
                if document := await session.get(Document, document_id):
                    await keeping.erase(session, document)
            await self._forget(Gone(document_id=document_id))
        for table, holding in reversed(holdings()):
            if "space" in table.columns and holding.fate is not Fate.QUOTA:
                await slices.change(self._db, table, table.c.space == space, None)
        await self.spending(space, before=time.time())

    async def _exists(self, chat: Chat) -> bool:
        async with self._db.read() as session:
            return await session.get(Chat, chat.id) is not None

    async def _unname_in_audit(self, person: str) -> None:
        """Where they are the one to whom something was done."""
        named = re.compile(rf"{re.escape(person)}(?!\d)")
        mentioned = AuditEntry.subject.contains(person, autoescape=True)
        async for rows in slices.read(self._db, AUDIT, mentioned, ["subject"]):
            theirs = AuditEntry.id.in_([row.id for row in rows if named.search(row.subject)])
            await slices.change(self._db, AUDIT, theirs, {"subject": "?"})
