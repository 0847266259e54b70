"""Which players have spoken, which are being answered, and which are still to speak."""

from collections.abc import Sequence

from sqlalchemy import select

from innkeep.core.chats.tree import Tree
from innkeep.core.store.tables import Message, Player, Role, Status

FARTHEST = 200  # Messages that are looked back over, so that a long chat costs no more than a short one.


def spoken_in(unsettled: Sequence[Message]) -> list[Message]:
    """The players' messages that wait for an answer. Narration asks for none."""
    return [message for message in unsettled if message.status is Status.INBOX and message.role is Role.PLAYER]


async def recent_speakers(tree: Tree, count: int) -> list[tuple[int, str | None]]:
    """The id and author of each of the players' last messages, oldest first."""
    query = tree.story().where(Message.role == Role.PLAYER).with_only_columns(Message.id, Message.person)
    return [(number, person) for number, person in await tree.session.execute(query.limit(count))][::-1]


async def answered_by(tree: Tree, reply: Message) -> dict[str, str]:
    """The names, by person, of those whom a reply answers, alone or after other characters. A greeting has none."""
    earlier = tree.story().where(Message.depth < reply.depth).limit(FARTHEST)
    answered: dict[str, str] = {}
    for role, person, name in await tree.session.execute(
        earlier.with_only_columns(Message.role, Message.person, Message.name)
    ):
        if role is Role.CHARACTER and answered:
            break
        if role is not Role.CHARACTER and person:
            answered.setdefault(person, name)
    return dict(reversed(answered.items()))


async def awaited(tree: Tree, spoken: Sequence[Message]) -> list[Player]:
    """Those in the scene who have written none of the waiting messages."""
    posted = {message.person for message in spoken}
    players = await tree.session.scalars(select(Player).filter_by(chat_id=tree.chat.id, away=False))
    return [player for player in players if player.person not in posted]
