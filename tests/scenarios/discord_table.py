import re

from tests.rig import Perm
from tests.rig.fake_discord.model import walk
from tests.scenarios.table import Seen, Table


def seen(message):
    text, _, small_print = message.text.partition("\n-# ")
    labels = [item["label"] for item in walk(message.body["components"]) if "label" in item]
    position = match[0] if (match := re.match(r"\d+/\d+", small_print)) else "1/1"
    return Seen(text, labels, message.files, message.ephemeral or not message.channel.guild, position, message)


class DiscordTable(Table):
    platform = "discord"

    def __init__(self, llm, folder, fake, kind):
        super().__init__(llm, folder)
        self.fake, self.shared = fake, kind != "dm"
        self.deleted_by_people = fake.deleted_by_people
        self.owner, self.player, self.friend, self.stranger = map(fake.user, ("Owner", "Ann", "Ben", "Stranger"))
        self.guild = fake.guild("Inn", self.owner)
        self.role = fake.role(self.guild, "players")
        for user, *roles in [(self.player, self.role), (self.friend, self.role), (self.stranger,)]:
            fake.join(self.guild, user, *roles)
        self.hall = fake.channel(self.guild, "hall")
        rooms = {"channel": lambda: self.hall, "thread": lambda: fake.thread(self.hall, "cellar", self.owner)}
        self.room = rooms[kind]() if self.shared else fake.dm(self.player)
        self.host = self.owner if self.shared else self.player
        players = [f"discord:role:{self.role.id}" if self.shared else f"discord:{self.player.id}"]
        self.settings["discord"] = {"token": fake.token, "api_url": fake.api_url}
        self.settings["access"] = {"owners": [f"discord:{self.owner.id}"], "players": players}

    async def tidied(self):
        """Arrows go on and come off after the rest has settled. Wait for that before changing what their calls meet."""
        await self.inn.director._crew.tidying.drain()
        await self.caught_up()

    async def caught_up(self):
        await self.adapter._shared.background.drain()

    def another_room(self):
        return self.fake.channel(self.guild, "kitchen")

    def another_space(self):
        return self.fake.channel(self.fake.guild("Rival", self.owner), "hall")

    def posts(self):
        posts = []
        for post in map(seen, self.room.replies()):
            if post.source.webhook and post.source.webhook.creator != self.fake.bot:
                continue
            named = re.match(r"\*\*[^*\n]+\*\*\n", post.text)
            if post.source.webhook or not (self.shared or post.text.startswith("⚠")) or named:
                post.text = post.text[named.end() :] if named else post.text
                posts.append(post)
        return posts

    def notices(self):
        return [seen(message) for message in self.room.replies() if not message.webhook]

    def previews(self):
        return [text for message in self.room.replies() for _, text in message.history]

    async def say(self, text, by=None, wait=True):
        async with self.event(wait):
            return await self.fake.say(by or self.player, self.room, text)

    async def command(self, name, /, by=None, wait=True, **options):
        async with self.event(wait):
            self.interaction = await self.fake.slash(by or self.host, self.room, name, **options)
        return self._answer()

    async def reply_with(self, message, text, by=None):
        async with self.event():
            await self.fake.say(by or self.host, self.room, text, reply_to=message)
        return self.notices()[-1]

    async def click(self, post, label, by=None, wait=True):
        async with self.event(wait):
            self.interaction = await self.fake.click(by or self.host, post.source, label)
        return self._answer() or seen(post.source)

    async def fill(self, *values):
        names = [row["component"]["custom_id"] for row in self.interaction.modal["components"]]
        async with self.event():
            self.interaction = await self.fake.submit_modal(self.interaction, dict(zip(names, values, strict=False)))
        return self._answer()

    async def press(self, arrow, by=None, post=None, wait=True):
        message, user = (post or self.latest).source, by or self.player
        await self.until(lambda: post or arrow in message.reactions)
        if self.shared and self.room.permissions(self.fake.bot) & Perm.MANAGE_MESSAGES:  # It takes their last one off.
            await self.until(lambda: user not in message.reactions.get(arrow, []))
        async with self.event(wait):
            await self.fake.react(user, message, arrow, remove=user in message.reactions.get(arrow, []))

    async def suggestions(self, name, /, by=None, **option):
        return [choice["name"] for choice in await self.fake.autocomplete(by or self.host, self.room, name, **option)]

    def has_arrows(self, post):
        return sum(self.fake.bot in users for users in post.source.reactions.values()) == 2

    def _answer(self):
        if modal := self.interaction.modal:
            return Seen("\n".join(row["component"].get("value", "") for row in modal["components"]))
        if not self.interaction.messages:
            return None
        answer = seen(self.interaction.messages[-1])
        answer.text = self.interaction.text
        return answer
