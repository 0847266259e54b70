"""Where fitted token rates are kept, so that a restart or another process sends the same prompt."""

from contextlib import suppress

from innkeep.core.store.database import Database
from innkeep.core.store.tables import Setting
from innkeep.core.text.tokens import TokenCounter
from innkeep.errors import StorageError

SPACE = "token-rates"  # They belong to nobody.


class Fits:
    """Keeps nothing, for a command that opens no database."""

    async def load(self, connection: str, model: str) -> TokenCounter | None:
        return None

    async def save(self, connection: str, model: str, counter: TokenCounter) -> None:
        pass


class StoredFits(Fits):
    def __init__(self, db: Database) -> None:
        self._db = db

    async def load(self, connection: str, model: str) -> TokenCounter | None:
        with suppress(StorageError):  # A reply that is under way goes on without the database.
            async with self._db.read() as session:
                if row := await session.get(Setting, (SPACE, f"{connection}/{model}")):
                    return TokenCounter(**row.value)
        return None

    async def save(self, connection: str, model: str, counter: TokenCounter) -> None:
        with suppress(StorageError):  # It can be learnt again.
            async with self._db.write(SPACE) as session:
                await session.merge(Setting(space=SPACE, name=f"{connection}/{model}", value=counter._asdict()))
