"""The templates that turn a story into one text, for text completion, and the one that marks reasoning."""

from typing import Any, Literal, NamedTuple

from pydantic import Field, model_validator

from innkeep.core.formats.lenient import AnyRole, Options


class Instruct(Options):
    """The tags around each turn. Whitespace in them is significant."""

    name: str = ""
    input_sequence: str = ""
    input_suffix: str = ""
    output_sequence: str = ""
    output_suffix: str = ""
    system_sequence: str = ""
    system_suffix: str = ""
    first_input_sequence: str = ""
    last_input_sequence: str = ""
    first_output_sequence: str = ""
    last_output_sequence: str = ""
    last_system_sequence: str = ""
    story_string_prefix: str = ""
    story_string_suffix: str = ""
    stop_sequence: str = ""
    user_alignment_message: str = ""
    system_prompt: str = ""  # Only older files have one.
    wrap: bool = True
    macro: bool = True
    names: Literal["none", "force", "always"] = Field("force", alias="names_behavior")
    skip_examples: bool = False
    system_same_as_user: bool = False
    sequences_as_stop_strings: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_older_files(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = dict(data)
        if "separator_sequence" in data:
            data["output_suffix"] = data["separator_sequence"] or ""
        if isinstance(data.get("names"), bool):
            data["names_behavior"] = (
                "always" if data.pop("names") else "force" if data.get("names_force_groups") else "none"
            )
        return data


class ContextTemplate(Options):
    name: str = ""
    story_string: str = ""  # Handlebars.
    story_in_chat: bool = Field(False, alias="story_string_position")
    story_depth: int = Field(1, alias="story_string_depth", ge=0)
    story_role: AnyRole = Field("system", alias="story_string_role")
    example_separator: str = ""
    chat_start: str = ""
    separators_as_turns: bool = Field(False, alias="innkeep_separators_as_turns")  # Between the system's tags.
    separators_as_stops: bool = Field(False, alias="use_stop_strings")
    names_as_stops: bool = Field(True, alias="names_as_stop_strings")
    always_name_speaker: bool = Field(True, alias="always_force_name2")
    trim_sentences: bool = False
    single_line: bool = False

    @model_validator(mode="before")
    @classmethod
    def _add_anchors(cls, data: Any) -> Any:
        """Older story strings have no slots for a note that stands before or after them."""
        if not isinstance(data, dict) or data.keys() & {"story_string_position", "story_in_chat"}:
            return data
        story = str(data.get("story_string") or "")
        for anchor in ("anchorBefore", "anchorAfter"):
            if f"{{{{{anchor}}}}}" not in story:
                end = story.rfind("}}") + 2 if "}}" in story else len(story)
                end = story.rfind("{{trim}}") if "{{trim}}" in story else end
                at = max(story.find("{{"), 0) if anchor == "anchorBefore" else end
                story = f"{story[:at]}{{{{#if {anchor}}}}}{{{{{anchor}}}}}\n{{{{/if}}}}{story[at:]}"
        return data | {"story_string": story}


class Templates(NamedTuple):
    """What text completion needs. With no instruct template, the story is plain "Name: text" lines."""

    context: ContextTemplate
    instruct: Instruct | None = None


class SystemPrompt(Options):
    name: str = ""
    content: str = ""
    post_history: str = ""
    enabled: bool = True  # When it is off, the card's own prompts are not sent either.


class ReasoningTemplate(Options):
    name: str = ""
    prefix: str = "<think>"
    suffix: str = "</think>"
    separator: str = ""
