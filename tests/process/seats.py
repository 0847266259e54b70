"""One person in one room, playing against real processes, whose insides a test cannot wait on."""

import json
from dataclasses import dataclass

from tests.samples import GREETING, card

PATIENCE = 120


def has_button(post, label):
    return f"'{label}'" in repr(post.body.get("components") or post.body.get("reply_markup"))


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
        """In a post that is finished. A preview may have all the words of a reply that is not yet stored."""

        def finished():
            return [post for post in self.room.replies() if text in post.text and not has_button(post, "Stop")]

        return (await self.fake.wait_for(finished, PATIENCE))[0]

    async def glimpses(self, text):
        """In a reply that is still being written."""
        await self.fake.wait_for(lambda: any(text in each for each in self.shown(drafts=True)), PATIENCE)

    def shown(self, drafts=False):
        return [each.text for each in self.room.replies()] + [text for _, text in self.room.drafts if drafts]

    async def stored(self):
        (file,) = (await self.command("chat export", "SillyTavern")).files
        return [json.loads(line)["mes"] for line in file.data.splitlines()[1:]]
