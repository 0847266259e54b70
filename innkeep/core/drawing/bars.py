"""A picture of how a whole is shared out."""

from collections.abc import Sequence
from typing import NamedTuple

from innkeep.core.drawing.canvas import MARGIN, WIDTH, Canvas
from innkeep.core.drawing.style import EMPTY, FAINT, colour

ROW, STRIP = 44, 40
LABELS, FIGURES = 250, 210  # The widths of the columns on either side of the bars.


class Bar(NamedTuple):
    label: str
    amount: int
    colour: int  # A part keeps its colour from one picture to the next.


def draw_bars(title: str, bars: Sequence[Bar], whole: int = 0) -> bytes:
    """A PNG: the whole as one strip, and under it a row for each part. By default the parts make the whole."""
    canvas = Canvas(title, STRIP + 16 + ROW * len(bars))
    whole = max(whole, sum(bar.amount for bar in bars), 1)
    _strip(canvas, bars, whole)
    longest = max((bar.amount for bar in bars), default=0) or 1
    for number, bar in enumerate(bars):
        middle, left = canvas.top + STRIP + 28 + ROW * number + ROW // 2, MARGIN + LABELS
        length = max((WIDTH - MARGIN - FIGURES - left) * bar.amount / longest, 3)
        canvas.write((MARGIN, middle), bar.label, room=LABELS - 12)
        canvas.draw.rectangle((left, middle - 12, left + length, middle + 12), colour(bar.colour))
        canvas.write((WIDTH - MARGIN - 72, middle), f"{bar.amount:,}", anchor="rm")
        share = f"{bar.amount / whole:.0%}" if bar.amount * 100 >= whole or not bar.amount else "<1%"
        canvas.write((WIDTH - MARGIN, middle), share, FAINT, "rm")
    return canvas.png()


def _strip(canvas: Canvas, bars: Sequence[Bar], whole: int) -> None:
    canvas.draw.rectangle((MARGIN, canvas.top, WIDTH - MARGIN, canvas.top + STRIP), EMPTY)
    left = float(MARGIN)
    for bar in bars:
        right = left + (WIDTH - 2 * MARGIN) * bar.amount / whole
        canvas.draw.rectangle((left, canvas.top, right, canvas.top + STRIP), colour(bar.colour))
        left = right
