"""What the bot narrates, such as a roll, is in English for the model. Its `extra` may word it for the room."""

from innkeep.core.store.tables import Message

SHOWN = NAME, TEXT = "shown_name", "shown_text"


def as_shown(message: Message) -> tuple[str, str]:
    """Its name and text, as the room reads them. An edit outdates the other wording."""
    text = message.text if message.version else message.extra.get(TEXT, message.text)
    return message.extra.get(NAME, message.name), text
