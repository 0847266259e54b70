"""What a command's function is given."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from innkeep.adapters.answers import Answer, Button, Form, Responder, Tone
from innkeep.adapters.events import Person
from innkeep.adapters.room import Room
from innkeep.bot.access import Level, Standing
from innkeep.bot.control.audit import audit
from innkeep.bot.control.settings import Feature
from innkeep.bot.inn import Inn
from innkeep.bot.play.director import Hold
from innkeep.bot.wording import say
from innkeep.core.chats.casts import cast_of
from innkeep.core.chats.settings import change_feature
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.witnesses import NOBODY
from innkeep.core.library.bindings import Scope, bind
from innkeep.core.library.documents import READ_ONLY, Kinds
from innkeep.core.llm.queue import Ticket
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Chat, Document, Kind
from innkeep.errors import UserError

Outcome = Answer | Form | None


class Question(Exception):
    """Raised before a command has changed anything. If they agree, it runs again with `Call.agreed`."""

    def __init__(self, text: str, label: str) -> None:
        self.text, self.label = text, label


@dataclass(frozen=True)
class Viewer:
    """Someone in a room, and so what they can see."""

    inn: Inn
    room: Room
    person: Person
    standing: Standing

    @property
    def manages(self) -> bool:
        return self.standing.level >= Level.GAME_MASTER

    def spaces(self, kind: Kinds) -> Sequence[str]:
        """Where documents of that kind are looked for, in order."""
        if kind is Kind.PERSONA:
            return [self.standing.own_space]
        return [*dict.fromkeys([self.standing.space, self.standing.own_space]), *READ_ONLY]

    async def listed_spaces(self, kind: Kinds) -> Sequence[str]:
        """Those whose documents lists and choices may name."""
        return self.spaces(kind)

    @property
    def ticket(self) -> Ticket:
        """For what they ask for apart from any chat."""
        return Ticket(self.standing.space, person=self.standing.author.person)

    def check_feature(self, feature: Feature) -> None:
        """Refuse, if the operator keeps that feature for certain roles and they have none of them."""
        self.inn.access.check_feature(self.standing, feature)

    async def current_chat(self) -> Chat | None:
        return await self.inn.chats.current(self.standing.space, self.room.key)

    async def chat(self) -> Chat:
        if chat := await self.current_chat():
            return chat
        if self.manages:
            raise UserError("chat-none")
        raise UserError("help-wait", contact=self.inn.access.contact(self.room))

    async def cast(self) -> Sequence[Document]:
        """The cards of this room's chat."""
        if not (chat := await self.current_chat()):
            return []
        async with self.inn.db.read() as session:
            return await cast_of(session, chat.id)


@dataclass(frozen=True)
class Call(Viewer):
    responder: Responder
    target: str | None  # The post that the command replies to or was chosen on.
    agreed: bool = False  # They have said yes to the `Question` that this command raised.

    async def listed_spaces(self, kind: Kinds) -> Sequence[str]:
        """Their own library is not read out where others see the answer. Personas are made to be seen."""
        if kind is Kind.PERSONA or await self.responder.is_private():
            return self.spaces(kind)
        return [self.standing.space, *READ_ONLY]

    async def reader(self) -> str:
        """Whose whispers the answer may show."""
        return self.standing.author.person if await self.responder.is_private() else NOBODY

    async def audit(self, action: str, subject: str, space: str = "") -> None:
        """Record a grant or a deletion, once it is done. `space` is where, if not in this room's."""
        await audit(self.inn.db, space or self.standing.space, self.person, action, subject)

    async def setup(self) -> Setup:
        return await self.inn.scenes.setup((await self.chat()).id)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Tree]:
        async with self.inn.chats.reading((await self.chat()).id) as tree:
            yield tree

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Tree]:
        """One transaction on this room's chat."""
        async with self.inn.chats.writing((await self.chat()).id) as tree:
            yield tree

    async def change_feature(self, name: str, /, **changes: object) -> Chat:
        """Change a feature's switches in this room's chat, which is returned as it then is."""
        async with self.writing() as tree:
            change_feature(tree.chat, name, **changes)
        return tree.chat

    async def bind(self, scope: Scope, document: Document) -> None:
        async with self.inn.db.write() as session:
            await bind(session, scope, document)

    @asynccontextmanager
    async def holding(self, *, steering: bool = False) -> AsyncIterator[Hold]:
        """Have this room's chat to oneself. `steering` refuses if someone else is steering at that moment."""
        by = self.person.id if steering else ""
        async with self.inn.director.hold(self.room, (await self.chat()).id, by=by) as hold:
            hold.asker = self.standing.author.person
            yield hold


def answer(key: str, /, *buttons: Button, **details: str | int) -> Answer:
    return Answer(say(key, **details), [buttons] if buttons else ())


def nod(key: str, /, **details: str | int) -> Answer:
    """For a command whose effect is there to see."""
    return Answer(say(key, **details), tone=Tone.NOD)
