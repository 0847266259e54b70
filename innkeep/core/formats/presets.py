"""Presets: how to sample and, for chat completion, which prompts to send in what order."""

import json
from enum import IntEnum
from typing import Any, Literal

from pydantic import Field, OnErrorOmit, field_validator, model_validator

from innkeep.core.formats.lenient import AnyRole, Options
from innkeep.core.formats.lenient import ChatRole as ChatRole
from innkeep.core.formats.scripts import RegexScripts

PROMPT_ORDER_ID = 100001  # 100000 is a legacy order that SillyTavern ignores.

TEXT_SPELLING = {
    "temperature": "temp",
    "repetition_penalty": "rep_pen",
    "repetition_penalty_range": "rep_pen_range",
    "frequency_penalty": "freq_pen",
    "presence_penalty": "presence_pen",
    "openai_max_tokens": "genamt",
}
"""The settings that a text completion preset names differently from a chat completion preset."""


class Samplers(Options):
    """A value that is None is left to the backend."""

    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    min_p: float | None = None
    top_a: float | None = None
    typical_p: float | None = None
    tfs: float | None = None
    top_n_sigma: float | None = Field(None, alias="nsigma")
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    repetition_penalty: float | None = None
    repetition_penalty_range: int | None = None
    dry_multiplier: float | None = None
    dry_base: float | None = None
    dry_allowed_length: int | None = None
    dry_penalty_last_n: int | None = None
    dry_sequence_breakers: tuple[str, ...] | None = None
    xtc_threshold: float | None = None
    xtc_probability: float | None = None
    mirostat_mode: int | None = None
    mirostat_tau: float | None = None
    mirostat_eta: float | None = None
    dynatemp: bool = False  # Whether the next three apply.
    min_temp: float | None = None
    max_temp: float | None = None
    dynatemp_exponent: float | None = None
    smoothing_factor: float | None = None
    seed: int | None = Field(None, ge=0)  # A negative one means none.
    reasoning_effort: str | None = None

    order: tuple[str, ...] | None = Field(None, alias="samplers")  # In llama.cpp's names.
    sampler_order: tuple[int, ...] | None = None  # In KoboldCpp's numbers.
    sampler_priority: tuple[str, ...] | None = None  # In text-generation-webui's names.
    temperature_last: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        spellings = TEXT_SPELLING | {"typical_p": "typical"}
        return {name: data[other] for name, other in spellings.items() if _is_number(data.get(other))} | data

    @field_validator("dry_sequence_breakers", mode="before")
    @classmethod
    def _from_json(cls, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


class Names(IntEnum):
    """How a chat completion says who spoke."""

    NEVER = -1
    IN_GROUPS = 0
    AS_FIELD = 1
    ALWAYS = 2


class PresetPrompt(Options):
    identifier: str
    name: str = ""
    role: AnyRole = "system"
    content: str = ""
    marker: bool = False  # A slot that the card, the lore or the chat fills.
    built_in: bool | None = Field(None, alias="system_prompt")
    forbid_overrides: bool = False
    in_chat: bool = Field(False, alias="injection_position")
    depth: int = Field(4, alias="injection_depth", ge=0)
    order: float = Field(100, alias="injection_order")
    triggers: tuple[str, ...] = Field((), alias="injection_trigger")
    writer_only: bool = Field(False, alias="plugin_extra")  # Left out of tasks.


class OrderItem(Options):
    identifier: str
    enabled: bool = False


class PromptOrder(Options):
    character_id: int
    order: tuple[OnErrorOmit[OrderItem], ...] = ()


class PresetExtensions(Options):
    regex_scripts: RegexScripts = ()


class Preset(Samplers):
    """Either kind of preset. One for text completion has samplers and no prompts."""

    layout: Literal["exact", "stable"] = Field("exact", alias="innkeep_layout")
    max_tokens: int = Field(300, alias="openai_max_tokens", gt=0)
    prompts: tuple[OnErrorOmit[PresetPrompt], ...] = ()
    prompt_order: tuple[OnErrorOmit[PromptOrder], ...] = ()
    names: Names = Field(Names.IN_GROUPS, alias="names_behavior")
    squash_system_messages: bool = False
    wi_format: str = "{0}"
    personality_format: str = "{{personality}}"
    scenario_format: str = "{{scenario}}"
    new_chat_prompt: str = "[The story begins.]"
    new_group_chat_prompt: str = "[The story begins. Its cast: {{group}}.]"
    new_example_chat_prompt: str = "[A sample, not part of the story:]"
    continue_nudge_prompt: str = "[The last message is unfinished. Write only what comes next.]"
    group_nudge_prompt: str = "[Only {{char}} speaks and acts in the next message.]"
    impersonation_prompt: str = "[This once, write {{user}}'s next message, in {{user}}'s voice, and nobody else's.]"
    send_if_empty: str = ""
    continue_prefill: bool = False
    continue_postfix: str = " "
    assistant_prefill: str = ""
    assistant_impersonation: str = ""
    extensions: PresetExtensions = Field(default_factory=PresetExtensions)

    @property
    def listed_prompts(self) -> list[tuple[PresetPrompt, bool]]:
        """The prompts in their order, and whether each is on."""
        known = {prompt.identifier: prompt for prompt in reversed(self.prompts)}
        order = next((each.order for each in self.prompt_order if each.character_id == PROMPT_ORDER_ID), ())
        return [(known[item.identifier], item.enabled) for item in order if item.identifier in known]

    @property
    def enabled_prompts(self) -> list[PresetPrompt]:
        return [prompt for prompt, enabled in self.listed_prompts if enabled]
