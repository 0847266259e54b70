"""Deleting from a document's history. The document itself stays as it is."""

import asyncio
import copy
from collections.abc import Iterable, Sequence

import jsonpatch
from sqlalchemy import delete, select

from innkeep.core.library.documents import Library
from innkeep.core.library.keeping import drop_unused_blobs, remembered_blobs
from innkeep.core.library.patches import Patch, difference
from innkeep.core.library.patching import Stored, is_beside
from innkeep.core.library.revisions import REAL, Editor, opened
from innkeep.core.store.tables import Document, Json, Revision
from innkeep.errors import UserError


async def forget(library: Library, document: Document, editor: Editor, number: int) -> None:
    """Fold a record into the next or, if it is the latest, into the one before. The state between the two is lost."""
    async with opened(library, document) as stored:
        session = stored.session
        query = select(Revision).filter_by(document_id=document.id).where(REAL).order_by(Revision.number)
        records = (await session.scalars(query)).all()
        if (at := next((n for n, each in enumerate(records) if each.number == number), None)) is None:
            raise UserError("history-forgotten", name=document.name, number=number)
        blobs = await remembered_blobs(session, document)
        if len(records) == 1:
            await _begin_anew(stored, editor)
        else:
            first, second, *later = records[min(at, len(records) - 2) :]
            patch, inverse = await asyncio.to_thread(_folded, await stored.read(()), first, second, later)
            if second.number == number:
                second.author, second.author_name = first.author, first.author_name
            second.patch, second.inverse = patch, inverse
            for gone in [first] if inverse else [first, second]:  # One may have undone the other.
                await session.delete(gone)
            await session.flush()
        await drop_unused_blobs(session, blobs)


async def clear_history(library: Library, document: Document, editor: Editor) -> None:
    async with opened(library, document) as stored:
        blobs = await remembered_blobs(stored.session, document)
        await _begin_anew(stored, editor)
        await drop_unused_blobs(stored.session, blobs)


async def _begin_anew(stored: Stored, editor: Editor) -> None:
    """One empty record marks the beginning. It touches the root, so a form from before it cannot overwrite blindly."""
    document = stored.document
    await stored.session.execute(delete(Revision).filter_by(document_id=document.id))
    who = {"author": editor.person, "author_name": editor.display_name}
    mark = [{"op": "test", "path": ""}]
    stored.session.add(Revision(document_id=document.id, number=document.revision, patch=mark, inverse=[], **who))
    await stored.session.flush()


def _folded(now: Json, first: Revision, second: Revision, later: Sequence[Revision]) -> tuple[Patch, Patch]:
    """The two as one change. It is worked out anew, so that no text from between them stays in it."""
    after = _undone(now, reversed(later))
    before = _undone(after, (second, first))
    came, went = _beside([*first.patch, *second.patch]), _beside([*second.inverse, *first.inverse])
    moved = [path for path in went if came[path] != went[path]]
    return (
        difference(before, after) + [came[path] for path in moved],
        difference(after, before) + [went[path] for path in moved],
    )


def _undone(whole: Json, records: Iterable[Revision]) -> Json:
    steps = [step for each in records for step in each.inverse if not is_beside(step)]
    return dict(jsonpatch.apply_patch(whole, copy.deepcopy(steps)))


def _beside(steps: Patch) -> dict[str, Json]:
    return {step["path"]: step for step in steps if is_beside(step)}
