"""Finding the documents that SillyTavern's files mean: by file name, which is the identity, and then by name."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from sqlalchemy import select

from innkeep.core.formats.chatlog import ChatLog, LoggedMessage
from innkeep.core.formats.loose import texts
from innkeep.core.library.documents import fold
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Document, Json, Kind

PICTURE = re.compile(r"\.(png|jpe?g|webp|gif)$")
SYSTEM = "SillyTavern System"  # The name on its own notices.
NOT_SETTINGS = ("chats", "chat_id", "chat_metadata", "past_metadata", "avatar_url")  # Of a group file.


@dataclass(frozen=True)
class Known:
    """A document, as chats and settings refer to it."""

    id: int
    name: str
    file: str


@dataclass(frozen=True)
class Cast:
    members: Sequence[Known]  # In their seats.
    group: Json | None = None  # SillyTavern's group settings, if this is a group.
    speakers: dict[tuple[str, str], Known] = field(default_factory=dict)  # A group's, by avatar file and name.
    missing: Sequence[str] = ()  # Members whose cards are not here.

    def card_of(self, message: LoggedMessage) -> Known | None:
        if message.is_user or message.is_narrator:
            return None
        if self.group is None:
            return next(iter(self.members), None)
        return self.speakers.get((message.avatar, message.name))


class Roster:
    def __init__(self, documents: Iterable[Known]) -> None:
        """Of two with one name, the later one is meant."""
        self._documents = [*documents]
        self._by_name = {fold(each.name): each for each in self._documents}
        self._by_file = {PurePosixPath(each.file).stem: each for each in self._documents if each.file}

    def preferring(self, documents: Iterable[Known]) -> "Roster":
        return Roster([*self._documents, *more]) if (more := [*documents]) else self

    def find(self, file: str, name: str = "") -> Known | None:
        stem = PICTURE.sub("", file)
        return self._by_file.get(stem) or self._by_name.get(fold(name)) or self._by_name.get(fold(stem))

    def cast(self, log: ChatLog, lead: Known | None = None, group: Json | None = None) -> Cast:
        """A group file's members; or those who speak, if they are several; or the one character."""
        voices = dict.fromkeys((m.avatar, m.name) for m in log.messages if not (m.is_user or m.is_narrator))
        listed = {file: self.find(file) for file in texts((group or {}).get("members"))}
        seated = [card for card in (lead, *listed.values()) if card]
        speakers = {voice: card for voice in voices if (card := self._speaker(*voice, seated))}
        if group is not None:
            listed = {file: card or _voiced(file, speakers) for file, card in listed.items()}
            settings = {key: value for key, value in group.items() if key not in NOT_SETTINGS}
            missing = [file for file, card in listed.items() if not card]
            return Cast(
                _distinct(lead, *listed.values(), *(() if seated else speakers.values())), settings, speakers, missing
            )
        # One character's chat can hold a guest's line, but there the character's own lines name no avatar.
        if len(voices) > 1 and (all(avatar for avatar, name in voices if name != SYSTEM) or not (lead or log.name)):
            members, files = _distinct(lead, *speakers.values()), {avatar for avatar, _ in voices if avatar}
            if len(members) > 1 or len(files) > 1:
                missing = [name for avatar, name in voices if avatar and (avatar, name) not in speakers]
                return Cast(
                    members, {"members": [card.file or f"{card.name}.png" for card in members]}, speakers, missing
                )
        return Cast(_distinct(lead, self.find("", log.name or ""), *speakers.values())[:1])

    def _speaker(self, avatar: str, name: str, seated: Sequence[Known]) -> Known | None:
        namesake = next((card for card in seated if fold(card.name) == fold(name)), None)
        return self._by_file.get(PICTURE.sub("", avatar)) or namesake or self.find(avatar, name)


async def load_roster(db: Database, spaces: Sequence[str], kind: Kind) -> Roster:
    """Every document of a kind in those spaces. An earlier space's wins."""
    query = select(Document.space, Document.id, Document.name, Document.source["file"].as_string())
    async with db.read() as session:
        rows = (await session.execute(query.where(Document.space.in_(spaces), Document.kind == kind))).all()
    ordered = sorted(rows, key=lambda row: (-spaces.index(row.space), row.id))
    return await asyncio.to_thread(Roster, (Known(number, name, file or "") for _, number, name, file in ordered))


def known(document: Document) -> Known:
    return Known(document.id, document.name, document.source.get("file", ""))


def _voiced(file: str, speakers: dict[tuple[str, str], Known]) -> Known | None:
    return next((card for (avatar, _), card in speakers.items() if avatar == file), None)


def _distinct(*cards: Known | None) -> list[Known]:
    return [*{card.id: card for card in cards if card}.values()]
