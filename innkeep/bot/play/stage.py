"""One chat in one room, in the hands of one task: playing a turn, and putting the story on screen."""

import asyncio
import functools
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from innkeep.adapters.answers import Button
from innkeep.adapters.commands import pack_action
from innkeep.adapters.room import DeliveryError, Room, Voice
from innkeep.background import Background
from innkeep.bot.access import Access
from innkeep.bot.control.quotas import Quotas
from innkeep.bot.languages import Languages
from innkeep.bot.locales import words
from innkeep.bot.play.after import AfterStep, run_after
from innkeep.bot.play.display import Display, Showing, compose
from innkeep.bot.play.extras import Extras
from innkeep.bot.play.herald import Herald, voice_of
from innkeep.bot.play.live import previewing
from innkeep.bot.play.notices import Notices, Told, quietly
from innkeep.bot.play.screen import Screen, View
from innkeep.bot.play.waiting import show_place
from innkeep.bot.wording import explain, say
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.drafts import Autosave, close_draft
from innkeep.core.chats.posts import Posts
from innkeep.core.chats.speakers import spoken_in
from innkeep.core.library.documents import Library
from innkeep.core.llm.models import Model
from innkeep.core.prompt.scene import Action
from innkeep.core.scenes import Scenes
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.writing import Turn
from innkeep.core.store.patience import patiently
from innkeep.core.store.tables import Chat, Document, Message, Role, Status
from innkeep.core.text.notices import Notice
from innkeep.core.turn import Turns
from innkeep.errors import StorageError

IsDue = Callable[[Room, Chat, Sequence[Message], Notices], Awaitable[bool]]  # Whether what waits is answered now.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Crew:
    chats: Chats
    posts: Posts
    library: Library
    scenes: Scenes
    autosave: Autosave
    turns: Turns
    herald: Herald
    after: Sequence[AfterStep]
    displays: Sequence[Display]
    extras: Extras
    models: Mapping[str, Model]
    quotas: Quotas
    access: Access
    languages: Languages
    tidying: Background = field(default_factory=Background)  # What the database takes as done already.


