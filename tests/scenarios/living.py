"""A bot with every feature on, visited through the adapter contract alone, so that thousands of commands cost little.

A mark such as annmark1 is one word. Whoever has it puts it into all that they write, and the model repeats every mark
that it reads in all that it works out, so a mark shows wherever something derived from that person has gone.
"""

import asyncio
import itertools
import json
import re
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from sqlalchemy import event, select

from innkeep.adapters.answers import Responder
from innkeep.adapters.commands import Attachment, Mention, unpack_action
from innkeep.adapters.events import Command, Person, Said
from innkeep.adapters.markup import plain
from innkeep.adapters.media import Enclosures
from innkeep.adapters.room import Capabilities, Room
from innkeep.bot.features.memory import Remembering
from innkeep.core.privacy.holdings import holdings, within
from tests.documents import SCRIPT, json_file, unzipped
from tests.rig import File, Reply
from tests.rig.media import picture
from tests.rig.search_engines import FakeBrave
from tests.rig.services import FakeDeepL, FakeOpenAiAudio
from tests.samples import book, card_json, png
from tests.scenarios.crew import exported, spec
from tests.scenarios.remembering import asked_for
from tests.scenarios.senses import set_up

MARK = re.compile(r"[a-z]{3,4}mark\d", re.IGNORECASE)
LINK = "https://sea.example/bell-rock"
MODEL_KEY, URL_PATH = "sk-canary-of-the-model", "canary-in-a-path"
OWNER, MASTER, ANN, BEN, RIVAL, STRANGER = (
    Person(f"discord:{number}", name)
    for number, name in enumerate(("Owner", "Master", "Annelise", "Benedict", "Rival", "Stranger"), 101)
)
HOME, AWAY = "discord:guild:1", "discord:guild:2"

_ids = itertools.count(1)


def marks(text):
    return {each.lower() for each in MARK.findall(text)}


def attached(file):
    async def read():
        return file.data

    return Attachment(file.name, len(file.data), read)


class Hall(Room):
    can = Capabilities(2000, None)

    def __init__(self, number, space):
        self.key, self.space, self.shown, self.buttons = f"discord:0:{number}", space, [], []

    async def post(self, post):
        await self.edit("", post)
        return str(next(_ids))

    async def edit(self, post_id, post):
        self.shown.append(f"{post.voice.name if post.voice else ''} {plain(post.text)} {post.note}")
        self.buttons += post.buttons

    async def share(self, media, voice):
        return str(next(_ids))

    async def _nothing(self, *_, **__):
        return True

    delete = delete_theirs = remove_arrows = show_typing = _nothing


@dataclass
class Heard(Responder):
    answers: list = field(default_factory=list)
    forms: list = field(default_factory=list)

    async def answer(self, answer):
        self.answers.append(answer)

    async def ask(self, form):
        self.forms.append(form)

    @property
    def buttons(self):
        return [button for answer in self.answers for row in answer.buttons for button in row]

    @property
    def actions(self):
        return [each.action for each in (*self.buttons, *self.forms)]

    @property
    def text(self):
        """All that can be read in it, in files and archives too."""
        files = [file for answer in self.answers for file in answer.files]
        inside = [data for file in files if file.data[:2] == b"PK" for data in unzipped(file.data).values()]
        contents = [data.decode(errors="ignore") for data in (*inside, *(file.data for file in files))]
        return "\n".join([repr(self.answers), repr(self.forms), *contents])


def parrot(request):
    said = " ".join(sorted(marks(request.prompt))) or "nothing"
    tools = [each["function"]["name"] for each in request.body.get("tools", ())]
    used = any(message["role"] == "tool" for message in request.body["messages"][-2:])
    if "update_field" in tools:
        return said if used else Reply(tool_calls=[("update_field", {"field": "personality", "text": said})])
    if "web_search" in tools and "final_answer" in tools and "Notes that exist" in request.prompt:
        note = {"title": f"On {said}"[:40], "content": said, "keywords": ["ferry"], "sources": [LINK]}
        return Reply(tool_calls=[("final_answer", {"notes": [note]}) if used else ("web_search", {"query": said})])
    if "final_answer" in tools:
        return Reply(tool_calls=[("final_answer", {"text": said})])
    if "event" in (wanted := asked_for(request)):
        people = [{"title": "Tobin", "goal": said}]
        return json.dumps({"event": [{"summary": said, "status": "resolved"}], "character_sheet": people, "thread": []})
    if wanted:
        return json.dumps(dict.fromkeys(wanted, said))
    return Reply(f"I have heard of {said} tonight.", reasoning=f"Think of {said}.")


