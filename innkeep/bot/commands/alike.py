"""The commands that several groups have alike, each declared from one function."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from innkeep.adapters.answers import Answer
from innkeep.bot.access import Level
from innkeep.bot.commands import documents, history
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.finders import NamedBook, NamedCard, NamedLorebook, NamedPersona, NamedPreset, NamedRegex
from innkeep.bot.commands.registry import command
from innkeep.core.store.tables import Document, Kind

Verb = Callable[..., Awaitable[Answer]]


async def _delete(call: Call, document: Document) -> Answer:
    return await documents.delete_document(call, document)


PAST: dict[str, Verb] = {"history": history.show_history, "diff": history.show_diff, "rollback": history.roll_back}
NAMING: dict[str, Verb] = {"rename": documents.rename_document, "copy": documents.copy_document}
DELETING: dict[str, Verb] = {"delete": _delete}
SHARING: dict[str, Verb] = {"share": documents.share_document, "unshare": documents.unshare_document}


def declare(kind: Kind, named: Any, verbs: dict[str, Verb]) -> None:
    group, option = history.GROUPS[kind]
    for verb, run in verbs.items():
        level = Level.OWNER if verb in SHARING else Level.PLAYER  # The rest depends on whose the document is.
        command(f"{group} {verb}", level, key=f"command-any-{verb}")(_renamed(run, option, named))


def _renamed(run: Verb, option: str, named: Any) -> Verb:
    """`run`, with its document as an option of that name and kind."""

    async def renamed(call: Call, **given: Any) -> Answer:
        return await run(call, given.pop(option), **given)

    call, document, *rest = inspect.signature(run).parameters.values()
    renamed.__signature__ = inspect.Signature([call, document.replace(name=option, annotation=named), *rest])  # type: ignore[attr-defined]
    return renamed


declare(Kind.CARD, NamedCard, NAMING | PAST | SHARING)
declare(Kind.LOREBOOK, NamedLorebook, NAMING | DELETING | SHARING)
declare(Kind.LOREBOOK, NamedBook, PAST)
declare(Kind.PERSONA, NamedPersona, NAMING | DELETING | PAST)
declare(Kind.PRESET, NamedPreset, PAST | SHARING)
declare(Kind.REGEX, NamedRegex, NAMING | DELETING | PAST | SHARING)
