"""The storage quota, applied to the commands that add to a library or make a chat.

Playing, exporting and deleting are never refused for storage, so that a full space loses no message and can be tidied.
"""

from collections.abc import Mapping

from innkeep.adapters.commands import Attachment
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.scopes import home
from innkeep.bot.control.storage import check_room
from innkeep.core.store.tables import Document

ADDING = {"import", "new", "copy", "branch", "rewind", "start"}  # The second word of a command's name.


async def check_storage(call: Call, name: str, arguments: Mapping[str, object]) -> None:
    group, _, word = name.partition(" ")
    files = [value for value in arguments.values() if isinstance(value, Attachment)]
    if files or word in ADDING or name == "lore add":
        standing = call.standing
        named = {value.space for value in arguments.values() if isinstance(value, Document)}
        # Even in a shared room, a player's work goes to their own library, and so does a change to a document there.
        for space in {standing.own_space if group == "persona" else home(call)} | (named & {standing.own_space}):
            await check_space(call, space, sum(file.size for file in files))


async def check_space(call: Call, space: str, incoming: int) -> None:
    quotas, standing = call.inn.control.quotas, call.standing
    allowance = quotas.of_player(standing) if space == standing.own_space else quotas.of_space(space)
    await check_room(call.inn.db, allowance, incoming)
