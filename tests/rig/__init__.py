"""Wire-level fakes of Discord, Telegram and an LLM, and a launcher for the bot under test."""

from tests.rig.base import File, User, Violation
from tests.rig.fake_discord import DiscordLimits, FakeDiscord, Perm
from tests.rig.fake_telegram import FakeTelegram, TelegramLimits
from tests.rig.launcher import Process, innkeep
from tests.rig.llm import FakeLLM, Reply

__all__ = [
    "DiscordLimits", "FakeDiscord", "FakeLLM", "FakeTelegram", "File", "Perm",
    "Process", "Reply", "TelegramLimits", "User", "Violation", "innkeep",
]  # fmt: skip
