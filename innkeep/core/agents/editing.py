"""The parts of a workflow's document that can be changed one at a time, as text."""

import json
import re

from innkeep.core.formats.decoding import check_nesting, read_json
from innkeep.core.formats.loose import mapping
from innkeep.core.formats.profiles import TOOL_FLAGS, Agent, tool_groups
from innkeep.core.formats.workflows import FORMATS, LONE, mode_of
from innkeep.core.store.tables import Json
from innkeep.errors import UserError

FIELDS = {
    "instructions": "systemPrompt",
    "template": "userPromptTemplate",
    "connection": "apiPresetName",
    "preset": "promptPresetName",
    "tools": "tools",
}
PLANNER = "(planner)"  # An agenda may also have an agent called planner.
SHELVES = {"spec": "presets", "agenda": "agents"}  # Where each mode keeps its agent presets.
PROMPTS = ("presets", "agents", "planner", "system_prompt", "userPromptTemplate")


def agent_presets(profile: Json) -> dict[str, Json]:
    """By name, to be changed in place."""
    if (mode := mode_of(profile)) not in SHELVES:
        return {LONE: profile}
    planner = {PLANNER: mapping(profile.get("planner"))} if mode == "agenda" else {}
    return planner | mapping(profile.get(SHELVES[mode]))


def read_field(profile: Json, name: str, field: str) -> str:
    preset = agent_presets(profile).get(name, {})
    if field == "tools":
        return ", ".join(
            tool_groups(preset.get("tools") or ({} if preset is profile else ()), unnamed=preset is profile)
        )
    return str(getattr(Agent.model_validate(preset), field))


def write_field(profile: Json, name: str, field: str, text: str) -> None:
    """A name that is not there yet makes a new agent preset. One whose instructions are emptied is removed."""
    value, mode = _tool_flags(text) if field == "tools" else text, mode_of(profile)
    if mode not in SHELVES:
        profile["system_prompt" if field == "instructions" else FIELDS[field]] = value
        return
    if name == PLANNER and mode == "agenda":
        holder, name = profile, "planner"
    else:
        holder = profile[SHELVES[mode]] = mapping(profile.get(SHELVES[mode]))
    holder[name] = mapping(holder.get(name)) | {FIELDS[field]: value}
    if field == "instructions" and not text and holder is not profile:
        del holder[name]


def read_layout(profile: Json) -> str:
    """All but the prompts, which are easier to edit as plain text."""
    return json.dumps(
        {key: value for key, value in profile.items() if key not in PROMPTS}, ensure_ascii=False, indent=1
    )


def write_layout(profile: Json, text: str) -> None:
    check_nesting(layout := read_json(text.encode()))
    if not isinstance(layout, dict):
        raise UserError("workflow-no-profile")
    prompts = {key: profile[key] for key in PROMPTS if key in profile}
    profile.clear()
    profile.update(prompts | layout)


def mark_mode(body: Json) -> None:
    """Luker goes by the label, so it must agree with the profile."""
    if (mode := mode_of(body["profile"])) in FORMATS and mode != body.get("mode"):
        body.update(mode=mode, format=FORMATS[mode])


def _tool_flags(text: str) -> Json:
    groups = re.findall(r"[^\s,]+", text.lower())
    if unknown := [each for each in groups if each not in TOOL_FLAGS]:
        raise UserError("error-not-a-choice", text=unknown[0], choices=", ".join(TOOL_FLAGS))
    return {name: dict.fromkeys(switches, group in groups) for group, (name, switches) in TOOL_FLAGS.items()}
