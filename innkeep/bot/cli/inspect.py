"""innkeep inspect: what a file holds, without importing it."""

import json
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from innkeep.adapters.terminal.render import harmless
from innkeep.bot.locales import ENGLISH, speaking, words
from innkeep.core.formats import limits
from innkeep.core.formats.chatlog import read_chat
from innkeep.core.formats.contents import Contents, Found, Holds
from innkeep.core.formats.preset_files import is_chat_preset
from innkeep.core.formats.reading import read_file
from innkeep.core.store.kinds import Kind
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

COUNTS = ("entries", "greetings", "messages", "prompts")


def main(arguments: Namespace) -> None:
    data = read_path(arguments.file)
    try:
        with speaking(ENGLISH) if arguments.json else nullcontext():  # What a program reads is the same for everyone.
            facts = describe(data, arguments.file.name)
    except UserError as error:
        raise UserError("file-named", path=str(arguments.file), problem=words(error.key, **error.details)) from None
    print(json.dumps(facts, indent=2) if arguments.json else harmless("\n".join(_lines(facts))))


def describe(data: bytes, file_name: str) -> dict[str, Any]:
    """A file of several documents is described by its first, and `documents` lists them all."""
    contents = read_file(data, file_name)
    facts: dict[str, Any] = dict.fromkeys(("kind", "name", *COUNTS)) | _headline(contents, data)
    return facts | {
        "format": contents.format,
        "documents": [_facts(found) for found in contents.documents],
        "repairs": _worded(contents.repairs),
        "will_not_run": _worded(contents.unused),
    }


def read_path(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size, limits.FILE_MEGABYTES)
        return path.read_bytes()
    except OSError as error:
        raise UserError("file-unreadable", path=str(path), reason=error.strerror or "") from None


def _headline(contents: Contents, data: bytes) -> dict[str, Any]:
    if contents.holds is Holds.CHAT:
        log = read_chat(data)
        contents.repairs.extend(log.repairs)
        return {"kind": "chat", "name": log.name, "messages": len(log.messages)}
    return _facts(contents.documents[0]) if contents.documents else {"kind": contents.holds}


def _facts(found: Found) -> dict[str, Any]:
    kind = str(found.kind)
    if found.kind is Kind.PRESET:
        kind = "chat_preset" if is_chat_preset(found.body) else "text_preset"
    return {"kind": kind, "name": found.own_name} | found.counts


def _worded(remarks: list[Notice]) -> list[str]:
    return [words(each.key, **each.details) for each in remarks]


def _lines(facts: dict[str, Any]) -> list[str]:
    lines = [words("file-format", format=facts["format"])]
    for each in facts["documents"] or [facts]:
        lines.append(words("file-kind", kind=each["kind"]) + (f": {each['name']}" if each["name"] else ""))
        counted = (name for name in (*COUNTS, "scripts") if each.get(name))
        lines += [f"  {words(f'file-count.{name}', count=each[name])}" for name in counted]
    for title, remarks in (("file-repairs", facts["repairs"]), ("file-unused", facts["will_not_run"])):
        lines += [words(title), *(f"  {remark}" for remark in remarks)] if remarks else []
    return lines
