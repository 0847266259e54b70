"""JavaScript's regular expressions, run by QuickJS under a time limit and outside Python's lock."""

import json
import re
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import cachetools
import quickjs

from innkeep.core.text.notices import Notice

SECONDS_PER_MATCH = 0.25
SECONDS_IN_ALL = 1.0  # For one prompt, or one message.
MEMORY = 64 * 2**20
LONGEST_RESULT = 1_000_000
CACHED_CHARACTERS = 8_000_000
SLASHED = re.compile(r"/(.+)/([a-z]*)", re.DOTALL)

SPLIT = """(input) => {
    const [source, flags, text] = JSON.parse(input), pieces = [];
    let end = 0;
    text.replace(new RegExp(source, flags), (...found) => {
        const named = typeof found.at(-1) === "object" ? found.pop() : {};
        const start = found.at(-2);
        pieces.push(text.slice(end, start), [found.slice(0, -2), named]);
        end = start + found[0].length;
        return "";
    });
    return pieces.length ? JSON.stringify([...pieces, text.slice(end)]) : "";
}"""


class Pattern(NamedTuple):
    source: str
    flags: str = ""

    @classmethod
    def slashed(cls, text: str) -> "Pattern | None":
        """The pattern in `/source/flags`, if the text has that form."""
        found = SLASHED.fullmatch(text)
        return cls(found[1], found[2]) if found and set(found[2]) <= set("dgimsuvy") else None


class Match(NamedTuple):
    groups: list[str | None]  # The first is the whole match.
    named: dict[str, str]


Pieces = tuple[str | Match, ...]
T = TypeVar("T")


class _Engine(threading.local):
    """A QuickJS context belongs to the thread that made it."""

    split: quickjs.Object | None = None

    def run(self, pattern: Pattern, text: str) -> str:
        if self.split is None:
            context = quickjs.Context()
            context.set_memory_limit(MEMORY)
            self.split = context.eval(SPLIT)
            context.set_time_limit(SECONDS_PER_MATCH)
        return str(self.split(json.dumps([*pattern, text])))


_engine = _Engine()


def _size(pieces: Pieces) -> int:
    return sum(200 + (len(p) if isinstance(p, str) else sum(len(g or "") + 8 for g in p.groups)) for p in pieces)


# History is rewritten on every turn, and all but its newest messages give what they gave before.
@cachetools.cached(cachetools.LRUCache(CACHED_CHARACTERS, _size), lock=threading.Lock())
def _split(pattern: Pattern, text: str) -> Pieces:
    found = _engine.run(pattern, text)
    return tuple(p if isinstance(p, str) else Match(*p) for p in json.loads(found)) if found else (text,)


class Regexes:
    """Runs the patterns of one job. One that fails or is too slow gets a notice, and matches nothing from then on."""

    def __init__(self, notices: list[Notice]) -> None:
        self._notices = notices
        self._failed: set[Pattern] = set()
        self.seconds_left = SECONDS_IN_ALL

    def search(self, pattern: Pattern, text: str, owner: str) -> bool:
        """`owner` names the script or the entry in a notice."""
        once = pattern._replace(flags=pattern.flags.replace("g", ""))
        return self._attempt(once, owner, lambda: len(_split(once, text)) > 1) or False

    def replace(self, pattern: Pattern, text: str, owner: str, replacement: Callable[[Match], str]) -> str:
        def rewrite() -> str:
            pieces, room = [], max(len(text), LONGEST_RESULT)
            for piece in _split(pattern, text):
                pieces.append(piece if isinstance(piece, str) else replacement(piece))
                if (room := room - len(pieces[-1])) < 0:
                    raise OverflowError
            if len(pieces) == 1:
                return text
            # Without the u flag a match can end inside an emoji, whose halves must be joined again.
            return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

        rewritten = self._attempt(pattern, owner, rewrite)
        return text if rewritten is None else rewritten

    def _attempt(self, pattern: Pattern, owner: str, work: Callable[[], T]) -> T | None:
        if pattern in self._failed or self.seconds_left <= 0:
            return None
        started = time.thread_time()
        try:
            return work()
        except (quickjs.JSException, OverflowError, MemoryError) as error:
            self._failed.add(pattern)
            key = "engine-regex-invalid" if str(error).startswith("SyntaxError") else "engine-regex-slow"
            self._notices.append(Notice(key, {"name": owner[:80]}))
            return None
        finally:
            self.seconds_left -= time.thread_time() - started
            if self.seconds_left <= 0:
                self._notices.append(Notice("engine-regexes-slow"))
