"""What a chat has translated."""

from innkeep.core.chats.language import model_language
from innkeep.core.chats.settings import FeatureSettings
from innkeep.core.store.tables import Chat
from innkeep.core.text.languages import LANGUAGES, Language

NAME = "translation"


class TranslationSettings(FeatureSettings):
    feature = NAME

    language: str = ""  # The room's.
    replies: bool = False
    messages: bool = False


def replies_into(chat: Chat) -> Language | None:
    settings = TranslationSettings.of(chat)
    return LANGUAGES.get(settings.language) if settings.replies else None


def messages_into(chat: Chat) -> Language | None:
    """None, too, where the players write the model's language already."""
    settings = TranslationSettings.of(chat)
    language = model_language(chat)
    return language if settings.messages and settings.language != language.code else None
