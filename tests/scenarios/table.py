"""The bot, running in the test's own process, and one room to play in. Subclasses act it out on each platform."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from innkeep.adapters.events import Deleted
from innkeep.bot.config import Config
from innkeep.bot.host import Innkeeper
from innkeep.bot.inn import open_inn
from innkeep.bot.platforms import new_adapter
from tests.samples import card

PATIENCE = 180  # One call in a Telegram group may wait a minute for its flood limit.


@dataclass
class Seen:
    """A post or an answer, as a person sees it."""

    text: str
    buttons: list[str] = field(default_factory=list)
    files: list = field(default_factory=list)
    private: bool = True
    position: str = ""
    source: object = None


class Watched(Innkeeper):
    """Counts what people do, so that a test can wait for it to have been dealt with instead of sleeping."""

    def __init__(self, inn, deleted_by_people):
        super().__init__(inn)
        self.handled, self.online, self._deleted_by_people = 0, False, deleted_by_people

    async def handle(self, event):
        await super().handle(event)
        # The bot hears of its own deletions too, and at any time.
        self.handled += not isinstance(event, Deleted) or int(event.post_id) in self._deleted_by_people

    async def connected(self, adapter, account):
        await super().connected(adapter, account)
        self.online = True


class Table:
    """`host` manages the room, `player` and `friend` play, `stranger` has no access. A private room has one person."""

    shared = False
    fake = None
    deleted_by_people = ()
    downtime = 0

    def __init__(self, llm, folder):
        self.llm, self.folder = llm, folder
        self.settings = {"connections": {"default": {"url": llm.api_url, "model": llm.model, "stall_seconds": 600}}}

    # The process

    async def open(self):
        self.keeper = None
        self._running = asyncio.create_task(self._serve())
        await self.until(lambda: self._running.done() or (self.keeper and self.keeper.online))
        if self._running.done():
            self._running.result()

    async def close(self):
        self._running.cancel()
        with suppress(asyncio.CancelledError):
            await self._running

    async def restart(self):
        await self.close()
        await asyncio.sleep(self.downtime)
        await self.open()
        await self.caught_up()
        await self.settled()

    async def _serve(self):
        data_dir = self.folder / "data"
        config = Config(data_dir=data_dir, database=self.databases.url(data_dir), **self.settings)
        async with open_inn(config) as self.inn:
            self.keeper = Watched(self.inn, self.deleted_by_people)
            await self.run_adapter(config)

    async def run_adapter(self, config):
        self.adapter = new_adapter(*next(iter(config.accounts.items())), self.keeper)
        await self.keeper.serve(self.adapter)

    # Waiting

    async def caught_up(self):
        """After a restart, the platform may hand the last events over again."""

    async def until(self, probe):
        return await self.llm.wait_for(probe, PATIENCE)

    async def settled(self):
        await asyncio.wait_for(self.keeper.settled(), PATIENCE)

    @asynccontextmanager
    async def event(self, wait=True):
        """Around one thing that a person does. With `wait`, the reply that it causes is finished too."""
        before = self.keeper.handled
        yield
        await self.until(lambda: self.keeper.handled > before)
        if wait:
            await self.settled()

    # Playing

    async def start(self, file=None, name="Mira"):
        await self.command("card import", file=file or card(name))
        await self.command("chat start", card=name)

    async def exchange(self, text, reply, by=None):
        self.llm.script(reply)
        return await self.say(text, by=by)

    async def export(self):
        answer = await self.command("chat export")
        return [json.loads(line) for line in answer.files[0].data.splitlines()[1:]]

    async def stored(self):
        return [message["mes"] for message in await self.export()]

    @property
    def prompt(self):
        return self.llm.requests[-1].prompt

    @property
    def story(self):
        """The characters' posts that are on screen."""
        return [post.text for post in self.posts()]

    @property
    def latest(self):
        return self.posts()[-1]

    @property
    def notice(self):
        return next((post for post in reversed(self.notices()) if post.text.startswith("⚠")), None)

    def on_disk(self, text):
        return self.databases.holds(self.folder / "data", text)
