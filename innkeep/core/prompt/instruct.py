"""Putting turns between an instruct template's tags."""

from collections.abc import Callable
from typing import Literal

from innkeep.core.formats.lenient import ChatRole
from innkeep.core.formats.templates import Instruct
from innkeep.core.text.macros import Values

Edge = Literal["first", "last", ""]


class Tags:
    def __init__(self, instruct: Instruct, expand: Callable[[str, Values], str]) -> None:
        self.instruct, self._expand = instruct, expand
        self.newline = "\n" if instruct.wrap else ""

    def fill(self, sequence: str, name: str) -> str:
        return self._expand(sequence, {"name": name or "System"}) if self.instruct.macro else sequence

    def turn(self, role: ChatRole, name: str, text: str, edge: Edge = "", *, closed: bool = True) -> str:
        opening, closing = (self.fill(sequence, name) for sequence in self._sequences(role, edge))
        ending = (closing or self.newline) if closed else ""
        return self.newline.join(filter(None, [opening, text + ending]))

    def cue(self, role: ChatRole, name: str, *, labelled: bool) -> str:
        """The opening of the turn that the model is to write."""
        instruct = self.instruct
        text = self.newline + self.fill(self._sequences(role, "last")[0], name)
        if not labelled:
            return text.rstrip() + "\n" if instruct.wrap else text
        # A last sequence often lacks the usual one's final space, which a name needs.
        lacks_space = (
            role == "assistant" and instruct.last_output_sequence and not instruct.last_output_sequence[-1].isspace()
        )
        space = instruct.output_sequence[-1:] if lacks_space and instruct.output_sequence[-1:].isspace() else ""
        return f"{text}{self.newline}{space}{name}:"

    def story(self, text: str) -> str:
        prefix = self._expand(self.instruct.story_string_prefix, {"name": "System"})
        return text and (prefix and prefix + self.newline) + text + self._expand(self.instruct.story_string_suffix, {})

    def stops(self, player: str, character: str) -> list[str]:
        instruct = self.instruct
        sequences = [self.fill(instruct.stop_sequence, "")]
        if instruct.sequences_as_stop_strings:
            named = {
                player: [instruct.input_sequence],
                character: [instruct.output_sequence, instruct.first_output_sequence, instruct.last_output_sequence],
            }
            sequences += [self.fill(sequence, name) for name, own in named.items() for sequence in own]
            sequences += [self.fill(each, "") for each in (instruct.system_sequence, instruct.last_system_sequence)]
        return [self.newline + line for line in "\n".join(sequences).split("\n") if line.strip()]

    def _sequences(self, role: ChatRole, edge: Edge) -> tuple[str, str]:
        instruct = self.instruct
        if role == "system" and not instruct.system_same_as_user:
            return instruct.system_sequence, instruct.system_suffix
        side = "output" if role == "assistant" else "input"
        special = getattr(instruct, f"{edge}_{side}_sequence") if edge and role != "system" else ""
        return special or getattr(instruct, f"{side}_sequence"), getattr(instruct, f"{side}_suffix")
