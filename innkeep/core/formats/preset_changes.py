"""Changing a preset in place, in its own spelling, so that SillyTavern still reads it."""

from collections.abc import Mapping, Sequence
from typing import Any

from innkeep.core.formats.preset_files import is_chat_preset
from innkeep.core.formats.presets import PROMPT_ORDER_ID, TEXT_SPELLING
from innkeep.core.store.kinds import Json
from innkeep.errors import UserError

STAGES = ("temperature", "top_k", "top_p", "min_p", "dry", "penalties", "xtc")
"""The samplers whose order can be chosen, in llama.cpp's names and Innkeep's own order."""

OTHER_ORDERS: Mapping[str, Mapping[str, str | int]] = {
    "sampler_order": {"top_k": 0, "top_p": 2, "temperature": 5, "penalties": 6},  # KoboldCpp
    "sampler_priority": {stage: stage for stage in STAGES} | {"penalties": "repetition_penalty"},  # TabbyAPI and kin
}


def set_value(preset: Json, key: str, value: float | str) -> None:
    """`key` is spelled as in a chat completion preset."""
    as_text = TEXT_SPELLING.get(key, key)
    present = [each for each in (key, as_text) if each in preset]
    preset.update(dict.fromkeys(present or [key if is_chat_preset(preset) else as_text], value))


def set_order(preset: Json, first: Sequence[str]) -> None:
    """These stages run first, and the other `STAGES` follow as they were. Any further samplers keep their places."""
    before = _list(preset, "samplers")
    stages = [*dict.fromkeys([*first, *(each for each in before if each in STAGES), *STAGES])]
    preset["samplers"] = _rearranged(before, stages)
    for key, names in OTHER_ORDERS.items():
        if order := _list(preset, key):
            preset[key] = _rearranged(order, [names[stage] for stage in stages if stage in names])
    if "temperature_last" in preset:
        preset["temperature_last"] = stages[-1] == "temperature"


def switch_prompt(preset: Json, identifier: str, on: bool) -> None:
    order = _find(_list(preset, "prompt_order"), "character_id", PROMPT_ORDER_ID)
    _find(_list(order, "order"), "identifier", identifier)["enabled"] = on


def prompt_in(preset: Json, identifier: str) -> Json:
    return _find(_list(preset, "prompts"), "identifier", identifier)


def _rearranged(order: Sequence[Any], wanted: Sequence[Any]) -> list[Any]:
    waiting = list(wanted)
    kept = [waiting.pop(0) if each in wanted else each for each in order if waiting or each not in wanted]
    return kept + waiting


def _list(holder: Json, key: str) -> list[Any]:
    return value if isinstance(value := holder.get(key), list) else []


def _find(items: Sequence[Any], key: str, value: str | int) -> Json:
    for item in items:
        if isinstance(item, dict) and str(item.get(key)) == str(value):
            return item
    raise UserError("library-does-not-apply")
