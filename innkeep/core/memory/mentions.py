"""Whether a text uses a name, in whatever grammatical form."""

import re

from innkeep.core.library.documents import fold

UNSPACED = "\u2e80-\u9fff\uac00-\ud7af\u0e00-\u0e7f"  # Scripts in which a name runs on into the next word.
RUNS = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+)")
ENDING = re.compile(r"(?<=[а-я]{2})(?:[аеиоуыэюяй]{1,2}(?:го|му|ми|[вмх])?|ь[еиюя]?)$")
_EMPTY = "a an the of to in on at and or for with s i me you he him she her it we they я ты вы он она 我 你 他 她"
EMPTY_WORDS = frozenset(_EMPTY.split())


def marks(text: str, *, singles: bool = False) -> set[str]:
    """Its words without their endings. Where there are no spaces: pairs of characters and, if asked, `singles`."""
    found: set[str] = set()
    for run, word in RUNS.findall(fold(text).replace("ё", "е")):
        if (run or word) in EMPTY_WORDS:
            continue
        if word:
            found.add(ENDING.sub("", word))
        else:
            found.update(run[at : at + 2] for at in range(max(len(run) - 1, 1)))
            found.update(run if singles else ())
    return found


class Passage:
    def __init__(self, text: str) -> None:
        self.marks = marks(text, singles=True)

    def uses(self, name: str) -> bool:
        return bool(parts := marks(name)) and parts <= self.marks

    def hints_at(self, name: str) -> bool:
        """It says "the mill", and the name is "Old Mill"."""
        return not self.marks.isdisjoint(marks(name))
