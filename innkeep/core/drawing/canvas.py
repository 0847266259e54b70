"""A sheet to draw on with Pillow. Drawing takes some milliseconds, so it belongs in a thread."""

import io

from PIL import Image, ImageDraw, ImageFont

from innkeep.core.drawing.style import INK, PAPER, font_file, is_wide, one_line

WIDTH, MARGIN, HEADING = 900, 36, 52
LONGEST = 200  # Characters. No more could fit in a line.


def font(size: int, text: str = "") -> ImageFont.FreeTypeFont:
    """The one that can write that text: Pillow does not mix fonts."""
    return ImageFont.truetype(font_file(cjk=any(map(is_wide, text))), size)


class Canvas:
    """`WIDTH` across, with a title. What follows starts at `top` and takes `height`."""

    top = MARGIN + HEADING

    def __init__(self, title: str, height: int) -> None:
        self._picture = Image.new("RGB", (WIDTH, self.top + height + MARGIN), PAPER)
        self.draw = ImageDraw.Draw(self._picture)
        self.write((MARGIN, MARGIN + 14), title, size=30)

    def write(
        self,
        at: tuple[float, float],
        text: str,
        ink: str = INK,
        anchor: str = "lm",
        *,
        size: int = 24,
        room: float = WIDTH - 2 * MARGIN,
    ) -> None:
        """One line, cut short where it would take more than `room`."""
        text = one_line(text)[:LONGEST]
        face = font(size, text)
        while len(text) > 1 and face.getlength(text) > room:
            text = text[:-2] + "…"
        self.draw.text(at, text, ink, face, anchor)

    def png(self) -> bytes:
        self._picture.save(out := io.BytesIO(), "PNG")
        return out.getvalue()
