"""What an import brought in, what was repaired, what will not run, and what to do next."""

from collections.abc import Sequence

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import pack_action
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.card_update import update_buttons
from innkeep.bot.commands.finders import kind_word
from innkeep.bot.commands.pages import rows
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.formats.contents import Contents
from innkeep.core.library.documents import PRESET_KINDS
from innkeep.core.store.tables import Document, Kind
from innkeep.core.text.notices import Notice
from innkeep.core.transfer.documents import Kept, named_book

MOST_LINES = 8
MOST_BUTTONS = 6


async def receipt(call: Call, contents: Contents, kept: Sequence[Kept]) -> Answer:
    lines = [line for each in kept[:MOST_LINES] for line in _arrival(each)]
    if len(kept) > MOST_LINES:
        lines.append(say("file-more", count=len(kept) - MOST_LINES))
    first = kept[0].document
    if first.space != call.standing.space and first.kind is not Kind.PERSONA:
        lines.append(say("file-in-own-library"))
    if any(each.added for each in kept):
        lines += _section("file-repairs", contents.repairs) + _section("file-unused", contents.unused)
    playing = await call.current_chat() is not None
    offered = (_next_step(each.document, playing=playing) for each in kept[:MOST_BUTTONS])
    buttons = [button for button in offered if button] if call.manages or first.kind is Kind.PERSONA else []
    if call.manages and len(kept) == 1 and (earlier := await _earlier_self(call, kept[0])):
        lines.append(say("update-offer", name=earlier.name, newer=first.name))
        buttons = [*update_buttons(earlier, first), *buttons]
    return Answer("\n".join(lines), rows(list(dict.fromkeys(buttons)), 2))


async def _earlier_self(call: Call, kept: Kept) -> Document | None:
    """The card that had this one's name already."""
    card = kept.document
    earlier = await call.inn.library.named([card.space], Kind.CARD, kept.found.name) if card.kind is Kind.CARD else None
    return earlier if earlier and earlier.id < card.id else None


def _arrival(kept: Kept) -> list[str]:
    name, kind, counts = kept.document.name, kept.document.kind, kept.found.counts
    if not kept.added:
        return [say("card-already-here", name=name)]
    if kind is Kind.CARD:
        lines = [say("card-imported", name=name, **counts)]
    elif kind is Kind.LOREBOOK:
        lines = [say("file-imported-book", name=name, **counts)]
    elif "prompts" in counts:
        lines = [say("file-imported-preset", name=name, **counts)]
    elif kind is Kind.REGEX:
        lines = [
            say("file-imported-script-off" if kept.found.body.get("disabled") else "file-imported-script", name=name)
        ]
    else:
        lines = [say("file-imported", name=name, kind=kind_word(kind))]
    if counts.get("scripts"):
        lines.append(say("file-with-scripts", count=counts["scripts"]))
    if kept.book:
        lines.append(say("file-book-joined", name=kept.book.name))
    elif (book := named_book(kept.found)) and not counts.get("entries"):
        lines.append(say("file-book-wanted", name=book))
    return lines


def _section(title: str, remarks: Sequence[Notice]) -> list[str]:
    return [say(title), *(f"• {say(each.key, **each.details)}" for each in remarks)] if remarks else []


def _next_step(document: Document, *, playing: bool) -> Button | None:
    name, id = excerpt(document.name, 30), f"#{document.id}"
    if document.kind is Kind.CARD:
        return play_button(document)
    if document.kind is Kind.PERSONA:
        return Button(words("file-wear-button", name=name), pack_action("persona use", persona=id))
    if document.kind is Kind.REGEX:
        return Button(words("file-scripts-button"), "regex list")
    if playing and document.kind is Kind.LOREBOOK:
        return Button(words("file-use-button", name=name), pack_action("lore bind", book=id))
    if playing and document.kind is Kind.WORKFLOW:
        return Button(words("file-use-button", name=name), pack_action("agents use", workflow=id))
    if playing and document.kind is Kind.SCHEMA:
        return Button(words("file-use-button", name=name), pack_action("schema bind", schema=id))
    if playing and document.kind in PRESET_KINDS:
        return Button(words("file-use-button", name=name), pack_action("preset use", preset=id))
    return None
