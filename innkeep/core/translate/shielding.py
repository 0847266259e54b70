"""Roleplay's Markdown as the HTML that translation services keep intact, and back.

Given stars, services move, double and drop them. Given tags, they carry each to the words that it belongs to.
"""

import html
import re
from collections.abc import Iterable, Sequence
from html.parser import HTMLParser

TAGS = {"**": "b", "__": "strong", "*": "i", "_": "em", "~~": "s", "||": "u"}
MARKS = {tag: mark for mark, tag in TAGS.items()}
BETWEEN_LINES = re.compile(r"(```.*?(?:```|\Z)|\n)", re.DOTALL)
# Of a quotation, a heading or a list's item. A star opens an item unless an odd number of others close it.
OPENING = re.compile(r"\s*(?:(?:>|\#{1,6}|[-•]|\d{1,3}[.)]|\*(?=[^*]*(?:\*[^*]*\*[^*]*)*$))\s+)*")
LITERAL = r"`[^`]+`|\{\{[^{}]*\}\}|https?://[^\s*|<>)\]]+|\\[\\`*_~|#]"
EMPHASIS = re.compile(
    r"(\*\*)((?:[^*]|\*[^*]+\*)+)\*\*|(\*)((?:[^*]|\*\*[^*]+\*\*)+)\*"
    r"|(~~)([^~]+)~~|(\|\|)([^|]+)\|\||(?<!\w)(__)([^_]+)__(?!\w)|(?<!\w)(_)([^_]+)_(?!\w)"
)
LETTER = r"[^\W\d_]"
SPACED_LETTER = "[A-Za-zÀ-ɏͰ-ӿ]"  # Chinese and Japanese put no space after a name.
HELD = "\ue000"  # Stands for a literal while emphasis is looked for.
TITLES = {
    "The", "Old", "Young", "Little", "Big", "Lady", "Lord", "Sir", "King", "Queen", "Prince", "Princess", "Captain",
    "Doctor", "Professor", "Master", "Miss", "Mrs", "Mister", "Father", "Mother", "Brother", "Sister", "Your", "You",
}  # fmt: skip


class Shield:
    """`lines` go to the service, and `restore` makes a text of what comes back."""

    def __init__(self, text: str, names: Iterable[str]) -> None:
        self._literal = re.compile("|".join([LITERAL, *_name_patterns(names)]))
        self._literals: list[str] = []
        self._frame: list[str | None] = []  # What is not sent, with a gap for each line that is.
        self.lines: list[str] = []
        for piece in BETWEEN_LINES.split(text.replace(HELD, "")):
            self._take(piece)

    def restore(self, translated: Sequence[str]) -> str:
        lines = (_Reader(self._literals).read(line) for line in translated)
        return "".join(next(lines) if piece is None else piece for piece in self._frame)

    def _take(self, piece: str) -> None:
        if piece.startswith("```") or not re.search(LETTER, self._literal.sub("", piece)):
            self._frame.append(piece)
            return
        opening = OPENING.match(piece)
        assert opening
        line = piece[opening.end() :].rstrip()
        held = iter(self._literal.findall(line))
        tagged = _tagged(html.escape(self._literal.sub(HELD, line), quote=False))
        inner = tagged.strip("*")  # An action that runs over several lines has one star at each of its ends.
        before, _, after = tagged.partition(inner)
        self.lines.append(re.sub(rf"{HELD}|(\*+)", lambda found: self._span(found[1] or next(held)), inner))
        self._frame += [opening[0] + before, None, after + piece[opening.end() + len(line) :]]

    def _span(self, literal: str) -> str:
        self._literals.append(literal)
        return f'<span translate="no" id="k{len(self._literals) - 1}">{html.escape(literal, quote=False)}</span>'


def _name_patterns(names: Iterable[str]) -> list[str]:
    """Each whole name, and each word of one by which a story may call them: "Mira" of "Captain Mira Vale"."""
    whole = {name.strip() for name in names}
    words = {word for name in whole for word in re.findall(rf"{LETTER}{{3,}}", name) if word.istitle()}
    known = sorted((whole | words) - TITLES - {""}, key=len, reverse=True)
    return [f"(?<!{SPACED_LETTER}){re.escape(name)}(?!{SPACED_LETTER})" for name in known]


def _tagged(line: str) -> str:
    def tag(found: re.Match[str]) -> str:
        mark, inner = filter(None, found.groups())
        return f"<{TAGS[mark]}>{_tagged(inner)}</{TAGS[mark]}>" if inner.strip() else found[0]

    return EMPHASIS.sub(tag, line)


class _Reader(HTMLParser):
    """A literal comes back as it was sent, whatever the service has made of it."""

    def __init__(self, literals: Sequence[str]) -> None:
        super().__init__()
        self._literals = {f"k{number}": literal for number, literal in enumerate(literals)}
        self._out: list[str] = []
        self._open: list[tuple[str, int]] = []
        self._in_literal = False

    def read(self, line: str) -> str:
        self.feed(line)
        self.close()
        while self._open:
            self.handle_endtag(self._open[-1][0])
        return "".join(self._out).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in MARKS:
            self._open.append((tag, len(self._out)))
        elif literal := self._literals.get(dict(attrs).get("id") or ""):
            self._out.append(literal)
            self._in_literal = True

    def handle_endtag(self, tag: str) -> None:
        if tag == "span":
            self._in_literal = False
        elif self._open and self._open[-1][0] == tag:
            start = self._open.pop()[1]
            inner = "".join(self._out[start:])
            words = inner.strip()  # A mark must touch its words, and services pad tags with spaces.
            self._out[start:] = [inner.replace(words, f"{MARKS[tag]}{words}{MARKS[tag]}", 1) if words else inner]

    def handle_data(self, data: str) -> None:
        if not self._in_literal:
            self._out.append(data)
