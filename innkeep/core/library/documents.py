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
from sqlalchemy import ColumnElement, case, func, insert, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.library.entries import lift_entries, restore_entries
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Blob, Document, Entry, Json, Kind

BUILT_IN = "builtin"  # The read-only space of what ships with Innkeep.
SHARED = "shared"  # What an owner has published to every space.
MAX_NAME = 80
COMPILED_FORMS = 512

T = TypeVar("T")


@dataclass(frozen=True)
class NewDocument:
    kind: Kind
    name: str
    body: Json
    image: bytes | None = field(default=None, repr=False)
    avatar: bytes | None = field(default=None, repr=False)
    source: Json = field(default_factory=dict)

    def digest(self) -> str:
        return _digest(json.dumps([self.kind, self.body], sort_keys=True).encode() + (self.image or b""))


def fold(name: str) -> str:
    """A name as it is compared: whatever its case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Library:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._compiled: LRUCache[tuple[int, int, object], Any] = LRUCache(COMPILED_FORMS)

    async def add(self, space: str, new: NewDocument) -> tuple[Document, bool]:
        """Store a document under a free name. If the space has it already, return that one and False."""
        digest = await asyncio.to_thread(new.digest)
        async with self._db.write() as session:
            if known := await session.scalar(select(Document).filter_by(space=space, digest=digest)):
                return known, False
            name = await _free_name(session, space, new)
            document = Document(space=space, kind=new.kind, name=name, folded_name=fold(name), digest=digest)
            await fill(session, document, new)
            return document, True

    async def get(self, spaces: Sequence[str], kind: Kind, document_id: int) -> Document | None:
        async with self._db.read() as session:
            return await session.scalar(select(Document).where(_within(spaces, kind), Document.id == document_id))

    async def named(self, spaces: Sequence[str], kind: Kind, name: str) -> Document | None:
        """The document of that name in the first space that has one."""
        query = select(Document).where(_within(spaces, kind), Document.folded_name == fold(name))
        async with self._db.read() as session:
            return min(await session.scalars(query), key=lambda found: spaces.index(found.space), default=None)

    async def search(
        self, spaces: Sequence[str], kind: Kind, text: str = "", limit: int = 25, offset: int = 0
    ) -> Sequence[Document]:
        """Documents whose names contain `text`, those that start with it first."""
        name, text = Document.folded_name, fold(text)
        query = select(Document).where(_within(spaces, kind), name.contains(text, autoescape=True))
        query = query.order_by(case((name.startswith(text, autoescape=True), 0), else_=1), name, Document.id)
        async with self._db.read() as session:
            return (await session.scalars(query.limit(limit).offset(offset))).all()

    async def count(self, spaces: Sequence[str], kind: Kind) -> int:
        async with self._db.read() as session:
            return await session.scalar(select(func.count()).where(_within(spaces, kind))) or 0

    async def whole(self, document: Document) -> Json:
        """The document as it would be exported."""
        entries = select(Entry.key, Entry.body).filter_by(document_id=document.id).order_by(Entry.seq)
        async with self._db.read() as session:
            body = (await session.execute(select(Document.body).filter_by(id=document.id))).scalar_one()
            return restore_entries(body, [(key, entry) for key, entry in await session.execute(entries)])

    async def compiled(self, document: Document, compile: Callable[[Json], T]) -> T:
        """What `compile` makes of the document, made off the event loop and kept until the document changes."""
        key = (document.id, document.revision, compile)
        if key not in self._compiled:
            self._compiled[key] = await asyncio.to_thread(compile, await self.whole(document))
        return cast(T, self._compiled[key])

    async def blob(self, digest: str) -> bytes:
        async with self._db.read() as session:
            return (await session.get_one(Blob, digest)).data


async def fill(session: AsyncSession, document: Document, new: NewDocument) -> None:
    """Give a document that has no entries the content of `new`."""
    document.image, document.avatar = await _keep(session, new.image), await _keep(session, new.avatar)
    document.body, entries = lift_entries(new.body)
    document.original, document.source = new.body, new.source
    session.add(document)
    await session.flush()
    rows = [{"document_id": document.id, "seq": seq, "key": k, "body": body} for seq, (k, body) in enumerate(entries)]
    if rows:
        await session.execute(insert(Entry), rows)


def _within(spaces: Sequence[str], kind: Kind) -> ColumnElement[bool]:
    return Document.space.in_(spaces) & (Document.kind == kind)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


async def _keep(session: AsyncSession, data: bytes | None) -> str | None:
    if data is None:
        return None
    digest = _digest(data)
    if not await session.scalar(select(Blob.digest).filter_by(digest=digest)):
        await session.execute(insert(Blob).values(digest=digest, data=data))
    return digest


async def _free_name(session: AsyncSession, space: str, new: NewDocument) -> str:
    name = " ".join(new.name.split())[:MAX_NAME].rstrip()
    alike = Document.folded_name.between(fold(name), fold(name) + " )")  # The name itself, and "name (N)".
    taken = set(await session.scalars(select(Document.folded_name).where(_within([space], new.kind), alike)))
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if fold(free) not in taken)
