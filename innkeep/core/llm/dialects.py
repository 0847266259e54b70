"""How OpenAI-compatible servers differ. A sampler is sent only where its dialect has a name for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

DialectName = Literal[
    "plain", "openai", "openrouter", "deepseek", "llamacpp", "koboldcpp", "ollama", "vllm", "tabbyapi", "lmstudio"
]


@dataclass(frozen=True)
class Dialect:
    samplers: Mapping[str, str]  # Innkeep's name to the server's.
    length: str = "max_tokens"
    max_stops: int = 4
    alternate_roles: bool = False  # Local chat templates may refuse anything but one system message and strict turns.


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


STANDARD = _same("temperature", "top_p", "frequency_penalty", "presence_penalty")
WIDE = STANDARD | _same("top_k", "min_p", "repetition_penalty")
DRY = _same("dry_multiplier", "dry_base", "dry_allowed_length")


def _local(samplers: Mapping[str, str]) -> Dialect:
    return Dialect(samplers, max_stops=64, alternate_roles=True)


DIALECTS: dict[DialectName, Dialect] = {
    "plain": Dialect(STANDARD),
    "openai": Dialect(STANDARD, length="max_completion_tokens", max_stops=0),  # Its newer models refuse `stop`.
    "openrouter": Dialect(WIDE),
    "deepseek": Dialect(STANDARD),
    "llamacpp": _local(
        WIDE | DRY | {"repetition_penalty": "repeat_penalty", "repetition_penalty_range": "repeat_last_n"}
    ),
    "koboldcpp": _local(WIDE | DRY | {"repetition_penalty": "rep_pen", "repetition_penalty_range": "rep_pen_range"}),
    "ollama": _local(STANDARD),
    "vllm": _local(WIDE),
    "tabbyapi": _local(WIDE | {"repetition_penalty_range": "penalty_range"}),
    "lmstudio": _local(STANDARD | _same("top_k") | {"repetition_penalty": "repeat_penalty"}),
}

BY_HOST: dict[str | None, DialectName] = {
    "api.openai.com": "openai",
    "openrouter.ai": "openrouter",
    "api.deepseek.com": "deepseek",
}

BY_MODEL_OWNER: dict[str, DialectName] = {  # The `owned_by` of the server's model list.
    "llamacpp": "llamacpp",
    "koboldcpp": "koboldcpp",
    "library": "ollama",
    "vllm": "vllm",
    "tabbyapi": "tabbyapi",
    "organization_owner": "lmstudio",
}
