"""Three-way merging of JSON. None stands for what is absent."""

import difflib
import re
from collections.abc import Callable
from typing import Any

from innkeep.core.library.patches import Path
from innkeep.core.store.tables import Json

RECORD_NAMES = ("identifier", "id", "character_id", "name")
WORD_LISTS = ("keys", "key", "secondary_keys", "keysecondary", "tags")
SENTENCE = re.compile(r"(?<=\n)|(?<=[.!?…] )|(?<=[。！？])")
MOST_SENTENCES = 2000

Settle = Callable[[Path, Any, Any, Any], Any]  # Given a place, and its base, mine and theirs.


class Clash(Exception):
    """Both sides have changed the same thing, each in its own way."""


def refuse(at: Path, base: Any, mine: Any, theirs: Any) -> Any:
    raise Clash


def merge(base: Any, mine: Any, theirs: Any, settle: Settle = refuse, at: Path = ()) -> Any:
    """`mine`, with what `theirs` has changed since `base`. None of the three is altered."""
    if theirs in (base, mine):
        return mine
    if isinstance(mine, dict) and isinstance(theirs, dict) and isinstance(base, dict | None):
        return _merge_objects(base or {}, mine, theirs, settle, at)
    if mine == base:
        return theirs
    sides = [by_name(each) for each in (base, mine, theirs)]
    if (was := sides[0]) and (own := sides[1]) and (other := sides[2]) and [*was] in ([*own], [*other]):
        merged = _merge_objects(was, own, other, settle, at)
        return [
            merged[name] for name in dict.fromkeys([*(other if [*was] == [*own] else own), *merged]) if name in merged
        ]
    return settle(at, base, mine, theirs)


def _merge_objects(base: Json, mine: Json, theirs: Json, settle: Settle, at: Path) -> Json:
    merged = dict(mine)
    for key in base | theirs:
        if (value := merge(base.get(key), mine.get(key), theirs.get(key), settle, (*at, key))) is not None:
            merged[key] = value
        elif mine.get(key) is not None:
            del merged[key]
    return merged


def by_name(items: Any) -> Json | None:
    """A list of records, such as a preset's prompts, by what tells them apart. None for any other value."""
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        return None
    for key in RECORD_NAMES:
        named = {str(item[key]): item for item in items if key in item}
        if len(named) == len(items):
            return named
    return None


def interleave(at: Path, base: Any, mine: Any, theirs: Any) -> Any:
    """Settles changes to different sentences of one text, and to different words of one list of keywords."""
    if all(isinstance(each, str) for each in (base, mine, theirs)):
        return _merge_texts(*(SENTENCE.split(each.replace("\r", ""), MOST_SENTENCES) for each in (base, mine, theirs)))
    if at and at[-1] in WORD_LISTS and all(isinstance(each, list) for each in (base, mine, theirs)):
        kept = [word for word in mine if word in theirs or word not in base]
        return kept + [word for word in theirs if word not in base and word not in mine]
    raise Clash


def _merge_texts(base: list[str], mine: list[str], theirs: list[str]) -> str:
    changes = sorted({*_changes(base, mine), *_changes(base, theirs)})
    pieces, done, last = [], 0, None
    for start, end, text in changes:
        if start < done or start == last:
            raise Clash
        pieces += [*base[done:start], text]
        done, last = end, start
    return "".join(pieces + base[done:])


def _changes(base: list[str], side: list[str]) -> list[tuple[int, int, str]]:
    opcodes = difflib.SequenceMatcher(None, base, side, autojunk=False).get_opcodes()
    return [(start, end, "".join(side[low:high])) for tag, start, end, low, high in opcodes if tag != "equal"]
