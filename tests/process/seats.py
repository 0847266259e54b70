"""One person in one room, playing against real processes, whose insides a test cannot wait on."""

import json
from dataclasses import dataclass

from tests.samples import GREETING, card

PATIENCE = 120


@dataclass(eq=False)
class Seat:
    fake: object
    user: object
    room: object

    async def command(self, name, expect="", /, **options):
        """The first answer that has the expected text."""
        sent = await self.fake.slash(self.user, self.room, name, **options)

        def answers():
            shown = sent.messages if hasattr(sent, "messages") else self.room.replies(sent)
            return [message for message in shown if message.text and expect in message.text]

        return (await self.fake.wait_for(answers, PATIENCE))[0]

    async def start(self):
        await self.command("card import", "Mira", file=card())
        await self.command("chat start", card="Mira")
        await self.sees(GREETING)

    async def say(self, text):
        return await self.fake.say(self.user, self.room, text)

    async def sees(self, text):
        return await self.fake.wait_reply(self.room, text, timeout=PATIENCE)

    async def glimpses(self, text):
        """In a reply that is still being written."""
        await self.fake.wait_for(lambda: any(text in each for each in self.shown(drafts=True)), PATIENCE)

    def shown(self, drafts=False):
        return [each.text for each in self.room.replies()] + [text for _, text in self.room.drafts if drafts]

    async def stored(self):
        (file,) = (await self.command("chat export", "SillyTavern")).files
        return [json.loads(line)["mes"] for line in file.data.splitlines()[1:]]
