"""Nodes as the tables that a model reads, and choosing as many as a budget holds."""

from collections.abc import Iterable, Sequence

from innkeep.core.formats.memory_schemas import ALIASES, NodeType, Schema
from innkeep.core.memory.graph import Node, story_order
from innkeep.core.text.tokens import TokenCounter


def cells(kind: NodeType, node: Node) -> dict[str, str]:
    """The columns that say something."""
    names = {kind.key: node.title, ALIASES: ", ".join(node.aliases)} if kind.key else {}
    values = {**node.fields, **names}
    return {column: values[column] for column in kind.columns if values.get(column)}


def table(kind: NodeType, nodes: Sequence[Node]) -> str:
    rows = [cells(kind, node) for node in nodes]
    columns = [column for column in dict.fromkeys(kind.columns) if any(column in row for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row.get(column, "") for column in columns] for row in rows)]
    return "\n".join(map(_line, lines))


def tables(schema: Schema, nodes: Iterable[Node], heading: str) -> str:
    """One for each type, each in the story's order."""
    nodes = sorted(nodes, key=story_order)
    grouped = ((kind, [node for node in nodes if node.type == kind.id]) for kind in schema.types)
    return "\n\n".join(f"[Table: {heading} {kind.table}]\n{table(kind, some)}" for kind, some in grouped if some)


class Purse:
    """Tokens to spend. It errs high, since it prices every column of a table whether that is printed or not."""

    def __init__(self, schema: Schema, tokens: float, count: TokenCounter) -> None:
        self._schema, self.left, self._count = schema, tokens, count
        self._opened: set[str] = set()

    def buy(self, node: Node) -> bool:
        if not (kind := self._schema.by_id.get(node.type)) or not (row := cells(kind, node)):
            return False
        heading = f"\n\n[Table: Recall {kind.table}]\n{_line(kind.columns)}\n{_line(['---'] * len(kind.columns))}"
        return self.pay(_line([row.get(column, "") for column in kind.columns]), kind.id, heading)

    def pay(self, line: str, section: str, heading: str) -> bool:
        """The heading is paid for with its section's first line."""
        cost = self._count(f"{line}\n" + ("" if section in self._opened else heading))
        if cost > self.left:
            return False
        self.left -= cost
        self._opened.add(section)
        return True


def _line(texts: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(each.split()).replace("|", "\\|") for each in texts) + " |"
