"""/memory: reading single rows, and correcting them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from innkeep.adapters.answers import Answer, Button, Field, Form
from innkeep.adapters.commands import Choice
from innkeep.adapters.markup import escape
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.editing import NOTHING
from innkeep.bot.commands.finders import SUGGESTIONS
from innkeep.bot.commands.memory import memory_of
from innkeep.bot.commands.pages import Flag, Pages, rows
from innkeep.bot.commands.registry import Finder, command
from innkeep.bot.features.memory import Remembering
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.group import Steering
from innkeep.core.chats.settings import group_of
from innkeep.core.formats.memory_schemas import NodeType, Schema
from innkeep.core.library.documents import fold
from innkeep.core.memory.corrections import Corrections
from innkeep.core.memory.graph import Graph, Node, name_id
from innkeep.core.memory.tables import cells
from innkeep.core.store.tables import Chat
from innkeep.errors import UserError

LINE_LENGTH = 160
MOST_TIES, MOST_BUTTONS = 8, 15


@dataclass(frozen=True)
class Known:
    """This room's memory as the players know it: all that was said aloud."""

    chat: Chat
    graph: Graph
    schema: Schema

    def kind(self, node: Node) -> NodeType:
        """A type that has left the schema is made up from what the node has."""
        columns = (*["title"] * bool(node.title), *node.fields)
        return self.schema.by_id.get(node.type) or NodeType.model_construct(id=node.type, columns=columns)

    def line(self, node: Node) -> str:
        said = ": ".join(filter(None, (node.title, "; ".join(node.fields.values()))))
        return f"{'📌' if node.pinned else '•'} " + say(
            "memory-row", kind=self.kind(node).name, text=excerpt(said, LINE_LENGTH)
        )


async def known(viewer: Viewer, chat: Chat) -> Known:
    memory = memory_of(viewer)
    return Known(chat, await memory.graphs.seen(chat.id), await memory.schema(await viewer.inn.scenes.setup(chat.id)))


def open_button(node: Node) -> Button:
    return button(node.label, "memory row", row=f"#{node.id}")


class Rows(Finder):
    """By name, by alias, or by the "#id" of a button or a suggestion."""

    async def find(self, viewer: Viewer, text: str) -> Node | None:
        here = await known(viewer, await viewer.chat())
        ids = [text.removeprefix("#"), *(name_id(kind.id, text) for kind in here.schema.types)]
        return next(filter(None, map(here.graph.find, ids)), None)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        if not (chat := await viewer.current_chat()):
            return []
        nodes, wanted = (await memory_of(viewer).graphs.seen(chat.id)).nodes.values(), fold(typed)

        def matching() -> list[Node]:
            found = (node for node in nodes if any(wanted in fold(name) for name in node.names or [node.label]))
            return sorted(found, key=lambda node: (not node.title, -node.last))[:SUGGESTIONS]

        found = await asyncio.to_thread(matching)
        return [Choice(excerpt(node.label, 80), f"#{node.id}", node.title or f"#{node.id}") for node in found]

    def missing(self, text: str) -> UserError:
        return UserError("memory-row-gone" if text.startswith("#") else "memory-unknown-row", name=text)


class Types(Finder):
    async def find(self, viewer: Viewer, text: str) -> NodeType | None:
        return next((each for each in await _types(viewer) if fold(text) in _spellings(each)), None)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        found = [each for each in await _types(viewer) if any(fold(typed) in name for name in _spellings(each))]
        return [Choice(excerpt(each.name, 80), each.id) for each in found[:SUGGESTIONS]]

    def missing(self, text: str) -> UserError:
        return UserError("memory-unknown-type", name=text)


async def _types(viewer: Viewer) -> Sequence[NodeType]:
    chat = await viewer.current_chat()
    return (await memory_of(viewer).schema(await viewer.inn.scenes.setup(chat.id))).types if chat else ()


def _spellings(kind: NodeType) -> tuple[str, str]:
    return fold(kind.id), fold(kind.name)


NamedRow = Annotated[Node, Rows()]
NamedType = Annotated[NodeType, Types()]


@command("memory list")
async def list_rows(call: Call, type: NamedType | None = None, page: int = 1, turned: Flag = 0) -> Answer:
    here = await known(call, await call.chat())
    nodes = [node for node in reversed(here.graph.tops()) if not type or node.type == type.id]
    pages = Pages("memory list", len(nodes), page, turned, {"type": type.id} if type else {})
    lines = [say("memory-list", count=len(nodes)), *map(here.line, pages.of(nodes))]
    return pages.answer(lines, [*map(open_button, pages.of(nodes))])


@command("memory row", listed=False)
async def show_row(call: Call, row: NamedRow) -> Answer:
    return _sheet(await known(call, await call.chat()), row)


