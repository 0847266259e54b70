"""Variables, timed lore and the window's start. They hang on a message, so they follow swipes and undos.

Characters who know the same things share one line of snapshots. One who has missed a scene or heard a whisper has a
line of their own, and takes from the others only the variables that a message set in their presence.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, Text, bindparam, cast, select, true
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.store.tables import Json, Message, Status

REACH = 100  # Messages. Every finished reply has a snapshot, so only an imported story has none this near.
OWN_REACH = 1000  # A character who has been silent for longer starts afresh.

OWNER = "owner"  # The seat whose own line it is in.
SHARERS = "sharers"  # Otherwise, the seats that shared it when it was made.
SET = "set"  # The variables that the message's own text changed.
CONTEXT = "context"  # The size that its window was fitted to.
CONFIDED = "confided"  # The people whose whispers went into it. Unlike the rest, this is handed on.
# Where each sort of variable notes those that a whisper may have set, with their values before. Handed on too.
VEILS = {"variables": "veiled", "globals": "veiled-globals"}

# Built once: putting a statement together costs more than running it, and a player is waiting for these.
BEFORE = (
    select(Message.depth)
    .where(Message.chat_id == bindparam("chat"), Message.on_path == true(), Message.depth < bindparam("below"))
    .where(Message.status != Status.REMOVED)
    .order_by(Message.depth.desc())
)


def _newest_first(reach: int) -> Select[Any, Any]:
    near = BEFORE.add_columns(Message.state, Message.witnesses).limit(reach).subquery()
    return select(near.c.state, near.c.witnesses).where(cast(near.c.state, Text) != "{}").order_by(near.c.depth.desc())


_NEWEST = _newest_first(REACH).limit(1)
_FURTHER = (_newest_first(REACH // 5), _newest_first(OWN_REACH))


async def snapshot(
    session: AsyncSession, chat_id: int, below: int, viewpoint: Viewpoint = ALOUD, context: int | None = None
) -> Json:
    """As the messages of less depth than `below` left it, for a prompt of that `context`."""
    connection, place = await session.connection(), {"chat": chat_id, "below": below}
    newest: Json = await connection.scalar(_NEWEST, place) or {}
    if not newest or (viewpoint == ALOUD and OWNER not in newest and _fits(newest, context)):
        return _unmarked(newest)
    for query in _FURTHER:
        rows = (await connection.execute(query, place)).all()
        if (at := next((n for n, row in enumerate(rows) if _serves(row.state, viewpoint)), None)) is not None:
            break
    own: Json = {} if at is None else rows[at].state
    state = _unmarked(own)
    for row in reversed(rows[:at]):
        if SET in row.state and (not viewpoint.partial or viewpoint.among(row.witnesses)):
            state["variables"] = state.get("variables", {}) | row.state[SET]
    return state | _window(own, [row.state for row in rows], context)


def marked(state: Json, before: Json, viewpoint: Viewpoint, sharers: Sequence[int], context: int | None) -> Json:
    """What to store in a chat whose characters may know different things. `before` is without the message's text."""
    known = before.get("variables", {})
    changed = {name: value for name, value in state.get("variables", {}).items() if known.get(name) != value}
    whose: Json = {SHARERS: [*map(str, sharers)]} if viewpoint.seat is None else {OWNER: viewpoint.seat}
    told = {SET: changed} if changed and not state.get(CONFIDED) else {}
    return _unmarked(state) | whose | told | {CONTEXT: context}


def veiled(state: Json, before: Json) -> Json:
    """What a prompt left, noting the variables that it changed from the state `before` if a whisper went into it."""
    if not state.get(CONFIDED):
        return state
    for sort, veil in VEILS.items():
        known, now = before.get(sort, {}), state.get(sort, {})
        if changed := {name: known.get(name) for name, value in now.items() if known.get(name) != value}:
            state = state | {veil: changed | state.get(veil, {})}
    return state


def in_public(state: Json) -> Json:
    """With the variables as the whole table may see them."""
    for sort, veil in VEILS.items():
        if veil in state:
            variables = state.get(sort, {}) | state[veil]
            state = state | {sort: {name: value for name, value in variables.items() if value is not None}}
    return state


def _serves(state: Json, viewpoint: Viewpoint) -> bool:
    if OWNER not in state:
        return viewpoint.seat is None or viewpoint.among(state.get(SHARERS))
    readable = viewpoint.reader is None or set(state.get(CONFIDED, ())) <= {viewpoint.reader}
    return readable and state[OWNER] == viewpoint.seat


def _fits(state: Json, context: int | None) -> bool:
    return context is None or state.get(CONTEXT, context) == context


def _window(own: Json, states: Sequence[Json], context: int | None) -> Json:
    """Its start tells no secret, and sharing it keeps a prompt's beginning the same when the speaker changes."""
    alike = [state for state in states if _fits(state, context)][:1] + [own] * _fits(own, context)
    return {key: max((state.get(key, 0) for state in alike), default=0) for key in ("window", "examples_out")}


def _unmarked(state: Json) -> Json:
    return {key: value for key, value in state.items() if key not in (OWNER, SHARERS, SET, CONTEXT)}
