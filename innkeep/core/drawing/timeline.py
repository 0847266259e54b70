"""A picture of what ran when."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from innkeep.core.drawing.canvas import MARGIN, WIDTH, Canvas
from innkeep.core.drawing.style import EMPTY, FAINT, colour

ROW, AXIS, LABELS = 44, 30, 250
MOST_TICKS = 8


class Span(NamedTuple):
    row: str  # Its label. Spans with the same one share a row.
    start: float  # Seconds.
    end: float
    colour: int


def draw_timeline(title: str, spans: Sequence[Span], legend: Sequence[tuple[str, int]] = ()) -> bytes:
    """A PNG with rows in the order of their first spans, and under them what each colour means."""
    rows = list(dict.fromkeys(span.row for span in spans))
    canvas = Canvas(title, ROW * len(rows) + AXIS + ROW * bool(legend))
    left, bottom = MARGIN + LABELS, canvas.top + ROW * len(rows)
    length = max([0.01, *(span.end for span in spans)])
    scale, step = (WIDTH - MARGIN - left) / length, _step(length)
    for tick in range(int(length / step) + 1):
        x = left + tick * step * scale
        canvas.draw.line((x, canvas.top, x, bottom), EMPTY, 2)
        canvas.write((x, bottom + AXIS / 2), f"{tick * step:g}", FAINT, "mm", size=20)
    for number, row in enumerate(rows):
        middle = canvas.top + ROW * number + ROW // 2
        canvas.write((MARGIN, middle), row, room=LABELS - 12)
        for span in (each for each in spans if each.row == row):
            start = left + span.start * scale
            end = max(left + span.end * scale - 2, start + 3)
            canvas.draw.rectangle((start, middle - 12, end, middle + 12), colour(span.colour))
    _legend(canvas, legend, bottom + AXIS + ROW * 0.7)
    return canvas.png()


def _step(length: float) -> float:
    """Between two ticks: 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length / MOST_TICKS))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * MOST_TICKS >= length)


def _legend(canvas: Canvas, legend: Sequence[tuple[str, int]], middle: float) -> None:
    room = (WIDTH - 2 * MARGIN) / max(len(legend), 4)
    for number, (meaning, shade) in enumerate(legend):
        left = MARGIN + room * number
        canvas.draw.rectangle((left, middle - 8, left + 16, middle + 8), colour(shade))
        canvas.write((left + 24, middle), meaning, FAINT, size=20, room=room - 32)
