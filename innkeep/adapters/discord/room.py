"""A channel, thread or DM."""

import asyncio
import io
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

import discord
from cachetools import LRUCache

from innkeep.adapters.discord.api import UNKNOWN_WEBHOOK, delivering
from innkeep.adapters.discord.avatars import Avatars
from innkeep.adapters.discord.text import buttons, render, webhook_name
from innkeep.adapters.discord.webhooks import Parent, Webhooks
from innkeep.adapters.markup import Run, Style, Text
from innkeep.adapters.media import Media, as_file
from innkeep.adapters.pacing import Budget, Priority, paced
from innkeep.adapters.room import NEXT, PREVIOUS, Capabilities, DeliveryError, Post, PostGoneError, Room, Voice
from innkeep.background import Background

ARROWS = {PREVIOUS: "◀️", NEXT: "▶️"}
PRIVATE = Capabilities(text_limit=1750, preview_seconds=1.2)
SERVER = replace(PRIVATE, reposts=True, proxies=True)
ARCHIVED_THREAD = 50083
NAME_LENGTH = 64

log = logging.getLogger(__name__)


class Shared:
    """What all of one bot's rooms have in common."""

    def __init__(self, client: discord.Client, background: Background, sharers: Callable[[], int]) -> None:
        self.client, self.background = client, background
        # Discord allows 50 calls a second, and counts webhook calls, which carry no token, apart.
        self.signed, self.unsigned = Budget(48, 1, sharers), Budget(48, 1, sharers)
        self.webhooks, self.avatars = Webhooks(client, self.signed), Avatars(client)
        self._rooms: LRUCache[int, DiscordRoom] = LRUCache(50_000)

    def room(self, guild_id: int | None, channel_id: int) -> "DiscordRoom":
        if channel_id not in self._rooms:
            self._rooms[channel_id] = DiscordRoom(self, guild_id, channel_id)
        return self._rooms[channel_id]


