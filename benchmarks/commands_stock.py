"""The databases that commands are timed on. Each is made once, by bulk inserts, and kept in the temporary folder."""

import asyncio
import hashlib
import io
import itertools
import random
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from sqlalchemy import Connection, create_engine, insert

from benchmarks.library import WORDS
from innkeep.bot.access import OWNERS_SPACE
from innkeep.core.library.documents import fold
from innkeep.core.library.entries import lift_entries
from innkeep.core.memory.graph import Source, name_id
from innkeep.core.memory.ledger import entry_row
from innkeep.core.memory.operations import Link, Write
from innkeep.core.store.database import FILE_NAME, open_database
from innkeep.core.store.tables import Blob, CastMember, Chat, Document, Entry, Kind, Original
from innkeep.core.store.tables.memory import MemoryEntry, Origin
from tests.samples import card_json

CACHE = Path(tempfile.gettempdir()) / "innkeep-benchmarks"
ROOM = "terminal:0"
BOOKS, OTHER_CHAT = 5, 1000
MESSAGES = """INSERT INTO messages (id, chat_id, parent_id, depth, role, card_id, name, text, created_at, person,
    status, on_path, unsettled, unposted, hidden, version, voiced, calls_bot, reasoning, state, extra)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'done', 1, 0, 0, 0, 0, 0, 0, '', '{}', '{}')"""
POSTS = """INSERT INTO posts (id, room, slot, part, poster, digest, swipeable)
    SELECT 1000000000 + id, 'discord:9:' || chat_id, id, 0, iif(role = 'player', 'player', 'bot'), '', 0
    FROM messages"""


@dataclass(frozen=True)
class Size:
    """All else follows from the number of cards."""

    cards: int

    @property
    def messages(self) -> int:
        return self.cards * 100

    @property
    def story(self) -> int:
        """The current chat's messages. Memory has an event for every eight of them."""
        return self.cards * 10

    @property
    def entries(self) -> int:
        """Of each lorebook."""
        return self.cards // 2


SMALL, MEDIUM, LARGE = Size(100), Size(1000), Size(10_000)


class Stock:
    def __init__(self, size: Size) -> None:
        self.size, self._chance = size, random.Random(size.cards)
        names = (" ".join(self._chance.sample(WORDS, 2)).title() for _ in range(2 * size.cards))
        self.names = [*dict.fromkeys(names)][: size.cards]  # The first is the current chat's card.
        self.books = [f"Atlas Of {name}" for name in self.names[:BOOKS]]
        self.people = self.names[-size.cards // 20 :]
        self._sentences = [self.words(self._chance.randint(5, 20)).capitalize() + "." for _ in range(20_000)]

    def words(self, count: int) -> str:
        return " ".join(self._chance.choices(WORDS, k=count))

    def text(self, sentences: int) -> str:
        return " ".join(self._chance.choices(self._sentences, k=sentences))

    def database(self) -> Path:
        """It is made again whenever the tables or this file have changed."""
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(_create_tables(Path(folder)))
            with closing(sqlite3.connect(made := Path(folder) / FILE_NAME)) as connection:
                tables = repr(sorted(connection.execute("SELECT name, sql FROM sqlite_master")))
            version = hashlib.sha256(tables.encode() + Path(__file__).read_bytes()).hexdigest()[:12]
            if not (kept := CACHE / f"{self.size.cards}-{version}.db").exists():
                CACHE.mkdir(exist_ok=True)
                for outdated in CACHE.glob(f"{self.size.cards}-*"):
                    outdated.unlink()
                self._fill(made)
                made.rename(kept)
        return kept

    def _fill(self, path: Path) -> None:
        engine = create_engine(f"sqlite:///{path}")
        with engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA cache_size = -500000")
            self._add_documents(connection)
            self._add_chats(connection)
            connection.execute(insert(MemoryEntry), [*self._memories()])
        engine.dispose()

    def _add_documents(self, connection: Connection) -> None:
        documents = [(Kind.CARD, name, self._card(name)) for name in self.names]
        documents += [(Kind.LOREBOOK, name, self._book()) for name in self.books]
        for number, (kind, name, whole) in enumerate(documents, 1):
            (body, entries), picture = lift_entries(whole), None
            if kind is Kind.CARD:
                picture = self._add_picture(connection)
            row = {"id": number, "space": OWNERS_SPACE, "kind": kind, "name": name, "folded_name": fold(name)}
            row |= {"digest": str(number), "body": body, "image": picture, "avatar": picture}
            connection.execute(insert(Document), row)
            connection.execute(insert(Original), {"document_id": number, "body": whole})
            rows = [{"document_id": number, "seq": n, "key": key, "body": it} for n, (key, it) in enumerate(entries)]
            connection.execute(insert(Entry), rows)

    def _add_picture(self, connection: Connection) -> str:
        Image.frombytes("RGB", (20, 30), self._chance.randbytes(1800)).save(out := io.BytesIO(), "PNG")
        digest = hashlib.sha256(out.getvalue()).hexdigest()[:32]
        connection.execute(insert(Blob), {"digest": digest, "data": out.getvalue()})
        return digest

    def _card(self, name: str) -> dict:
        lore = [{"id": n, "keys": self.words(2).split(), "content": self.text(4), "enabled": True} for n in range(3)]
        fields = {"description": self.text(30), "first_mes": self.text(6), "mes_example": self.text(10)}
        return card_json(name, tags=self.words(4).split(), character_book={"entries": lore}, **fields)

    def _book(self) -> dict:
        entries = (
            {
                "uid": uid,
                "comment": f"Place {uid}",
                "key": [self.words(2), self.words(1) + "h"],
                "content": self.text(6),
            }
            for uid in range(self.size.entries)
        )
        return {"entries": {str(entry["uid"]): entry for entry in entries}}

    def _add_chats(self, connection: Connection) -> None:
        lengths = [self.size.story] + [OTHER_CHAT] * ((self.size.messages - self.size.story) // OTHER_CHAT)
        for number, (length, head) in enumerate(zip(lengths, itertools.accumulate(lengths), strict=True), 1):
            chat = {"id": number, "space": OWNERS_SPACE, "title": self.names[number - 1], "head_id": head}
            connection.execute(insert(Chat), chat | {"room": ROOM if number == 1 else None})
            connection.execute(insert(CastMember), {"chat_id": number, "card_id": number})
            connection.exec_driver_sql(MESSAGES, [*self._messages(number, head - length + 1, length)])
        connection.exec_driver_sql(POSTS)

    def _messages(self, chat: int, first: int, length: int) -> Iterator[tuple]:
        """The last is a reply."""
        began = time.time() - 60 * length
        for depth in range(length):
            said = ("character", chat, self.names[chat - 1], self.text(7)) if depth % 2 else None
            said = said or ("player", None, "Ann", self.text(2))
            yield (
                first + depth,
                chat,
                first + depth - 1 if depth else None,
                depth,
                *said,
                began + 60 * depth,
                OWNERS_SPACE,
            )

    def _memories(self) -> Iterator[dict]:
        for first, name in zip(range(0, self.size.story, 8), itertools.cycle(self.people)):
            who = name_id("character_sheet", name)
            person = Write(id=who, type="character_sheet", title=name, fields={"goal": self.words(8)})
            event = Write(id=f"event{first}", type="event", fields={"summary": self.text(2), "status": "resolved"})
            link = Link(source=who, relation="involved_in", target=event.id)
            yield entry_row(1, Origin.EXTRACTION, Source(first, first + 7), [person, event, link])


async def _create_tables(folder: Path) -> None:
    async with open_database(folder):
        pass
