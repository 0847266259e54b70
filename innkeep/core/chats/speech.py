"""What a player's post amounts to in the story, and who says it."""

import re
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.players import Author, persona_of
from innkeep.core.formats.personas import Persona
from innkeep.core.library.documents import fold
from innkeep.core.store.tables import Document, Kind, Player

PREFIX = re.compile(r"([^\n:：]{1,100})[:：]\s*(\S.*)", re.DOTALL)


class Speech(NamedTuple):
    name: str
    persona_id: int | None
    text: str
    voiced: bool  # A prefix or a proxy chose the speaker.


async def spoken(session: AsyncSession, player: Player, author: Author, text: str) -> Speech:
    """A prefix such as "Mira: …" names one of the author's personas. All else is said by the one they wear."""
    if (prefixed := PREFIX.fullmatch(text)) and (named := await _named(session, author, prefixed[1], prefixed[2])):
        return named
    return Speech((await persona_of(session, player)).name, player.persona_id, text, voiced=False)


async def proxied(session: AsyncSession, author: Author, name: str, text: str) -> Speech:
    """The proxy's name holds. A persona of that name lends its description."""
    return await _named(session, author, name, text) or Speech(name, None, text, voiced=True)


async def _named(session: AsyncSession, author: Author, name: str, text: str) -> Speech | None:
    theirs = select(Document.id, Document.body).filter_by(space=author.own_space or author.person, kind=Kind.PERSONA)
    row = (await session.execute(theirs.filter_by(folded_name=fold(name)))).first()
    return Speech(Persona.model_validate(row.body).name, row.id, text, voiced=True) if row else None
