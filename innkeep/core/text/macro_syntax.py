"""Parsing `{{macros}}`. Any text parses: what is not a macro stays text."""

import functools
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

DEEPEST = 30  # Braces that are nested deeper are text.
LONGEST_CACHED = 30_000

BRACES = re.compile(r"(\{\{(?!\{)|\}\})")
LEGACY = re.compile(r"<(user|bot|char|group|charifnotgroup)>|\{\{time_(utc[+-]\d+)\}\}", re.IGNORECASE)
CALL = re.compile(r"\s*+([#/]?)\s*+([a-zA-Z][\w-]*+)(\s*+::|\s*+:|\s+|\Z)", re.ASCII)
VARIABLE = re.compile(r"\s*+([.$][a-zA-Z](?:[\w-]*\w)?)\s*+(\+\+|--|\?\?=?|\|\|=?|[-+=!<>]=|[=<>]|\Z)", re.ASCII)
COMMENT = "//"

Nodes = tuple["str | Macro", ...]


@dataclass(frozen=True)
class Macro:
    source: Nodes  # All that stands between its braces.
    offset: int
    name: str = ""  # In lower case, or a variable's with its . or $. Empty if it has none.
    operator: str = ""  # After a variable.
    arguments: tuple[Nodes, ...] = ()
    flag: str = ""  # "/" closes a block, and "#" keeps a block's whitespace.
    body: Nodes | None = None  # Of a block.


@dataclass
class _Level:
    """The nodes between one pair of braces."""

    offset: int
    nodes: list[str | Macro] = field(default_factory=list)


def parse(text: str) -> Nodes:
    return _parse_cached(text) if len(text) <= LONGEST_CACHED else _parse(text)


def _parse(text: str) -> Nodes:
    levels, offset = [_Level(0)], 0
    for token in filter(None, BRACES.split(LEGACY.sub(_modern, text))):
        if token == "{{" and len(levels) <= DEEPEST:
            levels.append(_Level(offset))
        elif token == "}}" and len(levels) > 1:
            closed = levels.pop()
            levels[-1].nodes.append(_macro(_with_blocks(closed.nodes), closed.offset))
        else:
            levels[-1].nodes.append(token)
        offset += len(token)
    unclosed = [node for level in levels[1:] for node in ("{{", *level.nodes)]
    return _with_blocks(levels[0].nodes + unclosed)


_parse_cached = functools.lru_cache(maxsize=2048)(_parse)


def _modern(found: re.Match[str]) -> str:
    if found[2]:
        return f"{{{{time::{found[2]}}}}}"
    return "{{char}}" if found[1].lower() == "bot" else f"{{{{{found[1]}}}}}"


def _macro(source: Nodes, offset: int) -> Macro:
    head = source[0] if source and isinstance(source[0], str) else ""
    if (comment := head.strip()).startswith(COMMENT):
        arguments = () if comment in ("//", "///") and len(source) == 1 else ((), ())
        return Macro(source, offset, COMMENT, arguments=arguments, flag="/" * (comment == "///"))
    if found := VARIABLE.match(head):
        return Macro(source, offset, found[1], found[2], ((head[found.end() :], *source[1:]),))
    if not (found := CALL.match(head)):
        return Macro(source, offset)
    rest, separator = (head[found.end() :], *source[1:]), found[3].strip()
    given = _split(rest) if separator == "::" else (rest,) if separator or rest != ("",) else ()
    return Macro(source, offset, found[2].lower(), arguments=given, flag=found[1])


def _split(nodes: Nodes) -> tuple[Nodes, ...]:
    arguments: list[list[str | Macro]] = [[]]
    for node in nodes:
        first, *others = node.split("::") if isinstance(node, str) else [node]
        arguments[-1].append(first)
        arguments += [[other] for other in others]
    return tuple(map(tuple, arguments))


def _with_blocks(nodes: list[str | Macro]) -> Nodes:
    """Fold what stands between `{{name}}` and `{{/name}}` into the first of them."""
    out: list[str | Macro] = []
    openers: dict[str, list[tuple[int, Macro]]] = defaultdict(list)
    for node in nodes:
        if isinstance(node, Macro) and node.flag == "/":
            waiting = openers[node.name]
            while waiting and not (waiting[-1][0] < len(out) and out[waiting[-1][0]] is waiting[-1][1]):
                waiting.pop()  # It went into the body of another block.
            if waiting:
                at, opener = waiting.pop()
                out[at:] = [replace(opener, body=tuple(out[at + 1 :]))]
                continue
        elif isinstance(node, Macro) and len(node.arguments) <= 1:
            openers[node.name].append((len(out), node))
        out.append(node)
    return tuple(out)
