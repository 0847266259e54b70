"""Scanning a scene for lore, and sorting what fires into the places where it is printed."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from innkeep.core.formats.lenient import ChatRole
from innkeep.core.formats.lorebooks import Position, Strategy
from innkeep.core.formats.scripts import Placement
from innkeep.core.lore.book import Book
from innkeep.core.lore.scan import Activated, Query, activate_lore
from innkeep.core.lore.trace import LoreTrace
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.history import History
from innkeep.core.prompt.scene import Scene
from innkeep.core.prompt.scripts import Use
from innkeep.core.text.notices import Notice

STABLE_DEPTH = 1  # Just before the newest message, so that a change of lore costs little re-reading.
OPENING = (Position.BEFORE_CHARACTER, Position.AFTER_CHARACTER, Position.ABOVE_EXAMPLES, Position.BELOW_EXAMPLES)
NAMES_SOMEONE = re.compile(r"\{\{\s*(?:char|user|notchar)|<(?:user|bot|char)>", re.IGNORECASE)


class Slot(NamedTuple):
    position: Position | None  # None for what the `stable` layout moves near the end.
    depth: int = 0
    role: ChatRole = "system"
    outlet: str = ""


class PlacedLore:
    def __init__(self, environment: Environment, history: History, fields: Mapping[str, str], limit: float) -> None:
        self._environment, scene = environment, environment.scene
        settings = scene.lore_settings
        budget = min(round(settings.budget * scene.context / 100), settings.budget_cap or limit, limit)
        query = Query(
            shelves=_shelves(scene),
            settings=settings,
            message=history.scanned,
            messages=len(history.lines),
            length=history.length,
            budget=int(budget),
            hard_limit=min(limit, scene.context),
            count=scene.count,
            expand=environment.expand,
            chance=environment.chance,
            trigger=environment.trigger,
            character=scene.card.name,
            tags=scene.card.tags,
            fields=fields,
            timers=scene.state.get("timedWorldInfo", scene.metadata.timed_lore),
        )
        activated, self._trace, self.timers = activate_lore(query, environment.regexes, environment.notices)
        self.tokens = sum(each.tokens for each in self._trace.fired)

        # Lowest order first, and among equals the last to fire. Each text is kept by its place in the trace.
        self.slots: dict[Slot, dict[int, str]] = defaultdict(dict)
        for number, each in sorted(enumerate(activated), key=lambda item: (item[1].entry.order, -item[0])):
            depth = each.entry.depth if each.entry.position is Position.AT_DEPTH else None
            if text := environment.scripts.run(each.text, Use.PROMPT, Placement.LORE, depth).replace("\r", ""):
                self.slots[self._slot(each)][number] = text
        for slot, texts in self.slots.items():
            if slot.position is Position.OUTLET:
                environment.outlets[slot.outlet] = "\n".join(reversed(texts.values()))

    def texts(self, position: Position | None) -> list[str]:
        return list(self.slots.get(Slot(position), {}).values())

    def text(self, position: Position | None) -> str:
        return "\n".join(self.texts(position))

    def trace(self, sent: str) -> LoreTrace:
        """With the entries marked whose slot is missing from the text that is `sent`."""
        missing = [slot for slot, texts in self.slots.items() if not _any_sent(list(texts.values()), sent)]
        if any(slot.position in (Position.BEFORE_CHARACTER, Position.AFTER_CHARACTER) for slot in missing):
            self._environment.notices.append(Notice("engine-lore-no-slot"))
        lost = {number for slot in missing for number in self.slots[slot]}
        fired = (replace(each, placed=False) if n in lost else each for n, each in enumerate(self._trace.fired))
        return replace(self._trace, fired=tuple(fired))

    def _slot(self, activated: Activated) -> Slot:
        entry = activated.entry
        if entry.position is Position.AT_DEPTH:
            return Slot(entry.position, entry.depth, entry.role)
        if entry.position is Position.OUTLET:
            return Slot(entry.position, outlet=entry.outlet)
        moves = self._environment.stable and entry.position in OPENING and not self._steady(activated)
        return Slot(None if moves else entry.position)

    def _steady(self, activated: Activated) -> bool:
        """Whether an entry reads the same on every turn, so that it can stay in the prompt's opening."""
        entry, book, _ = activated
        environment, scene = self._environment, self._environment.scene
        if not entry.constant or entry.triggers or entry.group or entry.cooldown or entry.recursion_level:
            return False
        if entry.use_probability and entry.probability < 100:
            return False
        if environment.shared_cast and (book in scene.books or entry.character_filter):
            return False
        several_players = len(environment.players) > 1
        if several_players and book in scene.persona_books:
            return False
        return not ((environment.shared_cast or several_players) and NAMES_SOMEONE.search(entry.content))


def _any_sent(texts: Sequence[str], sent: str) -> bool:
    """Goes by the end of a text's last line: example dialogue loses its labels on the way."""
    return any(text.strip().rpartition("\n")[2].rpartition(":")[2].strip()[-60:] in sent for text in texts)


def _shelves(scene: Scene) -> list[list[Book]]:
    """A book that is bound twice counts once."""
    seen: set[str | int] = set()

    def new(books: Sequence[Book]) -> list[Book]:
        fresh = {key: book for book in books if (key := book.name or id(book)) not in seen}
        seen.update(fresh)
        return list(fresh.values())

    space, chat, persona, own = map(new, (scene.space_books, scene.chat_books, scene.persona_books, scene.books))
    rest = {Strategy.EVENLY: [space + own], Strategy.CHARACTER_FIRST: [own, space], Strategy.SPACE_FIRST: [space, own]}
    return [chat, persona, *rest[scene.lore_settings.strategy]]
