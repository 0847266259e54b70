"""Proposals that wait, and turning one into a revision."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, exists, or_, select, update
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import defer

from innkeep.core.assistant.edits import Change, Draft, Edit, Made, Newer
from innkeep.core.assistant.merging import Clash
from innkeep.core.formats.cards import card_view
from innkeep.core.library.bindings import Scope, bind, bound
from innkeep.core.library.books import stands_in_for_own
from innkeep.core.library.documents import READ_ONLY, Library, NewDocument, read_body, read_whole, store
from innkeep.core.library.keeping import erase
from innkeep.core.library.patches import Patch, pointer
from innkeep.core.library.patching import BLOBS, BOUND, EDITION, Rewrite, Stored, is_beside
from innkeep.core.library.revisions import Editor, record
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.tables import CastMember, Document, Json, Kind, Message
from innkeep.core.store.tables.assistant import Conversation, Edition, Proposal, Verdict
from innkeep.errors import UserError
from innkeep.priority import politely

MOST_WAITING = 200  # For one person in one space.

Worked = dict[tuple[int, int], tuple[Patch, Rewrite | None]]  # By the id and the revision of the document that it fits.
Checks = Mapping[Kind, Callable[[Json], object]]  # Each raises UserError for a body that cannot be used.


@dataclass(frozen=True)
class Approval:
    """A proposal, with the documents that the one who approves it has just been found to be allowed to change."""

    proposal: Proposal
    editor: Editor
    space: str  # Where what it makes or binds goes.
    document: Document | None
    book: Document | None


class Proposals:
    def __init__(self, library: Library, checks: Checks) -> None:
        self._db, self._checks = library.db, checks

    async def waiting(self, space: str, person: str, first: int = 0, last: int | None = None) -> Sequence[Proposal]:
        query = select(Proposal).filter_by(space=space, person=person, verdict=Verdict.WAITING).order_by(Proposal.id)
        query = query.where(Proposal.id >= first if last is None else Proposal.id.between(first, last))
        async with self._db.read() as session:
            return (await session.scalars(query)).all()

    async def propose(self, proposal: Proposal) -> None:
        """An update takes the place of the person's earlier update of that card."""
        same = {"space": proposal.space, "person": proposal.person, "document_id": proposal.document_id}
        async with self._db.write() as session:
            if proposal.newer_id:
                await session.execute(delete(Proposal).filter_by(**same).where(Proposal.newer_id.is_not(None)))
            session.add(proposal)

    async def follow_copy(self, space: str, original: Document, copy: Document) -> None:
        """A read-only document has been copied to be changed, and what was about it is now about the copy."""
        async with self._db.write() as session:
            for column in (Proposal.document_id, Proposal.book_id, Conversation.document_id, Conversation.card_id):
                rows = update(column.class_).filter_by(space=space).where(column == original.id)
                await session.execute(rows.values({column: copy.id}))

    async def reject(self, proposal: Proposal) -> None:
        async with self._db.write() as session:
            await _close(session, proposal, Verdict.REJECTED)

    async def approve(self, approval: Approval) -> Document | None:
        """Make the change, whole or not at all. Returns what was changed or made; None if it no longer fits."""
        change = await asyncio.to_thread(Change.model_validate, approval.proposal.change)
        db = courteous(self._db)
        try:
            worked = await self._ahead(approval, change)
            async with db.write() as session:
                await _close(session, approval.proposal, Verdict.APPROVED)
                document = await self._carry_out(session, approval, change, worked)
        except Clash:
            async with self._db.write() as session:
                await _close(session, approval.proposal, Verdict.STALE)
            return None
        if change.newer:
            async with db.write() as session:
                if spare := await spare_copy(session, approval.proposal):
                    await erase(session, spare)
        return document

    async def _ahead(self, approval: Approval, change: Change) -> Worked:
        """For a large book this takes seconds, for which no other write should wait."""
        worked: Worked = {}
        for document, edits in ((approval.document, change.edits), (approval.book, change.book_edits)):
            if document and edits and not change.made:
                async with self._db.read() as session:
                    stored = await _open(session, document)
                    patch = await self._patch(stored, edits, {})
                    worked[document.id, stored.document.revision] = patch, await stored.rehearse(patch)
        return worked

    async def _carry_out(self, session: AsyncSession, approval: Approval, change: Change, worked: Worked) -> Document:
        if change.made:
            return await self._make(session, approval, change.made, change.edits)
        assert approval.document
        stored = await _open(session, approval.document)
        patch = await self._patch(stored, change.edits, worked)
        if change.primary:
            patch += await _set_primary(stored, approval.book)
        if change.newer:
            patch += await _take_edition(stored, change.newer, approval.proposal.newer_id)
        await record(stored, approval.editor, patch)
        if change.book_edits and approval.book:
            book = await _open(session, approval.book)
            await record(book, approval.editor, await self._patch(book, change.book_edits, worked))
        return stored.document

    async def _patch(self, stored: Stored, edits: Sequence[Edit], worked: Worked) -> Patch:
        if (key := (stored.document.id, stored.document.revision)) in worked or not edits:
            patch, stored.rehearsed = worked.get(key, ([], None))
            return patch
        draft = Draft(stored.document.kind, await read_whole(stored.session, stored.document.id))
        return await asyncio.to_thread(self._apply, draft, edits)

    def _apply(self, draft: Draft, edits: Sequence[Edit]) -> Patch:
        """Edits that were sound may not be so together with what has changed since."""
        patch = [step for edit in politely(edits) for step in draft.apply(edit) if not is_beside(step)]
        try:
            if check := self._checks.get(draft.kind):
                check(draft.whole())
        except UserError:
            raise Clash from None
        return patch

    async def _make(self, session: AsyncSession, approval: Approval, made: Made, edits: Sequence[Edit]) -> Document:
        await asyncio.to_thread(self._apply, draft := Draft(made.kind, made.body), edits)
        document = await store(session, approval.space, NewDocument(made.kind, made.name, draft.whole()), digest="")
        if approval.document:
            await bind(session, Scope(approval.space, holder_id=approval.document.id), document)
        talk = update(Conversation).filter_by(id=approval.proposal.conversation_id, document_id=None)
        await session.execute(talk.values(document_id=document.id, seed=None))
        return document


