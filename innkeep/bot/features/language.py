"""Telling the model which language to write in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from innkeep.bot.plugins import Kit, Plugin
from innkeep.core.chats.language import SETTING, asked_language
from innkeep.core.prompt.scene import Injection
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.steps import ContextStep, Contribution

INSTRUCTION = "[Write everything in {}, narration and dialogue alike, whatever language the text above is in.]"


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    yield Plugin(steps=[StoryLanguage()])


class StoryLanguage(ContextStep):
    name = SETTING

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return bool(asked_language(setup.chat))

    async def contribute(self, moment: Moment) -> Contribution:
        """At the very end, where it outweighs a card and a history in another language, and leaves the prefix still."""
        return Contribution([Injection(INSTRUCTION.format(asked_language(moment.setup.chat)))])
