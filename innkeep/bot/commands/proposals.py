"""Showing proposals, and approving or rejecting them."""

import asyncio
from collections.abc import Sequence

from innkeep.adapters.answers import Answer, Button, File
from innkeep.adapters.markup import escape, parse, plain
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.card import play_button
from innkeep.bot.commands.history import GROUPS
from innkeep.bot.commands.pages import Flag, rows
from innkeep.bot.commands.proposal_diffs import Shown, show_proposal, title_of_proposal
from innkeep.bot.commands.registry import command
from innkeep.bot.commands.scopes import check_keeper, editable, home
from innkeep.bot.commands.storing import check_storage
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.assistant.bench import binding_space
from innkeep.core.assistant.edits import Change
from innkeep.core.assistant.proposals import Approval
from innkeep.core.assistant.service import Assistant
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.store.tables import Document, Kind
from innkeep.core.store.tables.assistant import Proposal
from innkeep.errors import UserError

SHOWN_LENGTH = 3000  # Characters of diffs in one answer. Longer ones are attached whole.
MOST_LISTED = 20
MOST_WITH_BUTTONS = 8


@command("assistant review")
async def review(call: Call) -> Answer:
    if not (waiting := await waiting_for(call)):
        return await with_way_out(call, Answer(say("proposal-none")))
    more = [say("proposal-more", count=len(waiting) - MOST_LISTED)] * (len(waiting) > MOST_LISTED)
    return await offer(call, [], waiting[:MOST_LISTED], more)


@command("approve", listed=False)
async def approve(call: Call, id: Flag = 0, first: Flag = 0, last: Flag = 0) -> Answer:
    """One proposal, or all from `first` to `last`, which are those that were shown together."""
    approvals = [await _approval(call, each) for each in await _chosen(call, id, first, last)]
    lines, follow_ups = [], {}
    for approval in approvals:
        title = await title_of_proposal(call, approval.proposal)
        if document := await call.inn.plugins[Assistant].proposals.approve(approval):
            lines.append(say("proposal-approved", what=title))
            follow_ups[document.id] = _follow_up(call, document)
        else:
            lines.append(say("proposal-stale", what=title))
    return await _with_the_rest(call, lines, first, last, [each for each in follow_ups.values() if each])


@command("reject", listed=False)
async def reject(call: Call, id: Flag = 0, first: Flag = 0, last: Flag = 0) -> Answer:
    lines = []
    for proposal in await _chosen(call, id, first, last):
        lines.append(say("proposal-rejected", what=await title_of_proposal(call, proposal)))
        await call.inn.plugins[Assistant].proposals.reject(proposal)
    return await _with_the_rest(call, lines, first, last)


async def waiting_for(call: Call, first: int = 0, last: int | None = None) -> Sequence[Proposal]:
    """Only the one who asked sees a proposal, and only in the space where they asked."""
    return await call.inn.plugins[Assistant].proposals.waiting(
        call.standing.space, call.standing.author.person, first, last
    )


async def offer(
    call: Call, opening: Sequence[str], proposals: Sequence[Proposal], closing: Sequence[str] = ()
) -> Answer:
    """The proposals as diffs, with their buttons."""
    blocks, files = await asyncio.to_thread(_laid_out, [await show_proposal(call, each) for each in proposals])
    text = "\n\n".join(filter(None, [*opening, *blocks, *closing]))
    return await with_way_out(call, Answer(text, _buttons(proposals), files))


