"""Answering a typed command, a button or a reaction.

In a group where the bot is an admin, answers are ephemeral: only the one who asked sees them.
"""

from contextlib import suppress
from typing import Any

from aiogram import methods
from aiogram.types import BufferedInputFile, CallbackQuery, EphemeralMessageParameters, ForceReply, Message, User

from innkeep.adapters.answers import Answer, Tone
from innkeep.adapters.events import Person
from innkeep.adapters.markup import parse, plain
from innkeep.adapters.room import DeliveryError
from innkeep.adapters.telegram.api import UnchangedError, delivering
from innkeep.adapters.telegram.room import TelegramRoom
from innkeep.adapters.telegram.text import keyboard, render
from innkeep.adapters.typed import TypedInput, TypedResponder

POP_UP_LENGTH = 200
CAPTION_LENGTH = 1000
BRIEF = (Tone.PROBLEM, Tone.REFUSAL)


def person(user: User) -> Person:
    return Person(f"telegram:{user.id}", user.full_name, locale=user.language_code or "")


class MessageResponder(TypedResponder):
    room: TelegramRoom

    def __init__(self, typed: TypedInput, room: TelegramRoom, user: User, source: str | None = None) -> None:
        super().__init__(typed, room, person(user), source)
        self._user, self._chat = user, room.chat
        self._wants_reply = False

    async def answer(self, answer: Answer) -> None:
        if answer.tone is Tone.NOD:
            return
        where: dict[str, Any] = self.room.where | {"ephemeral_message_parameters": await self._ephemeral()}
        if answer.tone is Tone.REFUSAL and not (await self.is_private() and self._chat.may_refuse(self._user.id)):
            return
        parts, keys = self.room.split(parse(answer.text)), keyboard(answer.buttons)
        # Privacy mode lets a reply to the bot through, and nothing else that an answer to a question could be.
        markup = keys or (ForceReply() if self._wants_reply and not self._chat.private else None)
        captioned = len(answer.files) == len(parts) == 1 and self.room.measure(parts[0]) <= CAPTION_LENGTH
        extras: dict[str, Any] = {}
        for part in parts:
            content: dict[str, Any] = render(part) | {"reply_markup": markup if part is parts[-1] else None}
            if captioned:
                extras = {"caption": content["text"], "caption_entities": content["entities"], "reply_markup": markup}
            else:
                await self._chat.call(methods.SendMessage(**where, **content))
        for file in answer.files:
            upload = BufferedInputFile(file.data, file.name)
            if file.decorative:
                await self._chat.call(methods.SendPhoto(**where, **extras, photo=upload))
            else:  # As a photo it would be recompressed, which destroys a card.
                await self._chat.call(methods.SendDocument(**where, **extras, document=upload))

    async def is_private(self) -> bool:
        return self._chat.private or await self._chat.bot_is_admin()

    async def question(self, text: str, current: str) -> None:
        self._wants_reply = not await self._ephemeral()
        await super().question(text, current)

    async def _ephemeral(self) -> EphemeralMessageParameters | None:
        if self._chat.private or not await self._chat.bot_is_admin():
            return None
        return EphemeralMessageParameters(receiver_user_id=self._user.id)


class ButtonResponder(MessageResponder):
    def __init__(self, typed: TypedInput, room: TelegramRoom, query: CallbackQuery) -> None:
        super().__init__(typed, room, query.from_user)
        self._query, self._acknowledged = query, False

    async def answer(self, answer: Answer) -> None:
        text = parse(answer.text)
        if answer.tone in BRIEF and not (self._acknowledged or answer.buttons) and len(plain(text)) <= POP_UP_LENGTH:
            await self.acknowledge(plain(text))
            return
        await self.acknowledge()
        if answer.replaces and not answer.files and self.room.measure(text) <= self.room.can.text_limit:
            with suppress(UnchangedError):
                await self._replace(render(text) | {"reply_markup": keyboard(answer.buttons)})
        else:
            await super().answer(answer)

    async def acknowledge(self, pop_up: str | None = None) -> None:
        """Stop the button's spinner. Only the first call counts."""
        if not self._acknowledged:
            self._acknowledged = True
            with suppress(DeliveryError), delivering():  # A press from before a restart is too old to answer.
                await self._chat.api.bot.answer_callback_query(
                    self._query.id, pop_up, show_alert=len(pop_up or "") > 60
                )

    async def _replace(self, content: dict[str, Any]) -> None:
        source, content = self._query.message, content | {"chat_id": self._chat.id}
        if isinstance(source, Message) and (number := source.ephemeral_message_id):
            whose: dict[str, Any] = {"receiver_user_id": self._user.id, "ephemeral_message_id": number}
            await self._chat.call(methods.EditEphemeralMessageText(**content | whose))
        elif source:
            await self._chat.call(methods.EditMessageText(**content, message_id=source.message_id))


class ReactionResponder(MessageResponder):
    async def answer(self, answer: Answer) -> None:
        """A 👎 may be just an opinion, so one that cannot swipe does nothing."""
