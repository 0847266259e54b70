"""Posts as styled terminal text."""

import io
import re

from PIL import Image
from rich.color import Color
from rich.style import Style as Look
from rich.text import Text as Styled

from innkeep.adapters.markup import Style, Text
from innkeep.adapters.room import Post

LOOKS = {
    Style.BOLD: Look(bold=True),
    Style.ITALIC: Look(italic=True),
    Style.STRIKE: Look(strike=True),
    Style.SPOILER: Look(reverse=True),
    Style.CODE: Look(color="cyan"),
    Style.BLOCK: Look(color="cyan"),
}
DRAWING_SIZE = (60, 36)
SPEECH = r'"[^"\n]*"?|“[^”\n]*”?|«[^»\n]*»?|「[^」\n]*」?'
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A card or a model could otherwise command the terminal.


def harmless(text: str) -> str:
    return CONTROL.sub("", text)


def styled(text: Text) -> Styled:
    return Styled.assemble(*((harmless(run.text), _look(run.style)) for run in text))


def post_text(post: Post) -> Styled:
    body = styled(post.text)
    if post.voice:
        body.highlight_regex(SPEECH, "yellow")
        position = "  ◀ {}/{} ▶".format(*post.arrows) if post.arrows and post.arrows[1] > 1 else ""
        body = Styled.assemble((harmless(post.voice.name), "bold magenta"), (position, "dim"), "\n", body)
    return body.append(f"\n({post.note})", "dim") if post.note else body


def drawing(picture: bytes) -> Styled:
    """A small copy, with two pixels in each cell."""
    with Image.open(io.BytesIO(picture)) as image:
        image.thumbnail(DRAWING_SIZE)
        pixels = image.convert("RGB")
    colours = [Color.from_rgb(*pixel) for pixel in zip(*[iter(pixels.tobytes())] * 3, strict=True)]
    rows = [colours[start : start + pixels.width] for start in range(0, len(colours), pixels.width)]
    return Styled("\n").join(
        Styled.assemble(*(("▀", Look(color=upper, bgcolor=lower)) for upper, lower in zip(*pair, strict=True)))
        for pair in zip(rows[::2], rows[1::2], strict=False)
    )


def _look(style: Style) -> Look:
    return Look.combine([Look(), *(LOOKS[each] for each in style)])
