"""Whether each model's template last opened the reasoning for it. If so, its first words are not the story."""

from contextlib import suppress

from cachetools import LRUCache

from innkeep.core.store.database import Database
from innkeep.core.store.tables import Setting
from innkeep.errors import StorageError

SPACE = "habits"  # They belong to nobody.
MODELS_KEPT = 1000


class Habits:
    """Stored, so that the first reply after a start shows no reasoning either."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._known: LRUCache[str, bool] = LRUCache(MODELS_KEPT)

    async def thinks_first(self, model: str) -> bool:
        if (known := self._known.get(model)) is None:
            async with self._db.read() as session:
                row = await session.get(Setting, (SPACE, model))
            known = self._known[model] = bool(row and row.value["thinks_first"])
        return known

    async def note(self, model: str, *, thinks_first: bool) -> None:
        if thinks_first != await self.thinks_first(model):
            self._known[model] = thinks_first
            with suppress(StorageError):  # It can be learnt again.
                async with self._db.write(SPACE) as session:
                    await session.merge(Setting(space=SPACE, name=model, value={"thinks_first": thinks_first}))
