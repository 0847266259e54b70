"""The colours and fonts that every picture shares. The fonts come from packages, so no system needs any."""

import re
import unicodedata
from importlib.resources import files
from pathlib import Path

PAPER, INK, FAINT, EMPTY = "#1e1f24", "#f2f3f5", "#a9adb6", "#34363d"
# Okabe and Ito's colours, which colour-blind readers can tell apart, and two more.
COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#b8a1ff", "#8a8f99")
SKY, ORANGE, GREEN, PINK, YELLOW, BLUE, RED, VIOLET, GREY = range(len(COLOURS))

# Emoji, which neither font has, and what is no character at all.
_UNDRAWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200d\ud800-\udfff\ufe0f\ufffe\uffff\U0001f000-\U0001faff]")


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def font_file(*, cjk: bool) -> Path:
    """One for Latin, Greek and Cyrillic, and one for Chinese, Japanese and Korean.

    Neither may be a variable font: the Pango in pygraphviz's wheel lets their letters overlap.
    """
    if cjk:
        return Path(str(files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf"))
    return Path(str(files("fontpkg_fira_sans") / "files" / "FiraSans-Regular.ttf"))


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def one_line(text: str) -> str:
    return " ".join(_UNDRAWABLE.sub(" ", text).split())
