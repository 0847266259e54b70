"""Characters and lorebooks on chub.ai, which characterhub.org shares."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

import httpx

from innkeep.core.formats.card_files import write_png
from innkeep.core.formats.card_json import v2_card
from innkeep.core.formats.contents import Stored
from innkeep.core.formats.decoding import read_json, write_json
from innkeep.core.formats.loose import at, mapping, text, texts
from innkeep.core.formats.pictures import read_picture
from innkeep.core.store.tables import Json, Kind
from innkeep.core.web.fetching import Download, Web
from innkeep.errors import UserError

API = "https://api.chub.ai/api"
BOOK_FILE = "repository/files/raw%252Fsillytavern_raw.json/raw"
LISTING_MEGABYTES = 16
FIELDS = {  # A card's fields, and Chub's names for them.
    "name": "name",
    "description": "personality",
    "personality": "tavern_personality",
    "scenario": "scenario",
    "first_mes": "first_message",
    "mes_example": "example_dialogs",
    "creator_notes": "description",
    "system_prompt": "system_prompt",
    "post_history_instructions": "post_history_instructions",
    "alternate_greetings": "alternate_greetings",
    "character_book": "embedded_lorebook",
    "extensions": "extensions",
}


async def fetch_page(web: Web, url: httpx.URL) -> Download:
    match url.path.strip("/").split("/"):
        case ["characters", creator, project, *_]:
            return await _character(web, creator, project)
        case ["lorebooks", creator, project, *_]:
            node = await _listing(web, f"lorebooks/{quote(creator)}/{quote(project)}")
            book = await web.fetch(f"{API}/v4/projects/{quote(text(node.get('id')), safe='')}/{BOOK_FILE}")
            return replace(book, name=f"{project}.json")
    raise UserError("file-link-page")


async def _character(web: Web, creator: str, project: str) -> Download:
    """The listing has the text as it is now; the card inside its picture may be older."""
    node = await _listing(web, f"characters/{quote(creator)}/{quote(project)}?full=true")
    if not (definition := mapping(node.get("definition"))):
        raise UserError("file-link-page")
    fields = {ours: definition[theirs] for ours, theirs in FIELDS.items() if definition.get(theirs) is not None}
    body = v2_card(fields | {"creator": creator, "tags": texts(node.get("topics"))})
    with suppress(UserError):  # A missing portrait is no reason to lose the character.
        portrait = await web.fetch(text(node.get("max_res_url")))
        return Download(f"{project}.png", await asyncio.to_thread(_as_png, body, portrait.data))
    return Download(f"{project}.json", await asyncio.to_thread(write_json, body))


async def _listing(web: Web, path: str) -> Json:
    listing = await replace(web, megabytes=min(web.megabytes, LISTING_MEGABYTES)).fetch(f"{API}/{path}")
    if not (node := mapping(at(await asyncio.to_thread(read_json, listing.data), "node"))):
        raise UserError("file-link-page")
    return node


def _as_png(body: Json, portrait: bytes) -> bytes:
    return write_png(Stored(Kind.CARD, "", body, read_picture(portrait).image), body)
