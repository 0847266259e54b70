"""What a reply said before its last edit. A player's own words need no copy: their post still shows them."""

from innkeep.core.chats.tree import Tree
from innkeep.core.store.tables import Derived, Message

KIND = "before-edit"


async def remember_text(tree: Tree, message: Message) -> None:
    await tree.session.merge(
        Derived(message_id=message.id, kind=KIND, chat_id=tree.chat.id, body={"text": message.text})
    )


async def earlier_text(tree: Tree, message: Message) -> str | None:
    kept = await tree.session.get(Derived, (message.id, KIND))
    return str(kept.body["text"]) if kept else None
