"""The conversation loop: one message in; words and proposals out."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from innkeep.core.assistant.bench import Bench
from innkeep.core.assistant.briefs import brief
from innkeep.core.assistant.card_tools import CardTools
from innkeep.core.assistant.conversations import Conversations
from innkeep.core.assistant.document_tools import DocumentTools
from innkeep.core.assistant.edits import WITH_ENTRIES, Change, Edit
from innkeep.core.assistant.lore_tools import LoreTools
from innkeep.core.assistant.proposals import MOST_WAITING, Checks, Proposals
from innkeep.core.formats.cards import card_fields
from innkeep.core.library.documents import Library
from innkeep.core.llm.tools import Tool
from innkeep.core.prompt.scene import ChatMessage, ToolCall
from innkeep.core.store.tables import Json, Kind
from innkeep.core.store.tables.assistant import Conversation, Proposal
from innkeep.core.tasks.conversation import load_conversation
from innkeep.core.tasks.task import Task
from innkeep.errors import UserError

MOST_ROUNDS = 12
IDS_MOVE = "Ids may have changed, so read again before you change anything."
FAILED = "Error: "  # How the result of a call that was refused begins.


@dataclass(frozen=True)
class Reply:
    text: str
    proposals: Sequence[Proposal]
    slips: Sequence[ToolCall]  # Calls that failed and were not made good, whatever the text claims.


class Assistant:
    def __init__(self, library: Library, checks: Checks, wording: Callable[[UserError], str]) -> None:
        """`wording` puts a check's refusal into words for the model."""
        self._library, self._checks, self._wording = library, checks, wording
        self.conversations, self.proposals = Conversations(library.db), Proposals(library, checks)
        self._answering: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def fault(self, kind: Kind, body: Json) -> str:
        try:
            if check := self._checks.get(kind):
                check(body)
        except UserError as error:
            return self._wording(error)
        return ""

    async def answer(
        self,
        conversation_id: int,
        text: str,
        task: Task,
        spaces: Sequence[str],
        more: Callable[[Bench, Sequence[ChatMessage]], Sequence[Tool]],
    ) -> Reply:
        """If this raises, nothing of it is kept. The person may look into `spaces`, and `more` adds tools."""
        async with self._answering.setdefault(conversation_id, asyncio.Lock()):
            talk = await self.conversations.current(conversation_id)
            bench, decided = await self._bench(talk, spaces), await self.conversations.decided(talk)
            opening = ChatMessage("system", brief(talk.kind, bench.subject.name if bench.has_subject else None))
            before = [opening, *load_conversation(talk.lines), ChatMessage("user", _news(decided) + text)]
            tools = [*self._tools(bench), *more(bench, before)]
            async with self.conversations.until_closed(talk.id):
                # It may also be erased along with its card or its person, which the next round finds out.
                done = await task.converse(before, tools, MOST_ROUNDS, lambda _: self.conversations.current(talk.id))
            if done.calls > MOST_ROUNDS:
                raise UserError("assistant-endless", rounds=MOST_ROUNDS)
            reply = Reply(done.value, [*bench.proposals()], _slips(done.messages[len(before) :]))
            if not (reply.text or reply.proposals or reply.slips):
                raise UserError("model-empty")
            said = [*done.messages[:-1], ChatMessage("assistant", done.value or "…")]
            await self.conversations.keep(talk, said, reply.proposals, bench.replaced | {each.id for each in decided})
            return reply

    async def _bench(self, talk: Conversation, spaces: Sequence[str]) -> Bench:
        if len(waiting := await self.proposals.waiting(talk.space, talk.person)) >= MOST_WAITING:
            raise UserError("proposal-too-many", limit=MOST_WAITING)
        document = await self._library.get(spaces, talk.kind, talk.document_id or 0)
        if talk.document_id and not document:
            raise UserError("assistant-not-theirs")
        await (bench := Bench(self._library, talk, spaces, waiting)).lay_out(document)
        return bench

    def _tools(self, bench: Bench) -> list[Tool]:
        if (kind := bench.conversation.kind) not in WITH_ENTRIES:
            return DocumentTools(bench, self.fault).tools()
        return (CardTools(bench).tools() if kind is Kind.CARD else []) + LoreTools(bench).tools()


def _slips(messages: Sequence[ChatMessage]) -> list[ToolCall]:
    """A model sees a failure only after its round, so only a later round can make it good."""
    slips: list[ToolCall] = []
    for message in messages:
        tried = {call.name for call in message.calls}
        slips = [call for call in slips if call.name not in tried]
        slips += [
            call._replace(result=call.result.removeprefix(FAILED))
            for call in message.calls
            if call.result.startswith(FAILED)
        ]
    return slips


def _news(decided: Sequence[Proposal]) -> str:
    lines = [f"{each.verdict}: {', '.join(map(_part, Change.model_validate(each.change).edits))}" for each in decided]
    return f"[What became of your proposals. {'; '.join(lines)}. {IDS_MOVE}]\n" if lines else ""


def _part(edit: Edit) -> str:
    held = card_fields(edit.new or edit.old or {})
    return ", ".join(held) if edit.entry is None else f"the entry “{held.get('comment') or edit.entry}”"
