"""Storing and finding documents. Every look-up by name or id names the spaces that it may see."""

import asyncio
import hashlib
import itertools
import json
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from sqlalchemy import ColumnElement, LargeBinary, String, bindparam, case, delete, exists, func, insert, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.decoding import write_json
from innkeep.core.library.entries import insert_entries, lift_entries, read_entries, restore_entries
from innkeep.core.library.laying import is_large, lay_down
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Blob, Document, Json, Kind, Original
from innkeep.errors import UserError

BUILT_IN = "builtin"  # The read-only space of what ships with Innkeep.
SHARED = "shared"  # What an owner has published to every space.
MAX_NAME = 80
COMPILED_FORMS = 512
READ_ONLY = (SHARED, BUILT_IN)
PRESET_KINDS = (Kind.PRESET, Kind.INSTRUCT, Kind.CONTEXT, Kind.SYSPROMPT, Kind.REASONING)

_BLOB = bindparam("name", type_=String), bindparam("bytes", type_=LargeBinary)
_KEEP_BLOB = insert(Blob).from_select(
    ["digest", "data"], select(*_BLOB).where(~exists().where(Blob.digest == _BLOB[0]))
)

T = TypeVar("T")
Kinds = Kind | tuple[Kind, ...]


@dataclass(frozen=True)
class NewDocument:
    kind: Kind
    name: str
    body: Json
    image: bytes | None = field(default=None, repr=False)
    avatar: bytes | None = field(default=None, repr=False)
    source: Json = field(default_factory=dict)
    assets: bytes | None = field(default=None, repr=False)

    def digest(self) -> str:
        """The name counts, because two books or presets may differ in nothing else."""
        whole = [self.kind, self.name, self.body]
        if is_large(self.body):  # The same spelling, more slowly, but other threads get their turn.
            spelled = write_json(whole, None, ensure_ascii=True, sort_keys=True)
        else:
            spelled = json.dumps(whole, sort_keys=True).encode()
        return _digest(spelled + (self.image or b"") + (self.assets or b""))


