"""What a chat has translated."""

from innkeep.core.chats.language import model_language
from innkeep.core.formats.lenient import View
from innkeep.core.store.tables import Chat
from innkeep.core.text.languages import LANGUAGES, Language

NAME = "translation"


class TranslationSettings(View):
    language: str = ""  # The room's.
    replies: bool = False
    messages: bool = False


def translation_of(chat: Chat) -> TranslationSettings:
    return TranslationSettings.model_validate(chat.settings.get(NAME, {}))


def replies_into(chat: Chat) -> Language | None:
    settings = translation_of(chat) if NAME in chat.settings else None
    return LANGUAGES.get(settings.language) if settings and settings.replies else None


def messages_into(chat: Chat) -> Language | None:
    """None, too, where the players write the model's language already."""
    settings = translation_of(chat) if NAME in chat.settings else None
    language = model_language(chat)
    return language if settings and settings.messages and settings.language != language.code else None
