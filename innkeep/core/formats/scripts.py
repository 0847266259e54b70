"""Regex scripts, which rewrite text as it arrives, as it is shown, or on its way to the model."""

from enum import IntEnum

from pydantic import Field, OnErrorOmit

from innkeep.core.formats.lenient import Options


class Placement(IntEnum):
    """Whose text a script rewrites."""

    PLAYER = 1
    MODEL = 2
    COMMAND = 3
    LORE = 5
    REASONING = 6


class PatternMacros(IntEnum):
    KEEP = 0
    EXPAND = 1
    ESCAPE = 2  # Expand them, and match their values literally.


class RegexScript(Options):
    name: str = Field("", alias="scriptName")
    pattern: str = Field("", alias="findRegex")
    replacement: str = Field("", alias="replaceString")
    trim_strings: tuple[str, ...] = Field((), alias="trimStrings")
    placement: tuple[int, ...] = ()
    disabled: bool = False
    for_display: bool = Field(False, alias="markdownOnly")
    for_prompt: bool = Field(False, alias="promptOnly")  # With neither flag, it rewrites text once, as it arrives.
    on_edit: bool = Field(False, alias="runOnEdit")
    pattern_macros: PatternMacros = Field(PatternMacros.KEEP, alias="substituteRegex")
    min_depth: int = Field(-1, alias="minDepth")
    max_depth: int = Field(-1, alias="maxDepth")

    def reaches(self, depth: int | None) -> bool:
        """Whether it applies that many messages back. Text that has no depth is always reached."""
        return depth is None or (depth >= self.min_depth and not 0 <= self.max_depth < depth)


RegexScripts = tuple[OnErrorOmit[RegexScript], ...]
