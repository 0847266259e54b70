"""What a command's function is given."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from innkeep.adapters.answers import Answer, Button, Form, Responder, Tone
from innkeep.adapters.events import Person
from innkeep.adapters.room import Room
from innkeep.bot.access import Level, Standing
from innkeep.bot.inn import Inn
from innkeep.bot.play.director import Hold
from innkeep.bot.wording import say
from innkeep.core.library.documents import READ_ONLY, Kinds
from innkeep.core.store.tables import Chat, Kind
from innkeep.errors import UserError

Outcome = Answer | Form | None


class Question(Exception):
    """Raised before a command has changed anything. If they agree, it runs again with `Call.agreed`.

    Where its options do not fit in a button, the button runs `otherwise`.
    """

    def __init__(self, text: str, label: str, otherwise: str = "") -> None:
        self.text, self.label, self.otherwise = text, label, otherwise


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

    async def current_chat(self) -> Chat | None:
        return await self.inn.chats.current(self.standing.space, self.room.key)


@dataclass(frozen=True)
class Call(Viewer):
    responder: Responder
    target: str | None  # The post that the command replies to or was chosen on.
    agreed: bool = False  # They have said yes to the `Question` that this command raised.

    async def chat(self) -> Chat:
        if chat := await self.current_chat():
            return chat
        raise UserError("chat-none")

    @asynccontextmanager
    async def holding(self) -> AsyncIterator[Hold]:
        """Have this room's chat to oneself."""
        async with self.inn.director.hold(self.room, (await self.chat()).id) as hold:
            yield hold


def answer(key: str, /, *buttons: Button, **details: str | int) -> Answer:
    return Answer(say(key, **details), [buttons] if buttons else ())


def nod(key: str, /, **details: str | int) -> Answer:
    """For a command whose effect is there to see."""
    return Answer(say(key, **details), tone=Tone.NOD)
