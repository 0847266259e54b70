"""/lore settings: how every chat of the space scans for lore. These are SillyTavern's World Info settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.dials import DEFAULT, SWITCH, Pick, Picker, Range, chosen, figure, loose
from innkeep.bot.commands.pages import rows
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.formats.lorebooks import LoreSettings
from innkeep.core.library.settings import change_setting, space_settings
from innkeep.errors import UserError

STRATEGIES = {"evenly": 0, "character-first": 1, "space-first": 2}


@dataclass(frozen=True)
class Setting:
    name: str
    key: str  # SillyTavern's.
    values: Range | Mapping[str, int]

    @property
    def label(self) -> str:
        return words(f"lore-setting-{self.name}")

    def read(self, text: str) -> float | None:
        """None stands for the default."""
        if loose(text) == DEFAULT:
            return None
        if isinstance(self.values, Range):
            return self.values.read(text.removesuffix("%").strip())
        return chosen(self.values, text)

    def line(self, current: Mapping[str, float]) -> str:
        value = current[self.key]
        names = {} if isinstance(self.values, Range) else {each: name for name, each in self.values.items()}
        about = words(f"lore-setting-{self.name}.about")
        return say("lore-settings-line", name=self.label, value=names.get(int(value), figure(value)), about=about)


SETTINGS = (
    Setting("scan-depth", "world_info_depth", Range(0, 1000, whole=True)),
    Setting("budget", "world_info_budget", Range(1, 100, whole=True)),
    Setting("budget-cap", "world_info_budget_cap", Range(0, 1_000_000, whole=True)),
    Setting("recursion", "world_info_recursive", SWITCH),
    Setting("recursion-steps", "world_info_max_recursion_steps", Range(0, 100, whole=True)),
    Setting("min-activations", "world_info_min_activations", Range(0, 100, whole=True)),
    Setting("max-depth", "world_info_min_activations_depth_max", Range(0, 1000, whole=True)),
    Setting("names", "world_info_include_names", SWITCH),
    Setting("case-sensitive", "world_info_case_sensitive", SWITCH),
    Setting("whole-words", "world_info_match_whole_words", SWITCH),
    Setting("group-scoring", "world_info_use_group_scoring", SWITCH),
    Setting("strategy", "world_info_character_strategy", STRATEGIES),
)


class Settings(Picker[Setting]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[Setting]]:
        return [
            Pick(each, each.label, each.name, [each.name, each.label, each.key, each.key.removeprefix("world_info_")])
            for each in SETTINGS
        ]


@command("lore settings", Level.GAME_MASTER)
async def lore_settings(
    call: Call, setting: Annotated[Setting, Settings("lore-settings-unknown")] | None = None, value: str = ""
) -> Answer | Form:
    if setting is None:
        if value:
            raise UserError("lore-settings-unknown", name=value)
        current = await _current(call)
        buttons = [button(each.label, "lore settings", setting=each.name) for each in SETTINGS]
        return Answer("\n".join([say("lore-settings"), *(each.line(current) for each in SETTINGS)]), rows(buttons, 3))
    if not value:
        return _ask(setting, await _current(call))
    changes = {setting.key: setting.read(value)}
    async with call.inn.db.write() as session:
        await change_setting(session, call.standing.space, "world_info", changes)
    return Answer("\n".join([say("lore-settings-saved"), setting.line(await _current(call))]))


def _ask(setting: Setting, current: Mapping[str, float]) -> Answer | Form:
    if isinstance(setting.values, Range):
        action = pack_action("lore settings", setting=setting.name)
        return setting.values.form(setting.label, action, "value", current[setting.key])
    buttons = [button(name, "lore settings", setting=setting.name, value=name) for name in setting.values]
    return Answer(setting.line(current), [buttons])


async def _current(call: Call) -> dict[str, float]:
    async with call.inn.db.read() as session:
        stored = (await space_settings(session, call.standing.space)).world_info
    return LoreSettings.model_validate(stored).model_dump(by_alias=True)
