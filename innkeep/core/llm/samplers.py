"""A preset's samplers, as one server takes them."""

from collections.abc import Sequence
from typing import Any

from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.backend import Facts
from innkeep.core.llm.dialects import DIALECTS

# A local server fills in defaults of its own, such as top-k 40, which the preset's author never chose.
NEUTRAL = {"top_k": 0, "top_p": 1, "min_p": 0, "repetition_penalty": 1}
ZERO_IS_REFUSED = ("top_k", "top_a", "min_p")  # By some hosted services, where it means "off".
EFFORTS = {"min": "low", "low": "low", "medium": "medium", "high": "high", "max": "high"}
BREAKERS = ("\n", ":", '"', "*")

LLAMACPP_ORDER = ("penalties", "dry", "top_n_sigma", "top_k", "typ_p", "top_p", "min_p", "xtc", "temperature")
KOBOLDCPP_NUMBERS = {"top_k": 0, "top_a": 1, "top_p": 2, "tfs_z": 3, "typ_p": 4, "temperature": 5, "penalties": 6}


def sampler_fields(samplers: Samplers, facts: Facts) -> dict[str, Any]:
    dialect = DIALECTS[facts.server]
    values = {name: value for name, value in samplers if value is not None}
    if dialect.local:
        values = NEUTRAL | values | _ranges(samplers, facts) | _orders(samplers)
    else:
        values = {name: value for name, value in values.items() if value or name not in ZERO_IS_REFUSED}
    values |= _dynamic_temperature(samplers) if "dynatemp" in facts.samplers else {}
    values["reasoning_effort"] = EFFORTS.get(samplers.reasoning_effort or "")
    return {dialect.samplers[name]: values[name] for name in sorted(facts.samplers) if values.get(name) is not None}


def _ranges(samplers: Samplers, facts: Facts) -> dict[str, Any]:
    """Presets write "everything" as -1, or for DRY as 0. Servers read those as an error, or as "off"."""
    values: dict[str, Any] = {"dry_penalty_last_n": None, "dry_sequence_breakers": None}
    if samplers.dry_multiplier:
        values["dry_penalty_last_n"] = max(samplers.dry_penalty_last_n or 0, 0) or facts.context
        values["dry_sequence_breakers"] = samplers.dry_sequence_breakers or BREAKERS
    if (samplers.repetition_penalty_range or 0) < 0:
        values["repetition_penalty_range"] = facts.context
    return values


def _orders(samplers: Samplers) -> dict[str, Any]:
    """Each server spells the order in its own way. Where the preset lacks a spelling, it follows llama.cpp's."""
    if not samplers.order:
        return {"order": None}
    order = _complete(samplers.order)
    numbers = [KOBOLDCPP_NUMBERS[name] for name in order if name in KOBOLDCPP_NUMBERS]
    last = order.index("temperature") > order.index("min_p")
    return {
        "order": order,
        "sampler_order": samplers.sampler_order
        or numbers + [n for n in KOBOLDCPP_NUMBERS.values() if n not in numbers],
        "temperature_last": last if samplers.temperature_last is None else samplers.temperature_last,
    }


def _complete(order: Sequence[str]) -> list[str]:
    """llama.cpp switches an unlisted sampler off, and older presets list only those of their day."""
    spelled = ("typ_p" if name == "typical_p" else name for name in order)
    names = [name for name in dict.fromkeys(spelled) if name in LLAMACPP_ORDER]
    for index, name in enumerate(LLAMACPP_ORDER):
        if name not in names:
            names.insert(names.index(LLAMACPP_ORDER[index - 1]) + 1 if index else 0, name)
    return names


def _dynamic_temperature(samplers: Samplers) -> dict[str, Any]:
    """A preset gives its two ends, and a server takes its middle and its reach."""
    low, high = samplers.min_temp, samplers.max_temp
    if not samplers.dynatemp or low is None or high is None:
        return {"dynatemp": None, "dynatemp_exponent": None}
    return {"temperature": (low + high) / 2, "dynatemp": abs(high - low) / 2}
