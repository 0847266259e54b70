"""The audit log: who granted, withdrew or deleted what."""

import logging

from innkeep.adapters.events import Person
from innkeep.core.store.database import Database
from innkeep.core.store.tables.control import AuditEntry

LONGEST_SUBJECT = 200

log = logging.getLogger(__name__)


async def audit(db: Database, space: str, by: Person, action: str, subject: str) -> None:
    """The process's own log gets the ids alone: it cannot be erased later, as the table can."""
    entry = AuditEntry(space=space, person=by.id, name=by.name, action=action, subject=subject[:LONGEST_SUBJECT])
    async with db.write() as session:
        session.add(entry)
    log.info("Audit: %s by %s in %s", action, by.id, space)
