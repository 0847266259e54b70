"""Running regex scripts."""

import re
from enum import Enum, auto

from innkeep.core.formats.scripts import PatternMacros, Placement, RegexScript
from innkeep.core.prompt.scene import Scene
from innkeep.core.text.macros import Macros
from innkeep.core.text.regexes import LONGEST_RESULT, Match, Pattern, Regexes

REFERENCE = re.compile(r"\$([0-9]{1,3})|\$<([^<>]+)>|\{\{match\}\}", re.IGNORECASE)
SPECIAL = re.compile(r"[.^$*+?{}[\]\\/|()]")
SETS_VARIABLE = re.compile(r"\{\{\s*(?:[.$]|(?:set|add|inc|dec)(?:global)?var)", re.IGNORECASE)


class Use(Enum):
    ARRIVAL = auto()
    EDIT = auto()
    DISPLAY = auto()
    PROMPT = auto()


def scripts_of(scene: Scene) -> dict[Use, list[RegexScript]]:
    """Those that run in it, in their order."""
    cards = [member.card for member in scene.cast] if scene.shared_cast else [scene.card]
    carried = [script for card in cards for script in card.extensions.regex_scripts]
    scripts = [*scene.scripts, *scene.preset.extensions.regex_scripts, *carried]
    usable = [script for script in scripts if script.pattern and not script.disabled]
    return {use: [script for script in usable if _serves(script, use)] for use in Use}


def _serves(script: RegexScript, use: Use) -> bool:
    if use in (Use.DISPLAY, Use.PROMPT):
        return script.for_display if use is Use.DISPLAY else script.for_prompt
    return not (script.for_display or script.for_prompt) and (use is Use.ARRIVAL or script.on_edit)


class Scripts:
    def __init__(self, scene: Scene, macros: Macros, regexes: Regexes) -> None:
        self.by_use, self._macros, self._regexes = scripts_of(scene), macros, regexes

    def set_variables(self, use: Use) -> bool:
        return any(SETS_VARIABLE.search(script.replacement) for script in self.by_use[use])

    def run(self, text: str, use: Use, placement: Placement, depth: int | None = None) -> str:
        for script in self.by_use[use]:
            if text and placement in script.placement and script.reaches(depth):
                text = self._rewrite(text, script)
        return text

    def _rewrite(self, text: str, script: RegexScript) -> str:
        source = script.pattern
        if script.pattern_macros is not PatternMacros.KEEP:
            source = self._macros.expand(
                source, escape=_literal if script.pattern_macros is PatternMacros.ESCAPE else str
            )
        pattern = Pattern.slashed(source.strip()) or Pattern(source)
        return self._regexes.replace(pattern, text, script.name, lambda match: self._replacement(script, match))

    def _replacement(self, script: RegexScript, match: Match) -> str:
        room = LONGEST_RESULT

        def captured(reference: re.Match[str]) -> str:
            nonlocal room
            number = int(reference[1] or 0)
            text = match.named.get(reference[2]) if reference[2] else dict(enumerate(match.groups)).get(number)
            for unwanted in script.trim_strings:
                text = text and text.replace(self._macros.expand(unwanted), "")
            if (room := room - len(text or "")) < 0:
                raise OverflowError
            return text or ""

        return self._macros.expand(REFERENCE.sub(captured, script.replacement))


def _literal(text: str) -> str:
    return SPECIAL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)
