"""Laying a scene out as chat completion messages, in the order that its preset gives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from innkeep.core.formats.lenient import ChatRole
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.metadata import NotePosition
from innkeep.core.formats.presets import Names, PresetPrompt
from innkeep.core.library.builtin import built_in_preset
from innkeep.core.prompt.examples import example_turns
from innkeep.core.prompt.materials import ROLE_ORDER, Materials, weave
from innkeep.core.prompt.scene import Action, ChatMessage, Image, Request
from innkeep.core.prompt.window import Layout
from innkeep.core.store.tables import Role
from innkeep.core.text.notices import Notice
from innkeep.core.text.tokens import MESSAGE_OVERHEAD

ROLES: dict[Role, ChatRole] = {Role.PLAYER: "user", Role.CHARACTER: "assistant", Role.NARRATOR: "system"}
HISTORY, EXAMPLES, MAIN = "chatHistory", "dialogueExamples", "main"
# The order in which these follow everything else, when a preset does not list them for this action.
MARKERS = ("worldInfoBefore", "worldInfoAfter", "charDescription", "charPersonality", "scenario", "personaDescription")
OVERRIDES = {MAIN: "system_prompt", "jailbreak": "post_history_instructions"}
CHARACTER = ("charDescription", "charPersonality", "scenario")
INJECTION_ORDER = 100  # Where the note, the lore and the like stand among a preset's in-chat prompts.


class Piece(NamedTuple):
    role: ChatRole
    content: str
    name: str | None = None
    images: tuple[Image, ...] = ()
    apart: bool = False  # Never squashed.
    settled: bool = False  # A message of the story, which later turns will send again.
    passing: bool = False  # Put among those at a depth, so it moves with every turn.


class ChatLayout(Layout):
    def __init__(self, materials: Materials) -> None:
        self.materials, self.scene, self.environment = materials, materials.scene, materials.environment
        self.preset = self.scene.preset if self.scene.preset.prompts else built_in_preset()
        self.expand, self.history = self.environment.expand, materials.history
        self.prefilling = self.history.continuing and self.preset.continue_prefill
        self._lines: dict[int, Piece] = {}

        self.prompts = self._prompts()
        self.slots, self.ahead = self._slots(), self._ahead()
        names = self.environment.opening_names
        heading = self.preset.new_group_chat_prompt if self.environment.in_group else self.preset.new_chat_prompt
        self.heading = Piece("system", self.expand(heading, names), apart=True)
        listed = {prompt.identifier for prompt in self.prompts}
        self.examples = [self._example(block) for block in materials.examples if EXAMPLES in listed]
        self.example_costs = [self._cost(block) for block in self.examples]
        self.closing, self.last_word = self._closing()
        self.joint = self.preset.continue_postfix
        if HISTORY not in listed and not self.scene.task:
            self.environment.notices.append(Notice("engine-no-history"))

    def line_cost(self, index: int) -> int:
        return self._cost([self._line(index)])

    def request(self, start: int, examples: int, max_tokens: int) -> Request:
        story, ending = self.story(start)
        pieces = []
        for number, prompt in enumerate(self.prompts):
            pieces += self.ahead[number]
            if prompt.identifier == HISTORY:
                pieces += story
            elif prompt.identifier == EXAMPLES:
                pieces += [piece for block in self.examples[:examples] for piece in block]
            elif not prompt.in_chat:
                pieces.append(Piece(prompt.role, prompt.content))
        pieces = [piece for piece in (*pieces, *self.ahead[len(self.prompts)], *ending) if piece.content]
        pieces = _squashed(pieces) if self.preset.squash_system_messages else pieces
        messages = [ChatMessage(*piece[:4]) for piece in pieces]
        request = Request(messages, max_tokens, self.scene.preset, self.materials.name_stops())
        return replace(request, prefill=self._prefill(), cache_marks=_cache_marks(pieces))

    def story(self, start: int) -> tuple[list[Piece], list[Piece]]:
        """What stands in the history's place, and what follows the last of the preset's prompts."""
        lines = [self._line(index) for index in range(start, len(self.history.lines))]
        continued = lines[-1:] if self.history.continuing else []
        woven = weave(lines[:-1] if self.prefilling else lines, self.slots)
        story = [piece for piece in woven if not any(piece is each for each in continued)]
        if story and story[-1].role == "assistant":
            story.append(Piece("user", self.expand(self.preset.send_if_empty)))
        return [self.heading, *story, self.closing], [*continued, self.last_word]

    def cost(self, request: Request) -> int:
        spare = request.nudge if request.messages and request.messages[-1].role == "assistant" else request.prefill
        return self._cost([*request.messages, ChatMessage("user", spare)])

    def _cost(self, messages: Iterable[Piece | ChatMessage]) -> int:
        count = self.scene.count
        total = 0
        for each in messages:
            if each.content:
                total += count(each.content) + MESSAGE_OVERHEAD + (count(each.name) if each.name else 0)
                total += sum(image.tokens for image in each.images) if each.images else 0
        return total

    def _prompts(self) -> list[PresetPrompt]:
        """Those that are sent, in their order, with their final text."""
        listed, materials = self.preset.listed_prompts or built_in_preset().listed_prompts, self.materials
        known = {
            prompt.identifier for prompt, on in listed if self._triggered(prompt) or not on or prompt.identifier == MAIN
        }
        listed = listed + [(PresetPrompt(identifier=name), True) for name in MARKERS if name not in known]
        if MAIN not in known and materials.own_prompt:
            listed.insert(0, (PresetPrompt(identifier=MAIN), True))

        prompts, names = [], self.environment.opening_names
        for prompt, enabled in listed:
            names = {} if prompt.identifier == HISTORY else names
            enabled = enabled and self._triggered(prompt) and not (prompt.writer_only and self.scene.task)
            if enabled and (prompt.identifier in _ALWAYS_KNOWN or not prompt.built_in):
                prompts.append((prompt, self.expand(self._written(prompt), {} if prompt.in_chat else names), True))
            elif prompt.identifier == MAIN:  # It still marks the place of a note.
                prompts.append((prompt, "", False))
        # Markers and overrides are filled in only now, so they see the variables that any prompt has set.
        filled = [p.model_copy(update={"content": self._filled(p, text, on)}) for p, text, on in prompts]
        return self._with_note(filled)

    def _triggered(self, prompt: PresetPrompt) -> bool:
        return not prompt.triggers or self.environment.trigger in prompt.triggers

    def _written(self, prompt: PresetPrompt) -> str:
        sysprompt = None if self.scene.preset.prompts else self.scene.sysprompt
        if sysprompt and prompt.identifier in OVERRIDES:
            return sysprompt.content if prompt.identifier == MAIN else sysprompt.post_history
        return prompt.content

    def _filled(self, prompt: PresetPrompt, written: str, enabled: bool) -> str:
        materials, names = self.materials, self.environment.opening_names
        if prompt.identifier == MAIN and materials.own_prompt:
            return materials.override(materials.own_prompt, written)
        if prompt.identifier in OVERRIDES and enabled and not prompt.forbid_overrides:
            own = materials.card_prompt(OVERRIDES[prompt.identifier])
            return materials.override(own, written) if own else written
        return self.expand(self._marker(prompt.identifier), names) if prompt.identifier in MARKERS else written

    def _marker(self, identifier: str) -> str:
        fields, lore = self.materials.fields, self.materials.lore
        match identifier:
            case "worldInfoBefore":
                return self._wrap_lore(lore.text(Position.BEFORE_CHARACTER))
            case "worldInfoAfter":
                return self._wrap_lore(lore.text(Position.AFTER_CHARACTER))
            case "charDescription":
                return fields["description"]
            case "charPersonality":
                return fields["personality"] and (self.preset.personality_format or fields["personality"])
            case "scenario":
                return fields["scenario"] and (self.preset.scenario_format or fields["scenario"])
        return self.materials.persona

    def _wrap_lore(self, text: str) -> str:
        form = self.preset.wi_format
        return form.replace("{0}", text, 10) if text and form.strip() else text

    def _with_note(self, prompts: list[PresetPrompt]) -> list[PresetPrompt]:
        note = self.scene.metadata
        at = next((index for index, prompt in enumerate(prompts) if prompt.identifier == MAIN), None)
        if at is not None and note.position is not NotePosition.IN_CHAT:
            main = prompts[at]
            own = {"identifier": "note", "content": self.expand(self.materials.note)}
            placed = main.model_copy(update=own | {"role": main.role if main.in_chat else note.role})
            prompts.insert(at + (note.position is NotePosition.AFTER_MAIN), placed)
        return prompts

    def _slots(self) -> dict[int, list[Piece]]:
        """The messages that go among the story's, by depth."""
        written: dict[tuple[int, float, ChatRole], list[str]] = defaultdict(list)
        for prompt in self.prompts:
            if prompt.in_chat and prompt.content:
                written[prompt.depth, prompt.order, prompt.role].append(prompt.content)
        merged = defaultdict(list, {place: ["\n".join(texts).strip()] for place, texts in written.items()})
        for text, depth, role, _ in self.materials.injections(self._wrap_lore):
            merged[depth, INJECTION_ORDER, role].append(text)
        slots = defaultdict(list)
        for depth, order, role in sorted(merged, key=lambda place: (place[1], ROLE_ORDER.index(place[2]))):
            if text := "\n".join(filter(None, merged[depth, order, role])):
                slots[depth].append(Piece(role, text, passing=True))
        return slots

    def _ahead(self) -> dict[int, list[Piece]]:
        """What is injected beside the card or the examples, by the prompt that it precedes.

        Where a preset has no such prompt, it goes before the history.
        """
        ahead: dict[int, list[Piece]] = defaultdict(list)
        sent = [(number, prompt.identifier) for number, prompt in enumerate(self.prompts) if not prompt.in_chat]
        history = next((number for number, name in sent if name == HISTORY), 0)
        for names, above, below in (
            (CHARACTER, Position.BEFORE_CHARACTER, Position.AFTER_CHARACTER),
            ((EXAMPLES,), Position.ABOVE_EXAMPLES, Position.BELOW_EXAMPLES),
        ):
            numbers = [number for number, name in sent if name in names]
            first, end = (numbers[0], numbers[-1] + 1) if numbers else (history, history)
            for number, position in ((first, above), (end, below)):
                ahead[number] += [Piece(each.role, each.text) for each in self.materials.injected(position)]
        return ahead

    def _example(self, block: str) -> list[Piece]:
        materials, environment = self.materials, self.environment
        pieces = [
            Piece("system", self.expand(self.preset.new_example_chat_prompt, environment.opening_names), apart=True)
        ]
        for turn in example_turns(block, materials.example_player, materials.example_character, materials.cast_names):
            labelled = f"{turn.speaker}: {turn.text}"
            if environment.stable:  # Most local templates ignore `name`, so the speaker goes into the text.
                pieces.append(Piece("system", labelled, apart=True))
            else:
                name = "example_user" if turn.by_player else "example_assistant"
                pieces.append(Piece("system", labelled if environment.in_group else turn.text, name))
        return pieces

    def _closing(self) -> tuple[Piece, Piece]:
        """What ends the history, and what ends the whole prompt."""
        preset, impersonating = self.preset, self.scene.action is Action.IMPERSONATE
        nudge = self.expand(preset.group_nudge_prompt) if self.environment.in_group and not impersonating else ""
        last = self.expand(preset.impersonation_prompt) if impersonating else ""
        if self.history.continuing and not self.prefilling:
            unfinished = self.history.text(len(self.history.lines) - 1).strip()
            last = self.expand(preset.continue_nudge_prompt, {"lastchatmessage": unfinished})
        return Piece("system", nudge, apart=True), Piece("system", last)

    def _prefill(self) -> str:
        impersonating = self.scene.action is Action.IMPERSONATE
        text = self.preset.assistant_impersonation if impersonating else self.preset.assistant_prefill
        return "" if self.history.continuing else self.expand(text)

    def _line(self, index: int) -> Piece:
        if index not in self._lines:
            line, text = self.history.lines[index], self.history.text(index)
            text = self.expand(f"{line.name}: {text}" if self._labelled(index) else text)
            name = re.sub(r"\W", "_", line.name, flags=re.ASCII)[:64] if self.preset.names is Names.AS_FIELD else None
            self._lines[index] = Piece(ROLES[line.role], text, name or None, line.images, settled=True)
        return self._lines[index]

    def _labelled(self, index: int) -> bool:
        line, names = self.history.lines[index], self.preset.names
        if line.role is Role.PLAYER and self.environment.several_players:
            return True
        if names is Names.IN_GROUPS and line.name != self.scene.persona.name:
            return self.environment.in_group or (line.guest and line.role is not Role.NARRATOR)
        return names is Names.ALWAYS and line.role is not Role.NARRATOR


_ALWAYS_KNOWN = {*MARKERS, *OVERRIDES, HISTORY, EXAMPLES, "nsfw", "enhanceDefinitions"}


def _squashed(pieces: Sequence[Piece]) -> list[Piece]:
    def joins(piece: Piece) -> bool:
        return piece.role == "system" and not (piece.name or piece.apart or piece.images)

    squashed: list[Piece] = []
    for piece in pieces:
        if squashed and joins(piece) and joins(squashed[-1]):
            last = squashed.pop()
            squashed.append(Piece("system", f"{last.content}\n{piece.content}", passing=last.passing or piece.passing))
        else:
            squashed.append(piece)
    return squashed


def _cache_marks(pieces: Sequence[Piece]) -> list[int]:
    """The end of the opening, and the end of the history that comes before anything is put among it."""
    first = next((index for index, piece in enumerate(pieces) if piece.settled or piece.passing), 0)
    end = next((index for index in range(first, len(pieces)) if not pieces[index].settled), len(pieces))
    return sorted({index for index in (first - 1, end - 1) if index >= 0})
