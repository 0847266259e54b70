"""/translate"""

from typing import Annotated, Literal, get_args

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, Viewer, nod
from innkeep.bot.commands.finders import NamedMessage
from innkeep.bot.commands.language import Languages, label
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.replies import chosen_reply, shown
from innkeep.bot.features.translation import Translation
from innkeep.bot.wording import say
from innkeep.core.chats.settings import change_feature
from innkeep.core.store.tables import Chat
from innkeep.core.text.languages import LANGUAGES, Language, language_named
from innkeep.core.translate.settings import NAME, TranslationSettings, messages_into, replies_into
from innkeep.errors import UserError

Direction = Literal["both", "replies", "messages"]


class RoomLanguages(Languages):
    async def find(self, viewer: Viewer, text: str) -> Language | None:
        """Or "/translate on Elvish" would be told that Elvish is no direction."""
        if (language := language_named(text)) or " " in text or text.lower() in get_args(Direction):
            return language
        raise self.missing(text)


NamedLanguage = Annotated[Language, RoomLanguages("language-unknown")]


@command("translate show")
async def show_translation(call: Call) -> Answer:
    return _state(call, await call.chat())


@command("translate on", Level.GAME_MASTER)
async def translate_on(call: Call, language: NamedLanguage | None = None, what: Direction = "both") -> Answer:
    """Unless a language is named, it is the one that the chat had before, or else that of their own app."""
    call.check_feature("translation")
    earlier = LANGUAGES.get(TranslationSettings.of(await call.chat()).language)
    own = language_named(call.person.locale) or language_named(call.person.locale.partition("-")[0])
    if not (language := language or earlier or (own if own and own.code != "en" else None)):
        raise UserError("translate-which")
    return await _change(call, language=language.code, **_switches(what, on=True))


@command("translate off", Level.GAME_MASTER)
async def translate_off(call: Call, what: Direction = "both") -> Answer:
    return await _change(call, **_switches(what, on=False))


@command("translate original", in_message_menu=True)
async def show_original(call: Call, message: NamedMessage | None = None, id: Flag = 0) -> Answer:
    reply, depth = await chosen_reply(call, message, id)
    showing = await shown(call, reply, depth, but=NAME)
    return Answer(f"{say('translate-original', name=reply.name)}\n{showing.text}")


@command("retranslate", listed=False)
async def translate_again(call: Call, id: Flag = 0) -> Answer:
    call.check_feature("translation")
    reply, _ = await chosen_reply(call, None, id)
    call.inn.director.refresh(call.room, reply.chat_id, reply.slot)
    return nod("translate-trying")


def _switches(what: Direction, *, on: bool) -> dict[str, object]:
    return dict.fromkeys(("replies", "messages") if what == "both" else (what,), on)


async def _change(call: Call, **changes: object) -> Answer:
    """The latest reply changes on screen at once. Older ones stay as they were shown."""
    async with call.writing() as tree:
        before = replies_into(tree.chat)
        change_feature(tree.chat, NAME, **changes)
        head = await tree.head()
    if head and replies_into(tree.chat) != before:
        call.inn.director.refresh(call.room, head.chat_id, head.slot)
    return _state(call, tree.chat)


def _state(call: Call, chat: Chat) -> Answer:
    replies, messages, service = replies_into(chat), messages_into(chat), call.inn.plugins[Translation].service_name
    if not (replies or messages):
        return Answer(say("translate-off"))
    lines = [
        say("translate-replies", language=label(replies)) if replies else say("translate-replies-off"),
        say("translate-messages", language=label(messages)) if messages else say("translate-messages-off"),
        say("translate-by-service", service=service) if service else say("translate-by-model"),
    ]
    return Answer("\n".join(lines))
