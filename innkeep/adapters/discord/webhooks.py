"""The webhook through which characters speak: one per channel, shared by its threads."""

import asyncio
from collections import defaultdict

import discord

from innkeep.adapters.discord import proxies
from innkeep.adapters.pacing import Budget, Priority

NAME = "Innkeep"
MOST_PER_CHANNEL = 15

Parent = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel


class Webhooks:
    def __init__(self, client: discord.Client, overall: Budget) -> None:
        self._client, self._overall = client, overall
        self._known: dict[int, discord.Webhook] = {}
        self._finding: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.budgets: dict[int, Budget] = defaultdict(lambda: Budget(5, 2))  # By channel.
        self.proxied: set[int] = set()  # The channels in which a proxy has a webhook too.

    async def of(self, channel: Parent, *, create: bool) -> discord.Webhook | None:
        """None where the bot may not have one. That is never remembered: the right may be granted at any moment."""
        async with self._finding[channel.id]:
            may = channel.permissions_for(channel.guild.me).manage_webhooks
            if channel.id not in self._known and may and (found := await self._find(channel, create)):
                self._known[channel.id] = found
            return self._known.get(channel.id)

    def forget(self, webhook: discord.Webhook) -> None:
        """It was deleted. Calling it again would count towards a ban."""
        if webhook.channel_id and self._known.get(webhook.channel_id) is webhook:
            del self._known[webhook.channel_id]

    async def _find(self, channel: Parent, create: bool) -> discord.Webhook | None:
        async with self._overall.spend(Priority.URGENT):
            existing = await channel.webhooks()
        if any(map(proxies.is_theirs, existing)):
            self.proxied.add(channel.id)
        ours = next((hook for hook in existing if hook.token and hook.user == self._client.user), None)
        if ours or not create or len(existing) >= MOST_PER_CHANNEL:
            return ours
        async with self._overall.spend(Priority.URGENT):
            return await channel.create_webhook(name=NAME)
