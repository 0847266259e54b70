"""Keeping summaries in the prompt once the history window has moved past them."""

from innkeep.core.chats.squashes import TOLD, ever_squashed, known_squashes
from innkeep.core.prompt.scene import TOP, Injection
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.steps import ContextStep, Contribution
from innkeep.core.text.notices import Notice

SHARE = 0.2  # Of the context.


class OldSummaries(ContextStep):
    name, follows_window = "squash", True

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return ever_squashed(setup.chat)

    async def contribute(self, moment: Moment) -> Contribution:
        scene = moment.scene
        async with moment.db.read() as session:
            squashes = await known_squashes(session, scene.chat_id, moment.viewpoint, moment.window)
        room, texts = scene.context * SHARE, list[str]()
        for squash in squashes:
            if (room := room - scene.count(text := TOLD.format(squash.text))) < 0:
                break
            texts.insert(0, text)
        notices = [Notice("squash-crowded")] * (len(texts) < len(squashes))
        return Contribution([Injection("\n".join(texts), TOP)] * bool(texts), notices=notices)
