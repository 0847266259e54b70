"""What the bot has found out by itself. It can be learnt again, so a reply goes on while the database is failing."""

from contextlib import suppress

from innkeep.core.store.database import Database
from innkeep.core.store.tables import Json, Setting
from innkeep.errors import StorageError


class Learnt:
    def __init__(self, db: Database, topic: str) -> None:
        """The topic stands where a setting has its space, since these belong to nobody."""
        self._db, self._topic = db, topic

    async def load(self, name: str) -> Json:
        with suppress(StorageError):
            async with self._db.read() as session:
                if row := await session.get(Setting, (self._topic, name)):
                    return row.value
        return {}

    async def save(self, name: str, value: Json) -> None:
        with suppress(StorageError):
            async with self._db.write(self._topic) as session:
                await session.merge(Setting(space=self._topic, name=name, value=value))
