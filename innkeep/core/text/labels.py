"""Speakers' labels as models write them where several people talk: "Ann:", "**Ann:**" or "Ann："."""

import functools
import re
from collections.abc import Sequence

DECORATION = " \t*_#"


def own_part(text: str, speaker: str, others: Sequence[str], *, finished: bool) -> tuple[str, bool]:
    """What the speaker says, and whether someone else has begun after it. A reply may open in another's voice."""
    theirs, own = _label(tuple(others)), _label((speaker,))
    if theirs.match(opening := text.lstrip()) or own.match(opening):
        if not (label := own.search(opening)):
            return "", False
        text = opening[label.end() :]
    if label := theirs.search(text):
        return text[: label.start()], True
    earlier, _, last_line = text.rpartition("\n")
    names = others if earlier.strip() else (speaker, *others)
    unsure = not finished and any(name.startswith(last_line.strip(DECORATION)) for name in names)
    return earlier if unsure else text, False


@functools.lru_cache(256)
def _label(names: tuple[str, ...]) -> re.Pattern[str]:
    name = "|".join(map(re.escape, names))
    return re.compile(rf"^[ \t#]{{0,8}}([*_]{{0,3}})(?:{name})(?:\1[:：]|[:：](?:\1)?)", re.MULTILINE)
