"""A turn: from a trigger to one finished reply. Reply, swipe and continue all take these three steps."""

from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field

from innkeep.core.chats.chats import Chats
from innkeep.core.chats.drafts import Autosave, Draft, close_draft
from innkeep.core.llm.models import DEFAULT, Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Action
from innkeep.core.scenes import Scenes, speaker_of
from innkeep.core.store.tables import Chat, Document, Json, Message, Role, Status
from innkeep.core.text.replies import trim_reply
from innkeep.errors import UserError


@dataclass
class Turn:
    chat: Chat
    speaker: Document
    action: Action
    hint: str
    reply: Message  # As it was when the turn began.
    draft: Draft
    was_cut: bool  # What a continued reply goes back to if nothing is added.
    state: Json = field(default_factory=dict)
    model: str = ""
    cut: bool = True  # Until the model has said all it had to say.


class Turns:
    def __init__(self, chats: Chats, scenes: Scenes, autosave: Autosave, models: Mapping[str, Model]) -> None:
        self._chats, self._scenes, self._autosave, self._models = chats, scenes, autosave, models

    async def begin(self, chat_id: int, action: Action, hint: str = "") -> Turn:
        """Take the inbox into the story and store the reply, empty as yet. With nothing to redo, it just replies."""
        async with self._chats.writing(chat_id) as tree:
            await tree.take_inbox()
            head, speaker = await tree.head(), await speaker_of(tree)
            reply = Message(role=Role.CHARACTER, card_id=speaker.id, person=head.person if head else None)
            reply.name, reply.status = (await self._scenes.character(speaker)).card.name, Status.STREAMING
            if action is Action.REPLY or head is None or head.role is Role.PLAYER:
                action, reply = Action.REPLY, await tree.add_child(reply)
            else:
                reply = await tree.add_swipe(reply, head) if action is Action.SWIPE else head
            was_cut, reply.status, reply.unsettled = reply.status is Status.CUT, Status.STREAMING, True
            return Turn(tree.chat, speaker, action, hint, reply, Draft(reply.id, reply.text, reply.reasoning), was_cut)

    async def write(self, turn: Turn, on_text: Callable[[], None]) -> None:
        """Stream the model's reply into the turn's draft, which is saved as it grows. Cancel this to stop."""
        model, draft, before = self._models[DEFAULT], turn.draft, turn.reply.text
        scene = await self._scenes.load(turn.reply, turn.speaker, turn.action, turn.hint, model.connection.context)
        prompt = build_prompt(scene)
        turn.state, raw, out_of_tokens = prompt.state, "", False

        def take(*, finished: bool) -> bool:
            text, stopped = trim_reply(raw, scene.card.name, prompt.request.stops, finished=finished)
            draft.text = f"{before} {text}".strip()
            return stopped

        ticket = Ticket(turn.chat.space, turn.chat.id, turn.reply.person)
        with self._autosave.watching(draft):
            async with aclosing(model.stream(prompt.request, ticket)) as deltas:
                async for delta in deltas:
                    raw, out_of_tokens = raw + delta.text, delta.out_of_tokens
                    draft.reasoning, turn.model = draft.reasoning + delta.reasoning, model.backend.model
                    if take(finished=False):
                        break
                    if draft.text != before:
                        on_text()
        turn.cut = not take(finished=True) and out_of_tokens
        if draft.text == before:
            raise UserError("model-only-thought" if draft.reasoning != turn.reply.reasoning else "model-empty")

    async def end(self, turn: Turn) -> None:
        """Store what was written, however the turn ended. If nothing was, the story is as it was before."""
        async with self._chats.writing(turn.chat.id) as tree:
            reply = await tree.session.get_one(Message, turn.reply.id)
            if grew := turn.draft.text != turn.reply.text:
                reply.text, reply.reasoning, reply.state = turn.draft.text, turn.draft.reasoning, turn.state
                reply.extra = reply.extra | {"model": turn.model}
                reply.version += turn.action is Action.CONTINUE
            await close_draft(tree, reply, Status.CUT if (turn.cut if grew else turn.was_cut) else Status.DONE)
