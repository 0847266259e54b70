"""A document's history, what each change did, and going back."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any

from innkeep.adapters.answers import Answer
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call, Question, answer
from innkeep.bot.commands.comparing import as_text, compare
from innkeep.bot.commands.editing import Seen
from innkeep.bot.commands.finders import Documents
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import check_keeper
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.library import forgetting, revisions
from innkeep.core.library.documents import PRESET_KINDS, READ_ONLY
from innkeep.core.library.patches import END, path_of
from innkeep.core.library.patching import ASSETS, AVATAR, BOUND, EDITION, IMAGE, NAME
from innkeep.core.store.tables import Document, Json, Kind, Revision
from innkeep.errors import UserError

MOST_STEPS = 12  # Of one change, in one answer.
UNSHOWN = {IMAGE: "history-picture", AVATAR: "history-picture", ASSETS: "history-assets", EDITION: "history-edition"}
UNSHOWN |= {BOUND: "history-primary"}

AnyDocument = Annotated[Document, Documents(tuple(Kind), "library-gone")]

# Each kind's group of commands, and the name of its option there.
GROUPS = {Kind.CARD: ("card", "card"), Kind.LOREBOOK: ("lore", "book"), Kind.PERSONA: ("persona", "persona")}
GROUPS |= {Kind.REGEX: ("regex", "script"), Kind.WORKFLOW: ("agents", "workflow")}
GROUPS |= {Kind.SCHEMA: ("schema", "schema")} | dict.fromkeys(PRESET_KINDS, ("preset", "preset"))


async def show_history(call: Call, document: Document, page: int = 1, turned: Flag = 0) -> Answer:
    await _latest_record(call, document)
    group, option = GROUPS[document.kind]
    pages = Pages(
        f"{group} history", await revisions.count_records(call.inn.library, document), page, turned, {option: document}
    )
    found = await revisions.history(call.inn.library, document, PAGE_SIZE, pages.offset)
    lines = [say("history-line", **_heading(each), what=excerpt(", ".join(_steps(each)), 80)) for each in found]
    buttons = [
        button(words("history-diff-button", number=n), f"{group} diff", **{option: document}, revision=n)
        for n in (each.number for each in found)
    ]
    listed = pages.answer([say("history-list", name=document.name, count=pages.total), *lines], buttons)
    *changes, turns = listed.buttons
    clear = button(words("history-clear-button"), "forget", document=document)
    return replace(listed, buttons=[*changes, [*turns, clear]])


async def show_diff(call: Call, document: Document, revision: int | None = None) -> Answer:
    latest = await _latest_record(call, document)
    number = latest if revision is None else revision
    change = await revisions.revision_of(call.inn.library, document, number)
    steps = list(_steps(change).items())
    lines = await asyncio.to_thread(lambda: [_describe(place, step, change) for place, step in steps[:MOST_STEPS]])
    lines += [say("history-more", count=len(steps) - MOST_STEPS)] if len(steps) > MOST_STEPS else []
    group, option = GROUPS[document.kind]
    before = await revisions.revision_before(call.inn.library, document, number)
    values: dict[str, Document | int] = {option: document, "revision": before, "seen": document.revision}
    back = button(words("history-back-button", number=before), f"{group} rollback", **values)
    drop = button(words("history-forget-button"), "forget", document=document, revision=number)
    return Answer("\n".join([say("history-diff", name=document.name, **_heading(change)), *lines]), [[back, drop]])


async def roll_back(call: Call, document: Document, revision: int | None = None, seen: Seen = None) -> Answer:
    latest = await _latest_record(call, document)
    number = await revisions.revision_before(call.inn.library, document, latest) if revision is None else revision
    changed = await revisions.roll_back(call.inn.library, document, call.standing.author, number, seen)
    return answer("history-rolled-back" if changed else "history-there-already", name=document.name, number=number)


@command("forget", listed=False)
async def forget(call: Call, document: AnyDocument, revision: int | None = None) -> Answer:
    """Delete one record or, with none named, all of them."""
    await _latest_record(call, document)
    library, author, name = call.inn.library, call.standing.author, document.name
    if revision is None:
        if not call.agreed:
            raise Question(say("history-ask-clear", name=name), words("history-clear-button"))
        await forgetting.clear_history(library, document, author)
        return Answer(say("history-cleared", name=name), replaces=True)
    if not call.agreed:
        raise Question(say("history-ask-forget", name=name, number=revision), words("history-forget-button"))
    await forgetting.forget(library, document, author, revision)
    return Answer(say("history-record-deleted", name=name, number=revision), replaces=True)


async def _latest_record(call: Call, document: Document) -> int:
    check_keeper(call, document)
    if document.space in READ_ONLY or not document.revision:
        raise UserError("history-none", name=document.name)
    if not (found := await revisions.history(call.inn.library, document, 1)):
        raise UserError("history-empty", name=document.name)
    return found[0].number


def _heading(change: Revision) -> dict[str, Any]:
    when = datetime.fromtimestamp(change.created_at, UTC).astimezone()
    return {"number": change.number, "who": change.author_name, "when": f"{when:%Y-%m-%d %H:%M}"}


def _steps(change: Revision) -> dict[str, Json]:
    """By the place that each changes. A field that the document holds twice is told once."""
    return {_place(step): step for step in change.patch}


def _place(step: Json) -> str:
    path = [each for each in path_of(step) if each not in ("data", END)]
    if path and path[0] in UNSHOWN:
        return words(UNSHOWN[path[0]])
    return words("history-name") if path in ([NAME], ["name"], ["scriptName"]) else " › ".join(path)


def _describe(place: str, step: Json, change: Revision) -> str:
    old = next((each.get("value") for each in reversed(change.inverse) if each["path"] == step["path"]), None)
    if not UNSHOWN.keys().isdisjoint(path_of(step)[:1]):
        return say("history-replaced", place=place)
    before = "" if step["op"] == "add" else _as_text(old)
    return f"{say('history-place', place=place)} {compare(before, _as_text(step.get('value')))}"


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("content"), str):
        return str(value["content"])  # An entry or a prompt is known by what it says.
    return as_text(value)
