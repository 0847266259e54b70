"""Chats as SillyTavern's JSON lines.

A message keeps the line that it was read from, less its text. While nothing has happened to the message, that line is
written back as it came. After an edit or a swipe, only the fields that those touch are written anew.
"""

import io
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from innkeep.core.formats.dates import read_date, write_date
from innkeep.core.formats.decoding import read_json, read_text
from innkeep.core.formats.loose import mapping
from innkeep.core.store.kinds import Json
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError
from innkeep.priority import politely

MOST_LINES = 500_000
FIRST_LINE_BYTES = 16 << 20  # Extensions keep whole memories in the header.
MOST_SWIPES = 5000
MOST_LISTED = 10
NO_NAME = "unused"  # What newer headers give as both names.
LIFTED = True  # Stands in a kept line for a text that is stored apart.
HEADER_KEYS = {"chat_metadata", "user_name", "character_name"}
SWIPE_FIELDS = ("send_date", "gen_started", "gen_finished", "extra")  # A line repeats these from its chosen swipe.


@dataclass(frozen=True, slots=True)
class LoggedSwipe:
    text: str
    reasoning: str = ""
    sent_at: float | None = field(default=None, compare=False)
    extra: Json = field(default_factory=dict)  # What Innkeep has added, such as the model's name.


@dataclass(frozen=True, slots=True)
class LoggedMessage:
    name: str  # Empty if the file gives none.
    is_user: bool
    swipes: list[LoggedSwipe]
    chosen: int = 0
    hidden: bool = False
    is_narrator: bool = False
    avatar: str = ""  # The file name of the speaker's card, in a group.
    kept: Json | None = None


@dataclass(frozen=True)
class ChatLog:
    header: Json | None  # Old group chats have none.
    messages: list[LoggedMessage]
    damaged: list[int] = field(default_factory=list)  # The numbers of lines that could not be read.

    @property
    def name(self) -> str | None:
        """The character's, if the header gives it."""
        return self._named("character_name")

    @property
    def user_name(self) -> str | None:
        return self._named("user_name")

    @property
    def metadata(self) -> Json:
        return mapping((self.header or {}).get("chat_metadata"))

    @property
    def repairs(self) -> list[Notice]:
        lines = ", ".join(map(str, self.damaged[:MOST_LISTED])) + "…" * (len(self.damaged) > MOST_LISTED)
        return [Notice.of("chat-file-damaged", count=len(self.damaged), lines=lines)] if self.damaged else []

    def _named(self, key: str) -> str | None:
        name = (self.header or {}).get(key)
        return name if isinstance(name, str) and name not in ("", NO_NAME) else None


def is_chat(data: bytes) -> bool:
    """Whether the first line is a chat's header or one of its messages."""
    head = data[:FIRST_LINE_BYTES].decode(json.detect_encoding(data), "ignore").lstrip().encode()
    try:
        line = mapping(read_json(head.partition(b"\n")[0].partition(b"\r")[0]))
    except UserError:
        return False
    return _is_message(line) or _is_header(line)


class ChatReader:
    """Gives a file's messages one by one. A damaged line costs only itself: a crash often cuts the last one short."""

    def __init__(self, data: bytes) -> None:
        self._data = data if json.detect_encoding(data) == "utf-8" else read_text(data).encode()
        if max(self._data.count(b"\n"), self._data.count(b"\r")) > MOST_LINES:
            raise UserError("chat-file-too-long", limit=MOST_LINES)
        self.header: Json | None = None
        self.damaged: list[int] = []

    def __iter__(self) -> Iterator[LoggedMessage]:
        begun = False
        for number, text in enumerate((part for line in io.BytesIO(self._data) for part in line.splitlines()), 1):
            if not text.strip():
                continue
            try:
                line = mapping(read_json(text))
                if begun or not _is_header(line):
                    yield _message(line)
                else:
                    self.header = line
                begun = True
            except (UserError, ValueError) as error:
                if isinstance(error, UserError) and error.key == "file-not-utf8" and text.rstrip().endswith(b"}"):
                    raise  # A whole line in another encoding: every one with an accent would be lost.
                self.damaged.append(number)
        if not begun:
            raise UserError("chat-file-unknown")


def read_chat(data: bytes) -> ChatLog:
    messages = [*(reader := ChatReader(data))]
    return ChatLog(reader.header, messages, reader.damaged)


def new_header(created_at: float) -> Json:
    return {"user_name": NO_NAME, "character_name": NO_NAME, "create_date": write_date(created_at), "chat_metadata": {}}


def write_chat(log: ChatLog) -> bytes:
    lines = itertools.chain([] if log.header is None else [log.header], map(_line, log.messages))
    out = io.BytesIO()
    out.writelines(to_json(line) + b"\n" for line in politely(lines))
    return out.getvalue()


def _is_message(line: Json) -> bool:
    return "mes" in line or "swipes" in line


