"""Long-term memory. The graph itself is not stored: it is what a chat's entries add up to."""

from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.kinds import Json
from innkeep.core.store.tables.anchored import Anchored
from innkeep.core.store.tables.base import NEVER_REUSE_IDS, Base


class Origin(StrEnum):
    EXTRACTION = "extraction"
    COMPRESSION = "compression"
    CORRECTION = "correction"


class MemoryEntry(Anchored):
    """Some operations on the graph. A row is added or deleted, and never changed."""

    __tablename__ = "memory_entries"
    __table_args__ = (Index(None, "chat_id", "last"), NEVER_REUSE_IDS)
    origin: Mapped[Origin]
    witnesses: Mapped[list[str] | None]  # Of every message in the span, as on a message.
    operations: Mapped[list[Json]]
    person: Mapped[str | None]  # Who made the correction or brought the file, so that it can be erased with them.


class MemoryCore(Anchored):
    """The Core rows that one character's prompts carry until the history window next moves."""

    __tablename__ = "memory_cores"
    __table_args__ = (Index(None, "chat_id"), NEVER_REUSE_IDS)
    reader: Mapped[str]
    body: Mapped[Json]


class MemoryRebuild(Base):
    """A rebuild that has been asked for and has not finished."""

    __tablename__ = "memory_rebuilds"
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True)
    space: Mapped[str]
    person: Mapped[str]  # Whose calls they are.
    taken_until: Mapped[float]  # Until then, no other process takes it up.
