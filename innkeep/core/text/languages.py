"""The languages that a story can be translated into or spoken in."""

from typing import NamedTuple


class Language(NamedTuple):
    code: str  # BCP 47.
    english: str
    native: str

    @property
    def base(self) -> str:
        return self.code.partition("-")[0]


_TABLE = """
en English English; ru Russian Русский; zh-Hans Simplified_Chinese 简体中文; zh-Hant Traditional_Chinese 繁體中文;
es Spanish Español; pt-BR Brazilian_Portuguese Português; pt-PT European_Portuguese Português_europeu;
fr French Français; de German Deutsch; it Italian Italiano; ja Japanese 日本語; ko Korean 한국어;
uk Ukrainian Українська; pl Polish Polski; tr Turkish Türkçe; vi Vietnamese Tiếng_Việt; th Thai ไทย;
id Indonesian Bahasa_Indonesia; ar Arabic العربية; nl Dutch Nederlands; az Azerbaijani Azərbaycanca; bn Bengali বাংলা;
bg Bulgarian Български; ca Catalan Català; hr Croatian Hrvatski; cs Czech Čeština; da Danish Dansk; et Estonian Eesti;
fi Finnish Suomi; ka Georgian ქართული; el Greek Ελληνικά; he Hebrew עברית; hi Hindi हिन्दी; hu Hungarian Magyar;
kk Kazakh Қазақша; lv Latvian Latviešu; lt Lithuanian Lietuvių; ms Malay Bahasa_Melayu; nb Norwegian Norsk;
fa Persian فارسی; ro Romanian Română; sr Serbian Српски; sk Slovak Slovenčina; sl Slovenian Slovenščina;
sv Swedish Svenska; tl Tagalog Tagalog; ur Urdu اردو; uz Uzbek Oʻzbekcha
"""
_ROWS = [Language(*(word.replace("_", " ") for word in row.split())) for row in _TABLE.split(";")]
LANGUAGES = {language.code: language for language in _ROWS}  # The most used come first.
ENGLISH = LANGUAGES["en"]
ALSO_KNOWN_AS = {
    "chinese": "zh-Hans", "中文": "zh-Hans", "zh": "zh-Hans", "zh-cn": "zh-Hans", "zh-tw": "zh-Hant",
    "portuguese": "pt-BR", "pt": "pt-BR", "no": "nb",
    "английский": "en", "китайский": "zh-Hans", "японский": "ja",
    "英语": "en", "英文": "en", "俄语": "ru", "日语": "ja",
}  # fmt: skip


def language_named(text: str) -> Language | None:
    """By its code, or its name in English or in itself."""
    wanted = text.strip().casefold()
    wanted = ALSO_KNOWN_AS.get(wanted, wanted).casefold()
    return next((each for each in _ROWS if wanted in map(str.casefold, each)), None)
