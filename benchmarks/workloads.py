"""A story in SillyTavern's files, of a given size: a card, a lorebook, a preset for 32,768 tokens, and a chat."""

import json
import random
from typing import NamedTuple

from benchmarks.library import prose
from tests.rig import File
from tests.samples import card

CARD, BOOK, PRESET, CONTEXT = "Mira", "Atlas", "Long", 32_768
PARTS = "worldInfoBefore", "personaDescription", "charDescription", "worldInfoAfter", "chatHistory"


class Size(NamedTuple):
    messages: int
    entries: int


SIZES = {"S": Size(100, 50), "M": Size(2_000, 500), "L": Size(10_000, 5_000), "XL": Size(100_000, 500)}


class Workload:
    def __init__(self, size: Size) -> None:
        self._size, self._chance = size, random.Random(size.entries)
        self._keys = [[f"Place{entry}{letter}" for letter in "abcd"] for entry in range(size.entries)]

    def line(self, keys: int = 2, words: int = 120) -> str:
        """A message that names so many lore keys."""
        named = [self._chance.choice(each) for each in self._chance.sample(self._keys, keys)]
        return " ".join([*named, prose(words - keys)]) + "."

    def card(self) -> File:
        return card(CARD, description=prose(600))

    def book(self) -> File:
        """Every third entry names another, so that recursion takes a few steps."""
        entries = {
            uid: {"uid": uid, "key": keys, "content": self.line(int(uid % 3 == 0), 80), "order": uid, "position": 0}
            for uid, keys in enumerate(self._keys)
        }
        return File(f"{BOOK}.json", json.dumps({"entries": entries}).encode())

    def preset(self) -> File:
        main = {"identifier": "main", "role": "system", "content": "You are {{char}}, with {{user}}. " + prose(150)}
        prompts = [main, *({"identifier": part, "marker": True} for part in PARTS)]
        order = [{"identifier": each["identifier"], "enabled": True} for each in prompts]
        body = {"prompts": prompts, "prompt_order": [{"character_id": 100001, "order": order}]}
        body |= {"max_context_unlocked": True, "openai_max_context": CONTEXT, "openai_max_tokens": 300}
        return File(f"{PRESET}.json", json.dumps(body).encode())

    def chat(self) -> File:
        lines = [{"user_name": "Ann", "character_name": CARD, "chat_metadata": {}}]
        for left in range(self._size.messages, 0, -1):
            theirs = left % 2 == 0
            lines.append({"name": "Ann" if theirs else CARD, "is_user": theirs, "mes": self.line()})
        return File("story.jsonl", "\n".join(map(json.dumps, lines)).encode())

    def commands(self) -> list[tuple[str, dict]]:
        """What sets it up in a room."""
        return [
            ("card import", {"file": self.card()}),
            ("lore import", {"file": self.book()}),
            ("preset import", {"file": self.preset()}),
            ("chat import", {"file": self.chat(), "card": CARD}),
            ("lore bind", {"book": BOOK}),
            ("preset use", {"preset": PRESET}),
        ]
