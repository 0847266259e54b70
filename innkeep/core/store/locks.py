"""What a writer on PostgreSQL locks, so that it reads and writes as if it were alone.

Every writer passes one gate. One with no scope closes it, and is alone. One with a scope leaves it open, and waits only
for others of that scope. A name is locked before a chat and never after one, so no two writers wait for each other.
"""

import zlib

from sqlalchemy import Select, func, select

GATE, CHATS, NAMES, PRESENCE = range(0x1EE0, 0x1EE4)

Scope = int | str | None  # A chat's id; a name, such as a room's key; or everything.


def locking(scope: Scope) -> Select[object]:
    if scope is None:
        return select(func.pg_advisory_xact_lock(GATE, 0))
    key = (CHATS, scope) if isinstance(scope, int) else (NAMES, zlib.crc32(scope.encode()) >> 1)
    return select(func.pg_advisory_xact_lock(*key)).select_from(func.pg_advisory_xact_lock_shared(GATE, 0))


def locking_chat(chat_id: Select[int]) -> Select[object]:
    return select(func.pg_advisory_xact_lock(CHATS, chat_id.scalar_subquery()))
