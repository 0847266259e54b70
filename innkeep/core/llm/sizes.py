"""Keeping a conversation within a model's context."""

from collections.abc import Iterable, Sequence

from innkeep.core.prompt.scene import ChatMessage
from innkeep.core.text.tokens import MESSAGE_OVERHEAD, TokenCounter

IMAGE_TOKENS = 1000  # For a picture that has not been measured.
SHORTEST_RESULT = 200  # Characters.
CUT = " […cut to fit]"


def size(messages: Iterable[ChatMessage], count: TokenCounter) -> int:
    return sum(
        count(message.content)
        + sum(image.tokens or IMAGE_TOKENS for image in message.images)
        + MESSAGE_OVERHEAD
        + sum(count(call.name + call.arguments + call.result) + 4 * MESSAGE_OVERHEAD for call in message.calls)
        for message in messages
    )


def beginning(text: str, tokens: float, count: TokenCounter) -> str:
    """About as much of it as fits, with a mark where it was cut."""
    whole = count(text)
    return text if whole <= max(tokens, 0) else text[: max(int(len(text) * tokens / whole) - 1, 0)] + "…"


def ending(text: str, tokens: float, count: TokenCounter) -> str:
    while text and (whole := count(text)) > tokens:
        text = text[len(text) - int(len(text) * tokens / whole) :]
    return text


def without_old_turns(messages: Sequence[ChatMessage], room: int, count: TokenCounter) -> list[ChatMessage]:
    """Each turn starts with a user's message and ends with an answer. What precedes the first, and the last, stay."""
    asked = [index for index, message in enumerate(messages) if message.role == "user"]
    starts = [index for index in asked if index == asked[0] or messages[index - 1].role == "assistant"]
    kept = list(messages)
    for start in starts[1:]:
        if size(kept, count) <= room:
            break
        kept = [*messages[: starts[0]], *messages[start:]]
    return kept


def with_results_cut(messages: Sequence[ChatMessage], room: int, count: TokenCounter) -> list[ChatMessage]:
    """Tools' results are shortened, the oldest first, until the messages fit or nothing is left to cut."""
    kept = list(messages)
    for index, message in enumerate(kept):
        while message.calls and (excess := size(kept, count) - room) > 0:
            longest = max(message.calls, key=lambda call: len(call.result))
            if (length := len(longest.result)) <= SHORTEST_RESULT + len(CUT):
                break
            fitting = int(length * (1 - excess / count(longest.result))) - len(CUT) - 1
            cut = longest._replace(result=longest.result[: max(fitting, length // 2, SHORTEST_RESULT)] + CUT)
            calls = tuple(cut if call is longest else call for call in message.calls)
            kept[index] = message = message._replace(calls=calls)
    return kept
