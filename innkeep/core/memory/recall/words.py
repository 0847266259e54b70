"""Text as the words that a search compares: stemmed, or cut into characters where a script has no spaces."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, pairwise
from zlib import crc32

from Stemmer import Stemmer

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul.
LONGEST_WORD = 40
COMMON_WORDS = 8000  # So many are cached. They make up most of any story.

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]{{1,{LONGEST_WORD}}}")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACED_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_CYRILLIC = re.compile("[а-я]")
_EMPTY = """
a about after again all also am an and any are as at be because been before being both but by can could d did didn do
does doesn doing don during each for from had has have having he her here hers him his how i if in into is isn it its
just ll m me more most my no nor not now of off on once only or other our out over own re s she should so some such t
than that the their them then there these they this those through to too up us ve very was wasn we were what when where
which while who whom whose why will with would you your
а без бы был была были было быть в вам вас ваш ведь во вот все всех вы где да для до его ее ей ему если есть еще же за
зачем здесь и из или им их к как какая какие какой ко когда кого кому кто куда ли меня мне мой моя мы на над нам нас наш
не него нее ней нет ни ним них но ну о об он она они оно от откуда по под почему при про с свой своя свою себе себя со
так там твой твоя тебе тебя то того тоже только том тот тут ты у уже чего чем что чтобы эта эти это этого этой этот я
的 了 是 在 我 你 您 他 她 它 们 这 那 哪 吗 呢 吧 啊 呀 和
与 也 就 都 而 着 把 被 给 个 么 什 谁 还 又 很 有 不 一 得 地
"""
_ASKING = "kind kinds type types sort likely many much ever remember recall mention mentioned помнишь помните"
EMPTY = frozenset(f"{_EMPTY} {_ASKING}".split())  # Words that say nothing of a text's subject.
# A stemmer misses these, and it is the way of questions to ask "did she hide" about "she hid".
_IRREGULAR = """
become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught child/children
choose/chose/chosen come/came die/died/dead/death dig/dug draw/drew/drawn drink/drank drive/drove/driven eat/ate/eaten
fall/fell/fallen feed/fed feel/felt fight/fought find/found flee/fled fly/flew/flown foot/feet forget/forgot/forgotten
get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held
keep/kept knife/knives know/knew/known lead/led leave/left lend/lent lose/lost make/made man/men mean/meant meet/met
pay/paid ride/rode/ridden run/ran say/said see/saw/seen seek/sought sell/sold send/sent shoot/shot sing/sang/sung
sink/sank/sunk sit/sat slay/slew/slain sleep/slept speak/spoke/spoken spend/spent stand/stood steal/stole/stolen
strike/struck swear/swore/sworn swim/swam take/took/taken teach/taught tell/told thief/thieves think/thought
throw/threw/thrown wake/woke wear/wore/worn wife/wives win/won wolf/wolves woman/women write/wrote/written
"""
_PLAIN = {form: forms.split("/")[0] for forms in _IRREGULAR.split() for form in forms.split("/")}


def words_of(text: str) -> list[str]:
    """A run of unspaced characters counts as one."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("ё", "е"))


def terms_of(text: str) -> list[int]:
    if _UNSPACED.search(text):
        return [*map(_term, chain.from_iterable(map(_pieces, words_of(text))))]
    return [*chain.from_iterable(map(_spaced_terms, words_of(text)))]


def spelled_terms(text: str) -> dict[int, str]:
    """Each term with the word that it came from."""
    return {_term(piece): piece for word in words_of(text) for piece in _pieces(word)}


def stems_of(text: str) -> tuple[str, ...]:
    """In order and with none left out, for recognising a name however it is inflected."""
    return tuple(stem for word in words_of(text) for stem in (word if is_unspaced(word) else [_stem(word)]))


def renamed(text: str, name: str, other: str) -> str:
    """With `other` in place of that name, however it is inflected."""
    if is_unspaced(name):
        return text.replace(name, other)
    stems = {*stems_of(name)} - EMPTY
    marked = _SPACED_WORD.sub(lambda word: "\0" if stems.issuperset(stems_of(word[0]) or [""]) else word[0], text)
    return re.sub(r"(?:\b[Tt]he )?\0(?:[ -]\0)*", lambda _: other, marked)


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


@functools.lru_cache(COMMON_WORDS)
def _spaced_terms(word: str) -> tuple[int, ...]:
    return tuple(map(_term, _pieces(word)))


def _pieces(word: str) -> Iterator[str]:
    if is_unspaced(word):
        yield from (first + second for first, second in pairwise(word) if first not in EMPTY and second not in EMPTY)
        yield from (character for character in word if character not in EMPTY)
    elif word not in EMPTY:
        yield word


def _term(piece: str) -> int:
    return crc32((piece if is_unspaced(piece) else _stem(piece)).encode())


@functools.lru_cache(2000)
def _stem(word: str) -> str:
    if not _CYRILLIC.match(word):
        return str(Stemmer("english", 0).stemWord(_PLAIN.get(word, word)))
    # Once is not enough for names: "Ивана" loses its ending, and "Иван" loses what only looks like one.
    while (stem := Stemmer("russian", 0).stemWord(word)) != word:
        word = stem
    return word
