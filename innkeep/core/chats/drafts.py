"""A reply while it is being written: saved as it grows, and put in its place when it ends."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, update

from innkeep.core.chats.due import one_has_spoken
from innkeep.core.chats.tree import Tree
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Message, Status
from innkeep.errors import StorageError

SAVE_SECONDS = 0.75
_STREAMING = update(Message).filter_by(id=bindparam("draft"), status=Status.STREAMING)

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Draft:
    message_id: int
    text: str = ""
    reasoning: str = ""


class Autosave:
    """Commits all the replies that are streaming together, since SQLite has one writer."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._saved: dict[Draft, str] = {}

    @contextmanager
    def watching(self, draft: Draft) -> Iterator[None]:
        self._saved[draft] = draft.text
        try:
            yield
        finally:
            del self._saved[draft]

    async def run(self) -> None:
        while True:
            await asyncio.sleep(SAVE_SECONDS)
            try:
                await self.save()
            except StorageError:
                continue  # Each reply tells its room when it ends, and waits.
            except Exception:
                log.exception("Streaming replies could not be saved")

    async def save(self, *only: Draft) -> None:
        changed = {draft: draft.text for draft in only or self._saved if draft.text != self._saved.get(draft)}
        if not changed:
            return
        rows = [{"draft": draft.message_id, "text": text} for draft, text in changed.items()]
        async with self._db.write("drafts", ahead=True) as session:  # First words wait for this.
            await (await session.connection()).execute(_STREAMING, rows)
        self._saved |= {draft: text for draft, text in changed.items() if draft in self._saved}


async def close_draft(tree: Tree, message: Message, status: Status) -> bool:
    """End a streaming message. One with text becomes the head; one without leaves no trace, and False is returned."""
    if not message.text:
        await tree.session.execute(delete(Message).filter_by(id=message.id))
        return False
    message.status = status
    one_has_spoken(tree.chat)
    await tree.choose(message)
    return True
