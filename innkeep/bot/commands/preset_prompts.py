"""/preset prompts, toggle, edit, examples and layout: what goes into the prompt, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from innkeep.adapters.answers import Answer, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.dials import Pick, Picker, handle
from innkeep.bot.commands.pages import Flag, Pages
from innkeep.bot.commands.passages import Passage, Seen, passage, passage_form, quoting
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import chat_tuning, tune, tuning_of
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.settings import change_settings
from innkeep.core.formats.preset_changes import prompt_in, set_value, switch_prompt
from innkeep.core.formats.presets import Preset, PresetPrompt
from innkeep.core.store.tables import Json
from innkeep.errors import UserError

State = Literal["on", "off"]
Reach = Literal["on", "off", "writer-only"]

FORM_CHARACTERS = 4000  # The most that a form holds everywhere.
LOOSE_PROMPTS = {
    "new_chat_prompt": "preset-prompt-new-chat",
    "new_group_chat_prompt": "preset-prompt-new-group",
    "new_example_chat_prompt": "preset-prompt-new-example",
    "continue_nudge_prompt": "preset-prompt-continue",
    "group_nudge_prompt": "preset-prompt-group",
    "impersonation_prompt": "preset-prompt-impersonate",
}
"""Prompts that are fields of a preset, outside its order."""

NEEDED_SLOTS = {"chatHistory": "history", "worldInfoBefore": "lore", "worldInfoAfter": "lore"}


@dataclass(frozen=True)
class Prompt:
    identifier: str
    name: str
    text: str
    on: bool = True
    slot: bool = False  # The card, the lore or the chat fills it.
    loose: bool = False
    writer_only: bool = False

    @property
    def value(self) -> str:
        return handle(self.identifier, str(self.loose))

    @property
    def label(self) -> str:
        return words("preset-prompt-label", name=self.name, state=self.state)

    @property
    def state(self) -> Reach:
        return "off" if not self.on else "writer-only" if self.writer_only else "on"


class Prompts(Picker[Prompt]):
    """Those of the preset in use."""

    def __init__(self, *, with_loose: bool) -> None:
        super().__init__("preset-prompt-unknown")
        self._with_loose = with_loose

    async def picks(self, viewer: Viewer) -> Sequence[Pick[Prompt]]:
        preset = (await tuning_of(viewer)).preset
        prompts = _ordered(preset)
        if self._with_loose and prompts:
            prompts.sort(key=lambda each: each.slot)
            prompts += [
                Prompt(key, words(name), getattr(preset, key), loose=True) for key, name in LOOSE_PROMPTS.items()
            ]
        return [Pick(each, each.label, each.value, [each.name, each.identifier]) for each in prompts]


class Overwrites(Exception):
    """Leaves the revision unwritten."""


@command("preset prompts", Level.GAME_MASTER)
async def list_prompts(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    tuning = await tuning_of(call)
    if not (prompts := _ordered(tuning.preset)):
        return answer("preset-no-prompts", name=tuning.name)
    pages = Pages("preset prompts", len(prompts), page, turned)
    shown = pages.of(prompts)
    lines = [
        say("preset-prompt-slot" if each.slot else "preset-prompt-line", name=each.label, length=len(each.text))
        for each in shown
    ]
    buttons = [
        button(each.label, "preset toggle", prompt=each.value, state="off" if each.on else "on", page=pages.number)
        for each in shown
    ]
    head = say("preset-prompts", name=tuning.name, on=sum(each.on for each in prompts), count=len(prompts))
    return pages.answer([head, *lines], buttons)


@command("preset toggle", Level.GAME_MASTER)
async def toggle_prompt(
    call: Call, prompt: Annotated[Prompt, Prompts(with_loose=False)], state: Reach | None = None, page: Flag = 0
) -> Answer:
    """`page` is that of the list whose button was pressed."""
    on = state != "off" if state else not prompt.on
    # Switching a prompt off and on again, by a button or by flipping it, keeps its mark.
    writer_only = state == "writer-only" if state and on and not page else prompt.writer_only

    def switch(preset: Json) -> None:
        switch_prompt(preset, prompt.identifier, on)
        if writer_only != prompt.writer_only:
            prompt_in(preset, prompt.identifier)["plugin_extra"] = writer_only

    news = await tune(call, await chat_tuning(call), switch)
    key = "preset-prompt-off" if not on else "preset-prompt-writer-only" if writer_only else "preset-prompt-on"
    lines = [*news, say(key, name=prompt.name)]
    if not on and prompt.identifier in NEEDED_SLOTS:
        lines.append(say("preset-slot-off", slot=NEEDED_SLOTS[prompt.identifier]))
    listed = await list_prompts(call, page, turned=1) if page else Answer("")
    return replace(listed, text="\n".join([*lines, listed.text]).strip())


@command("preset edit", Level.GAME_MASTER)
async def edit_prompt(
    call: Call,
    prompt: Annotated[Prompt, Prompts(with_loose=True)],
    text: str = "",
    file: Attachment | None = None,
    seen: Seen = "",
) -> Answer | Form:
    tuning = await chat_tuning(call)
    if prompt.slot:
        raise UserError("preset-prompt-is-slot", name=prompt.name)
    if not (new := await passage(text, file, seen)):
        if len(prompt.text) > FORM_CHARACTERS:
            return quoting([say("preset-prompt-by-file", name=prompt.name)], prompt.text, prompt.name)
        return passage_form(prompt.name, prompt.text, "preset edit", prompt=prompt.value)
    try:
        news = await tune(call, tuning, lambda preset: _rewrite(preset, prompt, new))
    except Overwrites:
        return new.handed_back()
    key = "preset-prompt-saved" if prompt.on else "preset-prompt-saved-off"
    return Answer("\n".join([*news, say(key, name=prompt.name)]))


@command("preset examples", Level.GAME_MASTER)
async def switch_examples(call: Call, state: State) -> Answer:
    async with call.writing() as tree:
        change_settings(tree.chat, examples=None if state == "on" else False)
    return answer("preset-examples-set", state=state)


@command("preset layout", Level.GAME_MASTER)
async def set_layout(call: Call, layout: Literal["stable", "exact"]) -> Answer:
    tuning = await chat_tuning(call)
    unchanged = tuning.preset.layout == layout  # An imported preset is exact without saying so.
    news = [] if unchanged else await tune(call, tuning, lambda preset: set_value(preset, "innkeep_layout", layout))
    saved = say("preset-saved", name=(await tuning_of(call)).name)
    return Answer("\n".join([*news, saved, say("preset-layout", layout=layout)]))


def _ordered(preset: Preset) -> list[Prompt]:
    return [
        Prompt(
            each.identifier,
            each.name.strip() or each.identifier or "?",
            each.content,
            on,
            each.marker,
            writer_only=each.writer_only,
        )
        for each, on in preset.listed_prompts
    ]


def _rewrite(preset: Json, prompt: Prompt, new: Passage) -> None:
    if prompt.loose:
        holder, key, current = preset, prompt.identifier, getattr(Preset.model_validate(preset), prompt.identifier)
    else:
        holder, key = prompt_in(preset, prompt.identifier), "content"
        current = PresetPrompt.model_validate(holder).content
    if new.overwrites(current):
        raise Overwrites
    holder[key] = new.text
