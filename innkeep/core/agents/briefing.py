"""What agents are told. All that they share comes first, so that a backend reads it once for them all."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from innkeep.core.agents.trace import Attempt, labelled
from innkeep.core.formats.profiles import Agent
from innkeep.core.llm.sizes import beginning
from innkeep.core.prompt.environment import Environment
from innkeep.core.prompt.history import History
from innkeep.core.prompt.scene import ChatMessage, Scene
from innkeep.core.store.tables import Role
from innkeep.core.text.tokens import TokenCounter

ROLE = (
    "You work behind the scenes of a roleplay. Someone else will write {speaker}'s next reply; you only prepare notes "
    "for that. Never continue the story yourself. Be brief and concrete, and write in the language of the story."
)
STORY = "<story>\n{}\n</story>"
EARLIER = "<guidance_for_the_previous_reply>\n{}\n</guidance_for_the_previous_reply>"
DIRECTION = "The players have asked this of the next reply: {}"
NOTES = "Notes from the other agents:\n{}"
NOTHING = "(none)"
PLACEHOLDER = re.compile(
    r"\{\{\s*(recent_chat|last_user|distiller|previous_outputs|previous_orchestration|previous_snapshot)\s*\}\}", re.I
)
STORY_SHARE, EARLIER_SHARE, MESSAGE_SHARE = 0.45, 0.1, 0.1  # Of the room that a task leaves.
BLOCK = 8  # Messages. The story's start moves by so many at a time, so that it stays the same for some turns.


@dataclass(frozen=True)
class Job:
    """What one agent is given beside its own prompts."""

    inputs: Sequence[Attempt] = ()
    shown: bool = True  # Whether it gets its inputs even if its template does not ask for them.
    closing: str = ""


class Briefing:
    """It runs the scene's macros and scripts, so it is made in a thread."""

    def __init__(self, scene: Scene, agents: Iterable[Agent], recent: int, earlier: str) -> None:
        environment = Environment(scene)
        history = History(environment)
        lines = scene.history[: len(scene.history) - history.continuing]
        replies = [index for index, line in enumerate(lines) if line.role is Role.CHARACTER]
        first = replies[-recent - 1] + 1 if len(replies) > recent else 0
        first = max(first - lines[first].depth % BLOCK, 0) if lines else 0
        self._story = [_said(lines[index].name, history.text(index)) for index in range(first, len(lines))]
        last = next((index for index in reversed(range(len(lines))) if lines[index].role is Role.PLAYER), None)
        self._last = "" if last is None else history.text(last)
        self._role, self._earlier, self._hint = ROLE.format(speaker=scene.card.name), earlier, scene.hint
        # The placeholders are filled last, so that no macro in a message or in a model's answer is ever run.
        self._templates = {
            text: [
                part if index % 2 else environment.expand(part) for index, part in enumerate(PLACEHOLDER.split(text))
            ]
            for agent in agents
            for text in (agent.instructions, agent.template)
        }

    def messages(self, agent: Agent, job: Job, room: int, count: TokenCounter) -> list[ChatMessage]:
        story = _newest(self._story, room * STORY_SHARE, count)
        templates = [self._templates[agent.instructions], self._templates[agent.template]]
        asked = [name.lower() for parts in templates for name in parts[1::2]]
        shared = [self._role, *[STORY.format(story)] * ("recent_chat" not in asked)]
        shared += [EARLIER.format(beginning(self._earlier, room * EARLIER_SHARE, count))] if self._earlier else []
        shared += [DIRECTION.format(beginning(self._hint, room * MESSAGE_SHARE, count))] if self._hint else []
        values = {"recent_chat": story, "last_user": beginning(self._last, room * MESSAGE_SHARE, count) or NOTHING}

        def written(inputs: list[Attempt]) -> list[str]:
            distilled = next((each.output for each in inputs if each.node == "distiller"), "")
            known = values | {"previous_outputs": labelled(inputs) or NOTHING, "distiller": distilled or NOTHING}
            own = ["".join(known.get(p.lower(), "") if i % 2 else p for i, p in enumerate(each)) for each in templates]
            unasked = labelled(inputs) if job.shown and "previous_outputs" not in asked else ""
            return [
                "\n\n".join(shared),
                "\n\n".join(filter(None, [*own, unasked and NOTES.format(unasked), job.closing])),
            ]

        spare = room - count("".join(written([])))
        share = spare / max(len(job.inputs) + asked.count("distiller"), 1) - 10
        fitted = [each.model_copy(update={"output": beginning(each.output, share, count)}) for each in job.inputs]
        whole = written([*job.inputs])
        return [ChatMessage("user", text) for text in (whole if count("".join(whole)) <= room else written(fitted))]


def _said(name: str, text: str) -> str:
    return f"{name}: {text}" if name and text else text


def _newest(lines: Sequence[str], tokens: float, count: TokenCounter) -> str:
    kept: list[str] = []
    for line in filter(None, reversed(lines)):
        if kept and count(line) > tokens:
            break
        kept.append(beginning(line, tokens, count))
        tokens -= count(line) + 1
    return "\n\n".join(reversed(kept))
