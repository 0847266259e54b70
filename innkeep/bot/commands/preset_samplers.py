"""/preset samplers, set, order and length: how the model picks its words, and how many."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from innkeep.adapters.answers import Answer, Field, Form
from innkeep.adapters.commands import pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer
from innkeep.bot.commands.dials import Pick, Picker, Range, figure, loose
from innkeep.bot.commands.pages import rows
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.tuning import chat_tuning, control, facts_of, tune, tuning_of
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.diagnosis.doctor import HARSH_PENALTY, HOT
from innkeep.core.formats.preset_changes import STAGES, set_order, set_value
from innkeep.core.formats.presets import TEXT_SPELLING, Preset
from innkeep.core.llm.backend import Facts
from innkeep.core.prompt.build import MAX_REPLY_SHARE
from innkeep.core.store.tables import Json
from innkeep.errors import UserError

SHARE = Range(0, 1)
LENGTH = Range(1, 200_000, whole=True)
STAGE_NAMES = {stage: stage.replace("_", "-") for stage in STAGES} | {"penalties": "penalty"}


@dataclass(frozen=True)
class Sampler:
    name: str
    key: str  # Its field in a preset.
    stage: str
    range: Range
    off: float | None = None  # The value at which it does nothing.
    caution_above: float | None = None

    @property
    def label(self) -> str:
        return words(f"sampler-{self.name}")

    def value(self, preset: Preset) -> float | None:
        value: float | None = getattr(preset, self.key)
        return value

    def is_on(self, preset: Preset) -> bool:
        return self.off is not None and self.value(preset) not in (None, self.off)

    def cautions(self, preset: Preset) -> list[str]:
        if self.caution_above is None or (self.value(preset) or 0) <= self.caution_above:
            return []
        return [say(f"sampler-{self.name}.caution", limit=figure(self.caution_above))]

    def lines(self, preset: Preset, facts: Facts) -> list[str]:
        value = self.value(preset)
        shown = words("sampler-unset") if value is None else figure(value)
        line = say("sampler-line", name=self.label, value=shown, about=words(f"sampler-{self.name}.about"))
        ignored = "" if self.key in facts.samplers else " " + say("sampler-ignored")
        return [line + ignored, *self.cautions(preset)]


SAMPLERS = (
    Sampler("temperature", "temperature", "temperature", Range(0, 5), off=1, caution_above=HOT),
    Sampler("top-k", "top_k", "top_k", Range(0, 1000, whole=True), off=0),
    Sampler("top-p", "top_p", "top_p", SHARE, off=1),
    Sampler("min-p", "min_p", "min_p", SHARE, off=0),
    Sampler("dry", "dry_multiplier", "dry", Range(0, 5), off=0),
    Sampler("dry-base", "dry_base", "dry", Range(1, 4)),
    Sampler("dry-length", "dry_allowed_length", "dry", Range(1, 100, whole=True)),
    Sampler("penalty", "repetition_penalty", "penalties", Range(1, 3), off=1, caution_above=HARSH_PENALTY),
    Sampler("penalty-range", "repetition_penalty_range", "penalties", Range(0, 1_000_000, whole=True)),
    Sampler("frequency", "frequency_penalty", "penalties", Range(-2, 2), off=0),
    Sampler("presence", "presence_penalty", "penalties", Range(-2, 2), off=0),
    Sampler("xtc", "xtc_probability", "xtc", SHARE, off=0),
    Sampler("xtc-threshold", "xtc_threshold", "xtc", SHARE),
)


class Samplers(Picker[Sampler]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[Sampler]]:
        return [
            Pick(each, each.label, each.name, [each.name, each.label, each.key, TEXT_SPELLING.get(each.key, each.key)])
            for each in SAMPLERS
        ]


@command("preset samplers")
async def show_samplers(call: Call) -> Answer:
    tuning = await tuning_of(call)
    facts = await facts_of(call, tuning.settings)
    lines = [line for each in SAMPLERS for line in each.lines(tuning.preset, facts)]
    buttons = [button(each.label, "preset set", sampler=each.name) for each in SAMPLERS]
    buttons.append(control("sampler-order-button", "preset order"))
    text = "\n".join([say("sampler-list", name=tuning.name), *lines, _order_line(tuning.preset)])
    return Answer(text, rows(buttons, 3) if call.manages else ())


@command("preset set", Level.GAME_MASTER)
async def set_sampler(
    call: Call, sampler: Annotated[Sampler, Samplers("sampler-unknown")], value: str = ""
) -> Answer | Form:
    tuning = await chat_tuning(call)
    if not value:
        action = pack_action("preset set", sampler=sampler.name)
        return sampler.range.form(sampler.label, action, "value", sampler.value(tuning.preset))
    number = sampler.off if loose(value) == "off" and sampler.off is not None else sampler.range.read(value)
    overruled = sampler.key == "temperature" and tuning.preset.dynatemp

    def change(preset: Json) -> None:
        set_value(preset, sampler.key, number)
        if overruled:
            preset["dynatemp"] = False

    news, now = await tune(call, tuning, change), await tuning_of(call)
    lines = sampler.lines(now.preset, await facts_of(call, now.settings)) + [say("sampler-dynamic-off")] * overruled
    return Answer("\n".join([*news, say("preset-saved", name=now.name), *lines]))


@command("preset order", Level.GAME_MASTER)
async def order_samplers(call: Call, order: str = "") -> Answer | Form:
    tuning = await chat_tuning(call)
    if not order:
        current = _order(tuning.preset) or ", ".join(STAGE_NAMES.values())
        field = Field("order", words("sampler-order-label"), current, long=False)
        return Form(words("sampler-order-button"), "preset order", [field])
    stages = STAGES if loose(order) == "default" else [*map(_stage, re.findall(r"[^\s,;>→]+", order))]
    news, now = await tune(call, tuning, lambda preset: set_order(preset, stages)), await tuning_of(call)
    return Answer("\n".join([*news, say("preset-saved", name=now.name), _order_line(now.preset)]))


@command("preset length", Level.GAME_MASTER)
async def set_length(call: Call, tokens: int | None = None) -> Answer | Form:
    tuning = await chat_tuning(call)
    if tokens is None:
        return LENGTH.form(words("preset-length-title"), "preset length", "tokens", tuning.preset.max_tokens)
    length = LENGTH.read(tokens)
    news = await tune(call, tuning, lambda preset: set_value(preset, "openai_max_tokens", length))
    now = await tuning_of(call)
    lines = [say("preset-saved", name=now.name), say("preset-length-set", tokens=tokens)]
    return Answer("\n".join([*news, *lines, *length_cautions(now.preset, await facts_of(call, now.settings))]))


def length_cautions(preset: Preset, facts: Facts) -> list[str]:
    """The preset keeps its length all the same, since another model may have room for it."""
    most = int(facts.context * MAX_REPLY_SHARE)
    return [say("preset-length-capped", most=most)] if preset.max_tokens > most else []


def _stage(name: str) -> str:
    for each in SAMPLERS:
        if loose(name) in map(loose, (each.name, each.key, each.stage, TEXT_SPELLING.get(each.key, each.key))):
            return each.stage
    raise UserError("error-not-a-choice", text=name, choices=", ".join(STAGE_NAMES.values()))


def _order(preset: Preset) -> str:
    return ", ".join(STAGE_NAMES[stage] for stage in preset.order or () if stage in STAGE_NAMES)


def _order_line(preset: Preset) -> str:
    return say("sampler-order", order=order) if (order := _order(preset)) else say("sampler-order-unset")
