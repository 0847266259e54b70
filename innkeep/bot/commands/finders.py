"""Options that name a document, a chat or a message. Each takes a name, or the "#id" of a button or suggestion."""

import re
from datetime import UTC, datetime
from typing import Annotated

from innkeep.adapters.commands import Choice
from innkeep.adapters.markup import parse, plain
from innkeep.bot.commands.call import Viewer
from innkeep.bot.commands.registry import Finder
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt
from innkeep.core.library.documents import BUILT_IN, PRESET_KINDS, SHARED, Kinds, fold
from innkeep.core.store.tables import Chat, Document, Kind, Message
from innkeep.errors import UserError

SUGGESTIONS = 25
SEARCHED_MESSAGES = 200


def _id(text: str) -> int | None:
    return int(match[1]) if (match := re.fullmatch(r"#(\d{1,18})", text, re.ASCII)) else None


def chat_label(chat: Chat) -> str:
    return f"#{chat.id} {chat.title} · {datetime.fromtimestamp(chat.played_at, UTC).astimezone():%Y-%m-%d %H:%M}"


def document_label(viewer: Viewer, document: Document) -> str:
    """Its name, and what tells it from others of that name: its kind among presets, and whose it is."""
    marks = [kind_word(document.kind)] if document.kind in PRESET_KINDS[1:] else []
    if document.space == SHARED:
        marks.append(words("library-mark-shared"))
    elif document.kind is not Kind.PERSONA and document.space not in (viewer.standing.space, BUILT_IN):
        marks.append(words("library-mark-yours"))
    return f"{document.name} ({', '.join(marks)})" if marks else document.name


def kind_word(kind: Kind) -> str:
    return words("library-kind", kind=kind)


class Documents(Finder):
    def __init__(self, kind: Kinds, unknown: str) -> None:
        self._kind, self._unknown = kind, unknown

    async def find(self, viewer: Viewer, text: str) -> Document | None:
        library, spaces = viewer.inn.library, viewer.spaces(self._kind)
        by_id = await library.get(spaces, self._kind, number) if (number := _id(text)) else None
        return by_id or await library.named(spaces, self._kind, text)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        spaces = await viewer.listed_spaces(self._kind)
        found = await viewer.inn.library.search(spaces, self._kind, typed, SUGGESTIONS)
        return [Choice(document_label(viewer, document), f"#{document.id}", document.name) for document in found]

    def missing(self, text: str) -> UserError:
        return UserError(self._unknown, name=text)


class Chats(Finder):
    async def find(self, viewer: Viewer, text: str) -> Chat | None:
        """By number, or the latest of that title."""
        chats, space = viewer.inn.chats, viewer.standing.space
        if (number := _id("#" + text.removeprefix("#"))) and (chat := await chats.get(space, number)):
            return chat
        return next((chat for chat in await chats.search(space, text, 100) if fold(chat.title) == fold(text)), None)

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        found = await viewer.inn.chats.search(viewer.standing.space, typed, SUGGESTIONS)
        return [Choice(chat_label(chat), f"#{chat.id}") for chat in found]

    def missing(self, text: str) -> UserError:
        return UserError("chat-unknown", name=text)


class Messages(Finder):
    """A message of the current chat, by its position: #1 is the first."""

    async def find(self, viewer: Viewer, text: str) -> Message | None:
        if (position := _id(text)) is None or not (chat := await viewer.current_chat()):
            return None
        async with viewer.inn.chats.reading(chat.id) as tree:
            if message := await tree.session.scalar(tree.story().where(Message.depth == position - 1)):
                return message
        raise self.missing(text)  # Or "/edit #99 text" would take it all for the text of the latest reply.

    async def meant(self, viewer: Viewer, text: str) -> Message | None:
        return await self.find(viewer, "#" + text.removeprefix("#"))

    async def suggest(self, viewer: Viewer, typed: str) -> list[Choice]:
        if not (chat := await viewer.current_chat()):
            return []
        async with viewer.inn.chats.reading(chat.id) as tree:
            recent = reversed(await tree.latest(SEARCHED_MESSAGES))
        found = [each for each in recent if typed.casefold() in f"#{each.depth + 1} {each.name} {each.text}".casefold()]
        return [
            Choice(f"#{each.depth + 1} {each.name}: {excerpt(plain(parse(each.text[:200])), 60)}", f"#{each.depth + 1}")
            for each in found[:SUGGESTIONS]
        ]

    def missing(self, text: str) -> UserError:
        return UserError("story-unknown-message", name=text)


CARDS = Documents(Kind.CARD, "card-unknown")
PERSONAS = Documents(Kind.PERSONA, "persona-unknown")

NamedCard = Annotated[Document, CARDS]
NamedPersona = Annotated[Document, PERSONAS]
NamedLorebook = Annotated[Document, Documents(Kind.LOREBOOK, "library-unknown-lorebook")]
NamedPreset = Annotated[Document, Documents(PRESET_KINDS, "library-unknown-preset")]
NamedRegex = Annotated[Document, Documents(Kind.REGEX, "library-unknown-regex")]
NamedBook = Annotated[Document, Documents((Kind.LOREBOOK, Kind.CARD), "library-unknown-lorebook")]  # Or a card's own.
NamedChat = Annotated[Chat, Chats()]
NamedMessage = Annotated[Message, Messages()]
