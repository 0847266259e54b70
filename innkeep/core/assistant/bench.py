"""What the assistant has before it while it answers one message. Nothing here writes to the store."""

import asyncio
from collections.abc import Iterator, Sequence

from innkeep.core.assistant.edits import Change, Made
from innkeep.core.assistant.work import Work
from innkeep.core.formats.cards import card_view
from innkeep.core.library.bindings import bound
from innkeep.core.library.books import stands_in_for_own
from innkeep.core.library.documents import READ_ONLY, Library, fold
from innkeep.core.llm.tools import ToolError
from innkeep.core.store.tables import Document, Kind
from innkeep.core.store.tables.assistant import Conversation, Proposal


def binding_space(card: Document, space: str) -> str:
    """Where a card's bindings are, for someone in `space`."""
    return space if card.space in READ_ONLY else card.space


async def books_of(library: Library, card: Document, space: str) -> tuple[Document | None, list[Document]]:
    """The lorebook that plays in place of the card's own, if one does; and the others that are bound to it."""
    view = card_view(await library.outline(card))
    async with library.db.read() as session:
        found = await bound(session, binding_space(card, space), holder_ids=[card.id])
    books = [each for scope, each in found if scope.holder_id and each.kind is Kind.LOREBOOK]
    primary = next((each for each in books if stands_in_for_own(each, view)), None)
    return primary, [each for each in books if each is not primary]


class Bench:
    def __init__(
        self, library: Library, conversation: Conversation, spaces: Sequence[str], waiting: Sequence[Proposal]
    ) -> None:
        """`spaces` are those whose documents the person may look into."""
        self.library, self.conversation, self.spaces, self._waiting = library, conversation, spaces, waiting
        self._works: dict[int | None, Work] = {}

    @property
    def has_subject(self) -> bool:
        return self.conversation.document_id in self._works

    @property
    def subject(self) -> Work:
        if not self.has_subject:
            raise ToolError("There is no card yet. Call create_card first.")
        return self._works[self.conversation.document_id]

    async def lay_out(self, document: Document | None) -> None:
        """Begin with the conversation's document or, if it has none, with the one that is being made."""
        own = [each for each in self._waiting if each.conversation_id == self.conversation.id and each.change["made"]]
        if document:
            await self._work_on(document)
        elif made := own[-1].change["made"] if own else self.conversation.seed:
            self.begin(Made.model_validate(made), own[-1:])

    def begin(self, made: Made, proposals: Sequence[Proposal] = ()) -> Work:
        earlier, work = self._works.get(None), Work(made, made.body, proposals)
        work.replaced = earlier.replaced | earlier.stored if earlier else set()
        self._works[None] = work
        return work

    async def books(self) -> list[Work]:
        """Those that the subject plays with. The first is the one that entries go to unless another is named."""
        subject = self.subject
        if not (isinstance(card := subject.origin, Document) and card.kind is Kind.CARD):
            return [subject]
        stand_in, others = await books_of(self.library, card, self.conversation.space)
        primary = await self.library.get(
            self.spaces, Kind.LOREBOOK, subject.primary(stand_in.id if stand_in else None) or 0
        )
        others = [each for each in others if each.space in self.spaces and each.id != (primary and primary.id)]
        return [await self._work_on(each) for each in (primary or card, *others)]

    async def book(self, name: str) -> Work:
        books = await self.books()
        if found := next((each for each in books if fold(name) in ("", fold(each.name))), None):
            return found
        raise ToolError(
            f"No lorebook called “{name}” goes with this. These do: {', '.join(each.name for each in books)}."
        )

    def proposals(self) -> Iterator[Proposal]:
        talk = self.conversation
        for document_id, work in self._works.items():
            for change, book_id in work.proposals():
                yield Proposal(
                    space=talk.space,
                    person=talk.person,
                    conversation_id=talk.id,
                    document_id=document_id or talk.card_id,
                    book_id=book_id,
                    change=change.model_dump(mode="json"),
                )

    @property
    def replaced(self) -> set[int]:
        """The stored proposals that `proposals` take the place of."""
        return {each for work in self._works.values() for each in work.replaced}

    async def _work_on(self, document: Document) -> Work:
        if document.id not in self._works:
            own = [each for each in self._waiting if each.document_id == document.id and _is_edit(each)]
            self._works[document.id] = await asyncio.to_thread(Work, document, await self.library.whole(document), own)
        return self._works[document.id]


def _is_edit(proposal: Proposal) -> bool:
    change = Change.model_validate(proposal.change)
    return not (change.made or change.newer)
