"""A picture of boxes and arrows.

Graphviz holds the interpreter's lock while it works and reads its fonts from the environment, so it runs in a process
of its own, which is this module.
"""

import asyncio
import html
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from innkeep.core.drawing.style import EMPTY, FAINT, INK, PAPER, colour, font_file, is_wide, one_line
from innkeep.errors import UserError
from innkeep.priority import give_way

SECONDS, AT_ONCE = 30, 2
COLUMNS, MOST_LINES = 26, 4  # Of a label.
DPI, LARGEST = 96, 4000  # Pixels on a side: Telegram takes a photo whose sides add up to 10,000.
FONT = "Fira Sans,Noto Sans CJK JP"

_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


class Box(NamedTuple):
    key: Hashable
    label: str
    notes: Sequence[str] = ()  # Smaller lines under it.
    colour: int = 0
    dashed: bool = False


class Arrow(NamedTuple):
    tail: Hashable
    head: Hashable
    label: str = ""
    mutual: bool = False  # It points neither way.
    aside: bool = False  # Dashed, and it has no say in the order of the boxes.


class Graph(NamedTuple):
    boxes: Sequence[Box]
    arrows: Sequence[Arrow] = ()  # One with an end that is no box is left out.
    title: str = ""
    layout: Literal["down", "across", "web"] = "down"


async def draw_graph(graph: Graph) -> bytes:
    """A PNG. Labels may be any text; long ones are wrapped and cut."""
    async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(AT_ONCE)):
        command = (sys.executable, "-P", "-m", __name__)
        process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        give_way(process.pid)
        try:
            picture, _ = await asyncio.wait_for(process.communicate(pickle.dumps(graph)), SECONDS)
        except TimeoutError:
            raise UserError("drawing-too-slow", seconds=SECONDS) from None
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if not picture:
        raise UserError("drawing-failed")
    return picture


def wrapped(text: str, columns: int = COLUMNS) -> list[str]:
    """Lines that break at spaces, and anywhere in Chinese, whose characters take two columns."""
    lines = [""]
    for word in re.findall(rf" ?(?:[^ \u2e80-\uffef]{{1,{columns}}}|.)", one_line(text[:1000])):
        if sum(1 + is_wide(each) for each in lines[-1] + word) > columns and lines[-1]:
            lines.append("")
        lines[-1] = (lines[-1] + word).lstrip()
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], lines[MOST_LINES - 1] + "…"]


def label(text: str, notes: Sequence[str] = (), columns: int = COLUMNS) -> str:
    """In Graphviz's markup, where backslashes too have a meaning."""

    def plain(line: str) -> str:
        return html.escape(line).replace("\\", "\\\\")

    small = [line for note in notes for line in wrapped(note, columns + 6) if line]
    lines = [plain(line) or " " for line in wrapped(text, columns)]
    lines += [f'<font point-size="15" color="{FAINT}">{plain(line)}</font>' for line in small]
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    return f'<<table border="0" cellspacing="0" cellpadding="1">{rows}</table>>'


def _render(graph: Graph) -> bytes:
    import pygraphviz

    sheet = pygraphviz.AGraph(directed=True, strict=False, bgcolor=PAPER, fontcolor=INK, fontname=FONT, fontsize=24)
    sheet.graph_attr.update(dpi=DPI, size=LARGEST / DPI, pad=0.4, labelloc="t", overlap="false", sep="+25")
    sheet.graph_attr.update(rankdir="LR" if graph.layout == "across" else "TB", splines="true", nodesep=0.5)
    sheet.graph_attr.update(label=label(graph.title, columns=70) if graph.title else "")
    sheet.node_attr.update(shape="box", fillcolor=EMPTY, fontcolor=INK, fontname=FONT, fontsize=20)
    sheet.node_attr.update(penwidth=3, margin="0.2,0.1")
    sheet.edge_attr.update(color=FAINT, fontcolor=FAINT, fontname=FONT, fontsize=15, penwidth=1.5, len=3)
    numbers = {box.key: number for number, box in enumerate(graph.boxes)}
    for box in graph.boxes:
        style = "rounded,filled" + ",dashed" * box.dashed
        sheet.add_node(numbers[box.key], label=label(box.label, box.notes), color=colour(box.colour), style=style)
    for arrow in graph.arrows:
        if arrow.tail in numbers and arrow.head in numbers:
            looks = {"style": "dashed", "constraint": "false"} if arrow.aside else {}
            looks |= {"label": label(arrow.label)} if arrow.label else {}
            sheet.add_edge(numbers[arrow.tail], numbers[arrow.head], dir="none" if arrow.mutual else "forward", **looks)
    return bytes(sheet.draw(format="png", prog="neato" if graph.layout == "web" else "dot"))


def _serve() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fonts = "".join(f"<dir>{html.escape(str(font_file(cjk=cjk).parent))}</dir>" for cjk in (False, True))
        config = Path(folder, "fonts.conf")
        config.write_text(f"<fontconfig>{fonts}<cachedir>{html.escape(folder)}</cachedir></fontconfig>", "utf-8")
        os.environ["FONTCONFIG_FILE"] = str(config)
        sys.stdout.buffer.write(_render(pickle.load(sys.stdin.buffer)))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
