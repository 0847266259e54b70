"""Renaming, branching, rewinding and deleting chats."""

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.chat import enter, leave, resume_button
from innkeep.bot.commands.finders import NamedChat, NamedMessage
from innkeep.bot.commands.pages import Flag, confirm
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.story import take_down
from innkeep.bot.locales import words
from innkeep.bot.play.notices import quietly
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.anchors import cut_after
from innkeep.core.chats.branching import branch
from innkeep.core.chats.planting import uproot
from innkeep.core.chats.whispers import forget_whispers
from innkeep.core.library.documents import MAX_NAME
from innkeep.core.store.tables import Chat, Message, Role
from innkeep.errors import UserError

MOST_TAKEN_DOWN = 20  # Deleting more would keep a platform's rate limit busy for minutes.


@command("chat rename", Level.GAME_MASTER)
async def rename_chat(call: Call, name: str) -> Answer:
    title = _title(name)
    async with call.writing() as tree:
        tree.chat.title = title
        tree.chat.source = {key: value for key, value in tree.chat.source.items() if key != "file"}
    return answer("chat-renamed", name=title)


@command("chat branch", Level.GAME_MASTER)
async def branch_chat(call: Call, message: NamedMessage | None = None, name: str = "") -> None:
    old = await call.chat()
    title = _title(name) if name else _marked("chat-branch-title", old)
    async with call.holding():
        last = await _in_story(call, old, message)
        chat = await branch(call.inn.db, old.id, last, title)
    room = await quietly(call.room.open_beside(title))  # Without one, the branch is played here.
    news = say("chat-branched-beside" if room else "chat-branched", name=title, at=last.depth + 1, id=str(old.id))
    await enter(call, chat, [news], room)


@command("chat rewind", Level.GAME_MASTER)
async def rewind_chat(call: Call, message: NamedMessage) -> Answer:
    chat = await call.chat()
    async with call.holding() as hold:
        async with call.inn.chats.writing(chat.id) as tree:
            await tree.take_inbox()
        last, head = await _in_story(call, chat, message), await _in_story(call, chat, None)
        if last.id == head.id:
            raise UserError("chat-rewind-nothing")
        whole = await branch(call.inn.db, chat.id, head, _marked("chat-rewind-title", chat))
        async with call.inn.chats.writing(chat.id) as tree:
            query = tree.story().where(Message.depth > last.depth).limit(MOST_TAKEN_DOWN + 1)
            later = (await tree.session.scalars(query)).all()
            await tree.choose(last := await tree.session.get_one(Message, last.id))
            await forget_whispers(tree, last.depth)
            await cut_after(tree.session, chat.id, last.depth, for_good=True)
            last.unsettled = last.role is Role.CHARACTER  # It gets its arrows back.
        if tidy := len(later) <= MOST_TAKEN_DOWN:
            tidy = all([await take_down(call, hold, each) for each in later])
        else:  # So that the room ends as the story does, the message is posted afresh.
            await call.inn.posts.forget(call.room.key, [post.id for post in (await hold.screen(last.slot)).posts])
        await hold.retire_arrows(but_slot=last.slot)
        hold.then_catch_up()
    lines = [say("chat-rewound", at=last.depth + 1, id=str(whole.id)), *([] if tidy else [say("chat-rewound-shown")])]
    return Answer(" ".join(lines), [[resume_button(whole)]])


@command("chat delete", Level.GAME_MASTER)
async def delete_chat(call: Call, chat: NamedChat | None = None, sure: Flag = 0) -> Answer:
    chat = chat or await call.chat()
    if not sure:
        action = pack_action("chat delete", chat=f"#{chat.id}", sure=1)
        question = say("chat-delete-ask", name=chat.title, id=str(chat.id))
        return confirm(question, words("chat-delete-button"), action)
    if chat.room == call.room.key:
        await leave(call)
    async with call.inn.director.hold(call.room, chat.id, interrupt=True):
        await uproot(call.inn.db, chat.id)
    await call.audit("chat delete", f"#{chat.id}: {chat.title}")
    return Answer(say("chat-deleted", name=chat.title), replaces=True)


def _title(name: str) -> str:
    if len(title := " ".join(name.split())) > MAX_NAME:
        raise UserError("library-bad-name", limit=MAX_NAME)
    return title


def _marked(key: str, chat: Chat) -> str:
    return words(key, name=excerpt(chat.title, MAX_NAME - len(words(key, name=""))))


async def _in_story(call: Call, chat: Chat, message: Message | None) -> Message:
    """That message's place as it is now, since the story may have moved on; or else the latest message."""
    async with call.inn.chats.reading(chat.id) as tree:
        if found := await (tree.shown_in(message.slot) if message else tree.head()):
            return found
    raise UserError("turn-moved-on" if message else "chat-branch-nothing")
