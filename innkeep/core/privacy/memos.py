"""Emptying the caches that know no chat, and so cannot be told to forget one."""

import re
import sys

from innkeep.core.store.database import Database


def clear_memos(db: Database) -> None:
    """They are looked for, not listed, so that none is missed. What they held is quickly worked out again."""
    for name, module in [*sys.modules.items()]:
        for value in [*vars(module).values()] if name.startswith("innkeep.core.") else ():
            if hasattr(value, "__wrapped__") and hasattr(value, "cache_clear") and not _holds_constants(value):
                value.cache_clear()
    re.purge()
    for engine in (db.readers, db.writers):
        engine.clear_compiled_cache()  # A compiled statement keeps the values that it first ran with.


def _holds_constants(memo: object) -> bool:
    """Nothing that people write goes into a cache without a limit."""
    return hasattr(memo, "cache_parameters") and memo.cache_parameters()["maxsize"] is None
