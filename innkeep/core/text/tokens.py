"""Token counts without a tokenizer."""

import math

CHARACTERS_PER_TOKEN = 3.4
TOKENS_PER_EXTRA_BYTE = 0.7
MESSAGE_OVERHEAD = 5  # The role and the template's tags.


def count_tokens(text: str) -> int:
    """An estimate that errs high: about one token per Cyrillic letter and 1.7 per Chinese character."""
    extra_bytes = 0 if text.isascii() else len(text.encode(errors="replace")) - len(text)
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN + extra_bytes * TOKENS_PER_EXTRA_BYTE)
