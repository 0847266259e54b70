"""Importing many files at once: documents first, then the settings and the chats that refer to them."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain

from sqlalchemy import exists, select
from sqlalchemy.exc import DataError

from innkeep.core.chats.importing import PackedChat, recast
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Known
from innkeep.core.formats.contents import Contents, Found
from innkeep.core.formats.pictures import Picture
from innkeep.core.formats.tavern_settings import TavernSettings
from innkeep.core.library.documents import PRESET_KINDS, READ_ONLY, SHARED, Library
from innkeep.core.store.courtesy import courteous
from innkeep.core.store.database import Database
from innkeep.core.store.tables import CastMember, Chat, Kind
from innkeep.core.text.notices import Notice
from innkeep.core.transfer import layout
from innkeep.core.transfer.chats import Group, Shelf, arrive, load_shelf, settle
from innkeep.core.transfer.documents import SLICE_DOCUMENTS, Kept, store
from innkeep.core.transfer.layout import Part
from innkeep.core.transfer.parsing import Parsed, Workers, read_item
from innkeep.core.transfer.receipt import CHAT, MEMORY, MESSAGE, SETTINGS, Receipt
from innkeep.core.transfer.settings import take_settings
from innkeep.core.transfer.sources import Item, Survey, trouble
from innkeep.errors import UserError

SHAREABLE = (Kind.CARD, Kind.LOREBOOK, Kind.WORKFLOW, Kind.SCHEMA, *PRESET_KINDS)
SLICE_ENTRIES, SLICE_BYTES = 250, 2 << 20
FILE_FAULTS = (UserError, ValueError, OverflowError, DataError)  # Unlike a full disk, these concern one file.


@dataclass
class KnownChat:
    id: int
    folder: str
    has_cast: bool


KnownChats = defaultdict[str, list[KnownChat]]  # By digest.
Remember = Callable[[int, bytes], Awaitable[None]]  # Gives a chat the memory in a file.


class Import:
    def __init__(self, db: Database, owner: Author, receipt: Receipt, *, shared: bool = False) -> None:
        """All goes to the space named after `owner`, or with `shared` the cards, books and presets to everyone."""
        self._db, self._owner, self._space = courteous(db), owner, owner.person
        self._library, self._receipt, self._shared = Library(self._db), receipt, shared
        self._waiting: list[tuple[Item, Found]] = []
        self._arrived: defaultdict[str, list[tuple[Kind, Known]]] = defaultdict(list)  # By data folder.
        self._groups: defaultdict[str, list[Group]] = defaultdict(list)
        self._everything: Shelf | None = None
        self._fresh: set[int] = set()
        self._new_chats: dict[str, int | None] = {}  # By the file's label. None if the chat was here already.

    async def run(self, survey: Survey, advance: Callable[[], None], remember: Remember) -> None:
        self._receipt.failures += survey.failures
        self._receipt.left_out |= survey.left_out
        chats = [item for item in survey.items if item.path.suffix.lower() == ".jsonl"]
        others = [
            item for item in survey.items if item.path.suffix.lower() != ".jsonl" and item.part is not Part.MEMORY
        ]
        with closing(Workers()) as workers:
            later = await self._documents(workers.parse(others), advance)
            await self._chats(workers.parse(sorted(chain(chats, later), key=lambda item: item.root)), advance)
        # Where a chat has Luker's old file and its new log, the log sorts later, and wins.
        memories = sorted((item for item in survey.items if item.part is Part.MEMORY), key=lambda item: item.label)
        for chat_file, item in {layout.MEMORY.sub(".jsonl", item.label): item for item in memories}.items():
            await self._memory(item, chat_file, remember)
            advance()

    async def _memory(self, item: Item, chat_file: str, remember: Remember) -> None:
        """A chat that was here already keeps the memory that it has."""
        try:
            if chat_file not in self._new_chats:
                raise UserError("moving-memory-alone")
            if chat_id := self._new_chats[chat_file]:
                await remember(chat_id, await asyncio.to_thread(read_item, item))
                self._receipt.added[MEMORY] += 1
        except (*FILE_FAULTS, OSError) as error:
            self._receipt.failures.append((item.label, trouble(error)))

    async def _documents(self, files: AsyncIterator[tuple[Item, Parsed]], advance: Callable[[], None]) -> list[Item]:
        """Returns the files that turn out to be chats, which have to wait."""
        settings: list[tuple[Item, TavernSettings]] = []
        avatars: dict[tuple[str, str], Picture] = {}
        chats = []
        async for item, parsed in files:
            match parsed:
                case PackedChat():
                    chats.append(item)
                    continue
                case TavernSettings():
                    settings.append((item, parsed))
                case Picture():
                    avatars[item.root, item.path.name] = parsed
                case Contents(documents=found) if found and found[0].kind is Kind.PERSONA and item.part is Part.FILE:
                    settings.append((item, TavernSettings(found, _default(found))))
                case _:
                    await self._take(item, parsed)
            advance()
        await self._flush()
        for item, each in settings:
            await self._settings(item, each, avatars)
        return chats

    async def _take(self, item: Item, parsed: Parsed) -> None:
        if isinstance(parsed, Notice):
            self._receipt.failures.append((item.label, parsed))
        elif isinstance(parsed, Contents):
            self._receipt.repairs += [(item.label, each) for each in parsed.repairs]
            self._receipt.unused += [(item.label, each) for each in parsed.unused]
            for found in parsed.documents:
                await self._queue(item, found)

    async def _queue(self, item: Item, found: Found) -> None:
        if item.path.parent.name in layout.PRESET_FOLDERS:  # Text presets of three backends look much alike.
            found = replace(found, source=found.source | {"folder": item.path.parent.name})
        self._waiting.append((item, found))
        entries = sum(each.counts.get("entries", 0) for _, each in self._waiting)
        size = sum(len(each.image or b"") + len(each.assets or b"") for _, each in self._waiting)
        if len(self._waiting) >= SLICE_DOCUMENTS or entries >= SLICE_ENTRIES or size >= SLICE_BYTES:
            await self._flush()

    async def _flush(self) -> None:
        by_space = defaultdict(list)
        for item, found in self._waiting:
            by_space[SHARED if self._shared and found.kind in SHAREABLE else self._space].append((item, found))
        self._waiting = []
        for space, some in by_space.items():
            await self._store(space, some)

    async def _store(self, space: str, some: Sequence[tuple[Item, Found]]) -> None:
        try:
            stored = await store(self._library, space, [found for _, found in some])
        except FILE_FAULTS as error:
            if len(some) == 1:
                self._receipt.failures.append((some[0][0].label, trouble(error)))
            for one in some if len(some) > 1 else ():
                await self._store(space, [one])
            return
        for (item, _), kept in zip(some, stored, strict=True):
            self._note(item, kept)

    def _note(self, item: Item, kept: Kept) -> None:
        document = kept.document
        (self._receipt.added if kept.added else self._receipt.known)[document.kind] += 1
        self._fresh |= {document.id} if kept.added else set()
        # Two files with the same content are one document, which this folder knows under both names.
        self._arrived[item.root].append((document.kind, Known(document.id, document.name, kept.found.source["file"])))
        if document.kind is Kind.GROUP:
            self._groups[item.root].append(Group(document.id, document.name, kept.found.body))

    async def _shelf(self, root: str) -> Shelf:
        """Where names repeat, a data folder means its own files."""
        if self._everything is None:
            self._everything = await load_shelf(self._db, [self._space, *READ_ONLY], self._space)
        return self._everything.preferring(self._arrived[root], self._groups[root])

    async def _settings(self, item: Item, settings: TavernSettings, avatars: dict[tuple[str, str], Picture]) -> None:
        for found in settings.documents:
            picture = avatars.get((item.root, found.source.get("file", "")))
            found = replace(found, source={"file": item.path.name} | found.source)
            await self._queue(item, replace(found, image=picture.image, avatar=picture.avatar) if picture else found)
        await self._flush()
        self._everything = None
        rosters = (await self._shelf(item.root)).rosters
        async with self._db.write() as session:
            new, remarks = await take_settings(session, self._space, settings, rosters, self._fresh)
        self._receipt.unused += [(item.label, each) for each in (*remarks, *settings.unused)]
        if item.part is Part.SETTINGS:
            (self._receipt.added if new else self._receipt.known)[SETTINGS] += 1

    async def _chats(self, files: AsyncIterator[tuple[Item, Parsed]], advance: Callable[[], None]) -> None:
        known = await _known_chats(self._db, self._space)
        shelves: dict[str, Shelf] = {}
        async for item, parsed in files:
            if isinstance(parsed, PackedChat):
                if item.root not in shelves:
                    shelves = {item.root: await self._shelf(item.root)}
                try:
                    await self._chat(item, parsed, shelves[item.root], known)
                except FILE_FAULTS as error:
                    self._receipt.failures.append((item.label, trouble(error)))
            else:
                await self._take(item, parsed)
            advance()
        await self._flush()

    async def _chat(self, item: Item, packed: PackedChat, shelf: Shelf, known: KnownChats) -> None:
        folder = item.path.parent.name if item.path.parent.parent.name == layout.CHATS else ""
        arrival = arrive(shelf, packed, item.path.name, folder)
        digest = hashlib.sha256(f"{packed.digest} {item.path.stem}".encode()).hexdigest()
        # Two cards may each have a chat with the same name and words. One that came alone may be either's.
        twin = next((each for each in known[digest] if not (folder and each.folder) or each.folder == folder), None)
        tally = self._receipt.known if twin else self._receipt.added
        self._new_chats.setdefault(item.label, None)
        if not twin:
            chat = await settle(self._db, shelf, self._space, self._owner, arrival, digest)
            self._new_chats[item.label] = chat.id
            known[digest].append(twin := KnownChat(chat.id, folder, bool(arrival.cast.members)))
            self._receipt.repairs += [(item.label, each) for each in arrival.remarks]
        elif arrival.cast.members and not twin.has_cast:
            await recast(self._db, twin.id, arrival.cast)
            twin.has_cast = True
        tally.update({CHAT: 1, MESSAGE: packed.length})
        if not twin.has_cast:
            self._receipt.unused.append((item.label, Notice.of("moving-no-card")))


async def _known_chats(db: Database, space: str) -> KnownChats:
    seated = exists().where(CastMember.chat_id == Chat.id)
    query = select(Chat.digest, Chat.id, Chat.source["folder"].as_string(), seated).filter_by(space=space)
    known: KnownChats = defaultdict(list)
    async with db.read() as session:
        for digest, chat_id, folder, has_cast in await session.execute(query):
            known[digest or ""].append(KnownChat(chat_id, folder or "", has_cast))
    return known


def _default(personas: Sequence[Found]) -> str:
    return next((found.source["file"] for found in personas if found.source.get("default")), "")
