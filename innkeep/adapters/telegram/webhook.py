"""Taking updates by webhook, so that any number of processes can stand behind one address."""

import asyncio
import hashlib
import hmac
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiogram import Bot
from aiogram.exceptions import TelegramBadRequest, TelegramRetryAfter
from aiogram.types import Update
from aiohttp import web
from pydantic import ValidationError

from innkeep.adapters.telegram.api import delivering
from innkeep.adapters.telegram.polling import KINDS
from innkeep.errors import UserError

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
CLOSING_SECONDS = 0.5  # An update that is cut off is not confirmed, and comes again.

Take = Callable[[Update], Awaitable[None]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Webhook:
    url: str
    host: str
    port: int


async def listen(bot: Bot, webhook: Webhook, take: Take) -> None:
    """Serve until cancelled. The webhook then stays set: others may be serving it, and Telegram keeps the updates."""
    # Derived from the token, so every process has the same one and nobody has to choose it.
    secret = hmac.new(bot.token.encode(), b"webhook", hashlib.sha256).hexdigest()

    async def receive(request: web.BaseRequest) -> web.Response:
        if not hmac.compare_digest(request.headers.get(SECRET_HEADER, "").encode("ascii", "replace"), secret.encode()):
            return web.Response(status=403)
        return web.Response(status=await _status(bot, await request.read(), take))

    runner = web.ServerRunner(web.Server(receive, access_log=None), shutdown_timeout=CLOSING_SECONDS)
    await runner.setup()
    try:
        await _open(runner, webhook)
        await _register(bot, webhook.url, secret)
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


async def _status(bot: Bot, body: bytes, take: Take) -> int:
    """Anything but 2xx makes Telegram send the update again."""
    try:
        update = Update.model_validate_json(body, context={"bot": bot})
    except ValidationError:
        log.warning("An update from Telegram could not be read, and was passed over")
        return 200
    try:
        await take(update)
    except Exception:
        log.exception("An update from Telegram could not be stored; it will come again")
        return 503
    return 200


async def _open(runner: web.ServerRunner, webhook: Webhook) -> None:
    try:
        await web.TCPSite(runner, webhook.host, webhook.port).start()
    except OSError as error:
        raise UserError(
            "scaling-cannot-listen", address=f"{webhook.host}:{webhook.port}", reason=error.strerror or ""
        ) from None


async def _register(bot: Bot, url: str, secret: str) -> None:
    while True:
        with delivering():
            try:
                await bot.set_webhook(url, secret_token=secret, allowed_updates=KINDS)
                return
            except TelegramRetryAfter as flood:  # Processes that start together all set it.
                await asyncio.sleep(flood.retry_after)
            except TelegramBadRequest as refusal:
                raise UserError("scaling-bad-webhook", reason=refusal.message) from None
