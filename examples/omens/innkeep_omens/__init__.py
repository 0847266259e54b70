"""An example plugin: before each reply a model thinks of an omen, which the writer is to weave in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from innkeep.plugin import (
    AfterStep,
    Answer,
    Call,
    ChatMessage,
    ContextStep,
    Contribution,
    Cue,
    Injection,
    Kit,
    Level,
    Moment,
    Notice,
    Plugin,
    Post,
    Room,
    Setup,
    Step,
    Tool,
    Turn,
    answer,
    command,
    parse,
    say,
)

MEANINGS = {"raven": "news from afar", "comet": "a ruler's fall"}


class Omen(BaseModel):
    sign: str


class OmenStep(Step):
    name = "omens"

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return bool(setup.chat.settings.get("omens")) and not cue.aside


class Foretell(OmenStep, ContextStep):
    reads = ("memory",)  # So `moment.scene` holds what was recalled.

    def __init__(self, kit: Kit) -> None:
        self.kit, self.mood = kit, kit.config.plugins.settings.get("omens", {}).get("mood", "quiet")

    async def contribute(self, moment: Moment) -> Contribution | None:
        if not (omen := await moment.kept()):  # A swipe finds the omen that its message already has.
            if moment.dry:
                return None
            await moment.keep(omen := await self.think(moment))
        tool = Tool("omen_meaning", "What a sign is said to foretell.", Omen, meaning)
        return Contribution([Injection(f"[Weave in this omen: {omen['sign']}]")], tools=[tool])

    async def think(self, moment: Moment) -> dict[str, str]:
        moment.progress(Notice("omens-reading"))
        task = await self.kit.tasks.open(
            replace(moment.ticket, purpose="omens", waiting=True), moment.setup, moment.scene
        )
        asking = f"Name one {self.mood} omen, in a word, to follow this:\n{moment.scene.history[-1].text}"
        return (await task.ask(Omen, [ChatMessage("user", asking)])).value.model_dump()


class Remark(OmenStep, AfterStep):
    async def after(self, turn: Turn, room: Room) -> None:
        if any(sign in turn.draft.text.lower() for sign in MEANINGS):
            await room.post(Post(parse(say("omens-fulfilled"))))


async def meaning(omen: Omen) -> str:
    return MEANINGS.get(omen.sign.lower(), "Nobody knows.")


@command("omens", Level.GAME_MASTER)
async def switch_omens(call: Call, switch: Literal["on", "off"]) -> Answer:
    async with call.inn.chats.writing((await call.chat()).id) as tree:
        tree.chat.settings = tree.chat.settings | {"omens": switch == "on"}
    return answer(f"omens-{switch}")


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    yield Plugin([Foretell(kit), Remark()])
