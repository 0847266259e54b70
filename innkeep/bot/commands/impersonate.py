"""/impersonate: the model drafts a player's message, which joins the story only if they send it."""

import asyncio
from typing import Annotated, Any

from innkeep.adapters.answers import Answer, Button, Field, Form
from innkeep.adapters.commands import pack_action
from innkeep.adapters.markup import parse
from innkeep.adapters.room import DeliveryError, Post, Voice
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.registry import HIDDEN, command
from innkeep.bot.features.translation import Translation
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.inbox import Arrival
from innkeep.core.chats.players import persona_of, seat
from innkeep.core.chats.suggestions import forget_suggestion, keep_suggestion, suggestion
from innkeep.core.chats.tree import Tree
from innkeep.core.prompt.scene import Action
from innkeep.core.scenes.choosing import who_replies
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.takes import Take
from innkeep.core.store.peers import Peers
from innkeep.core.translate.settings import replies_into
from innkeep.errors import UserError

STOP_DRAFT = "stop-draft"

_writing: dict[tuple[int, str], asyncio.Task[str]] = {}  # By chat and person.


def stop_draft(chat_id: int, person: str) -> bool:
    """False if none is being written for them."""
    return (task := _writing.get((chat_id, person))) is not None and task.cancel()


async def stop_draft_elsewhere(peers: Peers, chat_id: int, person: str) -> bool:
    return bool(await peers.ask(STOP_DRAFT, [chat_id, person], seconds=1))


def stop_drafts_for_peers(peers: Peers) -> None:
    async def asked(whose: list[Any]) -> bool | None:
        return stop_draft(*whose) or None

    peers.on(STOP_DRAFT, asked)


async def _write(take: Take, chat_id: int, person: str) -> str | None:
    """None if it was stopped. Only a person's latest draft can be sent, so it stops their earlier one."""
    stop_draft(chat_id, person)
    task = _writing[chat_id, person] = asyncio.create_task(take.whole())
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()
        if _writing.get((chat_id, person)) is task:
            del _writing[chat_id, person]
    return None if task.cancelled() else task.result()


@command("impersonate")
async def impersonate(call: Call, hint: str = "", again: Flag = 0) -> Answer:
    inn, chat, person = call.inn, await call.chat(), call.standing.author.person
    async with inn.chats.writing(chat.id) as tree:
        name = await _persona_name(call, tree)
    setup = await inn.scenes.setup(chat.id)
    async with inn.chats.reading(chat.id) as tree:
        if not (head := await tree.head()):
            raise UserError("story-draft-too-early")
        cue = Cue(await who_replies(tree, setup, head), person, head.depth + 1, Action.IMPERSONATE, hint)
    if (text := await _write(inn.scenes.take(setup, cue), chat.id, person)) is None:
        return Answer(say("form-cancelled"))
    text, troubles = await inn.plugins[Translation].aside(chat, person, text, replies_into)
    async with inn.chats.writing(chat.id) as tree:
        number = await keep_suggestion(tree, person, text)
    buttons = [
        Button(words("story-draft-send-button"), pack_action("send", draft=number)),
        Button(words("story-draft-edit-button"), pack_action("revise", draft=number)),
        Button(words("story-draft-again-button"), pack_action("impersonate", again=1)),
    ]
    return Answer("\n\n".join([say("story-draft", name=name), text, *troubles]), [buttons], replaces=bool(again))


@command("revise", listed=False)
async def revise_draft(call: Call, draft: Flag = 0) -> Form:
    async with call.reading() as tree:
        field = Field("text", words("story-edit-label"), await _drafted(call, tree, draft))
    return Form(words("story-draft-title"), pack_action("send", draft=draft), [field])


@command("send", listed=False)
async def send_draft(call: Call, draft: Flag = 0, text: Annotated[str, HIDDEN] = "") -> Answer:
    """It is posted under the player's name, so that the others see what the character is answering."""
    inn, room, author, chat = call.inn, call.room, call.standing.author, await call.chat()
    async with inn.chats.writing(chat.id) as tree:
        drafted, voice = await _drafted(call, tree, draft), Voice(await _persona_name(call, tree))
        await forget_suggestion(tree, author.person)  # Now, so that a second press finds nothing to send.
    parts = room.split(parse(text := text or drafted)) or [parse("…")]
    try:
        posts = [await room.post(Post(part, voice, opens=number == 0)) for number, part in enumerate(parts)]
    except DeliveryError:
        async with inn.chats.writing(chat.id) as tree:
            await keep_suggestion(tree, author.person, drafted)
        raise
    await inn.inbox.receive(chat.space, room.key, Arrival(posts[-1], author, text))
    inn.director.wake(room, chat.id)
    return Answer(say("story-draft-sent"), replaces=True)


async def _drafted(call: Call, tree: Tree, number: int) -> str:
    if text := await suggestion(tree, call.standing.author.person, number):
        return text
    raise UserError("story-draft-gone")


async def _persona_name(call: Call, tree: Tree) -> str:
    """Someone who has not spoken yet takes their seat now."""
    return (await persona_of(tree.session, await seat(tree.session, tree.chat, call.standing.author))).name
