"""Chats, their messages, and what hangs on them."""

import time
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.kinds import Json
from innkeep.core.store.tables.base import NEVER_REUSE_IDS, Base


class Role(StrEnum):
    PLAYER = "player"
    CHARACTER = "character"
    NARRATOR = "narrator"


class Status(StrEnum):
    INBOX = "inbox"  # A player's message that no turn has taken yet.
    HELD = "held"  # Not yet in the inbox, because a proxy may post it again under another name.
    STREAMING = "streaming"  # A turn is writing it. One found so at start-up was interrupted.
    DONE = "done"
    CUT = "cut"  # Ended before the model had finished.
    REMOVED = "removed"  # Out of the story. The row keeps its place, so that no depth changes.


class Poster(StrEnum):
    BOT = "bot"
    PLAYER = "player"  # Or a proxy, on their behalf.
    REPLACED = "replaced"  # A player's post for which the bot's copy now stands, so its deletion means nothing.
    EXTRA = "extra"  # The bot's, beside the message: a picture, a voice note or a transcript.


class Chat(Base):
    __tablename__ = "chats"
    __table_args__ = (Index(None, "space", "played_at"), NEVER_REUSE_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    space: Mapped[str]
    room: Mapped[str | None] = mapped_column(unique=True)  # Where it is the current chat.
    title: Mapped[str]
    head_id: Mapped[int | None]
    settings: Mapped[Json] = mapped_column(default=dict)
    seats: Mapped[int | None]  # How many its cast has been given. Empty until the cast first changes.
    due: Mapped[Json | None] = mapped_column(JSON(none_as_null=True))  # The characters who have yet to speak.
    digest: Mapped[str | None] = mapped_column(index=True)  # Of the file that it was imported from.
    proxied: Mapped[bool] = mapped_column(default=False)  # Someone has played in it through a proxy.
    source: Mapped[Json] = mapped_column(default=dict)  # That file's name and header, kept for export.
    created_at: Mapped[float] = mapped_column(default=time.time)
    played_at: Mapped[float] = mapped_column(default=time.time)


class CastMember(Base):
    __tablename__ = "cast_members"
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True)
    card_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True, index=True)
    seat: Mapped[int] = mapped_column(default=0)  # Never given to another, because witnesses are named by it.
    late: Mapped[bool] = mapped_column(default=False)  # Came after the story had begun.
    away: Mapped[bool] = mapped_column(default=False)  # Out of the cast for now.
    missed: Mapped[bool] = mapped_column(default=False)  # Has been late or away.
    muted: Mapped[bool | None]  # Empty leaves it to an imported group's settings.
    confidant: Mapped[bool] = mapped_column(default=False)  # Has been whispered to.
    connection: Mapped[str] = mapped_column(default="")  # Empty for the chat's.


class Player(Base):
    """Someone who plays in a chat, and the persona that they wear there."""

    __tablename__ = "players"
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), primary_key=True)
    person: Mapped[str] = mapped_column(primary_key=True)
    display_name: Mapped[str]
    persona_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id", ondelete="SET NULL"), index=True)
    away: Mapped[bool] = mapped_column(default=False)  # They have left the scene.


class DefaultPersona(Base):
    """What a person puts on when they enter a chat of this space."""

    __tablename__ = "default_personas"
    space: Mapped[str] = mapped_column(primary_key=True)
    person: Mapped[str] = mapped_column(primary_key=True)
    persona_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), index=True)


class Message(Base):
    """A node of a chat's tree. The story is the path from a root to the chat's head."""

    __tablename__ = "messages"
    __table_args__ = (
        Index(None, "chat_id", "on_path", "depth"),
        Index(
            "ix_messages_unsettled", "chat_id", sqlite_where=text("unsettled = 1"), postgresql_where=text("unsettled")
        ),
        NEVER_REUSE_IDS,
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"))
    parent_id: Mapped[int | None]
    first_swipe_id: Mapped[int | None] = mapped_column(index=True)  # Empty on the first swipe itself.
    depth: Mapped[int] = mapped_column(default=0)
    on_path: Mapped[bool] = mapped_column(default=False)
    status: Mapped[Status]
    unsettled: Mapped[bool] = mapped_column(default=False)  # Still to be answered, finished or shown.
    unposted: Mapped[bool] = mapped_column(default=False)  # No model wrote it, and the bot has yet to post it.
    hidden: Mapped[bool] = mapped_column(default=False)  # In the story, but kept out of prompts.
    version: Mapped[int] = mapped_column(default=0)  # Counts changes to a finished text.
    role: Mapped[Role]
    person: Mapped[str | None]  # Who wrote it or, on a reply, who is being answered.
    card_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id", ondelete="SET NULL"), index=True)
    persona_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id", ondelete="SET NULL"), index=True)
    voiced: Mapped[bool] = mapped_column(default=False)  # Said by a prefix or a proxy, not by the persona worn.
    replies_to: Mapped[int | None]  # The card whose post a player's message was sent in reply to.
    calls_bot: Mapped[bool] = mapped_column(default=False)  # It mentions the bot.
    witnesses: Mapped[list[str] | None]  # Seats. Empty means the cast that the chat began with.
    name: Mapped[str]
    text: Mapped[str] = mapped_column(default="")
    reasoning: Mapped[str] = mapped_column(default="")
    state: Mapped[Json] = mapped_column(default=dict)  # The snapshot that the next turn starts from.
    extra: Mapped[Json] = mapped_column(default=dict)  # Kept for export, such as the model's name.
    created_at: Mapped[float] = mapped_column(default=time.time)

    @property
    def slot(self) -> int:
        """What all the swipes of one message have in common."""
        return self.first_swipe_id or self.id


class Whisper(Base):
    """A player's words to one character, and the answer. It is no message, so what reads the story cannot leak it."""

    __tablename__ = "whispers"
    __table_args__ = (Index(None, "chat_id", "depth"), NEVER_REUSE_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"))
    depth: Mapped[int]  # Of the message that it follows.
    seat: Mapped[int]
    person: Mapped[str]
    name: Mapped[str]
    text: Mapped[str]
    hearer: Mapped[str]  # The character's name.
    answer: Mapped[str] = mapped_column(default="")
    created_at: Mapped[float] = mapped_column(default=time.time)


class Derived(Base):
    """Something that a turn worked out, such as its trace. It hangs on a message, and comes and goes with it."""

    __tablename__ = "derived"
    __table_args__ = (Index(None, "chat_id", "kind"),)
    message_id: Mapped[int] = mapped_column(ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    chat_id: Mapped[int] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"))
    body: Mapped[Json]


class Post(Base):
    """A platform message that shows a message, or one part of a long one. Swipes share their posts."""

    __tablename__ = "posts"
    __table_args__ = (
        Index("ix_posts_swipeable", "room", sqlite_where=text("swipeable = 1"), postgresql_where=text("swipeable")),
    )
    id: Mapped[str] = mapped_column(primary_key=True)
    room: Mapped[str] = mapped_column(primary_key=True)
    slot: Mapped[int] = mapped_column(ForeignKey("messages.id", ondelete="CASCADE"), index=True)
    part: Mapped[int] = mapped_column(default=0)
    poster: Mapped[Poster] = mapped_column(default=Poster.BOT)
    digest: Mapped[str] = mapped_column(default="")  # Of what it shows, to skip edits that change nothing.
    swipeable: Mapped[bool] = mapped_column(default=False)  # It carries the arrows.
