"""The terminal as a room. Finished posts are printed; the one being written is kept for the prompt to draw."""

import asyncio
import hashlib
import itertools
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text as Styled

from innkeep.adapters.answers import Answer, Button, File, Tone
from innkeep.adapters.markup import parse
from innkeep.adapters.media import Media, Picture, as_file
from innkeep.adapters.room import TYPING_SECONDS, Capabilities, DeliveryError, Post, PostGoneError, Room, Voice
from innkeep.adapters.terminal.render import drawing, harmless, post_text, styled
from innkeep.adapters.typed import TypedResponder

KEY = "terminal:0"
REMEMBERED = 200  # Blocks, for redrawing the screen.
MOST_COLUMNS = 100
GAP = "   "
MEDIA_FOLDER = Path("innkeep-media")


class TerminalRoom(Room):
    key, space = KEY, None

    def __init__(self, *, interactive: bool) -> None:
        self.can = Capabilities(text_limit=sys.maxsize, preview_seconds=0.05 if interactive else None)
        self.interactive = interactive
        self.live: Styled | None = None
        self.typing_until = 0.0
        self.buttons: list[Button] = []  # Those on offer, by number.
        self.prefill = ""
        self._chatter: set[str] = set()  # The blocks that are commands and their answers.
        self.changed: Callable[[], None] = lambda: None
        self.blocks: dict[str, Styled] = {}  # What is on screen, by post id. A preview's is empty.

    async def post(self, post: Post) -> str:
        post_id = uuid.uuid4().hex
        self._show(post_id, post)
        return post_id

    async def share(self, media: Media, voice: Voice) -> str:
        """A terminal plays nothing and draws coarsely, so the file is saved for another program to open."""
        post_id, text = uuid.uuid4().hex, await self.drawn(media.jpeg) if isinstance(media, Picture) else Styled()
        text.append(f"→ {harmless(str(await asyncio.to_thread(_keep, media)))}", "cyan")
        self._append(post_id, text)
        return post_id

    async def drawn(self, picture: bytes) -> Styled:
        """Its lines, each with its end; none where there are too few colours."""
        if not self.interactive or self._console().color_system not in ("256", "truecolor"):
            return Styled()
        return (await asyncio.to_thread(drawing, picture)).append("\n")

    async def edit(self, post_id: str, post: Post) -> None:
        if post_id not in self.blocks:  # From an earlier run.
            raise PostGoneError
        self._show(post_id, post)

    async def delete(self, post_id: str, *, voiced: bool = True) -> None:
        if self.blocks.pop(post_id, None):
            self._redraw()

    async def delete_theirs(self, post_id: str) -> bool:
        await self.delete(post_id)
        return True

    async def remove_arrows(self, post_id: str) -> None:
        """The keys always act on the latest reply."""

    async def show_typing(self) -> None:
        self.typing_until = time.monotonic() + TYPING_SECONDS
        asyncio.get_running_loop().call_later(TYPING_SECONDS, self.changed)
        self.changed()

    def echo(self, post_id: str, name: str, text: str) -> None:
        """Show what the player typed as part of the story."""
        self._append(post_id, Styled.assemble((name, "bold green"), "\n", styled(parse(text))))

    def notice(self, text: Styled, buttons: Sequence[Button] = (), block_id: str = "") -> None:
        if not block_id:
            self._chatter.add(block_id := uuid.uuid4().hex)
        self._append(block_id, self._offering(text, buttons))

    def lines(self, text: Styled) -> list[str]:
        """The text as wrapped lines with their colour codes."""
        console = self._console()
        with console.capture() as capture:
            console.print(text)
        return capture.get().splitlines()

    def _offering(self, text: Styled, buttons: Sequence[Button]) -> Styled:
        self.buttons = list(buttons) or self.buttons
        choices = [Styled.assemble((f"/{n}", "cyan"), " ", harmless(b.label)) for n, b in enumerate(buttons, 1)]
        text, width = text.copy(), self._console().width
        used = width
        for choice in choices:  # A line break must not part a number from its label.
            fits = used + len(GAP) + choice.cell_len <= width
            text.append(GAP if fits else "\n").append(choice)
            used = choice.cell_len + (used + len(GAP) if fits else 0)
        return text

    def _show(self, post_id: str, post: Post) -> None:
        self.typing_until, text = 0.0, post_text(post)
        if post.voice and not post.preview:
            text = self._offering(text, post.buttons)
        printed = bool(self.blocks.get(post_id))
        if post.preview:
            self.live, self.blocks[post_id] = text, Styled()
            if printed:
                self._redraw()
        elif not post.voice:
            self.notice(text, post.buttons, post_id)
        elif self.interactive and post_id in self.blocks and (printed or next(reversed(self.blocks)) != post_id):
            self.live, self.blocks[post_id] = self.live if printed else None, text
            self._redraw()
        else:
            self.live = None
            self.blocks.pop(post_id, None)
            self._append(post_id, text)
        self.changed()

    def _append(self, block_id: str, text: Styled) -> None:
        self.blocks[block_id] = text
        if len(self.blocks) > REMEMBERED:
            del self.blocks[next(iter(self.blocks))]
        print(*self.lines(text), "", sep="\n", flush=True)

    def _redraw(self) -> None:
        """Printed text cannot be changed, so paint the last screenful again: the story alone, ending at its latest."""
        if not self.interactive:
            return
        self.blocks = {key: text for key, text in self.blocks.items() if key not in self._chatter}
        self._chatter.clear()
        lines: list[str] = []
        for text in filter(None, reversed(self.blocks.values())):
            if len(lines) >= self._console().height:
                break
            lines = [*self.lines(text), "", *lines]
        print("\x1b[H\x1b[J" + "\n".join(lines), flush=True)

    def _console(self) -> Console:
        console = Console(force_terminal=self.interactive, highlight=False, soft_wrap=not self.interactive)
        console.width = min(console.width, MOST_COLUMNS)
        return console


