"""Answering an interaction, a typed message or a reaction."""

import asyncio
import io
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import discord

from innkeep.adapters.answers import Answer, Form, Responder, Tone
from innkeep.adapters.discord.api import delivering
from innkeep.adapters.discord.room import DiscordRoom
from innkeep.adapters.discord.text import buttons, render
from innkeep.adapters.markup import parse
from innkeep.adapters.room import DeliveryError
from innkeep.adapters.typed import TypedResponder
from innkeep.errors import UserError

DEFER_SECONDS = 2  # Discord waits three.
FIELD_LIMIT = 4000


def _messages(room: DiscordRoom, answer: Answer) -> Iterator[dict[str, Any]]:
    *leading, last = room.split(parse(answer.text)) or [()]
    yield from ({"content": render(part)} for part in leading)
    files = [discord.File(io.BytesIO(file.data), file.name) for file in answer.files]
    yield {"content": render(last), "view": buttons(answer.buttons), "files": files}


class InteractionResponder(Responder):
    """Its answers are seen by the one who asked alone."""

    def __init__(self, interaction: discord.Interaction, room: DiscordRoom) -> None:
        self._interaction, self._response, self._room = interaction, interaction.response, room
        self._speaking, self._due = asyncio.Lock(), asyncio.Event()
        self._pressed = interaction.type is discord.InteractionType.component
        self._may_replace = self._pressed and bool(interaction.message and interaction.message.flags.ephemeral)

    @asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Around the handling of the interaction: it is acknowledged by the deadline, and at the end."""
        deferring = asyncio.create_task(self._defer())
        try:
            yield
        except asyncio.CancelledError:  # Shutting down, which must not wait for Discord.
            deferring.cancel()
            raise
        finally:
            self._due.set()
            await deferring

    async def show_progress(self, *, form_may_follow: bool) -> None:
        """Deferring shows "thinking", but it rules a modal out, and for a button it shows nothing."""
        if form_may_follow or self._pressed:
            await self._room.keep_typing()
        else:
            self._due.set()

    async def answer(self, answer: Answer) -> None:
        if answer.tone is Tone.NOD and self._pressed:
            return
        async with self._speaking:
            for message in _messages(self._room, answer):
                with delivering():
                    await (self._replace(message) if answer.replaces and self._may_replace else self._send(message))
                self._may_replace = False

    async def ask(self, form: Form) -> None:
        if any(len(field.value) > FIELD_LIMIT for field in form.fields):
            raise UserError("form-too-long", limit=FIELD_LIMIT)
        modal = discord.ui.Modal(title=form.title[:45], custom_id=form.action)
        for field in form.fields:
            style = discord.TextStyle.paragraph if field.long else discord.TextStyle.short
            entry: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
                custom_id=field.name, style=style, default=field.value or None, required=field.required
            )
            modal.add_item(discord.ui.Label(text=field.label[:45], component=entry))
        modal.stop()  # As with buttons, it comes back as a plain interaction.
        async with self._speaking:
            if self._response.is_done():
                raise UserError("form-too-late")
            with delivering():
                await self._response.send_modal(modal)

    async def _send(self, message: dict[str, Any]) -> None:
        send = self._interaction.followup.send if self._response.is_done() else self._response.send_message
        await send(ephemeral=True, suppress_embeds=True, **message)

    async def _replace(self, message: dict[str, Any]) -> None:
        edit = self._interaction.edit_original_response if self._response.is_done() else self._response.edit_message
        await edit(content=message["content"], view=message.get("view"), attachments=message.get("files", []))

    async def _defer(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._due.wait(), DEFER_SECONDS)
        async with self._speaking:
            if not self._response.is_done():
                with suppress(DeliveryError), delivering():
                    await self._response.defer(ephemeral=True, thinking=not self._pressed)


class MessageResponder(TypedResponder):
    """Answers a typed message or a reaction. Outside a DM, everyone sees that."""

    room: DiscordRoom

    async def is_private(self) -> bool:
        return self.room.space is None

    async def answer(self, answer: Answer) -> None:
        if answer.tone is Tone.NOD or (answer.tone is Tone.REFUSAL and self.room.space):
            return
        for message in _messages(self.room, answer):
            await self.room.say(**message)


class ReactionResponder(MessageResponder):
    async def answer(self, answer: Answer) -> None:
        """An arrow that cannot move just does nothing: a notice would clutter the story."""
