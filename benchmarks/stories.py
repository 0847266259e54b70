"""Generated roleplay: facts are planted early, half of them change later, and then each is asked for."""

import random
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import insert

from innkeep.core.chats.planting import SLICE, planting
from innkeep.core.memory.graph import Graph, Source, name_id
from innkeep.core.memory.operations import Entry, Link, Write
from innkeep.core.memory.tally import Tally
from innkeep.core.prompt.scene import Line
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Message, Role, Status
from innkeep.core.store.tables.memory import Origin

WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
COLUMNS = ("home", "weapon", "employer")


@dataclass
class Question:
    lines: list[Line]  # A reply, and then the player's message that needs the fact.
    name: str
    column: str
    value: str
    sentence: str  # The one that states the fact as it now is.
    by_alias: bool
    changed: bool


@dataclass
class Story:
    language: str
    seed: int
    length: int = 2000
    questions: list[Question] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.words, self.random = WORDING[self.language], random.Random(f"{self.language}{self.seed}")
        self.people = dict(zip(self.all("names"), self.random.sample(self.all("aliases"), 20), strict=True))
        self._planted: dict[int, str] = {}
        self._writes: list[tuple[int, str, dict[str, str]]] = []
        for name, alias in self.people.items():
            self._plant(0, 0.25, self.say(self.pick("naming"), name, alias), name, {})
            for column, fact in zip(COLUMNS, self.words["facts"], strict=True):
                self._add_fact(name, column, fact)
        self.lines = [self.line(depth, self._planted.get(depth, "")) for depth in range(self.length)]

    def all(self, key: str, table: dict[str, str] | None = None) -> list[str]:
        return (table or self.words)[key].split("|")

    def pick(self, key: str, table: dict[str, str] | None = None) -> str:
        return self.random.choice(self.all(key, table))

    def say(self, wording: str, who: str, value: str = "") -> str:
        russian = who[:-1] + ("и" if who[-1] == "я" or who[-2:-1] in "гкхчжш" else "ы")
        text = wording.format(
            who=who, whose={"en": f"{who}'s", "ru": russian, "zh": f"{who}的"}[self.language], value=value
        )
        return text[0].upper() + text[1:]

    def line(self, depth: int, sentence: str) -> Line:
        """Replies are longer than the player's messages. Both mention people and things without telling a fact."""
        parts = [self._filler() for _ in range(self.random.randint(*((1, 2) if depth % 2 else (2, 7))))]
        parts.insert(self.random.randint(0, len(parts)), sentence)
        return self._line(depth, [self._action(), *parts])

    def graph(self, *, facts: bool) -> Graph:
        """What faultless extraction would make or, without `facts`, one that caught only names and aliases."""
        entries = []
        for depth, name, fields in sorted(self._writes):
            person, event = name_id("character_sheet", name), f"event{depth}"
            aliases = () if fields else (self.people[name],)
            operations = [
                Write(id=person, type="character_sheet", title=name, aliases=aliases, fields=fields if facts else {})
            ]
            if facts:
                operations.append(Write(id=event, type="event", fields={"summary": self._planted[depth]}))
                operations.append(Link(source=person, relation="involved_in", target=event))
            entries.append(Entry(depth, Origin.EXTRACTION, Source(depth, depth), operations))
        return Tally(entries).graph

    def _line(self, depth: int, parts: list[str]) -> Line:
        role, name = Role.PLAYER if depth % 2 else Role.CHARACTER, self.all("speakers")[1 - depth % 2]
        return Line(depth, role, name, self.words["gap"].join(filter(None, parts)))

    def _action(self) -> str:
        return "*" + self.words["joined"].format(self.pick("openings"), self.pick("deeds")) + "*"

    def _asking(self, wording: str, who: str) -> list[str]:
        """After an action that is beside the point or, sometimes, after one that says who is meant."""
        if "{who}" in wording and self.random.random() < 0.25:
            return [self.say(self.words["spotting"], who), self.say(wording, self.words["she"])]
        return [self._action(), self.say(wording, who)]

    def _filler(self) -> str:
        if (chance := self.random.random()) < 0.15:
            return self.say(
                self.pick("mentions"), self.random.choice([*self.people, *self.people, *self.people.values()])
            )
        if chance < 0.22:
            return self.pick("asides").format(value=self.pick("values", self.random.choice(self.words["facts"])))
        return self.pick("chatter") if chance < 0.7 else self._action()

    def _plant(self, start: float, end: float, sentence: str, name: str, fields: dict[str, str]) -> None:
        while (depth := int(self.length * self.random.uniform(start, end))) in self._planted:
            pass
        self._planted[depth] = sentence
        self._writes.append((depth, name, fields))

    def _add_fact(self, name: str, column: str, fact: dict[str, str]) -> None:
        value, later = self.random.sample(self.all("values", fact), 2)
        self._plant(0, 0.25, sentence := self.say(self.pick("told", fact), name, value), name, {column: value})
        if changed := self.random.random() < 0.5:
            value, sentence = later, self.say(self.pick("changed", fact), name, later)
            self._plant(0.3, 1, sentence, name, {column: value})
        for who in (name, self.people[name]):
            asking = self._line(self.length + 1, self._asking(self.pick("asked", fact), who))
            lines = [self.line(self.length, ""), asking]
            self.questions.append(Question(lines, name, column, value, sentence, who != name, changed))


async def store(db: Database, lines: list[Line]) -> int:
    rows = [
        {"depth": depth, "role": role, "name": name, "text": text, "on_path": True, "status": Status.DONE}
        for depth, role, name, text, *_ in lines
    ]
    slices = [rows[start : start + SLICE] for start in range(0, len(rows), SLICE)]
    async with planting(db, chat := Chat(space="benchmark", title="Story"), insert(Message), slices):
        return chat.id
