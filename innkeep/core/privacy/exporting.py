"""All of one person's data, as zip files that any platform will carry."""

import asyncio
import base64
import io
import json
import zipfile
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, false, select, union

from innkeep.core.chats import pictures, translated
from innkeep.core.chats.suggestions import suggestion_kind
from innkeep.core.library.keeping import remembered_blobs
from innkeep.core.privacy import slices
from innkeep.core.privacy.holdings import Holding, holdings, within
from innkeep.core.privacy.stories import DERIVED, MESSAGES, written_by
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Blob, Derived, Document, Message

PART_BYTES = 8 * 2**20  # Discord takes 10 MiB.
FILE_BYTES = PART_BYTES // 2
ROWS = 50  # Some hold pictures or whole books.
SMALL_ROWS = {"messages": 1000, "posts": 1000, "entries": 500}
SUFFIXES = {b"\x89PNG": ".png", b"PK\x03\x04": ".zip"}

File = tuple[str, bytes]


async def export(db: Database, names: Collection[str], read_me: str) -> AsyncGenerator[tuple[bytes, bool]]:
    """`names` are those of the person, and so of their own spaces. Each zip comes with whether it is the last."""
    archive = _Archive()
    archive.add("README.txt", read_me.encode())
    async for file in _files(db, names):
        for name, data in _pieces(*file):
            if archive.size + len(data) > PART_BYTES:
                yield archive.close(), False
                archive = _Archive()
            await asyncio.to_thread(archive.add, name, data)
    yield archive.close(), True


class _Archive:
    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._zip = zipfile.ZipFile(self._buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    @property
    def size(self) -> int:
        return self._buffer.tell()

    def add(self, name: str, data: bytes) -> None:
        self._zip.writestr(name, data)

    def close(self) -> bytes:
        self._zip.close()
        return self._buffer.getvalue()


def _pieces(name: str, data: bytes) -> Iterator[File]:
    starts = range(0, len(data), PART_BYTES)
    for number, start in enumerate(starts, 1):
        yield f"{name}.{number:03}" if len(starts) > 1 else name, data[start : start + PART_BYTES]


async def _files(db: Database, names: Collection[str]) -> AsyncIterator[File]:
    for table, holding in holdings():
        if (own := within(table, names)) is None:
            continue
        columns = table.columns.keys()
        shown = [name for name in columns if name not in holding.withheld]
        elsewhere = _theirs(table, holding, names) & ~own
        for folder, where, wanted in (("own", own, columns), ("shared", elsewhere, shown)):
            rows = slices.read(db, table, where, wanted, SMALL_ROWS.get(table.name, ROWS))
            async for file in _lines(f"{folder}/{table.name}", rows):
                yield file
    for digest in await _digests(db, names):
        async with db.read() as session:
            data = await session.scalar(select(Blob.data).filter_by(digest=digest))
        if data:
            yield f"own/files/{digest}{SUFFIXES.get(data[:4], '')}", data


def _theirs(table: Table, holding: Holding, persons: Collection[str]) -> ColumnElement[bool]:
    """In a shared space. A reply or a summary there draws on everyone's words, so it is nobody's own."""
    if table is MESSAGES:
        return written_by(persons)
    if table is DERIVED:
        enclosed = Derived.kind.in_([pictures.NAME, translated.KIND])
        on_theirs = Derived.message_id.in_(select(Message.id).where(written_by(persons)))
        return (enclosed & on_theirs) | Derived.kind.in_([*map(suggestion_kind, persons)])
    return table.c[holding.who].in_(persons) if holding.who else false()


async def _lines(stem: str, source: AsyncIterator[Sequence[Row[Any]]]) -> AsyncIterator[File]:
    data, number = bytearray(), 1
    async for rows in source:
        if len(data) > FILE_BYTES:
            yield f"{stem}-{number}.jsonl", bytes(data)
            data, number = bytearray(), number + 1
        data += await asyncio.to_thread(_spelled, rows)
    if data:
        yield f"{stem}-{number}.jsonl", bytes(data)


def _spelled(rows: Sequence[Row[Any]]) -> bytes:
    names, spell = rows[0]._fields, json.JSONEncoder(ensure_ascii=False, default=_base64).encode
    lines = (spell(dict(zip(names, row, strict=True))) + "\n" for row in rows)
    return "".join(lines).encode(errors="backslashreplace")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


async def _digests(db: Database, spaces: Collection[str]) -> list[str]:
    own = Document.space.in_(spaces)
    shown = union(*(select(each).where(own) for each in (Document.image, Document.avatar, Document.assets)))
    async with db.read() as session:
        digests = set(await session.scalars(shown))
        for document in (await session.scalars(select(Document).where(own, Document.revision > 0))).all():
            digests |= await remembered_blobs(session, document)
    return sorted(filter(None, digests))
