"""Summaries that stand in for stretches of a story."""

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from innkeep.core.store.kinds import Json
from innkeep.core.store.tables.anchored import Anchored
from innkeep.core.store.tables.base import NEVER_REUSE_IDS


class Squash(Anchored):
    __tablename__ = "squashes"
    __table_args__ = (Index(None, "chat_id", "last"), NEVER_REUSE_IDS)
    text: Mapped[str]
    audiences: Mapped[list[Json]]  # Each set of witnesses that a message of its span has, as {"seats": …}.
