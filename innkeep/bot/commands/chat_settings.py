"""/chat settings: how this chat is played when several players or characters share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Annotated

from innkeep.adapters.answers import Answer, Field, Form
from innkeep.adapters.commands import pack_action
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.dials import DEFAULT, SWITCH, Pick, Picker, Range, chosen, loose
from innkeep.bot.commands.pages import Flag, rows
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import control
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.group import LONGEST_QUIET, LONGEST_ROUND, LONGEST_RUN, CardMode, Steering, Strategy, TurnTaking
from innkeep.core.chats.players import persona_of
from innkeep.core.chats.settings import change_group, group_of
from innkeep.core.chats.speakers import awaited, spoken_in
from innkeep.errors import UserError

COMMAND = "chat settings"
NO_MARKS = "none"
MOST_MARKS, LONGEST_MARK = 8, 12


@dataclass(frozen=True)
class Setting:
    name: str
    field: str  # Of `GroupSettings`.
    values: Range | Mapping[str, object] | None  # None for the marks, which are typed.
    needs_cast: bool = False  # It means nothing with one character.

    @property
    def key(self) -> str:
        return f"together-{self.name}"

    def read(self, text: str) -> object:
        """None stands for the default."""
        if loose(text) == DEFAULT:
            return None
        if self.values is None:
            return _read_marks(text)
        return self.values.read(text) if isinstance(self.values, Range) else chosen(self.values, text)

    def spell(self, value: object) -> str:
        """As it would be typed."""
        if isinstance(self.values, Mapping):
            return next(name for name, each in self.values.items() if each == value)
        return (", ".join(value) or NO_MARKS) if isinstance(value, tuple) else str(value)

    def line(self, value: object) -> str:
        spelled = self.spell(value)
        about = words(f"{self.key}.{spelled if isinstance(self.values, Mapping) else 'about'}")
        return say("together-line", name=words(self.key), value=spelled, about=about)


def _named(choices: type[Enum]) -> dict[str, object]:
    return {each.name.lower().replace("_", "-"): each for each in choices}


REPOST = Setting("repost", "repost", SWITCH)
SETTINGS = (
    Setting("turns", "turn_taking", _named(TurnTaking)),
    Setting("quiet", "quiet_seconds", Range(1, LONGEST_QUIET, whole=True)),
    Setting("round", "round_seconds", Range(1, LONGEST_ROUND, whole=True)),
    Setting("steering", "steering", _named(Steering)),
    Setting("ooc", "ooc_marks", None),
    REPOST,
    Setting("witnesses", "witnesses", SWITCH),
    Setting("replies", "activation_strategy", _named(Strategy), needs_cast=True),
    Setting("cards", "generation_mode", _named(CardMode), needs_cast=True),
    Setting("twice", "allow_self_responses", SWITCH, needs_cast=True),
    Setting("run", "run_length", Range(1, LONGEST_RUN, whole=True), needs_cast=True),
)


class Settings(Picker[Setting]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[Setting]]:
        return [Pick(each, words(each.key), each.name, [each.name, words(each.key), each.field]) for each in SETTINGS]


@command(COMMAND)
async def chat_settings(
    call: Call, setting: Annotated[Setting, Settings("together-unknown")] | None = None, value: str = "", back: Flag = 0
) -> Answer | Form:
    """Every player may look, since these are the rules that they play by."""
    chat = await call.chat()
    if setting is None:
        if value:
            raise UserError("together-unknown", name=value)
        return await _overview(call, "together-heading", replaces=bool(back))
    if not call.manages:
        raise UserError("together-masters-only")
    if setting not in await _offered(call):
        raise UserError("together-needs-cast" if setting.needs_cast else "together-no-reposts", name=words(setting.key))
    if not value:
        return _ask(setting, getattr(group_of(chat), setting.field))
    changes = {setting.field: setting.read(value)}
    async with call.writing() as tree:
        change_group(tree.chat, **changes)
    call.inn.director.wake(call.room, chat.id)  # What is waiting may be due under the new rules.
    return await _overview(call, "together-saved", replaces=True)


async def _offered(call: Call) -> list[Setting]:
    several = len(await call.cast()) > 1
    offered = [each for each in SETTINGS if several or not each.needs_cast]
    return [each for each in offered if each is not REPOST or call.room.can.reposts]


async def _overview(call: Call, heading: str, *, replaces: bool) -> Answer:
    offered = await _offered(call)
    async with call.reading() as tree:
        group = group_of(tree.chat)
        lines = [say(heading), *(each.line(getattr(group, each.field)) for each in offered)]
        spoken = spoken_in(await tree.unsettled()) if group.turn_taking is TurnTaking.ROUNDS else []
        if spoken and (late := await awaited(tree, spoken)):
            names = [(await persona_of(tree.session, player)).name for player in late]
            lines.append(say("together-round-awaits", names=", ".join(names)))
    if group.repost and REPOST in offered and not await call.room.may_repost():
        lines.append(say("together-repost-needs-rights"))
    buttons = [control(each.key, COMMAND, setting=each.name) for each in offered if call.manages]
    return Answer("\n".join(lines), rows(buttons, 3), replaces=replaces)


def _ask(setting: Setting, current: object) -> Answer | Form:
    title, action = words(setting.key), pack_action(COMMAND, setting=setting.name)
    if setting.values is None:
        return Form(title, action, [Field("value", words("together-ooc.label"), setting.spell(current), long=False)])
    if isinstance(setting.values, Range):
        assert isinstance(current, int)
        return setting.values.form(title, action, "value", current)
    lines = [say("together-choose", name=title, value=setting.spell(current))]
    lines += [say("together-choice", value=name, about=words(f"{setting.key}.{name}")) for name in setting.values]
    buttons = [button(name, COMMAND, setting=setting.name, value=name) for name in setting.values]
    return Answer(
        "\n".join(lines), rows([*buttons, control("together-back-button", COMMAND, back=1)], 3), replaces=True
    )


def _read_marks(text: str) -> list[str]:
    marks = [] if loose(text) == NO_MARKS else [each.split() for each in text.split(",") if each.strip()]
    if len(marks) > MOST_MARKS or any(len(mark) > 2 or max(map(len, mark)) > LONGEST_MARK for mark in marks):
        raise UserError("together-bad-marks", most=MOST_MARKS, longest=LONGEST_MARK)
    # One that could begin any sentence would keep the story's own messages out of it, and for good.
    if word := next((mark[0] for mark in marks if mark[0].isalnum()), None):
        raise UserError("together-mark-is-word", mark=word)
    return [" ".join(mark) for mark in marks]
