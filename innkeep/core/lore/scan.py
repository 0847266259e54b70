"""Activating lore from the last messages, and from the lore that they activate."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import Any, NamedTuple

from innkeep.core.formats.lorebooks import LoreEntry, LoreSettings
from innkeep.core.lore.book import ACTIVATE, DONT_ACTIVATE, Book, split_decorators
from innkeep.core.lore.groups import group_losers
from innkeep.core.lore.matching import Hit, Matcher, Source
from innkeep.core.lore.timers import Timers
from innkeep.core.lore.trace import Cause, Fired, LoreTrace, Miss, Reason, entry_id
from innkeep.core.text.notices import Notice
from innkeep.core.text.regexes import Regexes
from innkeep.core.text.tokens import TokenCounter

MOST_RECURSIONS = 50
MOST_SECONDS = 1.0
LOOK_BACK = 6  # Messages beyond the scan depth in which a key is still reported as too old.
MOST_MISSES = 500  # The trace is stored with every reply.


@dataclass(frozen=True)
class Query:
    shelves: Sequence[Sequence[Book]]  # Earlier shelves are served first; within one, entries go by their order.
    settings: LoreSettings
    message: Callable[[int], str]  # The one that many back, with its speaker's name if names are scanned.
    messages: int  # How many of them can be read.
    length: int  # Of the whole chat.
    budget: int
    count: TokenCounter
    expand: Callable[[str], str]
    chance: Random
    hard_limit: float = float("inf")  # In tokens. It holds for entries that ignore the budget too.
    trigger: str = "normal"
    character: str = ""
    tags: Sequence[str] = ()
    fields: Mapping[str, str] = field(default_factory=dict)  # By the names in `LoreEntry.matched_fields`.
    timers: Mapping[str, Any] = field(default_factory=dict)


class Activated(NamedTuple):
    entry: LoreEntry
    book: Book
    text: str


class Lore(NamedTuple):
    activated: list[Activated]  # In the order of `trace.fired`.
    trace: LoreTrace
    timers: Mapping[str, Any]


def activate_lore(query: Query, regexes: Regexes, notices: list[Notice]) -> Lore:
    return _Scan(query, regexes, notices).run()


class _Step(Enum):
    FIRST = auto()
    RECURSION = auto()
    DEEPER = auto()  # One more message, for want of activations.


class _Candidate(NamedTuple):
    rank: tuple[int, float, int, int]
    name: str
    book: Book
    entry: LoreEntry


class _Scan:
    def __init__(self, query: Query, regexes: Regexes, notices: list[Notice]) -> None:
        self.query, self.settings, self.notices = query, query.settings, notices
        self.books = [(shelf, book) for shelf, books in enumerate(query.shelves) for book in books]
        self.matcher = Matcher(self.settings, query.expand, regexes)
        self.timers = Timers(query.timers, query.length, self._entry_named)
        self.levels = sorted({level for _, book in self.books for level in book.recursion_levels})
        self.level = self.levels.pop(0) if self.levels else 0
        self.step, self.depth, self.spent, self.full = _Step.FIRST, self.settings.depth, 0, False
        self.deadline = time.thread_time() + MOST_SECONDS

        self.messages: list[Source] = []
        self.fields = {name: Source.of(text, Cause.FIELD) for name, text in query.fields.items() if text}
        self.recursed: list[Source] = []
        self.seen: set[tuple[int, int]] = set()
        self.waiting: list[_Candidate] = []  # Worth a look, and neither used nor ruled out so far.
        self.activated: list[Activated] = []
        self.fired: list[Fired] = []
        self.missed: dict[str, Miss] = {}

    def run(self) -> Lore:
        self._gather()
        steps = recursions = 0
        while self._advance(self._take(self._matches())):
            steps, recursions = steps + 1, recursions + bool(self.step is _Step.RECURSION)
            if steps == self.settings.max_steps:
                break
            if recursions > MOST_RECURSIONS + len(self.messages) or time.thread_time() > self.deadline:
                self.notices.append(Notice("engine-lore-endless"))
                break
        self._explain_the_rest()
        missed = dict(list(self.missed.items())[:MOST_MISSES])
        trace = LoreTrace(tuple(self.fired), missed, self.depth, self.query.budget)
        return Lore(self.activated, trace, self.timers.snapshot())

    def _entry_named(self, name: str) -> LoreEntry | None:
        title, _, uid = name.rpartition(".")
        found = (book.entries[book.by_uid[uid]] for _, book in self.books if book.name == title and uid in book.by_uid)
        return next(found, None)

    def _gather(self) -> None:
        """Line up the entries that need no key, and those whose keys occur in the messages."""
        for number, (_, book) in enumerate(self.books):
            uids = (name.rpartition(".")[2] for name in self.timers.sticking if name.rpartition(".")[0] == book.name)
            self._consider(number, [*book.always_checked, *(book.by_uid[uid] for uid in uids if uid in book.by_uid)])
        if any(book.reads_fields for _, book in self.books):
            self._notice_keys(list(self.fields.values()))
        self._read_messages(max([self.depth, *(book.deepest_scan for _, book in self.books)]))

    def _read_messages(self, depth: int) -> None:
        backs = range(len(self.messages), min(depth, self.query.messages))
        new = [Source.of(self.query.message(back).strip(), Cause.MESSAGE, back) for back in backs]
        self.messages += new
        self._notice_keys(new)

    def _notice_keys(self, sources: Sequence[Source]) -> None:
        text = "\n".join([source.lowered for source in sources])
        for number, (_, book) in enumerate(self.books):
            self._consider(number, book.mentioned(text))

    def _consider(self, number: int, indexes: Iterable[int]) -> None:
        shelf, book = self.books[number]
        for index in indexes:
            if (number, index) not in self.seen:
                self.seen.add((number, index))
                entry = book.entries[index]
                self.waiting.append(
                    _Candidate((shelf, -entry.order, number, index), entry_id(book.name, entry), book, entry)
                )

    def _sources(self, entry: LoreEntry) -> list[Source]:
        depth = self.depth if entry.scan_depth is None else entry.scan_depth
        if depth <= 0:
            return []
        fields = [self.fields[name] for name in entry.matched_fields if name in self.fields]
        return self.messages[:depth] + fields + ([] if self.step is _Step.DEEPER else self.recursed)

    def _matches(self) -> list[tuple[_Candidate, Hit | Cause]]:
        """The entries that fire in this step, in the order in which the budget serves them."""
        matches = []
        for candidate in self.waiting:
            if time.thread_time() > self.deadline:
                self.notices.append(Notice("engine-lore-endless"))
                break
            verdict = self._barred(candidate) or self._called(candidate)
            if isinstance(verdict, Miss) and verdict.reason is Reason.SECONDARY:
                self.missed[candidate.name] = verdict  # It came closer than in any earlier step.
            elif isinstance(verdict, Miss):
                self.missed.setdefault(candidate.name, verdict)
            elif verdict:
                matches.append((candidate, verdict))
        matches.sort(key=lambda match: (match[0].name not in self.timers.sticking, match[0].rank))
        losers = group_losers(
            {number: candidate.entry for number, (candidate, _) in enumerate(matches) if candidate.entry.group},
            {number for number, (candidate, _) in enumerate(matches) if candidate.name in self.timers.sticking},
            {each.entry.group for each in self.activated},
            lambda number: self.matcher.score(matches[number][0].entry, self._sources(matches[number][0].entry)),
            self.settings.group_scoring,
            self.query.chance,
        )
        self.missed |= {matches[number][0].name: Miss(Reason.GROUP, group) for number, group in losers.items()}
        return [match for number, match in enumerate(matches) if number not in losers]

    def _barred(self, candidate: _Candidate) -> Miss | None:
        entry, query, recursing = candidate.entry, self.query, self.step is _Step.RECURSION
        if entry.triggers and query.trigger not in entry.triggers:
            return Miss(Reason.TRIGGER)
        if entry.character_filter and not entry.character_filter.admits(query.character, query.tags):
            return Miss(Reason.CHARACTER)
        if query.length < entry.delay:
            return Miss(Reason.DELAY, str(entry.delay))
        if candidate.name in self.timers.sticking:
            return None
        if left := self.timers.cooling(candidate.name, entry):
            return Miss(Reason.COOLDOWN, str(left))
        if entry.recursion_level and (not recursing or entry.recursion_level > self.level):
            return Miss(Reason.ONLY_RECURSION)
        if recursing and self.settings.recursive and entry.exclude_recursion:
            return Miss(Reason.NO_RECURSION)
        return None

    def _called(self, candidate: _Candidate) -> Hit | Cause | Miss | None:
        entry = candidate.entry
        decorators = split_decorators(entry.content)[0]
        if ACTIVATE in decorators:
            return Cause.DECORATOR
        if DONT_ACTIVATE in decorators:
            return Miss(Reason.DECORATOR)
        if entry.constant:
            return Cause.CONSTANT
        if candidate.name in self.timers.sticking:
            return Cause.STICKY
        return self.matcher.match(entry, self._sources(entry))

    def _take(self, matches: list[tuple[_Candidate, Hit | Cause]]) -> list[Source]:
        """Use the matches that pass their roll and fit. Returns the texts that may call up further entries."""
        first = len(self.activated)
        for candidate, cause in matches:
            if miss := self._use(candidate, cause):
                self.missed[candidate.name] = miss
            else:
                self.missed.pop(candidate.name, None)
        settled = {candidate.rank for candidate, _ in matches}
        self.waiting = [candidate for candidate in self.waiting if candidate.rank not in settled]
        new = enumerate(self.activated[first:], first)
        return [Source.of(each.text, Cause.ENTRY, number) for number, each in new if not each.entry.prevent_recursion]

    def _use(self, candidate: _Candidate, cause: Hit | Cause) -> Miss | None:
        entry, query = candidate.entry, self.query
        if self.full and not entry.ignore_budget:
            return Miss(Reason.BUDGET, str(query.budget))
        rolls = entry.use_probability and entry.probability < 100 and candidate.name not in self.timers.sticking
        if rolls and query.chance.random() * 100 >= entry.probability:
            return Miss(Reason.CHANCE, f"{entry.probability:g}")
        text = query.expand(split_decorators(entry.content)[1])
        tokens = query.count(text) + 1
        if self.spent + tokens > (query.hard_limit if entry.ignore_budget else query.budget):
            self.full = True
            return Miss(Reason.BUDGET, str(query.budget))
        self.spent += tokens
        self.timers.start(candidate.name, entry)
        self.activated.append(Activated(entry, candidate.book, text))
        self.fired.append(_fired(candidate, cause, tokens))
        return None

    def _advance(self, feeding: list[Source]) -> bool:
        """Choose the next step, if there is one."""
        settings = self.settings
        deepest = min(settings.min_activations_depth or self.query.messages, self.query.messages)
        if settings.recursive and not self.full and (feeding or (self.step is _Step.DEEPER and self.recursed)):
            self.step = _Step.RECURSION
        elif not self.full and len(self.activated) < settings.min_activations and self.depth <= deepest:
            self.step, self.depth = _Step.DEEPER, self.depth + 1
            self._read_messages(self.depth)
        elif self.levels:
            self.step, self.level = _Step.RECURSION, self.levels.pop(0)
        else:
            return False
        self.recursed += [source for source in feeding if source.text]
        self._notice_keys(feeding)
        return True

    def _explain_the_rest(self) -> None:
        """Note the entries whose keys stood where the scan did not look."""
        older = range(min(self.depth + LOOK_BACK, self.query.messages))
        places = {Reason.TOO_OLD: [self.query.message(back) for back in older]}
        places[Reason.NO_RECURSION] = [each.text for each in self.activated]
        fired = {entry_id(each.book.name, each.entry) for each in self.activated}
        for reason, texts in places.items():
            source = Source.of("\n".join(texts), Cause.MESSAGE)
            near = [(book, book.entries[at]) for _, book in self.books for at in sorted(book.mentioned(source.lowered))]
            for book, entry in near[:MOST_MISSES]:
                name = entry_id(book.name, entry)
                if (
                    name not in fired
                    and name not in self.missed
                    and isinstance(hit := self.matcher.match(entry, [source]), Hit)
                ):
                    spent = self.full and reason is Reason.NO_RECURSION
                    self.missed[name] = Miss(Reason.BUDGET, str(self.query.budget)) if spent else Miss(reason, hit.key)


def _fired(candidate: _Candidate, cause: Hit | Cause, tokens: int) -> Fired:
    who = candidate.book.name, candidate.entry.uid, candidate.entry.title
    if isinstance(cause, Cause):
        return Fired(*who, cause, tokens=tokens)
    kind, number = cause.source.cause, cause.source.number
    message, parent = (number if kind is Cause.MESSAGE else None), (number if kind is Cause.ENTRY else None)
    return Fired(*who, kind, cause.key, message, parent, tokens)
