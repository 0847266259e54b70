"""The part of the story that a prompt can use. Reading it costs the same however long the chat is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Text, cast, select

from innkeep.core.chats.tree import Tree
from innkeep.core.prompt.scene import Line, Scene
from innkeep.core.store.tables import Json, Message, Role

PAGE = 250  # Messages read at a time.
SPARE = 1.2  # A little more is read than can fit, so that the window is always full.
SNAPSHOT_REACH = 100  # Messages. Every finished reply has a snapshot, so only an imported story has none this near.
COLUMNS = (Message.depth, Message.role, Message.name, Message.text, Message.card_id, Message.created_at)


async def with_history(tree: Tree, scene: Scene, speaker_id: int, below: int) -> Scene:
    """The scene with the messages of less depth than `below`, and the snapshot that they left."""
    rows = await _newest_first(tree, below, SPARE * scene.context / scene.count.plain)
    history = [
        Line(depth, role, name, text, role is Role.CHARACTER and card_id != speaker_id and name != scene.card.name)
        for depth, role, name, text, card_id, _ in reversed(rows)
    ]
    said_at = [row.created_at for row in rows[:SNAPSHOT_REACH] if row.role is Role.PLAYER]
    idle = said_at[0] - said_at[1] if len(said_at) > 1 else 0
    return replace(scene, history=history, state=await snapshot(tree, below), idle_seconds=idle)


async def snapshot(tree: Tree, below: int) -> Json:
    """Variables, timed lore and the window's start. They hang on a message, so they follow swipes and undos."""
    near = tree.story().where(Message.depth < below).with_only_columns(Message.depth, Message.state)
    recent = near.limit(SNAPSHOT_REACH).subquery()
    latest = select(recent.c.state).where(cast(recent.c.state, Text) != "{}").order_by(recent.c.depth.desc())
    return await tree.session.scalar(latest.limit(1)) or {}


async def _newest_first(tree: Tree, below: int, characters: float) -> Sequence[Any]:
    query = tree.story().where(~Message.hidden).with_only_columns(*COLUMNS).limit(PAGE)
    connection = await tree.session.connection()
    rows: list[Any] = []
    while characters > 0:
        page = (await connection.execute(query.where(Message.depth < below))).all()
        rows += page
        if len(page) < PAGE:
            break
        below, characters = page[-1].depth, characters - sum(len(row.text) + 1 for row in page)
    return rows
