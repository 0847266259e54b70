"""The platforms by name. An SDK is imported only here and only on use: aiogram alone takes seconds."""

from innkeep.adapters.adapter import Adapter, Host
from innkeep.bot.config import Account, Platform


def new_adapter(platform: Platform, account: Account, host: Host) -> Adapter:
    if platform == "discord":
        from innkeep.adapters.discord.adapter import DiscordAdapter

        return DiscordAdapter(host, *_login(account))
    from innkeep.adapters.telegram.adapter import TelegramAdapter

    return TelegramAdapter(host, *_login(account))


async def invite_link(platform: Platform, account: Account) -> str:
    """Check an account, and return the link that brings its bot in."""
    if platform == "discord":
        from innkeep.adapters.discord.api import invite_link
    else:
        from innkeep.adapters.telegram.api import invite_link
    return await invite_link(*_login(account))


def _login(account: Account) -> tuple[str, str | None]:
    return account.token.get_secret_value().strip(), account.api_url