async def spare_copy(session: AsyncSession, proposal: Proposal) -> Document | None:
    """The newer version that was imported beside a card, as long as nobody has edited or played it."""
    played = or_(exists().where(CastMember.card_id == Document.id), exists().where(Message.card_id == Document.id))
    discussed = exists().where(Conversation.document_id == Document.id)
    query = select(Document).filter_by(id=proposal.newer_id, revision=0)
    return await session.scalar(query.where(Document.space.not_in(READ_ONLY), ~played, ~discussed))


async def _close(session: AsyncSession, proposal: Proposal, verdict: Verdict) -> None:
    row = await session.get(Proposal, proposal.id, options=[defer(Proposal.change)])
    if not row or row.verdict is not Verdict.WAITING:
        raise UserError("proposal-gone")
    if row.conversation_id:
        row.verdict = verdict
    else:
        await session.delete(row)


async def _open(session: AsyncSession, document: Document) -> Stored:
    """The revision is read first, so that nothing which is read afterwards is older."""
    if not (current := await session.get(Document, document.id)):
        raise UserError("library-gone")
    return Stored(session, current, await read_body(session, document.id))


async def _set_primary(card: Stored, book: Document | None) -> Patch:
    """The bindings are part of the revision, so that a rollback brings the earlier lore back."""
    before, found = card_view(card.body), await bound(card.session, card.document.space, holder_ids=[card.document.id])
    wanted = {each.id: False for scope, each in found if scope.holder_id and stands_in_for_own(each, before)}
    wanted |= {book.id: True} if book else {}
    return [{"op": "replace", "path": pointer([BOUND, key]), "value": value} for key, value in wanted.items()]


async def _take_edition(card: Stored, newer: Newer, newer_id: int | None) -> Patch:
    """It is part of the revision, so that a rollback also brings back what the next update is compared with."""
    source = await card.session.get(Document, newer_id or 0)
    if newer.blobs and not source:
        raise Clash
    card.session.add(
        edition := Edition(document_id=card.document.id, body=newer.body, pristine_book=newer.pristine_book)
    )
    await card.session.flush()
    values = {key: getattr(source, BLOBS[key]) for key in newer.blobs} | {EDITION: edition.id}
    return [{"op": "replace", "path": pointer([key]), "value": value} for key, value in values.items()]
