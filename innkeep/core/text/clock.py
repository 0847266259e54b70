"""Dates and durations in the words and formats of moment.js, which cards are written for."""

import re
from datetime import UTC, datetime, timedelta, timezone

LONGEST_FORMAT = 500
LOCAL_FORMATS = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "LL": "MMMM D, YYYY",
    "LLL": "MMMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A",
}
PADDED = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "DDDD": "%j", "DD": "%d", "dddd": "%A"}
PADDED |= {"ddd": "%a", "d": "%w", "HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "A": "%p", "ZZ": "%z", "WW": "%V"}
UNPADDED = {"M": "%m", "DDD": "%j", "D": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "W": "%V"}
_TOKENS = sorted([*LOCAL_FORMATS, *PADDED, *UNPADDED, "Do", "a", "Z", "X"], key=len, reverse=True)
TOKEN = re.compile(r"\[([^\[\]]*)\]|" + "|".join(_TOKENS))

# Each unit: its seconds, how many of it are still told in it, and its names.
UNITS = (
    (60, 44, "a minute", "minutes"),
    (3600, 21, "an hour", "hours"),
    (86_400, 25, "a day", "days"),
    (2_629_746, 10, "a month", "months"),
    (31_556_952, float("inf"), "a year", "years"),
)


def format_time(when: datetime, pattern: str) -> str:
    def spell(found: re.Match[str]) -> str:
        token = found[0]
        if token in LOCAL_FORMATS:
            return format_time(when, LOCAL_FORMATS[token])
        if token in PADDED:
            return when.strftime(PADDED[token])
        if token in UNPADDED:
            return str(int(when.strftime(UNPADDED[token])))
        ending = "th" if when.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(when.day % 10, "th")
        others = {"Do": f"{when.day}{ending}", "a": f"{when:%p}".lower(), "Z": when.isoformat()[-6:]}
        return (others | {"X": str(int(when.timestamp()))}).get(token, found[1])

    return TOKEN.sub(spell, pattern[:LONGEST_FORMAT])


def in_zone(when: datetime, zone: str) -> datetime:
    """`zone` is such as "UTC+2"; anything else leaves the time as it is."""
    found = re.fullmatch(r"utc([+-](?:[01]?[0-9]|2[0-3]))", zone.lower())
    return when.astimezone(timezone(timedelta(hours=int(found[1])))) if found else when


def humanize(seconds: float) -> str:
    if seconds < 45:
        return "a few seconds"
    told = ((int(seconds / size + 0.5), most, one, many) for size, most, one, many in UNITS)
    return next(one if count <= 1 else f"{count} {many}" for count, most, one, many in told if count <= most)


def time_between(first: str, second: str) -> str:
    try:
        times = [datetime.fromisoformat(text) for text in (first, second)]
    except ValueError:
        return ""
    left, right = (time if time.tzinfo else time.replace(tzinfo=UTC) for time in times)
    seconds = (left - right).total_seconds()
    return f"in {humanize(seconds)}" if seconds > 0 else f"{humanize(-seconds)} ago"
