"""Carrying text through the macro engine untouched, as a web page's or a model's must be."""

# Unicode sets these four characters aside for a program's own use, so no real text holds them.
_MARKS, _STAND_INS = "{}<\\", "\ufdd0\ufdd1\ufdd2\ufdd3"


def sealed(text: str) -> str:
    return _swapped(text, _MARKS, _STAND_INS)


def unsealed(text: str) -> str:
    return _swapped(text, _STAND_INS, _MARKS)


def _swapped(text: str, old: str, new: str) -> str:
    for pair in zip(old, new, strict=True):  # On a whole prompt this is many times quicker than str.translate.
        text = text.replace(*pair)
    return text
