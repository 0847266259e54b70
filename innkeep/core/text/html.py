"""The HTML that cards and scripts emit, as readable Markdown."""

import re
from html.parser import HTMLParser

BLOCKS = "address article aside blockquote body center dd details div dl dt fieldset figcaption figure footer form"
LINES = frozenset(f"{BLOCKS} header hr html legend li main nav ol p pre section table tr ul caption".split())
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "summary"])
UNSEEN = frozenset(["audio", "canvas", "head", "iframe", "script", "style", "svg", "template", "title", "video"])
MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~", "strike": "~~", "code": "`"}
INLINE = "a abbr big br button cite font img input label link mark meta meter option progress q select small span"
KNOWN = LINES | HEADINGS | UNSEEN | set(MARKS) | set(f"{INLINE} sub sup tbody td tfoot th thead time u".split())

# A tag of the card's own, such as <status>, counts once it has been closed: a lone <sigh> is prose.
MARKUP = re.compile(
    rf"<(?:/?(?:{'|'.join(sorted(KNOWN))})(?=[\s/>])|/[^\W\d][\w-]{{0,40}}>|!--|!doctype)", re.IGNORECASE
)
CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.DOTALL)
FENCED_PAGE = re.compile(r"```(?:html)?\s*(<(?:!doctype|html|head|body)\b.*)```", re.DOTALL | re.IGNORECASE)
ALT = re.compile(r"""\balt=(["'])((?:(?!\1|&#).){0,200})\1""")
UNFINISHED_TAG = re.compile(r"</?[a-zA-Z][^<>]*\Z")
TOKEN = re.compile(
    r"""(?P<unseen><!--.*?(?:-->|\Z)|<!doctype[^<>]*+>|&\#[0-9]{8,}+;?)"""
    r"""|<(?P<slash>/?)(?P<tag>[^\W\d][\w-]*+)(?P<rest>(?:[\s/](?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?)>|<""",
    re.DOTALL | re.IGNORECASE,
)
BREAK, KEPT = "\ue000", "\ue001"  # Stand for the edge of a block, and for a piece of code.


def html_to_text(text: str) -> str:
    """Text with no HTML comes back as it is, and so does code between backticks, unless it is a whole page."""
    if not MARKUP.search(text):
        return text
    pieces = CODE.split(text.replace(BREAK, "").replace(KEPT, ""))
    code = []
    for index in range(1, len(pieces), 2):
        if page := FENCED_PAGE.fullmatch(pieces[index]):
            pieces[index] = page[1]
        else:
            code.append(pieces[index])
            pieces[index] = f"{KEPT}{len(code) - 1}{KEPT}"
    source = "".join(pieces)
    if not MARKUP.search(source):
        return text
    reader = _Reader()
    reader.feed(TOKEN.sub(_sound, UNFINISHED_TAG.sub("", source)))
    reader.close()
    kept = dict(enumerate(code))
    return re.sub(f"{KEPT}([0-9]{{1,9}}){KEPT}", lambda found: kept.get(int(found[1]), ""), reader.text())


def _sound(token: re.Match[str]) -> str:
    """Only whole tags reach the parser, which takes quadratic time over broken ones."""
    if not (tag := token["tag"]):
        return "" if token["unseen"] else "&lt;"
    alt = ALT.search(token["rest"]) if tag.lower() == "img" else None
    return alt[2].replace("<", "&lt;") if alt else f"<{token['slash']}{tag if tag.isascii() else 'span'}>"


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._out: list[str] = []
        self._marks: list[tuple[str, int]] = []  # The open emphases, and where each began.
        self._unseen = ""
        self._cells = 0
        self._span_end = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen or tag in UNSEEN:
            self._unseen = self._unseen or tag
            return
        if tag in LINES or tag in HEADINGS:
            self._out.append(BREAK + "• " * (tag == "li"))
            self._cells = 0 if tag == "tr" else self._cells
        if (mark := _mark(tag)) and all(mark != _mark(other) for other, _ in self._marks):
            self._marks.append((tag, len(self._out)))
        elif tag == "span" and 0 < self._span_end == len(self._out) and len(self._out[-1]) > 1:
            self._out.append(" ")  # A label and its value, which only a style sheet kept apart.
        elif tag == "br":
            self._out.append("\n")
        elif tag in ("td", "th"):
            self._out.append(" | " if self._cells else "")
            self._cells += 1

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            self._unseen = "" if tag == self._unseen else self._unseen
            return
        if self._marks and self._marks[-1][0] == tag:
            start = self._marks.pop()[1]
            inner = "".join(self._out[start:])
            words = inner.strip(f" \n\t{BREAK}")
            self._out[start:] = [inner.replace(words, f"{_mark(tag)}{words}{_mark(tag)}", 1) if words else inner]
        if tag in LINES or tag in HEADINGS:
            self._out.append(BREAK)
        elif tag == "span":
            self._span_end = len(self._out)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._out.append(data)

    def text(self) -> str:
        blocks = [_tightened(block) for block in "".join(self._out).split(BREAK) if block.strip()]
        lines = (" ".join(line.split()) for line in "\n".join(blocks).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _tightened(block: str) -> str:
    """Without the whitespace around it, except for a blank line that set prose apart."""
    return "\n" * block.startswith("\n\n") + block.strip() + "\n" * block.endswith("\n\n")


def _mark(tag: str) -> str:
    return "**" if tag in HEADINGS else MARKS.get(tag, "")
