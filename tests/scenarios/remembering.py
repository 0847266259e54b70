"""A model that keeps honest records, for scenarios about memory.

In a story, a word such as fact12 is a fact, and "Tobin wants fact12" tells of a character. A summary keeps every fact.
"""

import json
import re

from innkeep.bot.features.memory import Remembering
from tests.rig import File

FACT = re.compile(r"fact\d+")
PADDING = " The rain went on, and the fire burned low." * 8


def asked_for(request):
    """The names at the top of the JSON that a task asks for. A reply has none."""
    return set(request.body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", ()))


def excerpt_in(request):
    return request.prompt.partition("<excerpt>")[2].partition("</excerpt>")[0]


def records(request):
    told = excerpt_in(request)
    people = [{"title": name, "goal": goal} for name, goal in re.findall(r"(\w+) wants (fact\d+)", told)]
    people += [{"title": name, "aliases": [alias]} for name, alias in re.findall(r"(\w+) is called (\w+)", told)]
    threads = [{"title": f"Quest {fact}", "status": "active"} for fact in re.findall(r"seek (fact\d+)", told)]
    # It also goes on about a thread that it knows only from the names that it was shown.
    threads += [{"title": title, "note": "It goes on", "status": "active"} for title in on_record(request)[-2:]]
    summary = " ".join(["It happened:", *FACT.findall(told), *(each["title"] for each in people)])
    return {"event": [{"summary": summary, "status": "resolved"}], "character_sheet": people, "thread": threads}


def on_record(request):
    return re.findall(r"^- thread: (.+)$", request.prompt, re.MULTILINE)


class Keeper:
    """Sits at a table, and plays both the story's model and the one that keeps the records."""

    def __init__(self, table):
        self.table, self.reply, self.records = table, "Go on.", records
        table.llm.responder, table.llm.tokens_per_second = self.respond, 1_000_000

    def respond(self, request):
        if not (wanted := asked_for(request)):
            return self.reply
        if "summary" in wanted:
            return json.dumps({"title": "Old quests", "summary": " ".join(["In all:", *FACT.findall(request.prompt)])})
        answer = self.records(request)
        return json.dumps(answer) if isinstance(answer, dict) else answer

    async def open(self, mode="on", context=2600, replies=2):
        """The story's window holds about eight padded exchanges."""
        self.table.settings["connections"]["default"]["context"] = context
        self.table.settings["memory"] = {"replies_per_batch": replies}
        await self.table.restart()
        await self.table.start()
        if mode != "auto":
            await self.table.command(f"memory {mode}")
        return self

    async def idle(self):
        await self.table.inn.plugins[Remembering].work.drain()

    async def say(self, text, reply="Go on.", by=None):
        self.reply = reply
        await self.table.say(text, by=by)
        await self.idle()
        return self.prompt

    async def pass_time(self, exchanges=12):
        for _ in range(exchanges):
            await self.say("We wait." + PADDING, "So we do." + PADDING)

    async def graph(self):
        chat = await self.table.inn.chats.current("owners", self.table.room.key)
        return await self.table.inn.plugins[Remembering].memory.graphs.seen(chat.id)

    async def held(self):
        """All that memory says, on the terminal."""
        return " ".join(node.text for node in (await self.graph()).nodes.values())

    @property
    def replies(self):
        return [each for each in self.table.llm.requests if not asked_for(each)]

    @property
    def calls(self):
        return [each for each in self.table.llm.requests if asked_for(each)]

    @property
    def prompt(self):
        return self.replies[-1].prompt

    def block(self, start):
        """The message of the last prompt that holds `start`, from there on."""
        texts = (each["content"] for each in self.replies[-1].body["messages"])
        return next((text[text.index(start) :] for text in texts if start in text), "")


def chat_file(texts):
    lines = [{"user_name": "Ann", "character_name": "Mira", "chat_metadata": {}}]
    lines += [{"name": ("Mira", "Ann")[at % 2], "is_user": bool(at % 2), "mes": text} for at, text in enumerate(texts)]
    return File("old.jsonl", "\n".join(map(json.dumps, lines)).encode())
