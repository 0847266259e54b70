"""Between a file's documents and a space's."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.contents import Found, Stored
from innkeep.core.formats.loose import at, text
from innkeep.core.formats.reading import stem_of
from innkeep.core.formats.workflow_files import put_in_card
from innkeep.core.library.bindings import Scope, bind, bound
from innkeep.core.library.documents import READ_ONLY, SHARED, Library, NewDocument, fold
from innkeep.core.store.tables import Document, Kind

SLICE_DOCUMENTS = 3  # In one transaction, for which every chat's writes wait.
WANTED_BOOK = "lorebook"  # In a card's or persona's source: the folded name of the book that goes with it.


@dataclass(frozen=True)
class Kept:
    found: Found
    document: Document
    added: bool  # Otherwise the space had it already.
    book: Document | None = None  # The lorebook that it names, if the space has it.


async def store(library: Library, space: str, documents: Sequence[Found]) -> list[Kept]:
    """Add documents, switch new regex scripts on, and join cards and personas to the books that they name.

    A book may come before or after those that name it. Other writers wait, so give it one slice at a time.
    """
    results = await library.add_many(space, [_new(found) for found in documents])
    fresh = [document for document, added in results if added]
    scripts = [document for document in fresh if document.kind is Kind.REGEX and space != SHARED]
    books: dict[int, Document] = {}
    if scripts or any(each.kind is Kind.LOREBOOK or WANTED_BOOK in each.source for each in fresh):
        async with library.db.write() as session:
            for script in scripts:
                await bind(session, Scope(space), script)
            books = await _join_books(session, space, fresh)
    return [
        Kept(found, document, added, books.get(document.id))
        for found, (document, added) in zip(documents, results, strict=True)
    ]


async def stored(library: Library, document: Document, space: str = "") -> Stored:
    """A document with all that its file needs. A card takes along the workflow that is bound to it in that space."""
    image, assets = [await library.blob(digest) if digest else None for digest in (document.image, document.assets)]
    body = await library.whole(document)
    if workflow := await _workflow_of(library, document, space):
        put_in_card(body, workflow.name, await library.whole(workflow))
    edited = document.revision > 0 or workflow is not None
    return Stored(document.kind, document.name, body, image, document.source, assets, edited)


async def _workflow_of(library: Library, card: Document, space: str) -> Document | None:
    if card.kind is not Kind.CARD:
        return None
    async with library.db.read() as session:
        found = await bound(session, space if space and card.space in READ_ONLY else card.space, holder_ids=[card.id])
    return next((each for scope, each in reversed(found) if scope.holder_id and each.kind is Kind.WORKFLOW), None)


def named_book(found: Found) -> str:
    if found.kind is Kind.CARD:
        return text(at(card_fields(found.body), "extensions", "world"))
    return text(found.body.get("lorebook")) if found.kind is Kind.PERSONA else ""


def _new(found: Found) -> NewDocument:
    source = found.source | ({WANTED_BOOK: book} if (book := fold(named_book(found))) else {})
    return NewDocument(found.kind, found.name, found.body, found.image, found.avatar, source, found.assets)


async def _join_books(session: AsyncSession, space: str, fresh: list[Document]) -> dict[int, Document]:
    """Bind where the holder or the book is new, so that what someone has unbound stays so. Returns books by holder."""
    new_books = [document for document in fresh if document.kind is Kind.LOREBOOK]
    holders = {document.id: document for document in fresh if WANTED_BOOK in document.source}
    here = select(Document).filter_by(space=space).order_by(Document.id)
    books = _by_name((await session.scalars(here.filter_by(kind=Kind.LOREBOOK))).all())
    if new_names := [name for name, book in books.items() if book.id in {new.id for new in new_books}]:
        waiting = here.where(Document.source[WANTED_BOOK].as_string().in_(new_names))
        holders |= {holder.id: holder for holder in await session.scalars(waiting)}
    joined = {id: books[name] for id, holder in holders.items() if (name := holder.source[WANTED_BOOK]) in books}
    for holder_id, book in joined.items():
        await bind(session, Scope(space, holder_id=holder_id), book)
    return joined


def _by_name(books: Sequence[Document]) -> dict[str, Document]:
    """SillyTavern knows a book by its file's name, whatever is written inside. The oldest of a name wins."""
    by_file = {fold(stem_of(book.source["file"])): book for book in reversed(books) if "file" in book.source}
    return {book.folded_name: book for book in books} | by_file
