from tests.rig.fake_telegram.fake import FakeTelegram
from tests.rig.fake_telegram.world import TelegramLimits

__all__ = ["FakeTelegram", "TelegramLimits"]
