from tests.rig.fake_discord.fake import FakeDiscord
from tests.rig.fake_discord.model import Perm
from tests.rig.fake_discord.world import DiscordLimits

__all__ = ["DiscordLimits", "FakeDiscord", "Perm"]
