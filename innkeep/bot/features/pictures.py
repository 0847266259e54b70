"""Pictures: players' go to a model that can see, and cards' go to the room."""

import asyncio
import functools
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from innkeep.adapters.media import Picture
from innkeep.adapters.room import Room
from innkeep.bot.play.after import AfterStep
from innkeep.bot.play.display import Display, Showing
from innkeep.bot.play.extras import Extra
from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.chats.pictures import NAME, latest_pictures
from innkeep.core.chats.settings import change_feature
from innkeep.core.formats.gallery import Gallery
from innkeep.core.formats.pictures import PICTURE_MEGABYTES, fitted, pixels_in
from innkeep.core.prompt.scene import Image, Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Take
from innkeep.core.scenes.writing import Turn
from innkeep.core.store.tables import Document, Role
from innkeep.core.tasks.steps import HistoryFilter
from innkeep.core.text.digests import digest
from innkeep.core.text.notices import Notice
from innkeep.core.web.fetching import Web
from innkeep.core.web.pictures import CardPictures

MOST_PICTURES = 4  # In one message, in one prompt and under one reply.
STORED_PIXELS = 1024 * 1024  # Models scale a larger picture down to about this.
PIXELS_A_TOKEN = 750  # Anthropic's rule, and near Qwen's 784.
LEAST_TOKENS = 256  # Some models spend this on a picture however small it is.
SHARE_OF_CONTEXT = 0.25
SIGNS = ("![", "<img", "::")  # One of these is in every call for a picture.


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    pictures = CardPictures(kit.library, Web(megabytes=PICTURE_MEGABYTES) if kit.config.pictures.links else None)
    yield Plugin(steps=[Sight(kit), Illustrations(kit, pictures)], service=pictures)


class Sight(HistoryFilter, AfterStep):
    name = NAME

    def __init__(self, kit: Kit) -> None:
        self._kit = kit

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return NAME in setup.chat.settings

    async def filter(self, take: Take, scene: Scene) -> Scene:
        if not (lines := [*scene.history]):
            return scene
        depths, budget = range(lines[0].depth, lines[-1].depth + 1), int(scene.context * SHARE_OF_CONTEXT)
        most = min(MOST_PICTURES, max(budget // LEAST_TOKENS, 1))
        async with self._kit.db.read() as session:
            found = await latest_pictures(session, scene.chat_id, take.viewpoint, depths, most)
        if found and not take.facts.sees:
            await self._tell_once(take)
        if not (found and take.facts.sees):
            return scene
        # The whispers that share a message's depth come after it.
        firsts = {line.depth: index for index, line in reversed([*enumerate(lines)]) if line.role is Role.PLAYER}
        images = await asyncio.to_thread(_within, [jpeg for _, jpeg in found], budget)
        for (depth, _), image in zip(found, images, strict=True):
            if (index := firsts.get(depth)) is not None:
                lines[index] = lines[index]._replace(images=(*lines[index].images, image))
        return replace(scene, history=lines)

    async def after(self, turn: Turn, room: Room) -> None:
        """Most servers do not say whether a model can see, until they refuse a picture."""
        if not turn.take.usage.saw:
            await self._tell_once(turn.take)

    async def _tell_once(self, take: Take) -> None:
        chat, model = take.setup.chat, take.facts.model
        told = chat.settings[NAME].get("blind", [])
        if model not in told and take.cue.reader is None and not take.cue.aside:
            take.notices.append(Notice("picture-unseen"))
            async with self._kit.chats.writing(chat.id) as tree:
                change_feature(tree.chat, NAME, blind=[*told, model])


class Illustrations(Display):
    name = NAME

    def __init__(self, kit: Kit, pictures: CardPictures) -> None:
        self._library, self._pictures = kit.library, pictures

    async def display(self, showing: Showing) -> None:
        source, actor = showing.source, showing.setup.actor(showing.message.card_id)
        if not (actor and any(sign in source.lower() for sign in SIGNS)):
            return
        gallery = await self._library.compiled(actor.document, Gallery.of)
        uris = [*filter(self._pictures.reaches, await asyncio.to_thread(gallery.called_for, source))]
        for uri in uris[:MOST_PICTURES]:
            key = digest(uri)
            showing.extras.append(Extra(key, functools.partial(self._picture, actor.document, uri)))
        showing.text = await asyncio.to_thread(gallery.without_calls, showing.text, uris[:MOST_PICTURES])

    async def _picture(self, card: Document, uri: str) -> Picture:
        return Picture(await self._pictures.jpeg(card, uri))


def _within(jpegs: Sequence[bytes], tokens: int) -> list[Image]:
    """Made smaller where together they would take more than that."""
    most = tokens // len(jpegs) * PIXELS_A_TOKEN
    sized = (fitted(jpeg, most) if pixels_in(jpeg) > most else jpeg for jpeg in jpegs)
    return [Image("image/jpeg", jpeg, max(pixels_in(jpeg) // PIXELS_A_TOKEN, LEAST_TOKENS)) for jpeg in sized]
