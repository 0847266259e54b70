"""The pictures that players enclose. They hang on their message, so they are branched and deleted with it."""

import base64
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.settings import change_feature
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.store.tables import Derived, Message, Status

NAME = "pictures"  # Of the rows, and of the setting that only a chat with pictures has.


async def keep_pictures(tree: Tree, message_id: int, jpegs: Sequence[bytes]) -> None:
    """Unless the message has been deleted meanwhile."""
    message = await tree.session.get(Message, message_id)
    if message and message.status is not Status.REMOVED:
        body = {"jpegs": [base64.b64encode(jpeg).decode() for jpeg in jpegs]}
        await tree.session.merge(Derived(message_id=message_id, kind=NAME, chat_id=tree.chat.id, body=body))
        change_feature(tree.chat, NAME)


async def latest_pictures(
    session: AsyncSession, chat_id: int, viewpoint: Viewpoint, depths: range, most: int
) -> list[tuple[int, bytes]]:
    """Each with its message's depth, oldest first."""
    query = (
        select(Message.depth, Derived.body)
        .join(Derived)
        .where(Derived.chat_id == chat_id, Derived.kind == NAME, Message.depth.between(depths.start, depths.stop - 1))
        .where(Message.on_path, ~Message.hidden, Message.status != Status.REMOVED, viewpoint.witnessed())
    )
    rows = (await session.execute(query.order_by(Message.depth.desc()).limit(most))).all()
    found = [(depth, jpeg) for depth, body in reversed(rows) for jpeg in body["jpegs"]]
    return [(depth, base64.b64decode(jpeg)) for depth, jpeg in found[-most:]]
