"""Writing a space as a SillyTavern data folder."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from sqlalchemy import func, select, union

from innkeep.core.chats.casting import MUTED, muted_cards
from innkeep.core.chats.casts import cast_of
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.export import logged
from innkeep.core.chats.roster import Roster, known
from innkeep.core.formats.chatlog import write_chat
from innkeep.core.formats.contents import Stored
from innkeep.core.formats.decoding import write_json
from innkeep.core.formats.loose import objects, text, texts
from innkeep.core.formats.persona_files import personas_backup
from innkeep.core.formats.pictures import blank_portrait
from innkeep.core.formats.preset_files import is_chat_preset
from innkeep.core.formats.tavern_settings import write_settings
from innkeep.core.formats.writing import write_file
from innkeep.core.library.documents import BUILT_IN, READ_ONLY, SHARED, Library, fold
from innkeep.core.store.database import Database
from innkeep.core.store.spaces import UNFINISHED
from innkeep.core.store.tables import Binding, CastMember, Chat, DefaultPersona, Document, Json, Kind, Whisper
from innkeep.core.transfer import layout
from innkeep.core.transfer.documents import WANTED_BOOK, stored
from innkeep.core.transfer.layout import chat_stem, safe_stem, stem_in_tavern
from innkeep.core.transfer.receipt import CHAT, MEMORY, MESSAGE, Receipt
from innkeep.core.transfer.settings import plain_settings
from innkeep.core.transfer.sources import trouble
from innkeep.errors import UserError

FileOf = Callable[[int], Awaitable[bytes | None]]  # What a feature keeps for a chat, if anything.


class Folder:
    """Gives out names that differ on every file system, and never writes over a file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._taken: set[tuple[str, str]] = set()

    def create(self) -> None:
        try:
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(self._path.iterdir()):
                raise FileExistsError
        except FileExistsError:
            raise UserError("moving-not-empty", path=str(self._path)) from None
        except OSError as error:
            raise _not_written(self._path, error) from None

    def claim(self, folder: str, stem: str) -> str:
        stems = itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))
        free = next(each for each in stems if (folder, fold(each)) not in self._taken)
        self._taken.add((folder, fold(free)))
        return free

    async def write(self, name: str, make: Callable[[], bytes]) -> None:
        await asyncio.to_thread(self._write, self._path / name, make)

    @staticmethod
    def _write(path: Path, make: Callable[[], bytes]) -> None:
        data = make()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)
        except OSError as error:
            raise _not_written(path, error) from None


def _not_written(path: Path, error: OSError) -> UserError:
    return UserError("moving-not-written", path=str(path), reason=error.strerror or "")


async def spaces_in_use(db: Database) -> list[str]:
    async with db.read() as session:
        spaces: Iterable[str] = await session.scalars(union(select(Document.space), select(Chat.space)))
    return sorted(each for each in spaces if each not in (BUILT_IN, UNFINISHED) and not each.startswith("card:"))


