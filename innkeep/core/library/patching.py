"""Applying a patch to a stored document, reading and writing only the rows that it concerns."""

import asyncio
from typing import Any

from sqlalchemy import ColumnElement, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.library.documents import fold, free_name
from innkeep.core.library.entries import (
    ENTRY_PATHS,
    dig,
    entry_path,
    insert_entries,
    lift_entries,
    read_entries,
    restore_entries,
)
from innkeep.core.library.patches import END, Patch, Path, applied, path_of, pointer, resolve
from innkeep.core.store.tables import Document, Entry, Json
from innkeep.errors import UserError

# What the library keeps beside a document is patched as if it were in it, so that it has a history too.
NAME, IMAGE, AVATAR, ASSETS = "@name", "@image", "@avatar", "@assets"
EDITION = "@edition"  # Which of its author's versions a card was last updated to. It is kept in the card's source.
BLOBS = {IMAGE: "image", AVATAR: "avatar", ASSETS: "assets"}
BESIDE = {NAME: "name", **BLOBS}


def is_beside(operation: Json) -> bool:
    return operation["op"] == "replace" and operation["path"].removeprefix("/") in (*BESIDE, EDITION)


class Stored:
    """One document inside a transaction."""

    def __init__(self, session: AsyncSession, document: Document, body: Json) -> None:
        self.session, self.document, self.body = session, document, body
        self._mine = Entry.document_id == document.id

    @property
    def entries_at(self) -> Path | None:
        return entry_path(self.body)

    @property
    def keyed(self) -> bool:
        """Whether its entries are in an object rather than a list."""
        return self.entries_at is not None and isinstance(dig(self.body, self.entries_at), dict)

    async def read(self, path: Path) -> Any:
        if at := self._entry_of(path):
            return resolve((await self._row(at[-1]))[1], path[len(at) :])
        return resolve(await self._whole() if _holds_entries(path) else self.body, path)

    async def apply(self, operation: Json) -> Patch:
        """Returns the steps that take it back: none, if it changed nothing."""
        path = path_of(operation)
        if is_beside(operation):
            return await self._set_beside(path[0], operation["value"])
        if "from" in operation or _holds_entries(path):
            return await self._apply_to_whole(operation)
        if not (at := self._entry_of(path)):
            body, inverse = applied(self.body, operation)
            await self._save(body)
            return inverse
        if path == at and operation["op"] == "add":
            return await self._add_entry(at, operation["value"])
        seq, entry = await self._row(at[-1])
        if path == at and operation["op"] == "remove":
            await self.session.execute(delete(Entry).where(self._mine, Entry.seq == seq))
            await self._shift(seq, -1)
            return [{"op": "add", "path": pointer(at), "value": entry}]
        entry, inverse = applied(entry, operation, at)
        await self.session.execute(update(Entry).where(self._mine, Entry.seq == seq).values(body=entry))
        return inverse

    def _entry_of(self, path: Path) -> Path | None:
        at = self.entries_at
        return path[: len(at) + 1] if at and len(path) > len(at) and path[: len(at)] == at else None

    def _is(self, key: str) -> ColumnElement[bool]:
        return self._mine & ((Entry.key == key) if self.keyed else (Entry.seq == _index(key)))

    async def _row(self, key: str) -> tuple[int, Json]:
        if row := (await self.session.execute(select(Entry.seq, Entry.body).where(self._is(key)))).first():
            return row.seq, row.body
        raise UserError("library-does-not-apply")

    async def _add_entry(self, at: Path, entry: Json) -> Patch:
        key = at[-1]
        if self.keyed and await self.session.scalar(select(func.count()).where(self._is(key))):
            return await self.apply({"op": "replace", "path": pointer(at), "value": entry})
        end = await self.session.scalar(select(func.max(Entry.seq) + 1).where(self._mine)) or 0
        if (seq := end if self.keyed or key == END else _index(key)) > end:
            raise UserError("library-does-not-apply")
        await self._shift(seq, +1)
        row = {"document_id": self.document.id, "seq": seq, "key": key if self.keyed else None, "body": entry}
        await self.session.execute(insert(Entry).values(row))
        return [{"op": "remove", "path": pointer([*at[:-1], key if self.keyed else seq])}]

    async def _shift(self, start: int, step: int) -> None:
        """Renumber a list's later entries, by way of negative numbers so that no two ever share one."""
        if not self.keyed:
            rows = update(Entry).where(self._mine).execution_options(synchronize_session=False)
            await self.session.execute(rows.where(Entry.seq >= start).values(seq=-(Entry.seq + step) - 1))
            await self.session.execute(rows.where(Entry.seq < 0).values(seq=-Entry.seq - 1))

    async def _whole(self) -> Json:
        return restore_entries(self.body, await read_entries(self.session, self.document.id))

    async def _apply_to_whole(self, operation: Json) -> Patch:
        whole, inverse = await asyncio.to_thread(applied, await self._whole(), operation)
        if not isinstance(whole, dict):
            raise UserError("library-does-not-apply")
        body, entries = lift_entries(whole)
        await self.session.execute(delete(Entry).where(self._mine))
        await insert_entries(self.session, self.document.id, entries)
        await self._save(body)
        return inverse

    async def _save(self, body: Json) -> None:
        self.body = body
        await self.session.execute(update(Document).filter_by(id=self.document.id).values(body=body))

    async def _set_beside(self, key: str, value: Any) -> Patch:
        document = self.document
        old = document.source.get(key) if key == EDITION else getattr(document, BESIDE[key])
        if key == NAME:  # An old name may have been taken since.
            value = await free_name(self.session, document.space, document.kind, value, but=document.id)
            document.folded_name = fold(value)
        if key == EDITION:
            document.source = document.source | {key: value}
        else:
            setattr(document, BESIDE[key], value)
        return [] if value == old else [{"op": "replace", "path": pointer([key]), "value": old}]


def _holds_entries(path: Path) -> bool:
    return any(place[: len(path)] == path for place in ENTRY_PATHS)


def _index(key: str) -> int:
    if not (key.isascii() and key.isdecimal() and len(key) < 10):
        raise UserError("library-does-not-apply")
    return int(key)
