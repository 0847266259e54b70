"""What someone may have meant by a name or a command that does not exist. A guess is offered, never acted on."""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from innkeep.adapters.answers import Answer, Button, Tone
from innkeep.adapters.commands import Choice
from innkeep.bot.commands.call import Viewer
from innkeep.bot.commands.pages import rows
from innkeep.bot.commands.registry import Finder
from innkeep.bot.wording import explain, say
from innkeep.core.library.documents import MAX_NAME, fold

ALIKE = 0.75  # Two letters swapped in a word of four.
PART = 0.9  # One word of a name counts for less than all of it.
MOST_GUESSES = 4
MOST_WORDS = 5


async def not_found(viewer: Viewer, finder: Finder, text: str, press: Callable[[Choice], Button]) -> Answer:
    """The refusal, with a button for each name that holds the text or is spelled nearly like it."""
    refusal, guesses = explain(await finder.not_found(viewer, text)), []
    if not text.startswith("#"):  # An old button's number resembles nothing.
        guesses = await finder.suggest(viewer, text) or _alike(text, await _candidates(viewer, finder, text))
    if not (guesses := guesses[:MOST_GUESSES]):
        return Answer(refusal, tone=Tone.PROBLEM)
    asked = say("error-did-you-mean", names=" · ".join(each.label for each in guesses))
    return Answer(f"{refusal}\n{asked}", rows([*map(press, guesses)], 2), tone=Tone.PROBLEM)


async def misspelled_name(viewer: Viewer, finder: Finder, line: str) -> tuple[str, str]:
    """The words at the front of a line that are most like a name, and the rest. If none are, all of it is the name."""
    candidates = await _candidates(viewer, finder, line)
    ends = [word.end() for word in re.finditer(r"\S+", line[:MAX_NAME])][:MOST_WORDS]
    likeness, end = max(((_likeness(line[:end], each), end) for end in ends for each in candidates), default=(0, 0))
    return (line[:end], line[end:].lstrip().removeprefix("| ")) if likeness >= ALIKE else (line, "")


async def _candidates(viewer: Viewer, finder: Finder, text: str) -> list[Choice]:
    """A library can be too large to compare with, and people seldom slip in the first letters."""
    found = [each for start in (text[:4], text[:2], "") for each in await finder.suggest(viewer, start.strip())]
    return [*{each.value: each for each in found}.values()]


def _alike(text: str, candidates: Iterable[Choice]) -> list[Choice]:
    scored = {each: _likeness(text[:MAX_NAME], each) for each in candidates}
    return sorted((each for each in scored if scored[each] >= ALIKE), key=scored.__getitem__, reverse=True)


def _likeness(text: str, choice: Choice) -> float:
    text, name = fold(text), fold(choice.spelled or choice.label)
    forms = dict.fromkeys(re.findall(r"\w+", name), PART) | {name: 1.0}
    return max(weight * SequenceMatcher(None, text, form).ratio() for form, weight in forms.items())
