"""Roleplay's Markdown, read into styled runs that each platform then spells in its own way.

It is forgiving where CommonMark is not: an action whose closing star has not arrived yet is already italic, and a line
that starts with a dash is dialogue, not a list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Flag, auto
from typing import NamedTuple


class Style(Flag):
    PLAIN = 0
    BOLD = auto()
    ITALIC = auto()
    STRIKE = auto()
    SPOILER = auto()
    CODE = auto()
    BLOCK = auto()


class Run(NamedTuple):
    text: str
    style: Style = Style.PLAIN


Text = tuple[Run, ...]

TOKEN = re.compile(
    r"""
    (?=[\\`#*_~|h\n])(?:
      \\(?P<escaped>[\\`*_~|\#])
    | ```(?:(?:json|yaml|xml|html|md|markdown|text|txt|python|js|css|diff|ini)?\n)?(?P<block>.*?)(?:\n?```|\Z)
    | `(?P<code>[^`\n]+)`
    | (?P<url>https?://[^\s*|]+)
    | (?P<heading>^\#{1,6}\ +)
    | (?P<mark>\*+|_+|~~|\|\|)
    | (?P<newline>\n(?:[ \t]*\n)*)
    )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
MARKS = {
    "*": ("*",), "**": ("**",), "***": ("*", "**"), "_": ("_",), "__": ("__",), "___": ("_", "__"),
    "~~": ("~~",), "||": ("||",),
}  # fmt: skip
STYLES = {
    "*": Style.ITALIC,
    "_": Style.ITALIC,
    "**": Style.BOLD,
    "__": Style.BOLD,
    "~~": Style.STRIKE,
    "||": Style.SPOILER,
}
SENTENCE_ENDS = '.!?…"”'


def escape(text: str) -> str:
    """Markup that reads as exactly `text`."""
    return re.sub(r"([\\`*_~|#])", r"\\\1", text)


def plain(text: Text) -> str:
    return "".join(run.text for run in text)


def parse(markup: str, *, unfinished: bool = False) -> Text:
    """The styled runs of `markup`. If it is `unfinished`, a mark at its very end is not shown yet."""
    if unfinished:
        markup = re.sub(r"(?:^|(?<=\s))[*_~|`]{1,3}\Z", "", markup)
    return _Reader(markup.strip()).read()


class _Opening(NamedTuple):
    piece: int
    paragraph: int
    inside_word: bool


class _Reader:
    """Cuts the markup into pieces, and notes between which of them each style holds."""

    def __init__(self, markup: str) -> None:
        self.markup = markup
        self.pieces: list[Run] = []
        self.changes: dict[int, Counter[Style]] = defaultdict(Counter)
        self.open: dict[str, list[_Opening]] = defaultdict(list)
        self.paragraph_ends: list[int] = []
        self.heading: int | None = None

    def read(self) -> Text:
        at = 0
        for token in TOKEN.finditer(self.markup):
            self.pieces.append(Run(self.markup[at : token.start()]))
            self._take(token)
            at = token.end()
        self.pieces.append(Run(self.markup[at:]))
        self._end_line(paragraph=True)
        for mark in self.open:
            self._abandon(mark)
        return tuple(self._runs())

    def _take(self, token: re.Match[str]) -> None:
        kind = token.lastgroup or ""
        if kind == "mark":
            self._mark(token)
        elif kind == "heading":
            self.heading = len(self.pieces)
        else:
            if kind == "newline":
                self._end_line(paragraph=len(token[0]) > 1)
            self.pieces.append(Run(token[kind], {"block": Style.BLOCK, "code": Style.CODE}.get(kind, Style.PLAIN)))

    def _end_line(self, *, paragraph: bool) -> None:
        if self.heading is not None:
            self._span(Style.BOLD, self.heading, len(self.pieces))
            self.heading = None
        if paragraph:
            self.paragraph_ends.append(len(self.pieces))

    def _mark(self, token: re.Match[str]) -> None:
        start, end = token.span()
        before, after = self.markup[start - 1] if start else " ", self.markup[end : end + 1] or " "
        within = before.isalnum() and after.isalnum()
        literal = within and (token[0][0] == "_" or (before.isdigit() and after.isdigit()))  # snake_case, 2*3
        if literal or token[0] not in MARKS:
            self.pieces.append(Run(token[0]))
            return
        for mark in MARKS[token[0]]:
            opens, closes = not after.isspace(), not before.isspace()
            here = bool(self.open[mark]) and self.open[mark][-1].paragraph == len(self.paragraph_ends)
            # "*She nods. *" closes sloppily, but "*She nods.\n\nHe says "*no*"" does not reach across.
            if (here and (closes or not opens)) or (self.open[mark] and closes and not after.isalnum()):
                self._span(STYLES[mark], self.open[mark].pop().piece, len(self.pieces))
            elif opens:
                if not here:
                    self._abandon(mark)
                inside_word = before.isalnum() and before.isascii()
                self.open[mark].append(_Opening(len(self.pieces), len(self.paragraph_ends), inside_word))
                self.pieces.append(Run(""))
            elif not (mark == "*" and before in SENTENCE_ENDS):  # There, it closes an action that was never opened.
                self.pieces.append(Run(mark))

    def _abandon(self, mark: str) -> None:
        """What was never closed holds to the end of its paragraph; a lone star in "f*ck" is just a star."""
        for opening in self.open[mark]:
            if opening.inside_word:
                self.pieces[opening.piece] = Run(mark)
            else:
                self._span(STYLES[mark], opening.piece, self.paragraph_ends[opening.paragraph])
        self.open[mark].clear()

    def _span(self, style: Style, start: int, end: int) -> None:
        self.changes[start][style] += 1
        self.changes[end][style] -= 1

    def _runs(self) -> Iterator[Run]:
        depth: Counter[Style] = Counter()
        active = last = Style.PLAIN
        texts: list[str] = []
        for index, piece in enumerate(self.pieces):
            if index in self.changes:
                depth.update(self.changes[index])
                active = Style(sum(style.value for style in +depth))
            if piece.text:
                style = piece.style or active  # Code takes no other style.
                if style != last and texts:
                    yield Run("".join(texts), last)
                    texts = []
                last = style
                texts.append(piece.text)
        if texts:
            yield Run("".join(texts), last)
