"""Steering the story: swipes, continue, stop, undo, edit and hide."""

import re
from typing import Annotated, Literal

from innkeep.adapters.answers import Answer, Button, Field, File, Form
from innkeep.adapters.commands import Attachment, Value, pack_action
from innkeep.adapters.markup import escape, parse, plain
from innkeep.adapters.room import NEXT, PREVIOUS, STOP
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, nod
from innkeep.bot.commands.files import download_text
from innkeep.bot.commands.finders import NamedMessage
from innkeep.bot.commands.impersonate import stop_draft, stop_draft_elsewhere
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.registry import HIDDEN, command
from innkeep.bot.commands.rights import check_may_change, check_may_hurry, is_theirs
from innkeep.bot.locales import words
from innkeep.bot.play.director import Hold
from innkeep.bot.play.screen import LONGEST_MESSAGE
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.edits import earlier_text, remember_text
from innkeep.core.chats.speakers import spoken_in
from innkeep.core.chats.squashes import squash_over
from innkeep.core.chats.tree import Tree
from innkeep.core.prompt.scene import Action
from innkeep.core.store.tables import Message, Poster, Role, Status
from innkeep.errors import UserError

LONGEST_SHOWN = 1500  # Longer reasoning comes as a file.
LEADING_NUMBER = re.compile(r"(\d{1,7})[.:,]?(?:\s+(?:\| )?|$)", re.ASCII)


@command("swipe")
async def swipe(call: Call, hint: str = "") -> Answer:
    async with call.holding() as hold:
        await check_may_steer(call, hold)
        hold.then_play(Action.SWIPE, hint)
    return nod("story-writing")


@command(PREVIOUS)
async def previous_swipe(call: Call) -> Answer:
    return await _browse(call, -1)


@command(NEXT)
async def next_swipe(call: Call) -> Answer:
    return await _browse(call, +1)


@command("continue")
async def continue_reply(call: Call) -> Answer:
    async with call.holding() as hold:
        await check_may_steer(call, hold, pointing=False)
        hold.then_play(Action.CONTINUE)
    return nod("story-writing")


@command(STOP)
async def stop(call: Call) -> Answer:
    inn, chat_id, person = call.inn, (await call.chat()).id, call.standing.author.person
    stopped = stop_draft(chat_id, person) or await inn.director.stop(chat_id)
    if not (stopped or await stop_draft_elsewhere(inn.db.peers, chat_id, person)):
        raise UserError("story-nothing-to-stop")
    return nod("story-stopped")


@command("retry", listed=False)
async def retry(call: Call, action: Literal["reply", "swipe", "continue"], head: int) -> Answer:
    async with call.holding() as hold:
        if ((await call.chat()).head_id or 0) != head:
            raise UserError("turn-moved-on")
        if action != "reply":
            await check_may_steer(call, hold, pointing=False)
        hold.then_play(Action(action))
    return nod("story-writing")


@command("resend", listed=False)
async def resend(call: Call) -> Answer:
    call.inn.director.wake(call.room, (await call.chat()).id)
    return nod("story-writing")


@command("undo")
async def undo(call: Call) -> Answer:
    async with call.holding(steering=True) as hold:
        async with call.inn.chats.writing(hold.chat_id) as tree:
            exchange, shared = await _to_undo(call, tree)
            for message in exchange:
                await tree.remove(message)
            if (head := await tree.head()) and head.role is Role.CHARACTER:
                head.unsettled = True  # It gets its arrows back.
        still_shown = [message for message in exchange if not await take_down(call, hold, message)]
        hold.then_catch_up()
    said = [excerpt(plain(parse(each.text)), 200) for each in reversed(exchange) if each.role is not Role.CHARACTER]
    lines = [say("story-undone-with", text=" / ".join(said)) if said else say("story-undone")]
    return Answer(
        " ".join(lines + [say("story-others-stay")] * shared + [say("story-still-shown")] * bool(still_shown))
    )


