"""/card update: taking an author's newer version into a card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from innkeep.adapters.answers import Answer, Button, Field, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.assistant import open_task
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.files import file_or_link
from innkeep.bot.commands.finders import CARDS, NamedCard
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.proposals import offer
from innkeep.bot.commands.registry import HIDDEN, command
from innkeep.bot.commands.scopes import check_keeper
from innkeep.bot.locales import words
from innkeep.core.assistant.bench import binding_space, books_of
from innkeep.core.assistant.judging import Decision, judge
from innkeep.core.assistant.service import Assistant
from innkeep.core.assistant.updating import Way, plan_update
from innkeep.core.assistant.versions import Choice
from innkeep.core.store.tables import Document, Kind
from innkeep.core.store.tables.assistant import Proposal
from innkeep.core.transfer.documents import store
from innkeep.core.transfer.worker import read_off_the_loop
from innkeep.errors import UserError


def update_buttons(card: Document, newer: Document) -> list[Button]:
    ways = [
        button(words(f"update-button.{way}"), "card update", card=card, newer=newer, lorebook=way)
        for way in ("merge", "replace", "keep")
    ]
    return [*ways, button(words("update-button.analyse"), "card update", card=card, newer=newer, ask=1)]


@command("card update", Level.GAME_MASTER)
async def update_card(
    call: Call,
    file: Attachment | None = None,
    card: NamedCard | None = None,
    lorebook: Way | None = None,
    instructions: str = "",
    newer: Annotated[Document, CARDS, HIDDEN] | None = None,
    ask: Flag = 0,
) -> Answer | Form:
    """The newer version waits beside the card as an ordinary one, so the buttons outlive a restart."""
    card, newer = (card, newer) if card and newer else await _take_file(call, file, card)
    if ask:
        field = Field("instructions", words("update-instructions"), required=False)
        return Form(
            words("update-title", name=card.name),
            action("card update", card=card, newer=newer, lorebook="analyse"),
            [field],
        )
    way: Way = "analyse" if instructions and lorebook in (None, "merge") else lorebook or "merge"
    proposed = await _propose(call, card, newer, way, instructions)
    _, *other_ways = update_buttons(card, newer)
    return proposed if lorebook or instructions else replace(proposed, buttons=[*proposed.buttons, other_ways])


async def _take_file(call: Call, file: Attachment | None, card: Document | None) -> tuple[Document, Document]:
    if not file:
        raise UserError("file-needed")
    given = await file_or_link(file, "")
    found = [each for each in (await read_off_the_loop(given.data, given.name)).documents if each.kind is Kind.CARD][:1]
    if not found:
        raise UserError("update-not-a-card", name=given.name)
    if not (card := card or await CARDS.find(call, found[0].name)):
        raise UserError("update-which", name=found[0].name)
    newer = (await store(call.inn.library, binding_space(card, call.standing.space), found))[0].document
    if newer.id == card.id:
        raise UserError("update-same-file", name=card.name)
    return card, newer


async def _propose(call: Call, card: Document, newer: Document, way: Way, instructions: str) -> Answer:
    async def decide(choices: Sequence[Choice]) -> list[Decision]:
        chat = await call.current_chat()
        return await judge(await open_task(call, chat.id if chat else None), choices, instructions)

    check_keeper(call, card)
    book, _ = await books_of(call.inn.library, card, call.standing.space)
    change = await plan_update(call.inn.library, card, newer, book, way, decide)
    if not (change.edits or change.book_edits or change.notes or (change.newer and change.newer.blobs)):
        return answer("update-nothing", name=card.name, newer=newer.name)
    proposal = Proposal(
        space=call.standing.space,
        person=call.standing.author.person,
        document_id=card.id,
        book_id=book.id if book else None,
        newer_id=newer.id,
        change=change.model_dump(mode="json"),
    )
    await call.inn.plugins[Assistant].proposals.propose(proposal)
    return await offer(call, [], [proposal])
