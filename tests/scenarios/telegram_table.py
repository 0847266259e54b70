from tests.scenarios.table import Seen, Table


def seen(message):
    rows = message.body.get("reply_markup", {}).get("inline_keyboard", [])
    labels = [button["text"] for row in rows for button in row]
    position = labels[1] if labels[:1] == ["◀️"] else ""
    return Seen(message.text, labels, message.files, bool(message.receiver) or message.chat.id > 0, position, message)


class TelegramTable(Table):
    platform = "telegram"
    downtime = 3  # As long as a real process takes to load aiogram, during which the flood limits recover.

    def __init__(self, llm, folder, fake, kind):
        super().__init__(llm, folder)
        self.fake, self.shared, self._answers = fake, kind != "dm", set()
        self.owner, self.player, self.friend, self.stranger = map(fake.user, ("Owner", "Ann", "Ben", "Stranger"))
        self.group = fake.group("Inn", self.owner, self.player, self.friend, self.stranger, forum=kind == "topic")
        rooms = {"group": lambda: self.group, "topic": lambda: fake.topic(self.group, "cellar", self.owner)}
        self.room = rooms[kind]() if self.shared else fake.dm(self.player)
        self.host = self.owner if self.shared else self.player
        players = [f"telegram:{self.player.id}", f"telegram:{self.friend.id}"]
        self.settings["telegram"] = {"token": fake.token, "api_url": fake.api_url}
        self.settings["access"] = {"owners": [f"telegram:{self.owner.id}"], "players": players}

    async def restart(self):
        await self.until(lambda: not self.fake.updates)  # One that is not confirmed would come again.
        await super().restart()

    def another_room(self):
        return self.fake.topic(self.group, "kitchen", self.owner)

    def another_space(self):
        return self.fake.group("Rival", self.owner)

    def posts(self):
        """The bot's messages that open with a name in bold, and those that carry such a message on."""
        posts, within = [], False
        for post in map(seen, self.room.replies()):
            name, newline, rest = post.text.partition("\n")
            bold = {"type": "bold", "offset": 0, "length": len(name)}
            named = newline and bold in post.source.body.get("entities", []) and post.source not in self._answers
            if named or (within and len(posts[-1].text) > 1500):
                post.text = (rest if named else post.text).partition("\n\n(cut short")[0]
                posts.append(post)
            within = bool(posts) and posts[-1] is post
        return posts

    def notices(self):
        story = [post.source for post in self.posts()]
        return [seen(message) for message in self.room.replies() if message not in story]

    def previews(self):
        views = [view for message in self.room.replies() for view in message.history]
        return [text for _, text in views + self.room.drafts]

    async def say(self, text, by=None, wait=True):
        async with self.event(wait):
            return await self.fake.say(by or self.player, self.room, text)

    async def command(self, name, /, by=None, wait=True, **options):
        self._asker = by or self.host
        return await self._answered(self.fake.slash(self._asker, self.room, name, **options), wait)

    async def reply_with(self, message, text, by=None):
        return await self._answered(self.fake.say(by or self.host, self.room, text, reply_to=message))

    async def click(self, post, label, by=None, wait=True):
        self._asker, pop_up = by or self.host, {}

        async def click():
            pop_up.update(await self.fake.click(self._asker, post.source, label))

        answer = await self._answered(click(), wait)
        return Seen(pop_up["text"]) if "text" in pop_up else answer or seen(post.source)

    async def fill(self, *values):
        for value in values[:-1]:
            said = await self.fake.say(self._asker, self.room, value)
            await self.until(lambda said=said: self.room.replies(said))
        return await self._answered(self.fake.say(self._asker, self.room, values[-1]))

    async def press(self, arrow, by=None, post=None, wait=True):
        await self.click(post or self.latest, arrow, by or self.player, wait)

    def has_arrows(self, post):
        return "▶️" in seen(post.source).buttons

    async def _answered(self, action, wait=True):
        before = set(self.room.replies())
        async with self.event(wait=False):
            await action
        new = [message for message in self.room.replies() if message not in before][:1]
        answers = [message for message in new if not {"▶️", "Stop"} & set(seen(message).buttons)]
        self._answers.update(answers)
        if wait:
            await self.settled()
        return seen(answers[0]) if answers else None
