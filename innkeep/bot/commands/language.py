"""/language"""

from collections.abc import Sequence
from typing import Annotated

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Viewer, answer
from innkeep.bot.commands.dials import Pick, Picker
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import LOCALES, speaking, words
from innkeep.core.chats.language import SETTING, asked_language
from innkeep.core.text.languages import LANGUAGES, Language, language_named
from innkeep.errors import UserError

OFF, AUTO = "off", "auto"
LONGEST_NAME = 60


class Languages(Picker[Language]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[Language]]:
        return [Pick(each, label(each), each.code, [each.english, each.native]) for each in LANGUAGES.values()]

    async def find(self, viewer: Viewer, text: str) -> Language | None:
        return language_named(text)


class AnyLanguage(Languages):
    """A model knows more languages than the services do."""

    async def find(self, viewer: Viewer, text: str) -> Language | None:
        name = " ".join(text.split())
        return language_named(name) or Language("", name, name)


class Locales(Picker[str]):
    async def picks(self, viewer: Viewer) -> Sequence[Pick[str]]:
        own = [Pick(code, name, code, [code, name]) for code, name in LOCALES.items()]
        return [Pick(AUTO, words("language-auto-button"), AUTO, [AUTO]), *own]

    async def find(self, viewer: Viewer, text: str) -> str | None:
        code = language.code.partition("-")[0] if (language := language_named(text)) else text
        return await super().find(viewer, code)


def label(language: Language) -> str:
    return " · ".join(dict.fromkeys([language.native, language.english]))


@command("language interface", Level.GAME_MASTER)
async def interface_language(
    call: Call, language: Annotated[str, Locales("language-no-interface")] | None = None
) -> Answer:
    languages, room, space = call.inn.languages, call.room, call.standing.space
    if language:
        await languages.choose(room, call.person, space, "" if language == AUTO else language)
    await languages.prepare(locale := languages.of_person(room, call.person, space))
    with speaking(locale):
        offers = {AUTO: words("language-auto-button")} | LOCALES
        buttons = [button(name, "language interface", language=code) for code, name in offers.items()]
        key = "language-chosen" if languages.chosen(space) else "language-shared" if room.space else "language-own"
        return answer(key, *buttons, language=LOCALES[languages.of_room(room)])


@command("language story", Level.GAME_MASTER)
async def story_language(
    call: Call, language: Annotated[Language, AnyLanguage("language-unknown")] | None = None
) -> Answer:
    chat = await call.chat()
    if language is None:
        name = asked_language(chat)
    elif len(language.english) > LONGEST_NAME:
        raise UserError("language-too-long", limit=LONGEST_NAME)
    else:
        name = "" if language.english.lower() == OFF else language.english
        await call.change_feature(SETTING, story=name or None)
    if not name:
        return answer("language-story-none")
    return answer("language-story", language=label(known) if (known := language_named(name)) else name)
