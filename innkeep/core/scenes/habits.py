"""Whether each model's template last opened the reasoning for it. If so, its first words are not the story."""

from cachetools import LRUCache

from innkeep.core.store.database import Database
from innkeep.core.store.learnt import Learnt

MODELS_KEPT = 1000


class Habits:
    """Stored, so that the first reply after a start shows no reasoning either."""

    def __init__(self, db: Database) -> None:
        self._learnt = Learnt(db, "habits")
        self._known: LRUCache[str, bool] = LRUCache(MODELS_KEPT)

    async def thinks_first(self, model: str) -> bool:
        if (known := self._known.get(model)) is None:
            known = self._known[model] = bool((await self._learnt.load(model)).get("thinks_first"))
        return known

    async def note(self, model: str, *, thinks_first: bool) -> None:
        if thinks_first != await self.thinks_first(model):
            self._known[model] = thinks_first
            await self._learnt.save(model, {"thinks_first": thinks_first})
