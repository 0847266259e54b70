"""Documents crossing between spaces. They always cross as copies, with the lore that is bound to them."""

from sqlalchemy import delete, select, union, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.card_json import own_presets
from innkeep.core.library.assets import drop_connection
from innkeep.core.library.bindings import Scope, bind, bound
from innkeep.core.library.documents import SHARED, Library, NewDocument, fill, store
from innkeep.core.library.keeping import digest_of, erase, snapshot
from innkeep.core.store.tables import Binding, CastMember, Chat, Document, Entry, Kind, Message


async def companions(session: AsyncSession, document: Document) -> list[Document]:
    """What is bound to a card in its own space, and goes where it goes. Personas are their people's, and stay."""
    found = await bound(session, document.space, holder_ids=[document.id])
    return [each for scope, each in found if scope.holder_id and each.kind is not Kind.PERSONA]


async def copy_in(library: Library, space: str, document: Document) -> Document:
    """The space's own copy, which takes the place of the original in that space's chats and bindings."""
    async with library.db.write() as session:
        return await _adopt(session, space, document)


async def share(library: Library, document: Document) -> Document:
    """Publish a document as it is now. It replaces the shared one of that name, in the chats that use it too."""
    async with library.db.write() as session:
        published = await _publish(session, document)
        await session.execute(delete(Binding).filter_by(space=SHARED, holder_id=published.id))
        for each in await companions(session, document):
            await bind(session, Scope(SHARED, holder_id=published.id), await _publish(session, each))
        return published


async def unshare(library: Library, published: Document) -> int:
    """Withdraw a shared document. The spaces that use it keep a copy, so that no story breaks. Returns how many."""
    playing = select(Chat.space, CastMember.card_id).join(CastMember).distinct()
    holders = select(Binding.holder_id).filter_by(space=SHARED, document_id=published.id)
    binding = select(Binding.space).where(Binding.document_id == published.id, Binding.space != SHARED)
    async with library.db.write() as session:
        for space, card_id in (await session.execute(playing.where(CastMember.card_id.in_(holders)))).all():
            await bind(session, Scope(space, holder_id=card_id), published)  # It came with a shared card.
        in_cast = select(Chat.space).join(CastMember).where(CastMember.card_id == published.id)
        spaces = (await session.scalars(union(in_cast, binding))).all()
        for space in spaces:
            await _adopt(session, space, published)
        await erase(session, published)
        return len(spaces)


async def _for_others(session: AsyncSession, document: Document) -> NewDocument:
    """A preset, also one inside a card, may hold its author's proxy and password, which stay behind."""
    new = await snapshot(session, document)
    for preset in [new.body] if new.kind is Kind.PRESET else own_presets(new.body):
        drop_connection(preset)
    return new


async def _publish(session: AsyncSession, document: Document) -> Document:
    new = await _for_others(session, document)
    digest = await digest_of(new)
    same_name = select(Document).filter_by(space=SHARED, kind=document.kind, folded_name=document.folded_name)
    if not (published := await session.scalar(same_name)):
        return await store(session, SHARED, new, digest)
    await session.execute(delete(Entry).filter_by(document_id=published.id))
    published.digest, published.revision = digest, published.revision + 1
    await fill(session, published, new)
    return published


async def _adopt(session: AsyncSession, space: str, document: Document) -> Document:
    copy = await _copy(session, space, document)
    for each in await companions(session, document):
        own = each if each.space == SHARED else await _copy(session, space, each)
        await bind(session, Scope(space, holder_id=copy.id), own)
    chats = select(Chat.id).filter_by(space=space)
    seated = select(CastMember.chat_id).filter_by(card_id=copy.id)
    for table in (Message, CastMember):
        rows = update(table).where(table.card_id == document.id, table.chat_id.in_(chats), table.chat_id.not_in(seated))
        await session.execute(rows.values(card_id=copy.id))
    for column in ("holder_id", "document_id"):
        await session.execute(update(Binding).filter_by(space=space, **{column: document.id}).values({column: copy.id}))
    return copy


async def _copy(session: AsyncSession, space: str, document: Document) -> Document:
    """An earlier copy serves, as long as neither has been changed."""
    new = await _for_others(session, document)
    digest = await digest_of(new)
    earlier = await session.scalar(select(Document).filter_by(space=space, digest=digest, revision=0))
    return earlier or await store(session, space, new, digest)