@dataclass
class Floor:
    """What a chat's tasks share. Only the one that holds `lock` changes the head, or the posts."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    woken: bool = False  # A task is waiting to catch up, so no second one is needed.
    stop: asyncio.Event | None = None  # There while a reply is being written.
    turns: int = 0
    interrupters: int = 0  # Commands that are waiting for the lock, and will not wait for a reply.
    put_off: bool = False  # The inbox was left unanswered for their sake.
    failed_deliveries: int = 0
    told: Told = field(default_factory=Told)

    def open_turn(self) -> asyncio.Event:
        if self.stop is None:
            self.stop, self.turns = asyncio.Event(), self.turns + 1
        return self.stop


class Stage:
    def __init__(
        self,
        crew: Crew,
        floor: Floor,
        room: Room,
        chat_id: int,
        aside: Callable[[Coroutine[Any, Any, None]], None],
        follow: Callable[[Coroutine[Any, Any, None]], object],
        due: IsDue,
    ) -> None:
        self._crew, self._floor, self._aside, self._due = crew, floor, aside, due
        self._follow = follow  # Like `aside`, but the bot lets such work finish before it stops.
        self.room, self.chat_id, self.notices = room, chat_id, Notices(room, floor.told, aside)
        self.asker: str | None = None  # Whose rights and quotas a turn uses, if not those of the one whom it answers.

    async def recover(self) -> tuple[Chat, list[Message]]:
        """Close what a crash left streaming, and return what is still to be shown or answered here."""
        async with self._crew.chats.reading(self.chat_id) as tree:
            unsettled = await tree.unsettled()
        if cut := [message for message in unsettled if message.status is Status.STREAMING]:
            for message in (each for each in cut if not each.text):
                await self._give_up(tree.chat, message)
            async with self._crew.chats.writing(self.chat_id) as tree:
                for message in (each for each in await tree.unsettled() if each.status is Status.STREAMING):
                    await close_draft(tree, message, Status.CUT)
                unsettled = await tree.unsettled()
        return tree.chat, unsettled if tree.chat.room == self.room.key else []

    async def _give_up(self, chat: Chat, unwritten: Message) -> None:
        """Before its row goes: after that, nothing would remember its placeholder, or that the room is owed a word."""
        if unwritten.slot == unwritten.id:
            await quietly((await self.screen(unwritten.slot)).clear())
        if not chat.due:  # One who is still due is about to begin again.
            await self.notices.post(say("turn-interrupted"), self._retry(Action.SWIPE, chat.head_id), insist=True)

    async def catch_up(self) -> None:
        """Show what was never delivered, then answer what waits in the inbox."""
        (chat, unsettled), undelivered = await self.recover(), None
        if any(message.unposted for message in unsettled):
            try:
                await self._crew.herald.announce(self.room, self.chat_id)
            except DeliveryError as error:
                undelivered = error
            chat, unsettled = await self.recover()
        for message in (each for each in unsettled if each.role is Role.CHARACTER):
            try:
                await self.show(message.slot)
            except DeliveryError as error:
                if not self._floor.failed_deliveries:
                    raise
                undelivered = error  # It has failed before and may for ever, so the story does not wait for it.
        if chat.due and chat.room == self.room.key and not self._floor.interrupters:
            await self.play(Action.REPLY)
            chat, unsettled = await self.recover()
        if waiting := [message for message in unsettled if message.status is Status.INBOX]:
            if self._floor.interrupters:
                self._floor.put_off = True
            elif await self._due(self.room, chat, waiting, self.notices):
                speakers = [message.person for message in reversed(spoken_in(waiting))]
                self.asker = await self._crew.quotas.payer_among(chat.space, speakers)
                await self.play(Action.REPLY, answering=True)
        else:
            self.notices.stop_awaiting()
        if undelivered:
            raise undelivered

    async def play(self, action: Action, hint: str = "", *, answering: bool = False) -> None:
        """Write a reply, and then those of the other characters who are due. Stop or trouble ends them all."""
        stop = self._floor.open_turn()
        try:
            while turn := await self._crew.turns.begin(self.chat_id, action, hint, self.asker, answering=answering):
                trouble = await self._perform(turn, stop)
                if not turn.more:
                    break
                if trouble or stop.is_set() or not turn.wrote:
                    await self._crew.turns.call_off(self.chat_id)
                    break
                action, hint = Action.REPLY, ""
        finally:
            self._floor.stop = None

    async def _perform(self, turn: Turn, stop: asyncio.Event) -> Exception | None:
        screen, trouble = await self._write(turn, stop)
        action, setup = turn.take.cue.action, turn.take.setup
        if turn.wrote or action is not Action.REPLY:
            await self.show(turn.reply.slot, screen, setup, turn.notices)
        else:
            await quietly(screen.clear())  # What was previewed was only progress, or turned out to be reasoning.
        if turn.wrote and self._crew.after:
            self._follow(self._follow_up(turn))
        if trouble:
            log.warning("A reply failed in %s: %s", self.room.key, getattr(trouble, "key", "fault"))
            again = Action.SWIPE if turn.wrote and action is not Action.CONTINUE else action
            head_id = turn.reply.id if turn.wrote else turn.head_id
            retry = self._retry(again, head_id)
            if again is Action.REPLY and len(setup.cast) > 1:  # The same character tries again.
                speak = pack_action("cast speak", card=f"#{turn.reply.card_id}", head=head_id or 0)
                retry = Button(retry.label, speak)
            await self.notices.post(explain(trouble), retry, insist=True)
        return trouble

    async def show(
        self, slot: int, screen: Screen | None = None, setup: Setup | None = None, notices: Sequence[Notice] = ()
    ) -> None:
        """Put a slot's current swipe on screen. Only the latest has arrows, and is posted again if it is gone."""
        with self._crew.languages.to_room(self.room):  # Also for a command, whose answer may be in another.
            await self._show(slot, screen, setup, notices)

    async def _show(self, slot: int, screen: Screen | None, setup: Setup | None, notices: Sequence[Notice]) -> None:
        async with self._crew.chats.reading(self.chat_id) as tree:
            if not (message := await tree.shown_in(slot)):
                return
            swipes = [swipe.id for swipe in await tree.swipes(message)]
            if actor := setup and setup.actor(message.card_id):
                card: Document | None = actor.document
            else:
                card = await tree.session.get(Document, message.card_id) if message.card_id else None
            head = await tree.head()
        if message.role is not Role.CHARACTER:
            await self._crew.herald.refresh(self.room, message)
            return
        crew, depth = self._crew, head.depth - message.depth if head else 0
        setup = setup or await crew.scenes.setup(self.chat_id)
        showing = await compose(crew.scenes, crew.displays, setup, message, depth)
        latest = message.id == tree.chat.head_id
        note = words("story-cut") if latest and message.status is Status.CUT else ""
        note = words("story-hidden-note") if message.hidden else note
        arrows = (swipes.index(message.id) + 1, len(swipes)) if latest else None
        screen = screen or await self.screen(slot)
        voice, new = self._voice(message, card), latest or message.unsettled
        note = " · ".join(filter(None, (note, showing.note)))
        await screen.show(View(showing.text, voice, note, arrows, tuple(showing.buttons)), repost=new)
        retired = await crew.posts.settle(message, screen.posts, latest=latest)
        self._floor.failed_deliveries = 0
        for post_id in (*screen.disarmed(), *retired):
            self._disarm(post_id)
        if showing.extras or len(swipes) > 1 or message.version:
            crew.extras.background.spawn(self._accompany(showing, voice, add=new))
        await self.notices.warn([*notices, *showing.notices])

    async def screen(self, slot: int) -> Screen:
        return Screen(self.room, self._crew.posts, slot, await self._crew.posts.showing(self.room.key, slot))

    async def retire_arrows(self, but_slot: int = 0) -> None:
        for post_id in await self._crew.posts.retire(self.room.key, but_slot):
            self._disarm(post_id)

    async def _write(self, turn: Turn, stop: asyncio.Event) -> tuple[Screen, Exception | None]:
        crew, trouble = self._crew, None
        self.notices.take_down()
        fresh = turn.take.cue.action is Action.REPLY
        screen = Screen(self.room, crew.posts, turn.reply.slot, []) if fresh else await self.screen(turn.reply.slot)
        save = functools.partial(crew.autosave.save, turn.draft)
        voice = self._voice(turn.reply, turn.take.cue.speaker.document)
        async with previewing(
            screen, turn.preview, turn.take.progress, voice, save, crew.chats.crowd.is_there
        ) as on_text:
            try:
                async with Background() as meanwhile:
                    meanwhile.spawn(show_place(crew.models, self.chat_id, turn.take.progress))
                    await _unless(stop, crew.turns.write(turn, on_text))
            except asyncio.CancelledError:  # Shutting down. The next start marks the reply as cut.
                await save()
                raise
            except Exception as error:
                trouble = error
            if turn.wrote:  # At once, however slow the platform is.
                await self._end(turn)
            if not turn.more:
                self._floor.stop = None
        if not turn.wrote:  # Only now, because a preview on its way still needs its message.
            await self._end(turn)
        return screen, trouble

    async def _accompany(self, showing: Showing, voice: Voice, *, add: bool) -> None:
        """Nothing is added to an older message, since it would land out of order."""
        extras = self._crew.extras
        await quietly(extras.sweep(self.room, showing.message, showing.extras))
        await self.notices.warn(await extras.add_all(self.room, showing.message, voice, showing.extras if add else ()))

    async def _end(self, turn: Turn) -> None:
        """A reply that cannot be stored waits until it can."""

        async def tell(error: StorageError) -> None:
            await self.notices.post(explain(error))

        await patiently(self._crew.library.db, lambda: self._crew.turns.end(turn), tell)
        self.notices.take_down()

    async def _follow_up(self, turn: Turn) -> None:
        await self.notices.warn(await run_after(self._crew.after, self._crew.access.check_step, turn, self.room))

    def _disarm(self, post_id: str) -> None:
        self._crew.tidying.spawn(quietly(self.room.remove_arrows(post_id)))

    def _voice(self, message: Message, card: Document | None) -> Voice:
        return voice_of(self._crew.library, message.name, card)

    def _retry(self, action: Action, head_id: int | None) -> Button:
        return Button(words("story-retry-button"), pack_action("retry", action=action, head=head_id or 0))


async def _unless(stop: asyncio.Event, work: Coroutine[Any, Any, None]) -> None:
    """Do the work, or as much of it as is done before `stop` is set."""
    tasks = [asyncio.create_task(work), asyncio.create_task(stop.wait())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    if not tasks[0].cancelled():
        tasks[0].result()
