"""A picture of amounts that each have the same few parts: over time as columns, and by name as rows."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from innkeep.core.drawing.canvas import MARGIN, WIDTH, Canvas, font
from innkeep.core.drawing.style import EMPTY, FAINT, colour

LEGEND, HEADING, PLOT, AXIS, ROW = 40, 56, 200, 34, 38
LABELS, FIGURES = 230, 160  # The widths of the columns on either side of the rows.
MOST_TICKS = 8


class Stack(NamedTuple):
    label: str
    parts: Sequence[int]  # In the legend's order.


class Panel(NamedTuple):
    heading: str
    stacks: Sequence[Stack]


def draw_stacks(title: str, legend: Mapping[str, int], columns: Panel, *rows: Panel) -> bytes:
    """A PNG. `legend` gives each part's name and colour."""
    canvas = Canvas(title, LEGEND + HEADING + PLOT + AXIS + sum(HEADING + ROW * len(each.stacks) for each in rows))
    inks = [*map(colour, legend.values())]
    _legend(canvas, [*legend], inks)
    top = _columns(canvas, canvas.top + LEGEND, columns, inks)
    for panel in rows:
        top = _rows(canvas, top, panel, inks)
    return canvas.png()


def _legend(canvas: Canvas, names: Sequence[str], inks: Sequence[str]) -> None:
    left, middle = float(MARGIN), canvas.top + 12
    for name, ink in zip(names, inks, strict=True):
        canvas.draw.rectangle((left, middle - 10, left + 20, middle + 10), ink)
        canvas.write((left + 28, middle), name, size=22)
        left += 60 + font(22, name).getlength(name)


def _columns(canvas: Canvas, top: int, panel: Panel, inks: Sequence[str]) -> int:
    highest, step = _largest(panel), (WIDTH - 2 * MARGIN) / len(panel.stacks)
    canvas.write((MARGIN, top + HEADING // 2), panel.heading, FAINT)
    canvas.write((WIDTH - MARGIN, top + HEADING - 16), f"{highest:,}", FAINT, "rm", size=20)
    base = top + HEADING + PLOT
    for level in (base - PLOT, base):
        canvas.draw.line((MARGIN, level, WIDTH - MARGIN, level), EMPTY, 2)
    for number, stack in enumerate(panel.stacks):
        left, bottom = MARGIN + step * number, float(base)
        for amount, ink in zip(stack.parts, inks, strict=True):
            if height := PLOT * amount / highest:
                canvas.draw.rectangle((left + step * 0.12, bottom - height, left + step * 0.88, bottom), ink)
                bottom -= height
        if (len(panel.stacks) - 1 - number) % math.ceil(len(panel.stacks) / MOST_TICKS) == 0:  # The last has its own.
            canvas.write((left + step / 2, base + AXIS // 2 + 2), stack.label, FAINT, "mm", size=20)
    return base + AXIS


def _rows(canvas: Canvas, top: int, panel: Panel, inks: Sequence[str]) -> int:
    canvas.write((MARGIN, top + HEADING // 2 + 6), panel.heading, FAINT)
    scale = (WIDTH - 2 * MARGIN - LABELS - FIGURES) / _largest(panel)
    for number, stack in enumerate(panel.stacks):
        middle, left = top + HEADING + ROW * number + ROW // 2, float(MARGIN + LABELS)
        canvas.write((MARGIN, middle), stack.label, room=LABELS - 12)
        for amount, ink in zip(stack.parts, inks, strict=True):
            if amount:
                canvas.draw.rectangle((left, middle - 11, left + amount * scale, middle + 11), ink)
                left += amount * scale
        canvas.write((WIDTH - MARGIN, middle), f"{sum(stack.parts):,}", anchor="rm")
    return top + HEADING + ROW * len(panel.stacks)


def _largest(panel: Panel) -> int:
    return max((sum(stack.parts) for stack in panel.stacks), default=0) or 1
