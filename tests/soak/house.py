"""The rooms, the people in them, and the bot's processes."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from random import Random

from tests.ports import reserved_port
from tests.process.test_scaling import balancer
from tests.rig import innkeep
from tests.samples import GREETING, card
from tests.soak.faults import FlakyDiscord, FlakyModel, FlakyTelegram

PATIENCE = 240
KINDS = ("channel", "telegram-dm", "thread", "telegram-group", "discord-dm", "telegram-dm")
SETTINGS = "connections.default = {concurrency = 16, stall_seconds = 8, first_token_seconds = 10}\n"


@dataclass(eq=False)
class Table:
    fake: object
    room: object
    key: str
    player: object
    host: object
    stranger: object = None
    said: list = field(default_factory=list)

    async def type(self, command, expect, files=()):
        sent = await self.fake.say(self.host, self.room, command, files)
        await self.fake.wait_for(lambda: any(expect in each.text for each in self.room.replies(sent)), PATIENCE, 0.2)


class House:
    def __init__(self, seed, chats, processes):
        self.discord = FlakyDiscord(Random(f"{seed} discord"), shards=processes)
        self.telegram = FlakyTelegram(Random(f"{seed} telegram"))
        self.model = FlakyModel(Random(f"{seed} model"))
        self.owners = {fake: fake.user("Owner") for fake in (self.discord, self.telegram)}
        self.guilds = [self.discord.guild("Inn", self.owners[self.discord], shard=shard) for shard in (0, 1)]
        self.roles = {guild: self.discord.role(guild, "players") for guild in self.guilds}
        self.players = [f"discord:role:{role.id}" for role in self.roles.values()]
        self.tables = [self._lay(number) for number in range(chats)]
        self.bots, self._processes = [], processes

    @asynccontextmanager
    async def open(self, folder, database):
        async with AsyncExitStack() as stack:
            for server in (self.discord, self.telegram, self.model):
                await stack.enter_async_context(server)
            owners = [f"discord:{self.owners[self.discord].id}", f"telegram:{self.owners[self.telegram].id}"]
            for number, part in enumerate(await self._parts(stack)):
                (home := folder / str(number)).mkdir(exist_ok=True)
                extra = SETTINGS + part + (f'database = "{database}"' if database else "")
                bot = innkeep(home, self.model, self.discord, self.telegram, owners, self.players, extra, 2048)
                self.bots.append(await stack.enter_async_context(bot))
            await asyncio.gather(self.discord.wait_ready(PATIENCE), self.telegram.wait_ready(PATIENCE))
            await self._start_chats()
            yield self

    def logs(self):
        return [line for bot in self.bots for line in bot.log.read_text().splitlines()]

    async def _parts(self, stack):
        """Each process's share of the platforms."""
        if self._processes == 1:
            return [""]
        ports = [reserved_port() for _ in range(self._processes)]
        url = await stack.enter_async_context(balancer(ports))
        return [
            f"discord = {{shard_count = {len(ports)}, shards = [{shard}]}}\n"
            f'telegram = {{webhook_url = "{url}", listen_port = {port}}}\n'
            for shard, port in enumerate(ports)
        ]

    async def _start_chats(self):
        libraries = {getattr(table.room, "guild", None) or table: table for table in self.tables}
        await asyncio.gather(*(table.type("/card import", "Mira", [card()]) for table in libraries.values()))
        await asyncio.gather(*(table.type("/chat start Mira", GREETING) for table in self.tables))

    def _lay(self, number):
        kind, name = KINDS[number % len(KINDS)], f"room{number}"
        fake = self.telegram if kind.startswith("telegram") else self.discord
        player, stranger, owner = fake.user(f"Guest{number}"), fake.user(f"Stranger{number}"), self.owners[fake]
        if kind in ("channel", "thread"):
            guild = self.guilds[number // 2 % 2]
            fake.join(guild, player, self.roles[guild])
            room = fake.channel(guild, name)
            room = fake.thread(room, name, owner) if kind == "thread" else room
            return Table(fake, room, f"discord:{guild.id}:{room.id}", player, owner, fake.join(guild, stranger))
        self.players.append(f"{kind.partition('-')[0]}:{player.id}")
        if kind == "telegram-group":
            room = fake.group(name, owner, player, stranger)
            return Table(fake, room, f"telegram:{room.id}:0", player, owner, stranger)
        room = fake.dm(player)
        key = f"discord:0:{room.id}" if fake is self.discord else f"telegram:{room.id}:0"
        return Table(fake, room, key, player, player)