@command("edit", in_message_menu=True)
async def edit(
    call: Call,
    message: NamedMessage | None = None,
    text: str = "",
    file: Attachment | None = None,
    id: Flag = 0,
    version: Annotated[int, HIDDEN] = -1,
) -> Answer | Form:
    """`id` and `version` come back with the form, so that it changes the message it showed and no newer text."""
    if not (message or id or call.target) and (number := LEADING_NUMBER.match(text)):
        return await _ask_which(call, number, file)
    text = await download_text(file) if file else text
    async with call.reading() as tree:
        chosen = await to_edit(call, tree, message.id if message else id)
    if not text:
        action = pack_action("edit", id=chosen.id, version=chosen.version)
        field = Field("text", words("story-edit-label"), chosen.text)
        return Form(words("story-edit-title", name=chosen.name), action, [field])
    if len(text) > LONGEST_MESSAGE:
        raise UserError("story-too-long", length=len(text), limit=LONGEST_MESSAGE)
    return await _rewrite(call, chosen.id, version, await call.inn.scenes.edited(chosen, text))


@command("revert", listed=False)
async def revert_edit(call: Call, id: Flag = 0, version: Flag = 0) -> Answer:
    async with call.reading() as tree:
        chosen = await to_edit(call, tree, id)
        if chosen.version != version or (text := await earlier_text(tree, chosen)) is None:
            raise UserError("story-revert-too-late")
    return await _rewrite(call, chosen.id, version, text)


@command("hide", in_message_menu=True)
async def hide(call: Call, message: NamedMessage | None = None) -> Answer:
    chosen, lost = await _set_hidden(call, message, hidden=True)
    again = Button(words("story-unhide-button"), pack_action("unhide", message=f"#{chosen.depth + 1}"))
    return Answer(" ".join([say("story-hidden", name=chosen.name, number=str(chosen.depth + 1)), *lost]), [[again]])


@command("unhide")
async def unhide(call: Call, message: NamedMessage | None = None) -> Answer:
    if not (message or call.target):
        async with call.reading() as tree:
            if not (message := await tree.session.scalar(tree.story().where(Message.hidden).limit(1))):
                raise UserError("story-nothing-hidden")
    chosen, lost = await _set_hidden(call, message, hidden=False)
    return Answer(" ".join([say("story-unhidden", name=chosen.name, number=str(chosen.depth + 1)), *lost]))


@command("reasoning")
async def show_reasoning(call: Call, message: NamedMessage | None = None) -> Answer:
    async with call.reading() as tree:
        if not (message or call.target):
            message = await tree.session.scalar(tree.story().where(Message.role == Role.CHARACTER).limit(1))
        chosen = message or await _pointed_at(call, tree, 0)
    if not (thought := chosen.reasoning.strip()):
        raise UserError("story-no-reasoning", name=chosen.name)
    heading = say("story-reasoning", name=chosen.name, number=str(chosen.depth + 1))
    if len(thought) > LONGEST_SHOWN:
        return Answer(heading, files=[File("reasoning.txt", thought.encode())])
    return Answer(f"{heading}\n{escape(thought)}")


async def lost_summary(tree: Tree, message: Message) -> list[str]:
    """What to say of the summary that goes when this message changes. Ask before changing it."""
    found = await squash_over(tree.session, message)
    return [say("squash-dropped", first=str(found.first + 1), last=str(found.last + 1))] if found else []


async def _ask_which(call: Call, number: re.Match[str], file: Attachment | None) -> Answer:
    """In "/edit 2 guards come in", the number may name a message or begin the text."""
    async with call.reading() as tree:
        last = await _pointed_at(call, tree, 0)
    text, name = number.string, f"#{number[1]}"
    rest: dict[str, Value] = {"file": file} if file else {"text": text[number.end() :]}
    buttons = [button(words("story-edit-numbered-button", name=name), "edit", message=name, **rest)]
    if not file:
        buttons.append(button(words("story-edit-last-button"), "edit", id=last.id, version=last.version, text=text))
    return Answer(say("story-edit-which", name=name, text=excerpt(text, 40)), [buttons])


async def _set_hidden(call: Call, message: Message | None, *, hidden: bool) -> tuple[Message, list[str]]:
    """All of a message's swipes go together, so that browsing them does not bring it back."""
    async with call.writing() as tree:
        chosen = await to_edit(call, tree, message.id if message else 0)
        lost = await lost_summary(tree, chosen) if chosen.hidden != hidden else []
        for swipe in await tree.swipes(chosen):
            swipe.hidden = hidden
    if chosen.role is Role.CHARACTER:
        call.inn.director.refresh(call.room, chosen.chat_id, chosen.slot)
    return chosen, lost


