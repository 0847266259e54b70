"""What of a reply is read aloud, in passages that an engine can take."""

import re

QUOTATIONS = (
    r'(?<!\d)"((?:[^"\n]|\n(?!\n))+)(?<=\S)"',  # It may run over lines. After a digit the mark means inches.
    r'(?<!\d)"([^"\n]+)"?',
    r"[“„]([^“”\n]+)[”“]?",
    r"«([^»\n]+)»?",
    r"»(?=\w)([^«\n]+)«?",
    r"「([^」\n]+)」?",
    r"『([^』\n]+)』?",
    r"^[—–] ?(?P<dashed>.+)",
)
QUOTED = re.compile("|".join(QUOTATIONS), re.MULTILINE)
DASH = re.compile(r"(?<=[,.!?…]) [—–] ")  # In dialogue that opens with a dash, each of these changes the speaker.
LINK = re.compile(r"https?://\S+")
SENTENCE_END = re.compile(r"""(?<=[.!?…])\s+|(?<=[.!?…]["”»])\s+|(?<=[。！？])|\n+""")


def spoken_part(text: str, *, dialogue_only: bool) -> str:
    """`text` is plain, with no formatting marks."""
    text = LINK.sub("", text)
    if not dialogue_only:
        return text
    return "\n".join(
        " ".join(DASH.split(found["dashed"])[::2]) if found["dashed"] else "".join(found.groups(""))
        for found in QUOTED.finditer(text)
    )


def passages(text: str, length: int, most: int) -> list[str]:
    """Whole sentences where they fit in `length`, and as many passages as fit in `most` characters."""
    pieces = re.compile(rf"\S.{{0,{length - 1}}}(?=\s|$)|\S{{{length}}}")
    sentences = (piece.strip() for sentence in SENTENCE_END.split(text) for piece in pieces.findall(sentence))
    joined: list[str] = []
    for sentence in (each for each in sentences if re.search(r"[^\W_]", each)):  # Engines fail on "…" alone.
        if (most := most - len(sentence)) < 0 and joined:
            break
        if joined and len(joined[-1]) + len(sentence) < length:
            joined[-1] += f"\n{sentence}" if joined[-1][-1].isalnum() else f" {sentence}"
        else:
            joined.append(sentence)
    return joined
