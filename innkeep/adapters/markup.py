"""Roleplay's Markdown, read into styled runs that each platform then spells in its own way.

It is forgiving where CommonMark is not: an action whose closing star has not arrived yet is already italic, and a line
that starts with a dash is dialogue, not a list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Flag, auto
from typing import NamedTuple
from unicodedata import east_asian_width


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
    | (?P<url>https?://(?:\\[\\*|]|[^\s*|])+)
    | (?P<heading>^\#{1,6}\ +)
    | (?P<mark>\*+|_+|~~|\|\|)
    | (?P<newline>\n)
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
ESCAPED = re.compile(r"\\([\\`*_~|#])")
PADDED_ACTION = re.compile(r"[^*\n]+ \*(?!\S)")  # "* She nods. *", which is no list.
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


def _is_literal(mark: str, before: str, after: str) -> bool:
    """A mark with no space beside it, as in snake_case, ^_^, 2*3 or f*ck. Chinese and Japanese have no spaces."""
    if mark[0] == "_":
        return before.isalnum() == after.isalnum()
    return mark == "*" and all(each.isalnum() and east_asian_width(each) != "W" for each in (before, after))


class _Opening(NamedTuple):
    piece: int
    line: int
    starred: bool


class _Reader:
    """Cuts the markup into pieces, and notes between which of them each style holds."""

    def __init__(self, markup: str) -> None:
        self.markup = markup
        self.pieces: list[Run] = []
        self.changes: dict[int, Counter[Style]] = defaultdict(Counter)
        self.open: dict[str, list[_Opening]] = defaultdict(list)
        self.line_ends: list[int] = []
        self.heading: int | None = None

    def read(self) -> Text:
        at = 0
        for token in TOKEN.finditer(self.markup):
            self.pieces.append(Run(self.markup[at : token.start()]))
            self._take(token)
            at = token.end()
        self.pieces.append(Run(self.markup[at:]))
        self._end_line()
        for mark in self.open:
            self._abandon(mark)
        return tuple(self._runs())

    def _take(self, token: re.Match[str]) -> None:
        kind = token.lastgroup or ""
        if kind == "mark":
            self._mark(token)
        elif kind == "heading":
            self.heading = len(self.pieces)
        elif kind == "url":
            self.pieces.append(Run(ESCAPED.sub(r"\1", token[kind])))
        else:
            if kind == "newline":
                self._end_line()
            self.pieces.append(Run(token[kind], {"block": Style.BLOCK, "code": Style.CODE}.get(kind, Style.PLAIN)))

    def _end_line(self) -> None:
        if self.heading is not None:
            self._span(Style.BOLD, self.heading, len(self.pieces))
            self.heading = None
        self.line_ends.append(len(self.pieces))

    def _mark(self, token: re.Match[str]) -> None:
        start, end = token.span()
        before, after = self.markup[start - 1] if start else "\n", self.markup[end : end + 1] or "\n"
        opens, closes = not after.isspace(), not before.isspace()
        if token[0] == "*" and before == "\n" and after == " " and PADDED_ACTION.match(self.markup, end):
            opens = True
        if token[0] not in MARKS or (opens and closes and _is_literal(token[0], before, after)):
            self.pieces.append(Run(token[0]))
            return
        for mark in MARKS[token[0]]:
            here = bool(self.open[mark]) and self.open[mark][-1].line == len(self.line_ends)
            # "*She nods. *" closes sloppily, but '*She nods.\nHe says "*no*"' does not reach across.
            if (here and (closes or not opens)) or (self.open[mark] and closes and not after.isalnum()):
                self._span(STYLES[mark], self.open[mark].pop().piece, len(self.pieces))
            elif opens:
                if not here:
                    self._abandon(mark)
                self.open[mark].append(_Opening(len(self.pieces), len(self.line_ends), mark[0] == "*"))
                self.pieces.append(Run(""))
            elif not (mark == "*" and before in SENTENCE_ENDS):  # There, it closes an action that was never opened.
                self.pieces.append(Run(mark))

    def _abandon(self, mark: str) -> None:
        """A star that was never closed holds to the end of its line. Any other lone mark is just itself."""
        for opening in self.open[mark]:
            if opening.starred:
                self._span(STYLES[mark], opening.piece, self.line_ends[opening.line])
            else:
                self.pieces[opening.piece] = Run(mark)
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
