"""A turn while it is under way: what the model has written, and what the chat's filters make of it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from innkeep.core.chats.drafts import Draft
from innkeep.core.chats.snapshots import CONFIDED
from innkeep.core.formats.scripts import Placement
from innkeep.core.scenes.filtering import Sieve
from innkeep.core.scenes.takes import Take
from innkeep.core.store.tables import Json, Message
from innkeep.core.text.notices import Notice

FIRST_WORDS = 20  # Characters. The rest of a reply makes way for other chats' first words.


@dataclass
class Turn:
    take: Take
    arrived: Sequence[Message]  # What it took from the inbox.
    head_id: int | None
    reply: Message  # As it was when the turn began.
    draft: Draft
    was_cut: bool  # What a continued reply goes back to if nothing is added.
    cut: bool = True  # Until the model has said all it had to say.
    more: bool = False  # Once it has ended: another character is due.
    state: Json = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    @property
    def wrote(self) -> bool:
        return self.draft.text != self.reply.text

    async def stream(self, on_text: Callable[[], None], make_way: Callable[[], Awaitable[None]]) -> None:
        """Fill the draft. However this ends, the draft is then as it should be stored."""
        draft, thought = self.draft, ""
        try:
            async with aclosing(self.take.stream()) as replies:
                async for reply in replies:
                    draft.text, thought = reply.text, reply.reasoning
                    if self.wrote:
                        on_text()
                    if len(draft.text) - len(self.reply.text) + len(thought) > FIRST_WORDS:
                        await make_way()
            self.cut = self.take.out_of_tokens
        finally:
            draft.text, sieve = await self._filtered()
            draft.reasoning = f"{draft.reasoning}\n\n{await sieve.arriving(thought, Placement.REASONING)}".strip()
            take = self.take
            self.state = take.setup.to_store(sieve.filters.state, take.prompt.state, take.viewpoint, take.facts.context)
            if self.state.get(CONFIDED):  # Anyone may read a reply's reasoning, and this one knew a secret.
                draft.reasoning = ""
            self.notices += [*take.notices, *take.prompt.notices, *sieve.filters.notices]
        if not self.wrote:
            raise self.take.nothing_written(thought)

    async def preview(self) -> str:
        """What to show of the draft."""
        if not self.take.built:  # Its steps are still at work.
            return await Sieve(self.take.setup, self.reply, self.reply.state).shown(self.reply.text)
        text, sieve = await self._filtered()
        return await sieve.shown(text)

    async def _filtered(self) -> tuple[str, Sieve]:
        """The draft with the on-arrival scripts run over its new part, and the filters that ran."""
        sieve, old = Sieve(self.take.setup, self.reply, self.take.prompt.state), self.reply.text
        new = await sieve.arriving(self.draft.text[len(old) :])
        return (old + new).strip() if new.strip() else old, sieve
