"""/chat"""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import pack_action
from innkeep.adapters.markup import parse, plain
from innkeep.adapters.room import Room
from innkeep.bot.access import Level
from innkeep.bot.commands.adult import check_age
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.card_assets import start_with_preset
from innkeep.bot.commands.finders import NamedCard, NamedChat, chat_label
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.persona import with_offer
from innkeep.bot.commands.proposals import leave_assistant
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import usable
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.casts import cast_of, chats_with, count_chats_with
from innkeep.core.chats.chats import move_in
from innkeep.core.chats.players import seat
from innkeep.core.chats.shown import as_shown
from innkeep.core.store.tables import CastMember, Chat, Player, Role
from innkeep.errors import UserError

RECAP_MESSAGES = 3


@command("chat start", Level.GAME_MASTER)
async def start_chat(call: Call, card: NamedCard) -> None:
    await check_age(call, card)
    card = await usable(call, card)
    earlier = await leave(call)
    chat = await call.inn.scenes.open_chat(call.standing.space, call.room.key, card, call.standing.author)
    lines = [say("chat-started" if chat.head_id else "chat-started-silent", name=card.name)]
    lines += [say("chat-card-preset", name=preset)] if (preset := await start_with_preset(call, chat, card)) else []
    lines += [say("chat-kept", id=str(earlier.id))] if earlier else []
    await _announce(call, call.room, chat, await with_offer(call, Answer(" ".join(lines))))


@command("chat list", Level.GAME_MASTER)
async def list_chats(call: Call, card: NamedCard | None = None, page: int = 1, turned: Flag = 0) -> Answer:
    space = call.standing.space
    if card:
        async with call.inn.db.read() as session:
            pages = Pages("chat list", await count_chats_with(session, space, card), page, turned, {"card": card})
            chats = await chats_with(session, space, card, PAGE_SIZE, pages.offset)
    else:
        pages = Pages("chat list", await call.inn.chats.count(space), page, turned)
        chats = await call.inn.chats.page(space, PAGE_SIZE, pages.offset)
    places = {None: "ended", call.room.key: "here"}
    lines = [say("chat-line", label=chat_label(chat), place=places.get(chat.room, "elsewhere")) for chat in chats]
    lines += [say("chat-narrow")] if pages.count > 2 and not card else []
    others = [chat for chat in chats if chat.room != call.room.key]
    return pages.answer([say("chat-list", count=pages.total), *lines], [*map(resume_button, others)])


@command("chat resume", Level.GAME_MASTER)
async def resume_chat(call: Call, chat: NamedChat, card: NamedCard | None = None) -> None:
    """`card` is for a chat whose own has been deleted."""
    async with call.inn.db.read() as session:
        cast = await cast_of(session, chat.id)
    if card and cast and card.id not in [each.id for each in cast]:
        raise UserError("chat-has-cast", name=chat.title)
    if card and not cast:
        await check_age(call, card)
        card = await usable(call, card)
        async with call.inn.db.write() as session:
            await session.merge(CastMember(chat_id=chat.id, card_id=card.id))
    news = [say("chat-resumed", name=chat.title, id=str(chat.id))]
    await enter(call, chat, news if cast or card else [*news, say("chat-no-cast", id=str(chat.id))])


async def enter(call: Call, chat: Chat, news: Sequence[str], room: Room | None = None) -> None:
    """Make a chat the current one here, or in a new `room`, and answer with `news` and its last few messages."""
    async with call.inn.db.read() as session:
        cast = await cast_of(session, chat.id)
    for card in cast:
        await check_age(call, card)
    if room is None:
        room = call.room
        await leave(call)
        await leave_assistant(call)
    async with call.inn.director.hold(room, chat.id, interrupt=True), call.inn.chats.writing(chat.id) as tree:
        await move_in(tree, room.key)
        if not await tree.session.scalar(select(Player.person).filter_by(chat_id=chat.id).limit(1)):
            await seat(tree.session, tree.chat, call.standing.author)  # An imported chat has nobody to answer yet.
        recent = await tree.latest(RECAP_MESSAGES + 1)
        if reply := recent.pop() if recent and recent[-1].role is Role.CHARACTER else None:
            reply.unsettled = True
    if reply:  # Its old posts are far up the room, so it is posted afresh.
        posts = call.inn.posts
        await posts.forget(room.key, [post.id for post in await posts.showing(room.key, reply.slot)])
    recap = [say("chat-recap", name=name, text=plain(parse(text[:1000]))) for name, text in map(as_shown, recent)]
    await _announce(call, room, chat, Answer("\n".join([*news, *recap])))


@command("chat end", Level.GAME_MASTER)
async def end_chat(call: Call) -> Answer:
    chat = await call.chat()
    await leave(call)
    return answer("chat-ended", resume_button(chat), name=chat.title)


@command("chat open", Level.GAME_MASTER, listed=False)
async def open_chat(call: Call) -> None:
    """Carry on with the room's chat or, if there has never been one, begin one with the bundled character."""
    if chat := await call.current_chat():
        await resume_chat(call, chat)
    elif await call.inn.chats.count(call.standing.space):
        await call.responder.answer(await list_chats(call))
    else:
        await start_chat(call, call.inn.built_in.card)


async def leave(call: Call) -> Chat | None:
    """End the room's chat, if it has one. A reply that is being written is stopped and kept."""
    if chat := await call.current_chat():
        async with call.inn.director.hold(call.room, chat.id, interrupt=True) as hold:
            await call.inn.chats.end(call.room.key)
            await hold.retire_arrows()
            hold.notices.stop_awaiting()
    return chat


async def _announce(call: Call, room: Room, chat: Chat, news: Answer) -> None:
    """Answer first, so that the story's latest message is the last thing on screen."""
    try:
        if not await room.hears_all():
            news = replace(news, text=f"{news.text}\n{say('platform-telegram-privacy')}")
        await call.responder.answer(news)
    finally:
        call.inn.director.wake(room, chat.id)


def resume_button(chat: Chat) -> Button:
    label = words("chat-resume-button", id=str(chat.id), name=excerpt(chat.title, 24))
    return Button(label, pack_action("chat resume", chat=f"#{chat.id}"))
