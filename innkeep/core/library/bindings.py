"""Which documents are in use where. A binding belongs to the space that made it, even if its card is shared."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import bindparam, delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.library.documents import SHARED
from innkeep.core.store.tables import Binding, Document, Kind

STACKING = (Kind.LOREBOOK, Kind.REGEX)  # A scope has any number of these, and one of every other kind.
_BOUND = (
    select(Binding.chat_id, Binding.holder_id, Document)
    .join(Document, Document.id == Binding.document_id)
    .where(
        (Binding.space == bindparam("space")) | ((Binding.space == SHARED) & Binding.holder_id.is_not(None)),
        Binding.chat_id.is_(None) | (Binding.chat_id == bindparam("chat")),
        Binding.holder_id.is_(None) | Binding.holder_id.in_(bindparam("holders", expanding=True)),
    )
    .order_by(Binding.id)
)


@dataclass(frozen=True)
class Scope:
    """A whole space, or one chat in it, or one card or persona (the holder) as used in it."""

    space: str
    chat_id: int | None = None
    holder_id: int | None = None


async def bind(session: AsyncSession, scope: Scope, document: Document) -> None:
    await unbind(session, scope, document if document.kind in STACKING else document.kind)
    session.add(Binding(**asdict(scope), document_id=document.id))


async def unbind(session: AsyncSession, scope: Scope, what: Document | Kind) -> bool:
    """Unbind a document, or all of a kind. False if nothing was bound."""
    matches = Document.id == what.id if isinstance(what, Document) else Document.kind == what
    bound = select(Binding.id).filter_by(**asdict(scope)).join(Document, Document.id == Binding.document_id)
    ids = (await session.scalars(bound.where(matches))).all()
    if ids:
        await session.execute(delete(Binding).where(Binding.id.in_(ids)))
    return bool(ids)


async def bound(
    session: AsyncSession, space: str, chat_id: int | None = None, holder_ids: Collection[int] = ()
) -> Sequence[tuple[Scope, Document]]:
    """What is bound to the space itself, to that chat and to those holders, in the order of binding.

    What was published along with a shared card is bound to it in every space.
    """
    rows = await session.execute(_BOUND, {"space": space, "chat": chat_id, "holders": [*holder_ids]})
    return [(Scope(space, chat, holder), document) for chat, holder, document in rows]


async def places_of(session: AsyncSession, space: str, document: Document) -> list[tuple[int | None, Document | None]]:
    """The chat's id and the holder of each of a document's bindings in a space."""
    query = select(Binding.chat_id, Document).outerjoin(Document, Document.id == Binding.holder_id)
    query = query.where(Binding.space.in_([space, SHARED]), Binding.document_id == document.id).order_by(Binding.id)
    return [(chat_id, holder) for chat_id, holder in await session.execute(query)]
