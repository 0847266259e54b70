from contextlib import asynccontextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innkeep.core.text.languages import LANGUAGES, language_named
from innkeep.core.translate.config import TranslationConfig
from innkeep.core.translate.services import DeepL, new_translator
from innkeep.core.translate.shielding import Shield
from innkeep.errors import UserError
from tests.rig.services import TRANSLATORS, FakeDeepL, Shouting

NAMES = ["Captain Mira Vale", "Ann", "小雪"]


@asynccontextmanager
async def translating(fake, **settings):
    async with fake() as server:
        translator = new_translator(TranslationConfig(service=server.name, **server.settings | settings))
        yield server, translator
        await translator.service.aclose()


def shouted(text):
    shield = Shield(text, NAMES)
    return shield.restore([Shouting(line).out for line in shield.lines])


@pytest.mark.parametrize("fake", TRANSLATORS)
async def test_each_service_keeps_formatting_and_names(fake):
    text = '*Mira nods at Ann.* "It\'s **late** & a < b."\n\n```\nhp: 3\n```\n> See `the map` at https://a.example/x_y'
    async with translating(fake) as (server, translator):
        assert await translator.translate(text, LANGUAGES["ru"], NAMES) == (
            '*Mira NODS AT Ann.* "IT\'S **LATE** & A < B."\n\n```\nhp: 3\n```\n> SEE `the map` AT https://a.example/x_y'
        )
        for code in ("en", "zh-Hans", "zh-Hant", "pt-BR", "pt-PT", "nb"):
            assert await translator.translate("yes", LANGUAGES[code], []) == "YES"
        for long in ("a line\n" * 200, ("長" * 900 + "\n") * 60):
            assert await translator.translate(long, LANGUAGES["de"], []) == long.upper()
        calls = len(server.asked)
        assert await translator.translate("Mira… 🙂", LANGUAGES["de"], NAMES) == "Mira… 🙂"
        assert len(server.asked) == calls
    server.assert_clean()


@pytest.mark.parametrize(
    ("status", "key"),
    [(403, "bad-key"), (456, "no-credit"), (429, "busy"), (503, "busy"), (400, "refused"), (200, "garbled")],
)
async def test_a_refusal_says_what_kind_it_is(status, key):
    async with translating(FakeDeepL) as (server, translator):
        server.fail_next(status=status)
        with pytest.raises(UserError, match=f"service-{key}"):
            await translator.translate("Hello", LANGUAGES["ru"], [])


async def test_a_service_that_is_slow_or_gone():
    async with translating(FakeDeepL, seconds=0.05) as (server, translator):
        server.latency = 60
        with pytest.raises(UserError, match="service-slow"):
            await translator.translate("Hello", LANGUAGES["ru"], [])
    translator = new_translator(TranslationConfig(service="deepl", **server.settings))
    with pytest.raises(UserError, match="service-unreachable"):
        await translator.translate("Hello", LANGUAGES["ru"], [])


@pytest.mark.parametrize(("key", "host"), [("abc:fx", "api-free.deepl.com"), ("abc", "api.deepl.com")])
def test_a_free_deepl_key_has_its_own_host(key, host):
    assert DeepL(TranslationConfig(service="deepl", key=key)).service._client.base_url.host == host


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Captain and Vale, not Annie", "THE CAPTAIN AND Vale, NOT ANNIE"),
        ("***both*** ~~gone~~ ||secret|| _soft_ snake_case", "***BOTH*** ~~GONE~~ ||SECRET|| _SOFT_ SNAKE_CASE"),
        ("*She waits,\nand waits.*", "*SHE WAITS,\nAND WAITS.*"),
        ("* one\n* two *three*", "* ONE\n* TWO *THREE*"),
        ("## Title\n  - one {{roll:d6}}\n2. two", "## TITLE\n  - ONE {{roll:d6}}\n2. TWO"),
        ('<span id="k0">no</span> Mira', '<SPAN ID="K0">NO</SPAN> Mira'),
    ],
)
def test_what_is_shielded(text, expected):
    assert shouted(text) == expected


def test_no_bare_star_is_sent_where_an_action_ends_inside_a_line():
    text = '*She waits,\nand waits.* "Mira?"'
    assert '">*</span>' in Shield(text, NAMES).lines[1] and shouted(text) == '*SHE WAITS,\nAND WAITS.* "Mira?"'


def test_stars_travel_as_tags_and_come_back_however_they_were_treated():
    shield = Shield("*小雪笑了* **Mira** waves", NAMES)
    assert "*" not in shield.lines[0]
    rough = '<b> <span translate="no" id="k1">Мира</span> </b>машет <i><span id="k0">Снег</span> смеётся'
    assert shield.restore([rough]) == "**Mira** машет *小雪 смеётся*"


@given(st.lists(st.sampled_from([*"*_~|`\n <>&#-\\", "**", "```", "Mira", "WORD", "{{", "}}", "&AMP;"]), max_size=25))
def test_a_translation_that_changes_no_word_loses_no_mark(pieces):
    text = "".join(pieces).replace("MiraMira", "Mira").replace("MiraW", "Mira W").replace("DMira", "D Mira")
    assert "".join(shouted(text).upper().split()) == "".join(text.upper().split())


@pytest.mark.parametrize("name", ["ru", "Russian", " русский "])
def test_a_language_has_several_names(name):
    assert language_named(name).code == "ru"
    assert language_named("Chinese").code == "zh-Hans"
    assert language_named("Elvish") is None