def fold(name: str) -> str:
    """A name as it is compared: whatever its case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Library:
    def __init__(self, db: Database) -> None:
        self.db = db
        self._compiled: LRUCache[tuple[int, int, object], Any] = LRUCache(COMPILED_FORMS)

    async def add(self, space: str, new: NewDocument) -> tuple[Document, bool]:
        """Store a document under a free name. If the space has it already, return that one and False."""
        return (await self.add_many(space, [new]))[0]

    async def add_many(self, space: str, news: Sequence[NewDocument]) -> list[tuple[Document, bool]]:
        """`add` for each, in one transaction. Every other writer waits for it, so give it a few at a time."""
        digests = await asyncio.to_thread(lambda: [new.digest() for new in news])
        query = select(Document).where(Document.space == space, Document.digest.in_(digests))
        large = {digest: new for new, digest in zip(news, digests, strict=True) if is_large(new.body)}
        if large:
            async with self.db.read() as session:
                for document in await session.scalars(query):
                    large.pop(document.digest, None)
        laid = {digest: await lay_down(self.db, new.kind, new.body) for digest, new in large.items()}
        async with self.db.write() as session:
            known = {document.digest: document for document in await session.scalars(query)}
            results = []
            for new, digest in zip(news, digests, strict=True):
                if added := digest not in known:
                    known[digest] = await store(session, space, new, digest, laid.pop(digest, None))
                results.append((known[digest], added))
            for twin in laid.values():  # Somebody else has imported the same meanwhile.
                await session.execute(delete(Document).filter_by(id=twin.id))
            return results

    async def create(self, space: str, new: NewDocument) -> Document:
        """Store a document that someone has just written, under exactly its name."""
        async with self.db.write() as session:
            await check_name(session, space, new.kind, new.name)
            return await store(session, space, new, digest="")

    async def get(self, spaces: Sequence[str], kind: Kinds, document_id: int) -> Document | None:
        async with self.db.read() as session:
            return await session.scalar(select(Document).where(_within(spaces, kind), Document.id == document_id))

    async def named(self, spaces: Sequence[str], kind: Kinds, name: str) -> Document | None:
        """The document of that name and of the first kind, in the first space that has one."""
        query = select(Document).where(_within(spaces, kind), Document.folded_name == fold(name))
        async with self.db.read() as session:
            found = await session.scalars(query)
            return min(found, key=lambda each: (_kinds(kind).index(each.kind), spaces.index(each.space)), default=None)

    async def search(
        self, spaces: Sequence[str], kind: Kinds, text: str = "", limit: int = 25, offset: int = 0
    ) -> Sequence[Document]:
        """Documents whose names contain `text`, those that start with it first; then the first kind and space."""
        name, text = Document.folded_name, fold(text)
        rank = case((name.startswith(text, autoescape=True), 0), else_=1)
        order = (rank, Document.kind != _kinds(kind)[0], Document.space != spaces[0], name, Document.id)
        # The ids come from the index of names alone, so that only the rows of this page are read.
        ids = select(Document.id).where(_within(spaces, kind), name.contains(text, autoescape=True))
        query = select(Document).where(Document.id.in_(ids.order_by(*order).limit(limit).offset(offset)))
        async with self.db.read() as session:
            return (await session.scalars(query.order_by(*order))).all()

    async def count(self, spaces: Sequence[str], kind: Kinds) -> int:
        async with self.db.read() as session:
            return await session.scalar(select(func.count()).where(_within(spaces, kind))) or 0

    async def whole(self, document: Document) -> Json:
        """The document as it would be exported."""
        async with self.db.read() as session:
            return await read_whole(session, document.id)

    async def outline(self, document: Document) -> Json:
        """The document without its lore entries."""
        async with self.db.read() as session:
            return await read_body(session, document.id)

    async def compiled(self, document: Document, compile: Callable[[Json], T]) -> T:
        """What `compile` makes of the document, made off the event loop and kept until the document changes."""
        key = (document.id, document.revision, compile)
        if key not in self._compiled:
            self._compiled[key] = await asyncio.to_thread(compile, await self.whole(document))
        return cast(T, self._compiled[key])

    def forget_compiled(self, document_id: int) -> None:
        for key in [key for key in self._compiled if key[0] == document_id]:
            del self._compiled[key]

    async def blob(self, digest: str) -> bytes:
        async with self.db.read() as session:
            return (await session.get_one(Blob, digest)).data


async def read_body(session: AsyncSession, document_id: int) -> Json:
    body: Json | None = await session.scalar(select(Document.body).filter_by(id=document_id))
    if body is None:
        raise UserError("library-gone")
    return body


async def read_whole(session: AsyncSession, document_id: int) -> Json:
    return restore_entries(await read_body(session, document_id), await read_entries(session, document_id))


async def store(
    session: AsyncSession, space: str, new: NewDocument, digest: str, laid: Document | None = None
) -> Document:
    """`laid` is what `lay_down` has stored of it already."""
    name = await free_name(session, space, new.kind, new.name)
    document = laid or Document(kind=new.kind)
    document.space, document.name, document.folded_name, document.digest = space, name, fold(name), digest
    await (_dress if laid else fill)(session, document, new)
    return document


async def fill(session: AsyncSession, document: Document, new: NewDocument) -> None:
    """Give a document that has no entries the content of `new`."""
    document.body, entries = lift_entries(new.body)
    if document.id:
        await session.execute(delete(Original).filter_by(document_id=document.id))
    await _dress(session, document, new)
    await (await session.connection()).execute(insert(Original), {"document_id": document.id, "body": new.body})
    await insert_entries(session, document.id, entries)


async def _dress(session: AsyncSession, document: Document, new: NewDocument) -> None:
    """Store its own row, with its pictures and its source."""
    document.image, document.avatar = await keep_blob(session, new.image), await keep_blob(session, new.avatar)
    document.assets, document.source = await keep_blob(session, new.assets), new.source
    session.add(document)
    await session.flush()


async def keep_blob(session: AsyncSession, data: bytes | None) -> str | None:
    if data is None:
        return None
    digest = _digest(data)
    await (await session.connection()).execute(_KEEP_BLOB, {"name": digest, "bytes": data})
    return digest


async def free_name(
    session: AsyncSession, space: str, kind: Kind, wanted: str, but: int | None = None, *, numbered: bool = False
) -> str:
    """`wanted`, with a number if a document other than `but` has that name, or if it is to be `numbered` anyway."""
    name = " ".join(wanted.split())[:MAX_NAME].rstrip()
    alike = Document.folded_name.between(fold(name), fold(name) + " )")  # The name itself, and "name (N)".
    taken = set(
        await session.scalars(select(Document.folded_name).where(_within([space], kind), alike, Document.id != but))
    )
    others = (f"{name} ({number})" for number in itertools.count(2))
    return next(free for free in itertools.chain([] if numbered else [name], others) if fold(free) not in taken)


async def check_name(session: AsyncSession, space: str, kind: Kind, name: str, but: int | None = None) -> None:
    """A name that someone chose is taken as it is or refused, never cut or numbered."""
    if not 0 < len(name := " ".join(name.split())) <= MAX_NAME:
        raise UserError("library-bad-name", limit=MAX_NAME)
    if await free_name(session, space, kind, name, but) != name:
        raise UserError("library-name-taken", name=name)


def _within(spaces: Sequence[str], kind: Kinds) -> ColumnElement[bool]:
    return Document.space.in_(spaces) & Document.kind.in_(_kinds(kind))


def _kinds(kind: Kinds) -> tuple[Kind, ...]:
    return kind if isinstance(kind, tuple) else (kind,)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
