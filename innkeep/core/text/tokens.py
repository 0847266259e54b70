"""Token counts without a tokenizer."""

import math
from typing import NamedTuple

MESSAGE_OVERHEAD = 5  # The role and the template's tags.


def count_scripts(text: str) -> tuple[int, int, int]:
    """Characters by the kinds that `TokenCounter` prices, told apart by their size in UTF-8. An emoji is two wide."""
    if text.isascii():
        return len(text), 0, 0
    plain = len(text.encode("ascii", "ignore"))
    others = len(text) - plain
    wide = len(text.encode(errors="replace")) - len(text) - others
    return plain, max(others - wide, 0), max(wide, 0)


class TokenCounter(NamedTuple):
    """An estimate from tokens per character. It is a value, so counts can be cached by it.

    The defaults err high for the tokenizers in use today; `core.llm.calibration` fits them to one model.
    """

    plain: float = 0.3  # ASCII.
    alphabetic: float = 0.9  # Cyrillic, Greek, Arabic, Hebrew, accented Latin.
    wide: float = 2.2  # Chinese, Japanese, Korean, Indic scripts, symbols. Small models take 2.05 for Chinese.

    def __call__(self, text: str) -> int:
        plain, alphabetic, wide = count_scripts(text)
        return math.ceil(plain * self.plain + alphabetic * self.alphabetic + wide * self.wide)


count_tokens = TokenCounter()
