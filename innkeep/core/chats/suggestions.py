"""A message drafted for a player, until they send it. Each player has one at most, and nobody else can reach it."""

import zlib

from sqlalchemy import delete, select

from innkeep.core.chats.tree import Tree
from innkeep.core.store.tables import Derived


async def keep_suggestion(tree: Tree, person: str, text: str) -> int:
    """Hang it on the story's last message. The number that is returned tells it from the player's earlier ones."""
    await forget_suggestion(tree, person)
    body = {"text": text, "number": (number := zlib.crc32(text.encode()))}
    tree.session.add(
        Derived(message_id=tree.chat.head_id, kind=suggestion_kind(person), chat_id=tree.chat.id, body=body)
    )
    return number


async def suggestion(tree: Tree, person: str, number: int) -> str | None:
    body = await tree.session.scalar(select(Derived.body).filter_by(chat_id=tree.chat.id, kind=suggestion_kind(person)))
    return str(body["text"]) if body and body["number"] == number else None


async def forget_suggestion(tree: Tree, person: str) -> None:
    await tree.session.execute(delete(Derived).filter_by(chat_id=tree.chat.id, kind=suggestion_kind(person)))


def suggestion_kind(person: str) -> str:
    return f"suggestion:{person}"
