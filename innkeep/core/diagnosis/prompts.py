"""Each chat's last prompt. It is kept in memory, because storing it would write the whole context on every turn."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from innkeep.core.chats.chats import Chats
from innkeep.core.chats.snapshots import CONFIDED
from innkeep.core.diagnosis.traces import Trace, recent_traces
from innkeep.core.llm.backend import Facts
from innkeep.core.prompt.scene import Prompt, Request
from innkeep.core.scenes import Scenes
from innkeep.core.scenes.choosing import who_replies
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Take
from innkeep.core.store.tables import Message, Role

KEPT_TOKENS = 2_000_000  # Of all chats together: some 15 MB.
FEWEST_TIMED_TOKENS = 20  # The speed of a shorter reply says nothing.


@dataclass(frozen=True)
class Sent:
    prompt: Prompt
    facts: Facts
    trace: Trace
    cue: Cue
    sources: Sequence[tuple[int, str]]  # The depth and speaker of its last messages, newest first.
    rebuilt: bool = False  # From the chat as it is now, because the original is no longer in memory.


class Prompts:
    def __init__(self, chats: Chats, scenes: Scenes) -> None:
        self._chats, self._scenes = chats, scenes
        self._sent: LRUCache[int, Sent] = LRUCache(KEPT_TOKENS, lambda sent: min(_size(sent), KEPT_TOKENS))

    async def last(self, setup: Setup, reader: str) -> Sent | None:
        """One that held other people's whispers is built again without them."""
        if sent := self._sent.get(setup.chat.id):
            if set(sent.prompt.state.get(CONFIDED, ())) <= {reader}:
                return sent
            return replace(await self._rehearse(setup, sent.cue, reader), trace=sent.trace, rebuilt=True)
        async with self._chats.reading(setup.chat.id) as tree:
            traces = await recent_traces(tree)
            reply = await tree.session.get(Message, max(traces)) if traces else None
        if not reply or not (speaker := setup.actor(reply.card_id)):
            return None
        return replace(
            await self._rehearse(setup, Cue.of(reply, speaker), reader), trace=traces[reply.id], rebuilt=True
        )

    async def next(self, setup: Setup, person: str, reader: str) -> Sent:
        """What a reply to the story as it stands would send. Nothing is stored, and no model is called."""
        async with self._chats.reading(setup.chat.id) as tree:
            head = await tree.head()
            speaker = await who_replies(tree, setup, head)
        answered = head.person if head and head.role is Role.PLAYER else person
        return await self._rehearse(setup, Cue(speaker, answered, head.depth + 1 if head else 0), reader)

    async def forget(self, chat_id: int) -> None:
        """Another process takes the chat's turns now, so the one that is kept here will not be the last."""
        self._sent.pop(chat_id, None)

    def keep(self, take: Take) -> Sent:
        self._sent[take.setup.chat.id] = sent = self._measure(take)
        return sent

    async def _rehearse(self, setup: Setup, cue: Cue, reader: str) -> Sent:
        await (take := self._scenes.take(setup, replace(cue, reader=reader))).build()
        return self._measure(take)

    def _measure(self, take: Take) -> Sent:
        """The take's figures, set against the last prompt of its chat."""
        prompt, usage, previous = take.prompt, take.usage, self._sent.get(take.setup.chat.id)
        writing = usage.seconds - usage.first_token_seconds
        timed = writing > 0 and (usage.reply_tokens or 0) >= FEWEST_TIMED_TOKENS
        trace = Trace(
            messages_left_out=prompt.left_out.messages,
            lore_left_out=prompt.left_out.lore_over_budget + prompt.left_out.lore_without_slot,
            reused=round(shared_start(previous.prompt.request, prompt.request), 3) if previous else None,
            prompt_tokens=usage.prompt_tokens,
            cached_tokens=usage.cached_tokens,
            waited=round(usage.first_token_seconds, 2) if usage.seconds else None,
            speed=round((usage.reply_tokens or 0) / writing, 1) if timed else None,
            out_of_tokens=take.out_of_tokens,
        )
        reach = max((fired.message + 1 for fired in prompt.lore.fired if fired.message is not None), default=0)
        sources = [(line.depth, line.name) for line in take.lines[: -reach - 1 : -1]]
        return Sent(prompt, take.facts, trace, take.cue, sources)


def as_text(request: Request) -> str:
    """The whole prompt for people to read, each message under its role."""
    return "\n\n".join(_pieces(request))


def shared_start(earlier: Request, later: Request) -> float:
    """The share of the later request's characters with which both begin."""
    shared, pieces = 0, _pieces(later)
    for old, new in zip(_pieces(earlier), pieces, strict=False):
        if old != new:
            shared += len(os.path.commonprefix([old, new]))
            break
        shared += len(new)
    return shared / (sum(map(len, pieces)) or 1)


def _pieces(request: Request) -> list[str]:
    if request.text is not None:
        return [request.text]
    return [f"=== {m.role}{f' ({m.name})' if m.name else ''} ===\n{m.content}" for m in request.messages]


def _size(sent: Sent) -> int:
    return sum(sent.prompt.tokens.values()) + 1000