class TerminalResponder(TypedResponder):
    room: TerminalRoom

    async def answer(self, answer: Answer) -> None:
        if answer.tone is Tone.NOD:
            return
        text = styled(parse(answer.text))
        for file in answer.files:
            if file.decorative:
                text = await self.room.drawn(file.data) + text
            else:
                text.append(f"\n→ {harmless(str(await asyncio.to_thread(_save, file)))}", "cyan")
        self.room.notice(text, [button for row in answer.buttons for button in row])

    async def show_progress(self, *, form_may_follow: bool) -> None:
        """The input line, where typing would show, is not drawn while a command runs."""
        if self.room.interactive:
            self.room.notice(Styled(self._typed.host.words(self.room, self.person, "terminal-working"), "dim"))

    async def question(self, text: str, current: str) -> None:
        await super().question(text, "" if self.room.interactive else current)
        self.room.prefill = harmless(current)
        self.room.changed()


def _save(file: File) -> Path:
    """Write into the working folder, under a name that no file has yet."""
    name = Path(Path(file.name).name)
    candidates = itertools.chain([name], (name.with_stem(f"{name.stem} ({n})") for n in itertools.count(2)))
    return _write(next(path for path in candidates if not path.exists()).resolve(), file.data)


def _keep(media: Media) -> Path:
    """Named by what it holds, so that a greeting's picture is saved once however often it is shown."""
    name, data = as_file(media)
    path = (MEDIA_FOLDER / f"{hashlib.blake2b(data, digest_size=6).hexdigest()}-{name}").resolve()
    return path if path.exists() else _write(path, data)


def _write(path: Path, data: bytes) -> Path:
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        path.write_bytes(data)
    except OSError as error:
        raise DeliveryError("file-not-saved", path=str(path), reason=error.strerror or "") from None
    return path
