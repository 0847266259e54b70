"""A picture of where a prompt's tokens go."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

WIDTH, MARGIN, ROW, STRIP = 900, 36, 44, 40
LABELS, FIGURES = 250, 170  # The widths of the columns on either side of the bars.
PAPER, INK, FAINT, EMPTY = "#1e1f24", "#f2f3f5", "#a9adb6", "#34363d"
# Okabe and Ito's colours, which colour-blind readers can tell apart, and two more.
COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#b8a1ff", "#8a8f99")


class Bar(NamedTuple):
    label: str
    tokens: int
    colour: int  # A section keeps its colour from one picture to the next.


def draw_chart(title: str, bars: Sequence[Bar], context: int) -> bytes:
    """A PNG: the whole context as one strip, and under it a row for each section."""
    top = MARGIN + 52 + STRIP + 28
    picture = Image.new("RGB", (WIDTH, top + ROW * len(bars) + MARGIN - 12), PAPER)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(24)
    draw.text((MARGIN, MARGIN), title, INK, ImageFont.load_default(30))
    whole = max(context, sum(bar.tokens for bar in bars))
    _strip(draw, bars, whole, MARGIN + 52)
    longest = max((bar.tokens for bar in bars), default=0) or 1
    for number, bar in enumerate(bars):
        middle, left = top + ROW * number + ROW // 2, MARGIN + LABELS
        length = max((WIDTH - MARGIN - FIGURES - left) * bar.tokens / longest, 3)
        draw.text((MARGIN, middle), bar.label, INK, font, "lm")
        draw.rectangle((left, middle - 12, left + length, middle + 12), _colour(bar))
        draw.text((WIDTH - MARGIN - 72, middle), f"{bar.tokens:,}", INK, font, "rm")
        share = f"{bar.tokens / whole:.0%}" if bar.tokens * 100 >= whole else "<1%"
        draw.text((WIDTH - MARGIN, middle), share, FAINT, font, "rm")
    picture.save(out := io.BytesIO(), "PNG")
    return out.getvalue()


def _strip(draw: ImageDraw.ImageDraw, bars: Sequence[Bar], whole: int, top: int) -> None:
    draw.rectangle((MARGIN, top, WIDTH - MARGIN, top + STRIP), EMPTY)
    left = float(MARGIN)
    for bar in bars:
        right = left + (WIDTH - 2 * MARGIN) * bar.tokens / whole
        draw.rectangle((left, top, right, top + STRIP), _colour(bar))
        left = right


def _colour(bar: Bar) -> str:
    return COLOURS[bar.colour % len(COLOURS)]
