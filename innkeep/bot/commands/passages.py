"""Long texts that steer a chat: showing one, and taking a new one from a line, a form or a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from innkeep.adapters.answers import Answer, Button, Field, File, Form
from innkeep.adapters.commands import Attachment, pack_action
from innkeep.adapters.markup import escape
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.dials import handle
from innkeep.bot.commands.editing import NOTHING
from innkeep.bot.commands.files import download_text, file_name
from innkeep.bot.commands.registry import HIDDEN
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.errors import UserError

SHOWN = 1200  # Characters. A longer text comes as a file too.
MOST_CHARACTERS = 200_000

Seen = Annotated[str, HIDDEN]  # Comes back with a form, and stands for the text that it showed.


@dataclass(frozen=True)
class Passage:
    """What someone has written in place of an earlier text."""

    text: str
    seen: str

    def overwrites(self, current: str) -> bool:
        """Whether someone else has changed the text since the form showed it."""
        return bool(self.seen) and self.seen != handle(current) and self.text != current

    def handed_back(self) -> Answer:
        files = [File("yours.txt", self.text.encode())] if self.text else []
        return Answer(say("dial-changed-meanwhile"), files=files)


async def passage(text: str, file: Attachment | None, seen: str) -> Passage | None:
    """None if they have yet to write it. A form that comes back empty is an empty text."""
    if file and not (text := await download_text(file)):
        raise UserError("dial-empty-file")
    if len(text) > MOST_CHARACTERS:
        raise UserError("dial-too-long", limit=MOST_CHARACTERS)
    return Passage("" if text == NOTHING else text, seen) if text or seen else None


def passage_form(title: str, current: str, command: str, **values: str) -> Form:
    field = Field("text", words("dial-text-label"), current, required=False)
    return Form(title, pack_action(command, **values, seen=handle(current)), [field])


def undo(command: str, earlier: str, current: str) -> list[Button]:
    """A button that brings `earlier` back, since these texts have no history and one slip replaces them."""
    if earlier in ("", current):
        return []
    return [button(words("dial-undo-button"), command, text=earlier, seen=handle(current))]


def quoting(lines: Sequence[str], text: str, name: str, buttons: Sequence[Sequence[Button]] = ()) -> Answer:
    """`lines`, and under them the text exactly as it is."""
    cut = len(text) > SHOWN
    quoted = ["", escape(text[:SHOWN]) + "…" * cut] if text else []
    return Answer("\n".join([*lines, *quoted]), buttons, [File(file_name(name, ".txt"), text.encode())] * cut)
