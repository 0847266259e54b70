"""What the tables share whose rows are worked out from a stretch of the story."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.base import Base

NOWHERE = -1  # Both ends of a span that holds no message.


class Anchored(Base):
    """A row that exists only while every message of its span is as it was. `core/chats/anchors.py` sees to that."""

    __abstract__ = True
    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), sort_order=-1)
    first: Mapped[int]  # Depths. Both ends belong to the span.
    last: Mapped[int]
    made_at: Mapped[int | None]  # On what a person wrote: the head's depth then. It outlives an undo, not a rewind.
