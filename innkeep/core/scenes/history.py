"""The part of the story that a prompt can use. Reading it costs the same however long the chat is."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Text, bindparam, cast, select, true
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.prompt.scene import Line, Scene
from innkeep.core.store.tables import Json, Message, Role, Status

PAGE = 250  # Messages read at a time.
SPARE = 1.2  # A little more is read than can fit, so that the window is always full.
SNAPSHOT_REACH = 100  # Messages. Every finished reply has a snapshot, so only an imported story has none this near.

# Built once: putting a statement together costs more than running it, and a player is waiting for these.
_BEFORE = (
    select(Message.depth)
    .where(Message.chat_id == bindparam("chat"), Message.on_path == true(), Message.depth < bindparam("below"))
    .where(Message.status != Status.REMOVED)
    .order_by(Message.depth.desc())
)
_COLUMNS = (Message.role, Message.name, Message.text, Message.card_id, Message.created_at)
_LINES = _BEFORE.add_columns(*_COLUMNS).where(~Message.hidden).limit(PAGE)
_NEAR = _BEFORE.add_columns(Message.state).limit(SNAPSHOT_REACH).subquery()
_SNAPSHOT = select(_NEAR.c.state).where(cast(_NEAR.c.state, Text) != "{}").order_by(_NEAR.c.depth.desc()).limit(1)


async def with_history(session: AsyncSession, scene: Scene, speaker_id: int, below: int) -> Scene:
    """The scene with the messages of less depth than `below`, and the snapshot that they left."""
    rows = await _newest_first(session, scene.chat_id, below, SPARE * scene.context / scene.count.plain)
    history = [
        Line(depth, role, name, text, role is Role.CHARACTER and card_id != speaker_id and name != scene.card.name)
        for depth, role, name, text, card_id, _ in reversed(rows)
    ]
    said_at = [at for _, role, *_, at in rows[:SNAPSHOT_REACH] if role is Role.PLAYER]
    idle = said_at[0] - said_at[1] if len(said_at) > 1 else 0
    return replace(scene, history=history, state=await snapshot(session, scene.chat_id, below), idle_seconds=idle)


async def snapshot(session: AsyncSession, chat_id: int, below: int) -> Json:
    """Variables, timed lore and the window's start. They hang on a message, so they follow swipes and undos."""
    return await (await session.connection()).scalar(_SNAPSHOT, {"chat": chat_id, "below": below}) or {}


async def _newest_first(session: AsyncSession, chat_id: int, below: int, characters: float) -> list[Any]:
    connection = await session.connection()
    rows: list[Any] = []
    while characters > 0:
        page = (await connection.execute(_LINES, {"chat": chat_id, "below": below})).all()
        rows += page
        if len(page) < PAGE:
            break
        below, characters = page[-1].depth, characters - sum(len(row.text) + 1 for row in page)
    return rows
