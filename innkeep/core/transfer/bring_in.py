"""Importing many files at once: documents first, then the settings and the chats that refer to them."""

import hashlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain

from sqlalchemy import exists, select
from sqlalchemy.exc import DataError

from innkeep.core.chats.importing import recast
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Known
from innkeep.core.formats.contents import Contents, Found, Remark, remark
from innkeep.core.formats.pictures import Picture
from innkeep.core.formats.tavern_settings import TavernSettings
from innkeep.core.library.documents import PRESET_KINDS, READ_ONLY, SHARED, Library
from innkeep.core.store.courtesy import Courteous
from innkeep.core.store.database import Database
from innkeep.core.store.tables import CastMember, Chat, Kind
from innkeep.core.transfer import layout
from innkeep.core.transfer.chats import Group, Shelf, arrive, load_shelf, settle
from innkeep.core.transfer.documents import Kept, store
from innkeep.core.transfer.layout import Part
from innkeep.core.transfer.parsing import Parsed, ParsedChat, Workers
from innkeep.core.transfer.receipt import CHAT, MESSAGE, SETTINGS, Receipt
from innkeep.core.transfer.settings import take_settings
from innkeep.core.transfer.sources import Item, Survey, trouble
from innkeep.errors import UserError

SHAREABLE = (Kind.CARD, Kind.LOREBOOK, *PRESET_KINDS)
SLICE_DOCUMENTS, SLICE_ENTRIES, SLICE_BYTES = 16, 1000, 8 << 20
FILE_FAULTS = (UserError, ValueError, OverflowError, DataError)  # Unlike a full disk, these concern one file.


class Import:
    def __init__(self, db: Database, owner: Author, receipt: Receipt, *, shared: bool = False) -> None:
        """All goes to the space named after `owner`, or with `shared` the cards, books and presets to everyone."""
        self._db, self._owner, self._space = Courteous(db), owner, owner.person
        self._library, self._receipt, self._shared = Library(self._db), receipt, shared
        self._waiting: list[tuple[Item, Found]] = []
        self._arrived: defaultdict[str, list[tuple[Kind, Known]]] = defaultdict(list)  # By data folder.
        self._groups: defaultdict[str, list[Group]] = defaultdict(list)
        self._everything: Shelf | None = None
        self._fresh: set[int] = set()

    async def run(self, survey: Survey, advance: Callable[[], None]) -> None:
        self._receipt.failures += survey.failures
        self._receipt.left_out |= survey.left_out
        chats = [item for item in survey.items if item.path.suffix.lower() == ".jsonl"]
        others = [item for item in survey.items if item.path.suffix.lower() != ".jsonl"]
        with closing(Workers()) as workers:
            later = await self._documents(workers.parse(others), advance)
            await self._chats(workers.parse(sorted(chain(chats, later), key=lambda item: item.root)), advance)

    async def _documents(self, files: AsyncIterator[tuple[Item, Parsed]], advance: Callable[[], None]) -> list[Item]:
        """Returns the files that turn out to be chats, which have to wait."""
        settings: list[tuple[Item, TavernSettings]] = []
        avatars: dict[tuple[str, str], Picture] = {}
        chats = []
        async for item, parsed in files:
            match parsed:
                case ParsedChat():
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
        if isinstance(parsed, Remark):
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
            stored = await store(self._db, self._library, space, [found for _, found in some])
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
        self._receipt.unused += [(item.label, each) for each in remarks]
        if item.part is Part.SETTINGS:
            (self._receipt.added if new else self._receipt.known)[SETTINGS] += 1

    async def _chats(self, files: AsyncIterator[tuple[Item, Parsed]], advance: Callable[[], None]) -> None:
        seated = exists().where(CastMember.chat_id == Chat.id)
        query = select(Chat.digest, Chat.id, seated).where(Chat.space == self._space, Chat.digest.is_not(None))
        async with self._db.read() as session:
            rows = (await session.execute(query)).all()
        known = {digest: None if has_cast else chat_id for digest, chat_id, has_cast in rows}
        shelves: dict[str, Shelf] = {}
        async for item, parsed in files:
            if isinstance(parsed, ParsedChat):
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

    async def _chat(self, item: Item, parsed: ParsedChat, shelf: Shelf, known: dict[str | None, int | None]) -> None:
        """`known` has the digests of the space's chats, and the ids of those that lack a cast."""
        folder = item.path.parent.name if item.path.parent.parent.name == layout.CHATS else ""
        arrival = await arrive(shelf, parsed.log, item.path.name, folder)
        digest = hashlib.sha256(f"{parsed.digest} {item.path.stem} {folder}".encode()).hexdigest()
        tally = self._receipt.known if digest in known else self._receipt.added
        if digest not in known:
            await settle(self._db, shelf, self._space, self._owner, arrival, digest)
            self._receipt.repairs += [(item.label, each) for each in arrival.remarks]
        elif (chat_id := known[digest]) and arrival.cast.members:
            await recast(self._db, chat_id, arrival.cast)
        if not arrival.cast.members and known.get(digest, True):
            self._receipt.unused.append((item.label, remark("moving-no-card")))
        known[digest] = None
        tally.update({CHAT: 1, MESSAGE: len(parsed.log.messages)})


def _default(personas: Sequence[Found]) -> str:
    return next((found.source["file"] for found in personas if found.source.get("default")), "")
