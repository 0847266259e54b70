"""A model that plays every agent, and workflows to give it."""

import json
import re
from collections import defaultdict

from innkeep.core.library.builtin import built_in_workflows
from tests.rig import File, Reply

STALL = Reply("Never finished", stall_after=0)
DOWN = Reply(status=401)
BUILT_IN = {
    preset["systemPrompt"].partition("{{")[0][:40]: name
    for body in built_in_workflows().values()
    for name, preset in (body["profile"].get("presets") or body["profile"]["agents"]).items()
}


def agent(name, template="", **fields):
    return {"systemPrompt": f"JOB {name}.", "userPromptTemplate": template, **fields}


def spec(*stages, presets=(), **fields):
    """Each stage is a list of nodes, which run side by side. Every node gets a preset that reads its inputs."""
    names = [node if isinstance(node, str) else node["id"] for stage in stages for node in stage]
    listed = [{"id": f"stage{n}", "mode": "parallel", "nodes": stage} for n, stage in enumerate(stages, 1)]
    presets = {name: agent(name, "{{previous_outputs}}") for name in names} | dict(presets)
    return {"spec": {"stages": listed}, "presets": presets, **fields}


def reviewer(name="judge", **fields):
    return {"id": name, "type": "review", **fields}


def exported(profile, name="Mine", version=1, mode="spec"):
    body = {"format": f"luker_orchestrator_profile_v{version}", "mode": mode, "name": name, "profile": profile}
    return File("workflow.json", json.dumps(body).encode())


def reject(*names, feedback="Too tame"):
    return {"verdict": "reject", "rejected": names, "feedback": feedback}


def whole(answer):
    return answer.text + "".join(file.data.decode(errors="ignore") for file in answer.files)


class Crew:
    """The nth answer of agent `a` is "<a n>", unless `will` says otherwise. Reviewers approve."""

    def __init__(self, table):
        self.table, self.asked, self._scripts = table, defaultdict(list), defaultdict(list)
        self.waits_for = {}  # An agent that answers only once another has been asked.
        table.llm.responder = self

    async def start(self, profile=None, file=None, **envelope):
        await self.table.start(file)
        if profile:
            await self.table.command("agents import", file=exported(profile, **envelope))
            await self.table.command("agents use", workflow="Mine")
        await self.table.command("agents on")
        return self

    def will(self, name, *answers):
        self._scripts[name] += answers

    def prompt(self, name, attempt=-1):
        return self.asked[name][attempt].prompt

    @property
    def counts(self):
        return {name: len(requests) for name, requests in self.asked.items() if requests}

    def __call__(self, request):
        name, typed = self._who(request), request.body.get("response_format", {}).get("json_schema")
        self.asked[name].append(request)
        if self._scripts[name]:
            answer = self._scripts[name].pop(0)
        elif name == "writer":
            answer = f"Story {len(self.asked[name])}"
        elif typed and "verdict" in typed["schema"]["properties"]:
            answer = {"verdict": "approve", "feedback": "Sound"}
        else:
            answer = {"text": f"<{name} {len(self.asked[name])}>"}
        if not isinstance(answer, dict):
            return answer
        tools = request.body.get("tools")
        reply = Reply(tool_calls=[(tools[-1]["function"]["name"], answer)]) if tools else Reply(json.dumps(answer))
        if other := self.waits_for.get(name):
            reply.stall_after, reply.until = 0, lambda: self.asked[other]
        return reply

    @staticmethod
    def _who(request):
        if "You are the planner" in request.prompt:
            return "planner"
        if named := re.search(r"JOB (\w+)", request.prompt):
            return named[1]
        return next((name for start, name in BUILT_IN.items() if start in request.prompt), "writer")
