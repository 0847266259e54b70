"""/memory: searching it, drawing it, and what it last put into a prompt."""

import asyncio
from collections.abc import Sequence

from innkeep.adapters.answers import Answer, File
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.memory import memory_of, ticket_for
from innkeep.bot.commands.memory_rows import LINE_LENGTH, Known, NamedRow, known, open_button
from innkeep.bot.commands.pages import Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.drawing.graphs import draw_graph
from innkeep.core.memory.choices import CORE, Choice, Quote, Row
from innkeep.core.memory.graph import Node
from innkeep.core.memory.picture import overview, picture, surroundings
from innkeep.core.memory.recall.found import FoundMessage, Why
from innkeep.core.memory.settings import NAME
from innkeep.core.tasks.keeping import latest
from innkeep.errors import UserError

FOUND = 8  # Rows, and as many messages.

Item = tuple[str, Node | None]


@command("memory search")
async def search(call: Call, text: str, page: int = 1, turned: Flag = 0) -> Answer:
    here = await known(call, chat := await call.chat())
    ticket = ticket_for(call, chat, "recall")
    found = await memory_of(call).recall.search(chat.id, ticket, text, ALOUD, here.graph, FOUND, FOUND)
    items: list[Item] = [(here.line(each.node), each.node) for each in found.nodes]
    items += [(_message(each), None) for each in found.messages]
    heading = [say("memory-found", count=len(items), text=text), *[say("memory-indexing")] * (not found.complete)]
    return _paged(Pages("memory search", len(items), page, turned, {"text": text}), heading, items)


@command("memory last")
async def last(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    here, reader = await known(call, chat := await call.chat()), await call.reader()
    async with call.inn.chats.reading(chat.id) as tree:
        kept = await latest(tree, NAME)
    if not kept:
        raise UserError("memory-nothing-sent")
    if not kept.may_read(reader):  # Even which rows were chosen could tell what was whispered.
        raise UserError("memory-after-whisper")
    choice = Choice.model_validate(kept.result)
    viewpoint = Viewpoint(choice.seat, confidant=True, reader=reader)
    messages = await memory_of(call).recall.reread(chat.id, viewpoint, [quote.ref for quote in choice.quotes])
    sent = [*choice.rows, *(Row(id=each, why=CORE) for each in choice.core)]
    items: list[Item] = [(f"{here.line(n)} {_why(here, row)}", n) for row in sent if (n := here.graph.find(row.id))]
    quoted = [(quote, message) for quote, message in zip(choice.quotes, messages, strict=True) if message]
    items += [(f"{_message(message)} {_why(here, quote)}", None) for quote, message in quoted]
    method = "deep" if choice.deep else "fast"
    about = say("memory-last", name=choice.speaker, number=str(kept.depth + 1), tokens=choice.tokens, method=method)
    gone = len(sent) + len(choice.quotes) - len(items)
    heading = [about, *[say("memory-last-gone", count=gone)] * bool(gone)]
    return _paged(Pages("memory last", len(items), page, turned), heading, items)


@command("memory graph")
async def graph(call: Call, row: NamedRow | None = None) -> Answer:
    here = await known(call, chat := await call.chat())
    if not (nodes := surroundings(here.graph, row) if row else overview(here.graph, here.schema)):
        raise UserError("memory-empty")
    drawing = await asyncio.to_thread(picture, here.graph, here.schema, nodes, row.label if row else chat.title)
    news = say("memory-drawn", shown=len(nodes), rows=len(here.graph.nodes))
    return Answer(news, files=[File("memory.png", await draw_graph(drawing))])


def _paged(pages: Pages, heading: list[str], items: Sequence[Item]) -> Answer:
    shown = pages.of(items)
    return pages.answer([*heading, *(line for line, _ in shown)], [open_button(node) for _, node in shown if node])


def _message(message: FoundMessage) -> str:
    text = excerpt(message.text, LINE_LENGTH)
    return say("memory-message", number=str(message.depth + 1), name=message.name, text=text)


def _why(here: Known, chosen: Row | Quote) -> str:
    """A row that led to this one may have been forgotten since."""
    gone = chosen.why == Why.LINKED and not any(node.label == chosen.detail for node in here.graph.nodes.values())
    return say("memory-why", why=chosen.why, detail="…" if gone else excerpt(chosen.detail, 40))
