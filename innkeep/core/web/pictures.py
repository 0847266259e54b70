"""Getting one of a card's pictures, ready to post."""

import asyncio

from cachetools import TTLCache
from pydantic import Field

from innkeep.core.formats.archives import Archive
from innkeep.core.formats.charx import embedded_path
from innkeep.core.formats.gallery import LINK, inline_picture
from innkeep.core.formats.pictures import PICTURE_MEGABYTES, fitted
from innkeep.core.library.documents import Library
from innkeep.core.store.tables import Document
from innkeep.core.web.fetching import Web
from innkeep.errors import UserError
from innkeep.sections import Section

SHOWN_PIXELS = 1600 * 1600
KEPT_SECONDS, KEPT_BYTES = 3600, 32 << 20  # A character's faces come again and again, from an archive of any size.


class PicturesConfig(Section):
    links: bool = Field(
        True, description="Fetch the pictures that cards link to. Their hosts see this machine's address"
    )


class CardPictures:
    def __init__(self, library: Library, web: Web | None) -> None:
        self._library, self.web = library, web
        self._kept: TTLCache[tuple[str | None, str], bytes] = TTLCache(KEPT_BYTES, KEPT_SECONDS, getsizeof=len)

    def reaches(self, uri: str) -> bool:
        return bool(self.web) or not LINK.match(uri)

    async def jpeg(self, card: Document, uri: str) -> bytes:
        if not (jpeg := self._kept.get(key := (card.assets, uri))):
            jpeg = self._kept[key] = await asyncio.to_thread(fitted, await self._read(card, uri), SHOWN_PIXELS)
        return jpeg

    async def _read(self, card: Document, uri: str) -> bytes:
        if self.web and LINK.match(uri):
            return (await self.web.fetch(uri)).data
        if (path := embedded_path(uri)) and card.assets:
            return await asyncio.to_thread(_member, await self._library.blob(card.assets), path)
        if data := await asyncio.to_thread(inline_picture, uri):
            return data
        raise UserError("picture-missing", name=card.name)


def _member(data: bytes, path: str) -> bytes:
    with Archive(data) as archive:
        return archive.read(path, PICTURE_MEGABYTES)
