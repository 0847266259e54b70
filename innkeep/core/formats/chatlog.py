"""Chats as SillyTavern's JSON lines."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any


@dataclass(frozen=True)
class LoggedSwipe:
    text: str
    sent_at: float
    extra: dict[str, Any]


@dataclass(frozen=True)
class LoggedMessage:
    name: str
    is_user: bool
    swipes: list[LoggedSwipe]
    chosen: int = 0


def write_chat(messages: Iterable[LoggedMessage], created_at: float) -> bytes:
    header = {"user_name": "unused", "character_name": "unused", "create_date": _date(created_at), "chat_metadata": {}}
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in (header, *map(_line, messages))).encode()


def _line(message: LoggedMessage) -> dict[str, Any]:
    infos = [{"send_date": _date(swipe.sent_at), "extra": swipe.extra} for swipe in message.swipes]
    texts = [swipe.text for swipe in message.swipes]
    line = {"name": message.name, "is_user": message.is_user, "is_system": False, "mes": texts[message.chosen]}
    swipes = {} if message.is_user else {"swipe_id": message.chosen, "swipes": texts, "swipe_info": infos}
    return line | infos[message.chosen] | swipes


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
