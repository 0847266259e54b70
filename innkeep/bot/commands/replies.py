"""Finding the reply that a command is about, and how it looks on screen."""

from innkeep.bot.commands.call import Call
from innkeep.bot.play.display import Showing, compose
from innkeep.core.store.tables import Message, Role
from innkeep.errors import UserError


async def chosen_reply(call: Call, named: Message | None, slot: int = 0) -> tuple[Message, int]:
    """The one named, or in that slot, or pointed at, or else the latest; and how many messages come after it."""
    if call.target and not slot:
        slot = await call.inn.posts.slot_of(call.room.key, call.target) or -1
    async with call.reading() as tree:
        latest = tree.story().where(Message.role == Role.CHARACTER).limit(1)
        reply = named or await (tree.shown_in(slot) if slot else tree.session.scalar(latest))
        head = await tree.head()
    if not (reply and head):
        raise UserError("story-not-in-story")
    if reply.role is not Role.CHARACTER:
        raise UserError("translate-not-a-reply")
    return reply, head.depth - reply.depth


async def shown(call: Call, reply: Message, depth: int, but: str = "") -> Showing:
    """`but` names a display to do without."""
    inn = call.inn
    displays = [each for each in inn.plugins.displays if each.name != but]
    return await compose(inn.scenes, displays, await inn.scenes.setup(reply.chat_id), reply, depth)
