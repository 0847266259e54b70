"""Giving a chat file its place in a space: its cast, its lorebook and its player's persona."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from innkeep.core.chats.importing import PackedChat, importing
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Cast, Known, Roster, load_roster
from innkeep.core.formats.loose import at, mapping, text, texts
from innkeep.core.formats.reading import stem_of
from innkeep.core.library.documents import MAX_NAME, fold
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Binding, Chat, Document, Json, Kind, Player
from innkeep.core.text.notices import Notice

DATED = re.compile(r"(.* - )?\d{4}-\d\d?-\d\d? ?@[\dhms ]+(imported)?|\d+")  # A name that nobody chose.


@dataclass(frozen=True)
class Group:
    id: int
    name: str
    body: Json


@dataclass
class Shelf:
    """All that a space's chat files can refer to."""

    rosters: dict[Kind, Roster]
    groups: dict[str, Group] = field(default_factory=dict)  # By the stems of their chats' files.

    def add_group(self, group: Group) -> None:
        self.groups |= dict.fromkeys(texts(group.body.get("chats")) + texts([group.body.get("chat_id")]), group)

    def preferring(self, documents: Sequence[tuple[Kind, Known]], groups: Sequence[Group]) -> "Shelf":
        rosters = {
            kind: roster.preferring(each for its_kind, each in documents if its_kind is kind)
            for kind, roster in self.rosters.items()
        }
        shelf = Shelf(rosters, dict(self.groups))
        for group in groups:
            shelf.add_group(group)
        return shelf


@dataclass(frozen=True)
class Arrival:
    """A chat file, and who is in it."""

    packed: PackedChat
    file: str
    folder: str  # Under `chats`, which names the card.
    cast: Cast
    group: Group | None

    @property
    def title(self) -> str:
        names = [self.group.name] if self.group else [card.name for card in self.cast.members]
        name, stem = ", ".join(names) or self.packed.outline.name or self.folder, stem_of(self.file)
        if not name or (fold(name) in fold(stem) and not DATED.fullmatch(stem)):
            return stem[:MAX_NAME]
        return (name if DATED.fullmatch(stem) else f"{name} - {stem}")[:MAX_NAME]

    @property
    def remarks(self) -> list[Notice]:
        remarks, missing = self.packed.outline.repairs, self.cast.missing
        return remarks + ([Notice.of("chat-file-missing-members", names=", ".join(missing))] if missing else [])


async def load_shelf(db: Database, spaces: Sequence[str], own_space: str) -> Shelf:
    places = {Kind.CARD: spaces, Kind.LOREBOOK: spaces, Kind.PERSONA: [own_space]}
    shelf = Shelf({kind: await load_roster(db, where, kind) for kind, where in places.items()})
    groups = select(Document.id, Document.name, Document.body).filter_by(space=spaces[0], kind=Kind.GROUP)
    async with db.read() as session:
        for row in await session.execute(groups.order_by(Document.id)):
            shelf.add_group(Group(*row))
    return shelf


def arrive(shelf: Shelf, packed: PackedChat, file: str, folder: str = "", lead: Known | None = None) -> Arrival:
    cards = shelf.rosters[Kind.CARD]
    group = None if folder else shelf.groups.get(file.removesuffix(".jsonl"))
    lead = lead or (cards.find(f"{folder}.png") if folder else None)
    cast = cards.cast(packed.outline, lead, group.body if group else None)
    return Arrival(packed, file, folder, cast, group)


async def settle(db: Database, shelf: Shelf, space: str, author: Author, arrival: Arrival, digest: str = "") -> Chat:
    """Store the chat, in no room."""
    log, group = arrival.packed.outline, arrival.group
    source: Json = {"file": arrival.file, "folder": arrival.folder} | ({"group": group.id} if group else {})
    chat = Chat(space=space, title=arrival.title, digest=digest or None, source=source, settings={})
    if group and log.header is None and (old := _metadata_in_group(group, arrival.file.removesuffix(".jsonl"))):
        chat.settings, chat.source = {"metadata": old}, source | {"metadata": old}
    metadata = log.metadata or chat.settings.get("metadata", {})
    book = shelf.rosters[Kind.LOREBOOK].find(text(metadata.get("world_info")))
    said_as = next((message.name for message in reversed(log.messages) if message.is_user), log.user_name)
    persona = shelf.rosters[Kind.PERSONA].find(text(metadata.get("persona")), said_as or "")
    async with importing(db, chat, arrival.packed, arrival.cast, author) as session:
        if book:
            session.add(Binding(space=space, chat_id=chat.id, document_id=book.id))
        if persona:
            session.add(
                Player(
                    chat_id=chat.id,
                    person=author.person,
                    display_name=said_as or author.display_name,
                    persona_id=persona.id,
                )
            )
    return chat


def _metadata_in_group(group: Group, stem: str) -> Json:
    """Before group chats had headers, the group's file held their metadata."""
    current = text(group.body.get("chat_id")) == stem
    return mapping(group.body.get("chat_metadata") if current else at(group.body, "past_metadata", stem))
