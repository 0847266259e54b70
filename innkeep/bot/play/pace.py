"""Turn-taking: whether the messages that wait in a chat are answered now, later or not at all."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cachetools import LRUCache, TTLCache

from innkeep.adapters.room import Room
from innkeep.bot.access import Access
from innkeep.bot.play.notices import Notices
from innkeep.bot.play.timers import Timers
from innkeep.bot.wording import say
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.dismissing import dismiss
from innkeep.core.chats.group import GroupSettings, TurnTaking
from innkeep.core.chats.players import persona_of
from innkeep.core.chats.rounds import keep_notice, kept_notice
from innkeep.core.chats.settings import group_of
from innkeep.core.chats.speakers import awaited, recent_speakers, spoken_in
from innkeep.core.scenes import Scenes
from innkeep.core.scenes.addressing import addressed
from innkeep.core.store.database import Database
from innkeep.core.store.tables import Chat, Message, Status

PATIENCE_SECONDS = 30  # The most that typing and further messages add to a quiet spell.
RECENT_MESSAGES = 30  # A player who wrote none of this many no longer makes the chat wait.
MOST_ROOMS = 10_000
FRESH_SECONDS = 60  # The roles that came with a message are trusted for this long.


class Typist(NamedTuple):
    since: float
    until: float


def quiet_until(written: Sequence[float], typing: Sequence[float], seconds: float) -> float:
    """When a quiet spell ends, given when each waiting message came and until when each typist counts as typing."""
    quiet = max([max(written) + seconds, *typing])
    return min(quiet, min(written) + seconds + PATIENCE_SECONDS)


class Pace:
    def __init__(
        self,
        db: Database,
        chats: Chats,
        scenes: Scenes,
        access: Access,
        timers: Timers,
        ring: Callable[[Room, int], None],
    ) -> None:
        self._chats, self._scenes, self._timers, self._ring = chats, scenes, timers, ring
        self._access, self._db = access, db
        self._typing: TTLCache[str, dict[str, Typist]] = TTLCache(MOST_ROOMS, PATIENCE_SECONDS)
        self._recent: LRUCache[int, deque[tuple[int, str | None]]] = LRUCache(MOST_ROOMS)

    def typing(self, room: Room, person: str, seconds: float) -> None:
        now = time.time()
        self._typing[room.key] = self._typing.get(room.key, {}) | {person: Typist(now, now + seconds)}

    def forget(self, chat_id: int) -> None:
        """Another process has had the chat, so who spoke lately must be read again."""
        self._recent.pop(chat_id, None)

    async def due(self, room: Room, chat: Chat, waiting: Sequence[Message], notices: Notices) -> bool:
        """If their time is yet to come, the chat is woken then. If it never will, they join the story as they are."""
        self._timers.cancel(chat.id)
        spoken = spoken_in(waiting)
        group, typing = group_of(chat), self._still_typing(room, spoken)
        mode, until, late = await self._mode(room, chat, group, spoken), 0.0, list[str]()
        if mode is TurnTaking.ROUNDS and (left_up := await kept_notice(self._db, spoken, room.key)):
            notices.inherit(left_up)
        if not spoken or (mode is TurnTaking.ADDRESSED and not await self._addressed(chat, spoken)):
            notices.stop_awaiting()
            await self._join_unanswered(chat, waiting)
            return False
        if mode is TurnTaking.QUIET:
            until = quiet_until([message.created_at for message in spoken], typing, group.quiet_seconds)
        elif mode is TurnTaking.ROUNDS and (late := await self._awaited(chat, spoken)):
            until = spoken[0].created_at + group.round_seconds
        if await self._turn_away(chat, spoken, answering=(ripe := until <= time.time())):
            self._ring(room, chat.id)  # To weigh what is left.
            return False
        if ripe:
            return True
        self._timers.set(chat.id, until, lambda: self._ring(room, chat.id), brief=mode is TurnTaking.QUIET)
        if late and (post_id := await notices.awaiting(say("together-round-awaits", names=", ".join(late)))):
            await keep_notice(self._db, spoken[0], room.key, post_id)
        return False

    async def _turn_away(self, chat: Chat, spoken: Sequence[Message], *, answering: bool) -> bool:
        """Drop the messages of any who have been blocked or have lost their role since. Whether there were such."""
        written, stale = {each.person: each.created_at for each in spoken if each.person}, time.time() - FRESH_SECONDS

        async def is_out(space: str, person: str) -> bool:
            doubtful = (answering and written[person] < stale) or await self._access.is_shut_out(space, person)
            # The platform has the last word: another process may have let them in on newer roles than are known here.
            return doubtful and await self._access.is_shut_out(space, person, anew=True)

        return await dismiss(self._db, [(chat.id, chat.space, person) for person in written], is_out)

    async def _mode(self, room: Room, chat: Chat, group: GroupSettings, spoken: Sequence[Message]) -> TurnTaking:
        if group.turn_taking is not TurnTaking.AUTO:
            return group.turn_taking
        return TurnTaking.QUIET if room.space and await self._several_speak(chat, spoken) else TurnTaking.EVERY

    async def _several_speak(self, chat: Chat, spoken: Sequence[Message]) -> bool:
        """The story is asked once, so that one player's turns cost no further query."""
        if (recent := self._recent.get(chat.id)) is None:
            async with self._chats.reading(chat.id) as tree:
                recent = self._recent[chat.id] = deque(await recent_speakers(tree, RECENT_MESSAGES), RECENT_MESSAGES)
        newest = recent[-1][0] if recent else 0
        recent.extend((each.id, each.person) for each in spoken if each.id > newest)
        return len({person for _, person in recent if person}) > 1

    def _still_typing(self, room: Room, spoken: Sequence[Message]) -> list[float]:
        """No platform says that someone has stopped, but their message does."""
        typing = self._typing.get(room.key, {})
        for message in spoken:
            if message.person in typing and typing[message.person].since <= message.created_at:
                del typing[message.person]
        return [typist.until for typist in typing.values()]

    async def _awaited(self, chat: Chat, spoken: Sequence[Message]) -> list[str]:
        async with self._chats.reading(chat.id) as tree:
            late = {each.person: (await persona_of(tree.session, each)).name for each in await awaited(tree, spoken)}
        return [name for person, name in late.items() if not await self._access.is_shut_out(chat.space, person)]

    async def _addressed(self, chat: Chat, spoken: Sequence[Message]) -> bool:
        cast = (await self._scenes.setup(chat.id)).cast
        return any(message.calls_bot or addressed(cast, message) for message in spoken)

    async def _join_unanswered(self, chat: Chat, waiting: Sequence[Message]) -> None:
        async with self._chats.writing(chat.id) as tree:
            inbox = {message.id for message in await tree.unsettled() if message.status is Status.INBOX}
            if not inbox <= {message.id for message in waiting}:
                return  # Another has come, which may want an answer. It wakes the chat again.
            arrived = await tree.take_inbox()
        await self._scenes.admit(await self._scenes.setup(chat.id), arrived)
