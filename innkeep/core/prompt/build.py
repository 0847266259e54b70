"""Laying a scene out as a chat completion request, in the order that its preset gives."""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence

from innkeep.core.formats.cards import Card
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.presets import ChatRole, PresetPrompt
from innkeep.core.lore.scan import SCAN_DEPTH, Activated, activate_lore
from innkeep.core.prompt.examples import example_messages
from innkeep.core.prompt.scene import Action, ChatMessage, Line, Prompt, Request, Scene
from innkeep.core.prompt.window import fit_window
from innkeep.core.store.tables import Role
from innkeep.core.text.macros import expand
from innkeep.core.text.replies import Reader
from innkeep.core.text.tokens import MESSAGE_OVERHEAD, count_tokens
from innkeep.errors import UserError

ROLES: dict[int, ChatRole] = {0: "system", 1: "user", 2: "assistant"}
STABLE_LORE_DEPTH = 1  # Just before the newest message, so that a change of lore costs little re-reading.
HINT = "[Direction for this reply: {}]"
MAX_REPLY_SHARE = 0.25  # Of the context.


def macro_values(card: Card, persona: Persona) -> dict[str, str]:
    names = {"char": card.name, "user": persona.name}
    fields = {"description": card.description, "personality": card.personality, "scenario": card.scenario}
    return names | {name: expand(text, names) for name, text in (fields | {"persona": persona.description}).items()}


def build_greetings(card: Card, persona: Persona) -> list[str]:
    values = macro_values(card, persona)
    return [expand(text, values) for text in card.greetings]


def build_prompt(scene: Scene) -> Prompt:
    return _Layout(scene).build()


def _cost(messages: Iterable[ChatMessage]) -> int:
    return sum(count_tokens(message.content) + MESSAGE_OVERHEAD for message in messages if message.content)


class _Layout:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.preset = scene, scene.preset
        self.values = macro_values(scene.card, scene.persona)
        self.players = sorted({line.name for line in scene.history if line.role is Role.PLAYER} | {scene.persona.name})
        recent = [f"{line.name}: {self.expand(line.text)}" for line in scene.history[-SCAN_DEPTH:]]
        self.lore = activate_lore(scene.books, recent, scene.context, self.expand)

    def expand(self, text: str) -> str:
        return expand(text, self.values)

    def build(self) -> Prompt:
        scene = self.scene
        max_tokens = min(self.preset.max_tokens, int(scene.context * MAX_REPLY_SHARE))
        history = [self._said(line) for line in scene.history]
        costs = [_cost([message]) for message in history]
        fixed = _cost(self._assemble([], examples=False))
        room = scene.context - max_tokens - fixed
        if sum(costs[-1:]) > room:
            raise UserError(
                "turn-too-large", fixed=fixed, message=sum(costs[-1:]), reply=max_tokens, context=scene.context
            )
        previous = bisect.bisect_left(scene.history, scene.state.get("window", 0), key=lambda line: line.depth)
        start = fit_window(costs, previous, room)
        examples = start == 0 and sum(costs) + _cost(self._examples()) <= room
        stops = [f"\n{name}:" for name in self.players if name != scene.card.name]
        request = Request(self._assemble(history[start:], examples=examples), max_tokens, self.preset, stops)
        before = scene.history[-1].text if scene.action is Action.CONTINUE else ""
        reader = Reader(scene.card.name, stops, before=before)
        return Prompt(request, scene.state | {"window": scene.history[start].depth if start else 0}, reader)

    def _assemble(self, history: list[ChatMessage], *, examples: bool) -> list[ChatMessage]:
        history, closing = self._with_lore(history), []
        if self.scene.action is Action.CONTINUE:
            closing.append(ChatMessage("system", self.expand(self.preset.continue_nudge_prompt)))
        if self.scene.hint:
            closing.append(ChatMessage("system", HINT.format(self.scene.hint)))
        messages = []
        for prompt in self.preset.enabled_prompts:
            if prompt.identifier == "chatHistory":
                messages += [ChatMessage("system", self.expand(self.preset.new_chat_prompt)), *history]
            elif prompt.identifier == "dialogueExamples":
                messages += self._examples() if examples else []
            else:
                messages.append(ChatMessage(prompt.role, self._content(prompt)))
        return [message for message in messages + closing if message.content]

    def _content(self, prompt: PresetPrompt) -> str:
        card = self.scene.card
        match prompt.identifier:
            case "main" | "jailbreak":
                override = card.system_prompt if prompt.identifier == "main" else card.post_history_instructions
                if override and not prompt.forbid_overrides:
                    return expand(override, self.values | {"original": self.expand(prompt.content)})
            case "worldInfoBefore":
                return self._lore_text([each for each in self.lore if self._slot(each) == "before"])
            case "worldInfoAfter":
                return self._lore_text([each for each in self.lore if self._slot(each) == "after"])
            case "personaDescription":
                return self.values["persona"]
            case "charDescription":
                return self.values["description"]
            case "charPersonality":
                return card.personality and self.expand(self.preset.personality_format)
            case "scenario":
                return card.scenario and self.expand(self.preset.scenario_format)
        return self.expand(prompt.content)

    def _slot(self, activated: Activated) -> str | tuple[int, ChatRole] | None:
        """Where an entry goes: beside the character, or at a depth with a role."""
        entry = activated.entry
        if entry.position is Position.OUTLET:
            return None
        if entry.position is Position.AT_DEPTH:
            return entry.depth, entry.role
        if self.preset.layout == "stable" and not entry.constant:
            return STABLE_LORE_DEPTH, "system"
        return "before" if entry.position is Position.BEFORE_CHARACTER else "after"

    def _lore_text(self, lore: Sequence[Activated]) -> str:
        return self.preset.wi_format.replace("{0}", "\n".join(each.text for each in lore)) if lore else ""

    def _with_lore(self, history: list[ChatMessage]) -> list[ChatMessage]:
        slots = defaultdict(list)
        for each in self.lore:
            if isinstance(slot := self._slot(each), tuple):
                slots[slot].append(each)
        messages = list(history)
        for (depth, role), lore in sorted(slots.items()):  # The shallowest first, so that indexes hold.
            messages.insert(max(len(history) - depth, 0), ChatMessage(role, self._lore_text(lore)))
        return messages

    def _examples(self) -> list[ChatMessage]:
        card, separator = self.scene.card, self.expand(self.preset.new_example_chat_prompt)
        speakers = {"example_user": self.scene.persona.name, "example_assistant": card.name}
        examples = example_messages(self.expand(card.mes_example), self.scene.persona.name, card.name, separator)
        # Most local templates ignore `name`, so the speaker goes into the text.
        return [ChatMessage(m.role, f"{speakers[m.name]}: {m.content}") if m.name else m for m in examples]

    def _said(self, line: Line) -> ChatMessage:
        text = self.expand(line.text)
        if line.role is Role.CHARACTER:
            return ChatMessage("assistant", text)
        return ChatMessage("user", f"{line.name}: {text}" if len(self.players) > 1 else text)
