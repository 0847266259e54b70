"""A task's messages, as JSON to store."""

from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from innkeep.core.prompt.scene import ChatMessage

_STORED = TypeAdapter(list[ChatMessage], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def dump_conversation(messages: Sequence[ChatMessage]) -> list[Any]:
    dumped: list[Any] = _STORED.dump_python(list(messages), mode="json")
    return dumped


def load_conversation(stored: list[Any]) -> list[ChatMessage]:
    return _STORED.validate_python(stored)