def _sheet(here: Known, node: Node) -> Answer:
    kind, graph, name = here.kind(node), here.graph, f"#{node.id}"
    lines = [f"**{escape(kind.name)}** " + _origin(node)]
    for column, text in cells(kind, node).items():
        lines.append(f"{say('memory-column', column=column, fixed=int(column in node.corrected))} {escape(text)}")
    for edge in [each for each in reversed(node.edges) if graph.nodes[each.other(node.id)].title][:MOST_TIES]:
        start, end = (excerpt(graph.nodes[each].label, 40) for each in (edge.source, edge.target))
        lines.append(say("memory-tie", start=start, relation=edge.relation.replace("_", " "), end=end))
    verbs = [
        "edit",
        "unpin" if node.pinned else "pin",
        "forget",
        "graph",
        *["release"] * bool(node.corrected and node.sources),
    ]
    buttons = [button(words(f"memory-{verb}-button"), f"memory {verb}", row=name) for verb in verbs]
    children = [open_button(graph.nodes[child]) for child in node.children[:8]]
    return Answer("\n".join(lines), [buttons, *rows(children, 2)])


def _origin(node: Node) -> str:
    if not node.sources:
        return say("memory-given")
    return say("memory-from", first=str(node.first + 1), last=str(node.last + 1), children=len(node.children))


async def _corrections(call: Call) -> tuple[Known, Corrections]:
    chat = await call.chat()
    if not call.manages and group_of(chat).steering is Steering.MASTERS:
        raise UserError("story-masters-steer")
    return await known(call, chat), Corrections(call.inn.db, memory_of(call).graphs, chat, call.standing.author.person)


def _done(call: Call, here: Known, key: str, entry: int, name: str, node_id: str = "") -> Answer:
    call.inn.plugins[Remembering].add_up(here.chat.id)
    buttons = [button(words("memory-open-button"), "memory row", row=f"#{node_id}")] if node_id else []
    buttons.append(button(words("memory-undo-button"), "memory undo", entry=entry))
    off = [say("memory-is-off")] * (memory_of(call).mode(here.chat) == "off")
    return Answer(" ".join([say(key, name=excerpt(name, 60)), *off]), [buttons])


@command("memory add")
async def add(call: Call, type: NamedType | None = None, name: str = "", text: str = "") -> Answer | Form:
    """Without a type, it is a fact of the first type that has no names."""
    here, corrections = await _corrections(call)
    kind = type or next((each for each in here.schema.types if not each.key), here.schema.types[0])
    if not kind.key:
        name, text = "", f"{name} {text}".strip()
    if not (name if kind.key else text):
        fields = [Field("name", words("memory-name-label"), long=False)] if kind.key else []
        fields += [Field("text", kind.main, text, required=not kind.key)] if kind.main else []
        return Form(excerpt(kind.name, 40), action("memory add", type=kind.id), fields)
    values = {column: value for column, value in ((kind.key, name), (kind.main, text)) if column and value}
    entry, node_id = await corrections.add(kind, values)
    return _done(call, here, "memory-added", entry, name or text, node_id)


@command("memory edit")
async def edit(call: Call, row: NamedRow, column: str = "", text: str = "", asked: Flag = 0) -> Answer | Form:
    here, corrections = await _corrections(call)
    kind, name = here.kind(row), f"#{row.id}"
    columns = {fold(each): each for each in kind.columns}
    if fold(column) not in columns and (typed := column.split(maxsplit=1)) and fold(typed[0]) in columns:
        column, text = typed[0], " | ".join(filter(None, (typed[1], text)))  # Typed with no separator after the column.
    if not column:
        buttons = [button(each, "memory edit", row=name, column=each) for each in kind.columns[:MOST_BUTTONS]]
        return Answer(say("form-which-field", name=excerpt(row.label, 60)), rows(buttons, 3))
    if fold(column) not in columns:
        raise UserError("memory-unknown-column", name=column, columns=", ".join(kind.columns))
    column = columns[fold(column)]
    if not (text or asked):
        field = Field("text", column, cells(kind, row).get(column, ""), required=False)
        return Form(excerpt(row.label, 40), action("memory edit", row=name, column=column, asked=1), [field])
    entry = await corrections.edit(kind, row, column, "" if text == NOTHING else text)
    return _done(call, here, "memory-edited", entry, row.label, row.id)


@command("memory release", listed=False)
async def release(call: Call, row: NamedRow) -> Answer:
    here, corrections = await _corrections(call)
    return _done(call, here, "memory-released", await corrections.release(row), row.label, row.id)


@command("memory pin")
async def pin(call: Call, row: NamedRow) -> Answer:
    here, corrections = await _corrections(call)
    return _done(call, here, "memory-pinned", await corrections.pin(row, pinned=True), row.label, row.id)


@command("memory unpin")
async def unpin(call: Call, row: NamedRow) -> Answer:
    here, corrections = await _corrections(call)
    return _done(call, here, "memory-unpinned", await corrections.pin(row, pinned=False), row.label, row.id)


@command("memory forget")
async def forget(call: Call, row: NamedRow) -> Answer:
    here, corrections = await _corrections(call)
    key = "memory-forgot-all" if row.children else "memory-forgot"
    return _done(call, here, key, await corrections.forget(here.graph, row), row.label)


@command("memory undo", listed=False)
async def undo(call: Call, entry: int) -> Answer:
    here, corrections = await _corrections(call)
    if not await corrections.undo(entry):
        raise UserError("memory-nothing-to-undo")
    call.inn.plugins[Remembering].add_up(here.chat.id)
    return Answer(say("memory-undone"), replaces=True)
