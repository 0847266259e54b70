"""Every table. A change here needs a migration; a test holds the two equal."""

import importlib
import pkgutil

from innkeep.core.store.kinds import Json, Kind
from innkeep.core.store.tables.base import NEVER_REUSE_IDS, Base
from innkeep.core.store.tables.door import Grant, SeenEvent
from innkeep.core.store.tables.library import Binding, Blob, Document, Entry, Original, Revision, Setting
from innkeep.core.store.tables.story import (
    CastMember,
    Chat,
    DefaultPersona,
    Derived,
    Message,
    Player,
    Post,
    Poster,
    Role,
    Status,
    Whisper,
)

__all__ = [
    "NEVER_REUSE_IDS",
    "Base",
    "Binding",
    "Blob",
    "CastMember",
    "Chat",
    "DefaultPersona",
    "Derived",
    "Document",
    "Entry",
    "Grant",
    "Json",
    "Kind",
    "Message",
    "Original",
    "Player",
    "Post",
    "Poster",
    "Revision",
    "Role",
    "SeenEvent",
    "Setting",
    "Status",
    "Whisper",
]

for _module in pkgutil.iter_modules(__path__):  # A feature's tables are imported from their own module.
    importlib.import_module(f"{__name__}.{_module.name}")
