"""Applying a patch to a stored document, reading and writing only the rows that it concerns."""

import asyncio
import itertools
import re
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.formats.loose import dig
from innkeep.core.library.bindings import Scope, bind, unbind
from innkeep.core.library.documents import READ_ONLY, fold, free_name
from innkeep.core.library.entries import (
    ENTRY_PATHS,
    Row,
    entry_path,
    insert_entries,
    lift_entries,
    read_entries,
    restore_entries,
)
from innkeep.core.library.patches import END, Patch, Path, applied, path_of, pointer, resolve
from innkeep.core.store.tables import Document, Entry, Json, Kind
from innkeep.errors import UserError
from innkeep.priority import politely

# What the library keeps beside a document is patched as if it were in it, so that it has a history too.
NAME, IMAGE, AVATAR, ASSETS = "@name", "@image", "@avatar", "@assets"
EDITION = "@edition"  # Which of its author's versions a card was last updated to. It is kept in the card's source.
BOUND = "@bound"  # Followed by a lorebook's id: whether that book is bound to the card.
BLOBS = {IMAGE: "image", AVATAR: "avatar", ASSETS: "assets"}
BESIDE = {NAME: "name", **BLOBS}
MANY = 20  # Steps on entries. For more, reading all the rows once is quicker than seeing to each.


def is_beside(operation: Json) -> bool:
    return operation["op"] == "replace" and (
        operation["path"].removeprefix("/") in (*BESIDE, EDITION) or bound_by(operation) > 0
    )


def bound_by(operation: Json) -> int:
    """The id of the lorebook that a step binds or unbinds, or 0."""
    return int(found[1]) if (found := re.fullmatch(rf"/{BOUND}/([0-9]{{1,9}})", operation["path"])) else 0


class Rewrite(NamedTuple):
    """What a run of steps does to a document's rows."""

    steps: Patch
    gone: list[int]
    fresh: dict[int, Row]
    inverses: list[Patch]


class Stored:
    """One document inside a transaction."""

    def __init__(self, session: AsyncSession, document: Document, body: Json) -> None:
        self.session, self.document, self.body = session, document, body
        self.rehearsed: Rewrite | None = None  # At this same revision.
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

    async def apply(self, patch: Patch) -> Patch:
        """Returns the steps that take it back: none, if it changed nothing."""
        inverses: list[Patch] = []
        while rest := patch[len(inverses) :]:
            if self.rehearsed and self.rehearsed.steps == rest[: len(self.rehearsed.steps)]:
                inverses += await self._apply_to_rows(self.rehearsed)
            elif len(run := [*itertools.takewhile(self._is_on_entry, rest)]) > MANY:
                inverses += await self._apply_to_rows(await self._rewrite(run))
            else:
                inverses += [await self._apply_one(operation) for operation in run or rest[:1]]
        return [step for steps in reversed(inverses) for step in steps]

    async def rehearse(self, patch: Patch) -> Rewrite | None:
        """The slow part of `apply`, which only reads, and so can be done before the write lock is taken."""
        steps = [*filter(self._is_on_entry, patch)]
        reshaped = any("from" in step or _holds_entries(path_of(step)) for step in patch)
        return await self._rewrite(steps) if len(steps) > MANY and not reshaped else None

    def _is_on_entry(self, operation: Json) -> bool:
        return "from" not in operation and self._entry_of(path_of(operation)) is not None

    async def _rewrite(self, steps: Patch) -> Rewrite:
        query = select(Entry.seq, Entry.key, Entry.body).where(self._mine).order_by(Entry.seq)
        old = {seq: (key, entry) for seq, key, entry in await self.session.execute(query)}
        new, inverses = await asyncio.to_thread(_patched, old, steps, self.entries_at or (), keyed=self.keyed)
        kept = {seq for seq in old.keys() & new.keys() if old[seq][1] is new[seq][1]}
        fresh = {seq: row for seq, row in new.items() if seq not in kept}
        return Rewrite(steps, [seq for seq in old if seq not in kept], fresh, inverses)

    async def _apply_to_rows(self, rewrite: Rewrite) -> list[Patch]:
        if gone := [{"gone": seq} for seq in rewrite.gone]:  # There may be more than one statement can name.
            connection = await self.session.connection()
            await connection.execute(delete(Entry).where(self._mine, Entry.seq == bindparam("gone")), gone)
        await insert_entries(self.session, self.document.id, [*rewrite.fresh.values()], [*rewrite.fresh])
        return rewrite.inverses

    async def _apply_one(self, operation: Json) -> Patch:
        path = path_of(operation)
        if is_beside(operation) and (book_id := bound_by(operation)):
            return await self._set_bound(book_id, operation)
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
            return await self._apply_one({"op": "replace", "path": pointer(at), "value": entry})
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

    async def _set_bound(self, book_id: int, operation: Json) -> Patch:
        """The book may have been deleted since."""
        book, scope = await self.session.get(Document, book_id), Scope(self.document.space, holder_id=self.document.id)
        if not (book and book.kind is Kind.LOREBOOK and book.space in (scope.space, *READ_ONLY)):
            return []
        was_bound = await unbind(self.session, scope, book)
        if operation["value"]:
            await bind(self.session, scope, book)
        return [] if was_bound == operation["value"] else [operation | {"value": was_bound}]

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


def _patched(rows: dict[int, Row], steps: Patch, at: Path, *, keyed: bool) -> tuple[dict[int, Row], list[Patch]]:
    """The rows by `seq` after those steps, and what takes each step back. No entry is changed in place."""
    entries: Any = dict(rows.values()) if keyed else [entry for _, entry in rows.values()]
    try:
        inverses = [_patch_entries(entries, step, at) for step in politely(steps)]
    except LookupError:
        raise UserError("library-does-not-apply") from None
    if not keyed:
        return {seq: (None, entry) for seq, entry in enumerate(entries)}, inverses
    seqs, free = {key: seq for seq, (key, _) in rows.items()}, itertools.count(max(rows, default=-1) + 1)
    return {seqs[key] if key in seqs else next(free): (key, entry) for key, entry in entries.items()}, inverses


def _patch_entries(entries: Any, operation: Json, at: Path) -> Patch:
    name, *within = path_of(operation)[len(at) :]
    listed, verb = isinstance(entries, list), None if within else operation["op"]
    key = (len(entries) if name == END else _index(name)) if listed else name
    place = (*at, str(key))
    if verb == "remove":
        return [{"op": "add", "path": pointer(place), "value": entries.pop(key)}]
    if verb == "add" and (listed or key not in entries):
        if listed:
            entries.insert(range(len(entries) + 1)[int(key)], operation["value"])
        else:
            entries[key] = operation["value"]
        return [{"op": "remove", "path": pointer(place)}]
    entries[key], inverse = applied(entries[key], operation | {"op": "replace"} if verb == "add" else operation, place)
    return inverse


def _holds_entries(path: Path) -> bool:
    return any(place[: len(path)] == path for place in ENTRY_PATHS)


def _index(key: str) -> int:
    if not (key.isascii() and key.isdecimal() and len(key) < 10):
        raise UserError("library-does-not-apply")
    return int(key)
