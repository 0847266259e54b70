"""Whose turn it is: the next of those who are due, or the first of those whom the players' messages call up."""

from collections.abc import Sequence

from innkeep.core.chats.due import Due, due_in, set_due
from innkeep.core.chats.tree import Tree
from innkeep.core.scenes.cast import Actor
from innkeep.core.scenes.choosing import who_answers, who_replies
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Message, Role, Status


def takes_inbox(tree: Tree) -> bool:
    """What comes while several characters answer one message waits until they all have."""
    return not (due := due_in(tree.chat)) or due.opening


async def next_up(tree: Tree, setup: Setup, head: Message | None, arrived: Sequence[Message]) -> Actor | None:
    """None if it is nobody's turn. In a group, the chat's `due` is then headed by the one returned."""
    if due := due_in(tree.chat):
        if due.run and not await _interrupted(tree):
            set_due(tree.chat, due._replace(opening=False))
            return await who_replies(tree, setup, head)
        speakers = [actor for seat in due.seats for actor in setup.cast if actor.seat == seat]
    elif setup.cast and (said := [message for message in arrived if message.role is Role.PLAYER]):
        speakers = await who_answers(tree, setup, said)
    else:
        speakers = [await who_replies(tree, setup, head)]
    set_due(tree.chat, Due(tuple(actor.seat for actor in speakers)) if len(setup.cast) > 1 else None)
    return speakers[0] if speakers else None


async def _interrupted(tree: Tree) -> bool:
    return any(each.role is Role.PLAYER and each.status is Status.INBOX for each in await tree.unsettled())
