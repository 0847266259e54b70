"""Two texts as one that shows what went and what came."""

import difflib
import json
import re
import sys
from typing import Any

from innkeep.adapters.markup import escape
from innkeep.bot.wording import excerpt, say

CONTEXT_WORDS = 6
MOST_COMPARED_WORDS = 5000
EXCERPT = 300
DIFF_LENGTH = 1500
WORD = re.compile(r"[\u3001-\u9fff\uff00-\uffef]\s*|[^\s\u3001-\u9fff\uff00-\uffef]+\s*")  # Chinese has no spaces.


def as_text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def compare(old: str, new: str, *, whole: bool = False) -> str:
    """The words that went, as [-these-], and those that came, as {+these+}. It reads the same without styles.

    Long changes are cut short, unless it is to be `whole`.
    """
    before, after = WORD.findall(old), WORD.findall(new)
    if max(len(before), len(after)) > MOST_COMPARED_WORDS:
        before, after = ([line + "\n" for line in text.split("\n", MOST_COMPARED_WORDS)] for text in (old, new))
    longest = sys.maxsize if whole else EXCERPT
    matcher = difflib.SequenceMatcher(None, [*map(str.strip, before)], [*map(str.strip, after)])
    parts: list[str] = []
    for group in matcher.get_grouped_opcodes(CONTEXT_WORDS):
        parts += ["…"] if group[0][1] else []
        for tag, start, end, new_start, new_end in group:
            if not whole and sum(map(len, parts)) > DIFF_LENGTH:
                return " ".join([*parts, "…"])
            went, came = (
                escape(excerpt("".join(each), longest)) for each in (before[start:end], after[new_start:new_end])
            )
            parts += [went] if tag == "equal" else [f"[-~~{went}~~-]"] * bool(went) + [f"{{+**{came}**+}}"] * bool(came)
    return " ".join(parts) or say("history-only-spacing")
