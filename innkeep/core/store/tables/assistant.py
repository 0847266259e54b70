"""Conversations with the assistant, and the changes that wait for a yes."""

import time
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.kinds import Json, Kind
from innkeep.core.store.tables.base import NEVER_REUSE_IDS, Base


class Verdict(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REJECTED = "rejected"
    STALE = "stale"  # What it changes had been changed in another way.


def _document(ondelete: str = "CASCADE") -> Mapped[int | None]:
    return mapped_column(ForeignKey("documents.id", ondelete=ondelete), index=True)


class Conversation(Base):
    """One person's talk with the assistant in one room."""

    __tablename__ = "conversations"
    __table_args__ = (UniqueConstraint("room", "person"), NEVER_REUSE_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    space: Mapped[str]
    person: Mapped[str]
    room: Mapped[str]
    listening: Mapped[bool]  # What they type there is for the assistant, with no command before it.
    kind: Mapped[Kind]
    document_id: Mapped[int | None] = _document()  # What it is about. Empty while that has yet to be made.
    seed: Mapped[Json | None] = mapped_column(JSON(none_as_null=True))  # What that starts from.
    card_id: Mapped[int | None] = _document("SET NULL")  # Whom a workflow or a schema is for.
    chat_id: Mapped[int | None] = mapped_column(ForeignKey("chats.id", ondelete="SET NULL"), index=True)
    lines: Mapped[list[Json]] = mapped_column(default=list)
    created_at: Mapped[float] = mapped_column(default=time.time)


class Proposal(Base):
    """A change that has not been made. It never changes itself, so a button approves just what was shown."""

    __tablename__ = "proposals"
    __table_args__ = (Index(None, "space", "person"), NEVER_REUSE_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    space: Mapped[str]
    person: Mapped[str]
    verdict: Mapped[Verdict] = mapped_column(default=Verdict.WAITING)  # Once the assistant knows it, the row goes.
    document_id: Mapped[int | None] = _document()  # What it changes or, if it makes something, the card to bind it to.
    book_id: Mapped[int | None] = _document()  # The card's lorebook, where that is changed or bound too.
    newer_id: Mapped[int | None] = _document("SET NULL")  # The version that the card is updated to.
    conversation_id: Mapped[int | None] = mapped_column(ForeignKey("conversations.id", ondelete="SET NULL"), index=True)
    change: Mapped[Json]
    created_at: Mapped[float] = mapped_column(default=time.time)


class Edition(Base):
    """A later version of a card as its author published it: what the next update is compared with."""

    __tablename__ = "editions"
    __table_args__ = (NEVER_REUSE_IDS,)
    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), index=True)
    body: Mapped[Json]
    pristine_book: Mapped[bool]  # The card's lorebook has been brought into line with this version's.
