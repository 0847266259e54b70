"""What a player and one character say to each other unheard. It is kept beside the story, never in it."""

from collections.abc import Sequence

from sqlalchemy import Select, delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.tree import Tree
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.store.tables import CastMember, Whisper

MOST_RECALLED = 200  # In one prompt.


async def keep_whisper(tree: Tree, card_id: int, whisper: Whisper) -> None:
    """It follows the story's latest message."""
    head, member = await tree.head(), await tree.session.get_one(CastMember, (tree.chat.id, card_id))
    whisper.chat_id, whisper.seat, whisper.depth = tree.chat.id, member.seat, head.depth if head else -1
    member.confidant = True
    tree.session.add(whisper)


def _known(chat_id: int, viewpoint: Viewpoint, below: int) -> Select[Whisper]:
    query = select(Whisper).filter_by(chat_id=chat_id, seat=viewpoint.seat).where(Whisper.depth < below)
    return query if viewpoint.reader is None else query.filter_by(person=viewpoint.reader)


async def whisperers(session: AsyncSession, chat_id: int, viewpoint: Viewpoint, below: int) -> set[str]:
    """All who have whispered to a character, however long ago."""
    return set(await session.scalars(_known(chat_id, viewpoint, below).with_only_columns(Whisper.person).distinct()))


async def heard(session: AsyncSession, chat_id: int, viewpoint: Viewpoint, first: int, below: int) -> list[Whisper]:
    """A character's whispers at those depths, oldest first."""
    query = _known(chat_id, viewpoint, below).where(Whisper.depth >= first).limit(MOST_RECALLED)
    return list(await session.scalars(query.order_by(Whisper.depth.desc(), Whisper.id.desc())))[::-1]


async def whispers_of(tree: Tree, person: str) -> Sequence[Whisper]:
    query = select(Whisper).filter_by(chat_id=tree.chat.id, person=person).order_by(Whisper.depth, Whisper.id)
    return (await tree.session.scalars(query)).all()


async def forget_whispers(tree: Tree, after_depth: int) -> None:
    await tree.session.execute(delete(Whisper).where(Whisper.chat_id == tree.chat.id, Whisper.depth > after_depth))
