"""The part of the story that a prompt can use. Reading it costs the same however long the chat is."""

import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Select, bindparam
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.snapshots import BEFORE, CONFIDED, REACH, snapshot
from innkeep.core.chats.squashes import TOLD, known_squashes
from innkeep.core.chats.whispers import heard, whisperers
from innkeep.core.chats.witnesses import Viewpoint
from innkeep.core.prompt.scene import Action, Line, Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.voices import with_voices
from innkeep.core.store.tables import Message, Role, Whisper
from innkeep.core.store.tables.squashes import Squash
from innkeep.core.text.sealing import sealed

PAGE = 250  # Messages read at a time.
SPARE = 1.2  # A little more is read than can fit, so that the window is always full.
LONGEST_ABSENCE = 5000  # Messages. No character's history is looked for across a longer gap.
WHISPERED = "[Whispered to {}; nobody else hears it] {}"
WHISPER_MARK = re.compile(r"^\[Whispered to [^\]\n]*\]\s*")

_COLUMNS = (Message.role, Message.name, Message.text, Message.card_id, Message.created_at)
_LINES = (
    BEFORE.add_columns(*_COLUMNS, Message.person, Message.persona_id, Message.voiced).where(~Message.hidden).limit(PAGE)
)


async def with_history(session: AsyncSession, scene: Scene, cue: Cue, viewpoint: Viewpoint, *, squashed: bool) -> Scene:
    """The scene with what is known of the story at that cue, and the snapshot that it left."""
    below, speaker_id = cue.below, cue.speaker.document.id
    characters = SPARE * scene.context / scene.count.plain
    squashes = await known_squashes(session, scene.chat_id, viewpoint, below - 1) if squashed else []
    rows, oldest = await _newest_first(session, viewpoint, scene.chat_id, below, characters, squashes)
    history = [
        Line(depth, role, name, text, role is Role.CHARACTER and card_id != speaker_id and name != scene.card.name)
        for depth, role, name, text, card_id, *_ in reversed(rows)
    ]
    if told := [each for each in squashes if each.last >= oldest]:
        history += [Line(each.last, Role.NARRATOR, "", sealed(TOLD.format(each.text))) for each in told]
        history.sort(key=lambda line: line.depth)
    said_at = [row.created_at for row in rows[:REACH] if row.role is Role.PLAYER]
    idle = said_at[0] - said_at[1] if len(said_at) > 1 else 0
    state = await snapshot(session, scene.chat_id, below, viewpoint, scene.context)
    scene = replace(scene, history=history, state=state, idle_seconds=idle)
    scene = await with_voices(
        session, scene, rows, None if cue.whisper_id or cue.action is Action.IMPERSONATE else cue.person
    )
    if viewpoint.confidant:
        end = below - (scene.action is Action.CONTINUE)  # Nothing may follow a message that is being continued.
        whispers = await heard(session, scene.chat_id, viewpoint, oldest, end)
        scene = _overhearing(scene, whispers, cue.whisper_id)
        # Older whispers count too, since recall may bring them back.
        if confided := await whisperers(session, scene.chat_id, viewpoint, end):
            scene = replace(scene, state=state | {CONFIDED: sorted(confided.union(state.get(CONFIDED, ())))})
    if viewpoint.late:  # What an imported story had reached was reached without them.
        scene = replace(scene, metadata=scene.metadata.model_copy(update={"variables": {}, "timed_lore": {}}))
    return scene if viewpoint.seat is None and not squashes else replace(scene, length=below)


def _overhearing(scene: Scene, whispers: Sequence[Whisper], answering: int | None) -> Scene:
    """With the whispers in their places. It ends at the one that is being answered."""
    if not whispers:
        return scene
    lines = list(scene.history)
    for each in whispers:
        lines.append(Line(each.depth, Role.PLAYER, each.name, WHISPERED.format(each.hearer, each.text)))
        if each.id == answering:
            break
        if each.answer:
            lines.append(Line(each.depth, Role.CHARACTER, each.hearer, WHISPERED.format(each.name, each.answer)))
    return replace(scene, history=sorted(lines, key=lambda line: line.depth))


@functools.lru_cache(256)
def _lines(viewpoint: Viewpoint) -> Select[*tuple[Any, ...]]:
    if not viewpoint.partial:
        return _LINES
    return _LINES.where(viewpoint.witnessed(), Message.depth >= bindparam("below") - LONGEST_ABSENCE)


async def _newest_first(
    session: AsyncSession, viewpoint: Viewpoint, chat_id: int, below: int, characters: float, squashes: Sequence[Squash]
) -> tuple[list[Any], int]:
    """The rows that are not squashed, and the depth back to which the story was read: -1 for its beginning."""
    connection = await session.connection()
    rows: list[Any] = []
    while True:
        page = (await connection.execute(_lines(viewpoint), {"chat": chat_id, "below": below})).all()
        met = next((each for each in squashes if page and page[-1].depth <= each.last < below), None)
        kept = [row for row in page if row.depth > met.last] if met else page
        rows += kept
        if len(page) < PAGE and not met:
            return rows, -1
        below = met.first if met else page[-1].depth
        characters -= sum(len(row.text) + 1 for row in kept) + len(met.text if met else "")
        if characters <= 0:
            return rows, below
