"""The usual troubles: how each is recognised in recent turns, and what cures it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import median

from innkeep.core.chats.tree import Tree
from innkeep.core.diagnosis import symptoms
from innkeep.core.diagnosis.traces import Trace, recent_traces
from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.backend import Facts
from innkeep.core.prompt.build import MAX_REPLY_SHARE
from innkeep.core.prompt.scene import Scene
from innkeep.core.store.tables import Role
from innkeep.core.text.notices import Notice

READ, LONGEST = 24, 10_000  # Messages, and characters of each.
ENOUGH = 3  # Turns. Fewer show no habit.
HOT, COLD = 1.3, 0.6
HARSH_PENALTY, NARROW_MIN_P = 1.2, 0.2
SHORT_WORDS = 20
SLOW_SPEED, SLOW_WAIT = 4, 30
POOR_REUSE = 0.5


class Trouble(StrEnum):
    JUNK = "junk-tags"
    LOOPS = "loops"
    INCOHERENCE = "incoherence"
    MONOTONY = "monotony"
    FORGETTING = "forgetting"
    SHORT = "short-replies"
    CUT = "cut-replies"
    REFUSALS = "refusals"
    LANGUAGE = "wrong-language"
    DRIFT = "style-drift"
    SLOW = "slow"
    CACHE = "cache"


class Cure(StrEnum):
    TEMPLATE = "template"
    DRY = "dry"
    PENALTY = "penalty"
    TEMPERATURE = "temperature"
    MIN_P = "min-p"
    LONGER = "longer"
    STABLE = "stable"
    LENGTH_NOTE = "length-note"
    LANGUAGE_NOTE = "language-note"
    SYSTEM = "system"
    EDIT = "edit"
    LORE = "lore"
    EXAMPLES = "examples"
    MEMORY = "memory"
    SQUASH = "squash"


SAMPLER_CURES = {
    Cure.DRY: "dry_multiplier",
    Cure.PENALTY: "repetition_penalty",
    Cure.TEMPERATURE: "temperature",
    Cure.MIN_P: "min_p",
}


@dataclass(frozen=True)
class Patient:
    """A chat's recent turns, oldest first, and its settings as they are now."""

    replies: Sequence[str] = ()
    said: Sequence[str] = ()
    traces: Sequence[Trace] = ()
    samplers: Samplers = field(default_factory=Samplers)
    honoured: Collection[str] = frozenset(Samplers.model_fields)  # The samplers that reach the backend.
    stable: bool = True
    text_mode: bool = False
    longer_reply: int | None = None  # Tokens that a reply could have, if that is more than it has.
    examples: bool = False  # Example dialogues take room in the prompt.

    @property
    def latest(self) -> Sequence[str]:
        """What is older may have been cured already."""
        return self.replies[-ENOUGH:]

    def sampler(self, name: str, neutral: float) -> float:
        """One that never reaches the backend can do no harm."""
        value: float | None = getattr(self.samplers, name)
        return value if value is not None and name in self.honoured else neutral


async def examine(tree: Tree, scene: Scene, facts: Facts) -> Patient:
    """The greeting is the card's writing, and a hidden message is dealt with, so neither counts."""
    recent = [message for message in await tree.latest(READ) if not message.hidden]
    replies = [each.text[:LONGEST] for each in recent if each.role is Role.CHARACTER and each.depth]
    said = [each.text[:LONGEST] for each in recent if each.role is Role.PLAYER]
    traces = list((await recent_traces(tree)).values())
    stable, examples = scene.preset.layout == "stable", scene.examples and bool(scene.card.mes_example)
    longer = min(scene.preset.max_tokens * 2, int(scene.context * MAX_REPLY_SHARE))
    gain, text_mode = longer if longer > scene.preset.max_tokens else None, scene.templates is not None
    return Patient(replies, said, traces, scene.preset, facts.samplers, stable, text_mode, gain, examples)


def diagnose(patient: Patient) -> dict[Trouble, Notice]:
    return {trouble: sign for trouble, examine in EXAMINATIONS.items() if (sign := examine(patient))}


def cures(trouble: Trouble, patient: Patient) -> list[Cure]:
    """Those that would change something."""
    samplers = patient.samplers
    temperature, min_p, penalty = _temperature(patient), samplers.min_p or 0, samplers.repetition_penalty or 1
    overflows = any(trace.messages_left_out for trace in patient.traces[-1:])
    helps: dict[Trouble, dict[Cure, bool]] = {
        Trouble.JUNK: {Cure.TEMPLATE: patient.text_mode, Cure.EDIT: True},
        Trouble.LOOPS: {Cure.DRY: not samplers.dry_multiplier, Cure.PENALTY: penalty < 1.05, Cure.EDIT: True},
        Trouble.INCOHERENCE: {
            Cure.TEMPERATURE: temperature > 1.1,
            Cure.MIN_P: min_p < 0.05,
            Cure.PENALTY: penalty > HARSH_PENALTY,
        },
        Trouble.MONOTONY: {Cure.TEMPERATURE: temperature < 0.9, Cure.MIN_P: min_p > 0.1, Cure.EDIT: True},
        Trouble.FORGETTING: {
            Cure.MEMORY: True,
            Cure.SQUASH: overflows,
            Cure.LORE: True,
            Cure.EXAMPLES: patient.examples,
        },
        Trouble.SHORT: {Cure.LENGTH_NOTE: True},
        Trouble.CUT: {Cure.LONGER: patient.longer_reply is not None},
        Trouble.REFUSALS: {Cure.SYSTEM: True},
        Trouble.LANGUAGE: {Cure.LANGUAGE_NOTE: True},
        Trouble.DRIFT: {Cure.EDIT: True},
        Trouble.CACHE: {Cure.STABLE: not patient.stable},
    }
    useless = {cure for cure, sampler in SAMPLER_CURES.items() if sampler not in patient.honoured}
    return [cure for cure, would in helps.get(trouble, {}).items() if would and cure not in useless]


