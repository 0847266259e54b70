"""FakeTelegram: building chats, and acting in them as a user. What a real client could not do raises ValueError."""

import re
import time
from collections.abc import Sequence

from aiohttp import web

from tests.rig.base import File, Json, User, now
from tests.rig.fake_telegram import api
from tests.rig.fake_telegram.world import Chat, Message, World, user_json


def _mentions(text: str) -> list[Json]:
    """Offsets count UTF-16 units."""
    return [
        dict(type="mention", offset=len(text[: found.start()].encode("utf-16-le")) // 2, length=len(found[0]))
        for found in re.finditer(r"(?<!\w)@\w{5,32}", text, re.ASCII)
    ]


class FakeTelegram(World):
    @property
    def api_url(self) -> str:
        return self.url

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if not request.path.startswith("/file/"):
            return await api.serve(self, request)
        file = self.files.get(request.path.removeprefix(f"/file/bot{self.token}/files/"))
        served = file and len(file.data) <= self.limits.download_bytes
        return web.Response(body=file.data) if file and served else web.Response(status=404)

    def user(self, name: str) -> User:
        return User(5_000_000_000 + next(self.ids), name)

    def dm(self, user: User) -> Chat:
        return self.chats.setdefault((user.id, 0), Chat(id=user.id, name=user.name, members={user: "member"}))

    def group(self, name: str, owner: User, *members: User, forum: bool = False, bot_admin: bool = True) -> Chat:
        """A supergroup. Unless the bot is an admin it gets no reactions, and privacy mode hides most messages."""
        roles = {owner: "creator", self.bot: "administrator" if bot_admin else "member"}
        key = -1_000_000_000_000 - next(self.ids)
        chat = Chat(id=key, name=name, members=dict.fromkeys(members, "member") | roles, forum=forum)
        return self.chats.setdefault((key, 0), chat)

    async def wait_ready(self, timeout: float = 60) -> None:
        """Wait for a poll that starts after this call, or for a webhook."""
        seen = self.polls
        await self.wait_for(lambda: self.polls > seen or self.webhook, timeout)

    async def say(
        self, user: User, chat: Chat, text: str = "", files: Sequence[File] = (), reply_to: Message | None = None,
        kind: str = "document", entities: Sequence[Json] = (),
    ) -> Message:  # fmt: skip
        """Send text, or one file (`kind`: document, photo or voice) with the text as its caption."""
        if user not in chat.members or len(files) > 1:
            raise ValueError("only members can write, one file at a time")
        message = self.post(chat, user, self._typed(text, bool(files)), reply_to)
        message.body |= {"entities": list(entities)} if entities else {}
        if not files and (mentions := _mentions(text)):
            message.body["entities"] = [*message.body.get("entities", []), *mentions]
        for file in files:
            self.attach(message, kind, file)
        self._announce("message", message)
        return message

    async def slash(self, user: User, chat: Chat, command: str, /, **options: object) -> Message:
        """Send "/command" followed by the option values; a File goes as a document."""
        words = [str(value) for value in options.values() if not isinstance(value, File)]
        files = [value for value in options.values() if isinstance(value, File)]
        return await self.say(user, chat, " ".join(["/" + command.lstrip("/"), *words]), files)

    async def say_ephemeral(self, user: User, chat: Chat, text: str) -> Message:
        """Send a command that was declared `is_ephemeral`. Only the sender and the bot see it."""
        declared = {each["command"] for each in self.commands.get("", []) if each.get("is_ephemeral")}
        if chat.id > 0 or text.split()[0].removeprefix("/") not in declared:
            raise ValueError(f"{text} is no ephemeral command here")
        message = self.post(chat, user, self._typed(text, caption=False))
        message.receiver = self.bot
        self._announce("message", message)
        return message

    async def set_bot_status(self, user: User, group: Chat, status: str) -> None:
        """Add the bot as a "member", or remove it: "left"."""
        old, group.members[self.bot] = group.members.get(self.bot, "left"), status
        data: Json = {"chat": group.json(), "from": user_json(user), "date": int(time.time())}
        for key, value in (("old_chat_member", old), ("new_chat_member", status)):
            data[key] = {"status": value, "user": user_json(self.bot)}
        self.push("my_chat_member", data)

    async def edit(self, message: Message, text: str) -> None:
        message.write(self._typed(text, bool(message.files)))
        self._announce("edited_message", message)

    async def delete(self, message: Message) -> None:
        """Bots are not told."""
        self.remove(message)

    async def redeliver(self, message: Message) -> None:
        self._announce("message", message)

    async def stop_draft(self, chat: Chat) -> None:
        if not chat.stoppable_draft:
            raise ValueError("the draft has no stop button")
        self.push("stopped_message_generation", {"chat": chat.json(), "draft_id": chat.stoppable_draft})

    async def migrate(self, group: Chat, owner: User) -> Chat:
        """The group becomes a supergroup, under a new id."""
        new = self.group(group.name, owner, *group.members)
        self.push("message", self.post(group, owner, {"migrate_to_chat_id": new.id}).json())
        del self.chats[group.id, 0]
        return new

    async def react(self, user: User, message: Message, emoji: str, remove: bool = False) -> None:
        old = message.reactions.pop(user, None)
        message.reactions |= {} if remove else {user: emoji}
        data = dict(chat=message.chat.json(), message_id=message.id, user=user_json(user), date=int(time.time()))
        for key, value in (("old_reaction", old), ("new_reaction", message.reactions.get(user))):
            data[key] = [{"type": "emoji", "emoji": value}] if value else []
        if self.is_admin(message.chat):
            self.push("message_reaction", data)

    async def click(self, user: User, message: Message, target: str) -> Json:
        """Press an inline button by text or callback data; returns the bot's answer, empty if it gave none."""
        rows = [] if message.deleted else message.body.get("reply_markup", {}).get("inline_keyboard", [])
        found = [b for row in rows for b in row if "callback_data" in b and target in (b["text"], b["callback_data"])]
        if not found or message.receiver not in (None, user):
            raise ValueError(f"no button {target!r} in {rows}")
        key = str(next(self.ids))
        self.queries[key] = (now(), {})
        query = dict(id=key, message=message.json(), chat_instance=str(message.chat.id), data=found[0]["callback_data"])
        self.push("callback_query", query | {"from": user_json(user)})
        try:
            await self.wait_for(lambda: self.queries[key][1], self.limits.callback_seconds)
        except TimeoutError:
            self.flag("ack_deadline", "callback query never answered", target)
        return self.queries[key][1]

    def _typed(self, text: str, caption: bool) -> Json:
        body: Json = {"caption" if caption else "text": text} if text else {}
        if command := re.match(r"/\w+(@\w+)?", text, re.ASCII):
            body["caption_entities" if caption else "entities"] = [
                dict(type="bot_command", offset=0, length=command.end())
            ]
        return body

    def _announce(self, kind: str, message: Message) -> None:
        addressed = message.text.startswith("/") or (message.reply_to and message.reply_to.author == self.bot)
        if addressed or not self.privacy_mode or self.is_admin(message.chat):
            self.push(kind, message.json())
