"""The assistant's tools for a card's own fields."""

import copy
import json
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict, Field

from innkeep.core.assistant.bench import Bench, binding_space
from innkeep.core.assistant.edits import Made
from innkeep.core.assistant.work import Work
from innkeep.core.formats.card_json import v2_card
from innkeep.core.formats.cards import card_fields
from innkeep.core.library.documents import MAX_NAME, READ_ONLY
from innkeep.core.library.fields import CARD, NEXT_GREETING, put
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.store.tables import Document, Kind

MOST_LISTED = 50
NO_CHANGE = "That would change nothing."
PROPOSED = "Proposed. The user will see it as a diff and decide."

if TYPE_CHECKING:
    FieldName = str
else:
    FieldName = Literal[*CARD.fields]


class Arguments(BaseModel):
    """A misspelled argument is refused, since ignoring it would do something other than what was meant."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class ReadCard(Arguments):
    fields: list[FieldName] = Field([], description="All of them, unless some are named")


class UpdateField(Arguments):
    field: FieldName
    text: str = Field(description=f"In other-greetings, a line {NEXT_GREETING} parts one from the next")
    replaces: str = Field("", description="The exact passage that text replaces. Without it, text is the whole field")


class CreateCard(Arguments):
    name: str = Field(min_length=1, max_length=MAX_NAME, pattern=r"\S")
    description: str = Field(min_length=1)
    personality: str = ""
    scenario: str = ""
    greeting: str = ""
    examples: str = ""


class SetPrimary(Arguments):
    name: str = Field(description="Empty for the card's own book")


class CardTools:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def tools(self) -> list[Tool]:
        tools = [
            Tool("read_card", "Read the card's fields.", ReadCard, self._read),
            Tool("update_field", "Rewrite a field of the card, or one passage of it.", UpdateField, self._update),
        ]
        if self._bench.conversation.document_id is None:
            return [Tool("create_card", "Make the new card, or start it afresh.", CreateCard, self._create), *tools]
        return [
            *tools,
            Tool("list_lorebooks", "Name the card's lorebooks, and others in the library.", Arguments, self._books),
            Tool("set_primary_lorebook", "Make a lorebook play in place of the card's own.", SetPrimary, self._primary),
        ]

    async def _read(self, asked: ReadCard) -> str:
        card = self._bench.subject.draft.outline
        texts = {name: CARD.read(card, name) for name in asked.fields or CARD.fields}
        return json.dumps({"name": card_fields(card).get("name")} | texts, ensure_ascii=False)

    async def _update(self, asked: UpdateField) -> str:
        work = self._bench.subject
        before = work.draft.outline
        _write(work, {asked.field: rewritten(CARD.read(before, asked.field), asked.replaces, asked.text)})
        if work.draft.outline == before:
            raise ToolError(NO_CHANGE)
        return PROPOSED

    async def _create(self, asked: CreateCard) -> str:
        name = " ".join(asked.name.split())
        work = self._bench.begin(Made(kind=Kind.CARD, name=name, body=v2_card({"name": name})))
        _write(work, asked.model_dump(exclude={"name"}))
        return PROPOSED

    async def _books(self, _: Arguments) -> str:
        in_use = [{"name": each.name, "entries": len(each.draft.entries)} for each in await self._bench.books()]
        found = await self._bench.library.search(self._book_spaces(), Kind.LOREBOOK, limit=MOST_LISTED)
        return json.dumps(
            {"in use, primary first": in_use, "library": [each.name for each in found]}, ensure_ascii=False
        )

    async def _primary(self, asked: SetPrimary) -> str:
        work, book = self._bench.subject, None
        if asked.name and not (book := await self._bench.library.named(self._book_spaces(), Kind.LOREBOOK, asked.name)):
            raise ToolError(f"There is no lorebook called “{asked.name}”.")
        card = copy.deepcopy(work.draft.outline)
        put(card_fields(card), ("extensions", "world"), book.name if book else "")
        work.change_outline(card, primary=True, book_id=book.id if book else None)
        return PROPOSED

    def _book_spaces(self) -> list[str]:
        card = self._bench.subject.origin
        assert isinstance(card, Document)
        own = binding_space(card, self._bench.conversation.space)
        return [space for space in (own, *READ_ONLY) if space in self._bench.spaces]


def rewritten(current: str, passage: str, text: str) -> str:
    if not passage:
        return text.strip()
    if (count := current.count(passage)) != 1:
        raise ToolError(f"The passage to replace must occur once, and occurs {count} times.")
    return current.replace(passage, text).strip()


def _write(work: Work, texts: dict[str, str]) -> None:
    card = copy.deepcopy(work.draft.outline)
    for name, text in texts.items():
        CARD.write(card, name, text.strip())
    work.change_outline(card)
