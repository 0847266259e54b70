"""Reading a typed message: a command, the answer to a form's question, or plain speech."""

import re
from abc import abstractmethod
from collections.abc import Coroutine
from dataclasses import dataclass, field, replace
from typing import Any

from cachetools import TTLCache

from innkeep.adapters.adapter import Host
from innkeep.adapters.answers import Answer, Field, Form, Responder
from innkeep.adapters.commands import Value, unpack_action
from innkeep.adapters.events import Command, Person, Said
from innkeep.adapters.markup import escape
from innkeep.adapters.room import DeliveryError, Room

COMMAND = re.compile(r"[/／]([^\W\d_]\w*)(?:@(\w+))?[:,]?(?:\s+|$)")  # In any script: "/помощь" is no story.
FORM_WORDS = CANCEL, SKIP = "cancel", "skip"
FORM_SECONDS = 10 * 60
EMOTE = "me"  # "/me waves" is story.


@dataclass
class Interview:
    command: str
    values: dict[str, Value]
    fields: list[Field] = field(default_factory=list)


class TypedInput:
    """One per adapter. It remembers the forms that people are part-way through."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self._names = {shape.name for shape in host.menu.commands}
        self._interviews: TTLCache[tuple[str, str], Interview] = TTLCache(10_000, FORM_SECONDS)

    def split(self, text: str) -> tuple[str, str, str] | None:
        """A typed command's name, the bot that it addresses, and the rest. "/card_list" reads as "/card list"."""
        if not (match := COMMAND.match(text)) or match[1].lower() == EMOTE:
            return None
        name, rest = match[1].lower().replace("_", " "), text[match.end() :]
        if not name.isascii() and "/" in rest:  # No command is named so, and "/тяжело вздохнул/" is an action.
            return None
        words = rest.split(maxsplit=1)
        if words and (longer := f"{name} {words[0].lower()}") in self._names:
            name, rest = longer, "".join(words[1:])
        return name, match[2] or "", rest.strip()

    def read(
        self, responder: "TypedResponder", post_id: str, text: str, target: str | None = None
    ) -> Said | Command | Coroutine[Any, Any, None]:
        """The event that a message amounts to or, if it only moved a form along, the answer to await."""
        room, person = responder.room, responder.person
        name, _, line = self.split(text) or ("", "", "")
        interview = self._interviews.pop((room.key, person.id), None) if text else None  # A picture answers nothing.
        command = Command(room, person, name, responder, line=line, target=target, id=f"{room.key}:{post_id}")
        if interview and name == CANCEL:
            return responder.answer(Answer(self.host.words(room, person, "form-cancelled")))
        if interview and name in ("", SKIP):
            asked = interview.fields.pop(0)
            interview.values[asked.name] = asked.value if name else text
            if interview.fields:
                return self._ask_next(responder, interview)
            return replace(command, name=interview.command, values=interview.values, line="")
        return command if name else Said(room, person, post_id, text, responder, target)

    def is_asking(self, room: Room, person: Person) -> bool:
        return (room.key, person.id) in self._interviews

    async def open_form(self, responder: "TypedResponder", form: Form) -> None:
        await self._ask_next(responder, Interview(*unpack_action(form.action), list(form.fields)), form.title)

    async def _ask_next(self, responder: "TypedResponder", interview: Interview, title: str = "") -> None:
        self._interviews[responder.room.key, responder.person.id] = interview
        asked = interview.fields[0]
        key = "form-question" if asked.required else "form-optional"
        question = self.host.words(responder.room, responder.person, key, label=escape(asked.label))
        await responder.question(f"**{escape(title)}**\n{question}" if title else question, asked.value)


class TypedResponder(Responder):
    """Answers where there are no modals: a form becomes one question after another."""

    def __init__(self, typed: TypedInput, room: Room, person: Person, source: str | None = None) -> None:
        """`source` is the post that is being answered, if the room can see one."""
        self._typed, self.room, self.person, self._source = typed, room, person, source

    async def conceal(self) -> bool:
        try:
            return not (self.room.space and self._source) or await self.room.delete_theirs(self._source)
        except DeliveryError:
            return False

    async def show_progress(self, *, form_may_follow: bool) -> None:
        await self.room.keep_typing()

    async def ask(self, form: Form) -> None:
        await self._typed.open_form(self, form)

    async def question(self, text: str, current: str) -> None:
        """The current value comes as a code block, which keeps its asterisks and is copied with one tap."""
        await self.answer(Answer(f"{text}\n```\n{current}\n```" if current else text))

    @abstractmethod
    async def answer(self, answer: Answer) -> None: ...
