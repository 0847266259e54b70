"""Reading from the store everything that a prompt is made from."""

from dataclasses import dataclass

from sqlalchemy import select

from innkeep.core.chats.chats import Chats
from innkeep.core.chats.players import Author, persona_of
from innkeep.core.chats.tree import Tree
from innkeep.core.formats.cards import Card, card_view
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import Preset
from innkeep.core.library.documents import Library
from innkeep.core.lore.book import Book
from innkeep.core.prompt.build import build_greetings
from innkeep.core.prompt.scene import Action, Line, Scene
from innkeep.core.store.tables import CastMember, Chat, Document, Json, Message, Player, Role
from innkeep.errors import UserError

PAGE = 250  # Messages read at a time.
MOST_CHARACTERS_PER_TOKEN = 4  # More than `count_tokens` ever packs, so what is read always fills the window.


@dataclass(frozen=True)
class Character:
    """A card, compiled."""

    card: Card
    book: Book


def compile_character(body: Json) -> Character:
    card = card_view(body)
    return Character(card, Book(card.character_book.entries))


async def speaker_of(tree: Tree) -> Document:
    query = select(Document).join(CastMember).where(CastMember.chat_id == tree.chat.id).order_by(CastMember.seat)
    if card := await tree.session.scalar(query.limit(1)):
        return card
    raise UserError("turn-no-cast")


class Scenes:
    def __init__(self, chats: Chats, library: Library, default_preset: Document) -> None:
        self._chats, self._library, self._default_preset = chats, library, default_preset

    async def character(self, card: Document) -> Character:
        return await self._library.compiled(card, compile_character)

    async def open_chat(self, space: str, room: str, card: Document, author: Author) -> Chat:
        view = (await self.character(card)).card
        return await self._chats.start(space, room, card, author, view.name, lambda who: build_greetings(view, who))

    async def load(self, reply: Message, speaker: Document, action: Action, hint: str, context: int) -> Scene:
        """The scene in which `reply` is written. It reads about one window of history, however long the chat is."""
        character = await self.character(speaker)
        preset = await self._library.compiled(self._default_preset, Preset.model_validate)
        below = reply.depth + (action is Action.CONTINUE)
        async with self._chats.reading(reply.chat_id) as tree:
            history = await _history(tree, below, context * MOST_CHARACTERS_PER_TOKEN)
            last_reply = tree.story().where(Message.depth < reply.depth, Message.role == Role.CHARACTER).limit(1)
            state = await tree.session.scalar(last_reply.with_only_columns(Message.state))
            persona = await _persona(tree, reply.person)
        return Scene(character.card, [character.book], persona, preset, history, context, action, hint, state or {})


async def _history(tree: Tree, below: int, characters: int) -> list[Line]:
    query = tree.story().with_only_columns(Message.depth, Message.role, Message.name, Message.text).limit(PAGE)
    lines: list[Line] = []
    while characters > 0:
        page = [Line(*row) for row in await tree.session.execute(query.where(Message.depth < below, ~Message.hidden))]
        lines += page
        if len(page) < PAGE:
            break
        below, characters = page[-1].depth, characters - sum(len(line.text) + 1 for line in page)
    return lines[::-1]


async def _persona(tree: Tree, person: str | None) -> Persona:
    """That of the player being answered or, if they are unknown, of any player."""
    players = select(Player).filter_by(chat_id=tree.chat.id).order_by((Player.person == person).desc()).limit(1)
    player = await tree.session.scalar(players)
    return await persona_of(tree.session, player) if player else Persona(name="User")
