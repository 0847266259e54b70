"""Where cards that are tagged as adult may be played."""

from innkeep.bot.commands.call import Viewer
from innkeep.core.library.tags import is_adult
from innkeep.core.store.tables import Document
from innkeep.errors import UserError


async def suits_room(viewer: Viewer, card: Document) -> bool:
    if not is_adult((await viewer.inn.scenes.character(card)).card.tags):
        return True
    return await viewer.room.is_age_restricted() if viewer.room.space else viewer.inn.config.access.adult_in_private


async def check_age(viewer: Viewer, card: Document) -> None:
    if not await suits_room(viewer, card):
        raise UserError("card-adult" if viewer.room.space else "card-adult-in-private", name=card.name)
