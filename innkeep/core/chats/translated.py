"""The translation that hangs on a message. It counts only while the text that it was made of stands."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.tables import Derived, Json, Message, Role
from innkeep.core.text.digests import digest

KIND = "translation"
DIGEST_BYTES = 12


def translation_row(message: Message, original: str, language: str, text: str) -> Derived:
    body = {"of": digest(original, DIGEST_BYTES), "into": language, "text": text}
    return Derived(message_id=message.id, kind=KIND, chat_id=message.chat_id, body=body)


def still_true(kept: Json | None, original: str, language: str | None = None) -> str | None:
    """The kept translation, if it is of that text, and into that language if one is named."""
    return (
        kept["text"]
        if kept and kept["of"] == digest(original, DIGEST_BYTES) and language in (None, kept["into"])
        else None
    )


async def as_the_model_read(session: AsyncSession, texts: Mapping[int, str]) -> dict[int, str]:
    """Messages' texts by id, with players' in the language in which they reached the model."""
    query = select(Derived.message_id, Derived.body).join(Message).where(Message.role != Role.CHARACTER)
    rows = await session.execute(query.where(Derived.kind == KIND, Derived.message_id.in_(texts)))
    kept = {row.message_id: row.body for row in rows}
    return {number: still_true(kept.get(number), text) or text for number, text in texts.items()}