class Export:
    def __init__(self, db: Database, space: str, path: Path, receipt: Receipt) -> None:
        self._db, self._library, self._space = db, Library(db), space
        self._folder, self._receipt = Folder(path), receipt
        self._documents: dict[int, Document] = {}
        self._chats: Sequence[Chat] = ()
        self._bindings: Sequence[Binding] = ()
        self._cards = Roster(())
        self._stems: dict[int, str] = {}
        self._group_chats: defaultdict[int, list[str]] = defaultdict(list)

    async def prepare(self) -> int:
        """List what there is, with the shared and built-in documents that it uses. Returns the number of steps."""
        seated = select(CastMember.card_id).join(Chat).where(Chat.space == self._space)
        ours = (Binding.space == self._space) | ((Binding.space == SHARED) & Binding.holder_id.in_(seated))
        used = seated.union(select(Binding.document_id).where(ours), select(Binding.holder_id).where(ours))
        wanted = (Document.space == self._space) | (Document.space.in_(READ_ONLY) & Document.id.in_(used))
        async with self._db.read() as session:
            documents = await session.scalars(select(Document).where(wanted).order_by(Document.id))
            self._documents = {document.id: document for document in documents}
            self._chats = (await session.scalars(select(Chat).filter_by(space=self._space).order_by(Chat.id))).all()
            self._bindings = (await session.scalars(select(Binding).where(ours).order_by(Binding.id))).all()
            whispers = select(func.count(Whisper.id)).join(Chat).where(Chat.space == self._space)
            self._receipt.whispers = await session.scalar(whispers) or 0
        for document in reversed(self._documents.values()):  # The latest import of a file has its name.
            stem = stem_in_tavern(document)  # Presets have several folders, and their bodies tell which.
            self._stems[document.id] = stem if document.kind is Kind.PRESET else self._folder.claim(document.kind, stem)
        self._cards = Roster(map(known, self._of(Kind.CARD)))
        return len(self._documents) + len(self._chats)

    async def run(self, advance: Callable[[], None], memory: FileOf, notes: FileOf) -> None:
        await asyncio.to_thread(self._folder.create)
        for chat in self._chats:
            await self._chat(chat.id, await memory(chat.id))
            if book := await notes(chat.id):
                await self._search_notes(chat, book)
            advance()
        for document in self._documents.values():
            if document.kind in layout.FOLDERS:
                await self._document(await stored(self._library, document, self._space), document.id)
            self._receipt.added[document.kind] += 1
            advance()
        await self._settings()

    def _of(self, kind: Kind) -> list[Document]:
        return [document for document in self._documents.values() if document.kind is kind]

    def _name(self, document: Document) -> str:
        stem = self._stems.get(document.id) or stem_in_tavern(document)
        return f"{stem}.png" if document.kind is Kind.CARD else stem

    async def _document(self, document: Stored, number: int) -> None:
        folder, stem = layout.FOLDERS[document.kind], self._stems[number]
        if document.kind is Kind.PRESET:
            folder = document.source.get("folder") or (layout.CHAT_PRESETS if is_chat_preset(document.body) else folder)
            stem = self._folder.claim(folder, stem)
        elif document.kind is Kind.GROUP:
            document = replace(document, body=self._group(document.body, stem, self._group_chats[number]))
        try:
            written = await asyncio.to_thread(write_file, document)
        except UserError as error:
            self._receipt.failures.append((document.name, trouble(error)))
        else:
            await self._folder.write(f"{folder}/{stem}{written.suffix}", lambda: written.data)

    def _group(self, body: Json, stem: str, chats: Sequence[str]) -> Json:
        """The group's file, naming its chats and cards as they are named here."""
        changes: Json = {"id": stem, "chats": [*dict.fromkeys([*texts(body.get("chats")), *chats])]}
        changes |= {key: [*map(self._member, texts(body.get(key)))] for key in ("members", "disabled_members")}
        return body | {key: value for key, value in changes.items() if texts(value) != texts(body.get(key))}

    def _member(self, file: str) -> str:
        return self._name(self._documents[card.id]) if (card := self._cards.find(file)) else file

    async def _chat(self, chat_id: int, memory: bytes | None) -> None:
        async with Chats(self._db).reading(chat_id) as tree:
            chat, cast, log = tree.chat, await cast_of(tree.session, chat_id), await logged(tree, self._name)
        if "group" in chat.settings or len(cast) > 1:
            folder = layout.GROUP_CHATS
        else:
            owner = self._name(cast[0]).removesuffix(".png") if cast else chat.source.get("folder") or log.name
            folder = f"{layout.CHATS}/{safe_stem(owner or chat.title)}"
        stem = self._folder.claim(fold(folder), chat_stem(chat))
        await self._folder.write(f"{folder}/{stem}.jsonl", lambda: write_chat(log))
        self._receipt.added.update({CHAT: 1, MESSAGE: len(log.messages)})
        if memory:
            await self._folder.write(f"{folder}/{stem}.luker-state.memory_graph.json", lambda: memory)
            self._receipt.added[MEMORY] += 1
        if folder != layout.GROUP_CHATS:
            return
        if chat.source.get("group") in self._documents:
            self._group_chats[chat.source["group"]].append(stem)
        else:
            await self._new_group(chat, cast, stem)

    async def _search_notes(self, chat: Chat, book: bytes) -> None:
        stem = self._folder.claim(Kind.LOREBOOK, safe_stem(f"Search notes - {chat_stem(chat)}"))
        await self._folder.write(f"{layout.FOLDERS[Kind.LOREBOOK]}/{stem}.json", lambda: book)
        self._receipt.added[Kind.LOREBOOK] += 1

    async def _new_group(self, chat: Chat, cast: Sequence[Document], file: str) -> None:
        """SillyTavern finds a group chat only through a group."""
        stem = self._folder.claim(Kind.GROUP, str(int(chat.created_at * 1000)))
        async with Chats(self._db).reading(chat.id) as tree:
            muted = [*map(self._name, await muted_cards(tree))]
        body = dict(chat.settings.get("group", {}))
        body |= {"name": chat.title, "members": [*map(self._name, cast)], "chat_id": file}
        body = self._group(body, stem, [file]) | {"members": body["members"], MUTED: muted}
        await self._folder.write(f"{layout.FOLDERS[Kind.GROUP]}/{stem}.json", lambda: write_json(body))
        self._receipt.added[Kind.GROUP] += 1

    def _bound(self, kind: Kind) -> list[tuple[Document | None, Document]]:
        """What is bound to the whole space, or to a card."""
        pairs = [(each.holder_id, self._documents.get(each.document_id)) for each in self._bindings if not each.chat_id]
        cards: dict[int | None, Document | None] = {None: None, **{card.id: card for card in self._of(Kind.CARD)}}
        return [(cards[holder], each) for holder, each in pairs if each and each.kind is kind and holder in cards]

    async def _settings(self) -> None:
        async with self._db.read() as session:
            settings = await plain_settings(session, self._space)
            default = await session.get(DefaultPersona, (self._space, self._space))
        for card, book in self._bound(Kind.LOREBOOK):
            if not card:
                settings.global_books.append(self._name(book))
            elif card.source.get(WANTED_BOOK) != fold(self._name(book)):  # Or the card itself names it.
                settings.card_books.setdefault(self._stems[card.id], []).append(self._name(book))
        personas, files = await self._personas()
        settings = replace(settings, worn=files.get(default.persona_id, "") if default else "")
        running = {script.id for card, script in self._bound(Kind.REGEX) if not card}
        scripts = [
            await self._library.whole(script) | ({} if script.id in running else {"disabled": True})
            for script in self._of(Kind.REGEX)
        ]
        await self._folder.write(layout.SETTINGS, lambda: write_json(write_settings(settings, personas, scripts)))

    async def _personas(self) -> tuple[Json, dict[int, str]]:
        """Write their pictures. Returns their table, and their file names by id."""
        personas, files = [], {}
        for document in self._of(Kind.PERSONA):
            persona = await stored(self._library, document)
            given = PurePosixPath(safe_stem(text(persona.source.get("file")) or f"{persona.name}.png"))
            file = files[document.id] = self._folder.claim(layout.AVATARS, given.stem) + given.suffix
            # SillyTavern lists personas by their pictures, so each needs one.
            await self._folder.write(f"{layout.AVATARS}/{file}", partial(bytes, persona.image or blank_portrait()))
            body = persona.body | self._connections(document, persona.body) | self._own_book(document, persona.body)
            personas.append(
                replace(persona, body=body, source={"file": file, "default": persona.source.get("default")})
            )
        return personas_backup(personas), files

    def _own_book(self, persona: Document, body: Json) -> Json:
        """The field with the book that is bound to it, if that is another by now."""
        held = [self._documents.get(each.document_id) for each in self._bindings if each.holder_id == persona.id]
        names = [self._name(book) for book in held if book and book.kind is Kind.LOREBOOK]
        return {"lorebook": names[0]} if names and body.get("lorebook") not in names else {}

    def _connections(self, persona: Document, body: Json) -> Json:
        """The field with the cards that it has been bound to since it came, if there are any."""
        listed = objects(body.get("connections"))
        cards = [self._name(card) for card, each in self._bound(Kind.PERSONA) if card and each is persona]
        more = [{"type": "character", "id": card} for card in cards if all(each.get("id") != card for each in listed)]
        return {"connections": listed + more} if more else {}
