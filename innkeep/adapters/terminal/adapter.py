"""Lines from the keyboard or a pipe, turned into the contract's events."""

import asyncio
import os
import re
import sys
import threading
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from prompt_toolkit.patch_stdout import patch_stdout
from rich.text import Text as Styled

from innkeep.adapters.adapter import Adapter, Host
from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import Attachment, OptionKind, unpack_action
from innkeep.adapters.events import Command, Person, Said
from innkeep.adapters.media import DOCUMENT_SUFFIXES, PICTURE_SUFFIXES, SOUND_SUFFIXES, Enclosures
from innkeep.adapters.terminal.keyboard import Keyboard
from innkeep.adapters.terminal.render import harmless
from innkeep.adapters.terminal.room import TerminalResponder, TerminalRoom
from innkeep.adapters.typed import TypedInput
from innkeep.background import Background
from innkeep.errors import UserError

PERSON_ID = "terminal:0"
LINK = re.compile("https?://")
BUTTON = re.compile(r"/\d+")
MOST_WORDS_IN_A_PATH = 30
QUIT = ("/quit", "/exit")


class TerminalAdapter(Adapter):
    platform = "terminal"

    def __init__(self, host: Host, name: str, opening: str, *, interactive: bool, locale: str = "") -> None:
        """`opening` is the command to run before the first line is read."""
        self._host, self._opening, self._person = host, opening, Person(PERSON_ID, name, locale=locale)
        self._room = TerminalRoom(interactive=interactive)
        self._typed, self._background = TypedInput(host), Background()
        self._responder = TerminalResponder(self._typed, self._room, self._person)

    def room(self, key: str) -> TerminalRoom:
        return self._room

    async def roles_of(self, person: str, space: str) -> None:
        """The terminal has no groups to be in."""

    async def run(self) -> None:
        """Returns when the player leaves or the pipe ends."""
        async with self._background:
            await (self._converse() if self._room.interactive else self._answer_pipe())

    async def _open(self) -> None:
        await self._press(self._opening)
        await self._host.connected(self, self._person.name)

    async def _converse(self) -> None:
        keyboard = Keyboard(self._typed, self._room, self._person, self._on_key)
        with patch_stdout(raw=True):
            await self._open()
            while (line := await keyboard.read()) is not None and line.strip().lower() not in QUIT:
                await self.enter(line)

    async def _answer_pipe(self) -> None:
        await self._open()
        await self._host.settled()
        async for line in _piped_lines():
            if line.strip().lower() in QUIT:
                break
            await self.enter(line)
            await self._host.settled()

    async def enter(self, line: str) -> None:
        """Take one line, as if it had been typed."""
        if not (line := line.strip()):
            return
        numbered = {f"/{number}": button for number, button in enumerate(self._room.buttons, 1)}
        if line in numbered:
            await self._press(numbered[line].action)
            return
        if BUTTON.fullmatch(line):
            await self._responder.answer(Answer(self._host.words(self._room, self._person, "terminal-no-button")))
            return
        post_id = uuid.uuid4().hex
        event = self._typed.read(self._responder, post_id, line)
        if isinstance(event, Said):
            event = _with_enclosure(event)
        if isinstance(event, Said) and (event.text or event.enclosed):
            self._room.echo(post_id, self._person.name, line)
        elif line.startswith("/"):
            self._room.notice(Styled(f"> {harmless(line)}", "dim"))
        if isinstance(event, Command):
            event = self._with_file(event)
        await (self._host.handle(event) if isinstance(event, Said | Command) else event)

    def _on_key(self, command: str) -> None:
        self._background.spawn(self._press(command))

    async def _press(self, action: str) -> None:
        name, values = unpack_action(action)
        await self._host.handle(Command(self._room, self._person, name, self._responder, values))

    def _with_file(self, command: Command) -> Command:
        """Where a command's first option is a file, its first words are a path, unless they are a link."""
        options = next((shape.options for shape in self._host.menu.commands if shape.name == command.name), ())
        if not (command.line and options and options[0].kind is OptionKind.FILE) or LINK.match(command.line):
            return command
        path, rest = _leading_path(command.line)
        return replace(command, line=rest, attachment=_attachment(path))


def _with_enclosure(said: Said) -> Said:
    """A line that opens with the path of a picture, recording or document, as drag and drop types it, sends it."""
    if not any(suffix in said.text.lower() for suffix in PICTURE_SUFFIXES + SOUND_SUFFIXES + DOCUMENT_SUFFIXES):
        return said
    path, rest = _leading_path(said.text)
    suffix = path.suffix.lower() if os.path.isfile(path) else ""  # noqa: PTH113
    if suffix in DOCUMENT_SUFFIXES:
        return replace(said, text=rest, documents=(_attachment(path),))
    if suffix in PICTURE_SUFFIXES:
        return replace(said, text=rest, enclosed=Enclosures((_attachment(path),)))
    return replace(said, text=rest, enclosed=Enclosures((), _attachment(path))) if suffix in SOUND_SUFFIXES else said


def _attachment(path: Path) -> Attachment:
    def read() -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise UserError("file-unreadable", path=str(path), reason=error.strerror or "") from None

    size = 0
    with suppress(OSError):  # Reading it will say what is wrong.
        size = path.stat().st_size
    return Attachment(path.name, size, lambda: asyncio.to_thread(read))


def _leading_path(line: str) -> tuple[Path, str]:
    """A path in quotes, or else the longest that exists. Drag and drop escapes its spaces."""
    if quoted := re.match(r"""(["'])(.+?)\1\s*""", line):
        splits = [(quoted[2], line[quoted.end() :])]
    else:
        words = line.replace("\\ ", " ").split(" ", MOST_WORDS_IN_A_PATH)
        splits = [(" ".join(words[:count]), " ".join(words[count:])) for count in range(len(words), 0, -1)]
    # Path's own methods would raise for an unknown ~user or an overlong name.
    splits = [(os.path.expanduser(path), rest) for path, rest in splits]  # noqa: PTH111
    path, rest = next((split for split in splits if os.path.isfile(split[0])), splits[0])  # noqa: PTH113
    return Path(path), rest


async def _piped_lines() -> AsyncIterator[str]:
    """Reads on a daemon thread, because a read of a pipe cannot be cancelled and must not hold up the exit."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def pump() -> None:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False) as source:
            for line in source:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=pump, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line
