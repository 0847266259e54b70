"""What an agent may ask of memory. It only reads, and sees no more than the character whose turn it is."""

from pydantic import BaseModel, Field

from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.memory.graph import Graph, Node
from innkeep.core.memory.quotes import as_sent
from innkeep.core.memory.service import Memory
from innkeep.core.memory.tables import cells
from innkeep.core.scenes.sending import Sending
from innkeep.core.tasks.moments import Moment

RESULTS, NEIGHBOURS = 8, 20


class Search(BaseModel):
    query: str = Field(description="Names or words to look for.")


class Open(BaseModel):
    id: str = Field(description="The id of a row, as another answer gave it.")


def memory_tools(memory: Memory, moment: Moment) -> list[Tool]:
    chat_id = moment.setup.chat.id

    async def known() -> Graph:
        return await memory.graphs.seen(chat_id, moment.viewpoint, moment.cue.below)

    async def row(node: Node) -> str:
        kind = (await memory.schema(moment.setup)).by_id.get(node.type)
        said = "; ".join(f"{column}: {text}" for column, text in cells(kind, node).items()) if kind else node.text
        return f"[{node.id}] {node.type}: {said}"

    async def search(asked: Search) -> str:
        graph = await known()
        found = await memory.recall.search(
            chat_id, moment.ticket, asked.query, moment.viewpoint, graph, RESULTS, RESULTS
        )
        sent = await as_sent(memory.db, Sending(moment.scene), found.messages)
        told = [each for each in sent if each and each.depth < moment.cue.below]
        lines = [await row(each.node) for each in found.nodes]
        lines += [f"Message {each.depth + 1}, {each.name}: {each.text}" for each in told]
        return "\n".join(lines) or "Nothing was found."

    async def open_row(asked: Open) -> str:
        graph = await known()
        if not (node := graph.find(asked.id.strip("[] "))):
            raise ToolError("No row has that id. Search first.")
        lines = [await row(node), *[f"Sums up: {await row(graph.nodes[child])}" for child in node.children]]
        for edge in node.edges[-NEIGHBOURS:]:
            start, end = graph.nodes[edge.source], graph.nodes[edge.target]
            lines.append(f"[{start.id}] {start.label} --{edge.relation}--> [{end.id}] {end.label}")
        return "\n".join(lines)

    if memory.mode(moment.setup.chat) == "off":
        return []
    return [
        Tool("memory_search", "Search long-term memory and the story's earlier messages.", Search, search),
        Tool("memory_open", "Read one row of memory, with its ties and the rows that it sums up.", Open, open_row),
    ]
