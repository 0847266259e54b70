"""The client, its pace, and what its failures mean. aiogram's own errors can quote the token, so none gets out."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus
from typing import TypeVar

import aiohttp
from aiogram import Bot, exceptions
from aiogram.client.default import DefaultBotProperties
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import PRODUCTION, TelegramAPIServer
from aiogram.methods import GetFile, Response, TelegramMethod
from aiogram.types import User
from aiogram.utils.token import TokenValidationError

from innkeep.adapters.pacing import Budget, Priority, paced
from innkeep.adapters.room import DeliveryError, PostGoneError
from innkeep.errors import UserError

FLOOD_TRIES = 4
FETCH_MEGABYTES, SEND_MEGABYTES = 20, 50
GONE = ("to edit not found", "to delete not found", "can't be edited", "MESSAGE_ID_INVALID")

T = TypeVar("T")


class UnchangedError(DeliveryError):
    """The post shows that already."""


class UndeletableError(DeliveryError):
    """A bot can delete a message for 48 hours only."""


class _Session(AiohttpSession):
    def check_response(self, bot: Bot, method: TelegramMethod[T], status_code: int, content: str) -> Response[T]:
        """The web server in front of the API may refuse an upload itself, and then not in JSON."""
        if status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise exceptions.TelegramEntityTooLarge(method, "too big")
        return super().check_response(bot, method, status_code, content)


class Api:
    def __init__(self, bot: Bot, me: User, sharers: Callable[[], int]) -> None:
        self.bot, self.me = bot, me
        self.overall = Budget(29, 1, sharers)

    async def call(self, method: TelegramMethod[T], *budgets: Budget) -> T:
        """Make a call that counts against the flood limits. If Telegram asks for a pause, the whole chat takes it."""
        budgets = (*budgets, self.overall)
        with delivering():
            for _ in range(FLOOD_TRIES - 1):
                try:
                    async with paced(Priority.URGENT, *budgets):
                        return await self.bot(method)
                except exceptions.TelegramRetryAfter as flood:
                    budgets[0].pause(flood.retry_after)
            async with paced(Priority.URGENT, *budgets):
                return await self.bot(method)


@asynccontextmanager
async def connect(token: str, api_url: str | None, sharers: Callable[[], int] = lambda: 1) -> AsyncIterator[Api]:
    async with _Session(api=TelegramAPIServer.from_base(api_url) if api_url else PRODUCTION) as session:
        try:
            bot = Bot(token, session, DefaultBotProperties(link_preview_is_disabled=True))
            me = await bot.get_me()
        except (TokenValidationError, exceptions.TelegramUnauthorizedError, exceptions.TelegramNotFound):
            raise UserError("platform-telegram-token") from None
        except exceptions.AiogramError:
            raise UserError("platform-unreachable", platform="Telegram") from None
        yield Api(bot, me, sharers)


async def invite_link(token: str, api_url: str | None) -> str:
    """Check the token, and return the link that opens a chat with the bot."""
    async with connect(token, api_url) as api:
        return f"https://t.me/{api.me.username}"


@contextmanager
def delivering() -> Iterator[None]:
    try:
        yield
    except exceptions.TelegramAPIError as error:
        if "is not modified" in error.message:
            raise UnchangedError("platform-failed", reason="unchanged") from None
        if "can't be deleted" in error.message:
            raise UndeletableError("platform-failed", reason="too old") from None
        if any(sign in error.message for sign in GONE):
            raise PostGoneError from None
        if "too big" in error.message:
            if isinstance(error.method, GetFile):
                raise DeliveryError("platform-cannot-fetch", platform="Telegram", limit=FETCH_MEGABYTES) from None
            raise DeliveryError("platform-cannot-send", platform="Telegram", limit=SEND_MEGABYTES) from None
        raise DeliveryError("platform-failed", reason=type(error).__name__) from None
    except (exceptions.AiogramError, aiohttp.ClientError, OSError) as error:
        raise DeliveryError("platform-failed", reason=type(error).__name__) from None
