"""Changing a document. Each change is one patch in its log, which gives history and rollback."""

import asyncio
import copy
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any, Protocol

from sqlalchemy import Text, cast, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.library.documents import READ_ONLY, Library, read_body
from innkeep.core.library.patches import Patch, Path, difference, overlap, path_of
from innkeep.core.library.patching import Stored
from innkeep.core.store.tables import Document, Json, Revision
from innkeep.errors import UserError

REAL = cast(Revision.inverse, Text) != "[]"  # Otherwise it only marks where a history that was cleared begins.


class Editor(Protocol):
    @property
    def person(self) -> str: ...

    @property
    def display_name(self) -> str: ...


class ConflictError(UserError):
    def __init__(self, document: Document, other: Revision) -> None:
        super().__init__("library-conflict", name=document.name, who=other.author_name)


async def edit(
    library: Library,
    document: Document,
    editor: Editor,
    change: Callable[[Any], object],
    *,
    at: Path = (),
    seen: int | None = None,
) -> bool:
    """Let `change` alter the whole document in place, or just its part `at`. False if it altered nothing.

    `seen` is the revision that the editor was shown. If what they change has been changed since, it is refused.
    """
    async with opened(library, document) as stored:
        if seen is not None and at:
            await _check_unmoved(stored, at, seen)
        patch = await asyncio.to_thread(_changes, await stored.read(at), change, at)
        return await record(stored, editor, patch, seen)


async def revise(library: Library, document: Document, editor: Editor, patch: Patch, seen: int | None = None) -> bool:
    """Like `edit`, for a patch that is ready made. It applies whole or not at all."""
    async with opened(library, document) as stored:
        return await record(stored, editor, patch, seen)


async def roll_back(library: Library, document: Document, editor: Editor, number: int, seen: int | None = None) -> bool:
    """Make the document what it was at that revision. This is a new change, so it can be rolled back in turn."""
    async with opened(library, document) as stored:
        if not 0 <= number <= stored.document.revision:
            raise UserError("library-unknown-revision", name=document.name, first=0, last=stored.document.revision)
        later = await _since(stored.session, document, number)
        forgotten = number and later and not await stored.session.get(Revision, (document.id, number))
        if forgotten or not all(each.inverse for each in later):
            raise UserError("history-forgotten", name=document.name, number=number)
        if seen is not None and later and later[-1].number > seen:
            raise ConflictError(document, later[-1])
        return await record(stored, editor, [step for revision in reversed(later) for step in revision.inverse])


async def history(library: Library, document: Document, limit: int, offset: int = 0) -> Sequence[Revision]:
    """The latest first."""
    query = select(Revision).filter_by(document_id=document.id).where(REAL).order_by(Revision.number.desc())
    async with library.db.read() as session:
        return (await session.scalars(query.limit(limit).offset(offset))).all()


async def count_records(library: Library, document: Document) -> int:
    async with library.db.read() as session:
        return await session.scalar(select(func.count()).where(Revision.document_id == document.id, REAL)) or 0


async def revision_before(library: Library, document: Document, number: int) -> int:
    """Numbers have gaps where records were deleted."""
    query = select(func.max(Revision.number)).where(Revision.document_id == document.id, Revision.number < number)
    async with library.db.read() as session:
        return await session.scalar(query) or 0


async def revision_of(library: Library, document: Document, number: int) -> Revision:
    async with library.db.read() as session:
        if (found := await session.get(Revision, (document.id, number))) and found.inverse:
            return found
    if 0 < number <= document.revision:
        raise UserError("history-forgotten", name=document.name, number=number)
    raise UserError("library-unknown-revision", name=document.name, first=1, last=document.revision)


@asynccontextmanager
async def opened(library: Library, document: Document) -> AsyncIterator[Stored]:
    """A transaction for changing the document. Afterwards, the caller's object tells its new state."""
    if document.space in READ_ONLY:
        raise UserError("library-read-only", name=document.name)
    async with library.db.write() as session:
        body = await read_body(session, document.id)
        current = await session.get_one(Document, document.id)
        yield Stored(session, current, body)
    for column in ("revision", "name", "folded_name", "image", "avatar", "assets", "source"):
        setattr(document, column, getattr(current, column))


async def record(stored: Stored, editor: Editor, patch: Patch, seen: int | None = None) -> bool:
    document = stored.document
    if seen is not None and seen != document.revision:
        for other in await _since(stored.session, document, seen):
            if any(overlap(_reach(stored, theirs), path_of(ours)) for theirs in other.patch for ours in patch):
                raise ConflictError(document, other)
    if inverse := await stored.apply(patch):
        document.revision += 1
        who = {"author": editor.person, "author_name": editor.display_name}
        stored.session.add(
            Revision(document_id=document.id, number=document.revision, patch=patch, inverse=inverse, **who)
        )
    return bool(inverse)


def _changes(old: Any, change: Callable[[Any], object], at: Path) -> Patch:
    change(new := copy.deepcopy(old))
    return difference(old, new, at)


async def _check_unmoved(stored: Stored, at: Path, seen: int) -> None:
    """Another entry may have taken the place of the one that the editor was shown."""
    for other in await _since(stored.session, stored.document, seen) if seen != stored.document.revision else ():
        if any(at[: len(reach)] == reach for reach in (_reach(stored, theirs) for theirs in other.patch)):
            raise ConflictError(stored.document, other)


def _reach(stored: Stored, operation: Json) -> Path:
    """What a step affects. Adding to a list or removing from it renumbers the rest."""
    path = path_of(operation)
    if "from" in operation:
        return ()
    in_list = bool(path) and path[-1].isdecimal() and not (stored.keyed and path[:-1] == stored.entries_at)
    return path[:-1] if in_list and operation["op"] in ("add", "remove") else path


async def _since(session: AsyncSession, document: Document, number: int) -> Sequence[Revision]:
    query = select(Revision).where(Revision.document_id == document.id, Revision.number > number)
    return (await session.scalars(query.order_by(Revision.number))).all()
