"""Between SillyTavern's settings and a space's settings and bindings."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.roster import Known, Roster
from innkeep.core.formats.loose import objects, text
from innkeep.core.formats.tavern_settings import TavernSettings
from innkeep.core.library.bindings import Scope, bind
from innkeep.core.library.settings import change_setting, space_settings
from innkeep.core.store.tables import DefaultPersona, Document, Json, Kind, Setting
from innkeep.core.text.notices import Notice

RECORD = "sillytavern"  # A setting of the space: which settings files it has taken, and what it carries for them.


async def take_settings(
    session: AsyncSession, space: str, settings: TavernSettings, rosters: dict[Kind, Roster], fresh: set[int]
) -> tuple[bool, list[Notice]]:
    """Returns whether these settings are new. If not, only `fresh` documents are bound, so later choices stand."""
    record = await _record(session, space)
    digest = hashlib.sha256(repr((replace(settings, documents=[]), _connections(settings))).encode()).hexdigest()
    if new := digest not in record.get("taken", []):
        await change_setting(session, space, "world_info", settings.world_info)
        await change_setting(session, space, "note", settings.note)
        record = {"taken": [*record.get("taken", []), digest], "carried": record.get("carried", {}) | settings.carried}
        await session.merge(Setting(space=space, name=RECORD, value=record))
    links, missing = _links(settings, rosters)
    for holder, target in links:
        if new or target.id in fresh or (holder and holder.id in fresh):
            scope = Scope(space, holder_id=holder.id if holder else None)
            await bind(session, scope, await session.get_one(Document, target.id))
    worn = rosters[Kind.PERSONA].find(settings.worn)
    if new and worn and not await session.get(DefaultPersona, (space, space)):
        session.add(DefaultPersona(space=space, person=space, persona_id=worn.id))
    return new, [Notice.of("moving-missing-book", name=name) for name in dict.fromkeys(missing)]


async def plain_settings(session: AsyncSession, space: str) -> TavernSettings:
    """Those that name no document."""
    own, record = await space_settings(session, space), await _record(session, space)
    return TavernSettings(world_info=own.world_info, note=own.note, carried=record.get("carried", {}))


async def _record(session: AsyncSession, space: str) -> Json:
    return await session.scalar(select(Setting.value).filter_by(space=space, name=RECORD)) or {}


def _links(
    settings: TavernSettings, rosters: dict[Kind, Roster]
) -> tuple[list[tuple[Known | None, Known]], Sequence[str]]:
    """What to bind, each with its card if it has one; and the books that are not here."""
    cards, books, personas = rosters[Kind.CARD], rosters[Kind.LOREBOOK], rosters[Kind.PERSONA]
    wanted: list[tuple[Known | None, str]] = [(None, name) for name in settings.global_books]
    for stem, names in settings.card_books.items():
        wanted += [(card, name) for name in names if (card := cards.find(f"{stem}.png"))]
    links = [(holder, book) for holder, name in wanted if (book := books.find(name))]
    for card_file, avatar in _connections(settings):
        if (card := cards.find(card_file)) and (persona := personas.find(avatar)):
            links.append((card, persona))
    return links, [name for _, name in wanted if not books.find(name)]


def _connections(settings: TavernSettings) -> list[tuple[str, str]]:
    """A card's file, and the avatar file of a persona that is worn with it."""
    return [
        (text(connection.get("id")), found.source["file"])
        for found in settings.documents
        if found.kind is Kind.PERSONA
        for connection in objects(found.body.get("connections"))
        if connection.get("type") == "character"
    ]
