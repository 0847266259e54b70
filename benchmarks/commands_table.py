"""Playing commands.txt at one of the scenarios' tables, with a clock on every command."""

import asyncio
import json
import os
import random
import shlex
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager, chdir, redirect_stdout
from dataclasses import dataclass, fields, replace
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from benchmarks.commands_stock import ROOM, Stock
from benchmarks.library import WORDS, book, chat, portrait
from innkeep.adapters.answers import Answer, Button, Form, Responder, Tone
from innkeep.adapters.commands import OptionKind, unpack_action
from innkeep.adapters.events import Command, Event
from innkeep.adapters.markup import parse
from innkeep.adapters.pacing import Budget
from innkeep.adapters.room import Post
from innkeep.bot.access import OWNERS_SPACE
from innkeep.bot.cli.process import settle_in
from innkeep.bot.commands.actions import action
from innkeep.bot.commands.registry import COMMANDS
from innkeep.bot.features.memory import Remembering
from innkeep.core.store.database import FILE_NAME
from innkeep.core.store.spaces import move_space
from tests.documents import PERSONAS, PRESET, SCRIPT, charx_files, json_file, zipped
from tests.rig import FakeLLM, File, Reply
from tests.rig.search_engines import FakeBrave
from tests.rig.services import FakeDeepL, FakeOpenAiAudio
from tests.samples import card
from tests.scenarios.conftest import PLATFORMS
from tests.scenarios.crew import exported, spec
from tests.scenarios.living import LINK, parrot
from tests.scenarios.remembering import asked_for
from tests.scenarios.table import Table
from tests.scenarios.terminal_table import TerminalTable

ROOMS = {"terminal": "", "discord": "channel", "telegram": "group"}
LONG_STORY = "Tell me a long story."


@dataclass
class Timing:
    """In seconds, from the event's arrival."""

    line: str
    name: str = ""
    sign: float = 0  # Until the person sees anything.
    answer: float = 0
    cpu: float = 0  # With that of its workers, and of the fakes.
    megabytes: float = 0  # How far the resident size rose.
    model: bool = False  # It asked one before it answered.
    problem: str = ""


@dataclass
class Listener:
    """Passes all on to a command's responder, and notes what is offered and what goes wrong."""

    responder: Responder
    timing: Timing
    offered: list[str]
    files: dict[str, File]

    async def answer(self, answer: Answer) -> None:
        self.offered += reversed([button.action for row in answer.buttons for button in row])
        self.timing.problem += answer.text if answer.tone in (Tone.PROBLEM, Tone.REFUSAL) else ""
        if self.timing.name == "memory export" and answer.files:
            self.files["memory"] = File("memory.json", answer.files[0].data)
        await self.responder.answer(answer)

    async def ask(self, form: Form) -> None:
        self.offered.append(form.action)
        await self.responder.ask(form)

    def __getattr__(self, name: str) -> object:
        return getattr(self.responder, name)


