"""A card's example dialogue."""

import re

from innkeep.core.prompt.scene import ChatMessage

START = re.compile("<START>", re.IGNORECASE)


def example_messages(text: str, user: str, character: str, separator: str) -> list[ChatMessage]:
    """Each block as a separator and named system messages. Lines before a block's first speaker are dropped."""
    speakers = {f"{user}:": "example_user", f"{character}:": "example_assistant"}
    messages = []
    for block in filter(str.strip, START.split(text)):
        turns: list[tuple[str, list[str]]] = []
        for line in block.strip().split("\n"):
            label = next((label for label in speakers if line.startswith(label)), None)
            if label and (not turns or turns[-1][0] != speakers[label]):
                turns.append((speakers[label], [line.removeprefix(label)]))
            elif turns:
                turns[-1][1].append(line)
        messages.append(ChatMessage("system", separator))
        messages += [ChatMessage("system", "\n".join(lines).strip(), name) for name, lines in turns]
    return messages
