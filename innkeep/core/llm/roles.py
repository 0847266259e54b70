"""Reshaping a prompt for chat templates that insist on strict turns."""

import itertools
from collections.abc import Sequence

from innkeep.core.prompt.scene import ChatMessage

OPENING = "[Begin.]"


def alternate_roles(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """At most one system message, then user and assistant in turn, with the user first and last."""
    leading = len(list(itertools.takewhile(lambda message: message.role == "system", messages)))
    turns = [ChatMessage("user" if m.role == "system" else m.role, m.content) for m in messages[leading:]]
    if not turns or turns[0].role != "user":
        turns.insert(0, ChatMessage("user", OPENING))
    if turns[-1].role != "user":  # A closing assistant message would be continued instead of answered.
        turns.append(ChatMessage("user", "[Go on.]"))
    runs = itertools.groupby([*messages[:leading], *turns], key=lambda message: message.role)
    return [ChatMessage(role, "\n\n".join(message.content for message in run)) for role, run in runs]
