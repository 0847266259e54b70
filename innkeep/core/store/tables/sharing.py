"""What the processes that share a database know of each other."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.base import Base

PASSING = {"info": {"passing": True}}  # True only of processes that are running, so it is left out of copies.


class Job(Base):
    """When a scheduled job last ran, so that it keeps its rhythm across restarts."""

    __tablename__ = "jobs"
    name: Mapped[str] = mapped_column(primary_key=True)
    ran_at: Mapped[float]
    taken_until: Mapped[float] = mapped_column(default=0)  # No other process begins it before then.


class Process(Base):
    """A process on PostgreSQL. All its leases last as long as this row, so one write renews them."""

    __tablename__ = "processes"
    __table_args__ = PASSING
    name: Mapped[str] = mapped_column(primary_key=True)
    platforms: Mapped[list[str]]
    until: Mapped[float]  # By the database's clock.


class Lease(Base):
    """The one process that may take a chat's turns."""

    __tablename__ = "leases"
    __table_args__ = PASSING
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True)
    holder: Mapped[str] = mapped_column(ForeignKey("processes.name", ondelete="CASCADE"), index=True)
