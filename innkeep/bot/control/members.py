"""Who belongs to which server or group, and with which roles.

The platform is asked about one person at a time. Unlike a list of members, that needs no privileged intent.
"""

import asyncio
import logging
from collections.abc import Iterable
from weakref import WeakValueDictionary

from cachetools import TTLCache

from innkeep.adapters.adapter import Adapter
from innkeep.adapters.room import DeliveryError

REMEMBER_SECONDS = 3600  # For work that follows a person's last message, and for while the platform is failing.
OUTSIDER_SECONDS = 5  # So that a stranger's flood of messages is no flood of calls.
MOST_PEOPLE = 100_000

log = logging.getLogger(__name__)


class Members:
    def __init__(self) -> None:
        self.adapters: dict[str, Adapter] = {}
        self._groups: TTLCache[tuple[str, str], frozenset[str]] = TTLCache(MOST_PEOPLE, REMEMBER_SECONDS)
        self._outsiders: TTLCache[tuple[str, str], bool] = TTLCache(MOST_PEOPLE, OUTSIDER_SECONDS)
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def groups(self, person: str, spaces: Iterable[str]) -> frozenset[str]:
        """Those of the spaces that they were last known to be in, and their roles there."""
        return frozenset(group for space in spaces for group in self._groups.get((person, space), ()))

    def knows(self, person: str, space: str) -> bool:
        return (person, space) in self._groups

    def saw(self, person: str, space: str, roles: frozenset[str]) -> None:
        self._groups[person, space] = roles | {space}

    async def ask(self, person: str, spaces: Iterable[str]) -> None:
        """One person's questions go in order, so that their messages stay in order too."""
        async with self._asking.setdefault(person, asyncio.Lock()):
            await asyncio.gather(*(self._ask(person, space) for space in spaces))

    async def _ask(self, person: str, space: str) -> None:
        if (person, space) in self._outsiders or not (adapter := self.adapters.get(space.partition(":")[0])):
            return
        try:
            roles = await adapter.roles_of(person, space)
        except DeliveryError as error:
            log.warning("Membership of %s could not be checked (%s)", space, error.key)
            return
        if roles is None:
            self._groups[person, space], self._outsiders[person, space] = frozenset(), True
        else:
            self.saw(person, space, roles)
