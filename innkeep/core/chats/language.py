"""The language that a chat's model is told to write in."""

from innkeep.core.store.tables import Chat
from innkeep.core.text.languages import ENGLISH, Language, language_named

SETTING = "language"


def asked_language(chat: Chat) -> str:
    """Its name, which may be one that no service knows. Empty if the model is not told."""
    return str(chat.settings.get(SETTING, {}).get("story", ""))


def model_language(chat: Chat) -> Language:
    name = asked_language(chat)
    return (language_named(name) if name else None) or ENGLISH
