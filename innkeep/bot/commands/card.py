"""/card"""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from innkeep.adapters.answers import Answer, Button, Form
from innkeep.adapters.commands import Attachment
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.adult import suits_room
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.documents import avatar_files, delete_document
from innkeep.bot.commands.editing import Desk, Seen, change_picture
from innkeep.bot.commands.finders import NamedCard, document_label
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import Among, command
from innkeep.bot.commands.scopes import editable, home, keeps
from innkeep.bot.locales import words
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.casts import count_chats_with
from innkeep.core.formats.card_json import v2_card
from innkeep.core.formats.cards import Card
from innkeep.core.library.assets import card_personas, card_presets
from innkeep.core.library.bindings import bound
from innkeep.core.library.documents import NewDocument
from innkeep.core.library.fields import CARD
from innkeep.core.library.tags import cards_matching
from innkeep.core.store.tables import Document, Kind
from innkeep.core.text.tokens import count_tokens


def play_button(card: Document) -> Button:
    return Button(words("card-play-button", name=excerpt(card.name, 40)), action("chat start", card=card))


@command("card list")
async def list_cards(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces = call.inn.library, await call.listed_spaces(Kind.CARD)
    pages = Pages("card list", await library.count(spaces, Kind.CARD), page, turned)
    cards = await library.search(spaces, Kind.CARD, limit=PAGE_SIZE, offset=pages.offset)
    return _listed(call, pages, say("card-list", count=pages.total), cards)


@command("card search")
async def search_cards(call: Call, text: str, page: Flag = 1, turned: Flag = 0) -> Answer:
    library, spaces = call.inn.library, await call.listed_spaces(Kind.CARD)
    ids = await cards_matching(library, spaces, text)
    pages = Pages("card search", len(ids), page, turned, {"text": text})
    cards = [card for id in pages.of(ids) if (card := await library.get(spaces, Kind.CARD, id))]
    return _listed(call, pages, say("card-found", count=len(ids), text=text), cards)


@command("card show")
async def show_card(call: Call, card: NamedCard) -> Answer:
    view = (await call.inn.scenes.character(card)).card
    counts = {"greetings": len(view.greetings), "entries": len(view.character_book.entries)}
    lines = [say("card-title", name=document_label(call, card), **counts)]
    lines.append(say("card-tokens", **await asyncio.to_thread(_tokens, view)))
    buttons = [button(words("card-edit-button"), "card edit", card=card)] if keeps(call, card) else []
    if not await suits_room(call, card):
        return Answer("\n".join([*lines, say("card-adult-hidden")]), [buttons])
    lines += [say(key, text=text) for key, text in (await _details(call, card, view)).items() if text]
    if call.manages:
        buttons = [play_button(card), *buttons, button(words("card-chats-button"), "chat list", card=card)]
    return Answer("\n".join(lines), [buttons], await avatar_files(call, card))


@command("card new")
async def new_card(call: Call, name: str, description: str = "", greeting: str = "") -> Answer:
    body = v2_card({"name": " ".join(name.split()), "description": description, "first_mes": greeting})
    card = await call.inn.library.create(home(call), NewDocument(Kind.CARD, name, body))
    buttons = [play_button(card)] * call.manages + [button(words("card-edit-button"), "card edit", card=card)]
    return answer("card-made", *buttons, name=card.name)


@command("card edit")
async def edit_card(
    call: Call,
    card: NamedCard,
    field: Annotated[str, Among(CARD.fields)] = "",
    text: str = "",
    file: Attachment | None = None,
    seen: Seen = None,
) -> Answer | Form:
    card = await editable(call, card)
    desk = Desk(card, CARD, await call.inn.library.outline(card), "card edit", {"card": card}, card.name)
    return await desk.change(call, field, text, file, seen) if field else desk.overview()


@command("card avatar")
async def set_avatar(call: Call, file: Attachment, card: NamedCard) -> Answer:
    return await change_picture(call, card, file)


@command("card delete")
async def delete_card(call: Call, card: NamedCard) -> Answer:
    async with call.inn.db.read() as session:
        chats = await count_chats_with(session, card.space, card)
    return await delete_document(call, card, say("card-has-chats", count=chats) if chats else "")


def _listed(call: Call, pages: Pages, heading: str, cards: Sequence[Document]) -> Answer:
    lines = [say("card-line", name=document_label(call, card)) for card in cards]
    return pages.answer([heading, *lines], [button(card.name, "card show", card=card) for card in cards])


def _tokens(card: Card) -> dict[str, int]:
    always = (card.description, card.personality, card.scenario, card.system_prompt, card.post_history_instructions)
    parts: dict[str, Sequence[str]] = {
        "always": (*always, card.extensions.depth_prompt.prompt),
        "greeting": card.greetings[:1],
        "examples": [card.mes_example],
        "lore": [entry.content for entry in card.character_book.entries],
    }
    return {name: sum(count_tokens(text) for text in texts if text) for name, texts in parts.items()}


async def _details(call: Call, card: Document, view: Card) -> dict[str, str]:
    outline = await call.inn.library.outline(card)
    async with call.inn.db.read() as session:
        held = await bound(session, call.standing.space, holder_ids=[card.id])
    return {
        "card-creator": view.creator,
        "card-tags": ", ".join(view.tags),
        "card-notes": view.creator_notes,
        "card-description": view.description.replace("{{char}}", view.name),
        "card-scenario": view.scenario.replace("{{char}}", view.name),
        "card-bound": ", ".join(document.name for scope, document in held if scope.holder_id),
        "card-personas": ", ".join(card_personas(outline)),
        "card-presets": ", ".join(card_presets(outline)),
    }