class DiscordRoom(Room):
    def __init__(self, shared: Shared, guild_id: int | None, channel_id: int) -> None:
        self.key = f"discord:{guild_id or 0}:{channel_id}"
        self.space = f"discord:guild:{guild_id}" if guild_id else None
        self.can = SERVER if guild_id else PRIVATE
        self._shared, self._guild_id = shared, guild_id
        self._channel = shared.client.get_partial_messageable(channel_id, guild_id=guild_id)
        self._fetched: object = None
        self._writes, self._reactions = Budget(5, 5), Budget(1, 0.25)
        self._preview_budgets = (self._writes, shared.signed)
        self._with_arrows: str | None = None
        self._adding_arrows: asyncio.Task[None] | None = None
        self._deleted: deque[str] = deque(maxlen=20)

    @property
    def places(self) -> list[str]:
        channel = self._shared.client.get_channel(self._channel.id) or self._fetched
        parent = channel.parent if isinstance(channel, discord.Thread) else channel
        ids = (self._channel.id, getattr(parent, "id", None), getattr(parent, "category_id", None))
        return [f"discord:channel:{each}" for each in ids if each]

    def measure(self, text: Text) -> int:
        return len(render(text).encode("utf-16-le")) // 2

    def has_spare(self) -> bool:
        return all(budget.has_spare() for budget in self._preview_budgets)

    async def post(self, post: Post) -> str:
        post_id = await self._deliver(post)
        self._offer_arrows(post_id, post)
        return post_id

    async def share(self, media: Media, voice: Voice) -> str:
        return await self._deliver(Post((), voice, opens=False), media)

    async def edit(self, post_id: str, post: Post) -> None:
        view = buttons([post.buttons])
        with delivering():
            if post.voice and (webhook := await self._webhook(create=False)):
                async with self._through(webhook) as where:
                    await webhook.edit_message(int(post_id), content=_content(post, named=False), view=view, **where)
            else:
                async with self.calling(self._writes):
                    mentions = discord.AllowedMentions.none()  # An edit does not inherit the post's.
                    await self._message(post_id).edit(content=_content(post), view=view, allowed_mentions=mentions)
        self._offer_arrows(post_id, post)

    async def delete(self, post_id: str, *, voiced: bool = True) -> None:
        self._deleted.append(post_id)
        with suppress(PostGoneError), delivering():
            if voiced and not await self.may_moderate() and (webhook := await self._webhook(create=False)):
                async with self._through(webhook) as where:
                    await webhook.delete_message(int(post_id), **where)
            else:
                async with self.calling():
                    await self._message(post_id).delete()

    async def delete_theirs(self, post_id: str) -> bool:
        if allowed := await self.may_moderate():
            await self.delete(post_id)
        return allowed

    async def remove_arrows(self, post_id: str) -> None:
        if self._with_arrows == post_id:
            self._with_arrows = None
        me, moderates = self._shared.client.user, await self.may_moderate()
        assert me
        for arrow in [None] if moderates else reversed(ARROWS.values()):  # So that one put back lands in its place.
            async with self.calling(self._reactions, priority=Priority.TRIMMING):
                # While this waited, an undo may have made it the latest again, or deleted it.
                if self._with_arrows == post_id or post_id in self._deleted:
                    return
                message = self._message(post_id)
                await (message.remove_reaction(arrow, me) if arrow else message.clear_reactions())

    async def show_typing(self) -> None:
        if self._shared.signed.has_spare():
            async with self.calling():
                await self._channel.typing()

    def has_proxy(self) -> bool:
        here = self._shared.client.get_channel(self._channel.id)
        return (
            here.parent_id if isinstance(here, discord.Thread) else self._channel.id
        ) in self._shared.webhooks.proxied

    async def may_repost(self) -> bool:
        with delivering():
            return await self.may_moderate() and await self._webhook(create=True) is not None

    async def is_age_restricted(self) -> bool:
        parent = await self._parent()
        return parent is not None and parent.nsfw

    async def open_beside(self, title: str) -> Room | None:
        parent = await self._parent()
        if (
            not isinstance(parent, discord.TextChannel)
            or not parent.permissions_for(parent.guild.me).create_public_threads
        ):
            return None
        here = self._shared.client.get_channel(self._channel.id) or self._fetched
        if isinstance(here, discord.Thread) and here.is_private():  # A public thread would show its story to all.
            return None
        async with self.calling():
            thread = await parent.create_thread(name=title[:100], type=discord.ChannelType.public_thread)
        return self._shared.room(self._guild_id, thread.id)

    async def open_private(self, title: str, person_id: str) -> Room | None:
        if not isinstance(parent := await self._parent(), discord.TextChannel):
            return None
        rights = parent.permissions_for(parent.guild.me)
        if not (rights.create_private_threads and rights.send_messages_in_threads):
            return None
        async with self.calling():
            thread = await parent.create_thread(
                name=title[:100], type=discord.ChannelType.private_thread, invitable=False
            )
        async with self.calling():
            await thread.add_user(discord.Object(int(person_id.removeprefix("discord:"))))
        return self._shared.room(self._guild_id, thread.id)

    async def say(self, **message: Any) -> discord.Message:
        """Send as the bot itself."""
        async with self.calling(self._writes):
            return await self._channel.send(suppress_embeds=True, **message)

    @asynccontextmanager
    async def calling(self, *budgets: Budget, priority: Priority = Priority.URGENT) -> AsyncIterator[None]:
        """Around each call that carries the bot's token."""
        async with paced(priority, *budgets, self._shared.signed):
            with delivering():
                yield

    async def take_off(self, post_id: str, emoji: discord.PartialEmoji, user_id: int, now: Callable[[], None]) -> None:
        """Remove a person's reaction. `now` is called just before the call goes out."""
        async with self.calling(self._reactions):
            if post_id not in self._deleted:  # A shorter swipe has fewer parts.
                now()
                await self._message(post_id).remove_reaction(emoji, discord.Object(user_id))

    async def may_moderate(self) -> bool:
        parent = await self._parent()
        return parent is not None and parent.permissions_for(parent.guild.me).manage_messages

    async def _deliver(self, post: Post, *media: Media) -> str:
        try:
            return str((await self._send(post, media)).id)
        except PostGoneError:  # The webhook was deleted; a second try makes a new one.
            return str((await self._send(post, media)).id)

    async def _send(self, post: Post, media: Sequence[Media]) -> discord.Message:
        view = buttons([post.buttons])
        with delivering():
            if post.voice and (webhook := await self._webhook(create=True)):
                name, avatar = webhook_name(post.voice.name), await self._shared.avatars.url(post.voice.avatar)
                async with self._through(webhook) as where:
                    looks = {"avatar_url": avatar, "view": view, "suppress_embeds": True, **where}
                    try:
                        content = _content(post, named=False)
                        return await webhook.send(content, username=name, files=_files(media), wait=True, **looks)
                    except discord.HTTPException as error:
                        if error.status != 400:
                            raise
                # The list of forbidden names changes without notice, so let the text name the speaker.
                async with self._through(webhook):
                    return await webhook.send(_content(post), files=_files(media), wait=True, **looks)
        return await self.say(content=_content(post), view=view, files=_files(media))

    @asynccontextmanager
    async def _through(self, webhook: discord.Webhook) -> AsyncIterator[dict[str, Any]]:
        """Around each call to the webhook; yields the arguments that address this room."""
        self._preview_budgets = (self._shared.webhooks.budgets[webhook.channel_id or 0], self._shared.unsigned)
        try:
            async with paced(Priority.URGENT, *self._preview_budgets):
                yield {} if webhook.channel_id == self._channel.id else {"thread": discord.Object(self._channel.id)}
        except discord.HTTPException as error:
            if error.code == UNKNOWN_WEBHOOK:
                self._shared.webhooks.forget(webhook)
            if error.code == ARCHIVED_THREAD:  # Only a new post wakes it.
                raise PostGoneError from None
            raise

    async def _webhook(self, *, create: bool) -> discord.Webhook | None:
        parent = await self._parent()
        return await self._shared.webhooks.of(parent, create=create) if parent else None

    async def _parent(self) -> Parent | None:
        """The server channel whose permissions and webhook this room has."""
        if not self._guild_id:
            return None
        client = self._shared.client
        if not (channel := client.get_channel(self._channel.id) or self._fetched):  # An archived thread is not cached.
            async with self.calling():
                channel = self._fetched = await client.fetch_channel(self._channel.id)
        parent = channel.parent if isinstance(channel, discord.Thread) else channel
        return parent if isinstance(parent, Parent) else None

    def _message(self, post_id: str) -> discord.PartialMessage:
        return self._channel.get_partial_message(int(post_id))

    def _offer_arrows(self, post_id: str, post: Post) -> None:
        if post.arrows and self._with_arrows != post_id:
            self._with_arrows = post_id
            self._adding_arrows = self._shared.background.spawn(self._add_arrows(post_id))

    async def _add_arrows(self, post_id: str) -> None:
        try:
            for arrow in ARROWS.values():
                async with self.calling(self._reactions, priority=Priority.TRIMMING):
                    latest = self._adding_arrows is asyncio.current_task()  # Or else its ▶️ would pass another's ◀️.
                    if latest and self._with_arrows == post_id and post_id not in self._deleted:
                        await self._message(post_id).add_reaction(arrow)
        except PostGoneError:
            pass
        except DeliveryError as error:
            log.warning("The arrows could not be added in %s (%s)", self.key, error.key)


def _files(media: Sequence[Media]) -> list[discord.File]:
    """Made anew for each try, since sending reads them to their end."""
    return [discord.File(io.BytesIO(data), name) for name, data in map(as_file, media)]


def _content(post: Post, *, named: bool = True) -> str:
    name = (Run(post.voice.name[:NAME_LENGTH], Style.BOLD), Run("\n")) if named and post.voice and post.opens else ()
    position = "{}/{}".format(*post.arrows) if post.arrows and post.arrows[1] > 1 else ""
    small_print = " · ".join(filter(None, (position, post.note)))
    return render(name + post.text) + (f"\n-# {render((Run(small_print),))}" if small_print else "")
