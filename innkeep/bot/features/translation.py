"""Translation: replies on their way to the screen, and players' messages on their way to the model."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import replace

from innkeep.adapters.answers import Button
from innkeep.adapters.commands import pack_action
from innkeep.bot.locales import words
from innkeep.bot.play.display import Display, Showing
from innkeep.bot.plugins import Kit, Plugin
from innkeep.bot.wording import explain, say
from innkeep.core.llm.queue import Ticket
from innkeep.core.prompt.scene import Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Take
from innkeep.core.store.tables import Chat
from innkeep.core.tasks.steps import HistoryFilter
from innkeep.core.text.languages import Language
from innkeep.core.text.notices import Notice
from innkeep.core.translate.services import new_translator
from innkeep.core.translate.settings import NAME, messages_into, replies_into
from innkeep.core.translate.translations import Translations
from innkeep.errors import UserError

SPARE_SECONDS = 10  # So that the translation's own deadline, which has the better message, comes first.


@asynccontextmanager
async def plug(kit: Kit) -> AsyncIterator[Plugin]:
    async with AsyncExitStack() as stack:
        if translator := new_translator(kit.config.translation):
            await stack.enter_async_context(aclosing(translator.service))
        step = Translation(kit, Translations(kit.db, kit.tasks, kit.meter, translator, kit.config.translation.seconds))
        step.service_name = translator.service.name if translator else ""
        yield Plugin(steps=[step], service=step)


class Translation(HistoryFilter, Display):
    name = NAME
    service_name: str  # Empty where a model translates.

    def __init__(self, kit: Kit, translations: Translations) -> None:
        self._kit, self._translations = kit, translations
        self.seconds = kit.config.translation.seconds + SPARE_SECONDS

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return messages_into(setup.chat) is not None

    async def filter(self, take: Take, scene: Scene) -> Scene:
        language, dry = messages_into(take.setup.chat), take.cue.reader is not None
        assert language
        lines, failures = await self._translations.of_history(
            take.setup, take.ticket.person, scene.history, language, dry=dry
        )
        for error in failures[:1]:
            take.notices += [Notice("translate-message-failed"), Notice(error.key, error.details)]
        return replace(scene, history=lines)

    async def display(self, showing: Showing) -> None:
        if not (language := replies_into(showing.setup.chat)):
            return
        message = showing.message
        try:
            await self._kit.access.check_step(NAME, showing.ticket)
            text = await self._translations.of_reply(showing.setup, message, showing.text, language)
        except UserError as error:
            showing.note = words("translate-failed-note")
            showing.buttons.append(Button(words("translate-again-button"), pack_action("retranslate", id=message.slot)))
            showing.notices += [Notice("translate-reply-failed"), Notice(error.key, error.details)]
            return
        if text != showing.text:
            showing.buttons.append(
                Button(words("translate-original-button"), pack_action("translate original", id=message.slot))
            )
        showing.text, showing.language = text, language

    async def aside(
        self, chat: Chat, person: str, text: str, into: Callable[[Chat], Language | None]
    ) -> tuple[str, list[str]]:
        """For a text that is no message, such as a whisper. If it cannot be translated, a line comes to say why."""
        if not (language := into(chat)):
            return text, []
        try:
            await self._kit.access.check_step(NAME, Ticket(chat.space, chat.id, person))
            return await self._translations.translate(await self._kit.scenes.setup(chat.id), person, text, language), []
        except UserError as error:
            return text, [f"⚠️ {say('translate-aside-failed')} {explain(error)}"]