async def _rewrite(call: Call, message_id: int, version: int, text: str) -> Answer:
    """It does not wait for a reply that is being written. A text that cannot be stored is handed back."""
    async with call.writing() as tree:
        chosen = await to_edit(call, tree, message_id)
        if version not in (-1, chosen.version) or chosen.status is Status.STREAMING:
            return Answer(say("story-edited-meanwhile"), files=[File("your text.txt", text.encode())])
        if chosen.role is not Role.PLAYER:
            await remember_text(tree, chosen)
        lost = await lost_summary(tree, chosen)
        tree.rewrite(chosen, text)
    call.inn.director.refresh(call.room, chosen.chat_id, chosen.slot)
    if chosen.role is Role.PLAYER:
        reposted = await call.inn.posts.showing(call.room.key, chosen.slot)
        return Answer(" ".join([say("story-edited" if reposted else "story-edited-player", name=chosen.name), *lost]))
    revert = Button(words("story-revert-button"), pack_action("revert", id=chosen.id, version=chosen.version))
    return Answer(" ".join([say("story-edited", name=chosen.name), *lost]), [[revert]])


async def _browse(call: Call, step: int) -> Answer:
    """Show a neighbouring swipe, which costs nothing. Past the last one, write a new one."""
    async with call.holding(steering=True) as hold:
        await check_may_steer(call, hold, browsing=True)
        async with call.inn.chats.writing(hold.chat_id) as tree:
            head = await tree.head()
            swipes = await tree.swipes(head) if head else []
            position = swipes.index(head) + step if head else step
            if position < 0:
                raise UserError("story-first-swipe")
            if position >= len(swipes):
                hold.then_play(Action.SWIPE)
                return nod("story-writing")
            await tree.choose(swipes[position])
            swipes[position].unsettled = True
        hold.then_catch_up()
    return nod("story-position", number=position + 1, count=len(swipes))


async def check_may_steer(call: Call, hold: Hold, *, pointing: bool = True, browsing: bool = False) -> None:
    """An arrow acts on the message that bears it, or not at all. Otherwise, messages that wait are answered at once."""
    target = call.target if pointing else None
    if call.manages and not (target or browsing):
        return
    slot = await call.inn.posts.slot_of(call.room.key, target) if target else None
    async with call.inn.chats.reading(hold.chat_id) as tree:
        head, waiting = await tree.head(), spoken_in(await tree.unsettled())
        reply = head if head and head.role is Role.CHARACTER and not waiting else None
        if (target and (not reply or reply.slot != slot)) or (browsing and waiting):
            raise UserError("story-not-latest")
        if waiting:
            check_may_hurry(call, tree, waiting)
        elif reply:
            await check_may_change(call, tree, reply)


async def _to_undo(call: Call, tree: Tree) -> tuple[list[Message], bool]:
    """What goes, newest first, and whether messages that the reply answered stay: one player takes no other's back."""
    if waiting := [message for message in await tree.unsettled() if message.status is Status.INBOX]:
        exchange = [next((each for each in reversed(waiting) if is_theirs(call, each)), waiting[-1])]
    else:
        exchange = await tree.last_exchange()
    if not exchange or (exchange[0].depth == 0 and exchange[0].role is Role.CHARACTER):
        raise UserError("story-nothing-to-undo")
    await check_may_change(call, tree, exchange[0])
    authors = {message.person for message in exchange[1:]}
    shared = len(authors) > 1 if call.manages else bool(authors - {call.standing.author.person})
    return (exchange[:1] if shared else exchange), shared


async def to_edit(call: Call, tree: Tree, message_id: int) -> Message:
    await check_may_change(call, tree, message := await _pointed_at(call, tree, message_id))
    return message


async def _pointed_at(call: Call, tree: Tree, message_id: int) -> Message:
    """The message of that id, or else the one that the command replies to, or else the last."""
    if message_id:
        told = await tree.session.scalar(tree.story().where(Message.id == message_id))
        message = told or next((each for each in await tree.unsettled() if _waits(each, message_id)), None)
    elif call.target:
        message = await tree.shown_in(await call.inn.posts.slot_of(call.room.key, call.target) or 0)
    else:
        message = await tree.head()
    if message is None:
        raise UserError("story-not-in-story")
    return message


def _waits(message: Message, message_id: int) -> bool:
    return message.id == message_id and message.status is Status.INBOX


async def take_down(call: Call, hold: Hold, message: Message) -> bool:
    await (await hold.screen(message.slot)).clear()
    theirs = await call.inn.posts.showing(call.room.key, message.slot, Poster.PLAYER)
    return all([await call.room.delete_theirs(post.id) for post in theirs])
