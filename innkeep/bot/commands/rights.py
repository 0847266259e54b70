"""Who may change which message of a story."""

from collections.abc import Sequence

from innkeep.bot.commands.call import Call
from innkeep.core.chats.group import Steering
from innkeep.core.chats.settings import group_of
from innkeep.core.chats.speakers import answered_by
from innkeep.core.chats.tree import Tree
from innkeep.core.store.tables import Message, Role
from innkeep.errors import UserError


def is_theirs(call: Call, message: Message) -> bool:
    """They wrote it, or it is a reply to them."""
    return message.person == call.standing.author.person


async def check_may_change(call: Call, tree: Tree, message: Message) -> None:
    if call.manages:
        return
    if message.role is Role.NARRATOR and "roll" in message.extra:
        raise UserError("table-dice-stand")
    if message.role is not Role.CHARACTER:
        if not is_theirs(call, message):
            raise UserError("story-not-yours", name=message.name)
    elif _only_the_answered(tree) and not is_theirs(call, message):
        answered = await answered_by(tree, message)
        if answered and call.standing.author.person not in answered:
            raise UserError("story-not-answered", names=", ".join(answered.values()))


def check_may_hurry(call: Call, tree: Tree, waiting: Sequence[Message]) -> None:
    """To have the waiting messages answered before their time."""
    if not call.manages and _only_the_answered(tree) and not any(is_theirs(call, each) for each in waiting):
        raise UserError("story-others-wait")


def _only_the_answered(tree: Tree) -> bool:
    """Otherwise any player may, unless this raises."""
    if (steering := group_of(tree.chat).steering) is Steering.MASTERS:
        raise UserError("story-masters-steer")
    return steering is Steering.ANSWERED
