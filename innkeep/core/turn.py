"""A turn: from a trigger to one finished reply. Reply, swipe and continue all take these three steps."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from innkeep.background import Background
from innkeep.core.chats.casts import cast_of
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.drafts import SAVE_SECONDS, Autosave, Draft, close_draft
from innkeep.core.chats.due import set_due
from innkeep.core.chats.tree import Tree
from innkeep.core.diagnosis.prompts import Prompts
from innkeep.core.diagnosis.traces import keep_trace
from innkeep.core.prompt.scene import Action
from innkeep.core.scenes import Scenes
from innkeep.core.scenes.cast import Actor
from innkeep.core.scenes.choosing import who_replies
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.lineup import next_up, takes_inbox
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.writing import Turn
from innkeep.core.store.tables import Message, Role, Status
from innkeep.errors import StorageError, UserError


class Turns:
    def __init__(self, chats: Chats, scenes: Scenes, autosave: Autosave, prompts: Prompts) -> None:
        self._chats, self._scenes, self._autosave, self._prompts = chats, scenes, autosave, prompts

    async def begin(
        self, chat_id: int, action: Action, hint: str = "", by: str | None = None, *, answering: bool = False
    ) -> Turn | None:
        """Take the inbox into the story and store the reply, empty as yet. With nothing to redo, it just replies.

        None if it is no character's turn, or if what it is `answering` has been deleted meanwhile.
        """
        setup = await self._scenes.setup(chat_id)
        # Behind every message of a crowd, the first reply would begin only when the last had been stored.
        async with self._chats.writing(chat_id, ahead=self._chats.crowd.is_there()) as tree:
            head = await tree.head()  # While it is held, taking the inbox need not read it again.
            if action is not Action.REPLY:
                set_due(tree.chat, None)
            arrived = await tree.take_inbox() if takes_inbox(tree) else []
            head = arrived[-1] if arrived else head
            redone = head if action is not Action.REPLY and head and head.role is Role.CHARACTER else None
            if answering and not tree.chat.due and all(message.role is not Role.PLAYER for message in arrived):
                speaker = None
            else:
                speaker = setup.actor(redone.card_id) if redone else await next_up(tree, setup, head, arrived)
            if not speaker and action is not Action.REPLY:
                speaker = await _stand_in(tree, setup, head, redone)
            if speaker:
                action = action if redone else Action.REPLY
                reply = await _place(tree, speaker, action, head)
                was_cut, reply.status, reply.unsettled = reply.status is Status.CUT, Status.STREAMING, True
        if not speaker:
            await self._scenes.admit(setup, arrived)
            return None
        if any(message.person not in setup.players for message in arrived):  # They sat down a moment ago.
            setup = await self._scenes.setup(chat_id)
        take = self._scenes.take(setup, replace(Cue.of(reply, speaker, action, hint), by=by))
        return Turn(take, arrived, tree.chat.head_id, reply, Draft(reply.id, reply.text, reply.reasoning), was_cut)

    async def write(self, turn: Turn, on_text: Callable[[], None]) -> None:
        """Stream the model's reply into the turn's draft, which is saved as it grows. Cancel this to stop."""
        turn.notices += await self._scenes.admit(turn.take.setup, turn.arrived)
        await turn.take.admit()
        await turn.take.build()  # History filters, then context steps, then the prompt.
        with self._autosave.watching(turn.draft):
            async with Background() as meanwhile:
                meanwhile.spawn(self._save_early(turn))
                await turn.stream(on_text, self._chats.crowd.patience())

    async def _save_early(self, turn: Turn) -> None:
        """What the steps worked out, in case the bot is cut off in mid-reply. Nobody waits for this."""
        await asyncio.sleep(SAVE_SECONDS)
        if savers := [*turn.take.savers]:
            with suppress(StorageError):  # Then it is saved with the reply.
                async with self._chats.writing(turn.reply.chat_id) as tree:
                    for save in savers:
                        await save(tree.session)
                del turn.take.savers[: len(savers)]

    async def end(self, turn: Turn) -> None:
        """Store what was written, however the turn ended. If nothing was, the story is as it was before."""
        sent = self._prompts.keep(turn.take) if turn.take.built else None
        async with self._chats.writing(turn.reply.chat_id) as tree:
            reply = await tree.session.get_one(Message, turn.reply.id)
            reply.text = turn.draft.text
            if sent and turn.wrote:
                reply.reasoning, reply.state = turn.draft.reasoning, turn.state
                reply.extra = reply.extra | {"model": turn.take.usage.model or turn.take.facts.model}
                reply.version += turn.take.cue.action is Action.CONTINUE
                await keep_trace(tree, reply.id, sent.trace)
            for save in turn.take.savers:
                await save(tree.session)
            await close_draft(tree, reply, Status.CUT if (turn.cut if turn.wrote else turn.was_cut) else Status.DONE)
            turn.more = bool(tree.chat.due)

    async def call_off(self, chat_id: int) -> None:
        """Those who were still to speak do not."""
        async with self._chats.writing(chat_id) as tree:
            set_due(tree.chat, None)


async def _stand_in(tree: Tree, setup: Setup, head: Message | None, redone: Message | None) -> Actor:
    """A swipe or a continue was asked for, so somebody writes. But nobody takes over the words of one who left."""
    if redone and any(card.id == redone.card_id for card in await cast_of(tree.session, tree.chat.id, ever=True)):
        raise UserError("cast-gone", name=redone.name)
    return await who_replies(tree, setup, head)


async def _place(tree: Tree, speaker: Actor, action: Action, head: Message | None) -> Message:
    """The row that the reply is written into."""
    reply = Message(role=Role.CHARACTER, status=Status.STREAMING, unsettled=True, name=speaker.name)
    reply.card_id, reply.person = speaker.document.id, head.person if head else None
    if action is Action.REPLY or head is None:
        return await tree.add_child(reply)
    if action is Action.SWIPE:
        return await tree.add_swipe(reply, head)
    if head.hidden:
        raise UserError("turn-hidden")
    return head
