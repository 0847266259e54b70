"""The platforms by name. An SDK is imported only here and only on use: aiogram alone takes seconds."""

from collections.abc import AsyncIterator, Collection

from innkeep.adapters.adapter import Adapter, Host
from innkeep.adapters.checkup import Finding
from innkeep.bot.accounts import Account, DiscordAccount, TelegramAccount
from innkeep.bot.config import Platform


def new_adapter(platform: Platform, account: Account, host: Host) -> Adapter:
    if isinstance(account, DiscordAccount):
        from innkeep.adapters.discord.adapter import DiscordAdapter
        from innkeep.adapters.discord.api import Shards

        count = account.shard_count
        return DiscordAdapter(
            host, *_login(account), Shards(count, account.shards or [*range(count)]) if count else None
        )
    from innkeep.adapters.telegram.adapter import TelegramAdapter
    from innkeep.adapters.telegram.webhook import Webhook

    assert isinstance(account, TelegramAccount), platform
    url = account.webhook_url
    return TelegramAdapter(
        host, *_login(account), Webhook(url, account.listen_host, account.listen_port) if url else None
    )


async def invite_link(platform: Platform, account: Account) -> str:
    """Check an account, and return the link that brings its bot in."""
    if platform == "discord":
        from innkeep.adapters.discord.api import invite_link
    else:
        from innkeep.adapters.telegram.api import invite_link
    return await invite_link(*_login(account))


def examine(account: Account, named: Collection[str], required: Collection[str]) -> AsyncIterator[Finding]:
    """Check an account, and the servers or groups that the config names and requires. May raise UserError."""
    if isinstance(account, DiscordAccount):
        from innkeep.adapters.discord import checkup as discord

        return discord.examine(*_login(account), account.shard_count, named, required)
    from innkeep.adapters.telegram import checkup as telegram

    return telegram.examine(*_login(account), named, required)


def _login(account: Account) -> tuple[str, str | None]:
    return account.token.get_secret_value().strip(), account.api_url
