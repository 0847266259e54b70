"""How servers differ. A sampler is sent only where its server has a name for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

DialectName = Literal[
    "plain", "openai", "openrouter", "deepseek", "llamacpp", "koboldcpp", "ollama-v1", "vllm", "tabbyapi", "lmstudio",
    "textgen",
]  # fmt: skip
"""The servers that speak OpenAI's format."""

ServerName = DialectName | Literal["ollama", "anthropic", "gemini"]


@dataclass(frozen=True)
class Dialect:
    samplers: Mapping[str, str]  # Innkeep's name to the server's.
    length: str = "max_tokens"
    max_stops: int = 4
    local: bool = False  # It has sampler defaults of its own, and its chat template may insist on strict turns.
    text_mode: bool = False
    prefill: Mapping[str, Any] | None = field(default_factory=dict)  # The fields that ask for one; None if it cannot.
    no_thinking: Mapping[str, Any] = field(default_factory=dict)  # The fields that switch reasoning off.
    exact_usage: bool = True  # Its count is of the whole prompt, so estimates may be lowered by it.
    lacks: tuple[str, ...] = ()  # Of "tools", "schema" and "images".


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


STANDARD = _same("temperature", "top_p", "frequency_penalty", "presence_penalty", "seed")
WIDE = STANDARD | _same("top_k", "min_p", "repetition_penalty")
DRY = _same("dry_multiplier", "dry_base", "dry_allowed_length", "dry_sequence_breakers")
XTC = _same("xtc_probability", "xtc_threshold")
MIROSTAT = _same("mirostat_tau", "mirostat_eta") | {"mirostat_mode": "mirostat"}
DYNAMIC = _same("dynatemp_exponent") | {"dynatemp": "dynatemp_range"}
REPEAT = {"repetition_penalty": "repeat_penalty", "repetition_penalty_range": "repeat_last_n"}

LLAMACPP = WIDE | REPEAT | DRY | XTC | MIROSTAT | DYNAMIC | {"order": "samplers"}
LLAMACPP |= _same("dry_penalty_last_n", "typical_p", "top_n_sigma")

KOBOLDCPP = DRY | XTC | MIROSTAT | DYNAMIC | _same("temperature", "top_p", "top_k", "min_p", "top_a", "tfs")
KOBOLDCPP |= _same("presence_penalty", "dry_penalty_last_n", "smoothing_factor", "sampler_order")
KOBOLDCPP |= {"repetition_penalty": "rep_pen", "repetition_penalty_range": "rep_pen_range", "seed": "sampler_seed"}
KOBOLDCPP |= {"typical_p": "typical", "top_n_sigma": "nsigma"}

TEXTGEN = WIDE | DRY | XTC | _same("repetition_penalty_range", "top_a", "tfs", "typical_p", "top_n_sigma")
TEXTGEN |= _same("mirostat_mode", "mirostat_tau", "mirostat_eta", "smoothing_factor")
TEXTGEN |= _same("sampler_priority", "temperature_last")

GEMINI = {"top_p": "topP", "top_k": "topK", "presence_penalty": "presencePenalty"}
GEMINI |= {"frequency_penalty": "frequencyPenalty"} | _same("temperature", "seed")

LOCAL = Dialect({}, max_stops=64, local=True, text_mode=True)
CONTINUE_FINAL = {"continue_final_message": True, "add_generation_prompt": False}
NO_THINKING = {"enable_thinking": False}

DIALECTS: dict[ServerName, Dialect] = {
    "plain": Dialect(STANDARD, exact_usage=False),
    "openai": Dialect(STANDARD | _same("reasoning_effort"), length="max_completion_tokens", prefill=None),
    "openrouter": Dialect(WIDE | _same("top_a", "reasoning_effort"), text_mode=True),
    "deepseek": Dialect(
        STANDARD, max_stops=16, prefill=None, no_thinking={"thinking": {"type": "disabled"}}, lacks=("schema",)
    ),
    "llamacpp": replace(LOCAL, samplers=LLAMACPP, no_thinking={"chat_template_kwargs": NO_THINKING}),
    "koboldcpp": replace(LOCAL, samplers=KOBOLDCPP, exact_usage=False),
    "ollama": replace(LOCAL, samplers=WIDE | REPEAT | _same("typical_p"), no_thinking={"think": False}),
    "ollama-v1": replace(LOCAL, samplers=STANDARD, text_mode=False, prefill=None, exact_usage=False),
    "vllm": replace(LOCAL, samplers=WIDE, prefill=CONTINUE_FINAL, no_thinking={"chat_template_kwargs": NO_THINKING}),
    "tabbyapi": replace(
        LOCAL,
        samplers=WIDE | XTC | _same("temperature_last") | {"repetition_penalty_range": "penalty_range"},
        prefill=CONTINUE_FINAL,
        no_thinking=NO_THINKING,
        lacks=("schema",),
    ),
    "lmstudio": replace(
        LOCAL, samplers=STANDARD | _same("top_k") | {"repetition_penalty": "repeat_penalty"}, prefill=None
    ),
    "textgen": replace(
        LOCAL, samplers=TEXTGEN, prefill={"continue_": True}, no_thinking=NO_THINKING, lacks=("schema",)
    ),
    "anthropic": Dialect(_same("temperature", "top_p", "top_k"), max_stops=16),
    "gemini": Dialect(GEMINI, max_stops=5),
}

BY_HOST: dict[str, DialectName] = {
    "api.openai.com": "openai",
    "openrouter.ai": "openrouter",
    "api.deepseek.com": "deepseek",
}

BY_MODEL_OWNER: dict[str, DialectName] = {  # The `owned_by` of the server's model list.
    "llamacpp": "llamacpp",
    "koboldcpp": "koboldcpp",
    "library": "ollama-v1",
    "vllm": "vllm",
    "tabbyapi": "tabbyapi",
    "organization_owner": "lmstudio",
}
