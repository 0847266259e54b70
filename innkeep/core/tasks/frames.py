"""What a preset puts around a task's own messages: its prompts, the card and the lore."""

import functools
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from innkeep.core.formats.presets import PROMPT_ORDER_ID, Preset
from innkeep.core.llm.backend import Facts
from innkeep.core.lore.trace import LoreTrace
from innkeep.core.prompt.build import build_prompt
from innkeep.core.prompt.scene import Action, ChatMessage, Scene

# What changes least comes first, so that one turn's prefix serves the next.
SLOTS = ("charDescription", "charPersonality", "scenario", "personaDescription", "worldInfoBefore", "worldInfoAfter")


@dataclass(frozen=True)
class Frame:
    before: Sequence[ChatMessage] = ()
    after: Sequence[ChatMessage] = ()
    lore: LoreTrace = field(default_factory=LoreTrace)


@functools.cache
def lean_preset() -> Preset:
    """The card and the lore with no word on how to write the story, and samplers that keep to the facts."""
    names = [*SLOTS, "chatHistory"]
    order = [{"identifier": name, "enabled": True} for name in names]
    return Preset.model_validate(
        {
            "temperature": 0.4,
            "min_p": 0.05,
            "wi_format": "[Lore: {0}]",
            "personality_format": "{{char}}'s personality: {{personality}}",
            "scenario_format": "The scene: {{scenario}}",
            "prompts": [{"identifier": name, "system_prompt": True, "marker": True} for name in names],
            "prompt_order": [{"character_id": PROMPT_ORDER_ID, "order": order}],
        }
    )


def build_frame(scene: Scene, preset: Preset, facts: Facts) -> Frame:
    """Built around a stand-in, so that many calls can share it and no macro in their messages is ever run."""
    stand_in = ChatMessage("user", secrets.token_hex())
    scene = replace(scene, preset=preset if preset.prompts else lean_preset(), task=[stand_in])
    scene = replace(scene, context=facts.context, count=facts.count_tokens, model=facts.model)
    prompt = build_prompt(replace(scene, action=Action.REPLY, hint="", system_prompt=""))
    messages = list(prompt.request.messages)
    at = messages.index(stand_in)
    before, after = messages[:at], messages[at + 1 :]
    while after and after[-1].role == "assistant":  # The opening of the story's reply is none of a task's.
        after.pop()
    return Frame(before, after, prompt.lore)
