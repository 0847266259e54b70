"""Finding cards by their tags, and what their tags say about where they may be played."""

import asyncio
import json
from collections.abc import Iterable, Sequence

from sqlalchemy import Text, cast, func, select

from innkeep.core.library.documents import Library, fold
from innkeep.core.store.tables import Document, Kind

ADULT_TAGS = frozenset(
    {"nsfw", "nsfl", "adult", "adults only", "adult content", "18+", "+18", "r18", "r-18", "r18+", "xxx"}
    | {"explicit", "smut", "porn", "hentai", "erotic", "erotica"}
)


def is_adult(tags: Iterable[str]) -> bool:
    return not ADULT_TAGS.isdisjoint(map(fold, tags))


async def cards_matching(library: Library, spaces: Sequence[str], text: str) -> list[int]:
    """The ids of the cards with `text` in their name, and then of those with it in a tag."""
    tags = func.coalesce(*(cast(Document.body[at].as_string(), Text) for at in (("data", "tags"), "tags")), "")
    query = select(Document.id, Document.folded_name, tags).where(
        Document.space.in_(spaces), Document.kind == Kind.CARD
    )
    async with library.db.read() as session:
        rows = [(id, name, tags) for id, name, tags in await session.execute(query.order_by(Document.folded_name))]
    return await asyncio.to_thread(_matching, rows, fold(text))


def _matching(rows: Sequence[tuple[int, str, str]], text: str) -> list[int]:
    spelled = json.dumps(text, ensure_ascii=False)[1:-1]  # The tags are still JSON.
    tagged = [id for id, name, tags in rows if text not in name and spelled in fold(tags)]
    return [id for id, name, _ in rows if text in name] + tagged