class Screen:
    """Stands in for the terminal, and notes when it is written to."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.times: list[float] = []

    def write(self, text: str) -> None:
        if text.strip():
            self.times.append(time.monotonic())

    def flush(self) -> None:
        pass


class Player:
    def __init__(self, table: Table, stock: Stock, screen: Screen, seed: int) -> None:
        self.table, self.stock, self.screen, self.chance = table, stock, screen, random.Random(seed)
        self.offered: list[str] = []
        self.timing = Timing("")
        self.names = {
            "card": stock.names[0],
            "other": self.chance.choice(stock.names[1:]),
            "book": self.chance.choice(stock.books),
            "person": self.chance.choice(stock.people),
            "early": f"#{2 * self.chance.randint(20, 200) + 1}",
            "late": f"#{stock.size.story - 2 * self.chance.randint(20, 200)}",
            "note": "On nothing",
            "thinking": "Stepped thinking",
        }
        self.files = _files() | {"friend": getattr(table, "friend", None)}
        self._handle, table.keeper.handle = table.keeper.handle, self._timed

    async def move_in(self) -> None:
        """The first command tells which room this is. The library and its long chat then move there."""
        await self.play("help")
        space = self.room.space or OWNERS_SPACE
        if space != OWNERS_SPACE:
            await move_space(self.table.inn.db, OWNERS_SPACE, space, ROOM, self.room.key)
        self.space = space

    async def play(self, line: str) -> list[Timing]:
        if line == "suggestions":
            return [each async for each in self._suggestions()]
        self.timing, pressed = Timing(line), line.startswith(">")
        chat = await self.table.inn.chats.current(self.space, self.room.key) if "{head}" in line else None
        names = self.names | {"word": self.chance.choice(WORDS), "head": chat and chat.head_id}
        words = [word.format(**names) for word in shlex.split(line.removeprefix(">"))]
        name = " ".join(word for word in words if "=" not in word)
        values = dict(word.split("=") for word in words if "=" in word)
        if words[0] == "say":
            await self._say(words[1])
        else:
            await (self._press(name, values) if pressed else self._type(name, values))
        return [self.timing]

    async def _suggestions(self) -> AsyncIterator[Timing]:
        """Each kind of autocomplete, with nothing typed, with two letters, and with what nothing matches."""
        options = {
            o.finder: (c.name, o.name) for c in COMMANDS.values() for o in c.options if o.finder and not o.hidden
        }
        for name, option in options.values():
            for typed in ("", self.chance.choice(WORDS)[:2], "qqq"):
                self.timing = Timing(f"{name}: suggestions for {option}")
                await self._clock(self.table.keeper.suggest(self.room, self.person, name, option, typed))
                yield self.timing

    async def _say(self, text: str) -> None:
        llm = self.table.llm
        asked = len(llm.requests)
        await self.table.say(text, by=self.table.host, wait=False)
        await self.table.until(lambda: len(llm.requests) > asked)
        self.timing.model = True
        if text != LONG_STORY:
            await self._rest()

    async def _type(self, name: str, values: dict[str, str]) -> None:
        options, given = {option.name: option for option in COMMANDS[name].options}, {}
        for key, text in values.items():
            option, is_last = options[key], key == [*values][-1]
            if text.startswith("@"):
                given[key] = self.files[text[1:]]
                if option.kind is OptionKind.MENTION and self.table.platform != "discord":
                    given[key] = given[key].id
            elif option.kind is OptionKind.NUMBER:
                given[key] = int(text)
            else:
                runs_on = self.table.platform != "discord" and not (is_last or option.finder or option.choices)
                given[key] = f"{text} |" if runs_on else text
        await self.table.command(name, **given)
        await self._rest()

    async def _press(self, name: str, values: dict[str, str]) -> None:
        offered = (each for each in map(unpack_action, reversed(self.offered)) if each[0] == name)
        button = Button("Press", action(name, **next(offered, (name, {}))[1] | values))
        await self.room.post(Post(parse("⚠ Here."), buttons=(button,)))
        await self.table.click(replace(self.table.notices()[-1], buttons=["Press"]), "Press")
        await self._rest()

    async def _rest(self) -> None:
        """So that no command is charged with what an earlier one left to do."""
        await self.table.settled()
        remembering = self.table.inn.plugins[Remembering]
        await remembering.work.drain()
        await remembering.memory.recall.settle()

    async def _timed(self, event: Event) -> None:
        if isinstance(event, Command):
            self.room, self.person, self.timing.name = event.room, event.person, event.name
            listener = Listener(event.responder, self.timing, self.offered, self.files)
            await self._clock(self._handle(replace(event, responder=listener)))
        else:
            await self._handle(event)

    async def _clock(self, work: Awaitable[object]) -> None:
        timing, table = self.timing, self.table
        resident, began, cpu, asked = _peak(anew=True), time.monotonic(), _cpu(), len(table.llm.requests)
        await work
        timing.answer, timing.cpu = time.monotonic() - began, _cpu() - cpu
        timing.megabytes = _peak() - resident
        timing.model = len(table.llm.requests) > asked
        calls = table.fake.calls[-200:] if table.fake else ()
        shown = [at for at, call, _ in calls if not call.startswith("GET") and "/get" not in call]
        timing.sign = min([timing.answer, *(at - began for at in shown + self.screen.times[-200:] if at > began)])


def _cpu() -> float:
    return time.process_time() + sum(os.times()[2:4])


def _peak(*, anew: bool = False) -> float:
    """The most that has been resident, in megabytes."""
    if anew:
        Path("/proc/self/clear_refs").write_text("5")
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _files() -> dict[str, File]:
    """What is uploaded is of an everyday size, whatever the library's."""
    archive, newer = charx_files(), card("Newcomer", personality="Changed.")
    archive["card.json"]["data"]["name"] = "Newcomer"
    portrait(1).save(picture := Path("picture.png"))
    return {
        "card": File("card.charx", zipped(archive)),
        "newer": newer,
        "picture": File(picture.name, picture.read_bytes()),
        "personas": json_file("personas", PERSONAS),
        "book": File("Gazette.json", book(200)),
        "preset": json_file("Terse", PRESET),
        "script": json_file("tea", SCRIPT),
        "workflow": exported(spec(["planner"]), name="Plan"),
        "schema": File("Tables.json", (files("innkeep.core.memory") / "schema.json").read_bytes()),
        "chat": File("old.jsonl", "\n".join(map(json.dumps, chat("Scratch", 1000))).encode()),
    }


