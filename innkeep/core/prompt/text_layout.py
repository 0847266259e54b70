"""Laying a scene out as one text, by its context and instruct templates."""

from collections import defaultdict
from typing import NamedTuple

from innkeep.core.formats.lenient import ChatRole
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.metadata import NotePosition
from innkeep.core.formats.templates import SystemPrompt, Templates
from innkeep.core.library.builtin import built_in_preset
from innkeep.core.prompt.chat_layout import MAIN, ROLES
from innkeep.core.prompt.examples import HEADING, example_turns
from innkeep.core.prompt.instruct import Edge, Tags
from innkeep.core.prompt.materials import ROLE_ORDER, Materials, weave
from innkeep.core.prompt.scene import Action, Injection, Request
from innkeep.core.prompt.story_string import render_story
from innkeep.core.prompt.window import Layout


class Turn(NamedTuple):
    role: ChatRole
    name: str
    text: str
    guest: bool = False


class TextLayout(Layout):
    joint = ""

    def __init__(self, materials: Materials, templates: Templates) -> None:
        self.materials, self.scene, self.environment = materials, materials.scene, materials.environment
        self.expand, self.history, self.context = self.environment.expand, materials.history, templates.context
        self.tags = Tags(templates.instruct, self.expand) if templates.instruct else None
        self.names = templates.instruct.names if templates.instruct else "always"
        self.impersonating = self.scene.action is Action.IMPERSONATE

        system, self.last_word = self._system_prompts()
        self.separator, self.chat_start = (
            self.expand(text, self.environment.opening_names)
            for text in (self.context.example_separator, self.context.chat_start)
        )
        self.examples = self._examples()
        self.example_costs = [self.scene.count(block) for block in self.examples]
        self.around_examples = [*map(self._asides, (Position.ABOVE_EXAMPLES, Position.BELOW_EXAMPLES))]
        story = self._story(system)
        in_chat = [Injection(story, self.context.story_depth, self.context.story_role)] * self.context.story_in_chat
        self.opening = "" if self.context.story_in_chat else self.tags.story(story) if self.tags else story
        self.slots = self._slots(materials.injections(story_string=in_chat))

    def line_cost(self, index: int) -> int:
        return self.scene.count(self._spelled(self._line(index)))

    def cost(self, request: Request) -> int:
        return self.scene.count(request.text or "") + 1  # The backend adds a token to begin with.

    def request(self, start: int, examples: int, max_tokens: int) -> Request:
        turns = weave([self._line(index) for index in range(start, len(self.history.lines))], self.slots)
        if self.last_word:
            turns.insert(len(turns) - self.history.continuing, Turn("user", "", self.last_word))
        above, below = self.around_examples
        parts = [self.opening, above, *self.examples[:examples], below, self._heading(self.chat_start)]
        text = "".join([*parts, self._alignment(turns), self._ending(self._dialogue(turns, from_start=start == 0))])
        return Request([], max_tokens, self.scene.preset, self._stops(), text.replace("\r", ""))

    def _system_prompts(self) -> tuple[str, str]:
        """The one in the story string, and the one after the history."""
        materials, sysprompt = self.materials, self.scene.sysprompt or self._default_sysprompt()
        names = self.environment.opening_names
        default = self.expand(sysprompt.content, names) if sysprompt.enabled else ""
        own = materials.own_prompt or (sysprompt.enabled and materials.card_prompt("system_prompt"))
        system = materials.override(own, default) if own else default
        self.environment.macros.values |= dict.fromkeys(
            ("defaultsystemprompt", "instructsystem", "instructsystemprompt"), default
        )
        self.environment.macros.values["systemprompt"] = system
        after, own_after = self.expand(sysprompt.post_history), materials.card_prompt("post_history_instructions")
        return system, (materials.override(own_after, after) if own_after else after) if sysprompt.enabled else ""

    def _default_sysprompt(self) -> SystemPrompt:
        if self.tags and self.tags.instruct.system_prompt:
            return SystemPrompt(content=self.tags.instruct.system_prompt)
        prompts = self.scene.preset.enabled_prompts or built_in_preset().enabled_prompts
        texts = {prompt.identifier: prompt.content for prompt in prompts}
        return SystemPrompt(content=texts.get(MAIN, ""), post_history=texts.get("jailbreak", ""))

    def _story(self, system: str) -> str:
        materials, names = self.materials, self.environment.opening_names
        anchors = {"anchorBefore": NotePosition.BEFORE_MAIN, "anchorAfter": NotePosition.AFTER_MAIN}
        values = {
            **{name: materials.fields[name] for name in ("description", "personality", "scenario")},
            **{name: materials.note.strip() * (self.scene.metadata.position is at) for name, at in anchors.items()},
            **dict.fromkeys(("wiBefore", "loreBefore"), materials.lore.text(Position.BEFORE_CHARACTER)),
            **dict.fromkeys(("wiAfter", "loreAfter"), materials.lore.text(Position.AFTER_CHARACTER)),
            "system": system,
            "persona": materials.persona,
            "mesExamples": "".join(self.examples),
            "mesExamplesRaw": "".join(materials.examples),
            "char": self.scene.card.name,
            "user": self.scene.persona.name,
            **names,
        }
        story = self.expand(self._with_injections(values), names).lstrip("\n")
        ends_line = not self.tags or (self.tags.instruct.wrap and not self.tags.instruct.story_string_suffix)
        return f"{story}\n" if story and ends_line and not story.endswith("\n") else story

    def _with_injections(self, values: dict[str, str]) -> str:
        """The story string. What is injected beside a field that it does not print goes at its end."""
        materials, (above, below) = self.materials, (Position.BEFORE_CHARACTER, Position.AFTER_CHARACTER)
        values["description"] = materials.beside(above, values["description"], None)
        last = next((name for name in ("scenario", "personality") if values[name]), "description")
        values[last] = materials.beside(None, values[last], below)
        story = render_story(self.context.story_string, values)
        lost = (materials.beside(position, "", None) for position in (above, below))
        return "\n".join([story, *(text for text in lost if text not in story)])

    def _asides(self, position: Position) -> str:
        return "".join(self._spelled(Turn(each.role, "", each.text)) for each in self.materials.injected(position))

    def _heading(self, text: str) -> str:
        if text and self.tags and self.context.separators_as_turns:
            return self.tags.turn("system", "", text)
        return text and f"{text}\n"

    def _examples(self) -> list[str]:
        heading, blocks = self._heading(self.separator), self.materials.examples
        if self.tags and not self.tags.instruct.skip_examples:
            tagged = [heading + turns for block in blocks if (turns := self._tagged_example(self.tags, block))]
            if tagged:
                return tagged
        return [heading + block.removeprefix(HEADING) for block in blocks]

    def _tagged_example(self, tags: Tags, block: str) -> str:
        materials, turns = self.materials, []
        for turn in example_turns(block, materials.example_player, materials.example_character, materials.cast_names):
            forced = self.names == "force" and (turn.by_player or self.environment.in_group)
            text = f"{turn.speaker}: {turn.text}" if forced or self.names == "always" else turn.text
            name = materials.example_player if turn.by_player else materials.example_character
            turns.append(tags.turn("user" if turn.by_player else "assistant", name, text))
        return "".join(turns)

    def _slots(self, injections: list[Injection]) -> dict[int, list[Turn]]:
        merged = defaultdict(list)
        for text, depth, role, _ in injections:
            merged[depth, role].append(text)
        speakers = {"system": "", "user": self.scene.persona.name, "assistant": self.scene.card.name}
        slots = defaultdict(list)
        for depth, role in sorted(merged, key=lambda place: (-place[0], ROLE_ORDER.index(place[1]))):
            # Nothing may follow a message that is being continued.
            slots[max(depth, self.history.continuing)].append(
                Turn(role, speakers[role], "\n".join(merged[depth, role]))
            )
        return slots

    def _line(self, index: int) -> Turn:
        line = self.history.lines[index]
        return Turn(ROLES[line.role], line.name, self.history.text(index), line.guest)

    def _labelled(self, turn: Turn) -> bool:
        if turn.role == "system" or not turn.name:
            return False
        if self.names == "always" or (turn.role == "user" and self.environment.several_players):
            return True
        return (
            self.names == "force" and turn.name != self.scene.persona.name and (self.environment.in_group or turn.guest)
        )

    def _spelled(self, turn: Turn, edge: Edge = "", *, closed: bool = True) -> str:
        text = f"{turn.name}: {turn.text}" if self._labelled(turn) else turn.text
        return self.tags.turn(turn.role, turn.name, text, edge, closed=closed) if self.tags else text + "\n" * closed

    def _dialogue(self, turns: list[Turn], *, from_start: bool) -> str:
        edges: dict[int, Edge] = {0: "first"} if from_start else {}
        by_players = [index for index, turn in enumerate(turns) if turn.role == "user"]
        if by_players and not self.impersonating:
            edges[by_players[-1]] = "last"
        if self.history.continuing:
            *turns, unfinished = turns
        spelled = [self._spelled(turn, edges.get(index, "")) for index, turn in enumerate(turns)]
        return "".join(
            [*spelled, self._spelled(unfinished, "last", closed=False)] if self.history.continuing else spelled
        )

    def _alignment(self, turns: list[Turn]) -> str:
        """For models that must hear from the user first."""
        filler = self.tags.instruct.user_alignment_message if self.tags else ""
        if not filler or (turns and turns[0].role == "user"):
            return ""
        return self._spelled(Turn("user", self.scene.persona.name, self.expand(filler)), "first")

    def _ending(self, dialogue: str) -> str:
        if self.history.continuing:
            return dialogue
        turn = (
            Turn("user", self.scene.persona.name, "")
            if self.impersonating
            else Turn("assistant", self.scene.card.name, "")
        )
        if self.tags:
            labelled = self._labelled(turn) or (self.names == "force" and self.environment.in_group)
            return dialogue.removesuffix(self.tags.newline) + self.tags.cue(turn.role, turn.name, labelled=labelled)
        if self.impersonating or self.context.always_name_speaker:
            return f"{dialogue}{turn.name}:"
        return dialogue.removesuffix("\n")

    def _stops(self) -> list[str]:
        stops = ["\n"] * self.context.single_line
        stops += self.materials.name_stops() if self.context.names_as_stops else []
        stops += self.tags.stops(self.scene.persona.name, self.scene.card.name) if self.tags else []
        if self.context.separators_as_stops:
            stops += [f"\n{text}" for text in (self.chat_start, self.separator) if text]
        return list(dict.fromkeys(stops))
