"""What the search agent has found. Each row is anchored to the player's message that it was found for."""

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.anchored import Anchored
from innkeep.core.store.tables.base import NEVER_REUSE_IDS


class SearchRun(Anchored):
    """The agent has considered this message, whether or not it wrote anything."""

    __tablename__ = "search_runs"
    __table_args__ = (Index(None, "chat_id", "last"), NEVER_REUSE_IDS)


class SearchNote(Anchored):
    """One version of a note. A later one of the same title replaces it, for as long as that one's message stays."""

    __tablename__ = "search_notes"
    __table_args__ = (Index(None, "chat_id", "last"), NEVER_REUSE_IDS)
    title: Mapped[str]
    folded_title: Mapped[str]
    content: Mapped[str]  # Empty where the agent has dropped the note.
    keywords: Mapped[list[str]] = mapped_column(JSON)
    constant: Mapped[bool]
    sources: Mapped[list[str]] = mapped_column(JSON)
    audiences: Mapped[list[list[str] | None]] = mapped_column(JSON)  # The witnesses of each message that it read.
