"""A document's history, what each change did, and going back."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any, NamedTuple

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
from innkeep.core.library.books import sheet_of, title_of
from innkeep.core.library.documents import PRESET_KINDS, READ_ONLY
from innkeep.core.library.entries import ENTRY_PATHS
from innkeep.core.library.patches import END, Path, path_of
from innkeep.core.library.patching import ASSETS, AVATAR, BOUND, EDITION, IMAGE, NAME
from innkeep.core.store.tables import Document, Kind, Revision
from innkeep.errors import UserError

MOST_STEPS = 12  # Of one change, in one answer.
UNSHOWN = {IMAGE: "history-picture", AVATAR: "history-picture", ASSETS: "history-assets", EDITION: "history-edition"}
UNSHOWN |= {BOUND: "history-primary"}

AnyDocument = Annotated[Document, Documents(tuple(Kind), "library-gone")]

# Each kind's group of commands, and the name of its option there.
GROUPS = {Kind.CARD: ("card", "card"), Kind.LOREBOOK: ("lore", "book"), Kind.PERSONA: ("persona", "persona")}
GROUPS |= {Kind.REGEX: ("regex", "script"), Kind.WORKFLOW: ("agents", "workflow")}
GROUPS |= {Kind.SCHEMA: ("schema", "schema")} | dict.fromkeys(PRESET_KINDS, ("preset", "preset"))


class _Step(NamedTuple):
    place: str
    texts: tuple[str, str] | None  # Before and after, unless it is no text.


async def show_history(call: Call, document: Document, page: int = 1, turned: Flag = 0) -> Answer:
    await _latest_record(call, document)
    group, option = GROUPS[document.kind]
    pages = Pages(
        f"{group} history", await revisions.count_records(call.inn.library, document), page, turned, {option: document}
    )
    found = await revisions.history(call.inn.library, document, PAGE_SIZE, pages.offset)
    lines = [say("history-line", **_heading(each), what=_summary(document, each)) for each in found]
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
    lines = await asyncio.to_thread(_described, document, change)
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


def _summary(document: Document, change: Revision) -> str:
    return excerpt(", ".join(dict.fromkeys(step.place for step in islice(_steps(document, change), MOST_STEPS))), 80)


def _steps(document: Document, change: Revision) -> Iterator[_Step]:
    """In a list, several steps may have one path, and the inverse has their old values in the opposite order."""
    olds = defaultdict(list)
    for step in (each for each in change.inverse if "value" in each):
        olds[step["path"]].append(step["value"])
    for step in change.patch:
        path, new = path_of(step), step.get("value")
        old = olds[step["path"]].pop() if step["op"] != "add" and olds[step["path"]] else None
        if path and path[0] in UNSHOWN:
            yield _Step(words(UNSHOWN[path[0]]), None)
        elif path[:-1] in ENTRY_PATHS and isinstance(entry := new or old, dict):
            fate = {"add": "added", "remove": "deleted"}.get(step["op"], "changed")
            name = excerpt(title_of(sheet_of(document), entry), 40)
            yield _Step(words("proposal-entry", fate=fate, name=name), (_as_text(old), _as_text(new)))
        else:
            yield _Step(_place(path), (_as_text(old), _as_text(new)))


def _place(path: Path) -> str:
    steps = [each for each in path if each not in ("data", END)]
    return words("history-name") if steps in ([NAME], ["name"], ["scriptName"]) else " › ".join(steps)


def _described(document: Document, change: Revision) -> list[str]:
    """A field that the document holds twice is told once."""
    steps = [*dict.fromkeys(_steps(document, change))]
    lines = [
        f"{say('history-place', place=place)} {compare(*texts)}" if texts else say("history-replaced", place=place)
        for place, texts in steps[:MOST_STEPS]
    ]
    return lines + [say("history-more", count=len(steps) - MOST_STEPS)] * (len(steps) > MOST_STEPS)


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("content"), str):
        return str(value["content"])  # An entry or a prompt is known by what it says.
    return as_text(value)