def _laid_out(shown: Sequence[Shown]) -> tuple[list[str], list[File]]:
    whole = [
        _heading(number, each.title, len(shown)) + "".join(f"\n{line}" for line in each.lines)
        for number, each in enumerate(shown, 1)
    ]
    if sum(map(len, whole)) <= SHOWN_LENGTH:
        return whole, []
    blocks = [_cut(each, SHOWN_LENGTH // len(whole)) for each in whole[:MOST_LISTED]] + [say("proposal-attached")]
    return blocks, [File("changes.txt", "\n\n".join(plain(parse(each)) for each in whole).encode())]


async def is_heard(call: Call) -> bool:
    """Whether the assistant is listening to them in this room."""
    conversations = call.inn.plugins[Assistant].conversations
    return await conversations.listening(call.room.key, call.standing.author.person) is not None


async def leave_assistant(call: Call) -> None:
    """Someone who is told that they are back in a story expects what they type to go there."""
    conversations = call.inn.plugins[Assistant].conversations
    if talk := await conversations.listening(call.room.key, call.standing.author.person):
        await conversations.end(talk)


async def with_way_out(call: Call, answer: Answer) -> Answer:
    """Where what they type goes to the assistant and a story could be played, every answer shows how to leave."""
    if call.room.space or not await is_heard(call):
        return answer
    *others, last = answer.buttons or [[]]
    leave = button(words("assistant-close-button"), "assistant close")
    return Answer(answer.text, [*others, [*last, leave]], answer.files)


def _heading(number: int, title: str, count: int) -> str:
    return say("proposal-heading" if count > 1 else "proposal-only", number=number, what=title)


def _cut(block: str, length: int) -> str:
    kept: list[str] = []
    for line in block.splitlines():
        if kept and len(line) > length:
            return "\n".join([*kept, escape(plain(parse(line))[: max(length, 0)]) + "…"])
        kept.append(line)
        length -= len(line)
    return block


def _buttons(proposals: Sequence[Proposal]) -> list[Sequence[Button]]:
    if not proposals:
        return []
    span = {"first": proposals[0].id, "last": proposals[-1].id}
    together = [
        button(words(f"proposal-{verb}-all", count=len(proposals)), verb, **span) for verb in ("approve", "reject")
    ]
    singly = [
        button(words(f"proposal-{verb}-one", number=number), verb, id=each.id, **span)
        for number, each in enumerate(proposals[:MOST_WITH_BUTTONS], 1)
        for verb in ("approve", "reject")
    ]
    return [together] if len(proposals) == 1 else [*rows(singly, 4), together]


async def _with_the_rest(
    call: Call, lines: list[str], first: int, last: int, follow_ups: Sequence[Button] = ()
) -> Answer:
    rest = await waiting_for(call, first, last)
    lines = lines[:MOST_LISTED] + [say("history-more", count=len(lines) - MOST_LISTED)] * (len(lines) > MOST_LISTED)
    if rest:
        titles = [
            _heading(n, await title_of_proposal(call, each), len(rest))
            for n, each in enumerate(rest[:MOST_WITH_BUTTONS], 1)
        ]
        lines += ["", say("proposal-still-waiting", count=len(rest)), *titles]
    return await with_way_out(call, Answer("\n".join(lines), _buttons(rest) or [follow_ups[:2]]))


async def _chosen(call: Call, id: int, first: int, last: int) -> Sequence[Proposal]:
    if chosen := await waiting_for(call, id or first, id or last):
        return chosen
    raise UserError("proposal-gone")


async def _approval(call: Call, proposal: Proposal) -> Approval:
    """Their rights are those of this moment, whatever they were when they asked."""
    change, space = Change.model_validate(proposal.change), home(call)
    document, book = [await _seen(call, id) for id in (proposal.document_id, proposal.book_id)]
    if change.made:
        await check_storage(call, "card new", {})
    if document and change.made:  # The card is only bound to it.
        check_keeper(call, document)
        space = binding_space(document, space)
    elif document:
        document = await _own(call, document)
        book, space = await _own(call, book) if book and change.book_edits else book, document.space
    return Approval(proposal, call.standing.author, space, document, book)


async def _seen(call: Call, document_id: int | None) -> Document | None:
    document = await call.inn.library.get(call.spaces(Kind.CARD), tuple(Kind), document_id or 0)
    if document_id and not document:
        raise UserError("assistant-not-theirs")
    return document


async def _own(call: Call, document: Document) -> Document:
    own = await editable(call, document)
    if document.space in READ_ONLY:
        await call.inn.plugins[Assistant].proposals.follow_copy(call.standing.space, document, own)
    return own


def _follow_up(call: Call, document: Document) -> Button | None:
    if not document.revision:
        return play_button(document) if document.kind is Kind.CARD and call.manages and not call.room.space else None
    group, option = GROUPS[document.kind]
    return button(words("proposal-history-button", name=document.name), f"{group} history", **{option: document})
