"""The calendar dates that a line names, in English, Russian or Chinese."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from innkeep.core.formats.dates import MONTHS

RUSSIAN = ("янв", "фев", "мар", "апр", "ма", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
DAYS_LATE = 7  # People tell of a day for about this long afterwards.
LATE, IN_MONTH = 0.6, 0.75  # Against a message of the very day.

_MONTH = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
    "|(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]|(?:март|август)[ае]?|ма[йяе]"
)
_DATES = (
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"),
    re.compile(r"(?:(?P<year>\d{4})年)?(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号])?"),
    re.compile(rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})\b(?:,? ?(?P<year>\d{{4}}))?"),
    re.compile(rf"\b(?P<month>{_MONTH}) (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? ?(?P<year>\d{{4}}))?"),
    re.compile(rf"\b(?P<month>{_MONTH}),? (?P<year>\d{{4}})"),
    re.compile(rf"\b(?:[Ii]n|[Ll]ast|[Dd]uring|[Вв]) (?P<month>{_MONTH})\b"),  # Alone, May and April are people.
)


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None

    def nearness(self, days: NDArray[np.int32]) -> NDArray[np.float32]:
        """From 0 to 1, for each of those days since 1970."""
        earliest = int(days.min())
        calendar = np.arange(earliest, int(days.max()) + 1).astype("datetime64[D]")
        near = np.zeros(len(calendar), np.float32)
        for year in [self.year - 1970] if self.year else np.unique(calendar.astype("datetime64[Y]")).astype(int):
            month = np.datetime64(int(year) * 12 + self.month - 1, "M")
            first = month.astype("datetime64[D]") + (self.day or 1) - 1
            last = first if self.day else (month + 1).astype("datetime64[D]") - 1
            near[(calendar >= first - 1) & (calendar <= last + DAYS_LATE)] = LATE
            near[(calendar >= first) & (calendar <= last)] = 1
        return np.asarray(near[days - earliest] * (1 if self.day else IN_MONTH), np.float32)


def find_date(text: str) -> tuple[Date | None, str]:
    """With the rest of the text."""
    for pattern in _DATES:
        if match := pattern.search(text):
            year, day = match.groupdict().get("year"), match.groupdict().get("day")
            date = Date(int(year) if year else None, _month(match["month"]), int(day) if day else None)
            return date, text.replace(match[0], "")
    return None, text


def _month(name: str) -> int:
    if name.isdecimal():
        return int(name)
    return next(n for names in (MONTHS, RUSSIAN) for n, each in enumerate(names, 1) if name.lower().startswith(each))
