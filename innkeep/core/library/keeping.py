"""What every kind of document has in common: it is renamed, given a picture, copied and deleted."""

import asyncio
from dataclasses import replace

from sqlalchemy import Text, cast, delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.loose import dig
from innkeep.core.formats.writing import fresh
from innkeep.core.library.bindings import Scope, bind, bound
from innkeep.core.library.documents import (
    READ_ONLY,
    Library,
    NewDocument,
    check_name,
    free_name,
    keep_blob,
    read_whole,
    store,
)
from innkeep.core.library.patches import Patch, Path, path_of, pointer
from innkeep.core.library.patching import AVATAR, BLOBS, IMAGE, NAME, is_beside
from innkeep.core.library.revisions import Editor, opened, record
from innkeep.core.store.slices import SOME, exhausting
from innkeep.core.store.tables import Blob, Document, Json, Kind, Message, Revision
from innkeep.errors import UserError

CARD_SPACE = "card:"
NAME_PATHS = (("name",), ("data", "name"), ("scriptName",))


def card_space(card_id: int) -> str:
    """Where a card's own personas are kept while somebody wears them. No list shows it."""
    return f"{CARD_SPACE}{card_id}"


async def rename(library: Library, document: Document, editor: Editor, name: str) -> bool:
    """In the library and, where it has a name inside, there too."""
    name = " ".join(name.split())
    async with opened(library, document) as stored:
        await check_name(stored.session, document.space, document.kind, name, but=document.id)
        paths = [(NAME,), *_name_paths(stored.body)]
        return await record(stored, editor, [{"op": "replace", "path": pointer(at), "value": name} for at in paths])


async def set_picture(library: Library, document: Document, editor: Editor, image: bytes, avatar: bytes) -> bool:
    async with opened(library, document) as stored:
        patch: Patch = [
            {"op": "replace", "path": pointer([key]), "value": await keep_blob(stored.session, data)}
            for key, data in ((IMAGE, image), (AVATAR, avatar))
        ]
        return await record(stored, editor, patch)


async def duplicate(library: Library, document: Document, space: str, name: str = "") -> Document:
    """A copy with a history of its own. Without `name`, it takes the next free number."""
    async with library.db.write() as session:
        new = await snapshot(session, document)
        if name := " ".join(name.split()):
            await check_name(session, space, document.kind, name)
        chosen = name or await free_name(session, space, document.kind, document.name, numbered=True)
        # A character keeps their own name in the story, unless they are given another.
        for *outer, key in _name_paths(new.body) if name or document.kind not in (Kind.CARD, Kind.PERSONA) else ():
            dig(new.body, outer)[key] = chosen
        # The source's file name belongs to the first of the two.
        source = {key: value for key, value in new.source.items() if key != "file"}
        copy = await store(session, space, replace(new, name=chosen, source=source), digest="")
        for scope, held in await bound(session, space, holder_ids=[document.id]):
            if scope.holder_id:
                await bind(session, Scope(space, holder_id=copy.id), held)
        return copy


async def remove(library: Library, document: Document) -> None:
    """Delete a document with its history and bindings. A card's chats keep their messages."""
    if document.space in READ_ONLY:
        raise UserError("library-read-only", name=document.name)
    # Left to the foreign key, a long story's messages would all be rewritten while every other writer waits.
    column = Message.card_id if document.kind is Kind.CARD else Message.persona_id
    some = select(Message.id).where(column == document.id).limit(SOME)
    async with exhausting(library.db, update(Message).where(Message.id.in_(some)).values({column: None})) as session:
        await erase(session, document)


async def erase(session: AsyncSession, document: Document) -> None:
    earlier = await remembered_blobs(session, document)
    await session.execute(
        delete(Document).where((Document.id == document.id) | (Document.space == card_space(document.id)))
    )
    await drop_unused_blobs(session, {document.image, document.avatar, document.assets, *earlier})


async def remembered_blobs(session: AsyncSession, document: Document) -> set[str | None]:
    """The pictures and archives that a rollback could bring back."""
    inverses = await session.scalars(select(Revision.inverse).filter_by(document_id=document.id))
    return {step["value"] for steps in inverses for step in steps if is_beside(step) and path_of(step)[0] in BLOBS}


async def drop_unused_blobs(session: AsyncSession, digests: set[str | None]) -> None:
    for digest in filter(None, digests):
        shown = exists().where((Document.image == digest) | (Document.avatar == digest) | (Document.assets == digest))
        remembered = exists().where(cast(Revision.inverse, Text).contains(digest))
        await session.execute(delete(Blob).where(Blob.digest == digest, ~shown, ~remembered))


async def snapshot(session: AsyncSession, document: Document) -> NewDocument:
    """The document as it is now, ready to be stored elsewhere."""
    body = await read_whole(session, document.id)
    body = fresh(document.kind, body) if document.revision else body  # A copy does not know that it was edited.
    digests = (document.image, document.avatar, document.assets)
    image, avatar, assets = [(await session.get_one(Blob, each)).data if each else None for each in digests]
    return NewDocument(document.kind, document.name, body, image, avatar, document.source, assets)


async def digest_of(new: NewDocument) -> str:
    return await asyncio.to_thread(new.digest)


def _name_paths(body: Json) -> list[Path]:
    return [path for path in NAME_PATHS if isinstance(dig(body, path), str)]
