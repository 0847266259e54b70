"""What recall keeps. Its index of words is not stored: it is quick to make, and alike on every database."""

from sqlalchemy import BigInteger, Index
from sqlalchemy.orm import Mapped, mapped_column

from innkeep.core.store.tables.anchored import Anchored
from innkeep.core.store.tables.base import NEVER_REUSE_IDS


class RecallSpan(Anchored):
    """Says only that its messages have not changed, so an index that was made under this id still holds."""

    __tablename__ = "recall_spans"
    __table_args__ = (Index(None, "chat_id"), NEVER_REUSE_IDS)


class RecallVector(Anchored):
    """The embedding of a passage or of a node."""

    __tablename__ = "recall_vectors"
    __table_args__ = (Index(None, "chat_id", "last", "first"), Index(None, "chat_id", "digest"))
    model: Mapped[str]
    digest: Mapped[int] = mapped_column(BigInteger)  # Of the text.
    levels: Mapped[bytes]  # One signed byte for each dimension.
