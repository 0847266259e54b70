"""Taking in the pictures and voice messages that players enclose.

The message is stored at once and held. Downloads and transcription follow, so that no other room waits for them.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from cachetools import LRUCache
from sqlalchemy import select

from innkeep.adapters.commands import Attachment
from innkeep.adapters.events import Edited, Said
from innkeep.adapters.markup import Run, Text, parse
from innkeep.adapters.room import Post, Room, Voice
from innkeep.bot.commands.files import download
from innkeep.bot.control.storage import check_room
from innkeep.bot.features.pictures import MOST_PICTURES, STORED_PIXELS
from innkeep.bot.features.speech import Speech
from innkeep.bot.inn import Inn
from innkeep.bot.play.extras import Extra
from innkeep.bot.play.notices import quietly
from innkeep.bot.stray_files import offer_import
from innkeep.bot.wording import explain, say
from innkeep.core.chats.pictures import keep_pictures
from innkeep.core.formats.card_files import has_card
from innkeep.core.formats.pictures import PICTURE_MEGABYTES, fitted
from innkeep.core.llm.queue import Ticket
from innkeep.core.speech import transcriber
from innkeep.core.store.tables import Message, Status
from innkeep.errors import UserError

# What the story says of a message without words. The second is seen only if the bot stops before transcribing.
SHOWS, MUMBLES = "*shows a picture*", "*says something that cannot be made out*"


def story_text(said: Said) -> str:
    return said.text or (SHOWS if said.enclosed.pictures else MUMBLES)


def _examine(picture: bytes) -> tuple[bytes, bool]:
    """The picture as it is kept, and whether a card is hidden in it."""
    return fitted(picture, STORED_PIXELS), has_card(picture)


class Senses:
    def __init__(self, inn: Inn, edit: Callable[[Edited], Awaitable[None]]) -> None:
        self._inn, self._edit = inn, edit
        self._busy: dict[str, set[asyncio.Event]] = {}
        self._told_deaf: LRUCache[int, bool] = LRUCache(10_000)

    def is_busy(self, room: Room) -> bool:
        return room.key in self._busy

    @contextmanager
    def busy(self, room: Room) -> Iterator[None]:
        """From a message's arrival until its files are in. Later ones are held that long, to stay behind it."""
        self._busy.setdefault(room.key, set()).add(done := asyncio.Event())
        try:
            yield
        finally:
            done.set()
            self._busy[room.key].remove(done)
            if not self._busy[room.key]:
                del self._busy[room.key]

    async def caught_up(self, room: Room) -> None:
        """Wait for the files that are being taken in now."""
        for done in [*self._busy.get(room.key, ())]:
            await done.wait()

    async def take_in(self, said: Said, message: Message, busy: AbstractContextManager[object]) -> None:
        """A message with no words, and no file that can be used, leaves the story."""
        with busy:
            troubles: list[str] = []
            if recording := said.enclosed.recording:
                taken = await self._listen(said, message, recording, troubles)
            else:
                taken = await self._look(said, message, troubles)
            if not taken and await self._is_gone(message):  # A proxy deletes the original, and so its files.
                return
            if not (taken or said.text):
                await self._inn.inbox.deleted(said.room.key, said.post_id)
            if troubles:
                await quietly(said.room.post(Post(parse("⚠️ " + "\n".join(dict.fromkeys(troubles))))))

    async def _is_gone(self, message: Message) -> bool:
        async with self._inn.db.read() as session:
            return await session.scalar(select(Message.status).filter_by(id=message.id)) in (None, Status.REMOVED)

    async def _look(self, said: Said, message: Message, troubles: list[str]) -> bool:
        files, jpegs, cards = said.enclosed.pictures, [], []
        troubles += [say("picture-too-many", limit=MOST_PICTURES)] if len(files) > MOST_PICTURES else []
        for file in files[:MOST_PICTURES]:
            try:
                jpeg, is_card = await asyncio.to_thread(_examine, await download(file, PICTURE_MEGABYTES))
                jpegs.append(jpeg)
                cards += [file] * is_card
            except UserError as error:
                troubles.append(f"{say('picture-left-out', name=file.name)} {explain(error)}")
        only_cards = len(cards) == len(files) and not said.text
        news = "file-stray-card-alone" if only_cards else "file-stray-card"
        if cards and await offer_import(self._inn, said, cards, news) and only_cards:
            return False
        try:
            if jpegs:
                await self._keep(said, message, jpegs)
        except UserError as error:
            troubles.append(f"{say('picture-not-kept')} {explain(error)}")
            return False
        return bool(jpegs)

    async def _keep(self, said: Said, message: Message, jpegs: list[bytes]) -> None:
        inn = self._inn
        quotas, standing = inn.control.quotas, inn.access.standing(said.room, said.person)
        allowance = quotas.of_space(standing.space) if said.room.space else quotas.of_player(standing)
        await check_room(inn.db, allowance, sum(map(len, jpegs)))
        async with inn.chats.writing(message.chat_id) as tree:
            await keep_pictures(tree, message.id, jpegs)

    async def _listen(self, said: Said, message: Message, recording: Attachment, troubles: list[str]) -> bool:
        inn = self._inn
        if not (ear := inn.plugins[Speech].transcriber):
            troubles += [] if message.chat_id in self._told_deaf else [say("voice-deaf")]
            self._told_deaf[message.chat_id] = True
            return False
        try:
            inn.access.check_feature(standing := inn.access.standing(said.room, said.person), "speech")
            await inn.control.quotas.use_service(Ticket(standing.space, message.chat_id, standing.author.person))
            if not (text := await ear.transcribe(recording.name, await download(recording, transcriber.MEGABYTES))):
                raise UserError("voice-no-words")
        except UserError as error:
            troubles.append(f"{say('voice-not-heard')} {explain(error)}")
            return False
        await self._edit(Edited(said.room, said.person, said.post_id, f"{said.text}\n{text}".strip()))
        await self._echo(said.room, message, text)
        return True

    async def _echo(self, room: Room, held: Message, text: str) -> None:
        """So that its speaker sees what was understood, and the others need not listen."""

        async def transcript() -> Text:
            return room.split((Run(f"🎙️ {text}"),))[0]

        async with self._inn.db.read() as session:
            message = await session.get_one(Message, held.id)
        await quietly(self._inn.extras.add(room, message, Voice(message.name), Extra("transcript", transcript)))
