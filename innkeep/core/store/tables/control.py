"""Who is kept out, what has been spent, and who did what."""

import time

from sqlalchemy import BigInteger, Index
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.base import Base


class Block(Base):
    """Someone shut out from chat. The config's block list is not stored."""

    __tablename__ = "blocks"
    space: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    level: Mapped[int]  # Of whoever made it. It holds for those below.
    name: Mapped[str]


class OpenRoom(Base):
    """One of the only rooms of a space that its players may use."""

    __tablename__ = "open_rooms"
    space: Mapped[str] = mapped_column(primary_key=True)
    place: Mapped[str] = mapped_column(primary_key=True)  # Without the space's own name, which can change.


class Spending(Base):
    """What one person's model calls of one kind cost in one space on one day."""

    __tablename__ = "spending"
    __table_args__ = (Index(None, "person", "day"),)
    space: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[int] = mapped_column(primary_key=True)  # Since the epoch, in UTC.
    person: Mapped[str] = mapped_column(primary_key=True)  # Empty for a call on nobody's behalf.
    purpose: Mapped[str] = mapped_column(primary_key=True)
    calls: Mapped[int]
    estimated: Mapped[int]  # Those of the calls whose tokens the server did not report.
    prompt_tokens: Mapped[int] = mapped_column(BigInteger)  # The cached ones included.
    cached_tokens: Mapped[int] = mapped_column(BigInteger)
    reply_tokens: Mapped[int] = mapped_column(BigInteger)


class AuditEntry(Base):
    __tablename__ = "audit"
    __table_args__ = (Index(None, "space", "id"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[float] = mapped_column(default=time.time)
    space: Mapped[str]
    person: Mapped[str]  # Who did it.
    name: Mapped[str]
    action: Mapped[str]  # A command's name, such as "access grant".
    subject: Mapped[str]  # To whom or what: a name or an id, and never story text.
