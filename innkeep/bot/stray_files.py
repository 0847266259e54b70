"""Offering to import a file that came without its command. Nothing is downloaded for this until they agree."""

from collections.abc import Sequence

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Attachment
from innkeep.adapters.events import Said
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.pages import rows
from innkeep.bot.inn import Inn
from innkeep.bot.locales import words
from innkeep.bot.play.notices import quietly
from innkeep.bot.wording import say
from innkeep.core.store.seen import first_sight

MOST_OFFERED = 10


async def offer_import(inn: Inn, said: Said, files: Sequence[Attachment], news: str = "file-stray") -> bool:
    """False if they may not import here, or have been told: a shared room hears this once in two days."""
    room, files = said.room, files[:MOST_OFFERED]
    if inn.access.standing(room, said.person).level < Level.GAME_MASTER:
        return False
    if not await first_sight(inn.db, f"offer:{room.key}:{'' if room.space else said.post_id}"):
        return False
    buttons = [button(words("file-import-button", name=file.name), "card import", file=file) for file in files]
    text = say(news, names=", ".join(file.name for file in files))
    await quietly(said.responder.answer(Answer(text, rows(buttons, 2))))
    return True
