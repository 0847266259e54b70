"""Editing one field of a card, a persona or a lore entry: by form, by buttons, by typing or by file."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from innkeep.adapters.answers import Answer, Button, Field, Form
from innkeep.adapters.commands import Attachment
from innkeep.adapters.markup import escape
from innkeep.bot.commands.actions import action, button
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.files import download, download_text
from innkeep.bot.commands.pages import grid
from innkeep.bot.commands.registry import HIDDEN
from innkeep.bot.commands.scopes import editable
from innkeep.bot.locales import words
from innkeep.bot.wording import explain, say
from innkeep.core.formats.pictures import read_picture
from innkeep.core.library.fields import OneOf, Sheet
from innkeep.core.library.keeping import set_picture
from innkeep.core.library.patches import Path
from innkeep.core.library.revisions import ConflictError, edit
from innkeep.core.store.tables import Document, Json

NOTHING = "-"  # An empty message cannot be sent.

Seen = Annotated[int | None, HIDDEN]  # The revision that a form or a button was made from.


@dataclass(frozen=True)
class Desk:
    """What is being edited, and the command that comes back to it."""

    document: Document
    sheet: Sheet
    node: Json
    command: str
    values: Mapping[str, Document | int]
    title: str
    at: Path = ()

    def overview(self, *more: Button, rare: bool = False) -> Answer:
        """The everyday fields, with any rare one that is in use; or else the `rare` ones."""
        sheet, node = self.sheet, self.node
        offered = [name for name in sheet.fields if (name in sheet.rare) == rare]
        in_use = [name for name in sheet.rare if not sheet.is_plain(node, name)]
        texts = {name: sheet.read(node, name) for name in (*offered, *in_use)}
        lines = [say("form-field-line", label=_label(name), text=text) for name, text in texts.items() if text]
        buttons = [button(_label(name), self.command, **self.values, field=name) for name in offered]
        return Answer("\n".join([say("form-which-field", name=self.title), *lines]), grid([*buttons, *more]))

    async def change(
        self, call: Call, name: str, text: str, file: Attachment | None, seen: int | None
    ) -> Answer | Form:
        if file:
            text = await download_text(file)
        elif not text and seen is None:
            return self._ask(name)
        return await self._save(
            call, name, "" if text == NOTHING else text, self.document.revision if seen is None else seen
        )

    def _ask(self, name: str) -> Answer | Form:
        values: dict[str, Document | int | str] = {**self.values, "field": name, "seen": self.document.revision}
        current = self.sheet.read(self.node, name)
        if isinstance(kind := self.sheet.fields[name], OneOf):
            buttons = [button(word, self.command, **values, text=word) for word in kind.choices]
            return Answer(say("form-field-choice", label=_label(name), text=current, field=name), grid(buttons))
        question = Field("text", words("form-field-prompt", label=_label(name), field=name), current, required=False)
        return Form(self.title, action(self.command, **values), [question])

    async def _save(self, call: Call, name: str, text: str, seen: int) -> Answer:
        def write(node: Json) -> None:
            self.sheet.write(node, name, text)

        try:
            changed = await edit(call.inn.library, self.document, call.standing.author, write, at=self.at, seen=seen)
        except ConflictError as error:
            return Answer("\n".join([explain(error), say("form-your-text"), escape(text)]))
        news = say("form-saved" if changed else "form-unchanged", label=_label(name), name=self.title)
        return Answer(news, [[button(words("form-edit-more-button"), self.command, **self.values)]])


async def change_picture(call: Call, document: Document, file: Attachment) -> Answer:
    document = await editable(call, document)
    picture = await asyncio.to_thread(read_picture, await download(file))
    await set_picture(call.inn.library, document, call.standing.author, picture.image, picture.avatar)
    return Answer(say("library-new-picture", name=document.name))


def _label(name: str) -> str:
    return words(f"form-field.{name}")
