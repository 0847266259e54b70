"""Chat completion presets, as SillyTavern's prompt manager saves them."""

from typing import Literal

from pydantic import Field

from innkeep.core.formats.lenient import View

PROMPT_ORDER_ID = 100001  # 100000 is a legacy order that SillyTavern ignores.

ChatRole = Literal["system", "user", "assistant"]


class Samplers(View):
    """A value that is None is left to the backend."""

    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    min_p: float | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    repetition_penalty: float | None = None
    repetition_penalty_range: int | None = None
    dry_multiplier: float | None = None
    dry_base: float | None = None
    dry_allowed_length: int | None = None


class PresetPrompt(View):
    identifier: str
    role: ChatRole = "system"
    content: str = ""
    forbid_overrides: bool = False


class OrderItem(View):
    identifier: str
    enabled: bool = True


class PromptOrder(View):
    character_id: int
    order: tuple[OrderItem, ...] = ()


class Preset(Samplers):
    layout: Literal["exact", "stable"] = Field("exact", alias="innkeep_layout")
    max_tokens: int = Field(300, alias="openai_max_tokens")
    prompts: tuple[PresetPrompt, ...] = ()
    prompt_order: tuple[PromptOrder, ...] = ()
    wi_format: str = "{0}"
    personality_format: str = "{{personality}}"
    scenario_format: str = "{{scenario}}"
    new_chat_prompt: str = ""
    new_example_chat_prompt: str = ""
    continue_nudge_prompt: str = ""

    @property
    def enabled_prompts(self) -> list[PresetPrompt]:
        known = {prompt.identifier: prompt for prompt in self.prompts}
        order = next((each.order for each in self.prompt_order if each.character_id == PROMPT_ORDER_ID), ())
        return [known[item.identifier] for item in order if item.enabled and item.identifier in known]
