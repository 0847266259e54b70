"""How far each chat's room has been read, on a platform that keeps nothing for a bot that is away."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.base import Base


class Bookmark(Base):
    __tablename__ = "bookmarks"
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True)
    post_id: Mapped[str]  # It and all before it have been stored, or passed over for good.
