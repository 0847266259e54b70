"""Recognising an event that a platform delivers a second time."""

import time

from sqlalchemy import delete

from innkeep.core.store.database import Database
from innkeep.core.store.tables import SeenEvent
from innkeep.periods import DAY

REMEMBER_SECONDS = 2 * DAY  # Telegram keeps an unconfirmed update for one day.


async def first_sight(db: Database, event_id: str) -> bool:
    async with db.write("seen") as session:
        if await session.get(SeenEvent, event_id):
            return False
        await session.execute(delete(SeenEvent).where(SeenEvent.at < time.time() - REMEMBER_SECONDS))
        session.add(SeenEvent(id=event_id))
        return True
