"""Long polling that confirms an update only once it has been stored. aiogram's own confirms on receipt."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable

from aiogram import Bot, exceptions
from aiogram.types import Update

from innkeep.errors import UserError

KINDS = [
    "message",
    "edited_message",
    "callback_query",
    "message_reaction",
    "stopped_message_generation",
    "my_chat_member",
]
POLL_SECONDS = 25
LONGEST_PAUSE = 30

log = logging.getLogger(__name__)


async def poll(bot: Bot, take: Callable[[list[Update]], Awaitable[None]], failing: asyncio.Event) -> None:
    """Hand `take` each chat's updates in order, chats side by side. If it raises, the batch comes again.

    `failing` is set from a failed poll until the next that works.
    """
    offset, pause = None, 1
    while True:
        try:
            updates = await bot.get_updates(offset, 100, POLL_SECONDS, KINDS, request_timeout=POLL_SECONDS + 15)
            by_chat = defaultdict(list)
            for update in updates:
                by_chat[_chat_id(update)].append(update)
            for outcome in await asyncio.gather(*map(take, by_chat.values()), return_exceptions=True):
                if outcome:
                    raise outcome
            offset, pause = updates[-1].update_id + 1 if updates else offset, 1
            failing.clear()
            continue
        except exceptions.TelegramUnauthorizedError:
            raise UserError("platform-telegram-token") from None
        except exceptions.TelegramConflictError:
            log.error("Another program is using this Telegram token. Stop it, or give Innkeep a bot of its own.")
        except exceptions.TelegramAPIError as error:
            log.warning("Telegram did not answer (%s); trying again in %d s", type(error).__name__, pause)
        except Exception:
            log.exception("Telegram's updates could not be stored; trying again in %d s", pause)
        failing.set()
        await asyncio.sleep(pause)
        pause = min(pause * 2, LONGEST_PAUSE)


def _chat_id(update: Update) -> int:
    event = update.callback_query.message if update.callback_query else getattr(update, _kind(update), None)
    return int(event.chat.id) if event else 0


def _kind(update: Update) -> str:
    return next((kind for kind in KINDS if getattr(update, kind)), "message")
