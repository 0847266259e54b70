"""Finding the character's own words in what a model wrote."""

from collections.abc import Sequence


def trim_reply(raw: str, speaker: str, stops: Sequence[str], *, finished: bool = True) -> tuple[str, bool]:
    """The text without the speaker's own label and up to the first stop string, and whether one was met.

    While the reply is not `finished`, an ending that may yet become a label or a stop string is held back.
    """
    text, label = raw.lstrip(), f"{speaker}:"
    if not finished and label.startswith(text):
        return "", False
    text = text.removeprefix(label)
    if found := [at for stop in stops if (at := text.find(stop)) >= 0]:
        return text[: min(found)].strip(), True
    if not finished:
        held = (size for stop in stops for size in range(1, len(stop)) if text.endswith(stop[:size]))
        text = text[: len(text) - max(held, default=0)]
    return text.strip(), False