def _junk(patient: Patient) -> Notice | None:
    return _quoting("doctor-sign-junk", *map(symptoms.junk_tag, patient.latest))


def _loops(patient: Patient) -> Notice | None:
    return _quoting("doctor-sign-loop", symptoms.looping_phrase(patient.replies[-5:]))


def _incoherence(patient: Patient) -> Notice | None:
    if _temperature(patient) > HOT:
        return Notice("doctor-sign-hot", {"value": f"{_temperature(patient):g}"})
    if (penalty := patient.sampler("repetition_penalty", 1)) > HARSH_PENALTY:
        return Notice("doctor-sign-harsh", {"value": f"{penalty:g}"})
    return Notice("doctor-sign-garbled") if any(map(symptoms.is_garbled, patient.latest)) else None


def _monotony(patient: Patient) -> Notice | None:
    if _temperature(patient) < COLD:
        return Notice("doctor-sign-cold", {"value": f"{_temperature(patient):g}"})
    if (min_p := patient.sampler("min_p", 0)) > NARROW_MIN_P:
        return Notice("doctor-sign-narrow", {"value": f"{min_p:g}"})
    return _quoting("doctor-sign-opening", symptoms.shared_opening(patient.replies))


def _forgetting(patient: Patient) -> Notice | None:
    last = patient.traces[-1] if patient.traces else Trace()
    if last.lore_left_out:
        return Notice("doctor-sign-lore", {"count": last.lore_left_out})
    return Notice("doctor-sign-window", {"count": last.messages_left_out}) if last.messages_left_out else None


def _short(patient: Patient) -> Notice | None:
    length = _typical(len(symptoms.words_of(reply)) for reply in patient.replies)
    short = length is not None and length < SHORT_WORDS and not _cut(patient)
    return Notice("doctor-sign-short", {"count": round(length or 0)}) if short else None


def _cut(patient: Patient) -> Notice | None:
    count = sum(trace.out_of_tokens for trace in patient.traces[-ENOUGH:])
    return Notice("doctor-sign-cut", {"count": count}) if count > 1 else None


def _refusals(patient: Patient) -> Notice | None:
    return _quoting("doctor-sign-refusal", *map(symptoms.refusal, patient.latest))


def _language(patient: Patient) -> Notice | None:
    differ = symptoms.languages_differ(" ".join(patient.said[-5:]), " ".join(patient.replies[-1:]))
    return Notice("doctor-sign-language") if differ else None


def _drift(patient: Patient) -> Notice | None:
    earlier = patient.replies[:-ENOUGH][:5]
    habit = symptoms.drifted_habit(earlier, patient.latest) if len(earlier) >= ENOUGH else None
    return Notice("doctor-sign-drift", {"habit": habit}) if habit else None


def _slow(patient: Patient) -> Notice | None:
    if (speed := _typical((trace.speed for trace in patient.traces), least=1)) is not None and speed < SLOW_SPEED:
        return Notice("doctor-sign-slow", {"value": f"{speed:.1f}"})
    waited = _typical(trace.waited for trace in patient.traces) or 0
    return Notice("doctor-sign-waiting", {"count": round(waited)}) if waited > SLOW_WAIT else None


def _cache(patient: Patient) -> Notice | None:
    reused, cached = _typical(each.reused for each in patient.traces), _typical(each.cached for each in patient.traces)
    if reused is not None and reused < POOR_REUSE:
        return Notice("doctor-sign-changing", {"share": round(reused * 100)})
    if reused is not None and cached is not None and cached < reused / 2:
        return Notice("doctor-sign-uncached", {"share": round(reused * 100), "cached": round(cached * 100)})
    return None


def _temperature(patient: Patient) -> float:
    return patient.sampler("temperature", 1)


def _quoting(key: str, *found: str | None) -> Notice | None:
    return next((Notice(key, {"text": text}) for text in reversed(found) if text), None)


def _typical(figures: Iterable[float | None], least: int = ENOUGH) -> float | None:
    known = [figure for figure in figures if figure is not None][-5:]
    return median(known) if len(known) >= least else None


EXAMINATIONS: dict[Trouble, Callable[[Patient], Notice | None]] = {
    Trouble.JUNK: _junk,
    Trouble.LOOPS: _loops,
    Trouble.INCOHERENCE: _incoherence,
    Trouble.MONOTONY: _monotony,
    Trouble.FORGETTING: _forgetting,
    Trouble.SHORT: _short,
    Trouble.CUT: _cut,
    Trouble.REFUSALS: _refusals,
    Trouble.LANGUAGE: _language,
    Trouble.DRIFT: _drift,
    Trouble.SLOW: _slow,
    Trouble.CACHE: _cache,
}
