"""Erasures that have yet to be finished."""

from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.base import Base


class Errand(StrEnum):
    PERSON = "person"  # They have asked, and it is under way or was interrupted.
    SPENDING = "spending"  # What they spent on the day when they asked counts against that day's quota.
    SPACE = "space"  # The bot has been removed from it.
    FILES = "files"  # The rows are gone, and SQLite's files may still hold their text.


class Erasure(Base):
    __tablename__ = "erasures"
    errand: Mapped[Errand] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[float]