def _is_header(line: Json) -> bool:
    marked = not HEADER_KEYS.isdisjoint(line) or ("create_date" in line and "name" not in line)  # Cards have a date.
    return marked and not (_is_message(line) or "members" in line)  # Old group files have a chat_metadata.


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _text(value: object) -> str:
    value = value.get("message") if isinstance(value, dict) else value  # Chub wraps it.
    if isinstance(value, bool | list | dict):
        raise ValueError("not a text")
    return "" if value is None else str(value)


def _flag(value: object) -> bool:
    return value not in (None, False, "", "false")


def _message(line: Json) -> LoggedMessage:
    texts = [*map(_text, _list(line.get("swipes")))]
    if not _is_message(line) or len(texts) > MOST_SWIPES:
        raise ValueError("not a message")
    chosen = _chosen(line, texts)
    if line.get("mes") is not None or not texts:
        texts[chosen : chosen + 1] = [_text(line.get("mes"))]  # What was on screen, even if its swipe is stale.
    swipes = [
        LoggedSwipe(text, _string(mapping(info.get("extra")).get("reasoning")), read_date(info.get("send_date")))
        for text, info in zip(texts, _infos(line, len(texts), chosen), strict=True)
    ]
    return LoggedMessage(
        _string(line.get("name")),
        _flag(line.get("is_user")),
        swipes,
        chosen,
        hidden=_flag(line.get("is_system")),
        is_narrator=mapping(line.get("extra")).get("type") == "narrator",
        avatar=_string(line.get("original_avatar")),
        kept=_lift(line, texts, chosen),
    )


def _chosen(line: Json, texts: list[str]) -> int:
    """A number that leads nowhere means the swipe with the message's text, or else one after the last."""
    number = str(line.get("swipe_id"))
    if number.isdecimal() and int(number) < len(texts):
        return int(number)
    if line.get("mes") is None:
        return 0
    return texts.index(shown) if (shown := _text(line["mes"])) in texts else len(texts)


def _infos(line: Json, count: int, chosen: int) -> list[Json]:
    """Each swipe's date and extras. Those of the chosen one are fresher on the line itself."""
    infos = [*map(mapping, _list(line.get("swipe_info"))[:count])]
    infos += [{}] * (count - len(infos))
    infos[chosen] = infos[chosen] | {key: line[key] for key in SWIPE_FIELDS if key in line}
    return infos


def _lift(line: Json, texts: list[str], chosen: int) -> Json:
    """The line without its texts. One that spells them oddly stays whole."""
    if line.get("mes") != texts[chosen]:
        return line
    if not line.get("swipes"):
        return line | {"mes": LIFTED}
    if line["swipes"] == texts and line.get("swipe_id") == chosen:
        return line | {"mes": LIFTED, "swipes": [LIFTED] * len(texts)}
    return line


def _restore(kept: Json, texts: list[str]) -> Json:
    if kept.get("mes") is not LIFTED:
        return kept
    if not kept.get("swipes"):
        return kept | {"mes": texts[0]}
    texts = texts[: len(kept["swipes"])]
    return kept | {"mes": texts[min(int(kept["swipe_id"]), len(texts) - 1)], "swipes": texts}


def _line(message: LoggedMessage) -> Json:
    if message.kept is None:
        line: Json = {"name": message.name, "is_user": message.is_user, "is_system": message.hidden}
        line |= {"original_avatar": message.avatar} if message.avatar else {}
        return _with_swipes(line, message, [], listed=not (message.is_user or message.is_narrator))
    line = _restore(message.kept, [swipe.text for swipe in message.swipes])
    was = _message(line)
    if message.hidden != was.hidden:
        line = line | {"is_system": message.hidden}
    if (message.swipes, message.chosen) == (was.swipes, was.chosen):
        return line
    rest = {key: value for key, value in line.items() if key not in SWIPE_FIELDS}
    return _with_swipes(rest, message, _infos(line, len(was.swipes), was.chosen), listed="swipes" in line)


def _with_swipes(line: Json, message: LoggedMessage, known: list[Json], *, listed: bool) -> Json:
    infos = [_info(swipe, known[n] if n < len(known) else {}, message) for n, swipe in enumerate(message.swipes)]
    texts, shown = [swipe.text for swipe in message.swipes], infos[message.chosen]
    line = line | {"mes": texts[message.chosen]} | {key: shown[key] for key in SWIPE_FIELDS if key in shown}
    if listed or len(texts) > 1:
        line |= {"swipe_id": message.chosen, "swipes": texts, "swipe_info": infos}
    return line


def _info(swipe: LoggedSwipe, known: Json, message: LoggedMessage) -> Json:
    extra = mapping(known.get("extra")) | swipe.extra
    if swipe.reasoning or extra.get("reasoning"):
        extra["reasoning"] = swipe.reasoning
    if message.is_narrator:
        extra["type"] = "narrator"
    return ({"send_date": write_date(swipe.sent_at)} if swipe.sent_at else {}) | known | {"extra": extra}
