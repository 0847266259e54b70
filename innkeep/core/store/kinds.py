"""What files and tables both speak of. It is apart, so that reading a file loads no database code."""

from enum import StrEnum
from typing import Any

Json = dict[str, Any]


class Kind(StrEnum):
    CARD = "card"
    PERSONA = "persona"
    LOREBOOK = "lorebook"
    PRESET = "preset"  # For chat completion or for text completion; its fields tell which.
    INSTRUCT = "instruct"
    CONTEXT = "context"
    SYSPROMPT = "sysprompt"
    REASONING = "reasoning"
    REGEX = "regex"
    GROUP = "group"
    WORKFLOW = "workflow"
    SCHEMA = "schema"  # Of the memory graph.