class Town:
    """MASTER runs HOME, where ANN and BEN play. RIVAL runs AWAY."""

    platform = "discord"

    def __init__(self, table, services):
        self.table, self.services, self.rooms, self.pressable = table, services, {}, []
        self.home, self.away = self._hall(1, HOME), self._hall(2, AWAY)
        self._read = {}
        event.listen(table.inn.db.writers.sync_engine, "after_cursor_execute", self._written)
        self.keys = [MODEL_KEY, URL_PATH, *(each.key for each in services)]

    def _written(self, connection, cursor, statement, *_):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")):
            self._read = {}

    def room(self, key):
        return self.rooms[key]

    async def roles_of(self, person, space):
        return frozenset()

    def private(self, person):
        return self._hall(person.id.partition(":")[2], None)

    def _hall(self, number, space):
        return self.rooms.setdefault(f"discord:0:{number}", Hall(number, space))

    async def run(self, room, person, name, /, target=None, **values):
        values = {key: attached(value) if isinstance(value, File) else value for key, value in values.items()}
        await self.table.keeper.handle(Command(room, person, name, heard := Heard(), values, target=target))
        await self.settled()
        return heard

    async def do(self, room, person, name, /, **values):
        """As `run`, for a command that has to work. Its buttons are noted."""
        heard = await self.run(room, person, name, **values)
        assert all(each.tone.name in ("NORMAL", "NOD") for each in heard.answers), (name, heard.text)
        self.pressable += heard.actions
        return heard

    async def press(self, room, person, action):
        name, values = unpack_action(action)
        return await self.run(room, person, name, **values)

    async def say(self, room, person, text, *pictures):
        enclosed = Enclosures(tuple(map(attached, pictures)))
        await self.table.keeper.handle(Said(room, person, str(next(_ids)), text, Heard(), enclosed=enclosed))
        await self.settled()

    async def settled(self):
        await self.table.settled()
        await self.table.inn.plugins[Remembering].work.drain()

    async def rows(self, *spaces):
        """Of those spaces or, with none, all."""
        if spaces in self._read:
            return self._read[spaces]
        async with self.table.inn.db.read() as session:
            found = self._read[spaces] = {}
            for table, _ in holdings():
                if not table.info.get("passing") and (where := within(table, spaces) if spaces else True) is not None:
                    query = select(table).where(where).order_by(*table.primary_key)
                    found[table.name] = [dict(row) for row in (await session.execute(query)).mappings()]
            return found

    async def furnish(self, room, master, mark):
        """One document of each kind, and a chat with every switch on."""
        do = lambda name, /, **values: self.do(room, master, name, **values)  # noqa: E731
        lore = book({"id": 0, "comment": f"Ferry {mark}", "keys": ["ferry"], "content": f"It sank. {mark}"})
        body = card_json(name := f"Mira {mark}", character_book=lore, first_mes="Welcome in.")
        await do("card import", file=File("card.png", png((40, 60 + next(_ids)), chara=body)))
        await do("card edit", card=name, field="scenario", text=f"An inn. {mark}")
        await do("regex import", file=json_file("tea", SCRIPT | {"scriptName": f"Tea {mark}"}))
        await do("agents import", file=exported(spec(["planner"]), name=f"Plan {mark}"))
        await do("schema new", name=f"Schema {mark}")
        await do("chat start", card=name)
        await do("chat settings", setting="turns", value="every")
        await do("preset set", sampler="temperature", value="0.5", ok=1)
        await do("note edit", text=f"Keep it grim. {mark}")
        await do("agents use", workflow=f"Plan {mark}")
        for switch in ("memory on", "agents on", "search on", "voice on"):
            await do(switch)
        await do("translate on", language="ru")
        await do("lore settings", setting="scan-depth", value="3")

    async def play(self, room, person, mark):
        """Everything that a player can leave in a story."""
        do = lambda name, /, **values: self.do(room, person, name, **values)  # noqa: E731
        await do("persona new", name=f"Wren {mark}", description=f"A courier. {mark}")
        await do("persona avatar", persona=f"Wren {mark}", file=picture(size=(30, 30 + next(_ids))))
        await self.say(room, person, f"About the ferry. {mark} {{{{setvar::oath::{mark}}}}}", picture())
        await do("swipe")
        await do("edit", text=f"I have heard little of {mark}.")
        await self.say(room, person, f"A long one. {mark} " + "And so on. " * 500)
        await do("narrate", text=f"Night falls. {mark}")
        await self.say(room, person, f"Good night. {mark}")
        await do("memory add", type="character_sheet", name=f"Odo {mark}", text=f"goal: {mark}")
        await do("impersonate", hint=mark)

    async def confide(self, room, person, mark):
        """What a player keeps from the others in a shared room."""
        do = lambda name, /, **values: self.do(room, person, name, **values)  # noqa: E731
        (member,) = await self.table.keeper.suggest(room, person, "whisper", "card", "")
        await do("whisper", card=member.value, text=f"Between us. {mark}")
        await do("card new", name=f"Diary {mark}", description=mark)
        await do("assistant start", card=f"Diary {mark}")
        await do("assistant ask", text=f"Make her shy. {mark}")

    async def keep_house(self, room, master):
        """Copies of the story, and the rules of its space."""
        do = lambda name, /, **values: self.do(room, master, name, **values)  # noqa: E731
        await do("squash new", first="#1", last="#3")
        await do("memory search", text="ferry")
        await do("chat branch")
        if room.space:
            await do("access grant", who=Mention(ANN.id, ANN.name))
            await do("access block", who=Mention("discord:999", "Pest"))
            await do("access channel", change="allow")


@asynccontextmanager
async def open_town(table):
    async with AsyncExitStack() as stack:
        services = [await stack.enter_async_context(each()) for each in (FakeBrave, FakeDeepL, FakeOpenAiAudio)]
        engine, translator, audio = services
        engine.results = [("Bell Rock", LINK, "A lighthouse")]
        table.llm.key, table.llm.responder, table.llm.tokens_per_second = MODEL_KEY, parrot, 1e9
        default = table.settings["connections"]["default"] | {"key": MODEL_KEY, "context": 16384}
        await set_up(
            table,
            connections={"default": default},
            search=engine.config,
            translation={"service": "deepl", **translator.settings},
            speech={"engine": "openai", **audio.settings},
            transcription={"url": f"{audio.url}/{URL_PATH}", "key": audio.key},
            memory={"replies_per_batch": 1},
            quotas={"player": {"replies_per_minute": 10**6, "tokens_per_day": 10**9}},
            access={"owners": [OWNER.id], "game_masters": [MASTER.id, RIVAL.id], "players": [ANN.id, BEN.id]},
        )
        town = Town(table, services)
        table.inn.access.members.adapters[town.platform] = town
        yield town
        await asyncio.wait_for(town.settled(), 60)
