"""A few figures about each of a chat's recent turns. A trace holds no story text, so it is small whatever the chat."""

from pydantic import BaseModel
from sqlalchemy import bindparam, delete, insert, select

from innkeep.core.chats.tree import Tree
from innkeep.core.store.tables import Derived

KIND = "trace"
KEPT = 12  # For each chat.

_OURS = (Derived.chat_id == bindparam("chat"), Derived.kind == KIND)
_OTHERS = select(Derived.message_id).where(*_OURS, Derived.message_id != bindparam("message"))
_NEWEST = _OTHERS.order_by(Derived.message_id.desc()).limit(KEPT - 1)
_STALE = delete(Derived).where(*_OURS, Derived.message_id.not_in(_NEWEST))


class Trace(BaseModel):
    """What is None was not known."""

    messages_left_out: int = 0
    lore_left_out: int = 0
    reused: float | None = None  # The share of the prompt that began as the previous one did.
    prompt_tokens: int | None = None  # As the backend counted them.
    cached_tokens: int | None = None
    waited: float | None = None  # Seconds until the first token.
    speed: float | None = None  # Tokens a second from then on.
    out_of_tokens: bool = False

    @property
    def cached(self) -> float | None:
        """The share of the prompt that the backend says it did not read again."""
        known = self.prompt_tokens and self.cached_tokens is not None
        return (self.cached_tokens or 0) / (self.prompt_tokens or 1) if known else None


async def keep_trace(tree: Tree, message_id: int, trace: Trace) -> None:
    """Hang a trace on a reply, in place of any that it had, and let the chat's oldest go."""
    connection, body = await tree.session.connection(), trace.model_dump(exclude_defaults=True)
    await connection.execute(_STALE, {"chat": tree.chat.id, "message": message_id})
    row = {"message_id": message_id, "kind": KIND, "chat_id": tree.chat.id, "body": body}
    await connection.execute(insert(Derived), row)


async def recent_traces(tree: Tree) -> dict[int, Trace]:
    """By the reply's id, oldest first. Swipes that were passed over count too: the backend wrote them."""
    query = select(Derived.message_id, Derived.body).filter_by(chat_id=tree.chat.id, kind=KIND)
    rows = await tree.session.execute(query.order_by(Derived.message_id))
    return {message_id: Trace.model_validate(body) for message_id, body in rows}
