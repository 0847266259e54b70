"""Taking a changed config file into a running process. A call that is under way ends as it began."""

import asyncio
import logging
from collections.abc import Callable
from typing import NamedTuple

from innkeep.bot.access import Access
from innkeep.bot.config import Config
from innkeep.bot.locales import english
from innkeep.bot.logs import adjust_logging
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.fits import Fits
from innkeep.core.llm.metering import Meter
from innkeep.core.llm.models import DEFAULT, Model, link_fallbacks
from innkeep.errors import UserError

Reread = Callable[[], Config]

log = logging.getLogger(__name__)


class Reloaded(NamedTuple):
    """Sections of the config, by name."""

    applied: list[str]
    waiting: list[str]  # For a restart.


class Reloader:
    def __init__(
        self, config: Config, reread: Reread | None, access: Access, models: dict[str, Model], meter: Meter, fits: Fits
    ) -> None:
        self._config, self._reread, self._access, self._models, self._meter = config, reread, access, models, meter
        # The file's own words for what is in force. `config` differs where start-up has found or fetched a model.
        self._in_force = reread() if reread else config
        self._fits, self._opened = fits, list[Model]()

    async def aclose(self) -> None:
        for model in self._opened:
            await model.aclose()

    async def reload(self) -> Reloaded:
        """Raises UserError, with nothing changed, if the file has a mistake."""
        if not self._reread:
            raise UserError("admin-no-file")
        new, old = await asyncio.to_thread(self._reread), self._in_force
        if DEFAULT in old.connections and DEFAULT not in new.connections:
            raise UserError("config-no-connection")
        changed = [name for name in Config.model_fields if getattr(old, name) != getattr(new, name)]
        applied = [name for name in changed if _can_apply(name, old, new)]
        for name in applied:
            if name == "connections":
                self._connect(old.connections, new.connections)
            else:
                setattr(self._config, name, getattr(new, name))
            setattr(old, name, getattr(new, name))
        if "access" in applied:
            self._access.configure(new.access)
        adjust_logging(new.secrets, new.monitoring)
        reloaded = Reloaded(applied, [name for name in changed if name not in applied])
        log.info(english("admin-reloaded", count=len(applied), names=", ".join(applied)))
        if reloaded.waiting:
            log.warning(english("admin-needs-restart", names=", ".join(reloaded.waiting)))
        return reloaded

    async def reload_or_log(self) -> None:
        """Where nobody waits for an answer."""
        try:
            await self.reload()
        except UserError as error:
            log.error(english("admin-not-reloaded", problem=english(error.key, **error.details)))

    def _connect(self, old: dict[str, Connection], new: dict[str, Connection]) -> None:
        for name in old.keys() - new.keys():
            del self._models[name], self._config.connections[name]
        for name, connection in new.items():
            if connection == old.get(name):
                continue
            self._config.connections[name] = connection
            if model := self._models.get(name):
                model.connect(connection)
            else:
                model = self._models[name] = Model(name, connection, self._fits)
                model.meter = self._meter
                self._opened.append(model)
        link_fallbacks(self._models)


def _can_apply(section: str, old: Config, new: Config) -> bool:
    if section == "connections":
        return _embedded(old) == _embedded(new)
    if section == "monitoring":
        return (old.monitoring.host, old.monitoring.port) == (new.monitoring.host, new.monitoring.port)
    return section in ("access", "quotas", "grace_seconds")


def _embedded(config: Config) -> dict[str, Connection]:
    """Each is a process with a model in memory, which is not swapped under its streams."""
    return {name: each for name, each in config.connections.items() if each.kind == "embedded"}
