"""A space's own settings. They keep SillyTavern's names, and hold only what someone has set."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.tables import Json, Setting

_SETTINGS = select(Setting.name, Setting.value).filter_by(space=bindparam("space"))


@dataclass(frozen=True)
class SpaceSettings:
    world_info: Json = field(default_factory=dict)
    note: Json = field(default_factory=dict)  # The Author's Note of every chat that has not set its own.
    rows: Mapping[str, Json] = field(default_factory=dict)  # Every setting by its name, features' too.


async def space_settings(session: AsyncSession, space: str) -> SpaceSettings:
    rows = await session.execute(_SETTINGS, {"space": space})
    stored = {row.name: row.value for row in rows}
    return SpaceSettings(stored.get("world_info", {}), stored.get("note", {}), stored)


async def change_setting(session: AsyncSession, space: str, name: str, changes: Mapping[str, object]) -> None:
    if setting := await session.get(Setting, (space, name)):
        setting.value = changed(setting.value, changes)
    else:
        session.add(Setting(space=space, name=name, value=changed({}, changes)))


def changed(values: Json, changes: Mapping[str, object]) -> Json:
    """A copy with the changes made. None removes a value, which brings its default back."""
    return {key: value for key, value in {**values, **changes}.items() if value is not None or key not in changes}
