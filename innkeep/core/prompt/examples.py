"""A card's example dialogue."""

import re
from collections.abc import Sequence
from typing import NamedTuple

HEADING = "<START>\n"
START = re.compile("<START>", re.IGNORECASE)


class ExampleTurn(NamedTuple):
    by_player: bool
    speaker: str
    text: str


def example_blocks(text: str) -> list[str]:
    """Each block under `HEADING`."""
    if text in ("", "<START>"):
        return []
    blocks = START.split(text)
    return [f"{HEADING}{block.strip()}\n" for block in (blocks[1:] if text.startswith("<START>") else blocks)]


def example_turns(block: str, player: str, character: str, cast: Sequence[str] = ()) -> list[ExampleTurn]:
    """A turn ends only where the other side speaks. Prose before the first speaker joins that speaker's turn."""
    turns, lines = list[ExampleTurn](), list[str]()
    by_player, speaker = None, character

    def close() -> None:
        name = player if by_player else speaker
        turns.append(ExampleTurn(bool(by_player), name, "\n".join(lines).replace(f"{name}:", "", 1).strip()))
        lines.clear()

    for line in block.removeprefix(HEADING).replace("\r", "").split("\n"):
        if label := next((name for name in (player, character, *cast) if line.startswith(f"{name}:")), None):
            if by_player is not None and by_player != (label == player):
                close()
            by_player = label == player
            speaker = speaker if label in (player, character) else label
        lines.append(line)
    if by_player is not None:
        close()
    return turns
