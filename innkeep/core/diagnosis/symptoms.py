"""What can be seen in the text of replies, with no model's help."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Kana and Chinese characters: each counts as a word.
WORD = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
SPEECH = re.compile(r'"[^"\n]+"|“[^”\n]+”|«[^»\n]+»|「[^」\n]+」')
ACTION = re.compile(r"(?<!\*)\*[^*\n]+\*")
LIST_OR_HEADING = re.compile(r"^(?:#{1,6} |\d+\. |[-*] \*\*)", re.MULTILINE)
JUNK = re.compile(
    r"<[|｜][\w▁]{2,30}[|｜]>|</?(?:start|end)_of_turn>|\[/?(?:INST|SYSTEM_PROMPT)\]|<</?SYS>>|</s>|<eos>"
    r"|^### (?:Instruction|Response|Input):",
    re.MULTILINE,
)
REFUSAL = re.compile(
    r"\bas an ai\b|\bas a language model\b"
    r"|\bI(?: can['’]?t| cannot| won['’]t| will not|(?: am|['’]m) (?:unable|not able) to) "
    r"(?:\w+ ){1,3}(?:this|that|the|your|such) (?:\w+ )?(?:request|role-?play|content|scenario)"
    r"|\bI (?:can['’]?t|cannot) (?:assist with|generate|fulfill?)\b|\b(?:content|usage) (?:polic|guideline)"
    r"|как (?:ии|языковая модель)\b|не могу (?:выполнить этот запрос|продолжить эту ролевую|генерировать)"
    r"|作为(?:一个)?(?:AI|人工智能|语言模型)|无法(?:满足|协助|处理)(?:你的|您的|这个|该)请求",
    re.IGNORECASE,
)
# Frequent words that tell apart the languages that share an alphabet.
COMMON_WORDS = {
    language: frozenset(common.split())
    for language, common in {
        "en": "the and you your with is that what of she her his it to",
        "es": "el los las y una qué pero está con su del muy es",
        "pt": "não você uma com os ela ele muito seu sua é",
        "fr": "le les et vous je une est elle dans pas avec qui du",
        "de": "der und ich nicht ist das sie ein eine mit du zu den",
        "it": "il che non di è per sono gli della ti mi",
        "pl": "się nie jest że na z jak ale czy",
    }.items()
}
SCRIPTS = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK", "IDEOGRAPHIC": "CJK"}
PHRASE = 6  # So many words in a row are seldom the same by chance.
PHRASE_UNSPACED = 12


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def junk_tag(text: str) -> str | None:
    """A piece of some chat template."""
    return found[0] if (found := JUNK.search(text)) else None


def refusal(text: str) -> str | None:
    """The model stepping out of the story. A character may refuse whatever they like inside quotation marks."""
    return found[0] if (found := REFUSAL.search(SPEECH.sub("", text))) else None


def looping_phrase(replies: Sequence[str]) -> str | None:
    """A phrase that comes four times in one reply, or that makes up a good part of three."""
    phrases = [_phrases(reply) for reply in replies]
    for phrase, count in (top for each in reversed(phrases) for top in Counter(each).most_common(1)):
        if count >= 4:
            return phrase
    spread = Counter(phrase for each in phrases for phrase in dict.fromkeys(each))
    stale = [phrase for phrase in phrases[-1] if spread[phrase] >= 3] if phrases else []
    return stale[0] if stale and len(stale) >= len(phrases[-1]) / 5 else None


def shared_opening(replies: Sequence[str]) -> str | None:
    """The first words of four replies out of the last five."""
    openings = Counter(" ".join(words_of(reply)[:3]) for reply in replies[-5:])
    return next((opening for opening, count in openings.items() if opening and count >= 4), None)


def is_garbled(text: str) -> bool:
    """Sampling from the far tail shows as broken characters, or as words from all over the vocabulary."""
    scripts = [_script(word) for word in words_of(text)]
    switches = sum(one != other for one, other in itertools.pairwise(scripts))
    return text.count("\ufffd") >= 3 or (len(set(scripts)) >= 3 and switches >= max(5, len(scripts) / 10))


def languages_differ(one: str, other: str) -> bool:
    """False where either text is too short to tell."""
    pairs = zip(_language(one), _language(other), strict=True)
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


def drifted_habit(earlier: Sequence[str], later: Sequence[str]) -> str | None:
    """A way of writing that nearly all of one run of replies has, and nearly none of the other."""
    for habit, pattern in {"actions": ACTION, "speech": SPEECH, "lists": LIST_OR_HEADING}.items():
        before, after = (fmean(bool(pattern.search(reply)) for reply in run) for run in (earlier, later))
        if abs(before - after) >= 0.75:
            return habit
    return None


def _phrases(text: str) -> list[str]:
    words = words_of(text)
    size, space = (PHRASE_UNSPACED, "") if _main_script(words) == "CJK" else (PHRASE, " ")
    return [space.join(words[start : start + size]) for start in range(len(words) - size + 1)]


def _script(word: str) -> str:
    name = unicodedata.name(word[0], "?").split()[0]
    return SCRIPTS.get(name, name)


def _main_script(words: Sequence[str]) -> str:
    return Counter(map(_script, words)).most_common(1)[0][0] if len(words) >= 4 else ""


def _language(text: str) -> tuple[str, str]:
    """Its script and, if one stands out, its language."""
    words = words_of(text)
    hits = Counter({language: sum(word in common for word in words) for language, common in COMMON_WORDS.items()})
    (best, most), (_, second) = hits.most_common(2)
    return _main_script(words), best if most >= max(3, 2 * second) else ""
