"""/squash: summaries in place of old messages."""

from typing import Annotated

from sqlalchemy import func

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.finders import Messages, NamedMessage
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages, confirm
from innkeep.bot.commands.passages import Seen, passage, passage_form, quoting
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import control
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.squashes import newest_first
from innkeep.core.chats.tree import Tree
from innkeep.core.llm.queue import Ticket
from innkeep.core.squash.summarising import SUMMARY_TOKENS, choose_range, squash
from innkeep.core.store.tables import Message
from innkeep.core.store.tables.squashes import Squash
from innkeep.errors import UserError

LONGEST = 20_000  # Characters.


class Numbered(Messages):
    """No text can follow here, so a number needs no #."""

    async def find(self, viewer: Viewer, text: str) -> Message | None:
        return await super().find(viewer, f"#{text.removeprefix('#')}")


End = Annotated[Message, Numbered()]


@command("squash show", Level.GAME_MASTER)
async def show_squashes(call: Call, page: int = 1, turned: Flag = 0, summary: Flag = 0) -> Answer:
    async with call.reading() as tree:
        if summary:
            return _shown("squash-shown", await _chosen(tree, None, summary))
        query = newest_first(tree.chat.id)
        total = await tree.session.scalar(query.with_only_columns(func.count(Squash.id)).order_by(None))
        pages = Pages("squash show", total or 0, page, turned)
        found = (await tree.session.scalars(query.offset(pages.offset).limit(PAGE_SIZE))).all()
    lines = [say("squash-line", **_span(each), text=excerpt(each.text, 100)) for each in found]
    buttons = [button(words("squash-open-button", **_span(each)), "squash show", summary=each.id) for each in found]
    return pages.answer(lines or [say("squash-none")], [*buttons, control("squash-new-button", "squash new")])


@command("squash new", Level.GAME_MASTER, takes_line=True)
async def new_squash(call: Call, first: End | None = None, last: End | None = None) -> Answer:
    inn, chat = call.inn, await call.chat()
    async with inn.chats.reading(chat.id) as tree:
        span = await choose_range(tree, first.depth if first else None, last.depth if last else None)
    ticket = Ticket(chat.space, chat.id, call.standing.author.person, "summary", waiting=True)
    setup = await inn.scenes.setup(chat.id)
    task = await inn.tasks.open(ticket, setup, reply_tokens=SUMMARY_TOKENS)
    return _shown("squash-made", await squash(inn.chats, setup, *span, task))


@command("squash edit", Level.GAME_MASTER)
async def edit_squash(
    call: Call,
    message: NamedMessage | None = None,
    text: str = "",
    file: Attachment | None = None,
    seen: Seen = "",
    summary: Flag = 0,
) -> Answer | Form:
    new = await passage(text, file, seen)
    async with call.writing() as tree:
        chosen = await _chosen(tree, message, summary)
        if not new:
            return passage_form(words("squash-title"), chosen.text, "squash edit", summary=str(chosen.id))
        if new.overwrites(chosen.text):
            return new.handed_back()
        if not 0 < len(new.text.strip()) <= LONGEST:
            raise UserError("squash-length", limit=LONGEST)
        chosen.text = new.text.strip()
    return _shown("squash-shown", chosen)


@command("squash undo", Level.GAME_MASTER)
async def undo_squash(call: Call, message: NamedMessage | None = None, summary: Flag = 0, sure: Flag = 0) -> Answer:
    async with call.writing() as tree:
        chosen = await _chosen(tree, message, summary)
        if not sure:
            agreed = control("squash-undo-button", "squash undo", summary=chosen.id, sure=1)
            return confirm(say("squash-undo-ask", **_span(chosen)), agreed.label, agreed.action)
        await tree.session.delete(chosen)
    return Answer(say("squash-undone", **_span(chosen)), replaces=True)


async def _chosen(tree: Tree, message: Message | None, squash_id: int) -> Squash:
    """The one that a button names, or that covers the message, or the latest."""
    query = newest_first(tree.chat.id).where(*[Squash.id == squash_id] * bool(squash_id))
    query = query.where(Squash.first <= message.depth, Squash.last >= message.depth) if message else query
    if found := await tree.session.scalar(query.limit(1)):
        return found
    raise UserError("squash-unknown")


def _shown(key: str, shown: Squash) -> Answer:
    buttons = [control(f"squash-{each}-button", f"squash {each}", summary=shown.id) for each in ("edit", "undo")]
    return quoting([say(key, **_span(shown))], shown.text, words("squash-title"), [buttons])


def _span(shown: Squash) -> dict[str, str]:
    return {"first": str(shown.first + 1), "last": str(shown.last + 1)}
