"""Where fitted token rates are kept, so that a restart or another process sends the same prompt."""

from innkeep.core.store.database import Database
from innkeep.core.store.learnt import Learnt
from innkeep.core.text.tokens import TokenCounter


class Fits:
    """Keeps nothing, for a command that opens no database."""

    async def load(self, connection: str, model: str) -> TokenCounter | None:
        return None

    async def save(self, connection: str, model: str, counter: TokenCounter) -> None:
        pass


class StoredFits(Fits):
    def __init__(self, db: Database) -> None:
        self._learnt = Learnt(db, "token-rates")

    async def load(self, connection: str, model: str) -> TokenCounter | None:
        rates = await self._learnt.load(f"{connection}/{model}")
        return TokenCounter(**rates) if rates else None

    async def save(self, connection: str, model: str, counter: TokenCounter) -> None:
        await self._learnt.save(f"{connection}/{model}", counter._asdict())
