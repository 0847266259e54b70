"""Documents, their history, and where they are in use."""

import time

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.kinds import Json, Kind
from innkeep.core.store.tables.base import NEVER_REUSE_IDS, Base


class Blob(Base):
    """An image or an archive, stored once however many documents use it."""

    __tablename__ = "blobs"
    digest: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Document(Base):
    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("space", "kind", "folded_name"),
        Index(None, "space", "digest"),
        NEVER_REUSE_IDS,
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    space: Mapped[str]
    kind: Mapped[Kind]
    name: Mapped[str]  # Unique in its space, so it can differ from the name inside the document.
    folded_name: Mapped[str]
    revision: Mapped[int] = mapped_column(default=0)
    digest: Mapped[str]  # Of what was imported, to recognise it when it comes again.
    image: Mapped[str | None] = mapped_column(ForeignKey("blobs.digest"), index=True)
    avatar: Mapped[str | None] = mapped_column(ForeignKey("blobs.digest"), index=True)
    assets: Mapped[str | None] = mapped_column(ForeignKey("blobs.digest"), index=True)  # A zip of its other files.
    source: Mapped[Json] = mapped_column(default=dict)  # Where it came from, such as its file's name.
    created_at: Mapped[float] = mapped_column(default=time.time)
    body: Mapped[Json] = mapped_column(deferred=True, deferred_raiseload=True)  # Its lore entries are `Entry` rows.


class Original(Base):
    """A document as it arrived. It is apart because SQLite rewrites a whole row to change one column of it."""

    __tablename__ = "originals"
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True)
    body: Mapped[Json]


class Entry(Base):
    """One lore entry of a document, spelled as the document spells it."""

    __tablename__ = "entries"
    __table_args__ = (Index(None, "document_id", "key"),)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True)
    seq: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str | None]  # Where the document keeps its entries in an object rather than a list.
    body: Mapped[Json]


class Revision(Base):
    """One change to a document, as RFC 6902 patches against its whole form."""

    __tablename__ = "revisions"
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)  # The document's revision after the change.
    patch: Mapped[list[Json]]
    inverse: Mapped[list[Json]]
    author: Mapped[str]
    author_name: Mapped[str]
    created_at: Mapped[float] = mapped_column(default=time.time)


class Binding(Base):
    """A document in use: in a whole space, in one chat, or along with a card or a persona."""

    __tablename__ = "bindings"
    __table_args__ = (Index(None, "space", "chat_id", "holder_id"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    space: Mapped[str]
    chat_id: Mapped[int | None] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), index=True)
    holder_id: Mapped[int | None] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), index=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), index=True)


class Setting(Base):
    """One of a space's settings."""

    __tablename__ = "settings"
    space: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Json]
