"""Designing a workflow for a card in one model call."""

import json
from collections.abc import Callable

from pydantic import BaseModel, Field

from innkeep.core.formats.workflows import envelope
from innkeep.core.library.documents import MAX_NAME
from innkeep.core.library.fields import CARD
from innkeep.core.llm.sizes import beginning
from innkeep.core.prompt.scene import ChatMessage
from innkeep.core.store.tables import Json, Kind
from innkeep.core.tasks.task import Task

READ = ("description", "personality", "scenario", "greeting", "system")
BRIEF = """\
Design a team of agents who think before each reply of a roleplay character, fitted to the card and to the user's \
goal. Stages run one after another, and the agents of one stage side by side. Every agent sees the story, the card and \
what earlier stages wrote, and answers in a few lines of prose. Players wait for every stage, so use two or three. The \
last stage has one agent, who turns the notes into guidance for the writer and never writes the reply itself. Write \
each agent's instructions to that agent, with {{char}} and {{user}} for the names, and give it a word limit."""


class Agent(BaseModel):
    name: str = Field(min_length=1, max_length=60)
    instructions: str = Field(min_length=1)


class Stage(BaseModel):
    agents: list[Agent] = Field(min_length=1, max_length=6)


class Design(BaseModel):
    name: str = Field(min_length=1, max_length=MAX_NAME, pattern=r"\S")
    stages: list[Stage] = Field(min_length=1, max_length=6)

    def body(self) -> Json:
        stages = [
            {"id": f"stage{number}", "mode": "parallel", "nodes": [agent.name.strip() for agent in stage.agents]}
            for number, stage in enumerate(self.stages, 1)
        ]
        presets = {
            agent.name.strip(): {"systemPrompt": agent.instructions, "userPromptTemplate": template}
            for number, stage in enumerate(self.stages)
            for template in ["{{previous_outputs}}" if number else "{{last_user}}"]
            for agent in stage.agents
        }
        return envelope("spec", self.name.strip(), {"spec": {"stages": stages}, "presets": presets})


async def design_workflow(task: Task, name: str, card: Json, goal: str, fault: Callable[[Kind, Json], str]) -> Json:
    def check(design: Design) -> None:
        if reason := fault(Kind.WORKFLOW, design.body()):
            raise ValueError(reason)

    wish = f"The goal: {goal or 'replies that are true to this character and move the story on'}"
    share = max(task.room_beside(Design) - task.count(BRIEF + wish), 0) // len(READ)
    fields = {"name": name} | {each: beginning(CARD.read(card, each), share, task.facts.count_tokens) for each in READ}
    messages = [
        ChatMessage("system", BRIEF),
        ChatMessage("user", f"{json.dumps(fields, ensure_ascii=False)}\n\n{wish}"),
    ]
    return (await task.ask(Design, messages, check)).value.body()
