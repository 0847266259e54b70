"""The input line: completion, keys, and the reply that streams above it."""

import functools
import re
import shutil
import time
from collections.abc import AsyncGenerator, Callable, Iterable

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from innkeep.adapters.adapter import Host
from innkeep.adapters.commands import OptionKind
from innkeep.adapters.events import Person
from innkeep.adapters.room import NEXT, PREVIOUS, STOP
from innkeep.adapters.terminal.render import harmless
from innkeep.adapters.terminal.room import TerminalRoom
from innkeep.adapters.typed import TypedInput

RESERVED_ROWS = 5


class Keyboard:
    def __init__(self, typed: TypedInput, room: TerminalRoom, person: Person, run: Callable[[str], None]) -> None:
        """`run` is called with the name of the command that a key stands for."""
        self._room, self._words = room, functools.partial(typed.host.words, room, person)
        self._asking = functools.partial(typed.is_asking, room, person)
        self._session: PromptSession[str] = PromptSession(
            self._above,
            completer=_Completer(typed, room, person),
            complete_while_typing=Condition(lambda: self._session.default_buffer.text.startswith("/")),
            key_bindings=self._keys(run),
            placeholder=lambda: [("class:hint", self._words("terminal-busy" if self._busy() else "terminal-idle"))],
            style=Style.from_dict({"hint": "ansibrightblack"}),
            erase_when_done=True,
        )
        room.changed = self._refresh

    async def read(self) -> str | None:
        """The next line, or None when the player leaves."""
        try:
            return await self._session.prompt_async(pre_run=self._refresh, handle_sigint=False)
        except (EOFError, KeyboardInterrupt):
            return None

    def _busy(self) -> bool:
        return time.monotonic() < self._room.typing_until or self._room.live is not None

    def _refresh(self) -> None:
        if self._room.prefill and self._session.app.is_running:
            self._session.default_buffer.document, self._room.prefill = Document(self._room.prefill), ""
        self._session.app.invalidate()

    def _above(self) -> ANSI:
        lines = self._room.lines(self._room.live) if self._room.live else []
        tail = lines[-max(shutil.get_terminal_size().lines - RESERVED_ROWS, 1) :]
        return ANSI("\n".join([*tail, "", "> "] if tail else ["> "]))

    def _keys(self, run: Callable[[str], None]) -> KeyBindings:
        keys, empty = KeyBindings(), Condition(lambda: not self._session.default_buffer.text)
        keys.add("left", filter=empty)(lambda _: run(PREVIOUS))
        keys.add("right", filter=empty)(lambda _: run(NEXT))
        keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))

        @keys.add("c-c")
        def interrupt(event: KeyPressEvent) -> None:
            if self._busy():
                self._room.typing_until = 0
                run(STOP)
            elif self._asking():  # Or their next line of story would be taken for the answer.
                event.app.exit(result="/cancel")
            elif event.current_buffer.text:
                event.current_buffer.reset()
            else:
                event.app.exit(exception=KeyboardInterrupt)

        return keys


class _Completer(Completer):
    def __init__(self, typed: TypedInput, room: TerminalRoom, person: Person) -> None:
        self._typed, self._room, self._person = typed, room, person
        self._host: Host = typed.host

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        for shape in self._host.menu_for(self._room, self._person).commands:
            if (whole := f"/{shape.name}").startswith(document.text) and whole != document.text:
                yield Completion(whole, -len(document.text), display_meta=shape.description)

    async def get_completions_async(self, document: Document, event: CompleteEvent) -> AsyncGenerator[Completion]:
        for completion in self.get_completions(document, event):
            yield completion
        name, _, rest = self._typed.split(document.text) or ("", "", "")
        shape = next((shape for shape in self._host.menu.commands if shape.name == name), None)
        if not shape or not shape.options or not re.match(rf"/{name}\s", document.text):
            return
        if shape.options[0].kind is OptionKind.FILE:
            for completion in PathCompleter(expanduser=True).get_completions(Document(rest), event):
                yield completion
        elif shape.options[0].suggests:
            for choice in await self._host.suggest(self._room, self._person, name, shape.options[0].name, rest):
                yield Completion(harmless(choice.spelled or choice.value), -len(rest), display=harmless(choice.label))
