"""Checking the token, privacy mode, and the bot's standing in the groups that the config names."""

from collections.abc import AsyncIterator, Collection

from aiogram.enums import ChatMemberStatus
from aiogram.exceptions import TelegramBadRequest, TelegramForbiddenError

from innkeep.adapters.checkup import Finding, Verdict
from innkeep.adapters.telegram.api import Api, connect, delivering


async def examine(
    token: str, api_url: str | None, named: Collection[str], required: Collection[str]
) -> AsyncIterator[Finding]:
    async with connect(token, api_url) as api:
        yield Finding(Verdict.FINE, "checkup-telegram-account", {"account": f"@{api.me.username}"})
        if not api.me.can_read_all_group_messages:
            yield Finding(Verdict.DOUBTFUL, "checkup-telegram-privacy")
        for group in dict.fromkeys(subject.partition(":topic:")[0] for subject in named):
            yield await _standing_in(api, group, Verdict.BROKEN if group in required else Verdict.DOUBTFUL)


async def _standing_in(api: Api, group: str, otherwise: Verdict) -> Finding:
    with delivering():
        try:
            status: str = (await api.bot.get_chat_member(int(group.rpartition(":")[2]), api.me.id)).status
        except (TelegramBadRequest, TelegramForbiddenError):
            status = ChatMemberStatus.LEFT
    if status == ChatMemberStatus.ADMINISTRATOR:
        return Finding(Verdict.FINE, "checkup-telegram-admin", {"id": group})
    gone = status in (ChatMemberStatus.LEFT, ChatMemberStatus.KICKED)
    return Finding(otherwise, "checkup-unknown" if gone else "checkup-telegram-not-admin", {"id": group})
