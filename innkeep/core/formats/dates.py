"""Dates, in each spelling that SillyTavern has used."""

import re
from contextlib import suppress
from datetime import UTC, datetime

LATEST = 32503680000  # The year 3000. Not every system can show a later one.
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
STAMPED = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?(\d{1,3})ms)?")
SPOKEN = re.compile(r"([a-z]{3})[a-z]* (\d\d?), (\d{4}) (\d\d?):(\d\d)\s?([ap])m", re.IGNORECASE)


def read_date(value: object) -> float | None:
    """Seconds since the epoch, or None if that is no date. One that names no zone is in this machine's."""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str | int | float) and 0 < (seconds := _seconds(str(value).strip())) < LATEST:
            return seconds
    return None


def write_date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _seconds(text: str) -> float:
    if text.replace(".", "", 1).isdecimal():
        return float(text) / 1000
    if match := STAMPED.fullmatch(text):
        year, month, day, hour, minute, second, milliseconds = map(int, match.groups("0"))
        return datetime(year, month, day, hour, minute, second, milliseconds * 1000).astimezone().timestamp()
    if match := SPOKEN.fullmatch(text):
        day, year, hour, minute = map(int, match.group(2, 3, 4, 5))
        hour = hour % 12 + 12 * (match[6].lower() == "p")
        return datetime(year, MONTHS.index(match[1].lower()) + 1, day, hour, minute).astimezone().timestamp()
    return datetime.fromisoformat(text).timestamp()
