"""Four players and three characters for sixty messages, with everyone getting in each other's way."""

import asyncio
import itertools
import random
import re

from innkeep.bot.access import Level
from tests.samples import card
from tests.scenarios.conftest import SHARED, on

CAST = ("Mira", "Tobin", "Ольга")
MESSAGES = 60
BURSTS = {"discord": 6, "telegram": 3}  # A Telegram group takes 20 calls a minute.
LINE = re.compile(r"line-\d+(?:-edited)?")


def newcomer(table, name):
    user = table.fake.user(name)
    if table.platform == "discord":
        return table.fake.join(table.guild, user, table.role)
    table.group.members[user] = "member"
    table.inn.access.configured[f"telegram:{user.id}"] = Level.PLAYER
    return user


class Crowd:
    """Acts without waiting for the bot, and keeps its own account of what the channel holds."""

    def __init__(self, table, seed):
        self.table, self.dice, self.numbers = table, random.Random(seed), itertools.count(1)
        self.players = [table.player, table.friend, newcomer(table, "Cy"), newcomer(table, "Dee")]
        self.channel, self.unheard, self.overlaps = [], 0, 0

    async def heard(self):
        await self.table.until(lambda: self.table.keeper.handled >= self.unheard)

    async def talk(self, count, character):
        self.unheard = max(self.unheard, self.table.keeper.handled) + count
        for player in [*self.dice.sample(self.players, 4), *self.dice.choices(self.players, k=count - 4)]:
            text = f"{character}, line-{next(self.numbers)}"
            self.channel.append(await self.table.fake.say(player, self.table.room, text))
            await asyncio.sleep(self.dice.choice([0, 0, 0.02]))
        return self.channel[-count:]

    async def edit(self, message):
        if not message.text.endswith("-edited"):
            self.unheard += 1
            await self.table.fake.edit(message, f"{message.text}-edited")

    async def delete(self, message):
        """Telegram does not report deletions, so there it takes a command, which waits for a free chat."""
        self.channel.remove(message)
        if self.table.platform == "discord":
            self.unheard += 1
            await self.table.fake.delete(message)
        else:
            await self.heard()
            await self.table.settled()
            await self.table.reply_with(message, "/delete", by=message.author)

    async def burst(self, size):
        table, asked = self.table, len(self.table.llm.requests)
        await self.talk(size // 2, self.dice.choice(CAST))
        await table.until(lambda: len(table.llm.requests) > asked)
        overlapping = await self.talk(size // 2, self.dice.choice(CAST))
        await self.edit(self.dice.choice(overlapping))
        await self.edit(self.dice.choice(self.channel[: -size // 2]))
        await self.delete(self.dice.choice(self.channel[-size:]))
        await self.heard()
        await table.settled()
        self.overlaps += overlapping[0].history[0][0] < table.llm.requests[asked].last_token

    async def swipe(self):
        asked = len(self.table.llm.requests)
        await self.table.press("▶️", by=self.channel[-1].author)
        assert len(self.table.llm.requests) == asked + 1


@on(*SHARED)
async def test_nothing_is_lost_or_answered_twice_and_the_order_is_the_channels(table):
    await table.start()
    for name in CAST[1:]:
        await table.command("card import", file=card(name))
        await table.command("cast add", card=name)
    await table.command("chat settings", setting="quiet", value="1")
    table.llm.first_token_delay = 1
    crowd, bursts = Crowd(table, seed=7), BURSTS[table.platform]
    for _ in range(bursts):
        await crowd.burst(MESSAGES // bursts)
        await crowd.swipe()

    story = (await table.export())[1:]
    said = [(line["name"], line["mes"]) for line in story if line["is_user"]]
    assert said == [(message.author.name, message.text) for message in crowd.channel]
    assert len(said) == MESSAGES - bursts and crowd.overlaps and not story[-1]["is_user"]

    replies = [line for line in story if not line["is_user"]]
    assert table.story[1:] == [reply["mes"] for reply in replies]
    assert {reply["name"] for reply in replies} == set(CAST)
    swipes = [swipe for reply in replies for swipe in reply["swipes"]]
    assert swipes == [f"Reply number {number + 1}." for number in range(len(table.llm.requests))]
    assert len(swipes) == len(replies) + bursts

    runs = [list(run) for _, run in itertools.groupby(story, lambda line: line["is_user"])]
    for batch, answers in zip(runs[::2], runs[1::2], strict=True):
        assert len(answers) == len({answer["name"] for answer in answers}), "A character answered twice."
        prompt = table.llm.requests[swipes.index(answers[0]["swipes"][0])].prompt
        seen = [line.removesuffix("-edited") for line in LINE.findall(prompt)]
        assert all(seen.count(LINE.search(line["mes"])[0].removesuffix("-edited")) == 1 for line in batch)
    assert LINE.findall(table.prompt) == [LINE.search(text)[0] for _, text in said]


@on("discord-channel")
async def test_edits_that_come_before_their_message_is_stored_count_in_order(table, monkeypatch):
    await table.start()
    begun, handle, before = [], table.keeper.handle, table.keeper.handled
    monkeypatch.setattr(table.keeper, "handle", lambda event: begun.append(event) or handle(event))
    async with table.inn.db.write():
        first, second = [await table.fake.say(table.player, table.room, text) for text in ("I knok", "I wait")]
        for message, text in ((first, "I knock"), (second, "I leave"), (second, "I wait")):
            await table.fake.edit(message, text)
        await table.until(lambda: len(begun) == 5)
    await table.until(lambda: table.keeper.handled == before + 5)
    await table.settled()
    assert [line["mes"] for line in await table.export() if line["is_user"]] == ["I knock", "I wait"]