def _model(request) -> object:
    if "stages" in asked_for(request):
        return json.dumps({"name": "Noir", "stages": [{"agents": [{"name": "sleuth", "instructions": "Look."}]}]})
    return Reply("Once upon a time", stall_after=1) if LONG_STORY in request.prompt else parrot(request)


@asynccontextmanager
async def seated(platform: str, stock: Stock, database: Path, seed: int) -> AsyncIterator[Player]:
    """The platforms' rate limits are lifted, since no person sends commands this fast."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(chdir(folder))
        stack.enter_context(patch.object(Budget, "_wait", lambda *_: 0))
        stack.enter_context(patch("tests.scenarios.table.PATIENCE", 20 + stock.size.cards / 20))
        screen = stack.enter_context(redirect_stdout(Screen()))
        (folder / "data").mkdir()
        await asyncio.to_thread(shutil.copy, database, folder / "data" / FILE_NAME)
        llm = await stack.enter_async_context(FakeLLM(tokens_per_second=1e9))
        llm.responder = _model
        if platform in PLATFORMS:
            fake = await stack.enter_async_context(PLATFORMS[platform][0]())
            rates = [each.name for each in fields(fake.limits) if isinstance(getattr(fake.limits, each.name), tuple)]
            fake.limits = replace(fake.limits, **dict.fromkeys(rates))
            table = PLATFORMS[platform][1](llm, folder, fake, ROOMS[platform])
        else:
            table = TerminalTable(llm, folder)
        engine, translator, audio = [
            await stack.enter_async_context(each()) for each in (FakeBrave, FakeDeepL, FakeOpenAiAudio)
        ]
        engine.results = [("Bell Rock", LINK, "A lighthouse")]
        table.databases = SimpleNamespace(url=lambda _: None)  # SQLite.
        table.settings["connections"]["default"]["context"] = 16384
        table.settings |= {
            "search": engine.config,
            "translation": {"service": "deepl", **translator.settings},
            "speech": {"engine": "openai", **audio.settings},
            "recall": {"embeddings": "off"},
            "backups": {"every_hours": 0},
        }
        await table.open()
        stack.push_async_callback(table.close)
        settle_in()
        await (player := Player(table, stock, screen, seed)).move_in()
        yield player
