"""Who may come in, and which events already have."""

import time

from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.base import Base


class Grant(Base):
    """Access given from chat. The config's grants are not stored."""

    __tablename__ = "grants"
    space: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    level: Mapped[int]
    name: Mapped[str]


class SeenEvent(Base):
    """A command that has run, so that it does not run again if the platform delivers it twice."""

    __tablename__ = "seen_events"
    id: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time, index=True)
