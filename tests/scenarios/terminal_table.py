import asyncio
import re
from pathlib import Path

from innkeep.adapters.terminal.adapter import PERSON_ID, TerminalAdapter
from innkeep.bot.access import Level
from tests.rig import File
from tests.scenarios.table import Seen, Table

ARROWS = {"◀️": "/previous", "▶️": "/next"}


class TerminalTable(Table):
    platform = "terminal"
    host = player = None
    locale = ""

    async def run_adapter(self, config):
        self.inn.access.configured[PERSON_ID] = Level.OWNER
        self.adapter = TerminalAdapter(self.keeper, "Ann", "chat open", interactive=True, locale=self.locale)
        self.room = self.adapter.room("")
        self.inn.access.members.adapters = {"terminal": self.adapter}
        if await self.inn.chats.current("owners", self.room.key):
            await self.adapter.enter("/chat_open")
        await self.keeper.connected(self.adapter, "Ann")
        await asyncio.Event().wait()

    def posts(self):
        posts = []
        for block in filter(None, self.room.blocks.values()):
            if block.spans and block.spans[0].style == "bold magenta":
                header, _, text = block.plain.partition("\n")
                position = match[0] if (match := re.search(r"\d+/\d+", header)) else "1/1"
                posts.append(Seen(text.partition("\n(cut short")[0], position=position))
        return posts

    def notices(self):
        return [self._seen(block) for block in self.room.blocks.values() if block.plain.startswith("⚠")]

    def has_arrows(self, post):
        return post == self.latest

    def previews(self):
        return [self.room.live.plain] if self.room.live else []

    async def say(self, text, by=None, wait=True):
        await self._enter(text, wait)

    async def command(self, name, /, by=None, wait=True, **options):
        for key, file in options.items():
            if isinstance(file, File):
                options[key] = self.folder / file.name
                options[key].write_bytes(file.data)
        return await self._enter(" ".join([f"/{name}", *map(str, options.values())]), wait)

    async def click(self, post, label, by=None, wait=True):
        return await self._enter(f"/{post.buttons.index(label) + 1}", wait)

    async def fill(self, *values):
        return [await self._enter(value) for value in values][-1]

    async def press(self, arrow, by=None, wait=True):
        await self._enter(ARROWS[arrow], wait)

    async def _enter(self, line, wait=True):
        before, self.room.prefill = set(self.room.blocks), ""
        await self.adapter.enter(line)
        new = [block for key, block in self.room.blocks.items() if key not in before and block]
        answers = [self._seen(block) for block in new if not block.plain.startswith(">")]
        if wait:
            await self.settled()
        return answers[0] if answers else None

    def _seen(self, block):
        labels = [button.label for button in self.room.buttons] if "\n/1 " in block.plain else []
        saved = map(Path, re.findall(r"^→ (.+)$", block.plain, re.MULTILINE))
        return Seen(block.plain + self.room.prefill, labels, [File(path.name, path.read_bytes()) for path in saved])
