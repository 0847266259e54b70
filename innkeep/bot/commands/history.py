"""A document's history, what each change did, and going back."""

import asyncio
import difflib
import json
import re
from datetime import UTC, datetime
from typing import Any

from innkeep.adapters.answers import Answer
from innkeep.adapters.markup import escape
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.editing import Seen
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.scopes import check_keeper
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.library import revisions
from innkeep.core.library.documents import PRESET_KINDS, READ_ONLY
from innkeep.core.library.patches import END, path_of
from innkeep.core.library.patching import AVATAR, IMAGE, NAME
from innkeep.core.store.tables import Document, Json, Kind, Revision
from innkeep.errors import UserError

MOST_STEPS = 12  # Of one change, in one answer.
CONTEXT_WORDS = 6
MOST_COMPARED_WORDS = 5000
EXCERPT = 300
DIFF_LENGTH = 1500

# Each kind's group of commands, and the name of its option there.
GROUPS = {Kind.CARD: ("card", "card"), Kind.LOREBOOK: ("lore", "book"), Kind.PERSONA: ("persona", "persona")}
GROUPS |= {Kind.REGEX: ("regex", "script"), Kind.WORKFLOW: ("agents", "workflow")} | dict.fromkeys(
    PRESET_KINDS, ("preset", "preset")
)


async def show_history(call: Call, document: Document, page: int = 1, turned: Flag = 0) -> Answer:
    _check_has_history(call, document)
    group, option = GROUPS[document.kind]
    pages = Pages(f"{group} history", document.revision, page, turned, {option: document})
    found = await revisions.history(call.inn.library, document, PAGE_SIZE, pages.offset)
    lines = [say("history-line", **_heading(each), what=excerpt(", ".join(_steps(each)), 80)) for each in found]
    buttons = [
        button(words("history-diff-button", number=n), f"{group} diff", **{option: document}, revision=n)
        for n in (each.number for each in found)
    ]
    return pages.answer([say("history-list", name=document.name, count=document.revision), *lines], buttons)


async def show_diff(call: Call, document: Document, revision: int | None = None) -> Answer:
    _check_has_history(call, document)
    number = document.revision if revision is None else revision
    change = await revisions.revision_of(call.inn.library, document, number)
    steps = list(_steps(change).items())
    lines = await asyncio.to_thread(lambda: [_describe(place, step, change) for place, step in steps[:MOST_STEPS]])
    lines += [say("history-more", count=len(steps) - MOST_STEPS)] if len(steps) > MOST_STEPS else []
    group, option = GROUPS[document.kind]
    values: dict[str, Document | int] = {option: document, "revision": number - 1, "seen": document.revision}
    back = button(words("history-back-button", number=number - 1), f"{group} rollback", **values)
    return Answer("\n".join([say("history-diff", name=document.name, **_heading(change)), *lines]), [[back]])


async def roll_back(call: Call, document: Document, revision: int | None = None, seen: Seen = None) -> Answer:
    _check_has_history(call, document)
    number = document.revision - 1 if revision is None else revision
    changed = await revisions.roll_back(call.inn.library, document, call.standing.author, number, seen)
    return answer("history-rolled-back" if changed else "history-there-already", name=document.name, number=number)


def _check_has_history(call: Call, document: Document) -> None:
    check_keeper(call, document)
    if document.space in READ_ONLY or not document.revision:
        raise UserError("history-none", name=document.name)


def _heading(change: Revision) -> dict[str, Any]:
    when = datetime.fromtimestamp(change.created_at, UTC).astimezone()
    return {"number": change.number, "who": change.author_name, "when": f"{when:%Y-%m-%d %H:%M}"}


def _steps(change: Revision) -> dict[str, Json]:
    """By the place that each changes. A field that the document holds twice is told once."""
    return {_place(step): step for step in change.patch}


def _place(step: Json) -> str:
    path = [each for each in path_of(step) if each not in ("data", END)]
    if path in ([IMAGE], [AVATAR]):
        return words("history-picture")
    return words("history-name") if path in ([NAME], ["name"], ["scriptName"]) else " › ".join(path)


def _describe(place: str, step: Json, change: Revision) -> str:
    old = next((each.get("value") for each in reversed(change.inverse) if each["path"] == step["path"]), None)
    if path_of(step) in ((IMAGE,), (AVATAR,)):
        return say("history-replaced", place=place)
    before = "" if step["op"] == "add" else _as_text(old)
    return f"{say('history-place', place=place)} {_compare(before, _as_text(step.get('value')))}"


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("content"), str):
        return str(value["content"])  # An entry or a prompt is known by what it says.
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _compare(old: str, new: str) -> str:
    """The words that went, as [-these-], and those that came, as {+these+}. It reads the same without styles."""
    before, after = re.findall(r"\S+", old), re.findall(r"\S+", new)
    if max(len(before), len(after)) > MOST_COMPARED_WORDS:
        before, after = old.splitlines()[:MOST_COMPARED_WORDS], new.splitlines()[:MOST_COMPARED_WORDS]
    parts: list[str] = []
    for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT_WORDS):
        parts += ["…"] if group[0][1] else []
        for tag, start, end, new_start, new_end in group:
            if sum(map(len, parts)) > DIFF_LENGTH:
                return " ".join([*parts, "…"])
            went, came = (
                escape(excerpt(" ".join(each), EXCERPT)) for each in (before[start:end], after[new_start:new_end])
            )
            parts += [went] if tag == "equal" else [f"[-~~{went}~~-]"] * bool(went) + [f"{{+**{came}**+}}"] * bool(came)
    return " ".join(parts) or say("history-only-spacing")
